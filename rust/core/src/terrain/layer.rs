//! The bytes kept for each cell, in flat arrays that run row by row.

use super::Grid;

#[derive(Clone, Default)]
pub(super) struct Layer {
    pub costs: Vec<u8>,
    /// What it costs to break through the cell, or 0 where no breakable wall stands. Empty until
    /// the first one is built.
    pub breakable: Vec<u8>,
}

impl Layer {
    pub fn open(cell_count: usize) -> Self {
        Self {
            costs: vec![1; cell_count],
            breakable: Vec::new(),
        }
    }

    pub fn allow_breakable(&mut self) {
        if self.breakable.is_empty() {
            self.breakable = vec![0; self.costs.len()];
        }
    }

    pub fn move_to(&mut self, from: &Grid, to: &Grid) {
        move_cells(&mut self.costs, from, to, 1);
        move_cells(&mut self.breakable, from, to, 0);
    }
}

/// Keeps the cells that both grids hold, and makes the others `fresh`. An unused array stays empty.
pub(super) fn move_cells(cells: &mut Vec<u8>, from: &Grid, to: &Grid, fresh: u8) {
    if cells.is_empty() || from.cells() == to.cells() {
        return;
    }
    let mut moved = vec![fresh; to.cell_count()];
    for (old, new) in from.rows(to.cells()).zip(to.rows(from.cells())) {
        moved[new].copy_from_slice(&cells[old]);
    }
    *cells = moved;
}
