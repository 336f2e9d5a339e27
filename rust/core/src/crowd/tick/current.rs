//! The slow, weighty flow in which a packed crowd carries its members along.
//!
//! Agents yield to those ahead, so on their own a crowd would stop short of its goal and queue at
//! every corner. Each blocked agent therefore also leans a little the way it wants to go, and the
//! crowd keeps that momentum, shares it and passes it on through pushes. It then behaves as a drop
//! of liquid under a gravity too weak to crush it.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::lanes::{Floats, Vectors, ramp, splat};

/// In radii a tick squared, but no more than this share of the agent's speed in each tick.
const LEAN: f32 = 0.0027;
const LEAN_OF_SPEED: f32 = 0.022;
/// Overlap with the one ahead, in radii, from where an agent leans no more to where it does fully.
const LEANING: Range<f32> = 0.06..0.013;
/// The share of its difference from its neighbours that a current loses in a tick.
const VISCOSITY: f32 = 0.15;
/// The share of a push that carries on as current. Much more and the crowd would ring.
const MOMENTUM: f32 = 0.45;
/// The share that is lost in a tick, by an agent that is stuck in the crowd and by a free one.
const STUCK_DRAG: f32 = 0.005;
const FREE_DRAG: f32 = 0.2;

/// What acts on a vector of agents' currents in one tick.
pub struct Forces<S: Simd> {
    /// The neighbours' currents, each times its share of the pair's mass, and the sum of the shares.
    pub around: Vectors<S>,
    pub shares: Floats<S>,
    /// In units.
    pub push: Vectors<S>,
    pub heading: Vectors<S>,
    /// From 0 to 1.
    pub stuck: Floats<S>,
    /// In radii.
    pub squeeze: Floats<S>,
}

impl<S: Simd> Forces<S> {
    #[inline(always)]
    pub fn apply(
        self,
        current: Vectors<S>,
        radius: Floats<S>,
        speed: Floats<S>,
        tick_rate: f32,
    ) -> Vectors<S> {
        let simd = radius.token();
        let shear =
            (self.around - current * self.shares) * (splat(simd, VISCOSITY) / self.shares.max(2.0));
        let pushed = current + shear + self.push * splat(simd, MOMENTUM * tick_rate);
        let kept = self.stuck * (FREE_DRAG - STUCK_DRAG) + (1.0 - FREE_DRAG);
        let lean = (radius * (LEAN * tick_rate)).min(speed * LEAN_OF_SPEED);
        pushed * kept + self.heading * (lean * self.stuck * ramp::<S>(self.squeeze, LEANING))
    }
}
