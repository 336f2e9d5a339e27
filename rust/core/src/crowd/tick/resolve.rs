//! Turns what an agent wants and what its neighbours do into its move, and its state after that.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::super::tag;
use super::Clock;
use super::contacts::{Bodies, Contacts};
use crate::lanes::{
    Bits, Floats, Ints, Mask, TINY, Vectors, flag, has, only, ramp, splat, unit_clamp,
};

/// Overlap with the one ahead, in radii, from where an agent stands still to where it walks freely.
const EASING: Range<f32> = 0.3..0.05;
/// How far an agent veers right, as a share of its velocity, from those coming the other way...
const KEEP_RIGHT: f32 = 0.12;
const FACING_ONCOMING: Range<f32> = 0.0..0.25;
/// ...and when blocked, which unsticks a queue that is exactly in line.
const SIDESTEP: f32 = 0.05;

/// The share of an overlap that a pair clears in one tick.
const STIFFNESS: f32 = 0.6;
/// An agent that bears more than this many whole overlaps scales them down, or it would rebound.
const MOST_SHARES: f32 = 2.75;
/// Pushes move an agent no faster than it walks, or than this many radii a second.
const PUSHED_SPEED: f32 = 10.0;
/// Pushes below this many radii move nobody, so that a pile comes wholly to rest.
const LEAST_PUSH: f32 = 0.001;
const LEAST_PUSH_ASLEEP: f32 = 0.008;
/// The share of its wanted velocity that must be free to wake a sleeper.
const CLEAR_WAY: f32 = 0.9;

/// The share of its wanted velocity below which an agent against a pile settles...
const SLOW: f32 = 0.3;
/// ...and above which it is unsettled again.
const UNDER_WAY: f32 = 0.7;
/// While it nears its goal at this share of its speed, a settled agent gets no drowsier.
const GAINING: f32 = 0.15;
/// Knockback lasts at least this long, and until the agent is no faster than it can walk.
const KNOCKED_BEATS: u32 = 20;
const SURGING_BEATS: u32 = 10;

/// One vector of agents, as the snapshot has them.
pub struct Agents<S: Simd> {
    pub body: Bodies<S>,
    pub want: Vectors<S>,

    pub room: Floats<S>,
    pub speed: Floats<S>,
    pub slot: Bits<S>,
}

pub struct Move<S: Simd> {
    /// Its own velocity, which it carries into the next tick.
    pub velocity: Vectors<S>,
    /// Pushes included.
    pub step: Vectors<S>,
    /// The direction to the wall that it ran into, or zero.
    pub wall: Vectors<S>,
}

impl<S: Simd> Agents<S> {
    #[inline(always)]
    pub fn choose_move(&self, contacts: &Contacts<S>, clock: Clock) -> Move<S> {
        let radius = self.body.radius;
        let simd = radius.token();
        let one = splat(simd, 1.0);
        let want = self.want;
        let wanted_squared = want.length_squared().max(TINY);

        // The least change that meets the sum of the neighbours' demands: exact for one neighbour.
        let demand = contacts.excess_squared / contacts.excess.length_squared().max(TINY);
        let knocked = has::<S>(self.body.tag, tag::KNOCKED);
        let throttle = knocked.select(one, ramp::<S>(contacts.squeeze / radius, EASING));
        let allowed = (want - contacts.excess * demand) * throttle;
        let freedom = allowed.dot(want) / wanted_squared;

        let blocked = only::<S>(
            !has::<S>(self.body.tag, tag::SETTLED),
            unit_clamp::<S>(one - freedom),
        );
        let veer = ramp::<S>(contacts.oncoming, FACING_ONCOMING) * KEEP_RIGHT
            + blocked * blocked * SIDESTEP;
        let asleep = is_drowsy::<S>(self.body.tag) & freedom.simd_lt(CLEAR_WAY);
        let velocity = (allowed + want.right() * veer)
            .at_most(wanted_squared.sqrt())
            .only(!asleep);

        let stiffness =
            splat(simd, -STIFFNESS * MOST_SHARES) / contacts.push_shares.max(MOST_SHARES);
        let mut push = contacts.push * stiffness;
        let coincides = contacts.nearest.simd_eq(0.0);
        if coincides.any_true() {
            push += (scatter::<S>(self.slot + clock.tick as u32) * radius).only(coincides);
        }
        let most =
            (self.speed.max(radius * PUSHED_SPEED) * clock.seconds).max(contacts.obstruction);
        let least = asleep.select(radius * LEAST_PUSH_ASLEEP, radius * LEAST_PUSH);
        push = push
            .only(push.length_squared().simd_gt(least * least))
            .at_most(most);
        Move {
            velocity,
            step: velocity * splat(simd, clock.seconds) + push,
            wall: Vectors::splat(simd, 0.0),
        }
    }

    #[inline(always)]
    pub fn next_jam(&self, contacts: &Contacts<S>, made: &Move<S>) -> Ints<S> {
        let jam = contacts
            .survey
            .conclude(self.body.heading, self.speed, made.wall);
        is_drowsy::<S>(self.body.tag).select(self.body.jam, jam)
    }

    /// The tags after `made`, whose step the walls have had their say in.
    #[inline(always)]
    pub fn next_tags(&self, contacts: &Contacts<S>, made: &Move<S>, clock: Clock) -> Bits<S> {
        let old = self.body.tag;
        let radius = self.body.radius;
        let wanted_squared = self.want.length_squared();
        let made_good = made.step.dot(self.body.heading) * clock.rate;
        let was_settled = has::<S>(old, tag::SETTLED);
        let slow_share = was_settled.select(
            splat(radius.token(), UNDER_WAY),
            splat(radius.token(), SLOW),
        );
        let slow = made_good.simd_lt(wanted_squared.sqrt() * slow_share);

        let room = self.room.abs();
        let crowded_out = slow & room.simd_le((radius + radius).max(contacts.obstruction));
        let knocked = has::<S>(old, tag::KNOCKED);
        let surging = has::<S>(old, tag::SURGING);
        let at_goal = (room.simd_eq(0.0) | crowded_out) & !knocked;
        let in_pile = slow & has::<S>(contacts.pile, tag::SETTLED) & !(knocked | surging);
        let arrived = (at_goal & self.room.is_sign_positive())
            | (in_pile & has::<S>(contacts.pile, tag::ARRIVED));
        let settled = at_goal | in_pile;

        let timer = old & tag::TIMER;
        let slowed = made
            .velocity
            .length_squared()
            .simd_le((self.speed * self.speed).max(radius * radius) * 1.1);
        let recovered = knocked & timer.simd_ge(KNOCKED_BEATS * tag::BEAT) & slowed;
        let surged = surging & timer.simd_ge(SURGING_BEATS * tag::BEAT);
        let resting = settled | wanted_squared.simd_eq(0.0);
        let gaining = made_good.simd_gt(self.speed * GAINING);
        let beats = clock.beats * tag::BEAT;
        let counting = knocked | surging | (resting & !gaining);
        let risen = (timer + flag::<S>(counting, beats)).min(tag::TIMER);
        // Only real travel winds it back, or one who rocks on the pile's edge would never sleep.
        let travelling = made_good.simd_gt(self.speed * UNDER_WAY);
        let wound_back = timer
            .saturating_sub(flag::<S>(travelling, beats))
            .min(tag::TIMER - tag::BEAT);
        let timer = (knocked | surging | resting).select(risen, wound_back)
            & flag::<S>(!(recovered | surged), tag::TIMER);

        let ended = flag::<S>(recovered, tag::KNOCKED) | flag::<S>(surged, tag::SURGING);
        old & !(ended | (tag::TIMER | tag::SETTLED))
            | timer
            | flag::<S>(settled, tag::SETTLED)
            | flag::<S>(arrived, tag::ARRIVED)
    }
}

/// Those who have rested so long that only a clear way ahead gets them moving.
#[inline(always)]
pub fn is_drowsy<S: Simd>(tags: Bits<S>) -> Mask<S> {
    (tags & (tag::TIMER | tag::KNOCKED | tag::SURGING)).simd_eq(tag::TIMER)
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
