//! Maps and crowds that the tests and the benchmarks share.

pub mod battles;
pub mod camera;
pub mod crowds;
pub mod game;
pub mod maps;
