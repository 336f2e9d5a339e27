//! Pairs that the sweep cannot see: agents of different tiers, and agents and discs.
//!
//! Only the larger of a pair searches, so a small agent far from any giant pays nothing.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;

use super::super::index::{Index, seek_each};
use super::super::tag;
use super::contacts::Reach;
use super::snapshot::{PAD, View};
use crate::bounds::Bounds;
use crate::lanes::{Bits, Floats, Ints, MAX_LANES, Mask, Vectors, load, set_lanes, splat};
use crate::workers::Team;

const SEARCHERS_A_TASK: usize = 256;
const PROBES: usize = 128;
/// Bounds the pairs, in pairs an agent, when thousands of all sizes are spawned on one point.
const PAIRS_AN_AGENT: usize = 16;
/// The first link only ends every list.
const NO_LINK: u32 = 0;

#[derive(Clone, Copy)]
struct Link {
    /// A row of the view.
    other: u32,
    next: u32,
}

#[derive(Default)]
pub struct Links {
    /// Each agent's first link. Empty if nobody has one.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// For each task, the searcher and the one that it found, as rows of the view.
    found: Vec<Vec<[u32; 2]>>,
    disc_pairs: Vec<[u32; 2]>,
}

pub struct Search<'a> {
    pub index: &'a Index,
    pub view: View<'a>,
    /// In radii.
    pub lookahead: f32,
}

impl Links {
    /// `discs` are rows of the view.
    pub fn find(&mut self, team: Team, search: &Search, discs: Range<usize>) {
        let tiers = &search.index.layout.tiers;
        let count = search.index.count();
        let searchers = PAD + tiers[0].count as usize..PAD + count;
        let tasks = searchers.len().div_ceil(SEARCHERS_A_TASK);
        if self.found.len() < tasks {
            self.found.resize_with(tasks, Vec::new);
        }
        if tasks > 0 {
            let bulk: f32 = tiers[1..]
                .iter()
                .map(|tier| tier.count as f32 * tier.max_radius)
                .sum();
            let most = (PAIRS_AN_AGENT * count) as f32 / bulk;
            let firsts = searchers.clone().step_by(SEARCHERS_A_TASK);
            team.for_each(firsts.zip(&mut self.found), |(first, found)| {
                let rows = first..searchers.end.min(first + SEARCHERS_A_TASK);
                let smaller_tiers =
                    |row: usize| search.index.layout.tier_of(search.view.radius[row]);
                dispatch!(team.simd, simd => search.run(simd, rows, smaller_tiers, most, found));
            });
        }
        let bulk: f32 = search.view.radius[discs.clone()].iter().sum();
        let most = (PAIRS_AN_AGENT * count.max(256)) as f32 / bulk;
        dispatch!(team.simd, simd => search.run(simd, discs, |_| tiers.len(), most, &mut self.disc_pairs));

        self.heads.clear();
        self.links.clear();
        if self.disc_pairs.is_empty() && self.found[..tasks].iter().all(Vec::is_empty) {
            return;
        }
        self.heads
            .resize(count.next_multiple_of(MAX_LANES), NO_LINK);
        self.links.push(Link {
            other: 0,
            next: NO_LINK,
        });
        let mut link = |own: u32, other: u32| {
            let next =
                std::mem::replace(&mut self.heads[own as usize - PAD], self.links.len() as u32);
            self.links.push(Link { other, next });
        };
        for &[searcher, found] in self.found[..tasks].iter().flatten() {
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
            for lane in set_lanes::<S>(load::<S, Bits<S>>(simd, heads, 0).simd_ne(NO_LINK)) {
                let mut link = heads[lane];
                for _ in 0..2 {
                    let Link { other, next } = self.links[link as usize];
                    view.prefetch_others(other as usize, 1);
                    link = next;
                }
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

/// The next link of each lane.
pub struct Cursors<'a, S: Simd> {
    links: &'a [Link],
    next: Bits<S>,
}

impl<S: Simd> Cursors<'_, S> {
    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        self.next.simd_eq(NO_LINK).all_true()
    }

    /// `rows`, with each `vacant` lane's next link in its place.
    #[inline(always)]
    pub fn take(&mut self, vacant: Mask<S>, mut rows: Bits<S>) -> Bits<S> {
        let simd = rows.token();
        let current = self.next;
        for lane in set_lanes::<S>(vacant & current.simd_ne(NO_LINK)) {
            let link = self.links[current[lane] as usize];
            let here = Mask::<S>::from_bitmask(simd, 1 << lane);
            rows = here.select(Bits::<S>::splat(simd, link.other), rows);
            self.next = here.select(Bits::<S>::splat(simd, link.next), self.next);
        }
        rows
    }
}

impl Search<'_> {
    /// Lists the agents near each of `searchers`, from as many tiers as `tiers_for` says, up to
    /// `most_a_unit` for each unit of its radius.
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        searchers: Range<usize>,
        tiers_for: impl Fn(usize) -> usize,
        most_a_unit: f32,
        found: &mut Vec<[u32; 2]>,
    ) {
        found.clear();
        let mut probes = Probes::new(most_a_unit);
        for searcher in searchers {
            let (centre, radius) = self.disc(searcher);
            for tier in (0..tiers_for(searcher)).rev() {
                let largest = self.index.layout.tiers[tier].max_radius;
                let area = Bounds::around(centre, radius + largest * (1.0 + self.lookahead));
                for keys in self.index.strips_under(tier, area) {
                    if probes.push(searcher, keys) {
                        self.look(simd, &mut probes, found);
                    }
                }
            }
        }
        self.look(simd, &mut probes, found);
    }

    #[inline(always)]
    fn disc(&self, row: usize) -> (Vec2, f32) {
        (
            Vec2::new(self.view.x[row], self.view.y[row]),
            self.view.radius[row],
        )
    }

    /// Empties `probes` into `found`.
    #[inline(always)]
    fn look<S: Simd>(&self, simd: S, probes: &mut Probes, found: &mut Vec<[u32; 2]>) {
        let (view, keys) = (&self.view, self.index.padded_keys());
        let count = std::mem::take(&mut probes.count);
        let mut starts = [0; PROBES];
        seek_each(simd, keys, &probes.first_keys[..count], &mut starts);
        let lanes = Ints::<S>::from_fn(simd, |lane| lane as i32);
        for (probe, &start) in starts[..count].iter().enumerate() {
            let searcher = probes.searchers[probe] as usize;
            let (centre, radius) = self.disc(searcher);
            let most = PAIRS_AN_AGENT + (probes.most_a_unit * radius) as usize;
            let limit = select_unpredictable(
                searcher == probes.limit.0,
                probes.limit.1,
                found.len() + most,
            );
            probes.limit = (searcher, limit);
            let (mut at, end) = (start as usize, keys.len().min(start as usize + 4 * most));
            loop {
                let in_run = load::<S, Ints<S>>(simd, keys, at).simd_lt(probes.end_keys[probe])
                    & lanes.simd_lt((end - at) as i32);
                let others = Vectors::load(simd, view.x, view.y, at);
                let reach = Reach::new(others, load(simd, view.radius, at), self.lookahead);
                let near = in_run & reach.touches(Vectors::all(simd, centre), splat(simd, radius));
                for row in set_lanes::<S>(near).map(|lane| at + lane) {
                    if found.len() < limit && view.tag(row) & view.tag(searcher) & tag::LAYERS != 0
                    {
                        found.push([searcher as u32, row as u32]);
                    }
                }
                at += Floats::<S>::LEN;
                if !in_run.all_true() || found.len() == limit {
                    break;
                }
            }
        }
    }
}

/// Stretches of strips in which to look. They wait until they are many, as the CPU can find the
/// starts of many at once.
struct Probes {
    searchers: [u32; PROBES],
    first_keys: [i32; PROBES],
    end_keys: [i32; PROBES],
    count: usize,
    most_a_unit: f32,
    /// The last searcher, and the length of the list at which it has found enough.
    limit: (usize, usize),
}

impl Probes {
    #[inline(always)]
    fn new(most_a_unit: f32) -> Self {
        Self {
            searchers: [0; PROBES],
            first_keys: [0; PROBES],
            end_keys: [0; PROBES],
            count: 0,
            most_a_unit,
            limit: (0, 0),
        }
    }

    /// Returns whether it is now full.
    #[inline(always)]
    fn push(&mut self, searcher: usize, keys: Range<i32>) -> bool {
        self.searchers[self.count] = searcher as u32;
        (self.first_keys[self.count], self.end_keys[self.count]) = (keys.start, keys.end);
        self.count += 1;
        self.count == PROBES
    }
}
