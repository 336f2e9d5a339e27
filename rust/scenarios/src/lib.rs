//! Maps and crowds that the tests and the benchmarks share.

pub mod battles;
pub mod camera;
pub mod crowds;
pub mod game;
pub mod maps;

use fearless_simd::Level;

/// Each set of vector instructions that this CPU can run.
pub fn simd_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
    }
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}
