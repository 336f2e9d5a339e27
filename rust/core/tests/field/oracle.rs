//! What fields are checked against, and the helpers that the checks share.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use flowfield_core::field::{FieldId, Walker};
use flowfield_core::terrain::{CellRect, GroundId, WALL};
use flowfield_scenarios::maps::{Map, Rig};
use glam::{IVec2, Vec2};

pub const CELL: f32 = 32.0;

/// A position given in cells.
pub fn at(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y) * CELL
}

/// An agent this many cells wide.
pub fn walker(width: f32) -> Walker {
    Walker {
        ground: GroundId::WALKING,
        radius: width * CELL / 2.0,
    }
}

pub fn cells(map: &Map) -> impl Iterator<Item = IVec2> + use<> {
    CellRect::new(IVec2::ZERO, map.size).iter()
}

/// Route costs in cells, to the cheapest of `goals` with its head start.
pub fn dijkstra(map: &Map, goals: &[(IVec2, f64)]) -> Vec<f64> {
    let mut costs = vec![f64::INFINITY; map.costs.len()];
    let mut queue: BinaryHeap<_> = goals
        .iter()
        .map(|(cell, cost)| Reverse((cost.to_bits(), cell.to_array())))
        .collect();
    while let Some(Reverse((bits, [x, y]))) = queue.pop() {
        let (cost, best) = (
            f64::from_bits(bits),
            &mut costs[(x + y * map.size.x) as usize],
        );
        if cost >= *best {
            continue;
        }
        *best = cost;
        for from in CellRect::new(IVec2::new(x, y) - 1, IVec2::splat(3)).iter() {
            if [from, from.with_x(x), from.with_y(y)]
                .iter()
                .all(|&cell| map.cost(cell) != WALL)
            {
                let step =
                    (from - IVec2::new(x, y)).as_dvec2().length() * f64::from(map.cost(from));
                queue.push(Reverse(((cost + step).to_bits(), from.to_array())));
            }
        }
    }
    costs
}

pub fn distances(rig: &mut Rig) -> Vec<f32> {
    let mut distances = vec![0.0; rig.terrain.grid().cell_count()];
    rig.read().write_distances(&mut distances);
    distances
}

#[track_caller]
pub fn assert_costs(found: &[f32], expected: &[f64], name: &str) {
    assert_eq!(found.len(), expected.len());
    for (index, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let is_close =
            (f64::from(found) - expected).abs() <= expected * 1e-5 + 2e-3 && expected.is_finite();
        assert!(
            is_close || f64::from(found) == expected,
            "{name}, cell {index}: {found} is not {expected}"
        );
    }
}

/// Any kind of map, of a size that leaves tiles part full.
pub fn random_map(rng: &mut Rng) -> Map {
    let (side, seed) = (rng.i32(20..90), rng.u64(..));
    let map = match rng.u8(0..4) {
        0 => Map::open(side),
        1 => Map::caves(side, seed),
        2 => Map::scattered(side, rng.f32() * 0.4, seed),
        _ => Map::maze(side, rng.i32(1..5), seed),
    };
    match rng.u8(0..4) {
        0 => map.with_mud(seed),
        1 => map.with_noise(rng.u8(2..=254), seed),
        _ => map,
    }
}

pub fn random_position(map: &Map, rng: &mut Rng) -> Vec2 {
    (map.random_open_cell(rng).as_vec2() + Vec2::new(rng.f32(), rng.f32()) * 0.998 + 0.001) * CELL
}

pub fn length(route: &[Vec2]) -> f32 {
    route.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// The cells that a line passes through, some more than once.
pub fn cells_along(route: &[Vec2]) -> impl Iterator<Item = IVec2> {
    route.windows(2).flat_map(|pair| {
        let count = (pair[0].distance(pair[1]) / CELL * 8.0) as u32 + 1;
        (0..=count).map(move |step| {
            (pair[0].lerp(pair[1], step as f32 / count as f32) / CELL)
                .floor()
                .as_ivec2()
        })
    })
}

/// The main field's route from `from`, as far as it goes, which must enter no wall.
#[track_caller]
pub fn walk(rig: &mut Rig, walker: Walker, from: Vec2) -> Vec<Vec2> {
    let route = rig.read_as(FieldId::MAIN, walker).route(from, true);
    let ground = rig.terrain.ground(walker.ground);
    let wall = cells_along(&route).find(|&cell| ground.cost(cell) == WALL);
    assert_eq!(wall, None, "from {from} along {route:?}");
    route
}

#[track_caller]
pub fn assert_ends_near(route: &[Vec2], place: Vec2, tolerance: f32) {
    let end = route[route.len() - 1];
    assert!(
        end.distance(place) <= tolerance,
        "from {} it ends at {end}, not {place}",
        route[0]
    );
}
