//! Lets agents at the edge of a standstill walk round it.
//!
//! An agent that only slid off the one in its way would stick in the first notch, and piles would
//! grow tails. So each agent keeps a vector that points into the jam beside it, blended with its
//! neighbours' so that it shows the jam's outline and not its notches, and walks along that outline.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::lanes::{Floats, Ints, Mask, TINY, Vectors, ramp, splat};

/// Two 16-bit fixed-point numbers share a word, so that a neighbour's vector is one load.
const SCALE: f32 = 4096.0;
const LARGEST: f32 = 7.0;
/// The share of its vector that an agent takes from its neighbours'.
const HEARSAY: f32 = 0.965;
/// A wall fills as much of the view as this many neighbours.
const WALL_WEIGHT: f32 = 2.0;
const IMMOVABLE_WEIGHT: f32 = 8.0;
/// The share of its speed that it makes good, from where it begins to be stuck to where it wholly is.
const STUCK: Range<f32> = 0.88..0.38;
/// The vector's length, from where the outline begins to matter to where it decides.
const NEAR_THE_OUTLINE: Range<f32> = 0.04..0.12;
/// The sine of the outline's slope towards the goal. The low end keeps a round pile still.
const WORTH_WALKING: Range<f32> = 0.12..0.36;
const HEADING_INTO_IT: Range<f32> = 0.0..0.25;

/// What an agent learns of the jam from those near it.
pub struct Survey<S: Simd> {
    /// The sum of the directions to them.
    crowding: Vectors<S>,
    count: Ints<S>,
    jams: [Ints<S>; 2],
}

impl<S: Simd> Survey<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            crowding: Vectors::splat(simd, 0.0),
            count: Ints::<S>::splat(simd, 0),
            jams: [Ints::<S>::splat(simd, 0); 2],
        }
    }

    #[inline(always)]
    pub fn add(&mut self, near: Mask<S>, towards: Vectors<S>, jam: Ints<S>) {
        self.crowding += towards;
        self.count = near.select(self.count + 1, self.count);
        for (sum, half) in self.jams.iter_mut().zip(unpack::<S>(jam)) {
            *sum = near.select(*sum + half, *sum);
        }
    }

    /// The agent's next vector. `pace` is the share of its speed that it makes good, and `wall` is
    /// the direction to one that it ran into, or zero. The `barred` face something immovable.
    #[inline(always)]
    pub fn conclude(
        &self,
        pace: Floats<S>,
        wall: Vectors<S>,
        heading: Vectors<S>,
        barred: Mask<S>,
    ) -> Ints<S> {
        let simd = pace.token();
        let around = self.crowding + wall * splat(simd, WALL_WEIGHT);
        // Seeing it a little to the left keeps an agent going right, out of each notch in a line of them.
        let passing_left = around
            .dot(heading.right())
            .simd_gt(around.dot(heading).abs() * 1.1);
        let barrier =
            (heading - heading.right() * splat(simd, 0.5)) * splat(simd, IMMOVABLE_WEIGHT);
        let around = barrier.or(barred & !passing_left, around);
        let seen = around * (ramp::<S>(pace, STUCK) * (1.0 - HEARSAY));
        let each = splat(simd, HEARSAY) / self.count.max(1).to_float::<Floats<S>>();
        let jam = (seen + to_vectors::<S>(self.jams) * each).within(LARGEST) * splat(simd, SCALE);
        jam.x.to_int::<Ints<S>>() << 16 | jam.y.to_int::<Ints<S>>() & 0xffff
    }
}

/// Turns `heading` along the outline of the jam, if it leads into it. Those who are `astray` go
/// round even where the outline is level, as it is at the tip of a tail.
#[inline(always)]
pub fn skirt<S: Simd>(heading: Vectors<S>, packed: Ints<S>, astray: Mask<S>) -> Vectors<S> {
    let one = splat(packed.token(), 1.0);
    let jam = to_vectors::<S>(unpack::<S>(packed));
    let length = jam.length();
    let inward = jam * length.max(TINY).recip();
    let slope = heading.dot(inward.right());
    let keenness = ramp::<S>(length, NEAR_THE_OUTLINE)
        * astray.select(one, ramp::<S>(slope.abs(), WORTH_WALKING))
        * ramp::<S>(heading.dot(inward), HEADING_INTO_IT);
    let side = slope.simd_lt(0.0).select(-one, one);
    heading + (inward.right() * side - heading) * keenness
}

#[inline(always)]
fn unpack<S: Simd>(packed: Ints<S>) -> [Ints<S>; 2] {
    [packed >> 16, (packed << 16) >> 16]
}

#[inline(always)]
fn to_vectors<S: Simd>([x, y]: [Ints<S>; 2]) -> Vectors<S> {
    Vectors {
        x: x.to_float::<Floats<S>>() * (1.0 / SCALE),
        y: y.to_float::<Floats<S>>() * (1.0 / SCALE),
    }
}
