//! Fills the snapshot: brings rows into sorted order, and finds the velocity that each agent wants.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use glam::Vec2;

use super::super::{Rows, tag};
use super::orders::{Course, Follower, Orders};
use super::profile::{Profile, Profiles, Traits};
use super::reorder::reorder;
use super::rest::is_drowsy;
use super::snapshot::{Agents, Carried, Conduct, Part, Place};
use super::{CHUNK, Clock, jam};
use crate::field::{Fields, Samples};
use crate::lanes::{
    Bits, Floats, Ints, MAX_LANES, Mask, TINY, Vectors, flag, has, load, set_lanes, splat, store,
};
use crate::prefetch::ROWS_AHEAD;
use crate::terrain::Terrain;

/// With no acceleration given, an agent is at full speed in this many seconds.
const BRISK_SECONDS: f32 = 0.05;

pub struct Steering<'a> {
    pub rows: &'a Rows,
    pub profiles: &'a [Profile],
    pub orders: Orders<'a>,
    pub fields: &'a Fields,
    pub terrain: &'a Terrain,
    pub clock: Clock,
}

/// The columns of a chunk that steering works on before they go into the snapshot.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Draft {
    velocity_x: [f32; CHUNK],
    velocity_y: [f32; CHUNK],
    headway: [f32; CHUNK],
    current_x: [f32; CHUNK],
    current_y: [f32; CHUNK],
    jam: [i32; CHUNK],
    tag: [u32; CHUNK],
    heading_x: [f32; CHUNK],
    heading_y: [f32; CHUNK],
    rank: [f32; CHUNK],
    /// These two are of the vector in hand.
    mass: [f32; MAX_LANES],
    speed: [f32; MAX_LANES],
}

impl Steering<'_> {
    /// `origins` says where in the rows each agent of this chunk is.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        first: usize,
        origins: &[i32],
        mut part: Part,
        mut carried: Carried,
    ) {
        let draft = &mut Draft::zeroed();
        self.fetch(simd, origins, &mut part, &mut carried, draft);
        let samples = Samples {
            dir_x: &mut draft.heading_x[..origins.len()],
            dir_y: &mut draft.heading_y[..origins.len()],
            rank: &mut draft.rank[..origins.len()],
            remaining: part.room,
        };
        (self.fields).sample(
            simd.level(),
            self.terrain,
            carried.cohort,
            part.x,
            part.y,
            samples,
        );
        let next = first + CHUNK;
        for at in (0..origins.len()).step_by(Floats::<S>::LEN) {
            part.prefetch(at + ROWS_AHEAD, Floats::<S>::LEN);
            self.rows.prefetch(next + at, Floats::<S>::LEN);
            let agents = self.steer(simd, &mut part, &carried, draft, at);
            part.store(&agents, at);
        }
    }

    #[inline(always)]
    fn fetch<S: Simd>(
        &self,
        simd: S,
        origins: &[i32],
        part: &mut Part,
        carried: &mut Carried,
        draft: &mut Draft,
    ) {
        let rows = self.rows;
        reorder(
            simd,
            origins,
            [
                &rows.x,
                &rows.y,
                &rows.velocity_x,
                &rows.velocity_y,
                &rows.headway,
                &rows.pace,
            ],
            [
                part.x,
                part.y,
                &mut draft.velocity_x,
                &mut draft.velocity_y,
                &mut draft.headway,
                carried.pace,
            ],
        );
        reorder(
            simd,
            origins,
            [
                &rows.current_x,
                &rows.current_y,
                cast_slice(&rows.jam),
                cast_slice(&rows.tag),
                cast_slice(&rows.slot),
            ],
            [
                &mut draft.current_x,
                &mut draft.current_y,
                cast_slice_mut(&mut draft.jam),
                cast_slice_mut(&mut draft.tag),
                cast_slice_mut(carried.slot),
            ],
        );
        for (cohort, &origin) in carried.cohort.iter_mut().zip(origins) {
            *cohort = rows.cohort[origin as usize];
        }
    }

    #[inline(always)]
    fn steer<S: Simd>(
        &self,
        simd: S,
        part: &mut Part,
        carried: &Carried,
        draft: &mut Draft,
        at: usize,
    ) -> Agents<S> {
        let profiles = Profiles::new(self.profiles, &carried.cohort[at..at + Floats::<S>::LEN]);
        let traits = profiles.traits(simd);
        store(traits.mass, &mut draft.mass, 0);
        store(
            traits.speed * load::<S, Floats<S>>(simd, carried.pace, at),
            &mut draft.speed,
            0,
        );
        let outside = load::<S, Floats<S>>(simd, &draft.rank, at).simd_gt(traits.pile_radius);
        let tags = renew_tags::<S>(&traits, load(simd, &draft.tag, at), outside);
        store(tags, &mut draft.tag, at);
        for lane in set_lanes::<S>(has::<S>(traits.is_special, 1) | has::<S>(tags, tag::DIVERTED)) {
            self.amend(profiles.lane(lane), part, carried, draft, at, lane);
        }

        let velocity = Vectors::load(simd, &draft.velocity_x, &draft.velocity_y, at);
        let remaining: Floats<S> = load(simd, part.room, at);
        let speed: Floats<S> = load(simd, &draft.speed, 0);
        let brisk = traits.speed.max(speed).max(traits.radius) * (1.0 / BRISK_SECONDS);
        let heading = Vectors::load(simd, &draft.heading_x, &draft.heading_y, at);
        let jam: Ints<S> = load(simd, &draft.jam, at);
        let astray = has::<S>(tags, tag::SETTLED) & outside;
        let (want, room) = Intent {
            direction: jam::skirt(heading, jam & !is_drowsy::<S>(tags).to_vector(), astray),
            speed,
            acceleration: (traits.acceleration.simd_gt(0.0)).select(traits.acceleration, brisk),
            fade: traits.fade,
            room: (remaining.abs() - traits.stop_distance).max(0.0),
            tags,
        }
        .pursue(velocity, self.clock);

        let made_good = velocity * load::<S, Floats<S>>(simd, &draft.headway, at);
        Agents {
            place: Place {
                position: Vectors::load(simd, part.x, part.y, at),
                radius: traits.radius,
                mass: load(simd, &draft.mass, 0),
            },
            conduct: Conduct {
                lead: want
                    .or(has::<S>(tags, tag::SURGING), made_good)
                    .without_negative_zero(),
                current: Vectors::load(simd, &draft.current_x, &draft.current_y, at),
                rank: load(simd, &draft.rank, at),
                tag: load(simd, &draft.tag, at),
                jam,
                speed,
            },
            heading,
            want: want.without_negative_zero(),
            room: room.copysign(remaining),
        }
    }

    /// Applies the orders of one `lane` of the vector from `at`.
    #[inline(never)]
    fn amend(
        &self,
        profile: &Profile,
        part: &mut Part,
        carried: &Carried,
        draft: &mut Draft,
        at: usize,
        lane: usize,
    ) {
        let row = at + lane;
        let mut agent = Follower {
            slot: carried.slot[row],
            position: Vec2::new(part.x[row], part.y[row]),
            velocity: Vec2::new(draft.velocity_x[row], draft.velocity_y[row]),
            mass: draft.mass[lane],
            tag: draft.tag[row],
            course: Course {
                direction: Vec2::new(draft.heading_x[row], draft.heading_y[row]),
                speed: draft.speed[lane],
                remaining: part.room[row],
                rank: draft.rank[row],
            },
        };
        self.orders.apply(profile, &mut agent);
        (draft.mass[lane], draft.tag[row]) = (agent.mass, agent.tag);
        (draft.heading_x[row], draft.heading_y[row]) = agent.course.direction.into();
        draft.speed[lane] = agent.course.speed;
        part.room[row] = agent.course.remaining;
        draft.rank[row] = agent.course.rank;
    }
}

/// Applies the field's news. A settled agent that is now `outside` where the pile will be surges.
#[inline(always)]
fn renew_tags<S: Simd>(
    traits: &Traits<Floats<S>, Bits<S>>,
    old: Bits<S>,
    outside: Mask<S>,
) -> Bits<S> {
    let Traits { kept, identity, .. } = *traits;
    let called = has::<S>(old & !kept, tag::SETTLED);
    let surging = flag::<S>(called & outside, tag::SURGING);
    let is_new_goal = has::<S>(!kept, tag::SETTLED);
    let woken = is_new_goal & !has::<S>(old, tag::KNOCKED | tag::SURGING);
    old & kept & !flag::<S>(woken, tag::TIMER) | identity | surging
}

struct Intent<S: Simd> {
    direction: Vectors<S>,
    speed: Floats<S>,
    acceleration: Floats<S>,
    fade: Floats<S>,
    /// To where it stops.
    room: Floats<S>,
    tags: Bits<S>,
}

impl<S: Simd> Intent<S> {
    /// The next velocity, and the room that it leaves.
    #[inline(always)]
    fn pursue(self, velocity: Vectors<S>, clock: Clock) -> (Vectors<S>, Floats<S>) {
        let simd = self.speed.token();
        let finishing_speed = self.room * clock.rate;
        let braking_speed = (self.acceleration * self.room * 2.0).sqrt();
        let wish = self.direction * self.speed.min(braking_speed).min(finishing_speed);
        let change = wish - velocity;
        let steered = (self.acceleration * clock.seconds / change.length().max(TINY)).min(1.0);
        let knocked = has::<S>(self.tags, tag::KNOCKED);
        let want = wish - change * (splat(simd, 1.0) - knocked.select(self.fade, steered));

        // Slightly less than the room, as the direction's length is not exactly 1.
        let finishes = want.dot(self.direction).simd_ge(finishing_speed * 0.999) & !knocked;
        let room = finishes.select(splat(simd, 0.0), self.room.max(TINY));
        (wish.or(finishes, want), room)
    }
}
