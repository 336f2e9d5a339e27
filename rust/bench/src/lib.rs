//! Timing and reporting for the benchmarks in `bin/`.
//!
//! Results are printed as fields between tabs, which `cargo xtask bench` lays out and judges.

use std::hint::black_box;
use std::time::Instant;

/// The time of one call, in milliseconds.
pub fn time_ms<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

/// The median time of `runs` calls, in milliseconds.
pub fn median_ms<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    median((0..runs).map(|_| time_ms(&mut work)).collect())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Reports our time beside a peer's. We are to be `target` times as fast, or more.
pub fn report(name: &str, ours_ms: f64, peer_ms: f64, target: Option<f64>) {
    println!(
        "ratio\t{name}\t{ours_ms}\t{peer_ms}\t{}",
        target.unwrap_or(0.0)
    );
}

/// Reports a figure that has no peer. It is to be `limit` or less.
pub fn report_value(name: &str, value: f64, unit: &str, limit: Option<f64>) {
    println!("value\t{name}\t{value}\t{unit}\t{}", limit.unwrap_or(0.0));
}
