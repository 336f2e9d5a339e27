//! The terrain as one way of moving meets it.

use glam::IVec2;

use super::{CellRect, Grid, WALL};

/// What each terrain cost means to a kind of agent: entry `c` replaces cost `c`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CostTable(pub [u8; 256]);

impl CostTable {
    pub const FLYING: Self = Self([1; 256]);

    pub fn walking() -> Self {
        Self(std::array::from_fn(|cost| cost.max(1) as u8))
    }
}

/// A [`CostTable`] that the terrain keeps current. Derived state: never saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroundId(pub(super) u16);

impl GroundId {
    pub const WALKING: Self = Self(0);
}

#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub grid: &'a Grid,
    pub(super) costs: &'a [u8],
    pub(super) table: &'a CostTable,
}

impl Ground<'_> {
    /// What a route pays in `cell`, inside the grid or not. No route enters a [`WALL`].
    #[inline]
    pub fn cost(&self, cell: IVec2) -> u8 {
        match self.grid.index(cell) {
            Some(index) => self.table.0[self.costs[index] as usize],
            None if self.grid.bounded => WALL,
            None => 1,
        }
    }

    /// [`Self::cost`] of `first` and the cells to its right, all inside the grid.
    pub fn read_costs(&self, first: IVec2, out: &mut [u8]) {
        let start = self.grid.index(first).expect("the row starts in the grid");
        for (mapped, &cost) in out.iter_mut().zip(&self.costs[start..]) {
            *mapped = self.table.0[cost as usize];
        }
    }

    /// Whether bodies collide with `cell`: a wall, or a breakable wall that routes may cross.
    #[inline]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        self.cost(cell) == WALL
    }

    #[inline]
    pub fn any_solid(&self, cells: CellRect) -> bool {
        cells.iter().any(|cell| self.is_solid(cell))
    }
}
