//! Meets vectors of agents with their neighbours in the same tier.
//!
//! Sifting, measuring and reacting are separate loops whose lengths are known well ahead, because a
//! CPU overlaps many short chains of arithmetic but few long ones.

use fearless_simd::prelude::*;

use super::CHUNK;
use super::contacts::{Bodies, Contacts, Encounter, Reach};
use super::snapshot::View;
use super::windows::{MOST_A_STRIP, STRIPS, Windows};
use crate::lanes::{Floats, MAX_LANES, Mask, Vectors, load};

/// The most windows in which one vector can have neighbours.
const MOST_A_VECTOR: usize = MAX_LANES * STRIPS * (MOST_A_STRIP + 1);
const QUEUE: usize = 2048;
const BATCH: usize = 32;

pub struct Sweep<'a, S: Simd> {
    windows: &'a Windows<'a>,
    /// In radii.
    lookahead: f32,
    /// The windows in which somebody has a neighbour, and the lanes that have.
    starts: [u32; QUEUE],
    lanes: [u16; QUEUE],
    /// Where each sifted vector's share of the queue ends.
    ends: [u16; CHUNK / 4 + 1],
    /// The vectors that are sifted, and those of them that have been met.
    sifted: usize,
    met: usize,
    encounters: [Encounter<S>; BATCH],
}

impl<'a, S: Simd> Sweep<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, windows: &'a Windows<'a>, lookahead: f32) -> Self {
        Self {
            windows,
            lookahead,
            starts: [0; QUEUE],
            lanes: [0; QUEUE],
            ends: [0; CHUNK / 4 + 1],
            sifted: 0,
            met: 0,
            encounters: [Encounter::none(simd); BATCH],
        }
    }

    /// Called for each vector of the chunk in turn, with the row `at` which it begins.
    #[inline(always)]
    pub fn meet(&mut self, simd: S, view: &View, at: usize, contacts: &mut Contacts<S>) {
        if self.met == self.sifted {
            self.sift(simd, view, at);
        }
        let mine = self.ends[self.met] as usize..self.ends[self.met + 1] as usize;
        self.met += 1;
        for (starts, lanes) in self.starts[mine.clone()]
            .chunks(BATCH)
            .zip(self.lanes[mine].chunks(BATCH))
        {
            for ((encounter, &start), &lanes) in self.encounters.iter_mut().zip(starts).zip(lanes) {
                let lanes = Mask::<S>::from_bitmask(simd, lanes.into());
                *encounter = contacts.measure(lanes, Bodies::load(simd, view, start as usize));
            }
            for (encounter, &start) in self.encounters.iter().zip(starts) {
                contacts.react(*encounter, Bodies::load(simd, view, start as usize));
            }
        }
    }

    /// Queues the windows of as many vectors, from row `first` on, as are sure to fit.
    #[inline(always)]
    fn sift(&mut self, simd: S, view: &View, first: usize) {
        (self.sifted, self.met) = (0, 0);
        let mut queued = 0;
        for at in (first..self.windows.rows.end).step_by(Floats::<S>::LEN) {
            if queued + MOST_A_VECTOR >= QUEUE {
                break;
            }
            let own = Vectors::load(simd, view.x, view.y, at);
            let reach = Reach::new(own, load(simd, view.radius, at), self.lookahead);
            for strip in 0..STRIPS {
                let range = self.windows.key_range(simd, at, strip);
                for start in self.windows.of::<S>(at, strip) {
                    let position = Vectors::load(simd, view.x, view.y, start);
                    let near = range.matches(self.windows.keys, start)
                        & reach.touches(position, load(simd, view.radius, start));
                    let lanes = near.to_bitmask() as u16;
                    self.starts[queued % QUEUE] = start as u32;
                    self.lanes[queued % QUEUE] = lanes;
                    queued += usize::from((lanes != 0) & (start != at));
                }
            }
            self.sifted += 1;
            self.ends[self.sifted] = queued as u16;
        }
    }
}
