//! Edits in any order against a terrain that is built afresh, and saving.

use fastrand::Rng;
use flowfield_core::terrain::{
    CellRect, Changes, Effect, Grid, GroundId, Keeper, Obstacle, ObstacleId, Shape, Terrain, WALL,
};
use glam::{IVec2, Vec2};

const GRID: Grid = Grid {
    anchor: Vec2::ZERO,
    cell_size: 1.0,
    origin: IVec2::new(-20, -30),
    size: IVec2::new(100, 70),
    bounded: true,
};

fn random_obstacle(rng: &mut Rng, cost: u8) -> Obstacle {
    let mut point = || Vec2::new(rng.f32(), rng.f32()) * 120.0 - 35.0;
    let shapes = [
        Shape::Circle {
            centre: point(),
            radius: 14.0,
        },
        Shape::Polygon(vec![point(), point(), point()]),
    ];
    let effects = [
        Effect::Cost(WALL),
        Effect::Cost(cost),
        Effect::Breakable(cost),
        Effect::Floor(cost),
    ];
    Obstacle {
        shape: rng.choice(shapes).unwrap(),
        effect: effects[rng.usize(..4)],
    }
}

fn edit(terrain: &mut Terrain, ids: &mut Vec<ObstacleId>, rng: &mut Rng) {
    let corner = IVec2::new(rng.i32(-30..80), rng.i32(-40..40));
    let cells = CellRect::new(corner, IVec2::new(rng.i32(0..30), rng.i32(0..30)));
    let (cost, id) = (
        rng.u8(1..WALL),
        rng.choice(ids.clone()).unwrap_or(ObstacleId(0)),
    );
    let (obstacle, keeper) = (
        random_obstacle(rng, cost),
        [Keeper::Script, Keeper::Scene][rng.usize(..2)],
    );
    match rng.usize(..8) {
        0 => terrain
            .fill_cost(cells, rng.choice([cost, WALL]).unwrap())
            .unwrap(),
        1 => terrain.fill_breakable(cells, cost).unwrap(),
        2 => terrain.clear_breakable(cells),
        3 | 4 => ids.push(terrain.add_obstacle(obstacle, keeper).unwrap()),
        5 => terrain.set_obstacle(id, obstacle).unwrap(),
        _ => drop(terrain.remove_obstacle(id)),
    }
}

fn met(terrain: &Terrain) -> Vec<(u8, bool)> {
    let ground = terrain.ground(GroundId::WALKING);
    terrain
        .grid()
        .cells()
        .iter()
        .map(|cell| (ground.cost(cell), ground.is_solid(cell)))
        .collect()
}

#[test]
fn edits_give_what_a_fresh_build_does_and_list_what_changed() {
    let mut rng = Rng::with_seed(1);
    let (mut terrain, mut ids) = (Terrain::new(GRID).unwrap(), Vec::new());
    for _ in 0..200 {
        let before = met(&terrain);
        edit(&mut terrain, &mut ids, &mut rng);
        let mut loaded = Terrain::load(terrain.save()).unwrap();
        assert_eq!(loaded.save(), terrain.save());
        let (after, changes) = (met(&terrain), terrain.take_changes());
        assert!(met(&loaded) == after);
        assert_eq!(loaded.take_changes(), changes);
        for (cell, (before, after)) in GRID.cells().iter().zip(before.iter().zip(after)) {
            assert!(*before == after || changes.cells.iter().any(|cells| cells.contains(cell)));
        }
    }
}

#[test]
fn lifting_every_obstacle_restores_what_lay_beneath() {
    let mut rng = Rng::with_seed(2);
    let mut terrain = Terrain::new(Grid {
        size: IVec2::splat(330),
        cell_size: 0.2,
        ..GRID
    })
    .unwrap();
    let costs: Vec<_> = terrain.costs().iter().map(|_| rng.u8(1..)).collect();
    terrain.set_costs(&costs).unwrap();
    let before = met(&terrain);
    let mut ids: Vec<_> = (1..40)
        .map(|cost| {
            terrain
                .add_obstacle(random_obstacle(&mut rng, cost), Keeper::Script)
                .unwrap()
        })
        .collect();
    assert!(met(&terrain) != before);
    rng.shuffle(&mut ids);
    assert!(ids.into_iter().all(|id| terrain.remove_obstacle(id)));
    assert!(met(&terrain) == before);
}

#[test]
fn the_list_of_changes_stays_short() {
    let mut rng = Rng::with_seed(3);
    let mut terrain = Terrain::new(GRID).unwrap();
    for _ in 0..20_000 {
        terrain
            .set_cost(IVec2::new(rng.i32(0..80), rng.i32(0..40)), rng.u8(1..))
            .unwrap();
    }
    assert_eq!(
        terrain.take_changes(),
        Changes {
            everything: true,
            cells: Vec::new()
        }
    );
    for round in 0..20_000 {
        terrain.set_cost(IVec2::ZERO, 1 + round as u8 % 2).unwrap();
    }
    assert_eq!(
        terrain.take_changes().cells,
        [CellRect::new(IVec2::ZERO, IVec2::ONE)]
    );
}

#[test]
fn importing_again_changes_only_what_differs() {
    let mut terrain = Terrain::new(GRID).unwrap();
    let mut level = vec![3; GRID.cell_count()];
    terrain.import(GRID.cells(), &level).unwrap();
    terrain.take_changes();
    let cell = IVec2::new(50, 7);
    level[GRID.index(cell).unwrap()] = WALL;
    terrain.import(GRID.cells(), &level).unwrap();
    assert_eq!(
        terrain.take_changes().cells,
        [CellRect::new(cell, IVec2::ONE)]
    );

    terrain
        .fill_breakable(CellRect::new(cell, IVec2::ONE), 20)
        .unwrap();
    terrain.take_changes();
    terrain.import(GRID.cells(), &level).unwrap();
    assert_eq!(terrain.take_changes(), Changes::default());
}

#[test]
fn a_sliding_grid_keeps_what_it_still_holds_and_names_the_rest() {
    let mut rng = Rng::with_seed(4);
    let (mut terrain, mut ids) = (Terrain::new(GRID).unwrap(), Vec::new());
    for _ in 0..40 {
        (0..3).for_each(|_| edit(&mut terrain, &mut ids, &mut rng));
        let (before, target) = (
            terrain.clone(),
            Vec2::new(rng.f32(), rng.f32()) * 130.0 - 60.0,
        );
        let uncovered = terrain.follow(target);
        assert!(
            terrain
                .grid()
                .cells()
                .grown(-20)
                .contains(GRID.cell_at(target))
        );
        for cell in terrain.grid().cells().iter() {
            let was_there = before.grid().index(cell).is_some();
            assert_eq!(
                uncovered
                    .iter()
                    .filter(|cells| cells.contains(cell))
                    .count(),
                usize::from(!was_there)
            );
            let cost = |terrain: &Terrain| terrain.ground(GroundId::WALKING).cost(cell);
            assert!(!was_there || cost(&before) == cost(&terrain));
        }
    }
}

#[test]
fn damaged_saves_are_refused_or_work() {
    let mut rng = Rng::with_seed(5);
    let mut terrain = Terrain::new(Grid {
        size: IVec2::new(5, 4),
        origin: IVec2::ZERO,
        ..GRID
    })
    .unwrap();
    terrain.import(terrain.grid().cells(), &[2; 20]).unwrap();
    let mut ids = Vec::new();
    (0..25).for_each(|_| edit(&mut terrain, &mut ids, &mut rng));
    let bytes = postcard::to_stdvec(&terrain.save()).unwrap();
    let (mut loaded, mut refused) = (0, 0);
    for _ in 0..10_000 {
        let mut damaged = bytes.clone();
        for _ in 0..rng.usize(1..4) {
            damaged[rng.usize(..bytes.len())] = [0, 127, 255, rng.u8(..)][rng.usize(..4)];
        }
        match postcard::from_bytes(&damaged).map(Terrain::load) {
            Ok(Ok(mut terrain)) => {
                edit(&mut terrain, &mut ids.clone(), &mut rng);
                assert!(met(&terrain).iter().all(|&(cost, _)| cost != 0));
                loaded += 1;
            }
            _ => refused += 1,
        }
    }
    assert!(
        loaded > 500 && refused > 500,
        "{loaded} loaded and {refused} were refused"
    );
}
