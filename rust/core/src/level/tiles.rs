//! Layers of tiles, of any shape and in any layout.

use glam::{Affine2, DMat2, DVec2, I16Vec2, IVec2, Vec2};

use crate::terrain::WALL;

/// A collision polygon drawn by hand may stick out of its tile by this share of it and still be
/// meant to end at the edge.
const OVERHANG: f32 = 1.0 / 16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileShape {
    Square,
    Isometric,
    HalfOffsetSquare,
    Hexagon,
}

/// Where the tiles lie in a layer's own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Lattice {
    pub(super) size: Vec2,
    /// Round the centre.
    pub(super) outline: Vec<Vec2>,
    /// The centres of tiles (0, 0), (1, 0), (0, 1) and (1, 1).
    pub(super) centres: [Vec2; 4],
    /// Every layout repeats after two tiles, along these two vectors.
    pub(super) period: [Vec2; 2],
}

impl Lattice {
    /// `columns_are_offset` turns the shape on its side.
    pub fn new(
        shape: TileShape,
        size: Vec2,
        columns_are_offset: bool,
        centre: impl Fn(IVec2) -> Vec2,
    ) -> Self {
        let right: &[[f32; 2]] = match shape {
            TileShape::Square | TileShape::HalfOffsetSquare => &[[0.5, -0.5], [0.5, 0.5]],
            TileShape::Isometric => &[[0.0, -0.5], [0.5, 0.0]],
            TileShape::Hexagon => &[[0.0, -0.5], [0.5, -0.25], [0.5, 0.25]],
        };
        let right = right
            .iter()
            .map(|&[x, y]| Vec2::from(if columns_are_offset { [y, x] } else { [x, y] }) * size);
        Self {
            size,
            outline: right.clone().chain(right.map(|point| -point)).collect(),
            centres: [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(&centre),
            period: IVec2::AXES.map(|axis| centre(axis * 2) - centre(IVec2::ZERO)),
        }
    }

    pub fn squares(size: Vec2) -> Self {
        Self::new(TileShape::Square, size, false, |tile| {
            (tile.as_vec2() + 0.5) * size
        })
    }
}

/// What all tiles of one picture and orientation have in common.
#[derive(Clone, Debug, PartialEq)]
pub struct TileKind {
    /// Collision polygons round the tile's centre.
    pub polygons: Vec<Vec<Vec2>>,
    pub cost: u8,
}

impl TileKind {
    /// Rounds `cost` into the range of costs. What is not a number costs 1.
    pub fn new(mut polygons: Vec<Vec<Vec2>>, cost: f64, lattice: &Lattice) -> Self {
        polygons
            .retain(|polygon| polygon.len() >= 2 && polygon.iter().all(|point| point.is_finite()));
        let half = lattice.size / 2.0;
        for point in polygons.iter_mut().flatten() {
            let near = point.abs().cmple(half + lattice.size * OVERHANG);
            *point = Vec2::select(near, point.clamp(-half, half), *point);
        }
        Self {
            polygons,
            cost: ((cost + 0.5) as u8).max(1),
        }
    }

    pub fn has_wall(&self) -> bool {
        self.cost == WALL || !self.polygons.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub at: I16Vec2,
    /// A place in [`TileLayer::kinds`].
    pub kind: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TileLayer {
    /// From the layer's coordinates to global ones.
    pub transform: Affine2,
    pub lattice: Lattice,
    /// Those in use.
    pub kinds: Vec<TileKind>,
    pub tiles: Vec<Tile>,
    /// Every kind that the tile set offers. These decide how fine the cells are, so that placing
    /// and erasing tiles does not.
    pub palette: Vec<TileKind>,
}

impl TileLayer {
    /// Tile centres in units of `unit`, counted from the global point `zero`.
    pub(super) fn centres(&self, zero: Vec2, unit: f32) -> Centres {
        let matrix = self.transform.matrix2.as_dmat2() / f64::from(unit);
        let shift = (self.transform.translation.as_dvec2() - zero.as_dvec2()) / f64::from(unit);
        let [across, down] = self.lattice.period.map(|step| matrix * step.as_dvec2());
        Centres {
            first: self
                .lattice
                .centres
                .map(|centre| matrix * centre.as_dvec2() + shift),
            period: DMat2::from_cols(across, down),
        }
    }

    /// `points` round a tile's centre, turned and scaled as the layer is.
    pub(super) fn oriented(&self, points: &[Vec2]) -> Vec<Vec2> {
        points
            .iter()
            .map(|&point| self.transform.matrix2 * point)
            .collect()
    }

    /// The shorter side of a tile, in global units.
    pub(super) fn tile_side(&self) -> f32 {
        let matrix = self.transform.matrix2;
        (Vec2::new(matrix.x_axis.length(), matrix.y_axis.length()) * self.lattice.size)
            .min_element()
    }
}

pub(super) struct Centres {
    pub first: [DVec2; 4],
    pub period: DMat2,
}

impl Centres {
    #[inline]
    pub fn of(&self, tile: IVec2) -> DVec2 {
        self.first[(tile.x & 1 | (tile.y & 1) << 1) as usize]
            + self.period * (tile >> 1i32).as_dvec2()
    }
}
