//! Finds the smaller agents that a large agent or a disc is near.

use std::hint::select_unpredictable;
use std::ops::Range;

use arrayvec::ArrayVec;
use bytemuck::cast_slice;
use fearless_simd::prelude::*;
use glam::IVec2;

use super::super::index::{Index, MAX_TIERS, STRIPS_AT_ONCE};
use super::super::tag;
use super::contacts::Reach;
use super::snapshot::View;
use crate::lanes::{Bits, Floats, Ints, Mask, Vectors, lane_numbers, load, set_lanes, splat};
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
                    for (keys, count) in self.index.strips_between(tier, corner(0), corner(1)) {
                        if probes.push(searcher, keys, self.index.layout.pitch, count) {
                            self.look(simd, &mut probes, found);
                        }
                    }
                }
            }
        }
        self.look(simd, &mut probes, found);
    }

    /// Those of the `near` lanes from row `at` that share a layer with the `searcher`.
    #[inline(always)]
    fn on_its_layers<S: Simd>(&self, searcher: usize, at: usize, mut near: Mask<S>) -> Mask<S> {
        let layers = self.view.tag(searcher) & tag::LAYERS;
        if layers & self.common_layers == 0 {
            for lane in set_lanes::<S>(near) {
                near.set(lane, layers & self.view.tag(at + lane) != 0);
            }
        }
        near
    }

    /// Empties `probes` into `found`.
    #[inline(always)]
    fn look<S: Simd>(&self, simd: S, probes: &mut Probes, found: &mut Vec<[u32; 2]>) {
        let (view, keys) = (&self.view, self.index.padded_keys());
        let count = std::mem::take(&mut probes.count);
        let mut starts = [0; PROBES + STRIPS_AT_ONCE];
        seek_each(simd, keys, &probes.first_keys[..count], &mut starts);
        // In a sparse crowd most find nobody, and no CPU can predict which.
        let (mut fruitful, mut kept) = ([0; PROBES + STRIPS_AT_ONCE], 0);
        for (probe, &start) in starts[..count].iter().enumerate() {
            view.prefetch_discs(start as usize, 1);
            fruitful[kept] = probe as u8;
            kept += usize::from(keys[start as usize] < probes.end_keys[probe]);
        }
        for probe in fruitful[..kept].iter().map(|&probe| usize::from(probe)) {
            let start = starts[probe];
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
                let near = self.on_its_layers::<S>(searcher, at, near);
                let rows = (lane_numbers(simd) + at as u32).compress(near);
                let length = limit.min(found.len() + near.to_bitmask().count_ones() as usize);
                let (front, back) = Bits::<S>::splat(simd, searcher as u32).interleave(rows);
                found.extend_from_slice(cast_slice(front.as_slice()));
                found.extend_from_slice(cast_slice(back.as_slice()));
                found.truncate(length);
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
    searchers: [u32; PROBES + STRIPS_AT_ONCE],
    first_keys: [i32; PROBES + STRIPS_AT_ONCE],
    end_keys: [i32; PROBES + STRIPS_AT_ONCE],
    count: usize,
    most_a_unit: f32,
    /// The last searcher, and the length of the list at which it has found enough.
    limit: (usize, usize),
}

impl Probes {
    #[inline(always)]
    fn new(most_a_unit: f32) -> Self {
        Self {
            searchers: [0; PROBES + STRIPS_AT_ONCE],
            first_keys: [0; PROBES + STRIPS_AT_ONCE],
            end_keys: [0; PROBES + STRIPS_AT_ONCE],
            count: 0,
            most_a_unit,
            limit: (0, 0),
        }
    }

    /// Adds `count` strips, the first of which has `keys`. Returns whether it is now full.
    #[inline(always)]
    fn push(&mut self, searcher: usize, keys: Range<i32>, pitch: i32, count: usize) -> bool {
        let places = self.count..self.count + STRIPS_AT_ONCE;
        let below = |key: i32| -> [i32; STRIPS_AT_ONCE] {
            std::array::from_fn(|strip| key.wrapping_add(pitch.wrapping_mul(strip as i32)))
        };
        self.searchers[places.clone()].fill(searcher as u32);
        self.first_keys[places.clone()].copy_from_slice(&below(keys.start));
        self.end_keys[places].copy_from_slice(&below(keys.end));
        self.count += count;
        self.count >= PROBES
    }
}
