//! Fills the snapshot: brings rows into sorted order, and finds the velocity that each agent wants.

use fearless_simd::{Level, dispatch, prelude::*};

use super::super::{Rows, tag};
use super::orders::Orders;
use super::profile::{Profile, Profiles};
use super::rest::is_drowsy;
use super::snapshot::Part;
use super::{CHUNK, Clock, jam};
use crate::field::{Fields, Samples};
use crate::lanes::{
    Bits, Floats, Ints, Mask, TINY, Vectors, flag, has, load, set_lanes, splat, store,
};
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

impl Steering<'_> {
    /// `origins` says where in the rows each agent of this chunk is.
    pub fn fill(&self, level: Level, origins: &[i32], mut part: Part, cohorts: &mut [u16]) {
        let mut headway = [0.0; CHUNK];
        self.gather(origins, &mut part, cohorts, &mut headway);
        let samples = Samples {
            dir_x: part.heading_x,
            dir_y: part.heading_y,
            rank: part.rank,
            remaining: part.room,
        };
        (self.fields).sample(level, self.terrain, cohorts, part.x, part.y, samples);
        dispatch!(level, simd => self.steer(simd, &mut part, cohorts, &headway));
    }

    /// Leaves the velocity in `lead`. The last agent is repeated to fill the last vector.
    fn gather(&self, origins: &[i32], part: &mut Part, cohorts: &mut [u16], headway: &mut [f32]) {
        fn pick<T: Copy, const N: usize>(from: [&[T]; N], origins: &[i32], to: [&mut [T]; N]) {
            let from = from.map(|column| &column[..from[0].len()]);
            let mut to = to.map(|column| column.split_at_mut(origins.len()));
            for (at, &origin) in origins.iter().enumerate() {
                for column in 0..N {
                    to[column].0[at] = from[column][origin as usize];
                }
            }
            for (filled, padding) in &mut to {
                padding.fill(filled[origins.len() - 1]);
            }
        }
        let rows = self.rows;
        let headway = &mut headway[..cohorts.len()];
        pick(
            [&rows.x, &rows.y, &rows.velocity_x, &rows.velocity_y],
            origins,
            [part.x, part.y, part.lead_x, part.lead_y],
        );
        let (tags, slots) = (
            bytemuck::cast_slice(&rows.tag),
            bytemuck::cast_slice(&rows.slot),
        );
        pick(
            [&rows.headway, &rows.pace, tags, slots],
            origins,
            [
                headway,
                part.pace,
                bytemuck::cast_slice_mut(part.tag),
                bytemuck::cast_slice_mut(part.slot),
            ],
        );
        pick([&rows.jam], origins, [part.jam]);
        pick(
            [&rows.current_x, &rows.current_y],
            origins,
            [part.current_x, part.current_y],
        );
        pick([&rows.cohort], origins, [cohorts]);
    }

    #[inline(always)]
    fn steer<S: Simd>(&self, simd: S, part: &mut Part, cohorts: &[u16], headway: &[f32]) {
        for at in (0..cohorts.len()).step_by(Floats::<S>::LEN) {
            let profiles = Profiles::new(self.profiles, &cohorts[at..at + Floats::<S>::LEN]);
            let radius: Floats<S> = profiles.each(simd, |p| p.radius);
            let top_speed: Floats<S> = profiles.each(simd, |p| p.speed);
            store(radius, part.radius, at);
            store::<S, Floats<S>>(profiles.each(simd, |p| p.mass), part.mass, at);
            store(
                top_speed * load::<S, Floats<S>>(simd, part.pace, at),
                part.speed,
                at,
            );
            let rank: Floats<S> = load(simd, part.rank, at);
            let outside = rank.simd_gt(profiles.each::<S, Floats<S>>(simd, |p| p.pile_radius));
            let tags = renew_tags(simd, profiles, load(simd, part.tag, at), outside);
            store(tags, part.tag, at);

            let special: Bits<S> = profiles.each(simd, |p| u32::from(p.is_special));
            for lane in set_lanes::<S>(has::<S>(special, 1) | has::<S>(tags, tag::DIVERTED)) {
                self.orders.apply(profiles.lane(lane), part, at + lane);
            }

            let velocity = Vectors::load(simd, part.lead_x, part.lead_y, at);
            let remaining: Floats<S> = load(simd, part.room, at);
            let speed: Floats<S> = load(simd, part.speed, at);
            let given: Floats<S> = profiles.each(simd, |p| p.acceleration);
            let brisk = top_speed.max(speed).max(radius) * (1.0 / BRISK_SECONDS);
            let stop_distance: Floats<S> = profiles.each(simd, |p| p.stop_distance);
            let heading = Vectors::load(simd, part.heading_x, part.heading_y, at);
            let jam = load::<S, Ints<S>>(simd, part.jam, at) & !is_drowsy::<S>(tags).to_vector();
            let astray = has::<S>(tags, tag::SETTLED) & outside;
            let (want, room) = Intent {
                direction: jam::skirt(heading, jam, astray),
                speed,
                acceleration: given.simd_gt(0.0).select(given, brisk),
                fade: profiles.each(simd, |p| p.fade),
                room: (remaining.abs() - stop_distance).max(0.0),
                tags,
            }
            .pursue(velocity, self.clock);

            let made_good = velocity * load::<S, Floats<S>>(simd, headway, at);
            let lead = want.or(has::<S>(tags, tag::SURGING), made_good);
            want.store(part.want_x, part.want_y, at);
            lead.store(part.lead_x, part.lead_y, at);
            store(room.copysign(remaining), part.room, at);
        }
    }
}

/// Applies the field's news. A settled agent that is now `outside` where the pile will be surges.
#[inline(always)]
fn renew_tags<S: Simd>(simd: S, profiles: Profiles, old: Bits<S>, outside: Mask<S>) -> Bits<S> {
    let kept: Bits<S> = profiles.each(simd, |p| p.kept);
    let identity: Bits<S> = profiles.each(simd, |p| p.identity);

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
