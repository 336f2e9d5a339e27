//! Walking by a field is nearly straight, always arrives, and enters no wall.

use fastrand::Rng;
use flowfield_core::field::{FieldId, Walker};
use flowfield_core::terrain::{Grid, WALL};
use flowfield_scenarios::maps::{self, Map, Rig};
use glam::{IVec2, Vec2};

use crate::oracle::*;

#[test]
fn on_open_ground_agents_head_for_the_exact_goal() {
    let rng = &mut Rng::with_seed(1);
    let map = Map::open(300);
    for (bounded, goal) in [
        (true, at(40.1, 250.9)),
        (false, at(40.1, 250.9)),
        (false, at(-70.3, 20.2)),
        (false, at(9000.0, -4000.0)),
    ] {
        let mut rig = Rig::new(&map);
        rig.terrain
            .set_grid(Grid {
                bounded,
                ..*rig.terrain.grid()
            })
            .unwrap();
        rig.aim_at(goal);
        let spread = if bounded { 1.0 } else { 1.3 };
        let positions: Vec<_> = (0..3000)
            .map(|_| random_position(&map, rng) * spread)
            .collect();
        rig.add(FieldId::MAIN, walker(0.5), positions.iter().copied());
        rig.tick();
        for (sample, position) in rig.samples().iter().zip(positions) {
            assert!(
                sample.direction.distance((goal - position).normalize()) < 1e-4,
                "{position} to {goal}: {sample:?}"
            );
            assert!(
                (sample.remaining / goal.distance(position) - 1.0).abs() < 1e-4,
                "{position}: {sample:?}"
            );
        }
    }
}

#[test]
fn routes_on_game_maps_are_shorter_than_the_best_in_eight_directions() {
    for map in maps::published() {
        let mut rig = Rig::new(&map);
        let problems: Vec<_> = map
            .problems
            .iter()
            .step_by(3)
            .filter(|problem| problem.length > 0.0)
            .collect();
        let mut sum = 0.0;
        for problem in &problems {
            let (start, goal) = (rig.centre(problem.start), rig.centre(problem.goal));
            rig.aim_at(goal);
            let route = walk(&mut rig, Walker::POINT, start);
            assert_ends_near(&route, goal, 0.01);
            sum += f64::from(length(&route) / CELL) / problem.length;
        }
        let is_synthetic = ["maze", "random", "room"]
            .iter()
            .any(|kind| map.name.contains(kind));
        let share = sum / problems.len() as f64;
        println!("{}: {share:.4}", map.name);
        assert!(
            share <= if is_synthetic { 1.0 } else { 0.975 },
            "{}: {share}",
            map.name
        );
    }
    let (map, rng) = (Map::caves(200, 3), &mut Rng::with_seed(3));
    let mut rig = Rig::aimed_at(&map, map.goal());
    let starts: Vec<_> = (0..50)
        .map(|_| rig.centre(map.random_open_cell(rng)))
        .collect();
    let (walked, best) = starts
        .iter()
        .map(|&start| {
            (
                length(&rig.read().route(start, false)),
                rig.read().distance(start),
            )
        })
        .filter(|(_, best)| best.is_finite())
        .unzip::<_, _, Vec<_>, Vec<_>>();
    assert!(walked.iter().sum::<f32>() <= 0.975 * best.iter().sum::<f32>());
}

#[test]
fn from_anywhere_on_any_map_a_walk_arrives_and_enters_no_wall() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let map = random_map(rng);
        let (mut rig, goal) = (Rig::new(&map), random_position(&map, rng));
        rig.aim_at(goal);
        for _ in 0..25 {
            let start = random_position(&map, rng);
            let route = walk(&mut rig, Walker::POINT, start);
            if rig.read().distance(start).is_finite() {
                assert_ends_near(&route, goal, 0.01);
            } else {
                assert_eq!(
                    rig.read().direction(route[route.len() - 1]),
                    Vec2::ZERO,
                    "seed {seed}: it never stops"
                );
            }
        }
    }
}

#[test]
fn agents_on_the_line_of_symmetry_behind_an_obstacle_pick_a_side() {
    for height in [7, 8] {
        let map = Map::from_fn("pillar", IVec2::new(30, 2 * 6 + height), |cell| {
            if (12..15).contains(&cell.x) && (6..6 + height).contains(&cell.y) {
                WALL
            } else {
                1
            }
        });
        let (mut rig, middle) = (Rig::new(&map), map.size.y as f32 / 2.0);
        rig.aim_at(at(3.0, middle));
        for x in [15.01, 15.5, 16.0, 22.0, 29.9] {
            assert_ends_near(
                &walk(&mut rig, Walker::POINT, at(x, middle)),
                at(3.0, middle),
                0.01,
            );
        }
    }
}

#[test]
fn opposite_flows_never_blend_across_a_thin_wall() {
    let map = Map::drawn(&["..........", "#########.", ".........."]);
    let mut rig = Rig::aimed_at(&map, IVec2::ZERO);
    for x in (10..80).map(|tenth| tenth as f32 / 10.0) {
        let (above, below) = (
            rig.read().direction(at(x, 0.99)),
            rig.read().direction(at(x, 2.01)),
        );
        assert!(
            above.x < -0.6 && above.y <= 0.0 && below.x > 0.6 && below.y >= 0.0,
            "{above} {below}"
        );
    }
}

#[test]
fn a_swamp_before_a_goal_in_plain_sight_is_walked_round() {
    let map = Map::from_fn("swamp", IVec2::splat(50), |cell| {
        if cell.distance_squared(IVec2::splat(25)) < 90 {
            20
        } else {
            1
        }
    });
    let mut rig = Rig::aimed_at(&map, IVec2::new(42, 27));
    for y in 0..100 {
        let route = walk(&mut rig, Walker::POINT, at(4.3, 0.2 + y as f32 * 0.49));
        assert_eq!(
            cells_along(&route).find(|&cell| map.cost(cell) > 1),
            None,
            "{route:?}"
        );
    }
}

#[test]
fn rank_falls_along_the_way() {
    for map in [
        Map::caves(80, 5),
        Map::open(60).with_mud(2),
        Map::maze(60, 3, 1),
    ] {
        let rng = &mut Rng::with_seed(2);
        let mut rig = Rig::aimed_at(&map, map.goal());
        rig.add(
            FieldId::MAIN,
            walker(0.4),
            (0..5000).map(|_| random_position(&map, rng)),
        );
        rig.tick();
        let before = rig.samples();
        for (row, sample) in before.iter().enumerate() {
            rig.x[row] += sample.direction.x * 6.0;
            rig.y[row] += sample.direction.y * 6.0;
        }
        rig.tick();
        let steps = before
            .iter()
            .zip(rig.samples())
            .filter(|(before, _)| before.remaining > 6.0);
        let rises = steps
            .filter(|(before, after)| after.rank >= before.rank)
            .count();
        // It also varies smoothly, so it rises a little for an agent that grazes dear ground.
        let allowed = if map.name.contains("mud") { 100 } else { 10 };
        assert!(rises <= allowed, "{}: {rises} of 5000", map.name);
    }
}

#[test]
fn the_array_of_directions_holds_each_cells_direction() {
    let map = Map::caves(50, 2).with_mud(1);
    let mut rig = Rig::aimed_at(&map, map.goal());
    let mut directions = vec![Vec2::NAN; map.costs.len()];
    rig.read().write_directions(&mut directions);
    for ((cell, direction), distance) in cells(&map).zip(directions).zip(distances(&mut rig)) {
        assert!(
            direction.distance(rig.read().cell_direction(cell)) < 1e-4,
            "{cell}"
        );
        assert_eq!(
            direction.is_normalized(),
            distance.is_finite() && distance > 0.0,
            "{cell}"
        );
    }
}
