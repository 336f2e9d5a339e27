//! Teams that fight, and the saving of all that combat keeps.

use fastrand::Rng;
use flowfield_core::combat::{Area, Arms, Filter, Mark};
use flowfield_core::crowd::{AgentId, AgentKind, Command, KindId};
use flowfield_core::workers::Workers;
use flowfield_core::world::{World, seal};
use flowfield_scenarios::battles::{SWORD, armies};
use flowfield_scenarios::crowds::{Scene, walker};
use flowfield_scenarios::maps::Map;
use glam::Vec2;

const UNARMED: Arms = Arms {
    attack_damage: 0.0,
    ..SWORD
};

fn living(scene: &Scene, ids: &[AgentId]) -> usize {
    ids.iter()
        .filter(|&&id| scene.world.crowd.slots().is_alive(id))
        .count()
}

#[test]
fn a_fighter_leaves_its_route_kills_at_its_cooldown_and_goes_on() {
    let mut scene = Scene::on(&Map::open(32));
    let hunter = scene.enlist(0, SWORD, &[Vec2::new(100.0, 100.0)]);
    let prey = scene.enlist(
        1,
        UNARMED,
        &[Vec2::new(400.0, 190.0), Vec2::new(600.0, 320.0)],
    );
    scene.world.crowd.command(&prey, Command::Idle).unwrap();
    scene.aim(Vec2::new(900.0, 100.0));
    let mut blows = Vec::new();
    for tick in 0..900 {
        scene.run(1);
        blows.extend(scene.world.combat.report().attacks.iter().map(|_| tick));
    }
    assert_eq!(blows, [0, 30, 60, 90, 120].map(|after| blows[0] + after));
    assert_eq!(
        (living(&scene, &prey[..1]), living(&scene, &prey[1..])),
        (0, 1)
    );
    assert_eq!(scene.arrivals, hunter);
}

#[test]
fn fighters_go_on_once_no_other_team_is_left() {
    let (mut scene, [winners, losers]) = armies(16, SWORD, Some(20.0));
    scene.run(40);
    scene.world.despawn(&losers);
    scene.run(600);
    assert_eq!(scene.arrivals.len(), winners.len());
}

#[test]
fn a_foe_behind_a_wall_draws_nobody_into_it() {
    let mut scene = Scene::on(&Map::open(32));
    scene.wall([0, 4], [32, 1]);
    let hunter = scene.enlist(0, SWORD, &[Vec2::new(100.0, 100.0)]);
    let prey = scene.enlist(1, UNARMED, &[Vec2::new(400.0, 170.0)]);
    scene.world.crowd.command(&prey, Command::Idle).unwrap();
    scene.aim(Vec2::new(900.0, 100.0));
    scene.run(560);
    assert_eq!((scene.arrivals.clone(), living(&scene, &prey)), (hunter, 1));
}

#[test]
fn one_that_holds_strikes_but_never_gives_chase() {
    let mut scene = Scene::on(&Map::open(32));
    let guard = scene.enlist(0, SWORD, &[Vec2::splat(100.0)]);
    let prey = scene.enlist(
        1,
        UNARMED,
        &[Vec2::new(115.0, 100.0), Vec2::new(100.0, 150.0)],
    );
    scene.world.crowd.command(&guard, Command::Hold).unwrap();
    scene.run(400);
    assert_eq!(
        (living(&scene, &prey), scene.position(guard[0])),
        (1, Vec2::splat(100.0))
    );
}

#[test]
fn exactly_those_with_a_foe_in_range_attack_their_nearest() {
    for (seed, side) in [(1, 600.0), (2, 2000.0), (3, 8000.0)] {
        let (mut scene, mut rng) = (Scene::on(&Map::open(256)), Rng::with_seed(seed));
        let mut agents = Vec::new();
        for (team, radius, attack_range, count) in [
            (0, 6.0, 4.0, 500),
            (5, 3.0, 60.0, 300),
            (31, 9.0, 300.0, 20),
            (5, 120.0, 10.0, 1),
        ] {
            let points: Vec<_> = (0..count)
                .map(|_| Vec2::new(rng.f32(), rng.f32()) * side + 130.0)
                .collect();
            let kind = AgentKind {
                team,
                radius,
                max_speed: 0.0,
                crowd_layers: 0,
                ..walker()
            };
            let ids = scene.spawn_armed(
                kind,
                Arms {
                    max_health: 1e6,
                    attack_range,
                    ..SWORD
                },
                &points,
            );
            agents.extend(ids.into_iter().map(|id| (id, team, radius, attack_range)));
        }
        let mut victims = std::collections::HashMap::new();
        for _ in 0..20 {
            scene.run(1);
            let attacks = scene.world.combat.report().attacks.iter();
            victims.extend(attacks.map(|attack| (attack.id, attack.victim.agent().unwrap())));
        }
        let positions: Vec<_> = agents.iter().map(|agent| scene.position(agent.0)).collect();
        for (&(id, team, radius, range), position) in agents.iter().zip(&positions) {
            let foes = agents
                .iter()
                .zip(&positions)
                .filter(|(other, _)| other.1 != team);
            let gaps = foes.map(|(other, at)| (other.0, at.distance(*position) - radius - other.2));
            let least = gaps.clone().map(|(_, gap)| gap).fold(f32::MAX, f32::min);
            let chosen = gaps.clone().find(|(foe, _)| victims.get(&id) == Some(foe));
            assert_eq!(chosen.is_some(), least <= range);
            assert!(chosen.is_none_or(|(_, gap)| gap <= least.max(0.0)));
        }
        assert!(victims.len() > 15);
    }
}

#[test]
fn all_of_a_heap_strike_a_foe_or_a_heap_beside_it() {
    for (heap, foes) in [(1000, 1), (20_000, 1), (5000, 5000)] {
        let mut scene = Scene::on(&Map::open(32));
        for (team, count, x) in [(0, heap, 500.0), (1, foes, 514.0)] {
            let kind = AgentKind {
                team,
                max_speed: 0.0,
                crowd_layers: 0,
                ..walker()
            };
            let arms = Arms {
                max_health: 1e6,
                ..SWORD
            };
            scene.spawn_armed(kind, arms, &vec![Vec2::new(x, 500.0); count]);
        }
        let mut blows = 0;
        for _ in 0..8 {
            scene.run(1);
            blows += scene.world.combat.report().attacks.len();
        }
        assert_eq!(blows, heap + foes);
    }
}

#[test]
fn equal_armies_lose_alike_and_each_death_is_reported_once() {
    let (mut scene, teams) = armies(900, SWORD, Some(50.0));
    let mut died = Vec::new();
    for _ in 0..900 {
        scene.run(1);
        died.extend(
            scene
                .world
                .combat
                .report()
                .died
                .iter()
                .map(|death| death.id),
        );
    }
    let [left, right] = teams.map(|ids| 900 - living(&scene, &ids));
    assert!(
        left + right > 400 && left.abs_diff(right) * 5 < left + right,
        "{left} and {right} died"
    );
    assert_eq!(died.len(), left + right);
    assert_eq!(living(&scene, &died), 0);
}

/// Makes every sort of combat call, and then ticks.
fn play(world: &mut World, ticks: u32) {
    let centre = world.terrain.grid().size.as_vec2() * 16.0;
    for _ in 0..ticks {
        let mut rng = Rng::with_seed(world.tick());
        let at = centre + Vec2::new(rng.f32(), rng.f32()) * 60.0;
        world.combat.marks = vec![Mark {
            position: at,
            radius: 20.0,
            team: Some(1),
        }];
        world.step();
        let ids = world
            .query_area(Area::circle(at, 30.0).unwrap(), Filter::ALL)
            .to_vec();
        world.slow(&ids, rng.f32(), 0.2).unwrap();
        world.apply_radial_impulse(&ids, at, 20.0, 0.0).unwrap();
        world
            .set_user_data(&ids, &vec![rng.i64(..); ids.len()])
            .unwrap();
        world.damage_from(&ids, 1.5, rng.i64(..3), 0.3).unwrap();
        world.spawn(KindId(rng.u16(..2)), &[at]).unwrap();
    }
}

fn load(state: &[u8], like: &World) -> Option<World> {
    let mut world = World::default();
    world
        .load(
            state,
            like.crowd.kinds().iter().cloned().map(Some).collect(),
        )
        .ok()?;
    (0..2).for_each(|kind| world.combat.set_arms(KindId(kind), SWORD).unwrap());
    Some(world)
}

#[test]
fn a_battle_goes_on_alike_after_a_load_and_on_any_number_of_threads() {
    let mut world = armies(2500, SWORD, Some(10.0)).0.world;
    world.workers = Workers::new(1);
    let (mut state, mut unreported) = (Vec::new(), 0);
    for threads in [1, 2, 8, 3] {
        play(&mut world, 5);
        world.save(|kind| kind, &mut state);
        let mut twin = load(&state, &world).unwrap();
        twin.workers = Workers::new(threads);
        assert_eq!(twin.combat.pending_deaths(), world.combat.pending_deaths());
        unreported += world.combat.pending_deaths().len();
        play(&mut world, 30);
        play(&mut twin, 30);
        assert_eq!(twin.state_hash(), world.state_hash());
        assert_eq!(twin.combat.report().attacks, world.combat.report().attacks);
    }
    assert!(unreported > 0);
}

#[test]
fn a_spoilt_state_is_refused_or_plays_on() {
    let mut world = armies(9, SWORD, Some(10.0)).0.world;
    play(&mut world, 20);
    let first = [world.crowd.slots().ids().next().unwrap()];
    world.damage(&first, 100.0).unwrap();
    let (mut state, mut rng, mut refused) = (Vec::new(), Rng::with_seed(5), 0);
    world.save(|kind| kind, &mut state);
    for _ in 0..1500 {
        let mut spoilt = state.clone();
        // Combat is stored near the end.
        spoilt[state.len() - rng.usize(1..1500)] = [0, 0x7f, 0xff, rng.u8(..)][rng.usize(..4)];
        seal(&mut spoilt);
        match load(&spoilt, &world) {
            Some(mut loaded) => play(&mut loaded, 3),
            None => refused += 1,
        }
    }
    assert!((1..1500).contains(&refused));
}
