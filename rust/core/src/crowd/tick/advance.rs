//! Moves a chunk of agents from the snapshot back into the rows.

use fearless_simd::prelude::*;
use glam::{IVec2, Vec2};

use super::super::index::Index;
use super::super::{Rows, tag};
use super::contacts::{Bodies, Contacts};
use super::links::Links;
use super::near_walls::near_walls;
use super::profile::{Profile, Profiles};
use super::resolve::{Agents, Move};
use super::snapshot::{PAD, Snapshot};
use super::sweep::Sweep;
use super::windows::Windows;
use super::{CHUNK, Clock, walls};
use crate::bounds::Bounds;
use crate::check::WORLD_LIMIT;
use crate::lanes::{
    Bits, Floats, Ints, Mask, TINY, Vectors, has, load, set_lanes, splat, store, unit_clamp,
};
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

/// One chunk of the rows.
pub struct Output<'a> {
    floats: [&'a mut [f32]; 8],
    jam: &'a mut [i32],
    tag: &'a mut [u32],
    slot: &'a mut [u32],
    cohort: &'a mut [u16],
}

pub fn outputs(rows: &mut Rows) -> impl Iterator<Item = Output<'_>> + Send {
    let Rows {
        x,
        y,
        velocity_x,
        velocity_y,
        headway,
        pace,
        current_x,
        current_y,
        jam,
        tag,
        slot,
        cohort,
    } = rows;
    let mut floats = [
        x, y, velocity_x, velocity_y, headway, pace, current_x, current_y,
    ]
    .map(|column| column.chunks_mut(CHUNK));
    let words = tag
        .chunks_mut(CHUNK)
        .zip(slot.chunks_mut(CHUNK))
        .zip(jam.chunks_mut(CHUNK));
    words
        .zip(cohort.chunks_mut(CHUNK))
        .map(move |(((tag, slot), jam), cohort)| Output {
            floats: floats
                .each_mut()
                .map(|column| column.next().unwrap_or_default()),
            jam,
            tag,
            slot,
            cohort,
        })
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

impl Advance<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, first: usize, output: Output, outcome: &mut Outcome) {
        let view = self.snapshot.view();
        let [
            x,
            y,
            velocity_x,
            velocity_y,
            headway,
            pace,
            current_x,
            current_y,
        ] = output.floats;
        let count = x.len();
        pace.copy_from_slice(&view.pace[PAD + first..][..count]);
        output
            .slot
            .copy_from_slice(&view.slot[PAD + first..][..count]);
        output
            .cohort
            .copy_from_slice(&self.snapshot.cohort[first..][..count]);
        outcome.arrived.fill(0);
        outcome.held.clear();

        let rows = PAD + first..PAD + self.index.count().min(first + count);
        let windows = Windows::find(
            simd,
            self.index.padded_keys(),
            self.index.layout.pitch,
            rows,
        );
        let mut sweep = Sweep::new(simd, &windows, self.lookahead);
        let lane_numbers = Ints::<S>::from_fn(simd, |lane| lane as i32);
        let (mut least, mut greatest) = (
            Vectors::splat(simd, f32::MAX),
            Vectors::splat(simd, f32::MIN),
        );
        let mut drift = splat(simd, 0.0);
        let mut lively = Mask::<S>::splat(simd, false);
        for local in (0..count.min(self.index.count() - first)).step_by(Floats::<S>::LEN) {
            let (row, at) = (first + local, PAD + first + local);
            let live = lane_numbers.simd_lt((self.index.count() - row) as i32);
            let agents = Agents {
                body: Bodies::load(simd, &view, at),
                want: Vectors::load(simd, view.want_x, view.want_y, at),

                room: load(simd, view.room, at),
                speed: load(simd, view.speed, at),
                slot: load(simd, view.slot, at),
            };
            let mut contacts =
                Contacts::new(agents.body, agents.want, self.lookahead, self.clock.rate);
            sweep.meet(simd, &view, at, &mut contacts);
            self.links.meet(simd, &view, row, &mut contacts);

            let mut made = agents.choose_move(&contacts, self.clock);
            let from = agents.body.position;
            let to = self.keep_off_walls(row, live, &agents, &mut made, &mut outcome.held);
            made.step = to - from;
            let tags = agents.next_tags(&contacts, &made, self.clock);

            let speed_squared = made.velocity.length_squared();
            let made_good =
                made.step.dot(made.velocity) * self.clock.rate / speed_squared.max(TINY);
            to.store(x, y, local);
            made.velocity.store(velocity_x, velocity_y, local);
            store(unit_clamp::<S>(made_good) + 0.0, headway, local);
            store(tags, output.tag, local);
            let current = made.current - made.wall * made.current.dot(made.wall).max(0.0);
            current.store(current_x, current_y, local);
            store(agents.next_jam(&contacts, &made), output.jam, local);

            let arrived = live & has::<S>(tags & !agents.body.tag, tag::ARRIVED);
            outcome.arrived[local / 64] |= arrived.to_bitmask() << (local % 64);
            (least, greatest) = (
                least.min(to.or(live, least)),
                greatest.max(to.or(live, greatest)),
            );
            let step = made.step.only(live);
            drift = drift.max(step.x.abs()).max(step.y.abs());
            lively |= live
                & (tags.simd_ne(agents.body.tag)
                    | (speed_squared + current.length_squared()).simd_gt(0.0));
        }
        outcome.bounds = Bounds {
            min: least.least() + 0.0,
            max: greatest.greatest() + 0.0,
        };
        outcome.drift = drift.reduce_max();
        outcome.is_lively = outcome.drift > 0.0 || lively.any_true() || !outcome.held.is_empty();
    }

    /// Where the agents end up.
    #[inline(always)]
    fn keep_off_walls<S: Simd>(
        &self,
        row: usize,
        live: Mask<S>,
        agents: &Agents<S>,
        made: &mut Move<S>,
        held: &mut Vec<(u32, IVec2)>,
    ) -> Vectors<S> {
        let (from, radius) = (agents.body.position, agents.body.radius);

        let mut to = from + made.step;
        let reach = Vectors::<S> {
            x: radius,
            y: radius,
        };
        let (low, high) = (from.min(to) - reach, from.max(to) + reach);
        let profiles = Profiles::new(
            self.profiles,
            &self.snapshot.cohort[row..row + Floats::<S>::LEN],
        );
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
                        agents.body.heading.lane(lane),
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
