//! Pairs that the windows cannot see: agents of different tiers, and agents and discs.
//!
//! Only the larger of a pair searches, so a small agent far from any giant pays nothing.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use super::search::{PAIRS_AN_AGENT, Search};
use super::snapshot::{PAD, View};
use crate::lanes::{Bits, MAX_LANES, Mask, load, set_lanes};
use crate::snug::Snug;
use crate::workers::Team;

const SEARCHERS_A_TASK: usize = 256;
/// A list is a word: this if it is empty, the row of its only agent, or [`LONG`] and a link's place.
const EMPTY: u32 = 0;
const LONG: u32 = 1 << 31;
/// Few vectors of small agents have more lanes with a list.
const PREFETCHED_LANES: usize = 4;

#[derive(Clone, Copy)]
struct Link {
    /// A row of the view.
    other: u32,
    /// The rest of the list.
    next: u32,
}

#[derive(Default)]
pub struct Links {
    /// Each agent's list. Empty if nobody has one.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// Searchers of one tier, and that tier.
    tasks: Vec<(usize, Range<usize>)>,
    /// For each task, the searcher and the one that it found, as rows of the view.
    found: Vec<Vec<[u32; 2]>>,
    disc_pairs: Vec<[u32; 2]>,
}

impl Links {
    /// `discs` are rows of the view.
    pub fn find(&mut self, team: Team, search: &Search, discs: Range<usize>) {
        let tiers = &search.index.layout.tiers;
        let count = search.index.count();
        let mut end = PAD + tiers[0].count as usize;
        self.tasks.clear();
        for (tier, sizes) in tiers.iter().enumerate().skip(1) {
            let firsts = (end..end + sizes.count as usize).step_by(SEARCHERS_A_TASK);
            end += sizes.count as usize;
            self.tasks
                .extend(firsts.map(|first| (tier, first..end.min(first + SEARCHERS_A_TASK))));
        }
        let tasks = self.tasks.len();
        if self.found.len() < tasks {
            self.found.resize_with(tasks, Vec::new);
        }
        if tasks > 0 {
            let bulk: f32 = tiers[1..]
                .iter()
                .map(|tier| tier.count as f32 * tier.max_radius)
                .sum();
            let most = (PAIRS_AN_AGENT * count) as f32 / bulk;
            team.for_each(self.tasks.iter().zip(&mut self.found), |((tier, rows), found)| {
                dispatch!(team.simd, simd => search.run(simd, rows.clone(), *tier, most, found));
            });
        }
        let bulk: f32 = search.view.radius[discs.clone()].iter().sum();
        let most = (PAIRS_AN_AGENT * count.max(256)) as f32 / bulk;
        dispatch!(team.simd, simd => search.run(simd, discs, tiers.len(), most, &mut self.disc_pairs));
        self.chain(count);
    }

    /// Turns the pairs into a list for each of `count` agents.
    fn chain(&mut self, count: usize) {
        let found = &self.found[..self.tasks.len()];
        self.heads.clear();

        if self.disc_pairs.is_empty() && found.iter().all(Vec::is_empty) {
            return;
        }
        self.heads
            .resize_snugly(count.next_multiple_of(MAX_LANES), EMPTY);
        let pairs = 2 * found.iter().map(Vec::len).sum::<usize>() + self.disc_pairs.len();
        self.links.resize(
            self.links.len().max(pairs),
            Link {
                other: 0,
                next: EMPTY,
            },
        );
        let (heads, links, mut used) = (&mut self.heads[..], &mut self.links[..], 0);
        let mut link = |own: u32, other: u32| {
            let head = &mut heads[own as usize - PAD];
            let next = *head;
            links[used] = Link { other, next };
            *head = select_unpredictable(next == EMPTY, other, LONG | used as u32);
            used += usize::from(next != EMPTY);
        };
        for &[searcher, found] in found.iter().flatten() {
            link(searcher, found);
            link(found, searcher);
        }
        for &[disc, agent] in &self.disc_pairs {
            link(agent, disc);
        }
    }

    /// Each disc and an agent near it, as rows of the view.
    pub fn disc_pairs(&self) -> &[[u32; 2]] {
        &self.disc_pairs
    }

    /// Asks for the first that each of the vector from row `at` is linked to.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, view: &View, at: usize) {
        if let Some(heads) = self.heads.get(at - PAD..at - PAD + Bits::<S>::LEN) {
            let heads: Bits<S> = load(simd, heads, 0);
            let lists = heads.compress(heads.simd_ne(EMPTY));
            for &list in &lists.as_slice()[..PREFETCHED_LANES] {
                let link =
                    &self.links[select_unpredictable(list >= LONG, list & !LONG, 0) as usize];
                view.prefetch_others(
                    select_unpredictable(list >= LONG, link.other, list) as usize,
                    1,
                );
            }
        }
    }

    /// For the vector from row `at` of the view, if any of it has a link.
    #[inline(always)]
    pub fn cursors<S: Simd>(&self, simd: S, at: usize) -> Option<Cursors<'_, S>> {
        if self.heads.is_empty() {
            return None;
        }
        let cursors = Cursors {
            links: &self.links,
            next: load(simd, &self.heads, at - PAD),
        };
        (!cursors.is_finished()).then_some(cursors)
    }
}

/// What is left of each lane's list.
pub struct Cursors<'a, S: Simd> {
    links: &'a [Link],
    next: Bits<S>,
}

impl<S: Simd> Cursors<'_, S> {
    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        self.next.simd_eq(EMPTY).all_true()
    }

    /// `rows`, with each `vacant` lane's next link in its place.
    #[inline(always)]
    pub fn take(&mut self, vacant: Mask<S>, mut rows: Bits<S>) -> Bits<S> {
        let simd = rows.token();
        let current = self.next;
        let taken = vacant & current.simd_ne(EMPTY);
        rows = taken.select(current, rows);
        self.next = taken.select(Bits::<S>::splat(simd, EMPTY), current);
        for lane in set_lanes::<S>(vacant & current.simd_ge(LONG)) {
            let link = self.links[(current[lane] - LONG) as usize];
            let here = Mask::<S>::from_bitmask(simd, 1 << lane);
            rows = here.select(Bits::<S>::splat(simd, link.other), rows);
            self.next = here.select(Bits::<S>::splat(simd, link.next), self.next);
        }
        rows
    }
}
