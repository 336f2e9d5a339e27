//! Finds, for each vector of agents in a chunk, the windows of rows that hold its neighbours.
//!
//! Both the agents and the strip beside them are in order of x, so sliding one window along that
//! strip brings every lane past its own neighbours, with plain loads and no sum across lanes.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::super::index::COLUMNS_A_REACH;
use super::CHUNK;
use crate::lanes::{Ints, Mask, load};

/// An agent looks at no more than this many of one strip. A sound crowd never has so many there,
/// but thousands spawned on one point would otherwise take quadratic time.
pub const MOST_A_STRIP: usize = 32;
/// Above, its own, and below.
pub const STRIPS: usize = 3;
const OWN_STRIP: usize = 1;
/// With the narrowest vectors.
const MOST_VECTORS: usize = CHUNK / 4;

/// The keys that each lane's neighbours in one strip lie between.
#[derive(Clone, Copy)]
pub struct KeyRange<S: Simd> {
    before: Ints<S>,
    last: Ints<S>,
    /// A lane has seen enough once the key [`MOST_A_STRIP`] rows back is past this.
    enough: Ints<S>,
}

impl<S: Simd> KeyRange<S> {
    /// Lanes of padding, whose key is the greatest there is, get an empty range.
    #[inline(always)]
    fn new(own: Ints<S>, pitch: i32, strip: usize) -> Self {
        let never = Ints::<S>::splat(own.token(), i32::MAX);
        let live = own.simd_ne(never);
        let centre = own + (strip as i32 - OWN_STRIP as i32) * pitch;
        let before = live.select(centre - (COLUMNS_A_REACH + 1), never);
        Self {
            before,
            last: live.select(centre + COLUMNS_A_REACH, !never),
            // In its own strip it looks at the nearest rows instead of the first.
            enough: if strip == OWN_STRIP { never } else { before },
        }
    }

    /// The lanes for which the window at `start` holds a candidate.
    #[inline(always)]
    pub fn matches(self, keys: &[i32], start: usize) -> Mask<S> {
        self.has_begun(keys, start) & self.is_unfinished(keys, start)
    }

    #[inline(always)]
    fn has_begun(self, keys: &[i32], start: usize) -> Mask<S> {
        load::<S, Ints<S>>(self.before.token(), keys, start).simd_gt(self.before)
    }

    #[inline(always)]
    fn is_unfinished(self, keys: &[i32], start: usize) -> Mask<S> {
        let simd = self.before.token();
        load::<S, Ints<S>>(simd, keys, start).simd_le(self.last)
            & load::<S, Ints<S>>(simd, keys, start - MOST_A_STRIP).simd_le(self.enough)
    }
}

pub struct Windows<'a> {
    /// Indexed as the snapshot's view is.
    pub keys: &'a [i32],
    pitch: i32,
    pub rows: Range<usize>,
    starts: [[u32; STRIPS]; MOST_VECTORS],
    ends: [[u32; STRIPS]; MOST_VECTORS],
}

impl<'a> Windows<'a> {
    /// Each step of each search waits long for the one before it, so all vectors take a step in turn.
    #[inline(always)]
    pub fn find<S: Simd>(simd: S, keys: &'a [i32], pitch: i32, rows: Range<usize>) -> Self {
        let mut windows = Self {
            keys,
            pitch,
            rows: rows.clone(),
            starts: [[0; STRIPS]; MOST_VECTORS],
            ends: [[0; STRIPS]; MOST_VECTORS],
        };
        let vectors = rows.step_by(Ints::<S>::LEN).enumerate();
        windows.start_at_first_lanes(simd, vectors.clone());
        // Another lane's first candidate is less than a vector farther back.
        for stride in (0..Ints::<S>::LEN.ilog2()).rev().map(|power| 1 << power) {
            for (vector, at) in vectors.clone() {
                for strip in 0..STRIPS {
                    let start = windows.starts[vector][strip] as usize;
                    let begun = windows
                        .key_range(simd, at, strip)
                        .has_begun(keys, start - stride);
                    windows.starts[vector][strip] -= stride as u32 * u32::from(begun.any_true());
                }
            }
        }
        windows.find_ends(simd, vectors);
        windows
    }

    /// The starts of the windows, for the vector from row `at`.
    #[inline(always)]
    pub fn of<S: Simd>(&self, at: usize, strip: usize) -> Range<usize> {
        let vector = (at - self.rows.start) / Ints::<S>::LEN;
        self.starts[vector][strip] as usize..self.ends[vector][strip] as usize
    }

    #[inline(always)]
    pub fn key_range<S: Simd>(&self, simd: S, at: usize, strip: usize) -> KeyRange<S> {
        KeyRange::new(load(simd, self.keys, at), self.pitch, strip)
    }

    #[inline(always)]
    fn start_at_first_lanes<S: Simd>(
        &mut self,
        simd: S,
        vectors: impl Iterator<Item = (usize, usize)>,
    ) {
        let keys = self.keys;
        let mut cursors = [0; STRIPS];
        for (vector, at) in vectors {
            for (strip, cursor) in cursors.iter_mut().enumerate() {
                let before = self.key_range(simd, at, strip).before[0];
                if keys[*cursor + 2 * Ints::<S>::LEN] <= before {
                    *cursor = super::super::index::seek(keys, *cursor, before + 1);
                } else {
                    let near: Ints<S> = load(simd, keys, *cursor);
                    let far: Ints<S> = load(simd, keys, *cursor + Ints::<S>::LEN);
                    let passed =
                        near.simd_le(before).to_bitmask() << 32 | far.simd_le(before).to_bitmask();
                    *cursor += passed.count_ones() as usize;
                }
                self.starts[vector][strip] = *cursor as u32;
            }
        }
    }

    #[inline(always)]
    fn find_ends<S: Simd>(
        &mut self,
        simd: S,
        vectors: impl Iterator<Item = (usize, usize)> + Clone,
    ) {
        const LEAP: usize = 16;
        for (vector, at) in vectors.clone() {
            let own = &mut self.starts[vector][OWN_STRIP];
            *own = (*own).max((at - MOST_A_STRIP / 2) as u32);
            for strip in 0..STRIPS {
                let range = self.key_range(simd, at, strip);
                let limit = if strip == OWN_STRIP {
                    at + MOST_A_STRIP / 2
                } else {
                    usize::MAX
                };
                let mut end = self.starts[vector][strip] as usize;
                while end < limit && range.is_unfinished(self.keys, end + LEAP - 1).any_true() {
                    end += LEAP;
                }
                self.ends[vector][strip] = end as u32;
            }
        }
        for stride in (0..LEAP.ilog2()).rev().map(|power| 1 << power) {
            for (vector, at) in vectors.clone() {
                for strip in 0..STRIPS {
                    let last = self.ends[vector][strip] as usize + stride - 1;
                    let unfinished = self
                        .key_range(simd, at, strip)
                        .is_unfinished(self.keys, last);
                    self.ends[vector][strip] += stride as u32 * u32::from(unfinished.any_true());
                }
            }
        }
        for (vector, at) in vectors {
            let own = &mut self.ends[vector][OWN_STRIP];
            *own = (*own).min((at + MOST_A_STRIP / 2 + 1) as u32);
        }
    }
}
