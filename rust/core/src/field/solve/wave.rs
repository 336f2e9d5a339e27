//! Spreads the wave from tile to tile.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::store::{Block, Slot};
use super::sweep::{self, COLUMNS, Line, ROWS, each_pair, load};
use super::{FAR, STRANDED, Solve, Stage, Task, UNREACHED};
use crate::field::lattice::TileId;
use crate::field::patch::{FRAMED, Patch};

impl Solve {
    /// Visits tiles until the frontier reaches `limit`, or another stage must come first.
    pub(super) fn spread(&mut self, task: Task, limit: u32) {
        let limit = if self.frontier() < STRANDED {
            limit.min(STRANDED)
        } else {
            limit
        };
        let (mut columns, mut room) = (Block::UNREACHED, None);
        dispatch!(task.simd, simd => {
            while let Some((cost, slot)) = self.wave.peek() && cost < limit {
                self.wave.pop();
                if self.store.tiles[slot].queued == cost {
                    self.visit(simd, &task, slot, &mut columns, &mut room);
                }
            }
        });
    }

    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        task: &Task,
        slot: Slot,
        columns: &mut Block,
        room: &mut Option<Patch>,
    ) {
        let tile = &mut self.store.tiles[slot];
        let (id, due) = (tile.id as TileId, tile.flags & (ROWS | COLUMNS));
        tile.entered = std::mem::replace(&mut tile.queued, u32::MAX);
        tile.flags ^= due;
        let (frame, patch) = (self.store.cost_frame(id), task.patch(id, room));
        let rows = &mut self.store.costs[slot];
        if !sweep::settle(simd, [&mut *rows, &mut *columns], &frame, patch, due)
            && due != ROWS | COLUMNS
        {
            return;
        }
        if any_far(simd, rows) && self.far.is_empty() {
            self.overflowed = true;
            forget_far(rows);
            forget_far(columns);
        }

        let around = self.store.around(id);
        let mut offers = [(0, 0, 0); 8];
        let mut count = 0;
        let rows = &self.store.costs[slot];
        each_pair!(|axis, side| {
            let edge = load(simd, &[rows, &*columns][axis].0[15 * side]);
            let routes = sweep::routes_into(edge, patch, axis, side);
            let better = routes.simd_lt(load(simd, &frame[axis][side][1..]));
            if better.any_true() {
                let (row, column) = sweep::neighbour(axis, side);
                offers[count] = (
                    around[row][column],
                    better
                        .select(routes, Line::splat(simd, UNREACHED))
                        .reduce_min(),
                    1 << axis,
                );
                count += 1;
            }
        });
        each_pair!(|row, column| {
            let route = sweep::route_into_corner(rows, patch, row, column);
            if route < frame[0][row][column * (FRAMED - 1)] {
                offers[count] = (around[2 * row][2 * column], route, ROWS);
                count += 1;
            }
        });
        self.note_change(slot);
        self.make_offers(&offers[..count]);
    }

    #[inline(never)]
    fn make_offers(&mut self, offers: &[(TileId, u32, u16)]) {
        for &(tile, cost, passes) in offers {
            if (FAR..STRANDED).contains(&cost) {
                self.overflowed = true;
            } else if self.stage != Stage::Fleeing || self.store.slot(tile) != 0 {
                let slot = self.store.slot_or_add(tile);
                self.wake(slot, cost, passes);
            }
        }
    }
}

#[inline(always)]
fn any_far<S: Simd>(simd: S, block: &Block) -> bool {
    let mut least = Line::splat(simd, u32::MAX);
    for line in &block.0 {
        least = least.min(load(simd, line) - FAR);
    }
    least.simd_lt(STRANDED - FAR).any_true()
}

#[cold]
fn forget_far(block: &mut Block) {
    for cost in block
        .nodes_mut()
        .iter_mut()
        .filter(|cost| (FAR..STRANDED).contains(cost))
    {
        *cost = UNREACHED;
    }
}
