//! Spawns agents at random, on ground from which they can reach the main goal.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec2;

use super::World;
use crate::bounds::Bounds;
use crate::check::{self, Checked};
use crate::crowd::{AgentId, INNER_SQUARE, KindId, cells_under};
use crate::field::{FieldId, Walker};

/// The search ends after this many bad spots in a row, so a belt with no ground fails quickly.
const MISSES_IN_A_ROW: u32 = 2000;

/// Where to place agents.
#[derive(Clone, Copy, Debug)]
pub enum Belt {
    Ring {
        centre: Vec2,
        inner: f32,
        outer: f32,
    },
    /// The band of this `width` around the box.
    Frame {
        inside: Bounds,
        width: f32,
    },
    Box(Bounds),
}

impl Belt {
    fn check(self) -> Checked {
        match self {
            Self::Ring {
                centre,
                inner,
                outer,
            } => {
                check::point("center", centre)?;
                check::length("min_radius", inner)?;
                check::within("max_radius", outer, inner..=check::WORLD_LIMIT).map(drop)
            }
            Self::Frame { inside, width } => {
                check::length("width", width)?;
                Self::Box(inside).check()
            }
            Self::Box(area) => {
                check::points("rect", &[area.min, area.max])?;
                check::length("rect's size", (area.max - area.min).min_element()).map(drop)
            }
        }
    }

    /// Evenly spread over its area.
    fn pick(self, rng: &mut Rng) -> Vec2 {
        let (a, b) = (rng.f32(), rng.f32());
        match self {
            Self::Ring {
                centre,
                inner,
                outer,
            } => {
                let radius = (inner * inner + a * (outer * outer - inner * inner)).sqrt();
                centre + Vec2::from_angle(b * TAU) * radius
            }
            Self::Box(area) => area.min + Vec2::new(a, b) * (area.max - area.min),
            Self::Frame { inside, width } => {
                // Four strips, laid like the sails of a windmill: each takes in one corner.
                let lengths = inside.max - inside.min + width;
                let along = a * lengths.element_sum();
                let offset = if along < lengths.x {
                    Vec2::new(along, -b * width)
                } else {
                    Vec2::new(-b * width, along - lengths.x - width)
                };
                if rng.bool() {
                    inside.min + offset
                } else {
                    inside.max - offset
                }
            }
        }
    }
}

impl World {
    /// Spawns fewer than `count` if the belt holds next to no ground that will do.
    pub fn spawn_in(&mut self, kind: KindId, belt: Belt, count: usize) -> Checked<Vec<AgentId>> {
        belt.check()?;
        self.crowd.check_room(count)?;
        let settings = &self.crowd.kinds()[kind.0 as usize];
        let (radius, ground) = (settings.radius, self.terrain.ground_for(&settings.costs));
        let walker = Walker { ground, radius };
        let reading = (self.fields).read(&mut self.terrain, &self.workers, FieldId::MAIN, walker);
        let mut reading = reading.lagging();
        let mut gauge = reading.gauge();
        let mut rng = Rng::with_seed(self.seed);
        let mut positions = Vec::new();
        let mut misses = 0;
        while positions.len() < count && misses < MISSES_IN_A_ROW {
            let position = belt.pick(&mut rng);
            let footprint = cells_under(
                gauge.ground.grid,
                Bounds::around(position, radius * INNER_SQUARE),
            );
            let will_do = check::point("", position).is_ok()
                && !gauge.ground.any_solid(footprint)
                && gauge.can_reach(position);
            misses = if will_do { 0 } else { misses + 1 };
            positions.extend(will_do.then_some(position));
        }
        let ids = self.spawn(kind, &positions)?;
        self.seed = rng.get_seed();
        Ok(ids)
    }
}
