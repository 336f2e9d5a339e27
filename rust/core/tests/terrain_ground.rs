//! A ground's fast answers against a look at every cell.

use fastrand::Rng;
use flowfield_core::terrain::{CellRect, CostTable, Grid, GroundId, Terrain, WALL};
use glam::IVec2;

fn cell_near(rng: &mut Rng, grid: &Grid, margin: i32) -> IVec2 {
    let mut along = |side| rng.i32(-margin..side + margin);
    grid.origin + IVec2::new(along(grid.size.x), along(grid.size.y))
}

fn rect_near(rng: &mut Rng, grid: &Grid) -> CellRect {
    let longest = [2, 5, 40, 200][rng.usize(..4)];
    let size = IVec2::new(rng.i32(0..longest), rng.i32(0..longest));
    CellRect::new(cell_near(rng, grid, 10) - size / 2, size)
}

fn random_terrain(rng: &mut Rng) -> (Terrain, [GroundId; 3]) {
    let mut terrain = Terrain::new(Grid {
        origin: IVec2::new(rng.i32(-99..99), rng.i32(-99..99)),
        size: IVec2::new(rng.i32(1..200), rng.i32(1..140)),
        bounded: rng.bool(),
        ..Grid::default()
    })
    .unwrap();
    let mut dry = CostTable::walking();
    dry.0[7] = WALL;
    let grounds =
        [CostTable::walking(), CostTable::FLYING, dry].map(|table| terrain.ground_for(&table));
    let grid = *terrain.grid();
    terrain
        .fill_cost(grid.cells(), [1, WALL][rng.usize(..2)])
        .unwrap();
    for _ in 0..rng.usize(..12) {
        let cells = rect_near(rng, &grid);
        match rng.usize(..4) {
            3 => terrain.fill_breakable(cells, 30),
            kind => terrain.fill_cost(cells, [1, 7, WALL][kind]),
        }
        .unwrap();
    }
    (terrain, grounds)
}

#[test]
fn solid_cells_are_the_walls_and_the_breakable_walls() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let (terrain, grounds) = random_terrain(&mut rng);
        for ground in grounds.map(|id| terrain.ground(id)) {
            let solid = |cell| matches!(ground.cost(cell), 30 | WALL);
            for _ in 0..60 {
                let cells = rect_near(&mut rng, ground.grid);
                assert_eq!(
                    ground.any_solid(cells),
                    cells.iter().any(solid),
                    "{cells:?}"
                );
                assert_eq!(ground.is_solid(cells.min), solid(cells.min));
                assert_eq!(ground.is_breakable(cells.min), ground.cost(cells.min) == 30);
            }
            let first = cell_near(&mut rng, ground.grid, 0);
            let mut row = vec![0; (ground.grid.cells().end.x - first.x) as usize];
            ground.read_costs(first, &mut row);
            assert!(
                (first.x..)
                    .zip(row)
                    .all(|(x, cost)| cost == ground.cost(first.with_x(x)))
            );
        }
    }
}

#[test]
fn the_nearest_open_cell_is_the_first_of_the_nearest() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..40 {
        let (terrain, grounds) = random_terrain(&mut rng);
        let ground = terrain.ground(grounds[rng.usize(..3)]);
        let around = CellRect::new(ground.grid.origin - 1, ground.grid.size + 2);
        let open: Vec<_> = around
            .iter()
            .filter(|&cell| !ground.is_solid(cell))
            .collect();
        for margin in [0, 0, 0, 0, 0, 0, 20, 20, 1 << 28] {
            let cell = cell_near(&mut rng, ground.grid, margin);
            let distance = |open: &IVec2| (open - cell).as_i64vec2().length_squared();
            let expected = match ground.is_solid(cell) {
                true => open.iter().copied().min_by_key(distance),
                false => Some(cell),
            };
            assert_eq!(ground.nearest_open(cell), expected, "from {cell}");
        }
    }
}

#[test]
fn a_rectangle_of_any_size_meets_the_edge_only_if_it_is_a_wall() {
    let everywhere = CellRect {
        min: IVec2::MIN,
        end: IVec2::MAX,
    };
    for bounded in [true, false] {
        let terrain = Terrain::new(Grid {
            bounded,
            ..Grid::default()
        })
        .unwrap();
        assert_eq!(
            terrain.ground(GroundId::WALKING).any_solid(everywhere),
            bounded
        );
    }
}

#[test]
fn flyers_ignore_breakable_walls() {
    let mut terrain = Terrain::new(Grid::default()).unwrap();
    let flying = terrain.ground_for(&CostTable::FLYING);
    terrain
        .fill_breakable(CellRect::new(IVec2::ZERO, IVec2::ONE), 40)
        .unwrap();
    let met = |id| {
        (
            terrain.ground(id).cost(IVec2::ZERO),
            terrain.ground(id).is_solid(IVec2::ZERO),
        )
    };
    assert_eq!(
        [met(GroundId::WALKING), met(flying)],
        [(40, true), (1, false)]
    );
}

#[test]
fn a_freed_ground_is_never_mistaken_for_a_later_one() {
    let mut terrain = Terrain::new(Grid::default()).unwrap();
    let kept = terrain.ground_for(&CostTable::FLYING);
    let freed = terrain.ground_for(&CostTable([2; 256]));
    terrain.retain_grounds(|id| id == kept);
    let later = terrain.ground_for(&CostTable([3; 256]));
    let ids = [GroundId::WALKING, kept, freed, later];
    assert_eq!(
        ids.map(|id| terrain.has_ground(id)),
        [true, true, false, true]
    );
    assert_eq!(terrain.ground_for(&CostTable::FLYING), kept);
    assert_eq!(terrain.ground(later).cost(IVec2::ZERO), 3);
}
