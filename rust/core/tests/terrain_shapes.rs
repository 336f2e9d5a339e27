//! The cells that shapes cover, and lines of sight, against plain geometry.

use fastrand::Rng;
use flowfield_core::terrain::{
    Body, CellRect, Effect, Grid, GroundId, Keeper, Obstacle, Shape, Terrain, WALL,
};
use glam::{IVec2, Vec2};

const GRID: Grid = Grid {
    anchor: Vec2::new(-37.0, 11.5),
    cell_size: 10.0,
    origin: IVec2::splat(-12),
    size: IVec2::splat(24),
    bounded: false,
};

fn stamped(shape: &Shape) -> Terrain {
    let mut terrain = Terrain::new(GRID).unwrap();
    let (shape, effect) = (shape.clone(), Effect::Cost(WALL));
    terrain
        .add_obstacle(Obstacle { shape, effect }, Keeper::Script)
        .unwrap();
    terrain
}

fn random_point(rng: &mut Rng) -> Vec2 {
    GRID.anchor + (Vec2::new(rng.f32(), rng.f32()) - 0.5) * 300.0
}

/// By separating axes. `half` is half the square's side.
fn line_meets_square(a: Vec2, b: Vec2, centre: Vec2, half: f32) -> bool {
    let normal = (b - a).perp();
    (a.min(b).cmple(centre + half) & a.max(b).cmpge(centre - half)).all()
        && normal.dot(centre - a).abs() <= half * normal.abs().element_sum()
}

fn meets_square(shape: &Shape, middle: Vec2, half: f32) -> bool {
    match shape {
        Shape::Circle { centre, radius } => {
            centre.clamp(middle - half, middle + half).distance(*centre) <= *radius
        }
        Shape::Polygon(points) => {
            let edges = || points.iter().zip(points.iter().cycle().skip(1));
            let passes_right = |&(a, b): &(&Vec2, &Vec2)| {
                (a.y < middle.y) != (b.y < middle.y)
                    && a.lerp(*b, (middle.y - a.y) / (b.y - a.y)).x > middle.x
            };
            edges().filter(passes_right).count() % 2 == 1
                || edges().any(|(&a, &b)| line_meets_square(a, b, middle, half))
        }
    }
}

#[test]
fn a_shape_covers_the_cells_that_it_reaches_into() {
    let mut rng = Rng::with_seed(1);
    for round in 0..400 {
        let shape = match round % 8 {
            0 | 1 => Shape::Circle {
                centre: random_point(&mut rng),
                radius: rng.f32().powi(3) * 90.0,
            },
            count => Shape::Polygon((0..count).map(|_| random_point(&mut rng)).collect()),
        };
        let terrain = stamped(&shape);
        for cell in GRID.cells().iter() {
            let covered = terrain.ground(GroundId::WALKING).is_solid(cell);
            let half = if covered { 5.2 } else { 4.6 };
            assert_eq!(
                meets_square(&shape, GRID.centre(cell), half),
                covered,
                "{cell} and {shape:?}"
            );
        }
    }
}

#[test]
fn a_rectangle_on_the_grid_lines_covers_no_cell_beside_it() {
    let cells = CellRect::new(IVec2::new(-3, 2), IVec2::new(5, 1));
    let terrain = stamped(&Shape::rectangle(
        GRID.corner(cells.min) - 0.01,
        GRID.corner(cells.end) + 0.01,
    ));
    let solid = |&cell: &IVec2| terrain.ground(GroundId::WALKING).is_solid(cell);
    assert!(GRID.cells().iter().filter(solid).eq(cells.iter()));
}

#[test]
fn a_line_never_leaks_even_along_the_grid_lines() {
    let mut rng = Rng::with_seed(2);
    for round in 0..200 {
        let along = [
            Vec2::X,
            Vec2::Y,
            Vec2::ONE,
            Vec2::from_angle(rng.f32() * 3.0),
        ][round % 4];
        let through = GRID.anchor + (round / 4 % 5) as f32 * 0.04 - 0.08;
        let mut terrain = stamped(&Shape::Polygon(vec![
            through - along * 500.0,
            through + along * 500.0,
        ]));
        terrain
            .set_grid(Grid {
                bounded: true,
                ..GRID
            })
            .unwrap();
        let [here, there, farther] = [-40.0, 40.0, 70.0].map(|side| through + along.perp() * side);
        assert!(
            !terrain.is_reachable(Body::SMALL_WALKER, here, there),
            "along {along}"
        );
        assert!(terrain.is_reachable(Body::SMALL_WALKER, farther, there));
    }
}

#[test]
fn a_line_of_sight_meets_no_wall() {
    let mut rng = Rng::with_seed(3);
    let mut terrain = Terrain::new(GRID).unwrap();
    let walls: Vec<_> = GRID.cells().iter().filter(|_| rng.f32() < 0.05).collect();
    walls
        .iter()
        .for_each(|&cell| terrain.set_cost(cell, WALL).unwrap());
    for round in 0..2000 {
        let mut point = || match (random_point(&mut rng), round % 2) {
            (point, 0) => point,
            (point, _) => GRID.centre(GRID.cell_at(point)),
        };
        let (from, to) = (point(), point());
        let blocked = walls
            .iter()
            .any(|&cell| line_meets_square(from, to, GRID.centre(cell), 5.0));
        assert_eq!(
            terrain
                .ground(GroundId::WALKING)
                .has_line_of_sight(from, to),
            !blocked,
            "{from} to {to}"
        );
    }
}

#[test]
fn a_scribble_is_refused_but_a_finely_drawn_outline_is_not() {
    let zigzag = |count: usize| {
        Shape::Polygon(
            (0..count)
                .map(|index| Vec2::new(index as f32, (index % 2) as f32 * 900.0))
                .collect(),
        )
    };
    assert_eq!(zigzag(256).check(), Ok(()));
    assert_eq!(zigzag(258).check().unwrap_err().found, "crossed 258 times");
    let circle = (0..4096).map(|index| Vec2::from_angle(index as f32 / 652.0) * 900.0);
    assert_eq!(Shape::Polygon(circle.collect()).check(), Ok(()));
}
