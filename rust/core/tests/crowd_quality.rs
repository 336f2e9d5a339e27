//! How crowds look with default settings: they pour, pack without merging, and come to rest.

use flowfield_core::crowd::{AgentKind, Command};
use flowfield_core::terrain::GroundId;
use flowfield_scenarios::crowds::{self, RADIUS, Scene, block, walker};
use flowfield_scenarios::maps::{self, Map};
use glam::{Vec2, vec2};

fn assert_sound_pile(scene: &mut Scene, goal: Vec2) {
    let overlap = scene.overlap();
    assert!(
        overlap.mean <= 0.05 && overlap.percentile_99 <= 0.15,
        "{overlap:?}"
    );
    assert!(
        scene.density(goal) >= 0.65,
        "density {}",
        scene.density(goal)
    );
    let jitter = scene.motion();
    assert!(jitter.mean <= 0.02, "{jitter:?}");
}

#[test]
fn a_pile_packs_without_merging_and_wakes_at_once() {
    for count in [2000, 20_000] {
        let mut scene = Scene::packed(count);
        let goal = scene.centre();
        scene.run(1800);
        assert_sound_pile(&mut scene, goal);
        scene.aim(vec2(20.0, 20.0));
        scene.run(10);
        let motion = scene.motion();
        assert!(motion.mean > 0.5, "{count} agents: {motion:?}");
    }
}

#[test]
fn a_group_from_afar_settles_round_its_goal_and_each_member_arrives_once() {
    let mut scene = Scene::on(&Map::open(64));
    let goal = vec2(1403.0, 1011.0);
    let mut ids = scene.spawn(
        AgentKind::default(),
        &block(vec2(400.0, 900.0), 700, 25, 20.0),
    );
    // Long enough to fall asleep with no goal.
    scene.run(120);
    scene.aim(goal);
    scene.run(1800);
    assert_sound_pile(&mut scene, goal);
    assert_eq!(scene.motion().max, 0.0);
    ids.sort();
    scene.arrivals.sort();
    assert_eq!(scene.arrivals, ids);

    let revision = scene.world.crowd.revision();
    scene.run(5);
    assert_eq!(
        scene.world.crowd.revision(),
        revision,
        "the ticks are skipped"
    );
}

#[test]
fn a_sleeping_pile_closes_in_on_a_hole() {
    let mut scene = Scene::packed(1000);
    let goal = scene.centre();
    scene.run(600);
    let mut inner: Vec<_> = scene.world.crowd.slots().ids().collect();
    inner.retain(|&id| scene.position(id).distance(goal) < 100.0);
    scene.world.despawn(&inner);
    scene.run(900);
    assert!(
        scene
            .discs()
            .iter()
            .any(|disc| disc.0.distance(goal) < 2.0 * RADIUS)
    );
    assert_sound_pile(&mut scene, goal);
}

#[test]
fn a_chasing_horde_does_not_merge() {
    for count in [2000, 20_000] {
        let mut scene = Scene::packed(count);
        for _ in 0..3 {
            scene.chase(600);
            let overlap = scene.overlap();
            assert!(overlap.mean <= 0.10, "{count} agents: {overlap:?}");
        }
    }
}

#[test]
fn agents_on_one_point_spread_out_calmly() {
    let spread = || {
        let mut scene = Scene::on(&Map::open(64));
        scene.spawn(AgentKind::default(), &[scene.centre(); 500]);
        for _ in 0..600 {
            assert!(scene.motion().max <= 1.001, "no faster than they walk");
        }
        assert!(scene.overlap().mean <= 0.05, "{:?}", scene.overlap());
        scene.world.state_hash()
    };
    assert_eq!(spread(), spread());
}

#[test]
fn a_thousand_pass_a_door_three_wide() {
    for cells in [1, 2] {
        let (mut scene, beyond) = crowds::door(cells);
        let through = |scene: &mut Scene| scene.discs().iter().all(|disc| disc.0.x > beyond);
        assert!(
            scene.run_until(3600 * cells as u32, through).is_some(),
            "{cells} cells"
        );
    }
}

#[test]
fn a_horde_rounds_the_end_of_a_wall_many_abreast() {
    let mut scene = Scene::on(&Map::open(64));
    scene.wall([20, 0], [1, 20]);
    let goal = vec2(1100.0, 300.0);
    scene.spawn(
        AgentKind::default(),
        &block(vec2(300.0, 300.0), 400, 20, 18.0),
    );
    scene.aim(goal);
    // In single file they would need 3,840 ticks.
    let round = |scene: &mut Scene| scene.discs().iter().all(|disc| disc.0.x > 672.0);
    assert!(scene.run_until(1400, round).is_some());
    scene.run(1200);
    assert_sound_pile(&mut scene, goal);
}

#[test]
fn groups_that_meet_head_on_in_a_corridor_pass() {
    for (count, width) in [(1, 2), (1, 4), (40, 4), (300, 10), (330, 10)] {
        let (mut scene, [east, west]) = crowds::crossing(count, width);
        let middle = scene.centre().x;
        let passed = |scene: &mut Scene| {
            scene
                .positions(&east)
                .iter()
                .all(|position| position.x > middle + 200.0)
                && scene
                    .positions(&west)
                    .iter()
                    .all(|position| position.x < middle - 200.0)
        };
        assert!(
            scene.run_until(2400, passed).is_some(),
            "{count} in {width}"
        );
    }
}

#[test]
fn everyone_with_a_route_gets_there() {
    let mut maps = maps::published();
    maps.retain(|map| !map.name.contains("512") && !map.name.contains("room"));
    maps.extend(maps::generated(64, 5));
    for map in maps {
        let mut scene = Scene::on(&map);
        let grid = *scene.world.terrain.grid();
        let mut rng = fastrand::Rng::with_seed(3);
        scene.aim(grid.centre(map.goal()));
        scene
            .world
            .fields
            .update_all(&mut scene.world.terrain, &scene.world.workers);
        let mut longest = 0.0_f32;
        let mut count = 0;
        for radius in [5.0, 8.0, 14.0] {
            let mut starts = Vec::new();
            for _ in 0..100 {
                let start = grid.centre(map.random_open_cell(&mut rng));
                let distance = scene.distance(GroundId::WALKING, radius, start);
                if distance.is_finite() {
                    longest = longest.max(distance);
                    starts.push(start);
                }
            }
            let kind = AgentKind {
                radius,
                max_speed: 300.0,
                ..AgentKind::default()
            };
            count += scene.spawn(kind, &starts).len();
        }
        let limit = 1800 + (longest / 5.0 * 1.5) as u32;
        let arrived = scene.run_until(limit, |scene| scene.arrivals.len() == count);
        assert!(
            arrived.is_some(),
            "{}: {} of {count}",
            map.name,
            scene.arrivals.len()
        );
        assert!(scene.wall_depth() <= 0.1, "{}", map.name);
    }
}

#[test]
fn sizes_from_a_tenth_of_a_cell_to_eight_cells_mix() {
    let mut scene = Scene::on(&Map::open(100));
    let centre = scene.centre();
    let mut rng = fastrand::Rng::with_seed(1);
    scene.aim(centre);
    for (radius, count) in [(3.2, 1000), (8.0, 500), (20.0, 40), (64.0, 4), (256.0, 1)] {
        let mut place = || centre + (vec2(rng.f32(), rng.f32()) - 0.5) * 2400.0;
        let kind = AgentKind {
            radius,
            mass: radius * radius / 64.0,
            ..AgentKind::default()
        };
        scene.spawn(kind, &(0..count).map(|_| place()).collect::<Vec<_>>());
    }
    scene.run(2400);
    let overlap = scene.overlap();
    assert!(overlap.mean <= 0.10 && overlap.max < 0.5, "{overlap:?}");
    assert!(scene.motion().mean <= 0.02);
    assert_eq!(scene.arrivals.len(), 1545);
}

#[test]
fn the_heavy_push_the_light_and_not_the_other_way() {
    let progress = |own_mass: f32, others_mass: f32| {
        let mut scene = Scene::on(&Map::from_fn("lane", [60, 4].into(), |_| 1));
        let others = AgentKind {
            mass: others_mass,
            ..walker()
        };
        let crowd = scene.spawn(others, &block(vec2(500.0, 64.0), 240, 30, 14.0));
        scene.world.crowd.command(&crowd, Command::Idle).unwrap();
        let before = scene.positions(&crowd);
        let kind = AgentKind {
            radius: 20.0,
            mass: own_mass,
            ..walker()
        };
        let id = scene.spawn(kind, &[vec2(200.0, 64.0)])[0];
        scene.aim(vec2(1800.0, 64.0));
        scene.run(400);
        let moved = scene
            .positions(&crowd)
            .into_iter()
            .zip(before)
            .map(|(now, then)| now.distance(then));
        (moved.fold(0.0, f32::max), scene.position(id).x - 200.0)
    };
    let (shoved, walked) = progress(100.0, 1.0);
    assert!(shoved > 20.0 && walked > 0.8 * 600.0, "{shoved} {walked}");
    let (shoved, walked) = progress(1.0, 10_000.0);
    assert!(shoved < 1.0 && walked < 200.0, "{shoved} {walked}");
}
