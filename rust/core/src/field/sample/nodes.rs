//! Reads two nodes side by side for each lane, which takes hardly longer than reading one.

use fearless_simd::prelude::*;

use super::routes::Routes;
use crate::field::lattice::TILE;
use crate::field::solve::Anchors;
use crate::lanes::{Bits, Ints, Mask, set_bits};

const LAST_COLUMN: i32 = TILE as i32 - 1;
/// Fewer lanes on one route are sooner read singly.
const FEWEST_TOGETHER: u32 = 4;

/// One for each lane.
#[derive(Clone, Copy)]
pub struct Nodes<S: Simd> {
    pub costs: Bits<S>,
    pub anchors: Bits<S>,
}

/// Where the lanes of a vector read their nodes.
#[derive(Clone, Copy)]
pub struct Lattices<'a, S: Simd> {
    pub groups: &'a [u16],
    /// A bit for each lane that is on the first one's route.
    pub with_first: u64,
    pub stride: Ints<S>,
}

impl<S: Simd> Lattices<'_, S> {
    /// The node of each `wanted` lane, which lies in its lattice or touches it. Then the one in the
    /// column `beside` it, which means nothing if the two [`are_apart`].
    #[inline(always)]
    pub fn pairs(
        self,
        routes: &Routes,
        [x, y]: [Ints<S>; 2],
        beside: Ints<S>,
        wanted: Mask<S>,
    ) -> [Nodes<S>; 2] {
        const TILE_BITS: u32 = TILE.ilog2();
        const ANCHOR_BITS: u32 = Anchors::BITS as u32;
        let column = x & LAST_COLUMN;
        let left = (column + x.min(beside) - x).max(0).min(LAST_COLUMN - 1);
        let tiles: Bits<S> =
            (((y >> TILE_BITS) + 1) * self.stride + (x >> TILE_BITS) + 1).bitcast();
        let places: Bits<S> = ((y & LAST_COLUMN) << TILE_BITS | left).bitcast();
        let mut words = [tiles, places, tiles, places];
        let mut rest = wanted.to_bitmask();
        if (rest & self.with_first).count_ones() >= FEWEST_TOGETHER {
            let together = Mask::<S>::from_bitmask(x.token(), rest & self.with_first);
            words = routes
                .reader(self.groups[0])
                .pairs::<S>(tiles, places, together);
            rest &= !self.with_first;
        }
        if rest != 0 {
            words = read_singly::<S>(words, [tiles, places], rest, routes, self.groups);
        }
        let [left_cost, right_cost, low, high] = words;
        let shift = (places * (ANCHOR_BITS % 8)) & 7;
        let left_anchor = (low >> shift) & Anchors::MASK;
        let right_anchor =
            ((low >> ANCHOR_BITS | high << (u32::BITS - ANCHOR_BITS)) >> shift) & Anchors::MASK;
        let is_left = column.simd_eq(left);
        [
            Nodes {
                costs: is_left.select(left_cost, right_cost),
                anchors: is_left.select(left_anchor, right_anchor),
            },
            Nodes {
                costs: is_left.select(right_cost, left_cost),
                anchors: is_left.select(right_anchor, left_anchor),
            },
        ]
    }
}

/// `words`, with the `wanted` lanes as from `Reader::pair`.
#[inline(never)]
fn read_singly<S: Simd>(
    mut words: [Bits<S>; 4],
    [tiles, places]: [Bits<S>; 2],
    wanted: u64,
    routes: &Routes,
    groups: &[u16],
) -> [Bits<S>; 4] {
    for lane in set_bits(wanted) {
        let (tile, place) = (tiles[lane] as usize, places[lane] as u8);
        for (words, word) in words
            .iter_mut()
            .zip(routes.reader(groups[lane]).pair(tile, place))
        {
            words[lane] = word;
        }
    }
    words
}

/// Whether two columns lie in different tiles.
#[inline(always)]
pub fn are_apart<S: Simd>(x: Ints<S>, beside: Ints<S>) -> Mask<S> {
    ((x ^ beside) & !LAST_COLUMN).simd_ne(0)
}
