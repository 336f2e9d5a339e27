//! The cost grid.
//!
//! The level and scripts paint costs and breakable walls on cells. Obstacles lie on top of those.
//! Fields and crowds read the result through a [`Ground`], and learn of edits from [`Changes`].

mod bits;
mod combine;
mod follow;
mod grid;
mod ground;
mod labels;
mod layer;
mod obstacles;
mod reach;
mod regions;
mod saved;
pub(crate) mod shape;
mod sight;

use glam::IVec2;

pub use combine::Changes;
pub use grid::{CELL_LIMIT, CellRect, Grid, MAX_GRID_ORIGIN, MAX_GRID_SIDE};
pub use ground::{CostTable, Ground, GroundId};
pub use obstacles::{Effect, Keeper, MAX_OBSTACLES, Obstacle, ObstacleId};
pub use reach::{Body, MAX_ROUTED_WIDTH, Party};
pub use regions::disc_inset;
pub use saved::SavedTerrain;
pub use shape::{MAX_POLYGON_POINTS, Shape};

use crate::check::{self, Checked};
use ground::GroundCells;
use layer::{Layer, move_cells};
use obstacles::Obstacles;
use regions::Regions;

pub const WALL: u8 = 255;

#[derive(Clone)]
pub struct Terrain {
    grid: Grid,
    painted: Layer,
    /// The costs that the level gave when it was last imported. Empty before that.
    imported: Vec<u8>,
    obstacles: Obstacles,
    /// The painted cells with the obstacles on them.
    combined: Layer,
    /// Room to combine one block in.
    draft: Layer,
    grounds: Vec<Option<GroundCells>>,
    grounds_made: u32,
    /// Made when first asked for.
    regions: Vec<(GroundId, Regions)>,
    changes: Changes,
    revision: u64,
}

impl Terrain {
    pub fn new(grid: Grid) -> Checked<Self> {
        grid.check()?;
        let mut terrain = Self::uncombined(grid, Layer::open(grid.cell_count()));
        terrain.combine_afresh();
        Ok(terrain)
    }

    fn uncombined(grid: Grid, painted: Layer) -> Self {
        let walking = GroundCells::new(GroundId::WALKING, CostTable::walking(), IVec2::ONE);
        Self {
            grid,
            painted,
            imported: Vec::new(),
            obstacles: Obstacles::default(),
            combined: Layer::default(),
            draft: Layer::default(),
            grounds: vec![Some(walking)],
            grounds_made: 0,
            regions: Vec::new(),
            changes: Changes::default(),
            revision: 0,
        }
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
        if grid == self.grid {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.grid, grid);
        if old.cells() != grid.cells() || old.bounded != grid.bounded || !self.obstacles.is_empty()
        {
            self.painted.move_to(&old, &grid);
            move_cells(&mut self.imported, &old, &grid, 1);
            self.obstacles.move_to(&grid);
            self.combine_afresh();
        }
        self.changes = Changes::EVERYTHING;
        self.revision += 1;
        Ok(())
    }

    /// With the obstacles, but without breakable walls, which only a [`Ground`] knows how to count.
    pub fn costs(&self) -> &[u8] {
        &self.combined.costs
    }

    /// What breaking through each cell costs, or 0. Empty if nothing breakable was ever built.
    pub fn breakable_costs(&self) -> &[u8] {
        &self.combined.breakable
    }

    /// What [`Self::set_costs`] sets: the costs beneath obstacles and breakable walls.
    pub fn painted_costs(&self) -> &[u8] {
        &self.painted.costs
    }

    /// A breakable wall goes where the cost beneath it changes.
    pub fn set_costs(&mut self, costs: &[u8]) -> Checked {
        check_costs("cost_field", costs, self.grid.cells())?;
        let old_and_new = self.painted.costs.iter().zip(costs);
        for (breakable, (old, new)) in self.painted.breakable.iter_mut().zip(old_and_new) {
            *breakable *= u8::from(old == new);
        }
        self.painted.costs.copy_from_slice(costs);
        self.combine(self.grid.cells());
        Ok(())
    }

    /// Paints the level's `costs` on `cells`. Where the level is as it was at the last import, a
    /// higher cost or a breakable wall painted since then stays.
    pub fn import(&mut self, cells: CellRect, costs: &[u8]) -> Checked {
        let cells = cells.intersection(self.grid.cells());
        check_costs("the level", costs, cells)?;
        self.imported.resize(self.grid.cell_count(), 1);
        for (row, level) in self
            .grid
            .rows(cells)
            .zip(costs.chunks(cells.size().x.max(1) as usize))
        {
            let painted = self.painted.costs[row.clone()].iter_mut();
            let levels = level.iter().zip(&self.imported[row.clone()]);
            if let Some(breakable) = self.painted.breakable.get_mut(row.clone()) {
                for ((painted, breakable), (&new, &old)) in painted.zip(breakable).zip(levels) {
                    if new != old {
                        (*painted, *breakable) = (new, 0);
                    } else if *breakable == 0 {
                        *painted = new.max(*painted);
                    }
                }
            } else {
                for (painted, (&new, &old)) in painted.zip(levels) {
                    *painted = new.max(*painted * u8::from(new == old));
                }
            }
            self.imported[row].copy_from_slice(level);
        }
        self.combine(cells);
        Ok(())
    }

    /// Whether a level was ever imported.
    pub fn has_level(&self) -> bool {
        !self.imported.is_empty()
    }

    /// Replaces breakable walls too. Cells outside the grid are left out.
    pub fn fill_cost(&mut self, cells: CellRect, cost: u8) -> Checked {
        check::within("cost", cost, 1..=WALL)?;
        for row in self.grid.rows(cells) {
            self.painted.costs[row.clone()].fill(cost);
            if let Some(breakable) = self.painted.breakable.get_mut(row) {
                breakable.fill(0);
            }
        }
        self.combine(cells);
        Ok(())
    }

    pub fn set_cost(&mut self, cell: IVec2, cost: u8) -> Checked {
        self.fill_cost(CellRect::new(cell, IVec2::ONE), cost)
    }

    /// Builds walls that stop bodies, while routes cross them at `cost`. They replace plain walls,
    /// and keep any other cost beneath them.
    pub fn fill_breakable(&mut self, cells: CellRect, cost: u8) -> Checked {
        check::within("cost", cost, 1..=WALL - 1)?;
        self.painted.allow_breakable();
        for row in self.grid.rows(cells) {
            self.painted.breakable[row.clone()].fill(cost);
            for beneath in &mut self.painted.costs[row] {
                *beneath = if *beneath == WALL { 1 } else { *beneath };
            }
        }
        self.combine(cells);
        Ok(())
    }

    /// Undoes [`Self::fill_breakable`], leaving the costs that lay beneath.
    pub fn clear_breakable(&mut self, cells: CellRect) {
        if !self.painted.breakable.is_empty() {
            for row in self.grid.rows(cells) {
                self.painted.breakable[row].fill(0);
            }
            self.combine(cells);
        }
    }
}

fn check_costs(argument: &'static str, costs: &[u8], cells: CellRect) -> Checked {
    check::count(
        argument,
        costs.len(),
        cells.size().element_product() as usize,
    )?;
    if costs.contains(&0) {
        let index = costs.iter().take_while(|&&cost| cost != 0).count();
        let found = format_args!("0 at index {index}");
        return check::refuse(argument, "made of costs from 1 to 255", found);
    }
    Ok(())
}
