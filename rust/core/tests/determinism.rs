//! The same calls give the same bits.

use fearless_simd::Level;
use flowfield_core::combat::{Area, Filter};
use flowfield_core::workers::Workers;
use flowfield_core::world::World;
use flowfield_scenarios::game;

const TICKS: u32 = 120;
/// A change to this number means that peers on different releases fall out of step.
const PINNED: u64 = 0x7bec_033d_e4ba_6b4a;

fn begin(workers: Workers) -> World {
    // Enough agents and cells for every phase to be shared among threads.
    let mut world = game::begin(160, 9000).unwrap();
    world.workers = workers;
    world
}

fn simd_levels() -> Vec<Level> {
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

#[test]
fn the_hash_is_the_same_for_any_thread_count() {
    for threads in [1, 2, 8] {
        let hash = game::play_on(&mut begin(Workers::new(threads)), TICKS);
        assert_eq!(hash, PINNED, "{threads} threads: {hash:#x}");
    }
}

#[test]
fn the_hash_is_the_same_for_any_vector_width() {
    for level in simd_levels() {
        let hash = game::play_on(&mut begin(Workers::with_simd(2, level)), TICKS);
        assert_eq!(hash, PINNED, "{level:?}: {hash:#x}");
    }
}

#[test]
fn reading_between_ticks_changes_nothing() {
    let mut world = begin(Workers::new(2));
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..TICKS {
        game::play_on(&mut world, 1);
        for _ in 0..rng.u8(..3) {
            let place = glam::vec2(rng.f32(), rng.f32()) * 5000.0;
            let found = world
                .query_area(Area::circle(place, 150.0).unwrap(), Filter::ALL)
                .first()
                .copied();
            if let Some(row) = found.and_then(|id| world.crowd.row_of(id)) {
                world.distance_to_goal(row);
            }
            game::save(&world);
        }
    }
    assert_eq!(world.state_hash(), PINNED);
}
