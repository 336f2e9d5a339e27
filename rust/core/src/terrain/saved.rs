//! The terrain as plain data. Users store it, so no field here may change or move, nor one of the
//! types that it holds; enums may gain variants at their end.

use serde::{Deserialize, Serialize};

use super::combine::MAX_LISTED_CHANGES;
use super::layer::Layer;
use super::{
    Changes, Grid, Keeper, MAX_OBSTACLES, Obstacle, ObstacleId, Terrain, WALL, check_costs,
};
use crate::check::{self, Checked};

/// Leaves a counter room to rise for ever.
const MAX_COUNTER: i64 = 1 << 62;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedTerrain {
    grid: Grid,
    #[serde(with = "serde_bytes")]
    costs: Vec<u8>,
    /// Empty if there is no breakable wall.
    #[serde(with = "serde_bytes")]
    breakable: Vec<u8>,
    /// Empty if no level was imported.
    #[serde(with = "serde_bytes")]
    imported: Vec<u8>,
    script_obstacles: Vec<(i64, Obstacle)>,
    last_obstacle_id: i64,
    scene_obstacles: Vec<Obstacle>,
    changes: Changes,
    revision: u64,
}

impl Terrain {
    pub fn save(&self) -> SavedTerrain {
        let by_script = self.obstacles.iter().filter(|(id, _)| id.0 > 0);
        SavedTerrain {
            grid: self.grid,
            costs: self.painted.costs.clone(),
            breakable: self.painted.breakable.clone(),
            imported: self.imported.clone(),
            script_obstacles: by_script
                .map(|(id, obstacle)| (id.0, obstacle.clone()))
                .collect(),
            last_obstacle_id: self.obstacles.last_script_id,
            scene_obstacles: self
                .scene_obstacles()
                .map(|(_, obstacle)| obstacle.clone())
                .collect(),
            changes: self.changes.clone(),
            revision: self.revision,
        }
    }

    /// Grounds are not saved: ask [`Self::ground_for`] again.
    pub fn load(saved: SavedTerrain) -> Checked<Self> {
        saved.check()?;
        let painted = Layer {
            costs: saved.costs,
            breakable: saved.breakable,
        };
        let mut terrain = Self::uncombined(saved.grid, painted);
        terrain.imported = saved.imported;
        terrain.changes = saved.changes;
        terrain.revision = saved.revision;
        let obstacles = &mut terrain.obstacles;
        obstacles.last_script_id = saved.last_obstacle_id;
        for (id, obstacle) in saved.script_obstacles {
            obstacles.insert(&saved.grid, ObstacleId(id), obstacle);
        }
        for obstacle in saved.scene_obstacles {
            let id = obstacles.new_id(Keeper::Scene);
            obstacles.insert(&saved.grid, id, obstacle);
        }
        terrain.combine_afresh();
        Ok(terrain)
    }
}

impl SavedTerrain {
    fn check(&self) -> Checked {
        self.grid.check()?;
        check_costs("the costs", &self.costs, self.grid.cells())?;
        if !self.imported.is_empty() {
            check_costs("the imported costs", &self.imported, self.grid.cells())?;
        }
        if let Some(&highest) = self.breakable.iter().max() {
            check::count(
                "the breakable walls",
                self.breakable.len(),
                self.costs.len(),
            )?;
            check::within("a breakable wall's cost", highest, 0..=WALL - 1)?;
        }
        check::within("the revision", self.revision, 0..=MAX_COUNTER as u64)?;

        let count = self.script_obstacles.len() + self.scene_obstacles.len();
        check::within("the number of obstacles", count, 0..=MAX_OBSTACLES)?;
        check::within(
            "the last obstacle id",
            self.last_obstacle_id,
            0..=MAX_COUNTER,
        )?;
        let mut previous = 0;
        for (id, obstacle) in &self.script_obstacles {
            previous = check::within("an obstacle id", *id, previous + 1..=self.last_obstacle_id)?;
            obstacle.check()?;
        }
        self.scene_obstacles.iter().try_for_each(Obstacle::check)?;

        let listed = if self.changes.everything {
            0
        } else {
            MAX_LISTED_CHANGES
        };
        check::within(
            "the number of changes",
            self.changes.cells.len(),
            0..=listed,
        )?;
        for &cells in &self.changes.cells {
            if cells.is_empty() || cells.intersection(self.grid.cells()) != cells {
                return check::refuse("a change", "inside the grid", format_args!("{cells:?}"));
            }
        }
        Ok(())
    }
}
