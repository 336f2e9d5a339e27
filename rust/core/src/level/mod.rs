//! A level as it was built, and the grid and costs that stand for it.
//!
//! The binding describes tile layers, colliders and a cost image in global coordinates. Where they
//! overlap, the highest cost holds. A wall takes every cell that it reaches into.

mod fit;
mod outline;
mod paint;
mod tiles;

use glam::{IVec2, Vec2};

pub use fit::{Fit, MAX_CELLS_PER_TILE};
pub use outline::{capsule, half_plane};
pub use tiles::{Lattice, Tile, TileKind, TileLayer, TileShape};

use crate::terrain::Shape;

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub layers: Vec<TileLayer>,
    pub walls: Vec<Shape>,
    /// Stretched over the tiles. With no tiles, its first pixel is cell (0, 0).
    pub image: Option<CostImage>,
    /// Whether ground with no tile on it is open.
    pub empty_is_walkable: bool,
    /// Where the game already has things that must be on the grid, if tiles mark only the walls.
    pub landmarks: Vec<Vec2>,
}

impl Default for Level {
    fn default() -> Self {
        Self {
            layers: Vec::new(),
            walls: Vec::new(),
            image: None,
            empty_is_walkable: true,
            landmarks: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CostImage {
    size: IVec2,
    costs: Vec<u8>,
}

impl CostImage {
    /// From two bytes a pixel, brightness and opacity. Black is a wall; white and clear cost 1.
    pub fn new(width: usize, pixels: &[u8]) -> Option<Self> {
        let cost = |&[light, alpha]: &[u8; 2]| {
            (u32::from(255 - light) * u32::from(alpha) / 255).max(1) as u8
        };
        let costs: Vec<u8> = pixels.as_chunks().0.iter().map(cost).collect();
        let height = costs
            .len()
            .checked_div(width)
            .filter(|&height| height > 0)?;
        Some(Self {
            size: IVec2::new(width as i32, height as i32),
            costs,
        })
    }
}
