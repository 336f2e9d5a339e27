//! Solid discs that the game moves itself, such as the player. They push the crowd.

use glam::Vec2;

use super::super::kind::{check_mass, check_radius};
use super::super::tag;
use super::orders::FIRST_RANK;
use super::profile::IMMOVABLE;
use super::snapshot::{Part, View};
use crate::check::{self, Checked};

pub const MAX_DISCS: usize = 1024;

/// A disc is asked to clear its overlaps in this many seconds.
const CLEARING_SECONDS: f32 = 0.05;
/// An agent this close, in its own radii, leans on the disc.
const TOUCHING: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    pub position: Vec2,
    pub radius: f32,
    /// Only scales the push that it feels: agents never move it.
    pub mass: f32,
    pub crowd_layers: u8,
}

impl Disc {
    pub fn check(&self) -> Checked {
        check::point("position", self.position)?;
        check_radius(self.radius)?;
        check_mass(self.mass).map(drop)
    }
}

pub fn write(discs: &[Disc], extras: Part) {
    for (row, disc) in discs.iter().enumerate() {
        (extras.x[row], extras.y[row]) = disc.position.into();
        (extras.lead_x[row], extras.lead_y[row]) = (0.0, 0.0);
        (extras.heading_x[row], extras.heading_y[row]) = (0.0, 0.0);
        extras.jam[row] = 0;
        (extras.current_x[row], extras.current_y[row]) = (0.0, 0.0);
        extras.radius[row] = disc.radius;
        extras.mass[row] = IMMOVABLE;
        extras.rank[row] = FIRST_RANK;
        extras.tag[row] = tag::LOOSE | u32::from(disc.crowd_layers) << tag::LAYERS_SHIFT;
    }
}

/// Adds to `pushes` the velocity that the crowd would give each disc, the first of which is in the
/// view's row `first`.
pub fn feel(discs: &[Disc], first: usize, pairs: &[[u32; 2]], view: &View, pushes: &mut [Vec2]) {
    for &[disc, agent] in pairs {
        let (index, agent) = (disc as usize - first, agent as usize);
        let disc = &discs[index];
        let offset = disc.position - Vec2::new(view.x[agent], view.y[agent]);
        let (away, distance) = offset.normalize_and_length();
        let overlap = disc.radius + view.radius[agent] - distance;
        if overlap > -TOUCHING * view.radius[agent] {
            let leaning = away.dot(Vec2::new(view.want_x[agent], view.want_y[agent]));
            let share = view.mass[agent] / (view.mass[agent] + disc.mass);
            pushes[index] +=
                away * (leaning.max(0.0) + overlap.max(0.0) / CLEARING_SECONDS) * share;
        }
    }
}
