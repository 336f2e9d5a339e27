//! Reads a field's nodes.

use bytemuck::cast_slice;
use fearless_simd::prelude::*;
use glam::IVec2;

use super::store::{Anchors, Block, Slot};
use crate::field::lattice::{Anchor, TILE, TileId, place_of, tile_of};
use crate::lanes::{Bits, Mask, gather_near, gather_pairs};
use crate::prefetch::prefetch;

/// Which nodes are asked for early.
const ROWS_BELOW: usize = 2;
const LANES_A_TILE: usize = 4;

/// Looks up nodes that lie in the lattice or touch it.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(super) stride: usize,
    pub(super) slots: &'a [u32],
    pub(super) costs: &'a [Block],
    pub(super) anchors: &'a [Anchors],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn slot(&self, node: IVec2) -> Slot {
        self.slots[tile_of(node, self.stride)] as Slot
    }

    #[inline(always)]
    pub fn cost(&self, node: IVec2) -> u32 {
        self.costs[self.slot(node)].nodes()[place_of(node)]
    }

    #[inline]
    pub fn anchor(&self, node: IVec2) -> Anchor {
        Anchor(self.anchors[self.slot(node)].get(place_of(node)))
    }

    /// The costs from `node` to the end of its row of the tile, and their anchors if wanted.
    #[inline(always)]
    pub fn run(&self, node: IVec2, with_anchors: bool) -> (&'a [u32], [Anchor; TILE]) {
        let (slot, place) = (self.slot(node), place_of(node));
        let anchor = |lane| {
            Anchor(if with_anchors {
                self.anchors[slot].get(place + lane)
            } else {
                0
            })
        };
        (
            &self.costs[slot].0[place / TILE][place % TILE..],
            std::array::from_fn(anchor),
        )
    }

    /// The costs of a node and of the next in its row of the tile, and the words with their anchors.
    #[inline(always)]
    pub fn pair(&self, tile: TileId, place: u8) -> [u32; 4] {
        let slot = self.slots[tile] as Slot;
        let costs = &self.costs[slot].nodes()[place as usize..][..2];
        let [low, high] = self.anchors[slot].words(place);
        [costs[0], costs[1], low, high]
    }

    /// [`Self::pair`] for each `wanted` lane.
    #[inline(always)]
    pub fn pairs<S: Simd>(&self, tiles: Bits<S>, places: Bits<S>, wanted: Mask<S>) -> [Bits<S>; 4] {
        let slots = gather_near::<S>(self.slots, tiles, wanted);
        let costs = slots * size_of::<Block>() as u32 + places * 4;
        let anchors = slots * size_of::<Anchors>() as u32 + ((places * Anchors::BITS as u32) >> 3);
        // The crowd comes from the top down, and lanes near each other share a tile.
        for lane in (0..Bits::<S>::LEN).step_by(LANES_A_TILE) {
            let below =
                |offset: u32, tile_size: usize| offset as usize + ROWS_BELOW * tile_size / TILE;
            prefetch::<u8>(
                cast_slice(self.costs),
                below(costs[lane], size_of::<Block>()),
                1,
            );
            prefetch::<u8>(
                cast_slice(self.anchors),
                below(anchors[lane], size_of::<Anchors>()),
                1,
            );
        }
        let [first, second] = gather_pairs::<S>(cast_slice(self.costs), costs);
        let [low, high] = gather_pairs::<S>(cast_slice(self.anchors), anchors);
        [first, second, low, high]
    }
}
