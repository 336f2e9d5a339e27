//! Turns what an agent wants and what its neighbours do into its move, and its state after that.

use fearless_simd::prelude::*;

use super::super::tag;
use super::contacts::{Bodies, Contacts};
use super::{Clock, jam, tune};
use crate::lanes::{Bits, Floats, Ints, Mask, TINY, Vectors, flag, has, only, splat, unit_clamp};

/// One vector of agents, as the snapshot has them.
pub struct Agents<S: Simd> {
    pub body: Bodies<S>,
    pub want: Vectors<S>,
    pub heading: Vectors<S>,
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
    pace: Floats<S>,
}

impl<S: Simd> Agents<S> {
    #[inline(always)]
    pub fn choose_move(&self, contacts: &Contacts<S>, clock: Clock) -> Move<S> {
        let radius = self.body.radius;
        let one = splat(radius.token(), 1.0);
        let want = self.want;
        let wanted_squared = want.length_squared().max(TINY);
        let settled = has::<S>(self.body.tag, tag::SETTLED);

        // The least change that meets the sum of the neighbours' demands: exact for one neighbour.
        let given_up = contacts.excess
            * (contacts.excess_squared / contacts.excess.length_squared().max(TINY));
        let mut velocity = want - given_up;
        let squeeze = contacts.squeeze / radius;
        let unsqueezed = unit_clamp::<S>(one - (squeeze - tune(2, 0.05)) / tune(3, 0.25));
        let knocked = has::<S>(self.body.tag, tag::KNOCKED);
        let pace = contacts.leads.dot(self.heading) / (contacts.neighbours * self.speed).max(TINY);
        let throttle = knocked.select(one, unsqueezed.max(pace.min(1.0) * tune(27, 1.0)));
        let freedom = velocity.dot(want) / wanted_squared * throttle;

        // Keeping right parts two streams, and unsticks a queue that is exactly in line.
        let oncoming = unit_clamp::<S>(contacts.oncoming * tune(4, 4.0));
        let blocked = unit_clamp::<S>(one - freedom);
        let sidestep =
            oncoming * tune(5, 0.12) + only::<S>(!settled, blocked * blocked * tune(6, 0.05));
        velocity = (velocity * throttle + want.right() * sidestep).at_most(wanted_squared.sqrt());

        let asleep = is_drowsy::<S>(self.body.tag) & freedom.simd_lt(tune(7, 0.6));
        velocity = velocity.only(!asleep);

        let stiffness =
            splat(radius.token(), tune(8, 0.5)) / (contacts.push_shares * tune(9, 0.33)).max(1.0);
        let mut push = contacts.push * -stiffness;
        if contacts.coincides.any_true() {
            push += (scatter::<S>(self.slot + clock.tick as u32) * radius).only(contacts.coincides);
        }
        let most =
            (self.speed.max(radius * tune(10, 10.0)) * clock.seconds).max(contacts.obstruction);
        let least = asleep.select(radius * tune(11, 0.005), radius * 0.001);
        push = push
            .only(push.length_squared().simd_gt(least * least))
            .at_most(most);
        Move {
            velocity,
            step: velocity * splat(radius.token(), clock.seconds) + push,
            wall: Vectors::splat(radius.token(), 0.0),
            pace,
        }
    }

    #[inline(always)]
    pub fn next_jam(&self, contacts: &Contacts<S>, made: &Move<S>) -> Ints<S> {
        let jam = jam::next(contacts, made.pace, made.wall);
        is_drowsy::<S>(self.body.tag).select(self.body.jam, jam)
    }

    /// The tags after `made`, whose step the walls have had their say in.
    #[inline(always)]
    pub fn next_tags(&self, contacts: &Contacts<S>, made: &Move<S>, clock: Clock) -> Bits<S> {
        let old = self.body.tag;
        let radius = self.body.radius;
        let wanted_squared = self.want.length_squared();
        let made_good = made.step.dot(self.heading) * clock.rate;
        let was_settled = has::<S>(old, tag::SETTLED);
        let slow_share = was_settled.select(
            splat(radius.token(), tune(12, 0.7)),
            splat(radius.token(), tune(13, 0.3)),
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
        let surged = surging & timer.simd_ge(tune(14, 6.0) as u32 * tag::BEAT);
        let resting = settled | wanted_squared.simd_eq(0.0);
        let timed = (knocked | surging | resting) & !(recovered | surged);
        let gaining = made_good.simd_gt(self.speed * tune(29, 0.15)) & !(knocked | surging);
        let timer = (timer + flag::<S>(!gaining, clock.beats * tag::BEAT)).min(tag::TIMER)
            & flag::<S>(timed, tag::TIMER);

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

/// Knockback lasts at least this long, and until the agent is no faster than it can walk.
const KNOCKED_BEATS: u32 = 20;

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
