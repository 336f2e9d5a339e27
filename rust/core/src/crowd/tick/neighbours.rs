//! Lists the neighbours of a vector of agents in rounds: each lane's first, then its second, and so on.
//!
//! A window holds a neighbour for few of the lanes, while a round holds one for nearly all. Each lane
//! gets those of its own tier in row order, and then those that it is linked to.

use fearless_simd::prelude::*;

use super::contacts::Reach;
use super::links::{Cursors, Links};
use super::snapshot::View;
use super::windows::{STRIPS, Strips, Windows};
use crate::lanes::quads::Picks;
use crate::lanes::{Bits, Floats, Ints, Vectors, load};

/// Windows are sifted this many at a time, with a bit for each.
const PIECE: usize = u32::BITS as usize;
pub const MOST_ROUNDS: usize = STRIPS * PIECE;

/// What is left to list for one vector.
pub struct Neighbours<'a, S: Simd> {
    view: &'a View<'a>,
    strips: Strips<'a>,
    reach: Reach<S>,
    at: usize,
    /// The next window of each strip, and how many strips have none left.
    next: [usize; STRIPS],
    sifted: usize,
    links: Option<Cursors<'a, S>>,
}

/// Neighbours in up to [`PIECE`] windows of one strip.
#[derive(Clone, Copy)]
struct Piece<S: Simd> {
    /// For each lane, a bit for each window in which it has one.
    hits: Bits<S>,
    first_window: u32,
}

impl<'a, S: Simd> Neighbours<'a, S> {
    /// For the vector from row `at` of the view.
    #[inline(always)]
    pub fn new(
        simd: S,
        view: &'a View,
        windows: &'a Windows,
        links: &'a Links,
        reach: Reach<S>,
        at: usize,
    ) -> Self {
        Self {
            view,
            strips: windows.strips,
            reach,
            at,
            next: windows.first::<S>(at),
            sifted: 0,
            links: links.cursors(simd, at),
        }
    }

    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        self.sifted == STRIPS && self.links.is_none()
    }

    /// Writes the next rounds, and returns how many. A lane with nobody in a round has its `own` row.
    #[inline(always)]
    pub fn list(&mut self, own: Bits<S>, rounds: &mut [Picks<S>; MOST_ROUNDS]) -> usize {
        let simd = own.token();
        let above = self.sift(simd, 0);
        let beside = self.sift(simd, 1);
        let below = self.sift(simd, 2);
        let mut pieces = [above, beside, below];
        let mut count = 0;
        while count < MOST_ROUNDS
            && !(pieces[0].hits | pieces[1].hits | pieces[2].hits)
                .simd_eq(0)
                .all_true()
        {
            rounds[count] = Picks::new(take_first(&mut pieces, own, self.at));
            count += 1;
        }
        if self.sifted == STRIPS
            && let Some(links) = &mut self.links
        {
            let mut round = 0;
            while round < MOST_ROUNDS && !links.is_finished() {
                let listed = if round < count {
                    rounds[round].rows()
                } else {
                    own
                };
                rounds[round] = Picks::new(links.take(listed.simd_eq(own), listed));
                round += 1;
            }
            count = count.max(round);
            self.links.take_if(
                #[inline(always)]
                |links| links.is_finished(),
            );
        }
        count
    }

    /// Finds nobody while an earlier strip has windows left.
    #[inline(always)]
    fn sift(&mut self, simd: S, strip: usize) -> Piece<S> {
        let (view, candidates) = (self.view, self.strips.candidates(simd, self.at, strip));
        let first_window = self.next[strip] as u32;
        let (mut hits, mut bit) = (Bits::<S>::splat(simd, 0), Bits::<S>::splat(simd, 1));
        if self.sifted == strip {
            for start in self.next[strip]..self.next[strip] + PIECE {
                let unfinished = candidates.are_unfinished(start);
                if !unfinished.any_true() {
                    self.sifted += 1;
                    break;
                }
                let position = Vectors::load(simd, view.x, view.y, start);
                let near = unfinished
                    & candidates.have_begun(start)
                    & self.reach.touches(position, load(simd, view.radius, start));
                hits = near.select(hits | bit, hits);
                bit += bit;
            }
            self.next[strip] += PIECE;
        }
        let itself = 1_u32.unbounded_shl((self.at as u32).wrapping_sub(first_window));
        Piece {
            hits: hits & !itself,
            first_window,
        }
    }
}

/// Takes each lane's first hit out of `pieces`, and returns its row.
#[inline(always)]
fn take_first<S: Simd>(pieces: &mut [Piece<S>; STRIPS], own: Bits<S>, at: usize) -> Bits<S> {
    const EXPONENT_OF_ONE: u32 = 127;
    let simd = own.token();
    let (mut bit, mut window) = (Bits::<S>::splat(simd, 0), Bits::<S>::splat(simd, 0));
    for piece in pieces {
        let is_wanting = bit.simd_eq(0);
        let rest = is_wanting.select(piece.hits & (piece.hits - 1), piece.hits);
        bit |= piece.hits ^ rest;
        let offset = piece.first_window.wrapping_sub(at as u32 + EXPONENT_OF_ONE);
        window = is_wanting.select(Bits::<S>::splat(simd, offset), window);
        piece.hits = rest;
    }
    // The exponent of a power of two is the place of its bit.
    let exponent = bit.bitcast::<Ints<S>>().to_float::<Floats<S>>().to_bits() >> 23 & 0xff;
    bit.simd_eq(0).select(own, own + window + exponent)
}
