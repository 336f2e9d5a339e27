//! The cost grid.

mod grid;
mod ground;

use glam::IVec2;

pub use grid::{CellRect, Grid, MAX_GRID_ORIGIN, MAX_GRID_SIDE};
pub use ground::{CostTable, Ground, GroundId};

use crate::check::{self, Checked};

pub const WALL: u8 = 255;

/// What changed since the fields last looked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// The grid moved or was resized, or too much changed to list.
    pub everything: bool,
    pub cells: Vec<CellRect>,
}

pub struct Terrain {
    grid: Grid,
    costs: Vec<u8>,
    tables: Vec<CostTable>,
    changes: Changes,
    revision: u64,
}

impl Terrain {
    pub fn new(grid: Grid) -> Checked<Self> {
        grid.check()?;
        Ok(Self {
            grid,
            costs: vec![1; grid.cell_count()],
            tables: vec![CostTable::walking()],
            changes: Changes::default(),
            revision: 0,
        })
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Rises with every change of a cost or of the grid.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// Keeps the costs of the cells that both grids hold.
    pub fn set_grid(&mut self, grid: Grid) -> Checked {
        grid.check()?;
        if grid != self.grid {
            let kept = |cell| self.grid.index(cell).map_or(1, |index| self.costs[index]);
            self.costs = grid.cells().iter().map(kept).collect();
            self.grid = grid;
            self.changes.everything = true;
            self.revision += 1;
        }
        Ok(())
    }

    pub fn costs(&self) -> &[u8] {
        &self.costs
    }

    pub fn set_costs(&mut self, costs: &[u8]) -> Checked {
        check::count("cost_field", costs.len(), self.costs.len())?;
        if let Some(index) = costs.iter().position(|&cost| cost == 0) {
            let found = format_args!("0 at index {index}");
            return check::refuse("cost_field", "made of costs from 1 to 255", found);
        }
        if costs != self.costs {
            self.costs.copy_from_slice(costs);
            self.changes.everything = true;
            self.revision += 1;
        }
        Ok(())
    }

    /// Cells outside the grid are left out.
    pub fn fill_cost(&mut self, cells: CellRect, cost: u8) -> Checked {
        check::within("cost", cost, 1..=WALL)?;
        let cells = cells.intersection(self.grid.cells());
        let mut changed = false;
        for index in cells.iter().filter_map(|cell| self.grid.index(cell)) {
            changed |= std::mem::replace(&mut self.costs[index], cost) != cost;
        }
        if changed {
            self.changes.cells.push(cells);
            self.revision += 1;
        }
        Ok(())
    }

    pub fn set_cost(&mut self, cell: IVec2, cost: u8) -> Checked {
        self.fill_cost(CellRect::new(cell, IVec2::ONE), cost)
    }

    /// Equal tables share one id.
    pub fn ground_for(&mut self, table: &CostTable) -> GroundId {
        let known = self.tables.iter().position(|known| known == table);
        GroundId(known.unwrap_or_else(|| {
            self.tables.push(table.clone());
            self.tables.len() - 1
        }) as u16)
    }

    #[inline]
    pub fn ground(&self, id: GroundId) -> Ground<'_> {
        Ground {
            grid: &self.grid,
            costs: &self.costs,
            table: &self.tables[id.0 as usize],
        }
    }
}
