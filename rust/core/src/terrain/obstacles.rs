//! Shapes that lie on the terrain for a while, and leave it as it was when they are lifted.
//!
//! Where obstacles overlap, the highest cost holds, so their order never matters. They lie in the
//! world, not on the grid: they stay where they are when the grid moves.

use std::collections::BTreeMap;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{CellRect, Grid, Shape, Terrain, WALL};
use crate::check::{self, Checked};

pub const MAX_OBSTACLES: usize = 1_000_000;

/// An obstacle over more blocks than this is listed once, under [`EVERYWHERE`].
const MAX_LISTED_BLOCKS: i32 = 16;
const EVERYWHERE: [i32; 2] = [-1, -1];

/// Never comes to mean another obstacle. Negative for [`Keeper::Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObstacleId(pub i64);

/// Who holds an obstacle's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeper {
    /// The id is part of a saved state.
    Script,
    /// A node, which outlives a loaded state and stamps itself again.
    Scene,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// Raises cheaper cells to this cost, which may be [`WALL`].
    Cost(u8),
    /// Stops bodies, while routes cross it at this cost.
    Breakable(u8),
    /// Stands in for the terrain beneath, walls too: a bridge or a road.
    Floor(u8),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    pub shape: Shape,
    pub effect: Effect,
}

impl Obstacle {
    pub fn check(&self) -> Checked {
        match self.effect {
            Effect::Cost(cost) => check::within("cost", cost, 1..=WALL),
            Effect::Breakable(cost) | Effect::Floor(cost) => {
                check::within("cost", cost, 1..=WALL - 1)
            }
        }?;
        self.shape.check()
    }
}

#[derive(Clone, Default)]
pub(super) struct Obstacles {
    all: BTreeMap<ObstacleId, Obstacle>,
    /// Their bounds on the present grid.
    by_block: BTreeMap<([i32; 2], ObstacleId), CellRect>,
    pub last_script_id: i64,
    last_scene_id: i64,
}

impl Obstacles {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ObstacleId, &Obstacle)> {
        self.all.iter().map(|(&id, obstacle)| (id, obstacle))
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn new_id(&mut self, keeper: Keeper) -> ObstacleId {
        let (last, step) = match keeper {
            Keeper::Script => (&mut self.last_script_id, 1),
            Keeper::Scene => (&mut self.last_scene_id, -1),
        };
        *last += step;
        ObstacleId(*last)
    }

    /// Returns the obstacle's bounds.
    pub fn insert(&mut self, grid: &Grid, id: ObstacleId, obstacle: Obstacle) -> CellRect {
        let bounds = obstacle.shape.bounds(grid);
        self.by_block
            .extend(listings(grid, bounds).map(|block| ((block, id), bounds)));
        self.all.insert(id, obstacle);
        bounds
    }

    fn remove(&mut self, grid: &Grid, id: ObstacleId) -> Option<CellRect> {
        let bounds = self.all.remove(&id)?.shape.bounds(grid);
        for block in listings(grid, bounds) {
            self.by_block.remove(&(block, id));
        }
        Some(bounds)
    }

    pub fn move_to(&mut self, grid: &Grid) {
        self.by_block.clear();
        for (id, obstacle) in std::mem::take(&mut self.all) {
            self.insert(grid, id, obstacle);
        }
    }

    /// Those that may cover some of `cells`, which lie in `block`.
    pub fn near(
        &self,
        block: IVec2,
        cells: CellRect,
    ) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        let listed = |key| {
            self.by_block
                .range((key, ObstacleId(i64::MIN))..=(key, ObstacleId(i64::MAX)))
        };
        (listed(block.to_array()).chain(listed(EVERYWHERE)))
            .filter(move |(_, bounds)| !bounds.intersection(cells).is_empty())
            .map(|((_, id), _)| (*id, &self.all[id]))
    }
}

fn listings(grid: &Grid, bounds: CellRect) -> impl Iterator<Item = [i32; 2]> + use<> {
    let mut blocks = grid.blocks_under(bounds);
    if blocks.size().element_product() > MAX_LISTED_BLOCKS {
        blocks = CellRect::new(EVERYWHERE.into(), IVec2::ONE);
    }
    blocks.iter().map(|block| block.to_array())
}

impl Terrain {
    pub fn add_obstacle(&mut self, obstacle: Obstacle, keeper: Keeper) -> Checked<ObstacleId> {
        obstacle.check()?;
        check::within(
            "the number of obstacles",
            self.obstacles.all.len() + 1,
            1..=MAX_OBSTACLES,
        )?;
        let id = self.obstacles.new_id(keeper);
        let bounds = self.obstacles.insert(&self.grid, id, obstacle);
        self.combine(bounds);
        Ok(id)
    }

    /// Moves or changes an obstacle in one edit. A lifted one stays lifted.
    pub fn set_obstacle(&mut self, id: ObstacleId, obstacle: Obstacle) -> Checked {
        obstacle.check()?;
        if self.obstacle(id) != Some(&obstacle)
            && let Some(old) = self.obstacles.remove(&self.grid, id)
        {
            let new = self.obstacles.insert(&self.grid, id, obstacle);
            self.combine(old);
            if new != old {
                self.combine(new);
            }
        }
        Ok(())
    }

    /// Returns whether it was there.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> bool {
        let bounds = self.obstacles.remove(&self.grid, id);
        bounds.map(|bounds| self.combine(bounds)).is_some()
    }

    pub fn obstacle(&self, id: ObstacleId) -> Option<&Obstacle> {
        self.obstacles.all.get(&id)
    }

    /// Oldest first.
    pub fn scene_obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.obstacles.iter().rev().filter(|(id, _)| id.0 < 0)
    }

    /// The obstacles that cover `cell`, in the order of their ids.
    pub fn obstacles_at(&self, cell: IVec2) -> Vec<ObstacleId> {
        let cells = CellRect::new(cell, IVec2::ONE);
        let blocks = self.grid.blocks_under(cells).iter();
        let mut covering: Vec<_> = blocks
            .flat_map(|block| self.obstacles.near(block, cells))
            .filter(|(_, obstacle)| {
                let mut covers = false;
                obstacle
                    .shape
                    .rasterise(&self.grid, cells, |_, _| covers = true);
                covers
            })
            .map(|(id, _)| id)
            .collect();
        covering.sort_unstable();
        covering
    }
}
