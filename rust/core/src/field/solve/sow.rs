//! The costs that a wave starts from: at goals, on cut-off ground, and for flight.

use super::store::{Block, Slot};
use super::sweep::{COLUMNS, ROWS};
use super::{FAR, STRANDED, Solve, Stage, Task, UNREACHED, UNSWEPT};
use crate::field::lattice::{STRAIGHT, TileId, tile_nodes};
use crate::field::patch::CLOSED;
use crate::field::vicinity::{gap_to_tile, lure};

/// Cut-off agents walk this many cells to come one cell nearer to a goal.
const LURE_STRENGTH: f32 = 384.0;
/// Of very many goals, only a spread of this many draw cut-off agents.
const MAX_LURES: usize = 256;

impl Solve {
    pub(super) fn sow(&mut self, task: Task) {
        self.stage = Stage::Spreading;
        task.ends
            .for_each_tile(task.lattice(), &task.request.goals, |tile| {
                if self.store.slot(tile) == 0 && task.land.patch(tile).any_open {
                    self.sow_tile(task, tile, sow_ends);
                }
            });
        if let Some(safe_from) = task.request.safe_from {
            let safe_from = safe_from.min(FAR / 2);
            self.spread(task, safe_from);
            self.turn_to_flight(task, safe_from);
        }
    }

    pub(super) fn sow_stranded(&mut self, task: Task) {
        if std::mem::replace(&mut self.stage, Stage::Swept) == Stage::Spreading {
            for tile in task.lattice().tiles_under(task.lattice().nodes()) {
                self.sow_tile(task, tile, sow_lures);
            }
        }
        while let Some(slot) = self.unswept.pop() {
            let tile = &mut self.store.tiles[slot as Slot];
            tile.flags &= !UNSWEPT;
            let id = tile.id as TileId;
            self.sow_tile(task, id, sow_lures);
        }
    }

    pub(super) fn sow_tile(
        &mut self,
        task: Task,
        tile: TileId,
        sow: fn(Task, TileId, &mut Block) -> u32,
    ) {
        let (mut slot, mut fresh) = (self.store.slot(tile), Block::UNREACHED);
        let least = sow(
            task,
            tile,
            if slot == 0 {
                &mut fresh
            } else {
                &mut self.store.costs[slot]
            },
        );
        if least < UNREACHED {
            if slot == 0 {
                slot = self.store.slot_or_add(tile);
                self.store.costs[slot] = fresh;
            }
            self.wake(slot, least, ROWS | COLUMNS);
        }
    }

    /// Ground is worth a little more for being far from the threats than it costs to get there, so
    /// agents will brush past a threat to get out of a dead end.
    fn turn_to_flight(&mut self, task: Task, safe_from: u32) {
        let costs = self
            .store
            .costs
            .iter()
            .flat_map(Block::nodes)
            .filter(|&&cost| cost < FAR);
        let safest = costs.max().map_or(0, |&cost| cost.min(safe_from));
        self.stage = Stage::Fleeing;
        self.wave.0.clear();
        for slot in 1..self.store.tiles.len() {
            let words = task.land.patch(self.store.tiles[slot].id as TileId).words();
            let mut least = UNREACHED;
            for (cost, word) in self.store.costs[slot].nodes_mut().iter_mut().zip(words) {
                let danger = safest.saturating_sub(*cost);
                *cost = if word & CLOSED == 0 {
                    danger + danger / 4
                } else {
                    UNREACHED
                };
                least = least.min(*cost);
            }
            self.store.tiles[slot].queued = u32::MAX;
            self.wake(slot, least, ROWS | COLUMNS);
        }
    }
}

/// Lowers the costs at the ends in `tile`. Returns the least that it wrote, or [`UNREACHED`].
pub(super) fn sow_ends(task: Task, tile: TileId, block: &mut Block) -> u32 {
    let mut least = UNREACHED;
    task.ends
        .in_tile(task.lattice(), &task.request.goals, tile, |place, cost| {
            if cost < block.nodes()[place] && task.land.patch(tile).words()[place] & CLOSED == 0 {
                block.nodes_mut()[place] = cost;
                least = least.min(cost);
            }
        });
    least
}

/// Gives each cut-off node a cost that rises steeply with its straight distance from a goal. The
/// wave then leads all of them to the nearest that they can reach, with no search for it.
pub(super) fn sow_lures(task: Task, tile: TileId, block: &mut Block) -> u32 {
    let words = task.land.patch(tile).words();
    let is_cut_off = |cost: u32, word: u16| (cost >= STRANDED) & (word & CLOSED == 0);
    if !block
        .nodes()
        .iter()
        .zip(words)
        .fold(false, |any, (&cost, &word)| any | is_cut_off(cost, word))
    {
        return UNREACHED;
    }
    let (corner, goals) = (task.lattice().corner(tile), &task.request.goals);
    let lures = goals
        .iter()
        .step_by(goals.len() / MAX_LURES + 1)
        .map(|goal| lure(task.lattice(), goal));
    let nearest = lures
        .clone()
        .map(|lure| lure.distance(corner.as_vec2() + 7.5))
        .fold(f32::INFINITY, f32::min);
    let mut least = UNREACHED;
    // No node is 11 from the middle of its tile.
    for lure in lures.filter(|lure| gap_to_tile(lure, corner) <= nearest + 11.0) {
        for ((cost, &word), node) in block
            .nodes_mut()
            .iter_mut()
            .zip(words)
            .zip(tile_nodes(corner))
        {
            if is_cut_off(*cost, word) {
                let pull = lure.distance(node.as_vec2()) * (LURE_STRENGTH * STRAIGHT as f32);
                let sown = STRANDED + (pull as u32).min(UNREACHED - STRANDED - STRANDED / 16);
                if sown < *cost {
                    (*cost, least) = (sown, least.min(sown));
                }
            }
        }
    }
    least
}
