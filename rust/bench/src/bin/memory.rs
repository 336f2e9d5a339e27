//! What the simulation takes from the heap, and whether it keeps taking.

use std::alloc::System;

use flowfield_bench::report_value;
use flowfield_scenarios::crowds::Scene;
use flowfield_scenarios::game;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn bytes() -> f64 {
    HEAP.stats().bytes_allocated as f64 - HEAP.stats().bytes_deallocated as f64
}

fn allocations() -> f64 {
    (HEAP.stats().allocations + HEAP.stats().reallocations) as f64
}

fn main() {
    let before = bytes();
    let mut scene = Scene::packed(100_000);
    scene.chase(240);
    report_value(
        "memory of the simulation",
        (bytes() - before) / 1e5,
        "bytes an agent",
        Some(200.0),
    );
    for (name, tick) in [
        ("moving", Scene::chase as fn(&mut Scene, u32)),
        ("still", Scene::step),
    ] {
        tick(&mut scene, 30);
        let before = allocations();
        tick(&mut scene, 240);
        let made = allocations() - before;
        report_value(
            &format!("allocations in 240 ticks, {name} goal"),
            made,
            "",
            Some(0.5),
        );
    }
    drop(scene);

    let mut world = game::begin(48, 1000).expect("a valid game");
    let mut after = |minutes: u32| {
        game::play_on(&mut world, minutes * 3600);
        bytes() / 1024.0
    };
    let (early, late) = (after(10), after(50));
    report_value(
        "memory after ten minutes of spawns, kills and edits",
        early,
        "KiB",
        None,
    );
    report_value(
        "  after an hour, over that",
        late / early,
        "times",
        Some(1.25),
    );
}
