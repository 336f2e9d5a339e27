//! Carries anchors from tile to tile, outwards from wherever costs have changed.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::store::{Anchors, Block, Slot};
use super::sweep::{self, Line, each_pair, load};
use super::{AIMED, CHANGED, Solve, Stage, TO_AIM, Task, UNREACHED, sight};
use crate::field::lattice::{Anchor, TILE, TileId};
use crate::field::patch::{FRAMED, Patch};

impl Solve {
    /// Brings the anchors up to date with the costs.
    pub fn aim(&mut self, task: Task) {
        if self.store.anchors.len() < self.store.costs.len() {
            self.store.make_room_for_anchors();
        }
        if self.changed.is_empty() {
            return;
        }
        let all_changed = self.changed.len() + 1 == self.store.tiles.len();
        while let Some(slot) = self.changed.pop() {
            let tile = &mut self.store.tiles[slot as Slot];
            tile.flags &= !CHANGED;
            let id = tile.id as TileId;
            if all_changed {
                self.ask_to_aim(id);
            } else {
                self.store
                    .around(id)
                    .into_iter()
                    .flatten()
                    .for_each(|tile| self.ask_to_aim(tile));
            }
        }
        let (mut blocks, mut room) = ([Block::UNREACHED; 2], None);
        dispatch!(task.simd, simd => {
            while let Some(slot) = self.chores.pop() {
                self.aim_tile(simd, &task, slot, &mut blocks, &mut room);
            }
        });
    }

    #[inline(never)]
    fn ask_to_aim(&mut self, tile: TileId) {
        let slot = self.store.slot(tile);
        if slot != 0 && self.mark(slot, TO_AIM) {
            self.chores.push(self.store.tiles[slot].entered, slot);
        }
    }

    #[inline(always)]
    fn aim_tile<S: Simd>(
        &mut self,
        simd: S,
        task: &Task,
        slot: Slot,
        [rows, columns]: &mut [Block; 2],
        room: &mut Option<Patch>,
    ) {
        let is_first = self.mark(slot, AIMED);
        self.store.tiles[slot].flags &= !TO_AIM;
        let id = self.store.tiles[slot].id as TileId;
        let (corner, patch) = (task.lattice().corner(id), task.patch(id, room));
        let (costs, cost_frame) = (&self.store.costs[slot], self.store.cost_frame(id));
        sight::choose_steps(simd, costs, &cost_frame, patch, corner, rows);
        if !task.ends.beyond.is_empty() && self.stage != Stage::Fleeing {
            task.ends.exits(task.lattice(), corner, |place, cost, end| {
                if costs.nodes()[place] == cost {
                    rows.nodes_mut()[place] = Anchor::new(end).0;
                }
            });
        }
        let frame = self.store.frame(id, &self.store.anchors, Anchors::get);
        sight::find_anchors(simd, rows, columns, &frame, corner);

        // A neighbour needs aiming again if it steps to a node whose anchor has changed.
        let (old, around) = (&self.store.anchors[slot], self.store.around(id));
        let mut followers = [0; 8];
        let mut count = 0;
        let is_done = |tile: TileId| {
            self.store.tiles[self.store.slot(tile)].flags & (TO_AIM | AIMED) == AIMED
        };
        each_pair!(|axis, side| {
            let (row, column) = sweep::neighbour(axis, side);
            if is_done(around[row][column]) {
                let place = |lane: usize| [15 * side * TILE + lane, lane * TILE + 15 * side][axis];
                let outside = load(simd, &cost_frame[axis][side][1..]);
                let mut edge = [0; TILE];
                for (lane, cost) in edge.iter_mut().enumerate() {
                    let is_new = is_first || rows.nodes()[place(lane)] != old.get(place(lane));
                    *cost = if is_new {
                        costs.nodes()[place(lane)]
                    } else {
                        UNREACHED
                    };
                }
                let routes = sweep::routes_into(load(simd, &edge), patch, axis, side);
                if (routes.simd_le(outside) & outside.simd_lt(Line::splat(simd, UNREACHED)))
                    .any_true()
                {
                    followers[count] = around[row][column];
                    count += 1;
                }
            }
        });
        each_pair!(|row, column| {
            let (place, outside) = (
                15 * (row * TILE + column),
                cost_frame[0][row][column * (FRAMED - 1)],
            );
            let steps_here =
                (sweep::route_into_corner(costs, patch, row, column)..UNREACHED).contains(&outside);
            if steps_here
                && is_done(around[2 * row][2 * column])
                && (is_first || rows.nodes()[place] != old.get(place))
            {
                followers[count] = around[2 * row][2 * column];
                count += 1;
            }
        });
        self.store.anchors[slot].set(rows);
        for &tile in &followers[..count] {
            self.ask_to_aim(tile);
        }
    }
}
