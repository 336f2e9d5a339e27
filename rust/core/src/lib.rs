//! Terrain, flow fields and crowds, with no engine in them.
//!
//! Data flows one way: [`terrain`] → [`field`] → crowd. The same calls give the same bits on any
//! CPU and with any number of threads.

pub mod check;
pub mod field;
pub mod level;
pub mod terrain;
pub mod workers;
