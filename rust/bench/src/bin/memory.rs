//! What the simulation takes from the heap, and whether it keeps taking.

use std::alloc::System;

use flowfield_bench::report_value;
use flowfield_core::bounds::Bounds;
use flowfield_core::combat::Filter;
use flowfield_core::world::Belt;
use flowfield_scenarios::camera::Camera;
use flowfield_scenarios::crowds::{self, Scene, walker};
use flowfield_scenarios::game;
use flowfield_scenarios::maps::{self, Map};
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
    steady_ticks();
    mixed_sizes();
    growing_game("spawned bit by bit, shot at and drawn", None, Some(200.0));
    growing_game("the same with y-sort", Some(4.0), None);
    long_game();
}

fn steady_ticks() {
    let before = bytes();
    let mut scene = Scene::packed(100_000);
    scene.chase(240);
    let each = (bytes() - before) / 1e5;
    report_value("memory of the chase", each, "bytes an agent", Some(200.0));
    let mut camera = Camera::new(&scene, None);
    for (name, tick) in [
        ("moving", Scene::chase as fn(&mut Scene, u32)),
        ("still", Scene::step),
    ] {
        let mut allocations_in = |frames| {
            let before = allocations();
            for _ in 0..frames {
                tick(&mut scene, 1);
                camera.shoot(&scene);
            }
            allocations() - before
        };
        allocations_in(30);
        let made = allocations_in(240);
        report_value(
            &format!("allocations in 240 frames, {name} goal"),
            made,
            "",
            Some(0.5),
        );
    }
}

/// What the map and its fields take is left out.
fn mixed_sizes() {
    let map = maps::published_or_caves("Aftershock", 512);
    let [few, many] = [100, 100_100].map(|count| {
        let before = bytes();
        let mut scene = crowds::mixed_march(&map, count);
        scene.step(240);
        bytes() - before
    });
    report_value(
        "memory of five sizes",
        (many - few) / 1e5,
        "bytes an agent",
        Some(200.0),
    );
}

/// The worst moment, as arrays have just grown, between 100,000 and 200,000 agents.
fn growing_game(name: &str, y_sort: Option<f32>, limit: Option<f64>) {
    let before = bytes();
    let mut scene = Scene::on(&Map::open(256));
    scene.aim(scene.centre());
    let kind = scene.kind(walker());
    let mut camera = Camera::new(&scene, y_sort);
    let level = Bounds::around(scene.centre(), scene.centre().x);
    let mut most = 0.0_f64;
    while scene.world.crowd.count() < 200_000 {
        scene
            .world
            .spawn_in(kind, Belt::Box(level), 999)
            .expect("there is room");
        scene.step(1);
        let (from, to) = ([level.min; 1000], [level.min + 100.0; 1000]);
        let hit = scene
            .world
            .query_segments(&from, &to, 3.0, 1, Filter::ALL)
            .expect("valid segments")
            .to_vec();
        scene.world.damage(&hit, 1e-6).expect("a valid amount");
        camera.shoot(&scene);
        let count = scene.world.crowd.count();
        if count >= 100_000 {
            let engines = camera.words.capacity() * size_of::<u32>();
            most = most.max((bytes() - before - engines as f64) / count as f64);
        }
    }
    report_value(&format!("{name}, at most"), most, "bytes an agent", limit);
}

fn long_game() {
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
