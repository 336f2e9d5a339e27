//! Pairs that the sweep cannot see: agents of different tiers, and agents and discs.
//!
//! Only the larger of a pair searches, so a small agent far from any giant pays nothing.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;

use super::super::index::{Bookmarks, Index};
use super::super::tag;
use super::contacts::{Bodies, Contacts, Reach};
use super::snapshot::{PAD, View};
use crate::bounds::Bounds;
use crate::lanes::{Bits, Floats, Ints, MAX_LANES, Vectors, has, load, set_lanes, splat};
use crate::workers::Team;

const SEARCHERS_A_TASK: usize = 256;
/// Bounds the pairs, in pairs an agent, when thousands of all sizes are spawned on one point.
const PAIRS_AN_AGENT: usize = 16;
const NO_LINK: i32 = -1;

#[derive(Clone, Copy)]
struct Link {
    /// A row of the view.
    other: u32,
    next: i32,
}

#[derive(Default)]
pub struct Links {
    /// Each agent's first link. Empty if nobody has one.
    heads: Vec<i32>,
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
        let mut link = |own: u32, other: u32| {
            let next =
                std::mem::replace(&mut self.heads[own as usize - PAD], self.links.len() as i32);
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

    /// Meets the vector of agents from `row` with those that they are linked to.
    #[inline(always)]
    pub fn meet<S: Simd>(&self, simd: S, view: &View, row: usize, contacts: &mut Contacts<S>) {
        if self.heads.is_empty() {
            return;
        }
        let mut current: Ints<S> = load(simd, &self.heads, row);
        loop {
            let lanes = current.simd_ne(NO_LINK);
            if !lanes.any_true() {
                return;
            }
            let mut other = Bodies {
                position: Vectors::splat(simd, 0.0),
                lead: Vectors::splat(simd, 0.0),
                heading: Vectors::splat(simd, 0.0),
                current: Vectors::splat(simd, 0.0),
                radius: splat(simd, 0.0),
                mass: splat(simd, 0.0),
                rank: splat(simd, 0.0),
                tag: Bits::<S>::splat(simd, 0),
                jam: Ints::<S>::splat(simd, 0),
            };
            for lane in set_lanes::<S>(lanes) {
                let link = self.links[current[lane] as usize];
                let at = link.other as usize;
                current[lane] = link.next;
                other
                    .position
                    .set_lane(lane, Vec2::new(view.x[at], view.y[at]));
                other
                    .lead
                    .set_lane(lane, Vec2::new(view.lead_x[at], view.lead_y[at]));
                other
                    .heading
                    .set_lane(lane, Vec2::new(view.heading_x[at], view.heading_y[at]));
                other.radius[lane] = view.radius[at];
                other.mass[lane] = view.mass[at];
                other.rank[lane] = view.rank[at];
                other
                    .current
                    .set_lane(lane, Vec2::new(view.current_x[at], view.current_y[at]));
                other.tag[lane] = view.tag[at];
                other.jam[lane] = view.jam[at];
            }
            let near = lanes & contacts.reach.touches(other.position, other.radius);
            let encounter = contacts.measure(near, other);
            contacts.react(encounter, other);
        }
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
        let view = &self.view;
        let lanes = Ints::<S>::from_fn(simd, |lane| lane as i32);
        let bookmarks = Bookmarks::default();
        found.clear();
        for searcher in searchers {
            let (centre, radius) = (
                Vec2::new(view.x[searcher], view.y[searcher]),
                view.radius[searcher],
            );
            let layers = view.tag[searcher] & tag::LAYERS;
            let most = PAIRS_AN_AGENT + (most_a_unit * radius) as usize;
            let limit = found.len() + most;
            for tier in (0..tiers_for(searcher)).rev() {
                let largest = self.index.layout.tiers[tier].max_radius;
                let area = Bounds::around(centre, radius + largest * (1.0 + self.lookahead));
                self.index.runs_in_tier(
                    tier,
                    area,
                    &bookmarks,
                    #[inline(always)]
                    |run| {
                        let end = PAD + run.end.min(run.start + 4 * most);
                        for at in (PAD + run.start..end).step_by(Floats::<S>::LEN) {
                            let others = Vectors::load(simd, view.x, view.y, at);
                            let reach =
                                Reach::new(others, load(simd, view.radius, at), self.lookahead);
                            let near = reach
                                .touches(Vectors::all(simd, centre), splat(simd, radius))
                                & has::<S>(load(simd, view.tag, at), layers)
                                & lanes.simd_lt((end - at) as i32);
                            for lane in set_lanes::<S>(near) {
                                if found.len() == limit {
                                    return;
                                }
                                found.push([searcher as u32, (at + lane) as u32]);
                            }
                        }
                    },
                );
            }
        }
    }
}
