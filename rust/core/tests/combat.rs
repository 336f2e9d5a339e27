//! Health, timed effects, and attacks on marks and walls.

use flowfield_core::combat::{Arms, Mark, Victim};
use flowfield_core::crowd::{AgentId, KindId};
use flowfield_core::terrain::CellRect;
use flowfield_scenarios::battles::SWORD;
use flowfield_scenarios::crowds::{RADIUS, Scene, block};
use flowfield_scenarios::maps::Map;
use glam::{IVec2, Vec2};

const SPOT: Vec2 = Vec2::splat(100.0);

fn one_agent(arms: Arms) -> (Scene, [AgentId; 1]) {
    let mut scene = Scene::on(&Map::open(16));
    let id = scene.enlist(0, arms, &[SPOT])[0];
    (scene, [id])
}

fn health(scene: &mut Scene, id: AgentId) -> f32 {
    let row = scene.world.crowd.row_of(id);
    row.map_or(0.0, |row| {
        scene.world.combat.health(&scene.world.crowd, row)
    })
}

#[test]
fn blows_that_add_up_to_its_health_kill_and_one_fewer_does_not() {
    for (max_health, amount, blows) in [
        (1.0, 0.1, 10),
        (0.3, 0.1, 3),
        (1.0, 0.01, 100),
        (7.0, 1.0, 7),
        (100.0, 99.99, 2),
        (3e6, 1.0, 3_000_000),
    ] {
        let (mut scene, id) = one_agent(Arms {
            max_health,
            ..SWORD
        });
        scene.world.damage(&id.repeat(blows - 1), amount).unwrap();
        assert_eq!(scene.world.crowd.count(), 1, "{max_health} by {amount}");
        scene.world.damage(&id, amount).unwrap();
        assert_eq!(scene.world.crowd.count(), 0, "{max_health} by {amount}");
    }
}

#[test]
fn the_next_tick_reports_what_calls_did() {
    let (mut scene, victim) = one_agent(SWORD);
    let survivor = scene.enlist(0, SWORD, &[SPOT * 2.0]);
    scene.world.set_user_data(&victim, &[9]).unwrap();
    scene.world.apply_impulse(&victim, Vec2::X).unwrap();
    scene.world.damage(&victim.repeat(2), 5.0).unwrap();
    scene.world.damage(&survivor, 1.0).unwrap();
    let death = scene.world.combat.pending_deaths()[0];
    assert_eq!(
        (death.id, death.position, death.velocity, death.user_data),
        (victim[0], SPOT, Vec2::X, 9)
    );
    scene.run(1);
    assert_eq!(scene.world.combat.report().died, [death]);
    assert_eq!(scene.world.combat.report().hurt, survivor);
    scene.run(1);
    assert!(
        scene.world.combat.report().died.is_empty() && scene.world.combat.report().hurt.is_empty()
    );
}

#[test]
fn an_agent_inherits_nothing_from_the_last_in_its_slot() {
    let (mut scene, first) = one_agent(SWORD);
    scene.world.combat.marks.push(Mark {
        position: SPOT,
        radius: 1.0,
        team: None,
    });
    scene.run(1);
    scene
        .world
        .damage_from(&first, 1.0, 7, f64::INFINITY)
        .unwrap();
    scene.world.slow(&first, 1.0, 100.0).unwrap();
    scene.world.despawn(&first);
    let heir = scene.world.spawn(KindId(0), &[SPOT]).unwrap();
    assert_eq!(heir[0].slot(), first[0].slot());
    scene
        .world
        .damage_from(&heir, 2.0, 7, f64::INFINITY)
        .unwrap();
    assert_eq!(health(&mut scene, heir[0]), 3.0);
    scene.run(1);
    assert_eq!(scene.world.combat.report().attacks.len(), 1);
}

#[test]
fn an_edit_of_full_health_keeps_the_share() {
    let (mut scene, id) = one_agent(SWORD);
    scene.world.damage(&id, 4.0).unwrap();
    scene
        .world
        .combat
        .set_arms(
            KindId(0),
            Arms {
                max_health: 2.5,
                ..SWORD
            },
        )
        .unwrap();
    assert_eq!(health(&mut scene, id[0]), 0.5);
}

#[test]
fn each_source_hits_once_an_interval_at_any_tick_rate() {
    for rate in [10, 60, 144] {
        let (mut scene, id) = one_agent(Arms {
            max_health: 1000.0,
            ..SWORD
        });
        scene.world.set_tick_rate(rate).unwrap();
        for _ in 0..3 * rate {
            scene.world.damage_from(&id.repeat(2), 1.0, 1, 0.5).unwrap();
            scene
                .world
                .damage_from(&id, 100.0, 2, f64::INFINITY)
                .unwrap();
            scene.run(1);
        }
        assert_eq!(health(&mut scene, id[0]), 894.0);
    }
}

#[test]
fn the_strongest_running_slow_counts() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut scene = Scene::on(&Map::open(16));
    let ids = scene.enlist(0, SWORD, &block(SPOT * 2.0, 20, 5, 30.0));
    let mut slows = Vec::new();
    for tick in 0..300 {
        let (chosen, strength, ticks) = (
            rng.choose_multiple(ids.iter().copied(), 2),
            f32::from(rng.u8(..=4)) / 4.0,
            rng.u32(..40),
        );
        scene
            .world
            .slow(&chosen, strength, f64::from(ticks) / 60.0)
            .unwrap();
        slows.extend(chosen.iter().map(|&id| (id, strength, tick + ticks)));
        for &id in &ids {
            let running = slows.iter().filter(|slow| slow.0 == id && tick < slow.2);
            let row = scene.world.crowd.row_of(id).unwrap();
            assert_eq!(
                scene.world.crowd.hindrance_at(row),
                running.map(|slow| slow.1).fold(0.0, f32::max)
            );
        }
        scene.run(1);
    }
}

#[test]
fn a_blast_scatters_even_those_at_its_centre() {
    let (mut scene, id) = one_agent(SWORD);
    scene
        .world
        .apply_radial_impulse(&id, SPOT, 50.0, 0.0)
        .unwrap();
    assert!((scene.world.crowd.rows().velocity(0).length() - 50.0).abs() < 1e-3);
}

#[test]
fn a_sleeping_agent_goes_on_attacking_a_mark_in_its_own_range_unless_stunned() {
    let (mut scene, near) = one_agent(SWORD);
    let position = SPOT + Vec2::X * (RADIUS + 3.9 + 10.0);
    scene.enlist(0, SWORD, &[position + Vec2::X * (RADIUS + 4.1 + 10.0)]);
    let archer = scene.enlist(
        0,
        Arms {
            attack_range: 200.0,
            attack_cooldown: 100.0,
            ..SWORD
        },
        &[position + Vec2::Y * 200.0],
    );
    scene.world.combat.marks.push(Mark {
        position,
        radius: 10.0,
        team: None,
    });
    let mut heard = Vec::new();
    for tick in 0..200 {
        if tick == 130 {
            scene.world.slow(&near, 1.0, 1.0).unwrap();
        }
        scene.run(1);
        let attacks = scene.world.combat.report().attacks.iter();
        heard.extend(attacks.map(|attack| (tick, attack.id, attack.towards)));
    }
    let mut expected = [0, 30, 60, 90, 120, 189]
        .map(|tick| (tick, near[0], Vec2::X))
        .to_vec();
    expected.insert(1, (0, archer[0], Vec2::NEG_Y));
    assert_eq!(heard, expected);
}

#[test]
fn an_agent_with_no_cooldown_attacks_one_mark_a_tick() {
    let (mut scene, _) = one_agent(Arms {
        attack_cooldown: 0.0,
        ..SWORD
    });
    scene.world.combat.marks = vec![
        Mark {
            position: SPOT,
            radius: 1.0,
            team: None
        };
        2
    ];
    for _ in 0..3 {
        scene.run(1);
        assert_eq!(scene.world.combat.report().attacks.len(), 1);
    }
}

/// The way round the wall is about 45 cells longer than the way through it.
#[test]
fn agents_break_through_a_cheap_wall_and_walk_round_a_costly_one() {
    for (cost, breaks) in [(10, true), (200, false)] {
        let mut scene = Scene::on(&Map::open(40));
        scene.wall([20, 0], [1, 34]);
        let gate = CellRect::new(IVec2::new(20, 4), IVec2::new(1, 2));
        scene.world.terrain.fill_cost(gate, 1).unwrap();
        scene.world.terrain.fill_breakable(gate, cost).unwrap();
        let ids = scene.enlist(0, SWORD, &block(Vec2::new(500.0, 160.0), 6, 2, 14.0));
        scene.aim(Vec2::new(800.0, 160.0));
        let mut blows = 0;
        for _ in 0..2000 {
            scene.run(1);
            for attack in &scene.world.combat.report().attacks {
                assert!(ids.contains(&attack.id) && attack.towards.x > 0.0);
                assert!(matches!(attack.victim, Victim::Wall(cell) if gate.contains(cell)));
                blows += 1;
            }
            if blows >= 20 {
                scene.world.terrain.clear_breakable(gate);
            }
        }
        assert!(
            if breaks {
                (20..26).contains(&blows)
            } else {
                blows == 0
            },
            "{blows} blows"
        );
        assert_eq!(scene.arrivals.len(), ids.len());
    }
}
