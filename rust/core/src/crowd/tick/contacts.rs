//! What its neighbours do to an agent, summed over them in row order.
//!
//! Overlap pushes both apart. Pushing alone would let pressure build up through a pile until it
//! collapses, so an agent also gives up the part of its velocity that would carry it into someone
//! with right of way. Right of way goes by rank, which no cycle of agents can all yield to.

use fearless_simd::prelude::*;

use super::super::tag;
use super::snapshot::View;
use super::{jam, tune};
use crate::lanes::{Bits, Floats, Ints, Mask, TINY, Vectors, flag, has, load, only, splat};

/// Overlap up to this share of the radius pushes nobody, so that a pile can come to rest.
const SLOP: f32 = 0.03;

/// What one agent sees of another, for a vector of them.
#[derive(Clone, Copy)]
pub struct Bodies<S: Simd> {
    pub position: Vectors<S>,
    pub lead: Vectors<S>,
    pub radius: Floats<S>,
    pub mass: Floats<S>,
    pub rank: Floats<S>,
    pub tag: Bits<S>,
    pub jam: Ints<S>,
}

impl<S: Simd> Bodies<S> {
    #[inline(always)]
    pub fn load(simd: S, view: &View, at: usize) -> Self {
        Self {
            position: Vectors::load(simd, view.x, view.y, at),
            lead: Vectors::load(simd, view.lead_x, view.lead_y, at),
            radius: load(simd, view.radius, at),
            mass: load(simd, view.mass, at),
            rank: load(simd, view.rank, at),
            tag: load(simd, view.tag, at),
            jam: load(simd, view.jam, at),
        }
    }
}

pub struct Contacts<S: Simd> {
    own: Bodies<S>,
    want: Vectors<S>,
    heading: Vectors<S>,
    layers: Bits<S>,
    /// Whom it yields to: those below this rank. A settled agent yields to all.
    yields_below: Floats<S>,
    /// Gaps wider than this are free space.
    pub lookahead: Floats<S>,
    slop: Floats<S>,
    /// 1 for a settled agent, which gives way to the lightest too.
    deference: Floats<S>,
    /// How fast it may close a gap, in gaps a second.
    closing_rate: f32,

    /// Overlaps, each times the share of it that this agent has to clear.
    pub push: Vectors<S>,
    /// The sum of those shares.
    pub push_shares: Floats<S>,
    /// The speeds that it must give up, each along the line to the one in its way...
    pub excess: Vectors<S>,
    /// ...and the sum of their squares.
    pub excess_squared: Floats<S>,
    /// Its deepest overlap with one that it yields to.
    pub squeeze: Floats<S>,
    /// The tags of the settled ones in its stream that lie nearer the goal.
    pub pile: Bits<S>,
    /// How squarely it faces agents that are coming the other way.
    pub oncoming: Floats<S>,
    /// The farthest from its goal that it can be stopped by something immovable standing there.
    pub obstruction: Floats<S>,
    /// How many are near, and the sums of the directions to them, of their leads and of their jams.
    pub neighbours: Floats<S>,
    pub crowding: Vectors<S>,
    pub leads: Vectors<S>,
    pub jams: [Ints<S>; 2],
    /// Another agent is on exactly the same point.
    pub coincides: Mask<S>,
}

impl<S: Simd> Contacts<S> {
    /// `lookahead` is in radii.
    #[inline(always)]
    pub fn new(
        own: Bodies<S>,
        want: Vectors<S>,
        heading: Vectors<S>,
        lookahead: f32,
        tick_rate: f32,
    ) -> Self {
        let simd = own.radius.token();
        let zero = splat(simd, 0.0);
        let settled = has::<S>(own.tag, tag::SETTLED);
        Self {
            own,
            want,
            heading,
            layers: own.tag & tag::LAYERS,
            yields_below: settled.select(splat(simd, f32::INFINITY), own.rank),
            lookahead: own.radius * lookahead,
            slop: own.radius * tune(26, SLOP),
            deference: only::<S>(settled, splat(simd, 1.0)),
            closing_rate: tick_rate * tune(0, 0.5),
            push: Vectors::splat(simd, 0.0),
            push_shares: zero,
            excess: Vectors::splat(simd, 0.0),
            excess_squared: zero,
            squeeze: zero,
            pile: Bits::<S>::splat(simd, 0),
            oncoming: zero,
            obstruction: zero,
            neighbours: zero,
            crowding: Vectors::splat(simd, 0.0),
            leads: Vectors::splat(simd, 0.0),
            jams: [Ints::<S>::splat(simd, 0); 2],
            coincides: Mask::<S>::splat(simd, false),
        }
    }

    /// Each lane in `lanes` meets the agent in the same lane of `other`. Other lanes add exactly
    /// zero, which is why the sums do not depend on the width of the vector.
    #[inline(always)]
    pub fn meet(
        &mut self,
        lanes: Mask<S>,
        other: Bodies<S>,
        others_heading: impl FnOnce() -> Vectors<S>,
    ) {
        let own = self.own;
        let offset = other.position - own.position;
        let distance = offset.length();
        let gap = distance - own.radius - other.radius;
        let near = lanes & gap.simd_lt(self.lookahead) & !(other.tag & self.layers).simd_eq(0);
        self.coincides |= near & distance.simd_eq(0.0);
        let towards = offset * only::<S>(near, distance.max(TINY).recip());

        let share = other.mass / (own.mass + other.mass);
        let mut overlap = (-gap - self.slop).max(0.0);

        let approach = self.want.dot(towards);
        let mut yields = near & other.rank.simd_lt(self.yields_below);
        let mut in_pile = near & other.rank.simd_lt(own.rank) & has::<S>(other.tag, tag::SETTLED);
        let mut heard = near;
        let strangers = near & has::<S>(own.tag ^ other.tag, tag::STREAM);
        if strangers.any_true() {
            let opposed = strangers & self.heading.dot(others_heading()).simd_lt(0.0);
            heard &= !opposed;
            let resting = strangers & has::<S>(other.tag & !own.tag, tag::SETTLED);
            yields &= !(opposed | resting);
            in_pile &= !strangers;
            overlap = (overlap - only::<S>(opposed, own.radius.min(other.radius) * tune(30, 0.45)))
                .max(0.0);
            self.oncoming += only::<S>(opposed, self.heading.dot(towards).max(0.0) * share);
            let immovable = strangers & share.simd_eq(1.0);
            let reach = own.radius + other.radius + self.lookahead;
            self.obstruction = self.obstruction.max(only::<S>(immovable, reach));
        }
        self.push += towards * (overlap * share);
        self.push_shares += only::<S>(near & overlap.simd_gt(0.0), share);
        self.pile |= other.tag & flag::<S>(in_pile, tag::SETTLED | tag::ARRIVED);

        self.neighbours += only::<S>(near, splat(gap.token(), 1.0));
        self.crowding += towards;
        self.leads += other.lead.only(near);
        let [x, y] = jam::unpack::<S>(other.jam & heard.to_vector());
        self.jams = [self.jams[0] + x, self.jams[1] + y];

        // A lighter agent is little hindrance.
        let heft = (share + share + self.deference).min(1.0);
        let heft = only::<S>(yields, heft * heft);
        let allowed = other.lead.dot(towards).max(0.0) * tune(1, 1.0)
            + (gap - own.radius * tune(25, 0.0)).max(0.0) * self.closing_rate;
        let excess = (approach - allowed).max(0.0) * heft;
        self.excess += towards * excess;
        self.excess_squared += excess * excess;
        self.squeeze = self.squeeze.max(overlap * heft);
    }
}
