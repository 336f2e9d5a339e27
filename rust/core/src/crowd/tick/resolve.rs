//! Turns what an agent wants and what its neighbours do into its move.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::super::tag;
use super::Clock;
use super::contacts::Contacts;
use super::current::Forces;
use super::rest::is_drowsy;
use super::snapshot::Agents;
use crate::lanes::{Bits, Floats, Ints, TINY, Vectors, has, load, only, ramp, splat, unit_clamp};

/// Overlap with the one ahead, in radii, from where an agent stands still to where it walks freely.
const EASING: Range<f32> = 0.6..0.1;
/// How far an agent veers right, as a share of its velocity, from those coming the other way...
const KEEP_RIGHT: f32 = 0.12;
const FACING_ONCOMING: Range<f32> = 0.0..0.25;
/// ...and when blocked, which unsticks a queue that is exactly in line.
const SIDESTEP: f32 = 0.05;
/// The share of its wanted velocity that is left to it, from where it is free to where it is stuck.
const STUCK: Range<f32> = 0.96..0.71;
/// This many radii from the goal, a settled agent feels this share of its skin as a squeeze and leans
/// less, as the weight of a deep pile would lock overlaps in.
const DEEP_PILE: Range<f32> = 40.0..100.0;
const DEEP_PILE_RELIEF: f32 = 0.6;
/// The share of its wanted velocity that must be free to wake a sleeper.
const CLEAR_WAY: f32 = 0.9;

/// The share of an overlap that a pair clears in one tick.
const STIFFNESS: f32 = 0.36;
/// An agent whose neighbours' shares of mass add up to more is pushed less, or it would rebound.
const MOST_SHARES: f32 = 3.0;
/// The crowd moves an agent no faster than it walks, or than this many radii a second.
const PUSHED_SPEED: f32 = 10.0;
/// Pushes and currents below this many radii a tick move nobody, so that a pile comes wholly to rest.
const LEAST_PUSH: f32 = 0.001;
const LEAST_PUSH_ASLEEP: f32 = 0.003;

pub struct Move<S: Simd> {
    /// What it does by itself, and what the crowd does with it. Both carry into the next tick.
    pub velocity: Vectors<S>,
    pub current: Vectors<S>,
    /// Both, and pushes.
    pub step: Vectors<S>,
    /// The direction to the wall that it ran into, or zero.
    pub wall: Vectors<S>,
}

impl<S: Simd> Agents<S> {
    #[inline(always)]
    pub fn choose_move(&self, contacts: &Contacts<S>, slots: &[u32], clock: Clock) -> Move<S> {
        let (radius, heading, tag) = (self.place.radius, self.heading, self.conduct.tag);
        let simd = radius.token();
        let one = splat(simd, 1.0);
        let want = self.want;
        let wanted_squared = want.length_squared().max(TINY);
        let wanted = wanted_squared.sqrt();
        let (settled, drowsy) = (has::<S>(tag, tag::SETTLED), is_drowsy::<S>(tag));

        // The least change that meets the sum of the neighbours' demands: exact for one neighbour.
        let demand = contacts.excess_squared / contacts.excess.length_squared().max(TINY);
        let squeeze = (contacts.squeeze - contacts.skin) / radius;
        let throttle = has::<S>(tag, tag::KNOCKED).select(one, ramp::<S>(squeeze, EASING));
        let allowed = (want - contacts.excess * demand) * throttle;
        let freedom = allowed.dot(want) / wanted_squared;

        let blocked = only::<S>(!settled, unit_clamp::<S>(one - freedom));
        let veer = ramp::<S>(contacts.oncoming, FACING_ONCOMING) * KEEP_RIGHT
            + blocked * blocked * SIDESTEP;
        let asleep = drowsy & freedom.simd_lt(CLEAR_WAY);
        let velocity = (allowed + want.right() * veer)
            .at_most(wanted)
            .only(!asleep);

        let least = radius * asleep.select(splat(simd, LEAST_PUSH_ASLEEP), splat(simd, LEAST_PUSH));
        let fastest = self
            .conduct
            .speed
            .max(radius * PUSHED_SPEED)
            .max(contacts.obstruction * clock.rate);
        let push = self
            .push(contacts, slots, clock)
            .unless_below(least)
            .usually_at_most(fastest * clock.seconds);
        let has_way_to_go = heading.length_squared().simd_gt(0.0) & self.room.abs().simd_gt(0.0);
        let leans = !drowsy & has_way_to_go & self.conduct.speed.simd_gt(0.0);
        let forces = Forces {
            around: contacts.currents,
            shares: contacts.shares,
            push,
            heading,
            stuck: only::<S>(leans, settled.select(one, ramp::<S>(freedom, STUCK))),
            squeeze: squeeze
                + ramp::<S>(self.conduct.rank / radius, DEEP_PILE) * contacts.skin / radius
                    * DEEP_PILE_RELIEF,
        };
        let current = forces.apply(self.conduct.current, radius, self.conduct.speed, clock.rate);
        let current = current
            .unless_below(least * clock.rate)
            .usually_at_most(fastest);
        let step = (velocity + current) * splat(simd, clock.seconds) + push;
        Move {
            velocity,
            current,
            step: step.at_most(fastest.max(wanted) * clock.seconds),
            wall: Vectors::splat(simd, 0.0),
        }
    }

    #[inline(always)]
    fn push(&self, contacts: &Contacts<S>, slots: &[u32], clock: Clock) -> Vectors<S> {
        let radius = self.place.radius;
        let stiffness =
            splat(radius.token(), -STIFFNESS * MOST_SHARES) / contacts.shares.max(MOST_SHARES);
        let mut push = contacts.push * stiffness;
        let coincides = contacts.nearest.simd_eq(0.0);
        if coincides.any_true() {
            let slots: Bits<S> = load(radius.token(), slots, 0);
            push += (scatter::<S>(slots + clock.tick as u32) * radius).only(coincides);
        }
        push
    }

    #[inline(always)]
    pub fn next_jam(&self, contacts: &Contacts<S>, made: &Move<S>) -> Ints<S> {
        let pace = made.velocity.dot(self.heading) / self.conduct.speed.max(TINY);
        let barred =
            contacts.obstruction.simd_gt(0.0) & self.room.abs().simd_gt(contacts.obstruction);
        let jam = contacts
            .survey
            .conclude(pace, made.wall, self.heading, barred);
        is_drowsy::<S>(self.conduct.tag).select(self.conduct.jam, jam)
    }
}

/// A small offset that differs from seed to seed.
#[inline(always)]
fn scatter<S: Simd>(seed: Bits<S>) -> Vectors<S> {
    let mixed = seed * 0x9e37_79b1;
    let mixed = (mixed ^ (mixed >> 15)) * 0x85eb_ca77;
    let centred = |bits: Bits<S>| (bits.to_float::<Floats<S>>() - 32767.5) * (0.25 / 32768.0);
    Vectors {
        x: centred(mixed >> 16),
        y: centred((mixed ^ (mixed >> 13)) & 0xffff),
    }
}
