//! Reads a field's nodes, singly or for 16 agents at once.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16, u32x16};
use glam::IVec2;

use super::store::{Anchors, Block, Slot};
use crate::field::lattice::{Anchor, TILE, place_of, tile_of};

use crate::prefetch::prefetch;

const LANES: usize = 16;
const ROWS_AHEAD: i32 = 3;
/// Fewer tiles than this are not worth fetching ahead.
const LARGE_FIELD: usize = 80;

/// The x and y of 16 nodes.
pub type Nodes<S> = [i32x16<S>; 2];
/// Their costs and their anchors.
pub type Values<S> = [u32x16<S>; 2];

/// Two by two nodes for each lane: costs and anchors, by row, with each lane's two side by side.
#[derive(Default)]
#[repr(C, align(64))]
struct Squares {
    costs: [[[u32; 2]; LANES]; 2],
    anchors: [[[u32; 2]; LANES]; 2],
}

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

    /// The values of the `wanted` nodes. Those of the others mean nothing.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, nodes: Nodes<S>, wanted: mask32x16<S>) -> Values<S> {
        let (tiles, places) = self.locate(nodes, wanted);
        let bits = places * Anchors::BITS as u32;
        let mut values = [[0; LANES]; 2];
        self.fetch(
            [tiles.as_array(), places.as_array(), (bits >> 3).as_array()],
            wanted.to_bitmask() as u16,
            &mut values,
        );
        let simd = tiles.token();
        [
            u32x16::from_slice(simd, &values[0]),
            (u32x16::from_slice(simd, &values[1]) >> (bits & 7)) & Anchors::MASK,
        ]
    }

    /// The values of the two by two nodes that begin with each `wanted` one, by row and column.
    #[inline(always)]
    pub fn gather_squares<S: Simd>(
        &self,
        nodes: Nodes<S>,
        wanted: mask32x16<S>,
    ) -> [[Values<S>; 2]; 2] {
        let (tiles, places) = self.locate(nodes, wanted);
        let straddles = (wanted & ((nodes[0] & 15).simd_eq(15) | (nodes[1] & 15).simd_eq(15)))
            .to_bitmask() as u16;
        let mut squares = Squares::default();
        self.fetch_squares(
            [tiles.as_array(), places.as_array()],
            wanted.to_bitmask() as u16,
            straddles,
            &mut squares,
        );
        let simd = tiles.token();
        let (top_costs, top_anchors) = (
            apart(simd, &squares.costs[0]),
            apart(simd, &squares.anchors[0]),
        );
        let (low_costs, low_anchors) = (
            apart(simd, &squares.costs[1]),
            apart(simd, &squares.anchors[1]),
        );
        [
            [
                [top_costs.0, top_anchors.0 & Anchors::MASK],
                [top_costs.1, top_anchors.1 & Anchors::MASK],
            ],
            [
                [low_costs.0, low_anchors.0 & Anchors::MASK],
                [low_costs.1, low_anchors.1 & Anchors::MASK],
            ],
        ]
    }

    /// Agents come row by row, and the tiles of a row lie anywhere in memory, so the processor cannot
    /// foresee the reads. This asks early for the nodes that the next rows of agents will need.
    #[inline(always)]
    pub fn look_ahead<S: Simd>(&self, [x, y]: Nodes<S>, wanted: mask32x16<S>) {
        if self.costs.len() < LARGE_FIELD {
            return;
        }
        let (tiles, places) = self.locate([x, y + ROWS_AHEAD], wanted);
        for lane in (0..LANES).step_by(3) {
            let (slot, place) = (
                self.slots[tiles.as_array()[lane] as usize] as Slot,
                places.as_array()[lane] as usize,
            );
            prefetch(self.costs[slot].nodes(), place, 1);
            prefetch(
                self.anchors[slot].bytes(),
                ((place | (TILE - 1)) + 1) * Anchors::BITS / 8,
                1,
            );
        }
    }

    /// Lanes that are not wanted get a tile that is never reached.
    #[inline(always)]
    fn locate<S: Simd>(&self, [x, y]: Nodes<S>, wanted: mask32x16<S>) -> (u32x16<S>, u32x16<S>) {
        let tiles = ((y >> 4) + 1) * self.stride as i32 + (x >> 4) + 1;
        (
            wanted
                .select(tiles, i32x16::splat(x.token(), 0))
                .cast_unsigned(),
            ((y & 15) << 4 | (x & 15)).cast_unsigned(),
        )
    }

    #[inline(never)]
    fn fetch(
        &self,
        [tiles, places, bytes]: [&[u32; LANES]; 3],
        lanes: u16,
        values: &mut [[u32; LANES]; 2],
    ) {
        let (slots, costs, anchors) = (self.slots, self.costs, &self.anchors[..self.costs.len()]);
        for lane in each_lane(lanes) {
            let slot = slots[tiles[lane] as usize] as Slot;
            values[0][lane] = costs[slot].nodes()[places[lane] as u8 as usize];
            values[1][lane] = anchors[slot].word(bytes[lane] as usize);
        }
    }

    #[inline(never)]
    fn fetch_squares(
        &self,
        [tiles, places]: [&[u32; LANES]; 2],
        lanes: u16,
        straddles: u16,
        squares: &mut Squares,
    ) {
        let (slots, costs, anchors) = (self.slots, self.costs, &self.anchors[..self.costs.len()]);
        // Lanes that straddle tiles get nonsense here, which costs less than telling them apart.
        for lane in each_lane(lanes) {
            let (slot, first) = (
                slots[tiles[lane] as usize] as Slot,
                (places[lane] as usize).min(TILE * (TILE - 1) - 2),
            );
            for (row, place) in [(0, first), (1, first + TILE)] {
                squares.costs[row][lane] = *costs[slot].nodes()[place..]
                    .first_chunk()
                    .expect("two are left");
                squares.anchors[row][lane] = anchors[slot].two(place);
            }
        }
        for lane in each_lane(straddles) {
            let (x, y) = (places[lane] as usize % TILE, places[lane] as usize / TILE);
            for (row, column) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let (x, y) = (x + column, y + row);
                let (slot, place) = (
                    slots[tiles[lane] as usize + x / TILE + y / TILE * self.stride] as Slot,
                    y % TILE * TILE + x % TILE,
                );
                squares.costs[row][lane][column] = costs[slot].nodes()[place];
                squares.anchors[row][lane][column] = anchors[slot].get(place);
            }
        }
    }
}

/// The places of the bits that are set.
#[inline(always)]
pub fn each_lane(mut lanes: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % LANES);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

#[inline(always)]
fn apart<S: Simd>(simd: S, pairs: &[[u32; 2]; LANES]) -> (u32x16<S>, u32x16<S>) {
    let (first, second) = pairs.as_flattened().split_at(LANES);
    u32x16::from_slice(simd, first).deinterleave(u32x16::from_slice(simd, second))
}
