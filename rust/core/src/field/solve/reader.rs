//! Reads a field's nodes.

use bytemuck::cast_slice;
use fearless_simd::Simd;
use glam::IVec2;

use super::store::{Anchors, Block, Slot};
use crate::field::lattice::{Anchor, TILE, TileId, place_of, tile_of};
use crate::lanes::{Bits, gather};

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

    /// A node's cost, and the [`Anchors::word`] with its anchor.
    #[inline(always)]
    pub fn raw(&self, tile: TileId, place: u8) -> [u32; 2] {
        let slot = self.slots[tile] as Slot;
        [
            self.costs[slot].nodes()[place as usize],
            self.anchors[slot].word(place),
        ]
    }

    /// [`Self::raw`] for each lane.
    #[inline(always)]
    pub fn raw_of_each<S: Simd>(&self, tiles: Bits<S>, places: Bits<S>) -> [Bits<S>; 2] {
        let slots = gather::<S>(cast_slice(self.slots), tiles * 4);
        let costs = slots * size_of::<Block>() as u32 + places * 4;
        let anchors = slots * size_of::<Anchors>() as u32 + ((places * Anchors::BITS as u32) >> 3);
        [
            gather::<S>(cast_slice(self.costs), costs),
            gather::<S>(cast_slice(self.anchors), anchors),
        ]
    }
}
