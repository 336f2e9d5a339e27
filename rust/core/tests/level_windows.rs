//! A sliding grid imports a level piece by piece, and must get what one import gives.

use fastrand::Rng;
use flowfield_core::level::{CostImage, Lattice, Level, Tile, TileKind, TileLayer, capsule};
use flowfield_core::terrain::{CellRect, Grid, Shape};
use glam::{Affine2, IVec2, Vec2};

fn random_level(rng: &mut Rng) -> Level {
    let lattice = Lattice::squares(Vec2::new(32.0, 24.0));
    let kinds = [
        (Vec::new(), 1.0),
        (Vec::new(), 6.0),
        (vec![capsule(rng.f32() * 30.0, 0.0)], 1.0),
    ];
    let places = CellRect::new(IVec2::splat(-5), IVec2::splat(10)).iter();
    let tiles = places.map(|at| Tile {
        at: at.as_i16vec2(),
        kind: rng.u32(..4),
    });
    let layer = TileLayer {
        tiles: tiles.filter(|tile| tile.kind < 3).collect(),
        transform: Affine2::from_angle_translation(
            rng.f32() * f32::from(rng.bool()),
            Vec2::new(5.0, -70.0),
        ),
        kinds: kinds
            .map(|(polygons, cost)| TileKind::new(polygons, cost, &lattice))
            .into(),
        palette: Vec::new(),
        lattice,
    };
    Level {
        layers: vec![layer],
        walls: vec![Shape::Polygon(capsule(20.0, 150.0))],
        image: CostImage::new(2, &[255, 255, 252, 255, 0, 0, 250, 255]),
        empty_is_walkable: rng.bool(),
        landmarks: Vec::new(),
    }
}

#[test]
fn any_window_holds_what_the_whole_does() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20 {
        let level = random_level(&mut rng);
        let grid = level.fit(Grid::default(), 0, false).unwrap().grid;
        let whole = level.costs(&grid, grid.cells());
        for _ in 0..10 {
            let corner = grid.origin + IVec2::new(rng.i32(0..grid.size.x), rng.i32(0..grid.size.y));
            let window = CellRect::new(corner, IVec2::new(rng.i32(1..20), rng.i32(1..20)))
                .intersection(grid.cells());
            let expected: Vec<_> = grid
                .rows(window)
                .flat_map(|row| whole[row].to_vec())
                .collect();
            assert_eq!(level.costs(&grid, window), expected, "{window:?}");
        }
    }
}
