//! Team fights beside the rest of the tick, and queries among crowds of awkward shapes.

use fastrand::Rng;
use flowfield_bench::{median, median_ms, report_value, time_ms};
use flowfield_core::combat::{Area, Arms, Filter, Mark};
use flowfield_core::crowd::AgentKind;
use flowfield_core::timings::Phase;
use flowfield_scenarios::battles::{SWORD, armies};
use flowfield_scenarios::crowds::{Scene, block, walker};
use flowfield_scenarios::maps::Map;
use glam::Vec2;

const ARMY: usize = 50_000;
const CROWD: usize = 100_000;

fn main() {
    idle();
    fights();
    queries();
    newcomers();
}

/// Reports the median time of combat, and of the whole tick.
fn report_ticks(name: &str, scene: &mut Scene, warm_up: u32, ticks: u32) {
    scene.run(warm_up);
    let (combat, whole) = (0..ticks)
        .map(|_| {
            let whole = time_ms(|| scene.world.step());
            (
                scene.world.timings.of(Phase::Combat).as_secs_f64() * 1e3,
                whole,
            )
        })
        .unzip();
    report_value(&format!("{name}: combat"), median(combat), "ms", None);
    report_value("  the whole tick", median(whole), "ms", None);
}

fn idle() {
    let mut scene = Scene::packed(CROWD);
    report_ticks("100000 agents, no combat", &mut scene, 5, 20);
    scene.world.combat.marks.push(Mark {
        position: scene.centre(),
        radius: 8.0,
        team: None,
    });
    report_ticks("100000 agents on a target", &mut scene, 5, 20);
}

fn fights() {
    let tough = Arms {
        max_health: 1000.0,
        ..SWORD
    };
    let archers = Arms {
        attack_range: 200.0,
        aggro_range: 400.0,
        ..tough
    };
    for (name, arms, gap) in [
        ("marching", SWORD, Some(2000.0)),
        ("on a front", SWORD, Some(20.0)),
        ("of archers on a front", archers, Some(20.0)),
        ("among each other", tough, None),
    ] {
        report_ticks(
            &format!("two armies of 50000 {name}"),
            &mut armies(ARMY, arms, gap).0,
            60,
            48,
        );
    }
    let (mut scene, _) = armies(ARMY, SWORD, Some(20.0));
    let giant = AgentKind {
        radius: 400.0,
        team: 2,
        ..walker()
    };
    scene.spawn_armed(
        giant,
        Arms {
            max_health: 1e9,
            ..SWORD
        },
        &[Vec2::splat(500.0)],
    );
    report_ticks("two armies of 50000 and a giant", &mut scene, 20, 32);

    let mut scene = Scene::on(&Map::open(64));
    for team in 0..2 {
        scene.enlist(
            team,
            tough,
            &vec![scene.centre() + Vec2::splat(f32::from(team) * 90.0); ARMY],
        );
    }
    report_ticks("two armies of 50000 on two points", &mut scene, 0, 8);
}

fn queries() {
    let mut rng = Rng::with_seed(1);
    let mut giant = Scene::packed(CROWD);
    giant.spawn(
        AgentKind {
            radius: 1000.0,
            crowd_layers: 2,
            ..walker()
        },
        &[giant.centre()],
    );
    let mut strewn = Scene::on(&Map::open(8));
    let grid = flowfield_core::terrain::Grid {
        bounded: false,
        ..*strewn.world.terrain.grid()
    };
    strewn.world.terrain.set_grid(grid).expect("a valid grid");
    let far_apart: Vec<_> = (0..1000)
        .map(|_| Vec2::new(rng.f32(), rng.f32()) * 5e6)
        .collect();
    strewn.spawn(walker(), &far_apart);
    let mut heap = Scene::on(&Map::open(64));
    heap.spawn(walker(), &vec![heap.centre(); CROWD]);

    for (name, mut scene) in [
        ("1000", Scene::packed(1000)),
        ("100000", Scene::packed(CROWD)),
        ("100000 and a giant", giant),
        ("100000 on one point", heap),
        ("1000 in a huge world", strewn),
    ] {
        scene.run(1);
        let bounds = scene.world.crowd.bounds().grown(200.0);
        let points: Vec<_> = (0..200)
            .map(|_| bounds.min + Vec2::new(rng.f32(), rng.f32()) * (bounds.max - bounds.min))
            .collect();
        let report = |query: &str, run: &mut dyn FnMut(Vec2) -> usize| {
            let time = median_ms(3, || points.iter().map(|&point| run(point)).sum::<usize>());
            report_value(
                &format!("{query} among {name}"),
                time * 1e3 / points.len() as f64,
                "µs",
                None,
            );
        };
        let (world, all) = (&mut scene.world, Filter::ALL);
        report("a small circle", &mut |at| {
            world
                .query_area(Area::circle(at, 20.0).expect("a valid circle"), all)
                .len()
        });
        report("the nearest 5", &mut |at| {
            world
                .query_nearest(at, 5, f32::INFINITY, all)
                .map_or(0, <[_]>::len)
        });
        report("the nearest from afar", &mut |at| {
            world
                .query_nearest(at - (bounds.max - bounds.min), 1, f32::INFINITY, all)
                .map_or(0, <[_]>::len)
        });
        report("a bullet", &mut |at| {
            world
                .query_segments(&[at], &[at + 10.0], 3.0, 1, all)
                .map_or(0, <[_]>::len)
        });
        report("a long ray", &mut |at| {
            world
                .query_segment(at - 1e5, at + 1e5, 0.0, all)
                .map_or(0, <[_]>::len)
        });
    }
}

/// No tick runs, so the crowd's own index holds nobody.
fn newcomers() {
    for count in [2_000, 200_000] {
        let mut scene = Scene::on(&Map::open(256));
        let points = block(scene.centre(), count, count.isqrt(), 13.0);
        let kind = scene.kind(walker());
        let time = time_ms(|| {
            for (index, &point) in points.iter().enumerate() {
                scene.world.spawn(kind, &[point]).expect("a valid point");
                let area = Area::circle(points[index / 2], 1.0).expect("a valid circle");
                let found = scene.world.query_area(area, Filter::ALL).to_vec();
                scene.world.damage(&found, 0.6).expect("a valid amount");
            }
        });
        let name = format!("spawn, query and hit in turns, {count} times");
        report_value(&name, time * 1e3 / count as f64, "µs a turn", None);
    }
}
