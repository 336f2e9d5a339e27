//! Lets a crowd flow round its own standstill, as a liquid does and sand does not.
//!
//! An agent that only slid off the one in its way would stick in the first notch, and piles would
//! grow tails. So each agent keeps a vector that points into the jam beside it, blended with its
//! neighbours' so that it shows the jam's outline and not its notches, and walks along that outline.

use fearless_simd::prelude::*;

use super::contacts::Contacts;
use super::tune;
use crate::lanes::{Floats, TINY, Vectors, splat, unit_clamp};

/// Two 16-bit fixed-point numbers share a word, so that a neighbour's vector is one load.
const SCALE: f32 = 4096.0;

#[inline(always)]
pub fn unpack<S: Simd>(packed: S::i32s) -> [S::i32s; 2] {
    [packed >> 16, (packed << 16) >> 16]
}

#[inline(always)]
fn to_vectors<S: Simd>([x, y]: [S::i32s; 2]) -> Vectors<S> {
    Vectors {
        x: x.to_float::<Floats<S>>() * (1.0 / SCALE),
        y: y.to_float::<Floats<S>>() * (1.0 / SCALE),
    }
}

/// `pace` is how fast the neighbours get on, along its heading, as a share of the agent's own speed.
#[inline(always)]
pub fn next<S: Simd>(contacts: &Contacts<S>, pace: Floats<S>, wall: Vectors<S>) -> S::i32s {
    let one = splat(pace.token(), 1.0);
    let stuck = unit_clamp::<S>((-pace + tune(16, 0.7)) * tune(17, 2.0));
    let seen = (contacts.crowding + wall * (one * tune(28, 2.0))) * stuck;
    let heard = to_vectors::<S>(contacts.jams) * (one / contacts.neighbours.max(1.0));
    let blend = tune(19, 0.9);
    let jam = seen * (one * (1.0 - blend)) + heard * (one * blend);
    let fixed = |value: Floats<S>| (value.max(-7.0).min(7.0) * SCALE).to_int::<S::i32s>();
    fixed(jam.x) << 16 | fixed(jam.y) & 0xffff
}

/// Turns `heading` along the outline of the jam, if it leads into it.
#[inline(always)]
pub fn skirt<S: Simd>(heading: Vectors<S>, packed: S::i32s) -> Vectors<S> {
    let jam = to_vectors::<S>(unpack::<S>(packed));
    let strength = jam.length();
    let inward = jam * strength.max(TINY).recip();
    let along = inward.right();
    let slope = heading.dot(along);
    let keen = unit_clamp::<S>((strength - tune(20, 0.1)) * tune(21, 5.0))
        * unit_clamp::<S>((slope.abs() - tune(22, 0.1)) * tune(23, 5.0))
        * unit_clamp::<S>(heading.dot(inward) * 4.0);
    let round = along * splat(slope.token(), 1.0).copysign(slope)
        + inward * splat(slope.token(), tune(24, 0.0));
    (heading + (round - heading) * keen).at_most(splat(slope.token(), 1.0))
}
