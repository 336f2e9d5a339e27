//! The crowd as it stands at the start of a tick, in sorted order. Every agent moves by this alone,
//! so the order in which they move does not matter.
//!
//! What a search scans is kept in columns. What it then reads of the few that it finds is in quads.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use glam::Vec2;

use super::super::Rows;
use super::CHUNK;
use crate::lanes::quads::{self, Picks, Quad};
use crate::lanes::{Bits, Floats, Ints, MAX_LANES, Vectors, load, store};
use crate::prefetch::prefetch;
use crate::snug::{SPARE_SHARE, Snug};

/// Rows before and after the agents, so that a vector load may hang over either end.
pub const PAD: usize = 4 * MAX_LANES;
/// Four quads and four columns.
const WORDS_A_ROW: usize = 20;

/// A vector of agents, as the snapshot has them.
#[derive(Clone, Copy)]
pub struct Agents<S: Simd> {
    pub place: Place<S>,
    pub conduct: Conduct<S>,
    /// Where its order sends it: unit length or zero.
    pub heading: Vectors<S>,
    /// The velocity that it would take with nobody in the way.
    pub want: Vectors<S>,
    /// How far that leaves it from where it stops. Negative if the goal is cut off.
    pub room: Floats<S>,
}

#[derive(Clone, Copy)]
pub struct Place<S: Simd> {
    pub position: Vectors<S>,
    pub radius: Floats<S>,
    pub mass: Floats<S>,
}

#[derive(Clone, Copy)]
pub struct Conduct<S: Simd> {
    /// The velocity that those behind may count on.
    pub lead: Vectors<S>,
    pub current: Vectors<S>,
    /// Of two agents, the one of higher rank yields.
    pub rank: Floats<S>,
    pub tag: Bits<S>,
    pub jam: Ints<S>,
    pub speed: Floats<S>,
}

impl<S: Simd> Place<S> {
    #[inline(always)]
    fn from_quad([x, y, radius, mass]: [Floats<S>; 4]) -> Self {
        Self {
            position: Vectors { x, y },
            radius,
            mass,
        }
    }
}

impl<S: Simd> Conduct<S> {
    #[inline(always)]
    fn from_quads(motion: [Floats<S>; 4], [rank, tag, jam, speed]: [Floats<S>; 4]) -> Self {
        let [lead, current] = Vectors::from_quad(motion);
        Self {
            lead,
            current,
            rank,
            tag: tag.bitcast(),
            jam: jam.bitcast(),
            speed,
        }
    }
}

/// Indexed by row plus [`PAD`]. All are equally long.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub x: &'a [f32],
    pub y: &'a [f32],
    pub radius: &'a [f32],
    room: &'a [f32],
    place: &'a [Quad],
    motion: &'a [Quad],
    standing: &'a [Quad],
    aim: &'a [Quad],
}

/// A row of a [`View`] for each lane.
#[derive(Clone, Copy)]
pub struct Others<'a, S: Simd> {
    view: &'a View<'a>,
    rows: &'a Picks<S>,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn agents<S: Simd>(&self, simd: S, at: usize) -> Agents<S> {
        let [heading, want] = Vectors::from_quad(quads::load_run(simd, self.aim, at));
        Agents {
            place: Place {
                position: Vectors::load(simd, self.x, self.y, at),
                radius: load(simd, self.radius, at),
                ..Place::from_quad(quads::load_run(simd, self.place, at))
            },
            conduct: Conduct::from_quads(
                quads::load_run(simd, self.motion, at),
                quads::load_run(simd, self.standing, at),
            ),
            heading,
            want,
            room: load(simd, self.room, at),
        }
    }

    #[inline(always)]
    pub fn others<S: Simd>(&'a self, rows: &'a Picks<S>) -> Others<'a, S> {
        Others { view: self, rows }
    }

    /// Asks for `count` rows from `at`.
    #[inline(always)]
    pub fn prefetch_run(&self, at: usize, count: usize) {
        self.prefetch_discs(at, count);
        prefetch(self.room, at, count);
        prefetch(self.aim, at, count);
        self.prefetch_others(at, count);
    }

    /// Asks for what a search reads of them.
    #[inline(always)]
    pub fn prefetch_discs(&self, at: usize, count: usize) {
        for column in [self.x, self.y, self.radius] {
            prefetch(column, at, count);
        }
    }

    /// Asks for what a neighbour reads of them.
    #[inline(always)]
    pub fn prefetch_others(&self, at: usize, count: usize) {
        for quads in [self.place, self.motion, self.standing] {
            prefetch(quads, at, count);
        }
    }

    #[inline(always)]
    pub fn tag(&self, row: usize) -> u32 {
        self.standing[row].0[1].to_bits()
    }

    #[inline(always)]
    pub fn position(&self, row: usize) -> Vec2 {
        Vec2::new(self.x[row], self.y[row])
    }

    pub fn mass(&self, row: usize) -> f32 {
        self.place[row].0[3]
    }

    pub fn want(&self, row: usize) -> Vec2 {
        Vec2::from_slice(&self.aim[row].0[2..])
    }
}

impl<S: Simd> Others<'_, S> {
    #[inline(always)]
    pub fn place(self) -> Place<S> {
        Place::from_quad(self.rows.from(self.view.place))
    }

    #[inline(always)]
    pub fn conduct(self) -> Conduct<S> {
        Conduct::from_quads(
            self.rows.from(self.view.motion),
            self.rows.from(self.view.standing),
        )
    }

    #[inline(always)]
    pub fn heading(self) -> Vectors<S> {
        Vectors::from_quad(self.rows.from(self.view.aim))[0]
    }
}

/// One run of rows.
pub struct Part<'a> {
    pub x: &'a mut [f32],
    pub y: &'a mut [f32],
    pub room: &'a mut [f32],
    radius: &'a mut [f32],
    quads: [&'a mut [Quad]; 4],
}

impl<'a> Part<'a> {
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, agents: &Agents<S>, at: usize) {
        let Place {
            position,
            radius,
            mass,
        } = agents.place;
        let Conduct {
            lead,
            current,
            rank,
            tag,
            jam,
            speed,
        } = agents.conduct;
        let (heading, want) = (agents.heading, agents.want);
        store(position.x, self.x, at);
        store(position.y, self.y, at);
        store(radius, self.radius, at);
        store(agents.room, self.room, at);
        let [place, motion, standing, aim] = &mut self.quads;
        quads::store_run::<S>([position.x, position.y, radius, mass], place, at);
        quads::store_run::<S>([lead.x, lead.y, current.x, current.y], motion, at);
        quads::store_run::<S>([rank, tag.bitcast(), jam.bitcast(), speed], standing, at);
        quads::store_run::<S>([heading.x, heading.y, want.x, want.y], aim, at);
    }

    /// Asks for `count` rows from `at`, which may lie in the next part.
    #[inline(always)]
    pub fn prefetch(&self, at: usize, count: usize) {
        for column in [&self.x, &self.y, &self.radius, &self.room] {
            prefetch(column, at, count);
        }
        for quads in &self.quads {
            prefetch(quads, at, count);
        }
    }

    fn split_off(&mut self, rows: usize) -> Self {
        fn front<'a, T>(column: &mut &'a mut [T], rows: usize) -> &'a mut [T] {
            column
                .split_off_mut(..rows)
                .expect("there is room for every row")
        }
        Self {
            x: front(&mut self.x, rows),
            y: front(&mut self.y, rows),
            room: front(&mut self.room, rows),
            radius: front(&mut self.radius, rows),
            quads: self.quads.each_mut().map(|quads| front(quads, rows)),
        }
    }
}

/// A run of the columns that a tick only reorders.
pub struct Carried<'a> {
    pub pace: &'a mut [f32],
    pub slot: &'a mut [u32],
    pub cohort: &'a mut [u16],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; MAX_LANES]);

#[derive(Default)]
pub struct Snapshot {
    /// One allocation, as separate large ones all start on the same cache set.
    table: Vec<CacheLine>,
    stride: usize,
    padded_count: usize,
    pace: Vec<f32>,
    slot: Vec<u32>,
    cohort: Vec<u16>,
}

impl Snapshot {
    /// Makes room for `count` agents, with `extra` rows beyond their padding.
    pub fn prepare(&mut self, count: usize, extra: usize) {
        const PAGE: usize = 4096 / size_of::<f32>();
        self.padded_count = count.next_multiple_of(MAX_LANES);
        let needed = self.first_extra() + extra.next_multiple_of(MAX_LANES);
        if self.stride < needed {
            self.stride = (needed + needed / SPARE_SHARE).next_multiple_of(PAGE) + 5 * MAX_LANES;
            self.table = bytemuck::zeroed_vec(WORDS_A_ROW * self.stride / MAX_LANES);
        }
        self.pace.resize_snugly(self.padded_count, 0.0);
        self.slot.resize_snugly(self.padded_count, 0);
        self.cohort.resize_snugly(self.padded_count, 0);
    }

    /// Memory that is free until the snapshot is filled: over 16 words an agent.
    pub fn scratch(&mut self) -> &mut [i32] {
        &mut cast_slice_mut(&mut self.table)[..16 * self.stride]
    }

    /// The row, in a [`View`], of the first extra.
    pub fn first_extra(&self) -> usize {
        self.padded_count + 2 * PAD
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        let stride = self.stride;
        let (quads, columns) = cast_slice::<_, Quad>(&self.table).split_at(4 * stride);
        // Equal lengths let the compiler check the bounds of all at once.
        let quads = |index| &quads[index * stride..][..stride];
        let column = |index| &cast_slice::<_, f32>(columns)[index * stride..][..stride];
        View {
            x: column(0),
            y: column(1),
            room: column(2),
            radius: column(3),
            place: quads(0),
            motion: quads(1),
            standing: quads(2),
            aim: quads(3),
        }
    }

    pub fn extras(&mut self) -> Part<'_> {
        let first = self.first_extra();
        from_row(&mut self.table, self.stride, first)
    }

    pub fn chunks(&mut self) -> impl Iterator<Item = (Part<'_>, Carried<'_>)> + Send {
        let mut rest = from_row(&mut self.table, self.stride, PAD);
        let carried = (self.pace.chunks_mut(CHUNK).zip(self.slot.chunks_mut(CHUNK)))
            .zip(self.cohort.chunks_mut(CHUNK));
        carried.map(move |((pace, slot), cohort)| {
            (rest.split_off(pace.len()), Carried { pace, slot, cohort })
        })
    }

    /// Gives `rows` the [`Carried`] columns, and leaves the others for the tick to fill.
    pub fn hand_over(&mut self, rows: &mut Rows) {
        std::mem::swap(&mut self.pace, &mut rows.pace);
        std::mem::swap(&mut self.slot, &mut rows.slot);
        std::mem::swap(&mut self.cohort, &mut rows.cohort);
        rows.resize(self.padded_count);
    }
}

fn from_row(table: &mut [CacheLine], stride: usize, first: usize) -> Part<'_> {
    fn four<T>(all: &mut [T], stride: usize, first: usize) -> [&mut [T]; 4] {
        let mut each = all.chunks_exact_mut(stride);
        std::array::from_fn(|_| &mut each.next().expect("the table holds four")[first..])
    }
    let (quads, columns) = cast_slice_mut::<_, Quad>(table).split_at_mut(4 * stride);
    let [x, y, room, radius] = four(cast_slice_mut(columns), stride, first);
    Part {
        x,
        y,
        room,
        radius,
        quads: four(quads, stride, first),
    }
}
