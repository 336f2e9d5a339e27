//! Arriving, settling and falling asleep.
//!
//! An agent settles at its goal, or when a settled one nearer the goal stops it, so a pile settles
//! from the middle out and comes apart the same way. One that stays settled grows drowsy, and then
//! moves only if it is pushed or the way ahead clears.

use fearless_simd::prelude::*;

use super::super::tag;
use super::Clock;
use super::contacts::Contacts;
use super::resolve::Move;
use super::snapshot::Agents;
use crate::lanes::{Bits, Mask, flag, has, splat};

/// The share of its wanted velocity below which an agent against a pile settles...
const SLOW: f32 = 0.3;
/// ...and above which it is unsettled again.
const UNDER_WAY: f32 = 0.7;
/// A settled agent gets no drowsier while it nears its goal, or drifts, at these shares of its speed,
const GAINING: f32 = 0.15;
const DRIFTING: f32 = 0.03;
/// or while an overlap of this many radii still moves it by this many a tick.
const SQUEEZED: f32 = 0.08;
const EASING_OUT: f32 = 0.002;
/// Knockback lasts at least this long, and until the agent is no faster than it can walk.
const KNOCKED_BEATS: u32 = 20;
const SURGING_BEATS: u32 = 10;

#[inline(always)]
pub fn is_drowsy<S: Simd>(tags: Bits<S>) -> Mask<S> {
    (tags & (tag::TIMER | tag::KNOCKED | tag::SURGING)).simd_eq(tag::TIMER)
}

impl<S: Simd> Agents<S> {
    /// The tags after `made`, whose step the walls have had their say in.
    #[inline(always)]
    pub fn next_tags(&self, contacts: &Contacts<S>, made: &Move<S>, clock: Clock) -> Bits<S> {
        let (old, radius) = (self.conduct.tag, self.place.radius);
        let simd = radius.token();
        let wanted = self.want.length();
        let made_good = made.step.dot(self.heading) * clock.rate;
        let slow_share =
            has::<S>(old, tag::SETTLED).select(splat(simd, UNDER_WAY), splat(simd, SLOW));
        let slow = made_good.simd_lt(wanted * slow_share);

        let room = self.room.abs();
        let crowded_out = slow & room.simd_le((radius + radius).max(contacts.obstruction));
        let (knocked, surging) = (has::<S>(old, tag::KNOCKED), has::<S>(old, tag::SURGING));
        let at_goal = (room.simd_eq(0.0) | crowded_out) & !knocked;
        let in_pile = slow & has::<S>(contacts.pile, tag::SETTLED) & !(knocked | surging);
        let arrived = (at_goal & self.room.is_sign_positive())
            | (in_pile & has::<S>(contacts.pile, tag::ARRIVED));
        let settled = at_goal | in_pile;

        let timer = old & tag::TIMER;
        let walking = self.conduct.speed.max(radius) * 1.05;
        let slowed = made.velocity.length_squared().simd_le(walking * walking);
        let recovered = knocked & timer.simd_ge(KNOCKED_BEATS * tag::BEAT) & slowed;
        let surged = surging & timer.simd_ge(SURGING_BEATS * tag::BEAT);
        let resting = settled | wanted.simd_eq(0.0);
        let stirring = made_good.simd_gt(self.conduct.speed * GAINING)
            | self.is_carried(contacts, made, clock);
        let excused = stirring & Mask::<S>::splat(simd, !clock.is_curfew);

        let beats = clock.beats * tag::BEAT;
        let risen = (timer + flag::<S>(knocked | surging | !excused, beats)).min(tag::TIMER);
        // Only real travel winds it back, or one who rocks on the pile's edge would never sleep.
        let travelled = flag::<S>(made_good.simd_gt(self.conduct.speed * UNDER_WAY), beats);
        let wound_back = timer.saturating_sub(travelled).min(tag::TIMER - tag::BEAT);
        let timer = (knocked | surging | resting).select(risen, wound_back);

        let ended = flag::<S>(recovered, tag::KNOCKED | tag::TIMER)
            | flag::<S>(surged, tag::SURGING | tag::TIMER);
        (old & !(tag::TIMER | tag::SETTLED) | timer) & !ended
            | flag::<S>(settled, tag::SETTLED)
            | flag::<S>(arrived, tag::ARRIVED)
    }

    #[inline(always)]
    fn is_carried(&self, contacts: &Contacts<S>, made: &Move<S>, clock: Clock) -> Mask<S> {
        let (drift, ease) = (
            self.conduct.speed * DRIFTING,
            self.place.radius * EASING_OUT,
        );
        let squeezed = contacts.squeeze.simd_gt(self.place.radius * SQUEEZED);
        (made.current.dot(made.step) * clock.rate).simd_gt(drift * drift)
            | (squeezed & made.step.length_squared().simd_gt(ease * ease))
    }
}
