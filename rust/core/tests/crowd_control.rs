//! What a game can ask of agents, by their type and one by one.

use flowfield_core::bounds::Bounds;
use flowfield_core::crowd::{AgentId, AgentKind, Command, Disc, MAX_AGENTS};
use flowfield_core::terrain::{CellRect, CostTable};
use flowfield_core::world::Belt;
use flowfield_scenarios::crowds::{Scene, block};
use flowfield_scenarios::maps::Map;
use glam::{Vec2, ivec2, vec2};

const START: Vec2 = vec2(200.0, 1000.0);
const FAR: Vec2 = vec2(1900.0, 1000.0);

fn alone(change: impl FnOnce(&mut AgentKind)) -> (Scene, AgentId) {
    let mut scene = Scene::on(&Map::open(64));
    let mut kind = AgentKind::default();
    change(&mut kind);
    let id = scene.spawn(kind, &[START])[0];
    scene.aim(FAR);
    (scene, id)
}

fn velocity(scene: &mut Scene, id: AgentId) -> Vec2 {
    let row = scene.world.crowd.row_of(id).unwrap();
    scene.world.crowd.rows().velocity(row)
}

#[test]
fn an_agent_stops_on_the_exact_goal_at_any_speed_and_arrives_once() {
    for (max_speed, acceleration) in [(100.0, 0.0), (9000.0, 0.0), (300.0, 150.0), (1e6, 0.0)] {
        let (mut scene, id) =
            alone(|kind| (kind.max_speed, kind.acceleration) = (max_speed, acceleration));
        let goal = vec2(611.3, 893.9);
        scene.aim(goal);
        scene.run(600);
        assert!(
            scene.position(id).distance(goal) < 0.01,
            "{max_speed}: {}",
            scene.position(id)
        );
        assert_eq!(scene.arrivals, [id]);
        scene.aim(START);
        scene.run(600);
        assert_eq!(scene.arrivals, [id, id]);
    }
}

#[test]
fn closing_in_on_a_sealed_goal_is_no_arrival() {
    let (mut scene, id) = alone(|kind| kind.despawn_on_arrival = true);
    scene.wall([12, 0], [1, 64]);
    scene.run(300);
    assert!(scene.position(id).x > 360.0);
    assert_eq!(scene.arrivals, []);
}

#[test]
fn acceleration_limits_the_change_of_speed() {
    let (mut scene, id) = alone(|kind| kind.acceleration = 50.0);
    scene.run(60);
    assert!((velocity(&mut scene, id).length() - 50.0).abs() < 1.0);
}

#[test]
fn the_turn_rate_limits_turning_and_the_agent_still_arrives() {
    for goal in [START, vec2(400.0, 1030.0)] {
        let (mut scene, id) = alone(|kind| kind.turn_rate = 1.5);
        scene.run(120);
        scene.aim(goal);
        for _ in 0..100 {
            let before = velocity(&mut scene, id);
            scene.run(1);
            let after = velocity(&mut scene, id);
            assert!(
                after == Vec2::ZERO
                    || before == Vec2::ZERO
                    || before.angle_to(after).abs() <= 1.5 / 60.0 + 1e-3
            );
        }
        scene.run(900);
        assert_eq!(scene.arrivals, [id]);
    }
}

#[test]
fn speeds_vary_over_the_whole_range() {
    let mut scene = Scene::on(&Map::open(256));
    let kind = AgentKind {
        speed_variation: 0.25,
        ..AgentKind::default()
    };
    let ids = scene.spawn(kind, &block(vec2(2000.0, 4000.0), 400, 20, 150.0));
    scene.aim(vec2(8000.0, 4000.0));
    scene.run(30);
    let mut speeds: Vec<_> = ids
        .iter()
        .map(|&id| velocity(&mut scene, id).length())
        .collect();
    speeds.sort_by(f32::total_cmp);
    for (speed, expected) in [
        (speeds[0], 75.0),
        (speeds[200], 100.0),
        (speeds[399], 125.0),
    ] {
        assert!((speed - expected).abs() < 3.0, "{speed}");
    }
}

#[test]
fn costly_ground_slows_only_types_that_ask_for_it() {
    for (slowdown, expected) in [(0.0, 100.0), (0.5, 100.0 / 3.0), (1.0, 20.0)] {
        let (mut scene, id) = alone(|kind| kind.terrain_slowdown = slowdown);
        let all = scene.world.terrain.grid().cells();
        scene.world.terrain.fill_cost(all, 5).unwrap();
        scene.run(30);
        assert!((velocity(&mut scene, id).length() - expected).abs() < 0.1);
    }
}

#[test]
fn ranged_units_stop_short_and_let_the_others_through() {
    let mut scene = Scene::on(&Map::from_fn("lane", ivec2(40, 3), |_| 1));
    let goal = vec2(1100.0, 48.0);
    let ranged = AgentKind {
        stop_distance: 300.0,
        ..AgentKind::default()
    };
    let archers = scene.spawn(ranged, &block(vec2(600.0, 48.0), 15, 3, 18.0));
    let fighter = scene.spawn(AgentKind::default(), &[vec2(100.0, 48.0)])[0];
    scene.aim(goal);
    scene.run(1200);
    assert!(scene.position(fighter).distance(goal) < 0.01);
    for position in scene.positions(&archers) {
        assert!(
            (250.0..400.0).contains(&position.distance(goal)),
            "{position}"
        );
    }
    assert_eq!(scene.arrivals.len(), 16);
}

#[test]
fn a_mass_of_ranged_units_keeps_its_distance() {
    let (mut scene, _) = alone(|kind| kind.stop_distance = 400.0);
    let kind = scene.world.crowd.kinds()[0].clone();
    scene.spawn(kind, &block(vec2(1100.0, 1000.0), 300, 15, 18.0));
    scene.run(2400);
    let nearest = scene
        .discs()
        .iter()
        .map(|disc| disc.0.distance(FAR))
        .fold(f32::MAX, f32::min);
    assert!((250.0..=400.0).contains(&nearest), "{nearest}");
    assert_eq!(scene.arrivals.len(), 301);
}

#[test]
fn a_crowd_goes_round_those_who_hold_and_pushes_the_idle() {
    for command in [Command::Hold, Command::Idle] {
        let (mut scene, _) = alone(|_| ());
        let spots = block(vec2(800.0, 1000.0), 5, 1, 16.0);
        let standing = scene.spawn(AgentKind::default(), &spots);
        scene.world.crowd.command(&standing, command).unwrap();
        let crowd = scene.spawn(
            AgentKind::default(),
            &block(vec2(500.0, 1000.0), 200, 20, 18.0),
        );
        scene.run(1200);
        assert_eq!(
            scene.positions(&standing) == spots,
            command == Command::Hold
        );
        assert!(
            scene
                .positions(&crowd)
                .iter()
                .all(|position| position.x > 1000.0)
        );
    }
}

#[test]
fn a_full_line_that_holds_stops_a_crowd() {
    let mut scene = Scene::on(&Map::from_fn("lane", ivec2(40, 3), |_| 1));
    let line = scene.spawn(AgentKind::default(), &block(vec2(800.0, 48.0), 6, 1, 16.0));
    scene.world.crowd.command(&line, Command::Hold).unwrap();
    let crowd = scene.spawn(
        AgentKind::default(),
        &block(vec2(400.0, 48.0), 150, 30, 18.0),
    );
    scene.aim(vec2(1200.0, 48.0));
    scene.run(900);
    assert!(
        scene
            .positions(&crowd)
            .iter()
            .all(|position| position.x < 800.0)
    );
    assert_eq!(scene.arrivals, []);
}

#[test]
fn a_wanderer_roams_within_its_radius() {
    let (mut scene, id) = alone(|_| ());
    scene
        .world
        .crowd
        .command(&[id], Command::Wander { radius: 100.0 })
        .unwrap();
    let mut visited = Bounds::EMPTY;
    for _ in 0..400 {
        scene.run(10);
        assert!(scene.position(id).distance(START) <= 101.0);
        visited = visited.union(Bounds::around(scene.position(id), 0.0));
    }
    assert!(
        (visited.max - visited.min).min_element() > 80.0,
        "{visited:?}"
    );
}

#[test]
fn knockback_carries_an_agent_by_impulse_over_mass_at_any_tick_rate() {
    for (rate, mass) in [(60, 1.0), (20, 1.0), (144, 1.0), (60, 4.0)] {
        let (mut scene, id) = alone(|kind| kind.mass = mass);
        scene.world.set_tick_rate(rate).unwrap();
        scene.world.crowd.command(&[id], Command::Idle).unwrap();
        let row = scene.world.crowd.row_of(id).unwrap();
        scene.world.crowd.knock(row, vec2(0.0, 600.0));
        assert_eq!(velocity(&mut scene, id), vec2(0.0, 600.0 / mass));
        scene.run(2 * rate);
        let carried = (scene.position(id) - START).y * mass;
        assert!((carried - 100.0).abs() < 5.0, "{rate} Hz: {carried}");
    }
}

#[test]
fn flyers_pass_over_walls_and_walkers() {
    let (mut scene, flyer) = alone(|kind| (kind.costs, kind.crowd_layers) = (CostTable::FLYING, 2));
    scene.wall([30, 0], [2, 64]);
    let spots = block(vec2(600.0, 1000.0), 100, 10, 16.5);
    let walkers = scene.spawn(AgentKind::default(), &spots);
    scene.world.crowd.command(&walkers, Command::Idle).unwrap();
    scene.run(1030);
    assert!(scene.position(flyer).distance(FAR) < 0.01);
    assert_eq!(scene.positions(&walkers), spots);
}

#[test]
fn a_type_can_leave_on_arrival() {
    let (mut scene, _) = alone(|kind| kind.despawn_on_arrival = true);
    let kind = scene.world.crowd.kinds()[0].clone();
    scene.spawn(kind, &block(vec2(1500.0, 1000.0), 299, 20, 18.0));
    assert!(
        scene
            .run_until(1100, |scene| scene.world.crowd.count() == 0)
            .is_some()
    );
    assert_eq!(scene.arrivals.len(), 300);
}

#[test]
fn a_moving_disc_ploughs_through_a_pile() {
    let mut scene = Scene::packed(900);
    scene.run(300);
    let mut resistance = Vec2::ZERO;
    for tick in 0..200 {
        let position = scene.centre() + Vec2::X * (tick as f32 - 100.0) * 3.0;
        scene.world.discs = vec![Disc {
            position,
            radius: 20.0,
            mass: 1.0,
            crowd_layers: 255,
        }];
        scene.run(1);
        resistance += scene.world.crowd.report().disc_pushes[0];
        assert!(
            scene
                .discs()
                .iter()
                .all(|disc| disc.0.distance(position) > 14.0)
        );
    }
    assert!(resistance.x < -resistance.y.abs(), "{resistance}");
}

#[test]
fn random_spawns_are_in_the_belt_on_ground_with_a_route() {
    let (mut scene, _) = alone(|_| ());
    let shut_off = CellRect::new(ivec2(0, 0), ivec2(31, 64));
    scene.wall([30, 0], [1, 64]);
    let kind = scene.kind(AgentKind::default());
    let centre = scene.centre();
    let ring = |centre| Belt::Ring {
        centre,
        inner: 300.0,
        outer: 400.0,
    };
    let ids = scene.world.spawn_in(kind, ring(centre), 500).unwrap();
    assert_eq!(ids.len(), 500);
    for position in scene.positions(&ids) {
        assert!((299.9..400.1).contains(&position.distance(centre)));
        assert!(position.x > shut_off.end.x as f32 * 32.0);
    }
    assert_eq!(
        scene
            .world
            .spawn_in(kind, ring(vec2(450.0, 1000.0)), 500)
            .unwrap(),
        []
    );
    assert!(
        scene
            .world
            .spawn_in(kind, ring(centre), MAX_AGENTS)
            .is_err()
    );
}
