//! Brings each vector of agents in a chunk together with its neighbours.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;

use super::super::index::Index;
use super::contacts::{Contacts, Encounter};
use super::links::Links;
use super::neighbours::{MOST_ROUNDS, Neighbours};
use super::snapshot::View;
use super::windows::Windows;
use crate::lanes::quads::Picks;
use crate::lanes::{Bits, lane_numbers};
use crate::prefetch::ROWS_AHEAD;

/// The distances of this many rounds are worked out first, so that their divisions overlap.
const ROUNDS_AT_ONCE: usize = 8;

pub struct Meeting<'a, S: Simd> {
    view: &'a View<'a>,
    links: &'a Links,
    windows: Windows<'a>,
    rounds: [Picks<S>; MOST_ROUNDS],
    encounters: ArrayVec<Encounter<S>, ROUNDS_AT_ONCE>,
}

impl<'a, S: Simd> Meeting<'a, S> {
    /// For these `rows` of the view.
    #[inline(always)]
    pub fn new(
        simd: S,
        view: &'a View,
        index: &'a Index,
        links: &'a Links,
        rows: Range<usize>,
    ) -> Self {
        Self {
            view,
            links,
            windows: Windows::find(simd, index.padded_keys(), index.layout.pitch, rows),
            rounds: [Picks::new(Bits::<S>::splat(simd, 0)); MOST_ROUNDS],
            encounters: ArrayVec::new(),
        }
    }

    /// Sums the `contacts` of the vector from row `at`.
    #[inline(always)]
    pub fn hold(&mut self, simd: S, at: usize, contacts: &mut Contacts<S>) {
        let (view, own) = (self.view, lane_numbers(simd) + at as u32);
        // The strip below is the first to read a row.
        let [.., below] = self.windows.first::<S>(at);
        view.prefetch_run(below + ROWS_AHEAD, Bits::<S>::LEN);
        self.links.prefetch(simd, view, at + ROWS_AHEAD);

        let mut neighbours =
            Neighbours::new(simd, view, &self.windows, self.links, contacts.reach, at);
        while !neighbours.is_finished() {
            let listed = neighbours.list(own, &mut self.rounds);
            for rounds in self.rounds[..listed].chunks(ROUNDS_AT_ONCE) {
                self.encounters.clear();
                for rows in rounds {
                    self.encounters.push(Encounter::new(
                        contacts.own.place,
                        view.others(rows).place(),
                    ));
                }
                for (rows, &encounter) in rounds.iter().zip(&self.encounters) {
                    contacts.react(rows.rows().simd_ne(own), encounter, view.others(rows));
                }
            }
        }
    }
}
