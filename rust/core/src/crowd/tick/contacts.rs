//! What its neighbours do to an agent, summed over them in row order.
//!
//! Overlap pushes both apart. Pushing alone would let pressure build up through a pile until it
//! collapses, so an agent also gives up the part of its velocity that would carry it into someone
//! with right of way. Right of way goes by rank, which no cycle of agents can all yield to.

use fearless_simd::prelude::*;

use super::super::tag;
use super::jam::Survey;
use super::orders::FIRST_RANK;
use super::snapshot::{Agents, Others, Place};
use crate::lanes::{Bits, Floats, Mask, TINY, Vectors, has, only, splat};

/// The gap, in radii, at which an agent stops closing in on the one ahead.
const ELBOW_ROOM: f32 = 0.075;
/// The share of the rest of that gap that it may close in one tick.
const CLOSED_A_TICK: f32 = 0.33;
/// Agents going opposite ways turn a shoulder, and pass this many radii closer. Without it two
/// packed groups lock each other in a corridor.
const SHOULDERING: f32 = 0.45;

/// A settled agent pushes from this many radii off, which takes up the stress that a pile locks in.
const SETTLED_SKIN: f32 = 0.05;
/// The share of a pair's mass that gives right of way by itself.
const OUTWEIGHED: f32 = 0.75;

/// An agent's disc, and the margin in which it takes notice of others.
#[derive(Clone, Copy)]
pub struct Reach<S: Simd> {
    centre: Vectors<S>,
    radius: Floats<S>,
}

impl<S: Simd> Reach<S> {
    /// `lookahead` is in radii.
    #[inline(always)]
    pub fn new(centre: Vectors<S>, radius: Floats<S>, lookahead: f32) -> Self {
        Self {
            centre,
            radius: radius * (1.0 + lookahead),
        }
    }

    #[inline(always)]
    pub fn touches(self, centre: Vectors<S>, radius: Floats<S>) -> Mask<S> {
        let both = self.radius + radius;
        (centre - self.centre).length_squared().simd_lt(both * both)
    }
}

/// Where another agent is, for a vector of agents.
#[derive(Clone, Copy)]
pub struct Encounter<S: Simd> {
    /// Of unit length.
    towards: Vectors<S>,
    distance: Floats<S>,
    gap: Floats<S>,
    /// The other's share of their joint mass.
    share: Floats<S>,
    radius: Floats<S>,
}

impl<S: Simd> Encounter<S> {
    #[inline(always)]
    pub fn new(own: Place<S>, other: Place<S>) -> Self {
        let offset = other.position - own.position;
        let distance = offset.length();
        // One division serves for two.
        let (divisor, joint_mass) = (distance.max(TINY), own.mass + other.mass);
        let inverse = (divisor * joint_mass).recip();
        Self {
            towards: offset * (inverse * joint_mass),
            distance,
            gap: distance - (own.radius + other.radius),
            share: other.mass * divisor * inverse,
            radius: other.radius,
        }
    }
}

pub struct Contacts<S: Simd> {
    pub own: Agents<S>,
    /// Whom it yields to: those below this rank. A settled agent yields to all...
    yields_below: Floats<S>,
    /// ...however light they are, as this is then 1.
    deference: Floats<S>,
    /// Gaps below this count as overlaps.
    pub skin: Floats<S>,
    pub reach: Reach<S>,
    /// How fast it may close a gap, in gaps a second.
    closing_rate: f32,

    /// Overlaps, each times the share of it that this agent has to clear.
    pub push: Vectors<S>,
    /// The sum of the shares of all who are near, and of their currents times those shares.
    pub shares: Floats<S>,
    pub currents: Vectors<S>,
    /// The speeds that it must give up, each along the line to the one in its way...
    pub excess: Vectors<S>,
    /// ...and the sum of their squares.
    pub excess_squared: Floats<S>,
    /// Its deepest overlap with one that it yields to.
    pub squeeze: Floats<S>,
    /// The tags of the settled ones in its stream that lie nearer the goal.
    pub pile: Bits<S>,
    /// How squarely it faces agents that are coming the other way, or that it would drive before it.
    pub oncoming: Floats<S>,
    /// How far from its goal something immovable that stands there would stop it, if it is near one.
    pub obstruction: Floats<S>,
    /// The distance to the nearest other centre.
    pub nearest: Floats<S>,
    pub survey: Survey<S>,
}

impl<S: Simd> Contacts<S> {
    /// `lookahead` is in radii.
    #[inline(always)]
    pub fn new(own: Agents<S>, lookahead: f32, tick_rate: f32) -> Self {
        let Place {
            position, radius, ..
        } = own.place;
        let simd = radius.token();
        let zero = splat(simd, 0.0);
        let settled = has::<S>(own.conduct.tag, tag::SETTLED);
        Self {
            own,
            yields_below: settled.select(splat(simd, f32::INFINITY), own.conduct.rank),
            deference: only::<S>(settled, splat(simd, 1.0)),
            reach: Reach::new(position, radius, lookahead),
            skin: only::<S>(settled, radius * SETTLED_SKIN),
            closing_rate: tick_rate * CLOSED_A_TICK,
            push: Vectors::splat(simd, 0.0),

            excess: Vectors::splat(simd, 0.0),
            excess_squared: zero,
            squeeze: zero,
            pile: Bits::<S>::splat(simd, 0),
            oncoming: zero,
            obstruction: zero,
            nearest: splat(simd, f32::INFINITY),
            survey: Survey::new(simd),
            currents: Vectors::splat(simd, 0.0),
            shares: zero,
        }
    }

    /// Each lane of `within_reach` meets the agent in the same lane of `others`.
    ///
    /// Lanes that are not near add exactly zero, which is why the sums do not depend on the width
    /// of the vector.
    #[inline(always)]
    pub fn react(&mut self, within_reach: Mask<S>, encounter: Encounter<S>, others: Others<S>) {
        let (own, other) = (self.own.conduct, others.conduct());
        let (radius, heading) = (self.own.place.radius, self.own.heading);
        let near = within_reach & has::<S>(own.tag & other.tag, tag::LAYERS);
        let (towards, gap, share) = (
            encounter.towards.only(near),
            encounter.gap,
            only::<S>(near, encounter.share),
        );
        self.nearest = near.select(self.nearest.min(encounter.distance), self.nearest);
        let mut overlap = only::<S>(near, (self.skin - gap).max(0.0));
        let mut yields = near & other.rank.simd_lt(self.yields_below);
        let mut ahead_in_stream = near & other.rank.simd_lt(own.rank);

        let strangers = near & has::<S>(own.tag ^ other.tag, tag::STREAM);
        if strangers.any_true() {
            let opposed = strangers & heading.dot(others.heading()).simd_lt(0.0);
            let resting = strangers & has::<S>(other.tag & !own.tag, tag::SETTLED);
            yields &= !(opposed | resting);
            ahead_in_stream &= !strangers;
            let give = only::<S>(opposed, radius.min(encounter.radius) * SHOULDERING);
            overlap = (overlap - give).max(0.0);
            let idle = strangers & other.rank.simd_eq(-FIRST_RANK);
            self.oncoming += only::<S>(
                opposed | resting | idle,
                heading.dot(towards).max(0.0) * share,
            );
            let reach = self.reach.radius + encounter.radius;
            let immovable = strangers & share.simd_gt(0.9999);
            self.obstruction = self.obstruction.max(only::<S>(immovable, reach));
        }

        self.push += towards * (overlap * share);

        self.currents += other.current * share;
        self.shares += share;
        let in_pile = ahead_in_stream & has::<S>(other.tag, tag::SETTLED);
        self.pile = in_pile.select(self.pile | other.tag, self.pile);
        self.survey.add(near, towards, other.jam);

        // Rank gives no right of way into someone much heavier, or out of the middle of anybody.
        yields |= share.simd_gt(OUTWEIGHED) | overlap.simd_gt(radius);
        // A lighter agent is little hindrance.
        let heft = (share + share + self.deference).min(1.0);
        let heft = only::<S>(yields, heft * heft);
        let spare = (gap - radius * ELBOW_ROOM).max(0.0);
        let allowed = other.lead.dot(towards).max(0.0) + spare * self.closing_rate;
        let excess = (self.own.want.dot(towards) - allowed).max(0.0) * heft;
        self.excess += towards * excess;
        self.excess_squared += excess * excess;
        self.squeeze = self.squeeze.max(overlap * heft);
    }
}
