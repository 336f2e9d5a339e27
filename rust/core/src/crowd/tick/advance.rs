//! Moves a chunk of agents from the snapshot back into the rows.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use glam::{IVec2, Vec2};

use super::super::index::Index;
use super::super::rows::RowsMut;
use super::super::tag;
use super::contacts::Contacts;
use super::links::Links;
use super::meeting::Meeting;
use super::near_walls::near_walls;

use super::profile::{Profile, Profiles};
use super::resolve::Move;
use super::snapshot::{PAD, Snapshot};

use super::{CHUNK, Clock, walls};
use crate::bounds::Bounds;
use crate::check::WORLD_LIMIT;

use crate::lanes::{
    Bits, Floats, Mask, TINY, Vectors, has, lane_numbers, set_lanes, splat, store, unit_clamp,
};
use crate::prefetch::ROWS_AHEAD;
use crate::terrain::Terrain;

/// Each stage is a long chain of arithmetic, so this many vectors take it in turn, and the CPU
/// works on the next while it waits for the last.
const BATCH: usize = 4;

/// What happened in one chunk.
#[derive(Default)]
pub struct Outcome {
    pub bounds: Bounds,
    /// The longest move along either axis.
    pub drift: f32,
    pub is_lively: bool,
    /// A bit for each row.
    pub arrived: [u64; CHUNK / 64],
    pub held: Vec<(u32, IVec2)>,
}

pub struct Advance<'a> {
    pub snapshot: &'a Snapshot,
    pub index: &'a Index,
    pub links: &'a Links,
    pub profiles: &'a [Profile],
    pub terrain: &'a Terrain,
    /// In radii.
    pub lookahead: f32,
    pub has_one_ground: bool,
    pub clock: Clock,
}

/// A vector of agents on its way through the stages.
struct Movers<S: Simd> {
    /// The first of its rows, in the chunk.
    local: usize,
    live: Mask<S>,
    contacts: Contacts<S>,
}

/// The [`Outcome`] so far, lane by lane.
struct Tally<S: Simd> {
    least: Vectors<S>,
    greatest: Vectors<S>,
    drift: Floats<S>,
    lively: Mask<S>,
}

impl Advance<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, first: usize, mut output: RowsMut, outcome: &mut Outcome) {
        let (view, lanes) = (self.snapshot.view(), Floats::<S>::LEN);
        let count = output.x.len().min(self.index.count() - first);
        outcome.arrived.fill(0);
        outcome.held.clear();

        let rows = PAD + first..PAD + first + count;
        let mut meeting = Meeting::new(simd, &view, self.index, self.links, rows);
        let mut tally = Tally {
            least: Vectors::splat(simd, f32::MAX),
            greatest: Vectors::splat(simd, f32::MIN),
            drift: splat(simd, 0.0),
            lively: Mask::<S>::splat(simd, false),
        };
        let mut batch = ArrayVec::<Movers<S>, BATCH>::new();
        let mut moves = ArrayVec::<Move<S>, BATCH>::new();
        let mut ends = [Vectors::splat(simd, 0.0); BATCH];
        for start in (0..count).step_by(BATCH * lanes) {
            batch.clear();
            moves.clear();
            for local in (start..count).step_by(lanes).take(BATCH) {
                let at = PAD + first + local;
                output.prefetch(local + ROWS_AHEAD, lanes);
                let mut contacts =
                    Contacts::new(view.agents(simd, at), self.lookahead, self.clock.rate);
                meeting.hold(simd, at, &mut contacts);
                let live = lane_numbers(simd).simd_lt((count - local) as u32);
                batch.push(Movers {
                    local,
                    live,
                    contacts,
                });
            }
            for Movers {
                local, contacts, ..
            } in &batch
            {
                moves.push((contacts.own).choose_move(
                    contacts,
                    &output.slot[*local..],
                    self.clock,
                ));
            }
            for ((movers, made), to) in batch.iter().zip(&mut moves).zip(&mut ends) {
                *to = self.keep_off_walls(first, movers, output.cohort, made, &mut outcome.held);
                made.step = *to - movers.contacts.own.place.position;
            }
            for ((movers, made), &to) in batch.iter().zip(&moves).zip(&ends) {
                let arrived = self.conclude(movers, made, to, &mut output, &mut tally);
                outcome.arrived[movers.local / 64] |= arrived.to_bitmask() << (movers.local % 64);
            }
        }
        outcome.bounds = Bounds {
            min: tally.least.least() + 0.0,
            max: tally.greatest.greatest() + 0.0,
        };
        outcome.drift = tally.drift.reduce_max();
        outcome.is_lively =
            outcome.drift > 0.0 || tally.lively.any_true() || !outcome.held.is_empty();
    }

    /// Writes their rows, and returns those who have just arrived.
    #[inline(always)]
    fn conclude<S: Simd>(
        &self,
        movers: &Movers<S>,
        made: &Move<S>,
        to: Vectors<S>,
        output: &mut RowsMut,
        tally: &mut Tally<S>,
    ) -> Mask<S> {
        let Movers {
            local,
            live,
            ref contacts,
        } = *movers;
        let agents = &contacts.own;
        let tags = agents.next_tags(contacts, made, self.clock);
        let speed_squared = made.velocity.length_squared();
        let made_good = made.step.dot(made.velocity) * self.clock.rate / speed_squared.max(TINY);
        to.store(output.x, output.y, local);
        made.velocity
            .store(output.velocity_x, output.velocity_y, local);
        store(unit_clamp::<S>(made_good) + 0.0, output.headway, local);
        store(tags, output.tag, local);
        let current = made.current - made.wall * made.current.dot(made.wall).max(0.0);
        current.store(output.current_x, output.current_y, local);
        store(agents.next_jam(contacts, made), output.jam, local);

        tally.least = tally.least.min(to.or(live, tally.least));
        tally.greatest = tally.greatest.max(to.or(live, tally.greatest));
        let step = made.step.only(live);
        tally.drift = tally.drift.max(step.x.abs()).max(step.y.abs());
        tally.lively |= live
            & (tags.simd_ne(agents.conduct.tag)
                | (speed_squared + current.length_squared()).simd_gt(0.0));
        live & has::<S>(tags & !agents.conduct.tag, tag::ARRIVED)
    }

    /// Where the agents end up.
    #[inline(always)]
    fn keep_off_walls<S: Simd>(
        &self,
        first_row: usize,
        movers: &Movers<S>,
        cohorts: &[u16],
        made: &mut Move<S>,
        held: &mut Vec<(u32, IVec2)>,
    ) -> Vectors<S> {
        let agents = &movers.contacts.own;
        let profiles = Profiles::new(self.profiles, &cohorts[movers.local..][..Floats::<S>::LEN]);
        let (from, radius) = (agents.place.position, agents.place.radius);
        let mut to = from + made.step;
        let reach = Vectors::<S> {
            x: radius,
            y: radius,
        };
        let (low, high) = (from.min(to) - reach, from.max(to) + reach);
        let grounds: Bits<S> = if self.has_one_ground {
            Bits::<S>::splat(radius.token(), 0)
        } else {
            profiles.each(radius.token(), |p| p.ground_number)
        };
        let mut left = movers.live;
        while let Some(first) = set_lanes::<S>(left).next() {
            let alike = left & grounds.simd_eq(grounds[first]);
            left &= !alike;
            let ground = self.terrain.ground(profiles.lane(first).ground);
            for lane in set_lanes::<S>(near_walls(&ground, alike, low, high)) {
                let (step, velocity) = (made.step.lane(lane), made.velocity.lane(lane));
                let slide = walls::slide(&ground, radius[lane], from.lane(lane), step, velocity);
                to.set_lane(lane, slide.position);
                made.velocity.set_lane(lane, slide.velocity);
                made.wall.set_lane(lane, -slide.normal);
                if let Some(cell) = slide.hit.filter(|&cell| ground.is_breakable(cell))
                    && heads_into(
                        ground.grid.centre(cell) - slide.position,
                        agents.heading.lane(lane),
                    )
                {
                    held.push(((first_row + movers.local + lane) as u32, cell));
                }
            }
        }
        to.within(WORLD_LIMIT)
    }
}

/// Within 60°: one who merely brushes past a wall is not held up by it.
fn heads_into(offset: Vec2, want: Vec2) -> bool {
    offset.dot(want) > 0.5 * offset.length() * want.length()
}
