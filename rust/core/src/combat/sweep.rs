//! Finds the agents that a disc meets as it moves along a segment, in the order that it meets them.

use std::hint::select_unpredictable;

use glam::Vec2;

use super::search::{Filter, Hit, candidates};
use crate::bounds::Bounds;
use crate::check::{self, Checked};
use crate::crowd::index::ROUNDING;
use crate::crowd::{AgentId, Crowd};
use crate::sort::counts_to_starts;
use crate::world::World;

/// The longest result of a batch.
pub const MAX_HITS: usize = 1 << 24;

const SEGMENTS_A_TASK: usize = 128;
/// Waking other threads costs more than they save on fewer segments.
const WORTH_SHARING: usize = 1000;
/// A long segment is searched in stretches of this many radii, as its box would hold far more than
/// it touches.
const STRETCH: f32 = 12.0;

struct Sweep {
    from: Vec2,
    direction: Vec2,
    length: f32,
    radius: f32,
}

impl Sweep {
    #[inline]
    fn new(from: Vec2, to: Vec2, radius: f32) -> Self {
        let (direction, length) = (to - from).normalize_and_length();
        Self {
            from,
            direction,
            length,
            radius,
        }
    }

    /// Replaces `hits` with the first `wanted` that it meets.
    #[inline]
    fn find(&self, crowd: &Crowd, filter: Filter, wanted: usize, hits: &mut Vec<Hit>) {
        hits.clear();
        let stretch = STRETCH * (crowd.index().grain() + self.radius);
        if self.length <= stretch {
            self.search(
                crowd,
                filter,
                [0.0, self.length],
                [0.0, f32::INFINITY],
                wanted,
                hits,
            );
        } else if crowd.count() > 0 {
            let [start, end] = self.part_beside(crowd.bounds());
            let stretches = (((end - start) / stretch) as usize).min(crowd.count().isqrt()) + 1;
            let cut = |index: usize| start + (end - start) * (index as f32 / stretches as f32);
            for index in 0..stretches {
                let least = if index == 0 { 0.0 } else { cut(index) };
                let beyond = if index + 1 == stretches {
                    f32::INFINITY
                } else {
                    cut(index + 1)
                };
                self.search(
                    crowd,
                    filter,
                    [cut(index), cut(index + 1)],
                    [least, beyond],
                    wanted,
                    hits,
                );
                if hits.len() >= wanted {
                    break;
                }
            }
        }
        hits.sort_unstable();
        hits.truncate(wanted);
    }

    /// From how far along to how far the segment comes closest to any of `centres`.
    fn part_beside(&self, centres: Bounds) -> [f32; 2] {
        let [a, b] = [centres.min, centres.max].map(|corner| (corner - self.from) * self.direction);
        [a.min(b), a.max(b)].map(|along| along.element_sum().clamp(0.0, self.length))
    }

    /// Searches the `part` of the segment, for agents that it first meets within `claim`.
    #[inline(always)]
    fn search(
        &self,
        crowd: &Crowd,
        filter: Filter,
        part: [f32; 2],
        claim: [f32; 2],
        wanted: usize,
        hits: &mut Vec<Hit>,
    ) {
        let [a, b] = part.map(|along| self.from + self.direction * along);
        let area = Bounds {
            min: a.min(b),
            max: a.max(b),
        }
        .grown(self.radius + self.length * ROUNDING);
        let meet = |row, centre, radius| {
            let (touches, entry) = self.meet(centre, radius);
            let is_claimed = touches & (entry >= claim[0]) & (entry < claim[1]);
            select_unpredictable(is_claimed, Hit::new(entry, row), Hit::MISS)
        };
        let mut keep = |hit| hits.extend((hit != Hit::MISS).then_some(hit));
        if wanted == 1 {
            let mut first = Hit::MISS;
            candidates(crowd, area, filter, |row, centre, radius| {
                first = first.min(meet(row, centre, radius))
            });
            keep(first);
        } else {
            candidates(crowd, area, filter, |row, centre, radius| {
                keep(meet(row, centre, radius))
            });
        }
    }

    /// Whether it touches a disc, and if so how far along it first does.
    #[inline(always)]
    fn meet(&self, centre: Vec2, radius: f32) -> (bool, f32) {
        let offset = centre - self.from;
        let (along, across) = (self.direction.dot(offset), self.direction.perp_dot(offset));
        let past_end = along - along.max(0.0).min(self.length);
        let half_chord_squared = (self.radius + radius) * (self.radius + radius) - across * across;
        let entry = (along - half_chord_squared.abs().sqrt()).max(0.0);
        (past_end * past_end <= half_chord_squared, entry)
    }
}

impl World {
    /// The agents that a disc of `radius` touches on its way, first hit first.
    pub fn query_segment(
        &mut self,
        from: Vec2,
        to: Vec2,
        radius: f32,
        filter: Filter,
    ) -> Checked<&[AgentId]> {
        let sweep = Sweep::new(
            check::point("from", from)?,
            check::point("to", to)?,
            check::length("radius", radius)?,
        );
        self.crowd.expect_searches(1);
        let results = &mut self.combat.results;
        sweep.find(&self.crowd, filter, usize::MAX, &mut results.hits);
        Ok(results.ids_of_hits(&self.crowd))
    }

    /// The first `max_hits` agents on each segment, filled up with [`AgentId::NONE`].
    pub fn query_segments(
        &mut self,
        from: &[Vec2],
        to: &[Vec2],
        radius: f32,
        max_hits: usize,
        filter: Filter,
    ) -> Checked<&[AgentId]> {
        check::count("to", to.len(), from.len())?;
        check::points("from", from)?;
        check::points("to", to)?;
        check::length("radius", radius)?;
        check::within("max_hits", max_hits, 1..=MAX_HITS / from.len().max(1))?;
        self.crowd.expect_searches(from.len());
        let (crowd, ids) = (&self.crowd, &mut self.combat.results.ids);
        ids.clear();
        ids.resize(from.len() * max_hits, AgentId::NONE);
        let order = top_to_bottom(from, crowd.bounds());
        let mut found = ids.clone();
        let tasks = order
            .chunks(SEGMENTS_A_TASK)
            .zip(found.chunks_mut(SEGMENTS_A_TASK * max_hits));
        self.workers.run(from.len() >= WORTH_SHARING, |team| {
            team.for_each(tasks, |(order, found)| {
                let mut hits = Vec::new();
                for (&segment, found) in order.iter().zip(found.chunks_mut(max_hits)) {
                    let sweep = Sweep::new(from[segment as usize], to[segment as usize], radius);
                    sweep.find(crowd, filter, max_hits, &mut hits);
                    for (id, hit) in found.iter_mut().zip(&hits) {
                        *id = crowd.id_at(hit.row());
                    }
                }
            });
        });
        for (&segment, found) in order.iter().zip(found.chunks(max_hits)) {
            for (place, &id) in (segment as usize * max_hits..).zip(found) {
                ids[place] = id;
            }
        }
        Ok(ids)
    }
}

/// The indices of `points`, roughly in the order of the rows, so that each thread searches the part
/// of the crowd that its cache already holds.
fn top_to_bottom(points: &[Vec2], crowd: Bounds) -> Vec<u32> {
    const BANDS: usize = 256;
    let bands_a_unit = BANDS as f32 / (crowd.max.y - crowd.min.y);
    let band = |point: &Vec2| (((point.y - crowd.min.y) * bands_a_unit) as usize).min(BANDS - 1);
    let mut starts = [0; BANDS];
    for point in points {
        starts[band(point)] += 1;
    }
    counts_to_starts(&mut starts);
    let mut order = vec![0; points.len()];
    for (index, point) in (0..).zip(points) {
        let place = &mut starts[band(point)];
        order[*place as usize] = index;
        *place += 1;
    }
    order
}
