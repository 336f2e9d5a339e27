//! Lays the obstacles over the painted cells after an edit, and notes what really changed.

use std::ops::Range;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::layer::Layer;
use super::regions::frame;
use super::{CellRect, Effect, Terrain};

/// Past this many separate edits, building afresh is cheaper than repairing each.
pub(super) const MAX_LISTED_CHANGES: usize = 1024;

/// Edits this close together, in cells, are listed as one.
const MERGED_SIDE: i32 = 8;

/// What changed since the fields last looked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// The grid moved or was resized, or too much changed to list.
    pub everything: bool,
    /// Inside the grid. Empty if `everything` changed.
    pub cells: Vec<CellRect>,
}

impl Changes {
    pub(super) const EVERYTHING: Self = Self {
        everything: true,
        cells: Vec::new(),
    };

    fn add(&mut self, cells: CellRect) {
        if self.everything {
            return;
        }
        if let Some(last) = self.cells.last_mut() {
            let both = last.union(cells);
            let area = |cells: CellRect| cells.size().element_product();
            if both.size().max_element() <= MERGED_SIDE || area(both) <= area(*last) + area(cells) {
                *last = both;
                return;
            }
        }
        if self.cells.len() < MAX_LISTED_CHANGES {
            self.cells.push(cells);
        } else {
            *self = Self::EVERYTHING;
        }
    }
}

impl Terrain {
    /// Brings all that derives from the painted cells and the obstacles up to date in `cells`.
    pub(super) fn combine(&mut self, cells: CellRect) {
        let mut any_changed = false;
        for block in self.grid.blocks_under(cells).iter() {
            let cells = cells.intersection(self.grid.block_cells(block));
            self.draft_block(block, cells);
            let changed = self.adopt_draft(cells);
            if !changed.is_empty() {
                for ground in self.grounds.iter_mut().flatten() {
                    ground.read(&self.grid, &self.combined, changed);
                }
                for (_, regions) in &mut self.regions {
                    regions.mark_stale(changed.moved(-frame(&self.grid).origin));
                }
                self.changes.add(changed);
                any_changed = true;
            }
        }
        self.revision += u64::from(any_changed);
    }

    /// Starts over after the grid has changed.
    pub(super) fn combine_afresh(&mut self) {
        self.regions.clear();
        self.combined.clone_from(&self.painted);
        for block in self.grid.blocks_under(self.grid.cells()).iter() {
            let cells = self.grid.block_cells(block);
            if self.obstacles.near(block, cells).next().is_some() {
                self.draft_block(block, cells);
                self.adopt_draft(cells);
            }
        }
        for ground in self.grounds.iter_mut().flatten() {
            ground.read_all(&self.grid, &self.combined);
        }
    }

    /// Works out `cells`, which lie in `block`, in the draft.
    fn draft_block(&mut self, block: IVec2, cells: CellRect) {
        let Layer { costs, breakable } = &mut self.draft;
        costs.clear();
        breakable.clear();
        for row in self.grid.rows(cells) {
            costs.extend_from_slice(&self.painted.costs[row.clone()]);
            breakable.extend_from_slice(self.painted.breakable.get(row).unwrap_or(&[]));
        }
        breakable.resize(costs.len(), 0);
        if self.obstacles.is_empty() {
            return;
        }
        let span = |y: i32, columns: Range<i32>| {
            let start = ((y - cells.min.y) * cells.size().x + columns.start - cells.min.x) as usize;
            start..start + columns.len()
        };
        for (_, obstacle) in self.obstacles.near(block, cells) {
            if let Effect::Floor(_) = obstacle.effect {
                obstacle.shape.rasterise(&self.grid, cells, |y, columns| {
                    costs[span(y, columns.clone())].fill(1);
                    breakable[span(y, columns)].fill(0);
                });
            }
        }
        for (_, obstacle) in self.obstacles.near(block, cells) {
            let (values, least) = match obstacle.effect {
                Effect::Cost(cost) | Effect::Floor(cost) => (&mut *costs, cost),
                Effect::Breakable(cost) => (&mut *breakable, cost),
            };
            obstacle.shape.rasterise(&self.grid, cells, |y, columns| {
                for value in &mut values[span(y, columns)] {
                    *value = least.max(*value);
                }
            });
        }
    }

    /// Returns the bounds of the cells that differed.
    fn adopt_draft(&mut self, cells: CellRect) -> CellRect {
        if self.draft.breakable.iter().fold(0, |any, cost| any | cost) != 0 {
            self.combined.allow_breakable();
        }
        let mut changed = CellRect::EMPTY;
        for (draft, kept) in [
            (&self.draft.costs, &mut self.combined.costs),
            (&self.draft.breakable, &mut self.combined.breakable),
        ] {
            let rows = draft
                .chunks(cells.size().x as usize)
                .zip(self.grid.rows(cells));
            for (y, (new, row)) in (cells.min.y..).zip(rows) {
                let Some(old) = kept.get_mut(row).filter(|old| *old != new) else {
                    continue;
                };
                let differs = |&x: &usize| old[x] != new[x];
                let first = (0..new.len()).find(differs).unwrap_or(0) as i32;
                let last = (0..new.len()).rfind(differs).unwrap_or(0) as i32;
                let start = IVec2::new(cells.min.x + first, y);
                changed = changed.union(CellRect::new(start, IVec2::new(last - first + 1, 1)));
                old.copy_from_slice(new);
            }
        }
        changed
    }
}
