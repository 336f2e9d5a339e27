//! Timing and reporting for the benchmarks in `bin/`.
