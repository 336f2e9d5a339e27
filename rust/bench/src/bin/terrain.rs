//! Edits and queries of the terrain, on a common and on the largest grid.

use std::hint::black_box;

use fastrand::Rng;
use flowfield_bench::{median_ms, report_value, time_ms};
use flowfield_core::terrain::{
    Body, CellRect, Effect, GroundId, Keeper, Obstacle, Party, Shape, Terrain, WALL,
};
use flowfield_scenarios::maps::Map;
use glam::IVec2;

const AGENTS: usize = 100_000;

fn main() {
    for side in [512, 4096] {
        for map in [
            Map::open(side),
            Map::scattered(side, 0.2, 1),
            Map::maze(side, 4, 1),
        ] {
            blocking(&map);
        }
        calls(&Map::scattered(side, 0.02, 1));
    }
    let mut solid = Map::open(4096).terrain();
    let cells = CellRect::new(IVec2::ONE, IVec2::splat(4094));
    solid.fill_cost(cells, WALL).expect("a valid cost");
    let ground = solid.ground(GroundId::WALKING);
    each(
        "nearest_open in a wall of 4094²",
        &[IVec2::splat(2000); 1000],
        |cell| ground.nearest_open(cell),
    );
}

fn each<T>(name: &str, cells: &[IVec2], mut call: impl FnMut(IVec2) -> T) {
    let time = time_ms(|| cells.iter().for_each(|&cell| drop(black_box(call(cell)))));
    report_value(name, time * 1e6 / cells.len() as f64, "ns", None);
}

fn blocking(map: &Map) {
    let (mut terrain, mut rng) = (map.terrain(), Rng::with_seed(1));
    let grid = *terrain.grid();
    // Agents keep to the left and towers to the right, as one under a tower would end the search.
    let mut cell_on = |left: bool| {
        let mut cells = std::iter::repeat_with(|| map.random_open_cell(&mut rng));
        cells
            .find(|cell| (cell.x < map.size.x / 2) == left)
            .expect("it goes on for ever")
    };
    let agents: Vec<_> = (0..AGENTS)
        .map(|_| (0, grid.centre(cell_on(true))))
        .collect();
    let parties = [Party {
        body: Body::SMALL_WALKER,
        goals: vec![CellRect::new(map.goal(), IVec2::ONE)],
    }];
    let mut ask = || {
        let tower = CellRect::new(cell_on(false), IVec2::splat(4));
        terrain.would_block(tower, &parties, agents.iter().copied())
    };
    let name = format!("would_block, {AGENTS} agents, {}", map.name);
    report_value(
        &format!("{name}, first call"),
        time_ms(&mut ask),
        "ms",
        None,
    );
    report_value(&name, median_ms(51, ask), "ms", None);
}

fn calls(map: &Map) {
    let (mut terrain, mut rng) = (map.terrain(), Rng::with_seed(1));
    let grid = *terrain.grid();
    let cells: Vec<_> = (0..20_000)
        .map(|_| map.random_open_cell(&mut rng))
        .collect();
    let named = |call| format!("{call}, {}", map.name);
    let ground = terrain.ground(GroundId::WALKING);
    for side in [2, 12] {
        each(
            &format!("any_solid {side}², {}", map.name),
            &cells,
            |cell| ground.any_solid(CellRect::new(cell, IVec2::splat(side))),
        );
    }
    each(&named("line of sight over 30 cells"), &cells, |cell| {
        ground.has_line_of_sight(grid.centre(cell), grid.centre(cell + IVec2::new(18, 24)))
    });
    let goal = grid.centre(map.goal());
    terrain.is_reachable(Body::SMALL_WALKER, goal, goal);
    each(&named("is_reachable"), &cells, |cell| {
        terrain.is_reachable(Body::SMALL_WALKER, grid.centre(cell), goal)
    });
    each(&named("set_cost"), &cells, |cell| {
        terrain.set_cost(cell, WALL)
    });
    let mut ids = Vec::new();
    each(&named("stamp, 20,000 discs"), &cells, |cell| {
        let shape = Shape::Circle {
            centre: grid.centre(cell),
            radius: 2.0 * grid.cell_size,
        };
        ids.extend(terrain.add_obstacle(
            Obstacle {
                shape,
                effect: Effect::Cost(9),
            },
            Keeper::Script,
        ));
    });
    each(&named("lift, 20,000 discs"), &cells, |_| {
        ids.pop().map(|id| terrain.remove_obstacle(id))
    });
    report_value(&named("save"), median_ms(5, || terrain.save()), "ms", None);
    report_value(
        &named("save and load"),
        median_ms(5, || Terrain::load(terrain.save())),
        "ms",
        None,
    );
    let slide = || terrain.follow(grid.centre(grid.size * 3 / 4));
    report_value(&named("slide"), time_ms(slide), "ms", None);
}
