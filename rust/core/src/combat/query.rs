//! Finds agents by place.
//!
//! A query changes nothing that the simulation reads. Its results follow from the rows alone, with
//! ties in the order of the rows, so they are the same whichever index found them.

use glam::Vec2;

use super::area::{Area, Circle, Shape};
use super::living_cohorts;
use super::search::{Filter, Hit, Results, candidates, find_touching};
use crate::bounds::Bounds;
use crate::check::{self, Checked};
use crate::crowd::{AgentId, Crowd};
use crate::world::World;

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
        let distances = match priority {
            Priority::First | Priority::Last => self.distances_to_goal(&rows),
            _ => Vec::new(),
        };
        for (index, row) in rows.iter().map(|&row| row as usize).enumerate() {
            let score = match priority {
                Priority::First => distances[index],
                Priority::Last => -distances[index],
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
    let mut margin = (2.0 * crowd.index().grain() * (count as f32).sqrt()).max(nearest / 64.0);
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
            let admitted =
                living_cohorts(crowd).filter(|(_, cohort)| filter.admits(cohort.team, cohort.kind));
            count = count.min(
                admitted
                    .map(|(index, _)| crowd.cohorts().counts()[index] as usize)
                    .sum(),
            );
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
