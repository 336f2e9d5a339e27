//! What a field is asked to do.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::check::{self, Checked};

pub const MAX_GOALS: usize = 4096;
pub const MAX_CONGESTION_COST: f32 = 100.0;

/// A place to go: a box with rounded corners, which may shrink to a disc or a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    pub centre: Vec2,
    pub half_size: Vec2,
    pub radius: f32,
    /// Added to the cost of every route that ends here, in world units.
    pub cost: f32,
}

impl Goal {
    pub fn point(centre: Vec2) -> Self {
        Self::circle(centre, 0.0)
    }

    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self {
            centre,
            half_size: Vec2::ZERO,
            radius,
            cost: 0.0,
        }
    }

    pub fn rectangle(min: Vec2, size: Vec2) -> Self {
        Self {
            half_size: size / 2.0,
            ..Self::point(min + size / 2.0)
        }
    }

    pub fn with_cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    pub fn check(&self) -> Checked {
        check::length("size", self.half_size.x * 2.0)?;
        check::length("size", self.half_size.y * 2.0)?;
        check::point("position", self.centre)?;
        check::length("radius", self.radius)?;
        check::length("cost", self.cost).map(drop)
    }

    #[inline]
    pub(super) fn is_point(&self) -> bool {
        self.radius == 0.0 && self.half_size == Vec2::ZERO
    }

    /// `position` itself if the goal holds it.
    #[inline]
    pub(super) fn nearest(&self, position: Vec2) -> Vec2 {
        let in_box = position.clamp(self.centre - self.half_size, self.centre + self.half_size);
        let (offset, distance) = (position - in_box, position.distance(in_box));
        if distance <= self.radius {
            position
        } else {
            in_box + offset * (self.radius / distance)
        }
    }

    #[inline]
    pub(super) fn distance(&self, position: Vec2) -> f32 {
        let outside = ((position - self.centre).abs() - self.half_size).max(Vec2::ZERO);
        (outside.length() - self.radius).max(0.0)
    }
}

/// How a field treats its goals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Whether the goals are threats to run from.
    pub flee: bool,
    /// Agents whose route costs more than this many world units stand still. 0 is no limit.
    pub max_range: f32,
    /// What ground that is fully covered with agents adds to a cell's cost.
    pub congestion_cost: f32,
}

impl Settings {
    pub fn check(&self) -> Checked {
        check::length("max_range", self.max_range)?;
        check::within(
            "congestion_cost",
            self.congestion_cost,
            0.0..=MAX_CONGESTION_COST,
        )
        .map(drop)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Orders {
    pub goals: Vec<Goal>,
    pub settings: Settings,
}

impl Orders {
    /// Unlike a derived `clone_from`, this keeps the allocation.
    pub fn copy_from(&mut self, other: &Self) {
        self.goals.clone_from(&other.goals);
        self.settings = other.settings;
    }

    pub fn check(&self) -> Checked {
        check_goals(&self.goals)?;
        self.settings.check()
    }
}

pub(super) fn check_goals(goals: &[Goal]) -> Checked {
    check::within("the number of goals", goals.len(), 0..=MAX_GOALS)?;
    goals.iter().try_for_each(Goal::check)
}

/// Whether two lists differ at most in where their goals lie, and each pair of places is `close`.
pub(super) fn alike(a: &[Goal], b: &[Goal], close: impl Fn(Vec2, Vec2) -> bool) -> bool {
    let pair = |(a, b): (&Goal, &Goal)| {
        Goal {
            centre: b.centre,
            ..*a
        } == *b
            && close(a.centre, b.centre)
    };
    a.len() == b.len() && a.iter().zip(b).all(pair)
}
