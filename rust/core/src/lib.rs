//! Terrain, flow fields and crowds, with no engine in them.
//!
//! Data flows one way: [`level`] → [`terrain`] → [`field`] → [`crowd`] → [`combat`] → [`looks`],
//! and [`world`] runs them in that order. The same calls give the same bits on any CPU and with any
//! number of threads.

pub mod bounds;
pub mod check;
pub mod combat;
pub mod crowd;
pub mod field;
pub mod lanes;
pub mod level;
pub mod looks;
pub mod packed;
mod prefetch;
pub mod seek;
mod snug;
pub mod sort;
pub mod terrain;
pub mod timings;
pub mod workers;
pub mod world;
