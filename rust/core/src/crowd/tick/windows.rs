//! Finds, for each vector of agents in a chunk, the first window of rows that holds its neighbours.
//!
//! Both the agents and the strip beside them are in order of x, so sliding one window along that
//! strip brings every lane past its own neighbours, with plain loads and no sum across lanes.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::super::index::COLUMNS_A_REACH;
use super::CHUNK;
use crate::lanes::{Ints, Mask, load};
use crate::seek::seek;

/// An agent looks at no more than this many of one strip. A sound crowd never has so many there,
/// but thousands spawned on one point would otherwise take quadratic time.
const MOST_A_STRIP: usize = 32;
/// Above, its own, and below.
pub const STRIPS: usize = 3;
const OWN_STRIP: usize = 1;
/// With the narrowest vectors.
const MOST_VECTORS: usize = CHUNK / 4;

/// Where each lane's neighbours in one strip are.
#[derive(Clone, Copy)]
pub struct Candidates<'a, S: Simd> {
    keys: &'a [i32],
    /// Their keys are above the first of these, and up to the second.
    before: Ints<S>,
    last: Ints<S>,
    /// In its own strip it looks at the nearest rows, up to this window, instead of the first.
    last_window: Option<usize>,
}

impl<S: Simd> Candidates<'_, S> {
    /// The lanes that have a candidate in the window at `start`, or before it.
    #[inline(always)]
    pub fn have_begun(self, start: usize) -> Mask<S> {
        self.keys_at(start).simd_gt(self.before)
    }

    /// The lanes that have a candidate in the window at `start`, or after it.
    #[inline(always)]
    pub fn are_unfinished(self, start: usize) -> Mask<S> {
        let wants_more = match self.last_window {
            Some(last) => Mask::<S>::splat(self.last.token(), start <= last),
            None => self.keys_at(start - MOST_A_STRIP).simd_le(self.before),
        };
        wants_more & self.keys_at(start).simd_le(self.last)
    }

    #[inline(always)]
    fn keys_at(self, start: usize) -> Ints<S> {
        load(self.last.token(), self.keys, start)
    }
}

/// The sorted keys, as one chunk sees them.
#[derive(Clone, Copy)]
pub struct Strips<'a> {
    /// Indexed as the snapshot's view is.
    keys: &'a [i32],
    pitch: i32,
    /// Lanes of padding take this key.
    last_key: i32,
}

impl<'a> Strips<'a> {
    /// For the vector from row `at`.
    #[inline(always)]
    pub fn candidates<S: Simd>(self, simd: S, at: usize, strip: usize) -> Candidates<'a, S> {
        let own = load::<S, Ints<S>>(simd, self.keys, at).min(self.last_key);
        let shift = (strip as i32 - OWN_STRIP as i32) * self.pitch;
        Candidates {
            keys: self.keys,
            before: own + (shift - COLUMNS_A_REACH - 1),
            last: own + (shift + COLUMNS_A_REACH),
            last_window: (strip == OWN_STRIP).then_some(at + MOST_A_STRIP / 2),
        }
    }
}

pub struct Windows<'a> {
    pub strips: Strips<'a>,
    first_row: usize,
    starts: [[u32; MOST_VECTORS]; STRIPS],
}

impl<'a> Windows<'a> {
    #[inline(always)]
    pub fn find<S: Simd>(simd: S, keys: &'a [i32], pitch: i32, rows: Range<usize>) -> Self {
        let last_key = keys[rows.end - 1];
        let strips = Strips {
            keys,
            pitch,
            last_key,
        };
        let mut starts = [[0; MOST_VECTORS]; STRIPS];
        let vectors = rows.clone().step_by(Ints::<S>::LEN);
        let mut cursors = [rows.start; STRIPS];
        for (vector, at) in vectors.clone().enumerate() {
            for (strip, cursor) in cursors.iter_mut().enumerate() {
                let first = strips.candidates(simd, at, strip).before[0] + 1;
                *cursor = if vector == 0 {
                    seek(keys, at, first)
                } else {
                    seek_on(simd, keys, *cursor, first)
                };
                starts[strip][vector] = *cursor as u32;
            }
        }
        // That is where the first lane's candidates begin. Another's are less than a vector farther
        // back. Each step of that search waits for the one before it, so all take a step in turn.
        for (strip, starts) in starts.iter_mut().enumerate() {
            for stride in (0..Ints::<S>::LEN.ilog2()).rev().map(|power| 1 << power) {
                for (start, at) in starts.iter_mut().zip(vectors.clone()) {
                    let begun = strips
                        .candidates(simd, at, strip)
                        .have_begun((*start - stride) as usize);
                    *start -= select_unpredictable(begun.any_true(), stride, 0);
                }
            }
        }
        Self {
            strips,
            first_row: rows.start,
            starts,
        }
    }

    /// Where the first window begins in each strip, for the vector from row `at`.
    #[inline(always)]
    pub fn first<S: Simd>(&self, at: usize) -> [usize; STRIPS] {
        let vector = (at - self.first_row) / Ints::<S>::LEN;
        let mut starts = self.starts.each_ref().map(|starts| starts[vector] as usize);
        starts[OWN_STRIP] = starts[OWN_STRIP].max(at - MOST_A_STRIP / 2);
        starts
    }
}

/// As [`seek`], for a row that is usually a vector on from `cursor`, and never before it.
#[inline(always)]
fn seek_on<S: Simd>(simd: S, keys: &[i32], cursor: usize, key: i32) -> usize {
    if keys[cursor + 2 * Ints::<S>::LEN] < key {
        return seek(keys, cursor, key);
    }
    let near: Ints<S> = load(simd, keys, cursor);
    let far: Ints<S> = load(simd, keys, cursor + Ints::<S>::LEN);
    let passed = near.simd_lt(key).to_bitmask() << 32 | far.simd_lt(key).to_bitmask();
    cursor + passed.count_ones() as usize
}
