//! Finds the smaller agents that a large agent or a disc is near.

use std::hint::select_unpredictable;
use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use glam::IVec2;

use super::super::index::{Index, MAX_TIERS};
use super::super::tag;
use super::contacts::Reach;
use super::snapshot::View;
use crate::lanes::{Floats, Ints, Vectors, lane_numbers, load, set_lanes, splat};
use crate::seek::seek_each;

/// Bounds the pairs, in pairs an agent, when thousands of all sizes are spawned on one point.
pub const PAIRS_AN_AGENT: usize = 16;
const PROBES: usize = 128;

pub struct Search<'a> {
    pub index: &'a Index,
    pub view: View<'a>,
    /// In radii.
    pub lookahead: f32,
    /// Those that every agent is in, as in a tag.
    pub common_layers: u32,
}

impl Search<'_> {
    /// Lists the agents near each of `searchers`, from the first few `tiers`, up to
    /// `most_a_unit` for each unit of its radius.
    #[inline(always)]
    pub fn run<S: Simd>(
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
            view.prefetch_discs(start as usize, 1);
        }

        for (probe, &start) in starts[..count].iter().enumerate() {
            let searcher = probes.searchers[probe] as usize;
            let (centre, radius) = (view.position(searcher), view.radius[searcher]);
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
                    & lane_numbers(simd).simd_lt(end.saturating_sub(at) as u32);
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
