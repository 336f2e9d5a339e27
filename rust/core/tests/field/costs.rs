//! Route costs are exact, however they were arrived at.

use fastrand::Rng;
use flowfield_core::field::{FieldId, Goal, Settings};
use flowfield_core::terrain::{CellRect, Grid, WALL};
use flowfield_scenarios::maps::{self, Map, Rig};
use glam::{IVec2, Vec2};

use crate::oracle::*;

#[test]
fn published_problems_have_their_published_lengths() {
    let square = Map {
        problems: vec![maps::Problem {
            start: IVec2::ZERO,
            goal: IVec2::new(7, 3),
            length: 4.0 + 18f64.sqrt(),
        }],
        ..Map::open(8)
    };
    for map in maps::published().into_iter().chain([square]) {
        let mut rig = Rig::new(&map);
        for problem in &map.problems {
            rig.aim_at(rig.centre(problem.goal));
            let start = rig.centre(problem.start);
            assert_costs(
                &[rig.read().distance(start) / CELL],
                &[problem.length],
                &map.name,
            );
        }
    }
}

#[test]
fn random_maps_with_several_goals_match_dijkstra() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let map = random_map(rng);
        let ends: Vec<_> = (0..rng.u8(1..4))
            .map(|_| (map.random_open_cell(rng), f64::from(rng.u8(0..3) * 7)))
            .collect();
        let mut rig = Rig::new(&map);
        let goals: Vec<_> = ends
            .iter()
            .map(|&(cell, cost)| Goal::point(rig.centre(cell)).with_cost(cost as f32 * CELL))
            .collect();
        rig.fields.set_goals(FieldId::MAIN, &goals).unwrap();
        assert_costs(
            &distances(&mut rig),
            &dijkstra(&map, &ends),
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn a_wall_that_touches_only_at_corners_cuts_the_map() {
    let map = Map::from_fn("diagonal", IVec2::splat(40), |cell| {
        if cell.x == cell.y { WALL } else { 1 }
    });
    let mut rig = Rig::aimed_at(&map, IVec2::new(30, 5));
    for (cell, distance) in cells(&map).zip(distances(&mut rig)) {
        assert_eq!(distance.is_finite(), cell.x > cell.y, "{cell}");
    }
    assert_ends_near(
        &walk(&mut rig, walker(0.5), at(2.5, 35.5)),
        at(17.5, 18.5),
        1.5 * CELL,
    );
}

#[test]
fn routes_that_cost_millions_are_exact_and_can_be_walked() {
    let is_wall = |cell: IVec2| cell.y % 2 == 1 && cell.x != [199, 0][cell.y as usize / 2 % 2];
    let mut map = Map::from_fn("serpent", IVec2::splat(200), |cell| {
        if is_wall(cell) { WALL } else { 254 }
    });
    let mut rig = Rig::aimed_at(&map, IVec2::ZERO);
    let expected = dijkstra(&map, &[(IVec2::ZERO, 0.0)]);
    assert!(expected[198 * 200] > 5e6);
    assert_costs(&distances(&mut rig), &expected, "as built");
    assert_ends_near(
        &walk(&mut rig, walker(0.5), at(100.5, 198.5)),
        at(0.5, 0.5),
        0.01,
    );

    for (cell, cost) in [
        (IVec2::new(9, 2), WALL),
        (IVec2::new(9, 2), 3),
        (IVec2::new(50, 151), 1),
    ] {
        map.costs[(cell.x + cell.y * 200) as usize] = cost;
        rig.terrain.set_cost(cell, cost).unwrap();
        assert_costs(
            &distances(&mut rig),
            &dijkstra(&map, &[(IVec2::ZERO, 0.0)]),
            "as edited",
        );
        assert_eq!(
            rig.read().cell_direction(IVec2::new(100, 198)),
            if cost == WALL { Vec2::ZERO } else { Vec2::X }
        );
    }
}

#[test]
fn a_position_just_before_the_origin_is_in_cell_minus_one() {
    let mut rig = Rig::aimed_at(&Map::open(8), IVec2::new(2, 0));
    rig.terrain
        .set_grid(Grid {
            origin: IVec2::splat(-4),
            ..*rig.terrain.grid()
        })
        .unwrap();
    assert_eq!(rig.read().distance(Vec2::new(-0.01, 0.0)), 3.0 * CELL);
    assert_eq!(rig.read().distance(Vec2::new(0.0, 0.0)), 2.0 * CELL);
}

#[test]
fn a_repaired_field_equals_a_fresh_one() {
    for seed in 0..250 {
        let rng = &mut Rng::with_seed(seed);
        let map = random_map(rng);
        let (bounded, who) = (
            rng.u8(0..4) > 0,
            walker([0.5, 0.5, 2.0, 3.0][rng.usize(0..4)]),
        );
        let goals: Vec<_> = (0..rng.u8(1..3))
            .map(|_| {
                Goal::circle(
                    random_position(&map, rng) * 1.2,
                    rng.u8(0..4).saturating_sub(2) as f32 * 99.0,
                )
            })
            .collect();
        let settings = Settings {
            flee: rng.u8(0..10) == 0,
            max_range: rng.u8(0..6).saturating_sub(4) as f32 * 900.0,
            ..Settings::default()
        };
        let begin = |costs: &[u8]| {
            let mut rig = Rig::new(&Map {
                costs: costs.to_vec(),
                ..map.clone()
            });
            rig.terrain
                .set_grid(Grid {
                    bounded,
                    ..*rig.terrain.grid()
                })
                .unwrap();
            rig.fields.set_goals(FieldId::MAIN, &goals).unwrap();
            rig.fields.set_settings(FieldId::MAIN, settings).unwrap();
            rig
        };
        let followed = |rig: &mut Rig| {
            rig.add(
                FieldId::MAIN,
                who,
                cells(&map).map(|cell| (cell.as_vec2() + Vec2::new(0.3, 0.8)) * CELL),
            )
        };
        let mut rig = begin(&map.costs);
        for round in 0..12 {
            // At first only reads drive it, so the wave stops part of the way.
            rig.read_as(FieldId::MAIN, who)
                .direction(random_position(&map, rng));
            for _ in 0..rng.u8(1..4) {
                let place = CellRect::new(
                    IVec2::new(rng.i32(0..map.size.x), rng.i32(0..map.size.y)),
                    IVec2::new(rng.i32(1..9), rng.i32(1..4)),
                );
                rig.terrain
                    .fill_cost(place, [WALL, WALL, 1, 1, 9][rng.usize(0..5)])
                    .unwrap();
            }
            if round == 6 {
                followed(&mut rig);
            }
            if round >= 6 {
                let mut fresh = begin(rig.terrain.costs());
                followed(&mut fresh);
                rig.tick();
                fresh.tick();
                let differs = rig
                    .samples()
                    .into_iter()
                    .zip(fresh.samples())
                    .zip(cells(&map))
                    .find(|((a, b), _)| a != b);
                assert_eq!(differs, None, "seed {seed}, round {round}");
                assert!(
                    distances(&mut rig) == distances(&mut fresh),
                    "seed {seed}, round {round}"
                );
            }
        }
    }
}

#[test]
fn breakable_walls_are_crossed_at_their_cost_and_never_between_their_corners() {
    let mut rig = Rig::aimed_at(&Map::open(20), IVec2::new(11, 9));
    for cell in (0..20).map(IVec2::splat) {
        rig.terrain
            .fill_breakable(CellRect::new(cell, IVec2::ONE), 50)
            .unwrap();
    }
    let distance = rig.read().distance(at(9.5, 11.5)) / CELL;
    assert!((52.0..54.0).contains(&distance), "{distance}");
}

#[test]
fn routes_may_leave_an_unbounded_grid() {
    let map = Map::from_fn("split", IVec2::splat(10), |cell| {
        if cell.x == 5 { WALL } else { 1 }
    });
    let mut rig = Rig::aimed_at(&map, IVec2::new(6, 0));
    assert_eq!(rig.read().distance(at(4.5, 0.5)), f32::INFINITY);
    rig.terrain
        .set_grid(Grid {
            bounded: false,
            ..*rig.terrain.grid()
        })
        .unwrap();
    assert_eq!(rig.read().distance(at(4.5, 0.5)), 4.0 * CELL);
    assert_eq!(rig.read().distance(at(20.5, 0.5)), 14.0 * CELL);
}
