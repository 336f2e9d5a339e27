//! Mends a field after terrain edits.
//!
//! First every cost that has lost its route is forgotten, tile by tile outwards from the edits.
//! What remains can only be too high, so the ordinary wave finishes the job.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::sow::{sow_ends, sow_lures};
use super::store::{Block, Slot};
use super::sweep::{self, COLUMNS, Line, ROWS, each_pair, load};
use super::{RAISED, STRANDED, Solve, Stage, TO_RAISE, Task, UNREACHED, UNSETTLED, UNSWEPT};
use crate::field::lattice::TileId;
use crate::field::patch::{FRAMED, Patch};

impl Solve {
    /// `edited` lists each tile whose patch has changed. The ends must be as they were.
    pub fn repair(&mut self, task: Task, edited: &[TileId]) {
        // Past this, starting afresh is quicker.
        let mut budget = self.store.tiles.len() / 3 + 8;
        let is_simple = matches!(self.stage, Stage::Spreading | Stage::Swept)
            && !self.overflowed
            && self.far.is_empty();
        if !is_simple {
            return self.restart(task.lattice());
        }
        let first_raised = self.unswept.len();
        for &tile in edited {
            let touches_wave = || {
                self.store
                    .around(tile)
                    .as_flattened()
                    .iter()
                    .any(|&tile| self.store.slot(tile) != 0)
            };
            if self.stage == Stage::Swept || touches_wave() {
                let slot = self.store.slot_or_add(tile);
                self.mark(slot, UNSETTLED);
                self.ask_to_raise(slot, self.store.tiles[slot].entered);
            } else {
                self.sow_tile(task, tile, sow_ends);
            }
        }
        let mut room = None;
        dispatch!(task.simd, simd => {
            while budget > 0 && let Some(slot) = self.chores.pop() {
                budget -= 1;
                self.raise(simd, &task, slot, &mut room);
            }
        });
        if self.chores.peek().is_some() {
            return self.restart(task.lattice());
        }
        // The list of unswept tiles has served to collect the raised ones.
        let mut kept = first_raised;
        for index in first_raised..self.unswept.len() {
            let slot = self.unswept[index] as Slot;
            self.refill(task, slot);
            if self.stage == Stage::Swept && self.mark(slot, UNSWEPT) {
                self.unswept[kept] = slot as u32;
                kept += 1;
            }
        }
        self.unswept.truncate(kept);
    }

    fn ask_to_raise(&mut self, slot: Slot, cost: u32) {
        if self.mark(slot, TO_RAISE) {
            self.chores.push(cost, slot);
        }
        if self.store.tiles[slot].queued != u32::MAX {
            self.mark(slot, UNSETTLED);
        }
        if self.mark(slot, RAISED) {
            self.unswept.push(slot as u32);
        }
    }

    /// Forgets the costs in a tile that its surroundings no longer bear out. A route only ever
    /// leans on lower costs, so two tiles cannot keep each other's stale costs alive.
    #[inline(always)]
    fn raise<S: Simd>(&mut self, simd: S, task: &Task, slot: Slot, room: &mut Option<Patch>) {
        self.store.tiles[slot].flags &= !TO_RAISE;
        let id = self.store.tiles[slot].id as TileId;
        let (frame, patch) = (self.store.cost_frame(id), task.patch(id, room));
        let (mut fresh, mut columns) = (Block::UNREACHED, Block::UNREACHED);
        sow_ends(*task, id, &mut fresh);
        let rows = &mut self.store.costs[slot];
        if rows.nodes().iter().fold(false, |any, cost| {
            any | (STRANDED..UNREACHED).contains(cost)
        }) {
            sow_lures(*task, id, &mut fresh);
        }
        sweep::settle(
            simd,
            [&mut fresh, &mut columns],
            &frame,
            patch,
            ROWS | COLUMNS,
        );

        // `fresh` becomes the costs that were forgotten.
        let unreached = Line::splat(simd, UNREACHED);
        for (kept, fresh) in rows.0.iter_mut().zip(&mut fresh.0) {
            let old = load(simd, kept);
            let lost = load(simd, fresh).simd_gt(old);
            lost.select(unreached, old).store_slice(kept);
            lost.select(old, unreached).store_slice(fresh);
        }
        sweep::transpose(simd, &fresh, &mut columns);

        // In an unsettled tile, a cost may have been kept for a route through forgotten nodes.
        let is_unsettled =
            |solve: &Self, slot: Slot| solve.store.tiles[slot].flags & UNSETTLED != 0;
        let around = self.store.around(id);
        each_pair!(|axis, side| {
            let edge = load(simd, &[&fresh, &columns][axis].0[15 * side]);
            let (routes, outside) = (
                sweep::routes_into(edge, patch, axis, side),
                load(simd, &frame[axis][side][1..]),
            );
            let (row, column) = sweep::neighbour(axis, side);
            let neighbour = self.store.slot(around[row][column]);
            let leans_here = if is_unsettled(self, neighbour) {
                routes.simd_lt(unreached)
            } else {
                routes.simd_le(outside) & outside.simd_lt(unreached)
            };
            if leans_here.any_true() {
                self.ask_to_raise(neighbour, edge.reduce_min());
            }
        });
        each_pair!(|row, column| {
            let route = sweep::route_into_corner(&fresh, patch, row, column);
            let neighbour = self.store.slot(around[2 * row][2 * column]);
            let leans_here = (route..UNREACHED).contains(&frame[0][row][column * (FRAMED - 1)]);
            if leans_here || (route < UNREACHED && is_unsettled(self, neighbour)) {
                self.ask_to_raise(neighbour, route);
            }
        });
    }

    /// Has the wave come back to a tile that was raised.
    fn refill(&mut self, task: Task, slot: Slot) {
        self.store.tiles[slot].flags &= !(RAISED | UNSETTLED);
        let id = self.store.tiles[slot].id as TileId;
        sow_ends(task, id, &mut self.store.costs[slot]);
        let frame = self.store.cost_frame(id);
        let least = |costs: &[u32]| costs.iter().fold(UNREACHED, |least, &cost| least.min(cost));
        let least =
            least(frame.as_flattened().as_flattened()).min(least(self.store.costs[slot].nodes()));
        self.note_change(slot);
        if least < UNREACHED {
            self.wake(slot, least, ROWS | COLUMNS);
        }
    }
}
