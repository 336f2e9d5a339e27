//! Meets a vector of agents with their neighbours in the same tier.
//!
//! Both the agents and the strip beside them are in order of x, so sliding one window of rows along
//! that strip brings every lane past its own neighbours, with plain loads and no sum across lanes.

use fearless_simd::prelude::*;

use super::super::index::COLUMNS_A_REACH;
use super::contacts::{Bodies, Contacts};
use super::snapshot::View;
use crate::lanes::{Ints, Mask, Vectors, load};

/// An agent looks at no more than this many of one strip. A sound crowd never has so many there,
/// but thousands spawned on one point would otherwise take quadratic time.
const MOST_A_STRIP: i32 = 32;

pub struct Sweep<'a> {
    /// Indexed as the view is.
    keys: &'a [i32],
    pitch: i32,
    /// How far the search has come in the strips above, here and below.
    cursors: [usize; 3],
}

impl<'a> Sweep<'a> {
    /// For the agents from `first` on.
    #[inline(always)]
    pub fn new(keys: &'a [i32], pitch: i32, first: usize) -> Self {
        let cursors = [-pitch, 0, pitch].map(|offset| {
            keys.partition_point(|&key| key < keys[first] + offset - COLUMNS_A_REACH)
        });
        Self {
            keys,
            pitch,
            cursors,
        }
    }

    /// `at` only rises from call to call.
    #[inline(always)]
    pub fn meet<S: Simd>(
        &mut self,
        simd: S,
        view: &View,
        at: usize,
        live: Mask<S>,
        contacts: &mut Contacts<S>,
    ) {
        let keys = self.keys;
        let window = |start: usize| load::<S, Ints<S>>(simd, keys, start);
        let own = window(at);
        for (cursor, offset) in self.cursors.iter_mut().zip([-self.pitch, 0, self.pitch]) {
            let never = Ints::<S>::splat(simd, i32::MAX);
            let before = live.select(own + (offset - COLUMNS_A_REACH - 1), never);
            let last = live.select(own + (offset + COLUMNS_A_REACH), !never);

            loop {
                let passed = window(*cursor).simd_le(before[0]).to_bitmask().count_ones() as usize;
                *cursor += passed;
                if passed < Ints::<S>::LEN {
                    break;
                }
            }
            let mut start = *cursor;
            while window(start - 1).simd_gt(before).any_true() {
                start -= 1;
            }
            if offset == 0 {
                start = start.max(at - MOST_A_STRIP as usize / 2);
            }

            let mut met = Ints::<S>::splat(simd, 0);
            loop {
                let others = window(start);
                let open = others.simd_le(last) & met.simd_lt(MOST_A_STRIP);
                if !open.any_true() {
                    break;
                }
                let lanes = open & others.simd_gt(before);
                if lanes.any_true() && (start != at || offset != 0) {
                    met -= lanes.to_vector();
                    let heading = || Vectors::load(simd, view.heading_x, view.heading_y, start);
                    contacts.meet(lanes, Bodies::load(simd, view, start), heading);
                }
                start += 1;
            }
        }
    }
}
