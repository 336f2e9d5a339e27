//! Reads a node for each lane.
//!
//! Placing, fetching and using the nodes are separate steps, so that the fetches of several vectors
//! follow one another and wait for memory together.

use fearless_simd::prelude::*;

use super::routes::Routes;
use crate::field::lattice::TILE;
use crate::field::solve::Anchors;
use crate::lanes::{Bits, Ints, Mask, flag, set_bits};

/// One for each lane.
#[derive(Clone, Copy)]
pub struct Nodes<S: Simd> {
    /// The node's tile and its place there; once fetched, its cost and the word with its anchor.
    values: [Bits<S>; 2],
    /// Where in that word the anchor begins.
    shift: Bits<S>,
}

impl<S: Simd> Nodes<S> {
    /// The nodes lie in their lattices, or touch them.
    #[inline(always)]
    pub fn place([x, y]: [Ints<S>; 2], stride: Ints<S>) -> Self {
        const BITS: u32 = TILE.ilog2();
        let tiles = ((y >> BITS) + 1) * stride + (x >> BITS) + 1;
        let places: Bits<S> = ((y & (TILE as i32 - 1)) << BITS | (x & (TILE as i32 - 1))).bitcast();
        Self {
            values: [tiles.bitcast(), places],
            shift: (places * (Anchors::BITS as u32 % 8)) & 7,
        }
    }

    #[inline(always)]
    pub fn costs(self) -> Bits<S> {
        self.values[0]
    }

    #[inline(always)]
    pub fn anchors(self) -> Bits<S> {
        (self.values[1] >> self.shift) & Anchors::MASK
    }
}

/// Fetches the `wanted` lanes. The others come to mean nothing.
#[inline(always)]
pub fn fetch<S: Simd>(nodes: &mut [Nodes<S>], wanted: Mask<S>, routes: &Routes, leaders: Leaders) {
    match leaders {
        _ if !wanted.any_true() => {}
        Leaders::Shared(leader) => {
            let reader = routes.reader(leader);
            for Nodes { values, .. } in nodes {
                *values =
                    reader.raw_of_each::<S>(values[0] & flag::<S>(wanted, u32::MAX), values[1]);
            }
        }
        Leaders::Various(groups) => fetch_singly(nodes, wanted.to_bitmask(), routes, groups),
    }
}

#[inline(never)]
fn fetch_singly<S: Simd>(nodes: &mut [Nodes<S>], wanted: u64, routes: &Routes, groups: &[u16]) {
    for lane in set_bits(wanted) {
        let reader = routes.reader(groups[lane]);
        for Nodes {
            values: [first, second],
            ..
        } in &mut *nodes
        {
            [first[lane], second[lane]] = reader.raw(first[lane] as usize, second[lane] as u8);
        }
    }
}

/// Groups that are on the routes of a vector's lanes.
#[derive(Clone, Copy)]
pub enum Leaders<'a> {
    Shared(u16),
    Various(&'a [u16]),
}
