//! One field for one body: exact route costs, and the anchor that each node heads for.
//!
//! A wave spreads from the goals tile by tile, cheapest first, and may stop and go on at any time.
//! Every cost below the [`Solve::frontier`] is final, and so, after [`Solve::aim`], is its anchor.
//! Final values depend on the [`Task`] alone: never on the order of the work, on how much more was
//! done, or on whether they were repaired or built afresh.

mod aim;
mod far;
mod reader;
mod repair;
mod sight;
mod sow;
mod store;
mod sweep;
mod wave;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Level;
use glam::IVec2;

pub(super) use reader::Reader;
pub(super) use store::Anchors;
use store::{Slot, Store};

use super::lattice::{Lattice, STRAIGHT, TileId};
use super::layer::Land;
use super::patch::Patch;
use super::plan::{Ends, Request};

/// Marks a node whose cost is this or more, and is kept apart in 64 bits.
pub(super) const FAR: u32 = 900_000_000;
/// Costs from here up belong to nodes that are cut off, and lead as near to a goal as they can.
pub(super) const STRANDED: u32 = 1 << 30;
/// A wall, or a node that the wave has not come to. Any step can be added to it without overflow.
pub(super) const UNREACHED: u32 = 0x7ff0_0000;
/// Sampling looks at neighbours that cost up to this much more than an agent's own node.
pub(super) const MARGIN: u32 = 32 * STRAIGHT;

/// Tile flags, beside [`sweep::ROWS`] and [`sweep::COLUMNS`].
const CHANGED: u16 = 4;
const UNSWEPT: u16 = 8;
const TO_AIM: u16 = 16;
const AIMED: u16 = 32;
const TO_RAISE: u16 = 64;
const RAISED: u16 = 128;
/// Its costs did not agree with its patch when the repair began.
const UNSETTLED: u16 = 256;

#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub simd: Level,
    pub land: Land<'a>,
    pub request: &'a Request,
    pub ends: &'a Ends,
}

impl<'a> Task<'a> {
    #[inline(always)]
    fn lattice(&self) -> &'a Lattice {
        self.land.lattice()
    }

    /// The patch of `tile`, or a copy in `room` that includes congestion.
    #[inline(always)]
    fn patch<'b>(&self, tile: TileId, room: &'b mut Option<Patch>) -> &'b Patch
    where
        'a: 'b,
    {
        match self.request.congestion {
            None => self.land.patch(tile),
            Some(_) => self.congested_patch(tile, room),
        }
    }

    #[inline(never)]
    fn congested_patch<'b>(&self, tile: TileId, room: &'b mut Option<Patch>) -> &'b Patch
    where
        'a: 'b,
    {
        let (patch, lattice) = (self.land.patch(tile), self.lattice());
        let first = lattice.first + lattice.corner(tile) - 1;
        let crowds = self.request.congestion.as_ref();
        let Some(extra) = crowds.and_then(|(density, cost)| density.extra_costs(first, *cost))
        else {
            return patch;
        };
        let patch = room.insert(patch.clone());
        patch.add_costs(&extra);
        patch
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Unsown,
    Spreading,
    /// Cut-off nodes have been sown, but for those in [`Solve::unswept`].
    Swept,
    /// The costs have been turned round, and the wave enters no new tile.
    Fleeing,
}

/// Slots, cheapest first.
#[derive(Default)]
struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    #[inline]
    fn push(&mut self, cost: u32, slot: Slot) {
        self.0.push(Reverse(u64::from(cost) << 32 | slot as u64));
    }

    #[inline]
    fn peek(&self) -> Option<(u32, Slot)> {
        self.0
            .peek()
            .map(|&Reverse(entry)| ((entry >> 32) as u32, entry as u32 as Slot))
    }

    #[inline]
    fn pop(&mut self) -> Option<Slot> {
        self.0.pop().map(|Reverse(entry)| entry as u32 as Slot)
    }
}

#[derive(Default)]
pub(super) struct Solve {
    store: Store,
    stage: Stage,
    wave: Queue,
    /// The tiles to aim or to raise. Empty between calls.
    chores: Queue,
    /// The tiles whose costs have changed since they were aimed.
    changed: Vec<u32>,
    unswept: Vec<u32>,
    /// Whether the wave has met a cost of [`FAR`] and left it out.
    overflowed: bool,
    /// By slot. Empty unless some node is [`FAR`].
    far: Vec<[u64; 256]>,
}

impl Solve {
    pub fn restart(&mut self, lattice: &Lattice) {
        self.store.clear(lattice);
        (self.stage, self.overflowed) = (Stage::Unsown, false);
        self.wave.0.clear();
        self.chores.0.clear();
        self.changed.clear();
        self.unswept.clear();
        self.far = Vec::new();
    }

    #[inline]
    pub fn frontier(&self) -> u32 {
        let next_stage = match self.stage {
            Stage::Unsown => 0,
            Stage::Fleeing => u32::MAX,
            _ if self.overflowed => FAR,
            Stage::Swept if self.unswept.is_empty() => u32::MAX,
            Stage::Swept | Stage::Spreading => STRANDED,
        };
        self.wave
            .peek()
            .map_or(next_stage, |(cost, _)| cost.min(next_stage))
    }

    /// Makes every cost below `limit` final.
    pub fn extend_to(&mut self, task: Task, limit: u32) {
        while self.frontier() < limit {
            match self.frontier() {
                _ if self.stage == Stage::Unsown => self.sow(task),
                FAR if self.overflowed => self.reach_far_nodes(task),
                STRANDED if self.stage == Stage::Spreading || !self.unswept.is_empty() => {
                    self.sow_stranded(task)
                }
                _ => self.spread(task, limit),
            }
        }
    }

    /// Makes the open `node` and its neighbours final, unless they cost `limit` or more.
    pub fn extend_over(&mut self, task: Task, node: IVec2, limit: u32) {
        loop {
            let (frontier, cost) = (self.frontier(), self.reader().cost(node));
            if frontier > cost + MARGIN || frontier >= limit {
                return;
            }
            // Growing by a share keeps the number of rounds small, and the waste bounded.
            let gone = if frontier < STRANDED { frontier } else { 0 };
            let stage_end = if frontier < STRANDED { STRANDED } else { limit };
            self.extend_to(
                task,
                (frontier + gone / 8 + MARGIN).min(stage_end).min(limit),
            );
        }
    }

    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        self.store.reader()
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes() + size_of_val(&self.far[..])
    }

    /// Sets `flag` on a tile, and returns whether it was clear.
    #[inline]
    fn mark(&mut self, slot: Slot, flag: u16) -> bool {
        let flags = &mut self.store.tiles[slot].flags;
        std::mem::replace(flags, *flags | flag) & flag == 0
    }

    #[inline]
    fn note_change(&mut self, slot: Slot) {
        if self.mark(slot, CHANGED) {
            self.changed.push(slot as u32);
        }
    }

    /// Has the wave come to a tile, whose costs can fall no lower than `cost`.
    #[inline]
    fn wake(&mut self, slot: Slot, cost: u32, passes: u16) {
        let tile = &mut self.store.tiles[slot];
        tile.flags |= passes;
        if cost < tile.queued {
            tile.queued = cost;
            self.wave.push(cost, slot);
        }
    }
}
