//! Moves a chunk of agents from the snapshot back into the rows.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use glam::{IVec2, Vec2};

use super::super::index::Index;
use super::super::rows::RowsMut;
use super::super::tag;
use super::contacts::{Contacts, Encounter};
use super::links::Links;
use super::near_walls::near_walls;
use super::neighbours::{MOST_ROUNDS, Neighbours};
use super::profile::{Profile, Profiles};
use super::resolve::Move;
use super::snapshot::{Agents, PAD, Snapshot};
use super::windows::Windows;
use super::{CHUNK, Clock, walls};
use crate::bounds::Bounds;
use crate::check::WORLD_LIMIT;
use crate::lanes::quads::Picks;
use crate::lanes::{Bits, Floats, Mask, TINY, Vectors, has, set_lanes, splat, store, unit_clamp};
use crate::terrain::Terrain;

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
    pub clock: Clock,
}

/// A vector of agents on its way through the stages.
struct Movers<S: Simd> {
    /// The first of its rows, in the chunk.
    local: usize,
    live: Mask<S>,
    contacts: Contacts<S>,
    made: Move<S>,
    to: Vectors<S>,
}

/// The [`Outcome`] so far, lane by lane.
struct Tally<S: Simd> {
    least: Vectors<S>,
    greatest: Vectors<S>,
    drift: Floats<S>,
    lively: Mask<S>,
}

impl Advance<'_> {
    /// Each stage is a long chain of arithmetic, so a few vectors take it in turn, and the CPU
    /// works on the next while it waits for the last.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, first: usize, mut output: RowsMut, outcome: &mut Outcome) {
        const BATCH: usize = 4;
        let (view, lanes) = (self.snapshot.view(), Floats::<S>::LEN);
        let count = output.x.len().min(self.index.count() - first);
        outcome.arrived.fill(0);
        outcome.held.clear();

        let rows = PAD + first..PAD + first + count;
        let windows = Windows::find(
            simd,
            self.index.padded_keys(),
            self.index.layout.pitch,
            rows,
        );
        let mut rounds = [Picks::new(Bits::<S>::splat(simd, 0)); MOST_ROUNDS];
        let lane_numbers = Bits::<S>::from_fn(simd, |lane| lane as u32);
        let mut tally = Tally {
            least: Vectors::splat(simd, f32::MAX),
            greatest: Vectors::splat(simd, f32::MIN),
            drift: splat(simd, 0.0),
            lively: Mask::<S>::splat(simd, false),
        };
        let mut encounters = ArrayVec::<Encounter<S>, 8>::new();
        let mut batch = ArrayVec::<Movers<S>, BATCH>::new();
        for start in (0..count).step_by(BATCH * lanes) {
            batch.clear();
            for local in (start..count).step_by(lanes).take(BATCH) {
                let at = PAD + first + local;
                view.prefetch_run(windows.first::<S>(at)[2] + 96, lanes);
                output.prefetch(local + 64, lanes);
                self.links.prefetch(simd, &view, at + 48);
                let agents = view.agents(simd, at);
                let mut contacts = Contacts::new(agents, self.lookahead, self.clock.rate);
                let own = lane_numbers + at as u32;
                let mut neighbours =
                    Neighbours::new(simd, &view, &windows, self.links, contacts.reach, at);
                while !neighbours.is_finished() {
                    let listed = neighbours.list(own, &mut rounds);
                    for rounds in rounds[..listed].chunks(8) {
                        encounters.clear();
                        for rows in rounds {
                            encounters
                                .push(Encounter::new(agents.place, view.others(rows).place()));
                        }
                        for (rows, &encounter) in rounds.iter().zip(&encounters) {
                            contacts.react(rows.rows().simd_ne(own), encounter, view.others(rows));
                        }
                    }
                }
                let zero = Vectors::splat(simd, 0.0);
                batch.push(Movers {
                    local,
                    live: lane_numbers.simd_lt((count - local) as u32),
                    contacts,
                    made: Move {
                        velocity: zero,
                        current: zero,
                        step: zero,
                        wall: zero,
                    },
                    to: zero,
                });
            }
            for Movers {
                local,
                contacts,
                made,
                ..
            } in &mut batch
            {
                *made = contacts
                    .own
                    .choose_move(contacts, &output.slot[*local..], self.clock);
            }
            for Movers {
                local,
                live,
                contacts,
                made,
                to,
            } in &mut batch
            {
                let profiles = Profiles::new(self.profiles, &output.cohort[*local..*local + lanes]);
                *to = self.keep_off_walls(
                    first + *local,
                    *live,
                    profiles,
                    &contacts.own,
                    made,
                    &mut outcome.held,
                );
                made.step = *to - contacts.own.place.position;
            }
            for movers in &batch {
                outcome.arrived[movers.local / 64] |=
                    self.conclude(movers, &mut output, &mut tally).to_bitmask()
                        << (movers.local % 64);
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
        output: &mut RowsMut,
        tally: &mut Tally<S>,
    ) -> Mask<S> {
        let Movers {
            local,
            live,
            ref contacts,
            ref made,
            to,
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
        row: usize,
        live: Mask<S>,
        profiles: Profiles,
        agents: &Agents<S>,
        made: &mut Move<S>,
        held: &mut Vec<(u32, IVec2)>,
    ) -> Vectors<S> {
        let (from, radius) = (agents.place.position, agents.place.radius);
        let mut to = from + made.step;
        let reach = Vectors::<S> {
            x: radius,
            y: radius,
        };
        let (low, high) = (from.min(to) - reach, from.max(to) + reach);
        let grounds: Bits<S> = profiles.each(radius.token(), |p| p.ground_number);
        let mut left = live;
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
                    held.push(((row + lane) as u32, cell));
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
