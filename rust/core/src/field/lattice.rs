//! The places where an agent of one size can stand, and the tiles that group them.
//!
//! An agent up to `width` cells wide is routed between nodes. A node is the middle of a block of
//! `width` by `width` cells: a cell's centre if `width` is odd, and a cell's corner if it is even.

use glam::{IVec2, Vec2};

use crate::terrain::{CellRect, Grid};

/// The side of a tile, in nodes.
pub(super) const TILE: usize = 16;
/// Half cells saturate here, so that sums of a few of them cannot overflow.
pub(super) const HALF_CELL_LIMIT: f32 = (1 << 28) as f32;

/// Route costs are whole numbers. 577 / 408 is within two millionths of √2.
pub(super) const STRAIGHT: u32 = 408;
pub(super) const DIAGONAL: u32 = 577;

/// A tile's place in a table that has a spare tile all round.
pub(super) type TileId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    pub grid: Grid,
    pub width: i32,
    /// The cell that holds node (0, 0), or has it as its bottom-right corner.
    pub first: IVec2,
    pub size: IVec2,
    /// Node (0, 0) begins at this half cell.
    pub first_half: IVec2,
    pub stride: usize,
}

impl Lattice {
    pub fn new(grid: &Grid, width: i32) -> Self {
        // Room to walk right round an unbounded grid.
        let margin = if grid.bounded { 0 } else { width / 2 + 1 };
        let (first, size) = (grid.origin - margin, grid.size + 2 * margin);
        Self {
            grid: *grid,
            width,
            first,
            size,
            first_half: 2 * first + i32::from(width % 2 == 0),
            stride: (size.x as usize).div_ceil(TILE) + 2,
        }
    }

    pub fn nodes(&self) -> CellRect {
        CellRect::new(IVec2::ZERO, self.size)
    }

    #[inline]
    pub fn contains(&self, node: IVec2) -> bool {
        node.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    #[inline]
    pub fn clamp(&self, node: IVec2) -> IVec2 {
        node.max(IVec2::ZERO).min(self.size - 1)
    }

    /// The nearest node, inside the lattice or not.
    #[inline]
    pub fn node_at(&self, position: Vec2) -> IVec2 {
        (half_cell_at(&self.grid, position) - self.first_half) >> 1
    }

    #[inline]
    pub fn position(&self, node: IVec2) -> Vec2 {
        let halves = 2 * node + self.first_half + 1;
        self.grid.anchor + halves.as_vec2() * (self.grid.cell_size / 2.0)
    }

    /// `position` in the space where nodes lie at whole numbers.
    pub fn in_nodes(&self, position: Vec2) -> Vec2 {
        (position - self.position(IVec2::ZERO)) / self.grid.cell_size
    }

    /// A cost in world units as a route cost.
    pub fn cost_of(&self, units: f32) -> u32 {
        (f64::from(units) / f64::from(self.grid.cell_size) * f64::from(STRAIGHT) + 0.5) as u32
    }

    pub fn table_length(&self) -> usize {
        self.stride * ((self.size.y as usize).div_ceil(TILE) + 2)
    }

    /// `node` lies at most a tile outside the lattice.
    #[inline]
    pub fn tile_of(&self, node: IVec2) -> TileId {
        tile_of(node, self.stride)
    }

    /// The first node of `tile`.
    #[inline]
    pub fn corner(&self, tile: TileId) -> IVec2 {
        let (tile, stride) = (tile as u32, self.stride as u32);
        (IVec2::new((tile % stride) as i32, (tile / stride) as i32) - 1) * TILE as i32
    }

    /// The tiles that hold any of `nodes`.
    pub fn tiles_under(&self, nodes: CellRect) -> impl Iterator<Item = TileId> + use<> {
        let (nodes, stride) = (nodes.intersection(self.nodes()), self.stride);
        let end = if nodes.is_empty() {
            IVec2::ZERO
        } else {
            (nodes.end + 15) >> 4
        };
        let tiles = CellRect {
            min: nodes.min >> 4,
            end,
        };
        tiles.iter().map(move |tile| tile_of(tile << 4, stride))
    }
}

#[inline]
pub(super) fn tile_of(node: IVec2, stride: usize) -> TileId {
    ((node.y >> 4) + 1) as usize * stride + ((node.x >> 4) + 1) as usize
}

/// The place of `node` within its tile.
#[inline]
pub(super) fn place_of(node: IVec2) -> usize {
    ((node.y & 15) * 16 + (node.x & 15)) as usize
}

/// The nodes of the tile that begins at `corner`, in the order of their places.
pub(super) fn tile_nodes(corner: IVec2) -> impl Iterator<Item = IVec2> {
    (0..256).map(move |place| corner + IVec2::new(place & 15, place >> 4))
}

/// Nodes of every width change over at the edges of half cells.
#[inline]
pub(super) fn half_cell_at(grid: &Grid, position: Vec2) -> IVec2 {
    let limit = Vec2::splat(HALF_CELL_LIMIT);
    let halves = ((position - grid.anchor) / grid.cell_size * 2.0).clamp(-limit, limit);
    let truncated = halves.as_ivec2();
    truncated - IVec2::from(truncated.as_vec2().cmpgt(halves))
}

/// The cost of crossing `offset` nodes of plain ground.
#[inline]
pub(super) fn plain_cost(offset: IVec2) -> u32 {
    let offset = offset.abs().as_uvec2();
    offset.max_element() * STRAIGHT + offset.min_element() * (DIAGONAL - STRAIGHT)
}

/// The node that another heads for, in 26 bits. It may lie [`Self::REACH`] outside the lattice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Anchor(pub u32);

impl Anchor {
    pub const BITS: u32 = 13;
    pub const MASK: u32 = (1 << Self::BITS) - 1;
    pub const REACH: i32 = 1920;
    /// Equal to no anchor that a field holds.
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn new(node: IVec2) -> Self {
        let node = (node + Self::REACH).as_uvec2();
        Self(node.x | node.y << Self::BITS)
    }

    #[inline]
    pub fn node(self) -> IVec2 {
        IVec2::new((self.0 & Self::MASK) as i32, (self.0 >> Self::BITS) as i32) - Self::REACH
    }
}
