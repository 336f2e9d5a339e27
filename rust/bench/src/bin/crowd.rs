//! The tick on its own: usual and awkward crowds, and how they look.

use flowfield_bench::{median, median_ms, report_value};
use flowfield_core::crowd::AgentKind;
use flowfield_core::workers::Workers;
use flowfield_scenarios::crowds::{self, Scene, walker};
use flowfield_scenarios::maps::{self, Map};
use glam::{Vec2, vec2};

fn main() {
    speed();
    looks();
}

const WARM_UP: u32 = 60;

/// Nanoseconds an agent.
fn tick_cost(scene: &mut Scene, tick: fn(&mut Scene, u32), ticks: usize) -> f64 {
    median_ms(ticks, || tick(scene, 1)) * 1e6 / scene.world.crowd.count() as f64
}

fn warm_chase(threads: usize) -> Scene {
    let mut scene = Scene::packed(100_000);
    scene.world.workers = Workers::new(threads);
    scene.chase(WARM_UP);
    scene
}

/// Over 60 ticks. The two take turns, as the machine's speed drifts.
fn cost_over_chase(scene: &mut Scene) -> f64 {
    let mut chase = warm_chase(0);
    scene.step(WARM_UP);
    let turn = |_| tick_cost(scene, Scene::step, 12) / tick_cost(&mut chase, Scene::chase, 12);
    median((0..5).map(turn).collect())
}

fn speed() {
    for (name, threads) in [
        ("tick, chase, 100000 agents, one thread", 1),
        ("tick, chase, 100000 agents", 0),
    ] {
        let cost = tick_cost(&mut warm_chase(threads), Scene::chase, 60);
        report_value(name, cost, "ns an agent", None);
    }
    let against_chase = |name: &str, mut scene: Scene, limit| {
        let ratio = cost_over_chase(&mut scene);
        report_value(&format!("  {name}"), ratio, "times the chase", limit);
    };
    let map = maps::published_or_caves("Aftershock", 512);
    against_chase(
        &format!("five sizes crossing {}", map.name),
        crowds::mixed_march(&map, 100_000),
        Some(1.5),
    );

    let mut scene = Scene::on(&Map::open(256));
    scene.spawn(walker(), &vec![scene.centre(); 100_000]);
    against_chase("all on one point", scene, None);

    let mut scene = Scene::packed(100_000);
    let giant = AgentKind {
        radius: 256.0,
        mass: 1000.0,
        ..walker()
    };
    scene.spawn(giant, &[scene.centre() + 600.0]);
    against_chase("with one giant", scene, None);

    let mut rng = fastrand::Rng::with_seed(1);
    let mut strewn = |count, extent: f32| -> Vec<Vec2> {
        (0..count)
            .map(|_| vec2(rng.f32(), rng.f32()) * extent)
            .collect()
    };
    let mut scene = Scene::endless();
    scene.spawn(walker(), &strewn(10_000, 9e6));
    scene.aim(scene.centre());
    against_chase("10000 over nine million units", scene, None);

    for (name, own_fields) in [("100 types", false), ("100 types on 100 fields", true)] {
        let mut scene = Scene::on(&Map::open(200));
        scene.aim(scene.centre());
        for index in 0..100 {
            let radius = 5.0 + index as f32 / 50.0;
            let ids = scene.spawn(AgentKind { radius, ..walker() }, &strewn(1000, 6400.0));
            if own_fields {
                scene.send(&ids, strewn(1, 6400.0)[0]);
            }
        }
        against_chase(name, scene, None);
    }
}

fn looks() {
    for count in [2000, 20_000] {
        let percent = |name: &str, share: f32, limit| {
            report_value(
                &format!("{count} agents, {name}"),
                f64::from(share) * 100.0,
                "%",
                limit,
            );
        };
        let mut scene = Scene::packed(count);
        scene.run(1800);
        let overlap = scene.overlap();
        percent("pile, mean overlap", overlap.mean, Some(5.0));
        percent("pile, 99th percentile", overlap.percentile_99, Some(15.0));
        percent("pile, jitter", scene.motion().mean, Some(2.0));
        percent(
            "pile, ground left bare",
            1.0 - scene.density(scene.centre()),
            Some(35.0),
        );
        let mut scene = Scene::packed(count);
        scene.chase(1800);
        percent("chase, mean overlap", scene.overlap().mean, Some(10.0));
    }
}
