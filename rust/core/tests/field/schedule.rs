//! When agents get new routes, and that nothing but the calls decides it.

use fastrand::Rng;
use fearless_simd::Level;
use flowfield_core::field::{FieldId, Fields, Goal, News, Settings};
use flowfield_core::terrain::{CellRect, Terrain, WALL};
use flowfield_core::workers::Workers;
use flowfield_scenarios::maps::{Map, Rig, Sample};
use glam::{IVec2, Vec2};

use crate::oracle::*;

const MAIN: FieldId = FieldId::MAIN;

#[test]
fn an_order_moves_agents_in_the_next_tick_and_then_costs_nothing() {
    let mut rig = Rig::aimed_at(&Map::open(200), IVec2::new(150, 20));
    rig.add(MAIN, walker(0.5), [at(100.5, 20.5)]);
    assert!(rig.tick());
    assert_eq!(
        (rig.samples()[0].direction, rig.fields.news(0)),
        (Vec2::X, News::NewGoal)
    );
    for _ in 0..10 {
        rig.aim_at(at(150.5, 20.5));
        assert!(!rig.tick());
        assert_eq!(rig.fields.news(0), News::None);
    }
    rig.aim_at(at(3.5, 20.5));
    assert!(rig.tick());
    assert_eq!(rig.samples()[0].direction, Vec2::NEG_X);
}

#[test]
fn a_moving_goal_is_chased_exactly_and_rebuilt_at_the_update_rate() {
    for (rate, expected) in [(15.0, 30), (7.0, 14), (60.0, 120)] {
        let mut rig = Rig::new(&Map::open(200));
        rig.fields.set_update_rate(rate).unwrap();
        rig.add(MAIN, walker(0.5), [at(100.0, 100.0)]);
        let mut updates = 0;
        for tick in 0..120 {
            let goal = at(5.0 + tick as f32 * rate / 50.0, 20.0);
            rig.aim_at(goal);
            updates += u32::from(rig.tick());
            assert!(
                rig.samples()[0]
                    .direction
                    .distance((goal - at(100.0, 100.0)).normalize())
                    < 1e-4
            );
        }
        assert!(
            (expected / 2..=expected).contains(&updates),
            "{updates} at {rate} a second"
        );
    }
}

#[test]
fn a_shortcut_is_taken_at_once_even_if_the_terrain_never_rests() {
    let map = Map::from_fn("fence", IVec2::splat(64), |cell| {
        if cell.x == 30 && cell.y > 0 { WALL } else { 1 }
    });
    let mut rig = Rig::aimed_at(&map, IVec2::new(40, 50));
    rig.add(MAIN, walker(0.5), [at(20.5, 50.5)]);
    for tick in 0..40 {
        rig.aim_at(at(40.5 + tick as f32 * 0.3, 50.5));
        rig.terrain
            .set_cost(IVec2::new(30, 50), [WALL, 1][tick % 2])
            .unwrap();
        assert!(rig.tick());
        assert_eq!(rig.samples()[0].direction == Vec2::X, tick % 2 == 1);
    }
}

#[test]
fn a_short_order_on_a_huge_map_solves_little_and_a_long_one_does_not_stall_a_tick() {
    let mut rig = Rig::aimed_at(&Map::open(2048), IVec2::splat(1000));
    rig.add(MAIN, walker(0.5), [at(1030.5, 1000.5)]);
    rig.tick();
    assert_eq!(rig.samples()[0].direction, Vec2::NEG_X);
    assert!(
        rig.fields.bytes(MAIN) < 3_000_000,
        "{}",
        rig.fields.bytes(MAIN)
    );

    rig.fields
        .set_goals(MAIN, &[Goal::point(at(2040.5, 1000.5)).with_cost(1.0)])
        .unwrap();
    let waited = (0..60).position(|_| rig.tick());
    assert!(waited.is_some_and(|ticks| ticks > 1), "{waited:?}");
    assert_eq!(rig.samples()[0].direction, Vec2::X);
}

#[test]
fn a_goal_that_moves_on_a_huge_map_is_rebuilt_only_as_far_as_its_agents() {
    let mut rig = Rig::new(&Map::open(2048));
    rig.add(MAIN, walker(0.5), [at(1030.5, 1000.5)]);
    let mut updates = 0;
    for tick in 0..60 {
        rig.aim_at(at(1000.5 - tick as f32, 1000.5));
        updates += u32::from(rig.tick());
        assert_eq!(rig.samples()[0].direction, Vec2::NEG_X);
    }
    assert!(
        updates >= 12 && rig.fields.bytes(MAIN) < 3_000_000,
        "{updates}"
    );
}

#[test]
fn a_long_first_order_is_built_in_the_background() {
    let mut rig = Rig::aimed_at(&Map::open(1500), IVec2::ZERO);
    rig.add(MAIN, walker(0.5), [at(1400.5, 0.5)]);
    assert!(!rig.tick());
    assert_eq!(rig.samples()[0].direction, Vec2::ZERO);
    assert!((0..10).any(|_| rig.tick()));
    assert_eq!(rig.samples()[0].direction, Vec2::NEG_X);
}

#[test]
fn a_whole_field_takes_under_eight_bytes_a_cell() {
    let mut rig = Rig::aimed_at(&Map::scattered(512, 0.1, 1), IVec2::splat(99));
    rig.fields.update_all(&mut rig.terrain, &rig.workers);
    assert!((7 * 512 * 512..8 * 512 * 512).contains(&rig.fields.bytes(MAIN)));
}

/// Plays a game of moving goals, orders, edits and congestion. `meddle` must make no difference.
fn play(
    seed: u64,
    simd: Level,
    mut meddle: impl FnMut(&mut Rig),
) -> Vec<(bool, Vec<News>, Vec<Sample>)> {
    let rng = &mut Rng::with_seed(seed);
    let map = [
        Map::caves(200, seed).with_mud(seed),
        Map::scattered(170, 0.3, seed),
    ][seed as usize % 2]
        .clone();
    let mut rig = Rig {
        workers: Workers::with_simd(1, simd),
        ..Rig::new(&map)
    };
    let (other, mut goal) = (rig.fields.create().unwrap(), random_position(&map, rng));
    rig.fields
        .set_settings(
            MAIN,
            Settings {
                congestion_cost: (seed % 3) as f32 * 20.0,
                ..Settings::default()
            },
        )
        .unwrap();
    for (field, width) in [(MAIN, 0.9), (MAIN, 1.8), (other, 0.5)] {
        let middle = random_position(&map, rng).lerp(goal, 0.7);
        rig.add(
            field,
            walker(width),
            (0..40).map(|_| middle + at(rng.f32(), rng.f32()) * 6.0),
        );
    }
    let tick = |_| {
        goal += at(rng.f32() - 0.3, rng.f32() - 0.5);
        rig.aim_at(goal);
        if rng.u8(0..20) == 0 {
            let area = Goal::circle(random_position(&map, rng), 70.0);
            rig.fields
                .set_goals(other, &[area, Goal::point(random_position(&map, rng))])
                .unwrap();
        }
        if rng.bool() {
            let place = CellRect::new(map.random_open_cell(rng), IVec2::splat(3));
            rig.terrain
                .fill_cost(place, [WALL, 1][rng.usize(0..2)])
                .unwrap();
        }
        meddle(&mut rig);
        let updated = rig.tick();
        let samples = rig.samples();
        for (row, sample) in samples.iter().enumerate() {
            assert!(
                sample.rank.is_finite()
                    && (sample.direction.is_normalized() || sample.direction == Vec2::ZERO)
            );
            rig.x[row] += sample.direction.x * 9.0;
            rig.y[row] += sample.direction.y * 9.0;
        }
        (
            updated,
            (0..3).map(|group| rig.fields.news(group)).collect(),
            samples,
        )
    };
    (0..70).map(tick).collect()
}

#[test]
fn reads_saves_and_the_kind_of_cpu_change_nothing_that_agents_do() {
    for seed in 0..6 {
        let expected = play(seed, Level::new(), |_| {});
        let check = |found: Vec<_>, what| {
            assert_eq!(
                found.iter().zip(&expected).position(|(a, b)| a != b),
                None,
                "seed {seed}: {what}"
            )
        };
        check(play(seed, Level::baseline(), |_| {}), "plain instructions");

        let rng = &mut Rng::with_seed(seed);
        let read = |rig: &mut Rig| {
            let (field, who) = (FieldId(rng.u16(0..2)), walker([0.5, 2.0][rng.usize(0..2)]));
            let position = at(rng.f32(), rng.f32()) * 200.0;
            rig.read_as(field, who).direction(position);
            rig.read_as(field, who)
                .lagging()
                .gauge()
                .left_to_go(position);
        };
        check(play(seed, Level::new(), read), "reads");

        let reload = |rig: &mut Rig| {
            let bytes = postcard::to_stdvec(&rig.fields.save()).unwrap();
            rig.terrain = Terrain::load(rig.terrain.save()).unwrap();
            rig.fields = Fields::load(postcard::from_bytes(&bytes).unwrap()).unwrap();
        };
        check(play(seed, Level::new(), reload), "saves");
    }
}

#[test]
fn damaged_states_are_refused_or_harmless() {
    let mut bytes = Vec::new();
    play(1, Level::new(), |rig| {
        bytes = postcard::to_stdvec(&rig.fields.save()).unwrap()
    });
    let (rng, mut loaded) = (&mut Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut damaged = bytes.clone();
        for _ in 0..rng.u8(1..4) {
            damaged[rng.usize(..bytes.len())] = rng.u8(..);
        }
        let mut rig = Rig::new(&Map::scattered(20, 0.2, 1));
        let Ok(Ok(fields)) = postcard::from_bytes(&damaged).map(Fields::load) else {
            continue;
        };
        rig.fields = fields;
        rig.add(MAIN, walker(0.5), [at(3.0, 3.0)]);
        rig.add(FieldId(1), walker(0.5), [at(9.0, 9.0)]);
        rig.tick();
        assert!(
            rig.samples()
                .iter()
                .all(|sample| sample.direction.is_finite() && sample.rank.is_finite())
        );
        loaded += 1;
    }
    assert!(loaded > 100);
}
