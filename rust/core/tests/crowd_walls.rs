//! Walls are solid under any pressure, speed or impulse.

use flowfield_core::crowd::{AgentKind, Command};
use flowfield_core::terrain::CellRect;
use flowfield_scenarios::crowds::{Scene, block, walker};
use flowfield_scenarios::maps::Map;
use glam::{IVec2, Vec2, ivec2, vec2};
use proptest::prelude::*;

fn sized(radius: f32) -> AgentKind {
    AgentKind {
        radius,
        ..AgentKind::default()
    }
}

#[test]
fn an_agent_nearly_as_wide_as_the_corridor_rounds_its_bends() {
    for (cells, radius) in [(1, 14.4), (1, 16.0), (2, 30.0), (3, 46.0)] {
        let plan = Map::drawn(&[
            "....#....",
            "###.#.##.",
            "#...#.#..",
            "#.###.#.#",
            "#.....#..",
        ]);
        let mut scene = Scene::on(&Map::from_fn("bends", plan.size * cells, |cell| {
            plan.cost(cell / cells)
        }));
        let scale = cells as f32 * 32.0;
        let goal = vec2(8.5, 4.5) * scale;
        let id = scene.spawn(sized(radius), &[Vec2::splat(0.5 * scale)])[0];
        scene.aim(goal);
        let arrived = scene.run_until(800 * cells as u32, |scene| {
            assert!(scene.wall_depth() <= 0.1);
            !scene.arrivals.is_empty()
        });
        assert!(
            arrived.is_some(),
            "radius {radius} stuck at {}",
            scene.position(id)
        );
        assert!(scene.position(id).distance(goal) < 1.0);
    }
}

#[test]
fn thousands_cannot_press_through_a_thin_wall_or_off_the_map() {
    let mut scene = Scene::on(&Map::open(48));
    scene.wall([30, 0], [1, 48]);
    let ids = scene.spawn(walker(), &block(vec2(500.0, 700.0), 4000, 60, 12.5));
    let heavy = AgentKind {
        mass: 1000.0,
        ..sized(40.0)
    };
    let rams = scene.spawn(heavy, &block(vec2(60.0, 700.0), 12, 1, 90.0));
    for group in [&ids, &rams] {
        let velocity = vec2(400.0, 300.0);
        scene
            .world
            .crowd
            .command(group, Command::Drive { velocity })
            .unwrap();
    }
    for _ in 0..60 {
        scene.run(10);
        assert!(scene.wall_depth() <= 0.1, "{}", scene.wall_depth());
    }
    assert!(scene.discs().iter().all(|disc| disc.0.x < 960.0));
    assert!(
        scene
            .discs()
            .iter()
            .any(|disc| disc.0.distance(vec2(960.0, 1536.0)) < 60.0)
    );
}

#[test]
fn nobody_slips_between_cells_that_meet_at_their_corners() {
    let mut scene = Scene::on(&Map::from_fn("diagonal", IVec2::splat(20), |cell| {
        if cell.x == cell.y { 255 } else { 1 }
    }));
    let ids = scene.spawn(sized(0.5), &block(vec2(480.0, 160.0), 900, 30, 6.0));
    let velocity = vec2(-900.0, 900.0);
    scene
        .world
        .crowd
        .command(&ids, Command::Drive { velocity })
        .unwrap();
    scene.run(200);
    assert!(scene.discs().iter().all(|disc| disc.0.x > disc.0.y));
}

#[test]
fn knockback_stops_on_the_near_side_of_a_thin_wall() {
    for cells_a_tick in [5.0, 50.0, 500.0] {
        let mut scene = Scene::on(&Map::open(32));
        scene.wall([12, 0], [1, 32]);
        let id = scene.spawn(sized(8.0), &[vec2(300.0, 500.0)])[0];
        let row = scene.world.crowd.row_of(id).unwrap();
        scene
            .world
            .crowd
            .knock(row, Vec2::X * cells_a_tick * 32.0 * 60.0);
        scene.run(30);
        assert!(
            scene.position(id).distance(vec2(376.0, 500.0)) < 0.1,
            "{}",
            scene.position(id)
        );
    }
}

#[test]
fn no_pressure_forces_a_disc_through_a_gap_that_is_too_narrow() {
    let mut scene = Scene::on(&Map::open(32));
    scene.wall([12, 0], [1, 15]);
    scene.wall([12, 16], [1, 16]);
    let id = scene.spawn(sized(18.0), &[vec2(300.0, 496.0)])[0];
    let velocity = vec2(2000.0, 0.0);
    scene
        .world
        .crowd
        .command(&[id], Command::Drive { velocity })
        .unwrap();
    scene.run(600);
    assert!(scene.position(id).x < 384.0 && scene.wall_depth() <= 0.1);
}

#[test]
fn an_agent_in_a_wall_moves_to_the_nearest_open_ground() {
    let mut scene = Scene::on(&Map::open(32));
    let built_on = scene.spawn(sized(8.0), &[vec2(350.0, 500.0)])[0];
    scene.run(120);
    scene.wall([10, 10], [8, 12]);
    let late = scene.spawn(sized(8.0), &[vec2(500.0, 670.0), vec2(-5000.0, 100.0)]);
    scene.run(1);
    assert_eq!(scene.position(built_on), vec2(312.0, 500.0));
    assert_eq!(
        scene.positions(&late),
        [vec2(500.0, 712.0), vec2(8.0, 104.0)]
    );
}

#[test]
fn an_agent_at_a_breakable_wall_is_held_and_reported() {
    let mut scene = Scene::on(&Map::open(16));
    let wall = CellRect::new(ivec2(8, 0), ivec2(1, 16));
    scene.world.terrain.fill_breakable(wall, 10).unwrap();
    let id = scene.spawn(sized(8.0), &[vec2(100.0, 176.0)])[0];
    scene.aim(vec2(400.0, 176.0));
    scene.run(300);
    assert_eq!(scene.world.crowd.report().held, [(id, ivec2(8, 5))]);
    assert!((scene.position(id).x - 248.0).abs() < 0.1);
    scene.world.terrain.clear_breakable(wall);
    scene.run(200);
    assert_eq!(scene.arrivals, [id]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The oracle is a flood fill: wherever an agent is thrown, it stays in the region it began in.
    #[test]
    fn thrown_agents_stay_in_their_region(seed: u64, radius in 0.5_f32..15.0, force in 100.0_f32..50_000.0) {
        let map = Map::scattered(24, 0.4, seed);
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut scene = Scene::on(&map);
        let grid = *scene.world.terrain.grid();
        let start = map.random_open_cell(&mut rng);
        let mut region = vec![start];
        for index in 0.. {
            let Some(&cell) = region.get(index) else { break };
            for next in IVec2::AXES.into_iter().flat_map(|axis| [cell + axis, cell - axis]) {
                if map.cost(next) != 255 && !region.contains(&next) {
                    region.push(next);
                }
            }
        }
        let ids = scene.spawn(sized(radius), &[grid.centre(start); 40]);
        for _ in 0..60 {
            for &id in &ids {
                let row = scene.world.crowd.row_of(id).unwrap();
                scene.world.crowd.knock(row, (vec2(rng.f32(), rng.f32()) - 0.5) * force);
            }
            scene.run(1);
            prop_assert!(scene.discs().iter().all(|disc| region.contains(&grid.cell_at(disc.0))));
            prop_assert!(scene.wall_depth() <= 0.1);
        }
    }
}
