//! What the kernels need to know of each cohort, worked out once a tick.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::super::{AgentKind, Cohort, Order, tag};
use crate::field::News;
use crate::lanes::quads::{self, Quad};
use crate::lanes::{Bits, Floats, all_equal};
use crate::terrain::GroundId;

/// So heavy that no crowd moves it.
pub const IMMOVABLE: f32 = 1e15;
/// The share of the ground that a pile covers, a little low so that its radius errs on the large side.
const PILE_DENSITY: f32 = 0.6;

/// What steering needs to know: of one cohort, or of the cohort in each lane.
#[derive(Clone, Copy)]
pub struct Traits<F, B> {
    pub radius: F,
    pub mass: F,
    pub speed: F,
    /// 0: brisk at any speed.
    pub acceleration: F,
    pub stop_distance: F,
    /// The share of knockback that fades in a tick.
    pub fade: F,
    /// Nobody farther from the goal than this can be in the final pile.
    pub pile_radius: F,
    /// Its stream and layers.
    pub identity: B,
    /// What the news from its field leave of a tag.
    pub kept: B,
    /// 1 if its steering needs more than the field's direction.
    pub is_special: B,
}

impl Traits<f32, u32> {
    fn to_quads(self) -> [Quad; 3] {
        let [identity, kept, is_special] =
            [self.identity, self.kept, self.is_special].map(f32::from_bits);
        [
            Quad([self.radius, self.mass, self.speed, self.acceleration]),
            Quad([self.stop_distance, self.fade, self.pile_radius, identity]),
            Quad([kept, is_special, 0.0, 0.0]),
        ]
    }
}

#[derive(Clone, Copy)]
pub struct Profile {
    pub traits: [Quad; 3],
    pub radius: f32,
    pub order: Order,
    /// The cosine and sine of the sharpest turn in a tick.
    pub turn: Option<Vec2>,
    pub terrain_slowdown: f32,
    pub ground: GroundId,
    /// Equal for cohorts of one ground.
    pub ground_number: u32,
    pub tier: i32,
}

/// Agents bound for the same place: one field, and one distance at which to stop.
#[derive(Clone, Copy)]
pub struct Stream {
    pub id: u16,
    /// The sum of its members' squared radii.
    pub bulk: f32,
}

impl Profile {
    pub fn new(
        cohort: Cohort,
        kind: &AgentKind,
        stream: Stream,
        news: News,
        ground: GroundId,
        tick_seconds: f32,
    ) -> Self {
        let follows = cohort.order == Order::Follow;
        let forgotten = match news {
            News::NewGoal if follows => tag::ARRIVED | tag::SETTLED,
            _ => 0,
        };
        let sharpest = kind.turn_rate * tick_seconds;
        let turn = (sharpest > 0.0 && sharpest < std::f32::consts::PI)
            .then(|| Vec2::new(libm::cosf(sharpest), libm::sinf(sharpest)));
        let stream_id = if follows {
            stream.id.into()
        } else {
            tag::LOOSE
        };
        let traits = Traits {
            radius: kind.radius,
            mass: if cohort.order == Order::Hold {
                IMMOVABLE
            } else {
                kind.mass
            },
            speed: kind.max_speed,
            acceleration: kind.acceleration,
            stop_distance: if follows { kind.stop_distance } else { 0.0 },
            fade: fade(kind.knockback_damping * tick_seconds),
            pile_radius: (stream.bulk / PILE_DENSITY).sqrt() + kind.stop_distance,
            identity: stream_id | u32::from(kind.crowd_layers) << tag::LAYERS_SHIFT,
            kept: !(tag::STREAM | tag::LAYERS | forgotten),
            is_special: u32::from(!follows || turn.is_some() || kind.terrain_slowdown > 0.0),
        };
        Self {
            traits: traits.to_quads(),
            radius: kind.radius,
            order: cohort.order,
            turn,
            terrain_slowdown: kind.terrain_slowdown,
            ground,
            ground_number: 0,
            tier: 0,
        }
    }
}

/// With this share, knockback carries an agent `speed / damping` at any tick rate.
fn fade(damping_a_tick: f32) -> f32 {
    damping_a_tick / (1.0 + damping_a_tick)
}

/// The profiles of one vector of agents.
#[derive(Clone, Copy)]
pub struct Profiles<'a> {
    all: &'a [Profile],
    cohorts: &'a [u16],
    /// Set if all lanes share it, as they mostly do.
    pub shared: Option<&'a Profile>,
}

impl<'a> Profiles<'a> {
    #[inline(always)]
    pub fn new(all: &'a [Profile], cohorts: &'a [u16]) -> Self {
        Self {
            all,
            cohorts,
            shared: all_equal(cohorts).then(|| &all[cohorts[0] as usize]),
        }
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> &'a Profile {
        &self.all[self.cohorts[lane] as usize]
    }

    #[inline(always)]
    pub fn traits<S: Simd>(self, simd: S) -> Traits<Floats<S>, Bits<S>> {
        let [radius, mass, speed, acceleration] = self.quad(simd, 0);
        let [stop_distance, fade, pile_radius, identity] = self.quad(simd, 1);
        let [kept, is_special, ..] = self.quad(simd, 2);
        Traits {
            radius,
            mass,
            speed,
            acceleration,
            stop_distance,
            fade,
            pile_radius,
            identity: identity.bitcast(),
            kept: kept.bitcast(),
            is_special: is_special.bitcast(),
        }
    }

    #[inline(always)]
    fn quad<S: Simd>(self, simd: S, index: usize) -> [Floats<S>; 4] {
        match self.shared {
            Some(profile) => profile.traits[index].splat(simd),
            None => quads::transpose(
                simd,
                #[inline(always)]
                |lane| &self.lane(lane).traits[index],
            ),
        }
    }

    #[inline(always)]
    pub fn each<S: Simd, V: SimdBase<S>>(
        self,
        simd: S,
        pick: impl Fn(&Profile) -> V::Element,
    ) -> V {
        match self.shared {
            Some(profile) => V::splat(simd, pick(profile)),
            None => V::from_fn(
                simd,
                #[inline(always)]
                |lane| pick(self.lane(lane)),
            ),
        }
    }
}
