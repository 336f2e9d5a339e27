//! Pairs that the sweep cannot see: agents of different tiers, and agents and discs.
//!
//! Only the larger of a pair searches, so a small agent far from any giant pays nothing.

use std::hint::select_unpredictable;
use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::{dispatch, prelude::*};
use glam::{IVec2, Vec2};

use super::super::index::{Index, MAX_TIERS, seek_each};
use super::super::tag;
use super::contacts::Reach;
use super::snapshot::{PAD, View};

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
    /// Searchers of one tier, and that tier.
    tasks: Vec<(usize, Range<usize>)>,
    /// For each task, the searcher and the one that it found, as rows of the view.
    found: Vec<Vec<[u32; 2]>>,
    disc_pairs: Vec<[u32; 2]>,
}

pub struct Search<'a> {
    pub index: &'a Index,
    pub view: View<'a>,
    /// In radii.
    pub lookahead: f32,
    /// Those that every agent is in, as in a tag.
    pub common_layers: u32,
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
    /// Lists the agents near each of `searchers`, from the first few `tiers`, up to
    /// `most_a_unit` for each unit of its radius.
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        searchers: Range<usize>,
        tiers: usize,
        most_a_unit: f32,
        found: &mut Vec<[u32; 2]>,
    ) {
        found.clear();
        let mut probes = Probes::new(most_a_unit);
        let (view, tiers) = (&self.view, &self.index.layout.tiers[..tiers]);
        let mut areas = ArrayVec::<[[Ints<S>; 2]; 2], MAX_TIERS>::new();
        for at in searchers.clone().step_by(Floats::<S>::LEN) {
            let centres = Vectors::load(simd, view.x, view.y, at);
            let radii: Floats<S> = load(simd, view.radius, at);
            areas.clear();
            for tier in tiers {
                let reach = radii + tier.max_radius * (1.0 + self.lookahead);
                let reach = Vectors { x: reach, y: reach };
                areas.push([tier.cells(centres - reach), tier.cells(centres + reach)]);
            }
            for (lane, searcher) in (at..searchers.end).take(Floats::<S>::LEN).enumerate() {
                for (tier, corners) in areas.iter().enumerate().rev() {
                    let corner =
                        |index: usize| IVec2::new(corners[index][0][lane], corners[index][1][lane]);
                    for keys in self.index.strips_between(tier, corner(0), corner(1)) {
                        if probes.push(searcher, keys) {
                            self.look(simd, &mut probes, found);
                        }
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

    #[inline(always)]
    fn share_a_layer(&self, searcher: usize, agent: usize) -> bool {
        let layers = self.view.tag(searcher) & tag::LAYERS;
        layers & self.common_layers != 0 || layers & self.view.tag(agent) != 0
    }

    /// Empties `probes` into `found`.
    #[inline(always)]
    fn look<S: Simd>(&self, simd: S, probes: &mut Probes, found: &mut Vec<[u32; 2]>) {
        let (view, keys) = (&self.view, self.index.padded_keys());
        let count = std::mem::take(&mut probes.count);
        let mut starts = [0; PROBES];
        seek_each(simd, keys, &probes.first_keys[..count], &mut starts);
        for &start in &starts[..count] {
            view.prefetch_discs(start as usize, 2);
        }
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
                    if found.len() < limit && self.share_a_layer(searcher, row) {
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
