//! Agents of every width, and with their own ways of moving.

use fastrand::Rng;
use flowfield_core::field::{FieldId, Walker};
use flowfield_core::terrain::{CostTable, WALL};
use flowfield_scenarios::maps::{Map, Rig};
use glam::{IVec2, Vec2};

use crate::oracle::*;

#[test]
fn an_agent_takes_the_nearest_door_that_it_fits() {
    for narrow in [1, 2, 3, 6, 7, 16, 21] {
        let is_door = |y: i32| (30..30 + narrow).contains(&y) || (100..101 + narrow).contains(&y);
        let map = Map::from_fn("doors", IVec2::new(90, 130), |cell| {
            if cell.x == 45 && !is_door(cell.y) {
                WALL
            } else {
                1
            }
        });
        let mut rig = Rig::aimed_at(&map, IVec2::new(75, 30));
        for (width, door) in [(narrow as f32, 30), (narrow as f32 + 0.05, 100)] {
            let route = walk(&mut rig, walker(width), at(15.5, 30.5));
            assert_ends_near(&route, at(75.5, 30.5), 0.01);
            let crossing = cells_along(&route).find(|cell| cell.x == 45).unwrap();
            assert!(
                (door..=door + narrow).contains(&crossing.y),
                "{width} wide: {crossing}"
            );
        }
        assert_eq!(
            rig.read_as(FieldId::MAIN, walker(narrow as f32 + 1.05))
                .distance(at(15.5, 30.5)),
            f32::INFINITY
        );
    }
}

#[test]
fn a_wide_agent_is_routed_exactly_where_its_disc_fits() {
    for width in [3, 5, 7, 9, 13] {
        let map = Map::scattered(70, 0.25 / (width * width) as f32, width as u64).with_mud(4);
        let under_disc = |cell: IVec2| {
            let block = cells(&Map::open(width)).map(|step| step - width / 2);
            let overlapped = block.filter(|step| {
                (step.abs().as_vec2() - 0.5).max(Vec2::ZERO).length() < width as f32 / 2.0
            });
            overlapped.map(|step| map.cost(cell + step)).max().unwrap()
        };
        let eroded = Map::from_fn("eroded", map.size, under_disc);
        let mut rig = Rig::aimed_at(&map, eroded.goal());
        let mut found = vec![0.0; map.costs.len()];
        rig.read_as(FieldId::MAIN, walker(width as f32))
            .write_distances(&mut found);
        assert_costs(
            &found,
            &dijkstra(&eroded, &[(eroded.goal(), 0.0)]),
            &format!("{width} wide"),
        );
    }
}

#[test]
fn a_wide_agent_finds_its_way_out_of_any_tight_spot() {
    let (map, rng) = (Map::caves(100, 7), &mut Rng::with_seed(7));
    for width in [2.0, 3.0, 4.0] {
        let mut rig = Rig::aimed_at(&map, map.goal());
        for _ in 0..200 {
            let start = random_position(&map, rng);
            if rig
                .read_as(FieldId::MAIN, walker(width))
                .distance(start)
                .is_finite()
            {
                assert_ends_near(
                    &walk(&mut rig, walker(width), start),
                    at(0.5, 0.5) + map.goal().as_vec2() * CELL,
                    width * CELL,
                );
            }
        }
    }
}

#[test]
fn flyers_cross_walls_and_boats_keep_to_water() {
    let map = Map::drawn(&["2222222", "2..#..2", "2..#..2", "2..#..2"]);
    let mut rig = Rig::aimed_at(&map, IVec2::new(6, 3));
    let boat = CostTable(std::array::from_fn(|cost| if cost == 2 { 1 } else { WALL }));
    for (table, cells) in [(CostTable::FLYING, 6.0), (boat, 12.0)] {
        let walker = Walker {
            ground: rig.terrain.ground_for(&table),
            radius: 4.0,
        };
        assert_eq!(
            rig.read_as(FieldId::MAIN, walker).distance(at(0.5, 3.5)),
            cells * CELL
        );
    }
}
