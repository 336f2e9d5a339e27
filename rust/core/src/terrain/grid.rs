//! Where the cells lie in the world.

use std::ops::Range;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::check::{self, Checked};

pub const MAX_GRID_SIDE: i32 = 4096;
/// The first cell lies at most this many cells from cell (0, 0).
pub const MAX_GRID_ORIGIN: i32 = 10_000_000;
/// The side of the squares in which edits are tracked: a row of one is a word of bits.
pub(super) const BLOCK: i32 = 64;
/// Cell coordinates saturate here, so that sums of a few of them cannot overflow.
pub const CELL_LIMIT: f32 = (1 << 28) as f32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// The top-left corner of cell (0, 0).
    pub anchor: Vec2,
    pub cell_size: f32,
    /// The first cell.
    pub origin: IVec2,
    pub size: IVec2,
    /// Whether the edge is a wall. If not, open ground lies beyond it.
    pub bounded: bool,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            anchor: Vec2::ZERO,
            cell_size: 32.0,
            origin: IVec2::ZERO,
            size: IVec2::splat(64),
            bounded: true,
        }
    }
}

impl Grid {
    pub fn check(&self) -> Checked {
        check::point("position", self.anchor)?;
        check::within("cell_size", self.cell_size, 0.01..=100_000.0)?;
        check::within("grid_width", self.size.x, 1..=MAX_GRID_SIDE)?;
        check::within("grid_height", self.size.y, 1..=MAX_GRID_SIDE)?;
        for coordinate in self.origin.to_array() {
            check::within(
                "grid_origin",
                coordinate,
                -MAX_GRID_ORIGIN..=MAX_GRID_ORIGIN,
            )?;
        }
        Ok(())
    }

    pub fn cell_count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn cells(&self) -> CellRect {
        CellRect::new(self.origin, self.size)
    }

    /// This grid with other cells.
    pub fn around(self, cells: CellRect) -> Self {
        Self {
            origin: cells.min,
            size: cells.size(),
            ..self
        }
    }

    /// The cell that holds `position`, inside the grid or not.
    #[inline]
    pub fn cell_at(&self, position: Vec2) -> IVec2 {
        let limit = Vec2::splat(CELL_LIMIT);
        let cells = (position - self.anchor) / self.cell_size;
        let cells = cells.clamp(-limit, limit);
        // Plain x86-64 has no floor instruction, and would call the C library.
        let truncated = cells.as_ivec2();
        truncated - IVec2::from(truncated.as_vec2().cmpgt(cells))
    }

    /// The top-left corner of `cell`.
    #[inline]
    pub fn corner(&self, cell: IVec2) -> Vec2 {
        self.anchor + cell.as_vec2() * self.cell_size
    }

    #[inline]
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        self.anchor + (cell.as_vec2() + 0.5) * self.cell_size
    }

    /// The place of `cell` in a flat array, or `None` outside the grid.
    #[inline]
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        let local = cell.wrapping_sub(self.origin).as_uvec2();
        let size = self.size.as_uvec2();
        (local.cmplt(size).all()).then(|| (local.x + local.y * size.x) as usize)
    }

    /// The places in a flat array of each row of `cells`, as far as they lie in the grid.
    pub fn rows(&self, cells: CellRect) -> impl Iterator<Item = Range<usize>> + use<> {
        let local = cells.intersection(self.cells()).moved(-self.origin);
        let (width, length) = (self.size.x as usize, local.size().x as usize);
        let rows = if local.is_empty() {
            0..0
        } else {
            local.min.y..local.end.y
        };
        rows.map(move |y| {
            let start = y as usize * width + local.min.x as usize;
            start..start + length
        })
    }

    /// The blocks that `cells` touch. Block (0, 0) starts at the first cell.
    pub(super) fn blocks_under(&self, cells: CellRect) -> CellRect {
        let cells = cells.intersection(self.cells());
        if cells.is_empty() {
            return CellRect::EMPTY;
        }
        CellRect {
            min: (cells.min - self.origin) / BLOCK,
            end: (cells.end - self.origin - 1) / BLOCK + 1,
        }
    }

    pub(super) fn block_cells(&self, block: IVec2) -> CellRect {
        CellRect::new(self.origin + block * BLOCK, IVec2::splat(BLOCK)).intersection(self.cells())
    }
}

/// The cells from `min` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellRect {
    pub min: IVec2,
    pub end: IVec2,
}

impl CellRect {
    pub const EMPTY: Self = Self {
        min: IVec2::ZERO,
        end: IVec2::ZERO,
    };

    #[inline]
    pub fn new(min: IVec2, size: IVec2) -> Self {
        Self {
            min,
            end: min.saturating_add(size),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.end.cmple(self.min).any()
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            end: self.end.min(other.end),
        }
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                min: self.min.min(other.min),
                end: self.end.max(other.end),
            },
        }
    }

    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        (cell.cmpge(self.min) & cell.cmplt(self.end)).all()
    }

    #[inline]
    pub fn size(self) -> IVec2 {
        self.end.saturating_sub(self.min).max(IVec2::ZERO)
    }

    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        Self {
            min: self.min.saturating_sub(IVec2::splat(margin)),
            end: self.end.saturating_add(IVec2::splat(margin)),
        }
    }

    #[inline]
    pub fn moved(self, by: IVec2) -> Self {
        Self {
            min: self.min.saturating_add(by),
            end: self.end.saturating_add(by),
        }
    }

    /// Row by row.
    pub fn iter(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.end.y)
            .flat_map(move |y| (self.min.x..self.end.x).map(move |x| IVec2::new(x, y)))
    }
}
