//! Solid discs that the game moves itself, such as the player. They push the crowd.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::super::kind::{check_mass, check_radius};
use super::super::tag;
use super::orders::FIRST_RANK;
use super::profile::IMMOVABLE;
use super::snapshot::{Agents, Conduct, Part, Place, View};
use crate::check::{self, Checked};
use crate::lanes::{Bits, Floats, Vectors, splat};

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

/// Writes them as agents that stand still, and that all go round.
#[inline(always)]
pub fn write<S: Simd>(simd: S, discs: &[Disc], mut extras: Part) {
    let (zero, still) = (splat(simd, 0.0), Vectors::splat(simd, 0.0));
    for at in (0..discs.len()).step_by(Floats::<S>::LEN) {
        let disc = |lane: usize| &discs[(at + lane).min(discs.len() - 1)];
        let layers = Bits::<S>::from_fn(simd, |lane| disc(lane).crowd_layers.into());
        let agents = Agents {
            place: Place {
                position: Vectors {
                    x: Floats::<S>::from_fn(simd, |lane| disc(lane).position.x),
                    y: Floats::<S>::from_fn(simd, |lane| disc(lane).position.y),
                },
                radius: Floats::<S>::from_fn(simd, |lane| disc(lane).radius),
                mass: splat(simd, IMMOVABLE),
            },
            conduct: Conduct {
                lead: still,
                current: still,
                rank: splat(simd, FIRST_RANK),
                tag: layers << tag::LAYERS_SHIFT | tag::LOOSE,
                jam: zero.bitcast(),
                speed: zero,
            },
            heading: still,
            want: still,
            room: zero,
        };
        extras.store(&agents, at);
    }
}

/// Adds to `pushes` the velocity that the crowd would give each disc, the first of which is in the
/// view's row `first`.
pub fn feel(discs: &[Disc], first: usize, pairs: &[[u32; 2]], view: &View, pushes: &mut [Vec2]) {
    for &[disc, agent] in pairs {
        let (index, agent) = (disc as usize - first, agent as usize);
        let disc = &discs[index];
        let offset = disc.position - view.position(agent);
        let (away, distance) = offset.normalize_and_length();
        let overlap = disc.radius + view.radius[agent] - distance;
        if overlap > -TOUCHING * view.radius[agent] {
            let leaning = away.dot(view.want(agent));
            let share = view.mass(agent) / (view.mass(agent) + disc.mass);
            pushes[index] +=
                away * (leaning.max(0.0) + overlap.max(0.0) / CLEARING_SECONDS) * share;
        }
    }
}
