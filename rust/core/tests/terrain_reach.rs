//! Reachability and `would_block` against a flood fill on a terrain where the walls are built.

use fastrand::Rng;
use flowfield_core::terrain::{Body, CellRect, CostTable, Grid, GroundId, Party, Terrain, WALL};
use glam::{IVec2, Vec2};

/// For each top-left cell, whether the body can slide from there onto the goal.
struct Flood {
    area: Grid,
    reached: Vec<bool>,
}

impl Flood {
    fn new(terrain: &Terrain, body: Body, goal: IVec2) -> Self {
        let area = terrain
            .grid()
            .around(terrain.grid().cells().grown(body.width));
        let side = IVec2::splat(body.width);
        let mut reached = vec![false; area.cell_count()];
        let mut waiting: Vec<_> = CellRect::new(goal - side + 1, side).iter().collect();
        while let Some(corner) = waiting.pop() {
            let Some(index) = area.index(corner).filter(|&index| !reached[index]) else {
                continue;
            };
            if fits(terrain, body, corner) {
                reached[index] = true;
                waiting.extend(
                    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| corner + step),
                );
            }
        }
        Self { area, reached }
    }

    fn has(&self, corner: IVec2) -> bool {
        self.reached[self.area.index(corner).unwrap()]
    }
}

fn fits(terrain: &Terrain, body: Body, corner: IVec2) -> bool {
    let radius = body.width as f32 / 2.0;
    let centre = corner.as_vec2() + radius;
    let overlaps = |cell: &IVec2| {
        centre
            .clamp(cell.as_vec2(), cell.as_vec2() + 1.0)
            .distance(centre)
            < radius
    };
    let square = CellRect::new(corner, IVec2::splat(body.width)).iter();
    square
        .filter(overlaps)
        .all(|cell| terrain.ground(body.ground).cost(cell) != WALL)
}

fn random_cell(grid: &Grid, rng: &mut Rng) -> IVec2 {
    grid.origin + IVec2::new(rng.i32(0..grid.size.x), rng.i32(0..grid.size.y))
}

fn random_wall(grid: &Grid, rng: &mut Rng) -> CellRect {
    let size = IVec2::new(rng.i32(1..100), rng.i32(1..3));
    let size = if rng.bool() {
        size
    } else {
        IVec2::new(size.y, size.x)
    };
    CellRect::new(random_cell(grid, rng) - size / 2, size)
}

fn middle(grid: &Grid, body: Body, corner: IVec2) -> Vec2 {
    grid.corner(corner) + body.width as f32 * grid.cell_size / 2.0
}

#[test]
fn would_block_foretells_what_building_does() {
    let mut rng = Rng::with_seed(1);
    let mut verdicts = [0; 2];
    for round in 0..12 {
        let grid = Grid {
            origin: IVec2::new(-31, 7),
            size: IVec2::new(rng.i32(60..135), rng.i32(60..80)),
            bounded: round % 4 != 0,
            ..Grid::default()
        };
        let mut terrain = Terrain::new(grid).unwrap();
        let mut dry = CostTable::walking();
        dry.0[7] = WALL;
        let body = Body {
            ground: [GroundId::WALKING, terrain.ground_for(&dry)][round % 2],
            width: [1, 2, 3, 1, 8][round % 5],
        };
        for _ in 0..16 {
            terrain
                .fill_cost(
                    random_wall(&grid, &mut rng),
                    rng.choice([1, 7, WALL]).unwrap(),
                )
                .unwrap();
            terrain
                .fill_breakable(
                    CellRect::new(random_cell(&grid, &mut rng), IVec2::splat(4)),
                    9,
                )
                .unwrap();
            let goal = random_cell(&grid, &mut rng);
            let walls = random_wall(&grid, &mut rng);
            let mut built = terrain.clone();
            built.fill_cost(walls, WALL).unwrap();
            let [before, after] = [&terrain, &built].map(|terrain| Flood::new(terrain, body, goal));
            let party = [Party {
                body,
                goals: vec![CellRect::new(goal, IVec2::ONE)],
            }];
            for _ in 0..25 {
                let corner = random_cell(&grid, &mut rng);
                // A big agent that a wall only grazes steps aside, which the flood does not know.
                if !fits(&terrain, body, goal) || (body.width > 1 && !fits(&built, body, corner)) {
                    continue;
                }
                let position = middle(&grid, body, corner);
                assert_eq!(
                    terrain.is_reachable(body, position, grid.centre(goal)),
                    before.has(corner)
                );
                let blocks = terrain.would_block(walls, &party, [(0, position)]);
                assert_eq!(
                    blocks,
                    before.has(corner) && !after.has(corner),
                    "round {round}, {corner}, {walls:?}"
                );
                verdicts[usize::from(blocks)] += 1;
            }
            terrain = built;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

#[test]
fn one_goal_of_several_is_enough_and_each_party_has_its_own() {
    let grid = Grid::default();
    let mut terrain = Terrain::new(grid).unwrap();
    let [left, right] = [2, 60].map(|x| CellRect::new(IVec2::new(x, 5), IVec2::ONE));
    let party = |goals| Party {
        body: Body::SMALL_WALKER,
        goals,
    };
    let parties = [
        party(vec![left, right]),
        party(vec![right]),
        party(Vec::new()),
    ];
    let divide = CellRect::new(IVec2::new(30, 0), IVec2::new(1, 64));
    let verdicts = [0, 1, 2]
        .map(|party| terrain.would_block(divide, &parties, [(party, grid.centre(IVec2::ONE))]));
    assert_eq!(verdicts, [false, true, false]);
}

#[test]
fn walls_that_touch_at_their_corners_divide() {
    let grid = Grid::default();
    let mut terrain = Terrain::new(grid).unwrap();
    (0..64).for_each(|at| terrain.set_cost(IVec2::splat(at), WALL).unwrap());
    let [above, below] = [IVec2::new(8, 7), IVec2::new(7, 8)].map(|cell| grid.centre(cell));
    assert!(!terrain.is_reachable(Body::SMALL_WALKER, above, below));
    terrain
        .set_grid(Grid {
            bounded: false,
            ..grid
        })
        .unwrap();
    assert!(terrain.is_reachable(Body::SMALL_WALKER, above, below));
    assert!(terrain.is_reachable(Body::SMALL_WALKER, above, Vec2::splat(-1e6)));
}
