//! Finds agents by place.
//!
//! A query changes nothing that the simulation reads. Its results follow from the rows alone, with
//! ties in the order of the rows, so they are the same whichever index found them.

use glam::Vec2;

use super::area::{Area, Circle, Shape, Touching};
use crate::bounds::Bounds;
use crate::check::{self, Checked};
use crate::crowd::{AgentId, Crowd, KindId};
use crate::world::World;

/// Which agents a query may find.
#[derive(Clone, Copy, Debug)]
pub struct Filter<'a> {
    /// A bit for each team.
    pub teams: u32,
    /// `None` lets every kind through.
    pub kinds: Option<&'a [KindId]>,
}

impl Filter<'_> {
    pub const ALL: Self = Self {
        teams: u32::MAX,
        kinds: None,
    };

    #[inline]
    pub fn admits(self, team: u8, kind: KindId) -> bool {
        self.teams >> team & 1 != 0 && self.kinds.is_none_or(|kinds| kinds.contains(&kind))
    }
}

/// Which agent a tower prefers. Of equals it takes the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// The least way to go to its goal.
    First,
    Last,
    Nearest,
    /// The most health left.
    Strongest,
    Weakest,
}

/// A row with a distance that is not negative, which sort by the distance and then by the row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hit(u64);

impl Hit {
    #[inline]
    pub fn new(distance: f32, row: usize) -> Self {
        Self(u64::from(distance.abs().to_bits()) << 32 | row as u64)
    }

    #[inline]
    pub fn row(self) -> usize {
        self.0 as u32 as usize
    }

    fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }
}

/// Buffers that one query after another fills.
#[derive(Default)]
pub(super) struct Results {
    pub rows: Vec<u32>,
    pub hits: Vec<Hit>,
    pub ids: Vec<AgentId>,
}

impl Results {
    pub fn ids_of_hits(&mut self, crowd: &Crowd) -> &[AgentId] {
        self.ids.clear();
        self.ids
            .extend(self.hits.iter().map(|hit| crowd.id_at(hit.row())));
        &self.ids
    }
}

/// Offers the row, centre and radius of each agent that passes `filter` and may touch `area`.
#[inline(always)]
pub(super) fn candidates(
    crowd: &Crowd,
    area: Bounds,
    filter: Filter,
    mut visit: impl FnMut(usize, Vec2, f32),
) {
    let (rows, cohorts, kinds) = (crowd.rows(), crowd.cohorts().list(), crowd.kinds());
    crowd.runs_touching(area, |run| {
        let centres = rows.x[run.clone()].iter().zip(&rows.y[run.clone()]);
        for ((row, &cohort), (&x, &y)) in run.clone().zip(&rows.cohort[run]).zip(centres) {
            // A dead row's cohort is past the end of the list.
            if let Some(cohort) = cohorts.get(cohort as usize)
                && filter.admits(cohort.team, cohort.kind)
            {
                visit(row, Vec2::new(x, y), kinds[cohort.kind.0 as usize].radius);
            }
        }
    });
}

/// Replaces `found` with the rows, rising, of the agents whose discs touch `shape`.
#[inline]
pub(super) fn find_touching(
    crowd: &mut Crowd,
    shape: impl Touching,
    filter: Filter,
    found: &mut Vec<u32>,
) {
    crowd.expect_searches(1);
    let mut count = 0;
    candidates(crowd, shape.bounds(), filter, |row, centre, radius| {
        // Writing every candidate spares a branch that no CPU can predict.
        match found.get_mut(count) {
            Some(place) => *place = row as u32,
            None => found.resize(count + 32, row as u32),
        }
        count += usize::from(shape.touches(centre, radius));
    });
    found.truncate(count);
    if crowd.index().count() < crowd.rows().len() {
        found.sort_unstable();
    }
}

impl World {
    /// The rows, rising, of the agents whose discs touch `area`.
    pub fn rows_in(&mut self, area: Area, filter: Filter) -> (&Crowd, &[u32]) {
        let (crowd, found) = (&mut self.crowd, &mut self.combat.results.rows);
        match area.0 {
            Shape::Circle(circle) => find_touching(crowd, circle, filter, found),
            Shape::Rect(rect) => find_touching(crowd, rect, filter, found),
            Shape::Cone(cone) => find_touching(crowd, cone, filter, found),
        }
        (crowd, found)
    }

    /// The agents whose discs touch `area`.
    pub fn query_area(&mut self, area: Area, filter: Filter) -> &[AgentId] {
        self.rows_in(area, filter);
        let Results { rows, ids, .. } = &mut self.combat.results;
        ids.clear();
        ids.extend(rows.iter().map(|&row| self.crowd.id_at(row as usize)));
        ids
    }

    /// Up to `count` agents whose centres are within `max_distance`, nearest first.
    pub fn query_nearest(
        &mut self,
        position: Vec2,
        count: usize,
        max_distance: f32,
        filter: Filter,
    ) -> Checked<&[AgentId]> {
        check::point("position", position)?;
        check::within("max_distance", max_distance, 0.0..=f32::INFINITY)?;
        let results = &mut self.combat.results;
        results.hits.clear();
        let count = count.min(self.crowd.count());
        if count > 0 {
            find_nearest(
                &mut self.crowd,
                position,
                count,
                max_distance,
                filter,
                &mut results.hits,
            );
        }
        Ok(results.ids_of_hits(&self.crowd))
    }

    /// The best of the agents whose discs touch the circle, or [`AgentId::NONE`].
    pub fn query_best(
        &mut self,
        position: Vec2,
        radius: f32,
        priority: Priority,
        filter: Filter,
    ) -> Checked<AgentId> {
        let range = Circle::new("position", position, radius)?;
        let mut rows = std::mem::take(&mut self.combat.results.rows);
        find_touching(&mut self.crowd, range, filter, &mut rows);
        let mut best = None;
        for row in rows.iter().map(|&row| row as usize) {
            let score = match priority {
                Priority::First => self.distance_to_goal(row),
                Priority::Last => -self.distance_to_goal(row),
                Priority::Nearest => 0.0,
                Priority::Strongest => -self.combat.health(&self.crowd, row),
                Priority::Weakest => self.combat.health(&self.crowd, row),
            };
            let rank = (
                score,
                self.crowd.rows().position(row).distance_squared(position),
            );
            if best.is_none_or(|(best, _)| rank < best) {
                best = Some((rank, row));
            }
        }
        self.combat.results.rows = rows;
        Ok(best.map_or(AgentId::NONE, |(_, row)| self.crowd.id_at(row)))
    }

    /// The cost of the way that the agent in `row` has to go by its field, in units.
    pub fn distance_to_goal(&mut self, row: usize) -> f32 {
        let (kind, field) = (self.crowd.kind_at(row), self.crowd.cohort_at(row).field);
        let (ground, position) = (
            self.terrain.ground_for(&kind.costs),
            self.crowd.rows().position(row),
        );
        (self.fields).distance_for(
            &mut self.terrain,
            &self.workers,
            field,
            ground,
            kind.radius,
            position,
        )
    }
}

/// Searches ever wider circles. The crowd has at least `count` agents, and `count` is not 0.
fn find_nearest(
    crowd: &mut Crowd,
    position: Vec2,
    mut count: usize,
    max_distance: f32,
    filter: Filter,
    hits: &mut Vec<Hit>,
) {
    let Bounds { min, max } = crowd.bounds();
    let nearest = position.distance(position.max(min).min(max));
    let farthest = (position - min).abs().max((position - max).abs()).length();
    let mut margin = 2.0 * crowd.index().grain() * (count as f32).sqrt();
    let mut has_counted = false;
    while count > 0 {
        let is_last = nearest + margin >= farthest.min(max_distance);
        let reach = if is_last {
            max_distance
        } else {
            nearest + margin
        };
        let mut limit = reach * reach;
        hits.clear();
        crowd.expect_searches(1);
        candidates(
            crowd,
            Bounds::around(position, reach.min(farthest)),
            filter,
            |row, centre, _| {
                let distance = centre.distance_squared(position);
                if distance <= limit {
                    hits.push(Hit::new(distance, row));
                    if hits.len() > 2 * count + 8 {
                        limit = hits.select_nth_unstable(count - 1).1.distance();
                        hits.truncate(count);
                    }
                }
            },
        );
        if !has_counted && hits.len() < count {
            let cohorts = crowd.cohorts().list().iter().zip(crowd.cohorts().counts());
            let admitted = cohorts.filter(|(cohort, _)| filter.admits(cohort.team, cohort.kind));
            count = count.min(admitted.map(|(_, &members)| members as usize).sum());
            has_counted = true;
        }
        if is_last || hits.len() >= count {
            break;
        }
        margin *= 2.0;
    }
    hits.sort_unstable();
    hits.truncate(count);
}
