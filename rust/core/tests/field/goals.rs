//! Goals of every kind and in every place.

use flowfield_core::field::{FieldId, Goal, MAX_FIELDS, MAX_GOALS, Settings, Walker};
use flowfield_core::terrain::{CellRect, Grid, WALL};
use flowfield_scenarios::maps::{Map, Rig};
use glam::{IVec2, Vec2};

use crate::oracle::*;

const MAIN: FieldId = FieldId::MAIN;

fn with_building(hollow: bool) -> Rig {
    let mut rig = Rig::new(&Map::open(40));
    rig.terrain
        .fill_cost(CellRect::new(IVec2::splat(10), IVec2::splat(9)), WALL)
        .unwrap();
    if hollow {
        rig.terrain
            .fill_cost(CellRect::new(IVec2::splat(11), IVec2::splat(7)), 1)
            .unwrap();
    }
    rig
}

#[test]
fn without_a_goal_nothing_moves() {
    let mut rig = Rig::new(&Map::open(8));
    rig.add(MAIN, walker(0.5), [at(1.0, 1.0)]);
    assert!(!rig.tick());
    assert_eq!(rig.samples()[0].direction, Vec2::ZERO);
    assert_eq!(rig.read().distance(at(1.0, 1.0)), f32::INFINITY);
}

#[test]
fn a_goal_in_a_building_or_outside_the_grid_draws_agents_to_the_nearest_ground() {
    let mut rig = with_building(false);
    for (goal, nearest) in [
        (at(17.5, 14.5), at(19.0, 14.5)),
        (at(-30.0, 7.5), at(0.0, 7.5)),
        (at(3e5, 3e5), at(40.0, 40.0)),
    ] {
        rig.aim_at(goal);
        assert!(rig.read().distance(at(2.5, 30.5)).is_finite());
        assert_ends_near(
            &walk(&mut rig, Walker::POINT, at(2.5, 30.5)),
            nearest,
            0.1 * CELL,
        );
    }
}

#[test]
fn a_sealed_goal_is_infinitely_far_and_agents_close_in() {
    let mut rig = with_building(true);
    rig.aim_at(at(16.5, 14.5));
    assert_eq!(rig.read().distance(at(2.5, 14.5)), f32::INFINITY);
    assert_eq!(rig.read().route(at(2.5, 14.5), false), []);
    assert_ends_near(
        &walk(&mut rig, Walker::POINT, at(2.5, 14.5)),
        at(19.0, 14.5),
        0.1 * CELL,
    );
    rig.add(
        MAIN,
        walker(0.5),
        [at(2.5, 14.5), at(25.5, 14.5), at(12.5, 14.5)],
    );
    rig.tick();
    let cut_off: Vec<_> = rig
        .samples()
        .iter()
        .map(|sample| sample.remaining.is_sign_negative())
        .collect();
    assert_eq!(cut_off, [true, true, false]);
}

#[test]
fn each_agent_takes_the_goal_that_is_cheapest_with_its_head_start() {
    let mut rig = Rig::new(&Map::open(40));
    let (west, east) = (at(2.2, 20.3), at(38.7, 20.9));
    rig.fields
        .set_goals(
            MAIN,
            &[Goal::point(west), Goal::point(east).with_cost(10.0 * CELL)],
        )
        .unwrap();
    assert_ends_near(&walk(&mut rig, Walker::POINT, at(24.5, 20.5)), west, 0.01);
    assert_ends_near(&walk(&mut rig, Walker::POINT, at(26.5, 20.5)), east, 0.01);
}

#[test]
fn agents_stop_once_inside_an_area() {
    let mut rig = with_building(false);
    let (circle, room) = (
        Goal::circle(at(30.0, 30.0), 4.0 * CELL),
        Goal::rectangle(at(0.0, 0.0), at(6.0, 3.0)),
    );
    rig.fields.set_goals(MAIN, &[circle, room]).unwrap();
    let route = walk(&mut rig, Walker::POINT, at(20.5, 38.5));
    assert!(
        (3.0..=4.0).contains(&(route[route.len() - 1].distance(circle.centre) / CELL)),
        "{route:?}"
    );
    assert_ends_near(
        &walk(&mut rig, Walker::POINT, at(2.5, 12.5)),
        at(2.5, 3.0),
        0.5 * CELL,
    );
    rig.add(MAIN, walker(0.5), [at(31.2, 29.1), at(1.1, 1.9)]);
    rig.tick();
    assert!(
        rig.samples()
            .iter()
            .all(|sample| sample.direction == Vec2::ZERO && sample.remaining == 0.0)
    );

    // A building is reached from whichever side is nearest.
    rig.fields
        .set_goals(MAIN, &[Goal::rectangle(at(10.0, 10.0), at(9.0, 9.0))])
        .unwrap();
    assert_ends_near(
        &walk(&mut rig, Walker::POINT, at(12.5, 35.5)),
        at(12.5, 19.0),
        0.1 * CELL,
    );
    assert_ends_near(
        &walk(&mut rig, Walker::POINT, at(1.5, 16.5)),
        at(10.0, 16.5),
        0.1 * CELL,
    );
}

#[test]
fn overlapping_areas_with_head_starts_match_dijkstra() {
    let map = Map::caves(120, 2).with_mud(2);
    let areas = [
        (at(50.2, 60.1), 45.0, 9.0),
        (at(70.3, 40.4), 28.0, 0.0),
        (at(30.1, 90.2), 6.0, 20.0),
    ];
    let goals = areas
        .map(|(centre, radius, cost)| Goal::circle(centre, radius * CELL).with_cost(cost * CELL));
    let mut rig = Rig::new(&map);
    rig.fields.set_goals(MAIN, &goals).unwrap();
    let mut ends = Vec::new();
    for goal in goals {
        let is_inside = |&cell: &IVec2| {
            map.cost(cell) != WALL && rig.centre(cell).distance(goal.centre) <= goal.radius
        };
        ends.extend(
            cells(&map)
                .filter(is_inside)
                .map(|cell| (cell, f64::from(goal.cost / CELL))),
        );
    }
    assert_costs(&distances(&mut rig), &dijkstra(&map, &ends), "areas");
}

#[test]
fn beyond_its_range_a_field_is_still() {
    let mut rig = Rig::aimed_at(&Map::open(400), IVec2::splat(5));
    rig.fields
        .set_settings(
            MAIN,
            Settings {
                max_range: 10.0 * CELL,
                ..Settings::default()
            },
        )
        .unwrap();
    rig.add(
        MAIN,
        walker(0.5),
        [at(15.5, 5.5), at(16.5, 5.5), at(390.0, 390.0)],
    );
    rig.tick();
    let directions: Vec<_> = rig
        .samples()
        .iter()
        .map(|sample| sample.direction)
        .collect();
    assert_eq!(directions, [Vec2::NEG_X, Vec2::ZERO, Vec2::ZERO]);
    assert_eq!(
        distances(&mut rig)[5 * 400 + 15..][..2],
        [10.0, f32::INFINITY]
    );
    assert!(rig.fields.bytes(MAIN) < 400 * 400);
}

#[test]
fn fleeing_agents_run_until_safe_and_do_not_cower_in_a_dead_end() {
    let mut rig = Rig::aimed_at(&Map::open(60), IVec2::splat(30));
    rig.fields
        .set_settings(
            MAIN,
            Settings {
                flee: true,
                max_range: 12.0 * CELL,
                ..Settings::default()
            },
        )
        .unwrap();
    for start in [at(31.5, 30.5), at(28.0, 27.0), at(30.5, 30.5)] {
        let route = walk(&mut rig, Walker::POINT, start);
        let gap = route[route.len() - 1].distance(at(30.5, 30.5)) / CELL;
        assert!((10.0..14.0).contains(&gap), "{route:?}");
    }
    assert_eq!(rig.read().distance(at(33.5, 30.5)), 3.0 * CELL);

    let corridor = Map::from_fn("corridor", IVec2::new(100, 3), |_| 1);
    let mut rig = Rig::aimed_at(&corridor, IVec2::new(4, 1));
    rig.fields
        .set_settings(
            MAIN,
            Settings {
                flee: true,
                ..Settings::default()
            },
        )
        .unwrap();
    assert_ends_near(
        &walk(&mut rig, Walker::POINT, at(2.5, 1.5)),
        at(99.5, 1.5),
        1.1 * CELL,
    );
    rig.terrain
        .set_grid(Grid {
            bounded: false,
            ..*rig.terrain.grid()
        })
        .unwrap();
    assert!(rig.read().direction(at(150.0, 1.5)).x > 0.99);
}

#[test]
fn a_field_is_freed_once_nobody_holds_or_follows_it() {
    let mut rig = Rig::new(&Map::open(8));
    let field = rig.fields.create().unwrap();
    let serial = rig.fields.serial(field);
    rig.add(field, walker(0.5), [at(1.0, 1.0)]);
    rig.fields.release(field);
    rig.tick();
    assert!(rig.fields.contains(field));
    rig.groups[0].count = 0;
    rig.tick();
    assert!(!rig.fields.contains(field));
    let next = rig.fields.create().unwrap();
    assert_ne!(rig.fields.serial(next), serial);
}

#[test]
fn input_past_the_limits_is_refused_and_changes_nothing() {
    let mut rig = Rig::aimed_at(&Map::open(8), IVec2::ONE);
    let good = Goal::point(Vec2::ZERO);
    for goals in [
        vec![good; MAX_GOALS + 1],
        vec![good, Goal::point(Vec2::NAN)],
        vec![good.with_cost(-1.0)],
        vec![Goal::circle(Vec2::ZERO, f32::INFINITY)],
    ] {
        assert!(rig.fields.set_goals(MAIN, &goals).is_err());
        assert_eq!(rig.fields.goals(MAIN), [Goal::point(at(1.5, 1.5))]);
    }
    assert_eq!(
        std::iter::from_fn(|| rig.fields.create().ok()).count(),
        MAX_FIELDS - 1
    );
}
