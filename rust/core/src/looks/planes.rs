//! Writes the visible agents into a picture: planes of one word for each entry.
//!
//! A plane that no living kind has a use for is left out, and the shader reads it as zero.

use super::Moment;
use super::bands::Bands;
use super::corpses::Corpse;
use super::cull::{Run, Visible};
use super::gait::Rule;
use super::scalar::fill;
use super::traces::{Tracer, Traces};
use crate::crowd::{KindId, PerSlot};
use crate::lanes::all_equal;
use crate::world::World;

/// The entries that one thread takes at a time.
pub const CHUNK: usize = 1024;
pub const PLANES: usize = Plane::Health as usize + 1;
const DYING: u32 = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// The entry that each instance draws, in the low 22 bits. It alone is in drawing order.
    Order,
    X,
    Y,
    /// The kind in the low 12 bits, then whether it is dying, and a random top half.
    Role,
    Gait,
    /// When its attack or its death began.
    StruckAt,
    HurtAt,
    Played,
    PlayedAt,
    Tint,
    Scale,
    /// The share of its health that it has lost.
    Health,
}

/// Where the planes lie in a picture. After the last comes the first instance of each draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub stride: usize,
    /// A bit for each [`Plane`].
    pub(super) present: u32,
}

impl Layout {
    pub fn start(self, plane: Plane) -> Option<usize> {
        self.rank(plane as usize).map(|rank| rank * self.stride)
    }

    pub fn end(self) -> usize {
        self.present.count_ones() as usize * self.stride
    }

    /// For each plane from [`Plane::Gait`] on, four bits: how many come before it, or 0 if absent.
    pub fn ranks(self) -> u32 {
        let ranks = (Plane::Gait as usize..PLANES).map(|plane| self.rank(plane).unwrap_or(0));
        ranks.rev().fold(0, |word, rank| word << 4 | rank as u32)
    }

    fn rank(self, plane: usize) -> Option<usize> {
        let before = self.present & ((1 << plane) - 1);
        (self.present >> plane & 1 == 1).then_some(before.count_ones() as usize)
    }

    /// The planes in `rest`, which follow the `first`. Absent ones are empty.
    pub(super) fn split<'a>(
        self,
        first: &'a mut [u32],
        rest: &'a mut [u32],
    ) -> [&'a mut [u32]; PLANES] {
        let mut planes = std::iter::once(first).chain(rest.chunks_exact_mut(self.stride));
        std::array::from_fn(|plane| {
            self.rank(plane)
                .and_then(|_| planes.next())
                .unwrap_or_default()
        })
    }
}

/// What painting needs of a cohort's kind.
#[derive(Clone, Copy, Default)]
pub struct Member {
    pub kind: u16,
    pub batch: u16,
    pub rule: Rule,
    pub paces_a_unit: f32,
    pub vigour: f32,
}

/// One frame's view of the world.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub world: &'a World,
    pub visible: &'a Visible,
    pub corpses: &'a [Corpse],
    /// By cohort, and then one for dead rows.
    pub members: &'a [Member],
    pub bands: Bands,
    pub depths: &'a Traces,
    pub blend: f32,
    pub now: Moment,
}

impl Scene<'_> {
    #[inline(always)]
    pub fn member(&self, cohort: u16) -> Member {
        self.members[usize::from(cohort).min(self.members.len() - 1)]
    }

    /// Each run holds only newcomers, or none.
    #[inline(always)]
    pub fn runs(&self, entries: std::ops::Range<usize>) -> impl Iterator<Item = Run> {
        self.visible
            .within(entries, self.world.crowd.index().count())
    }

    /// The coordinates that a run is drawn at, across (`axis` 0) or down. NaN in a dead row.
    #[inline(always)]
    fn coordinates(&self, run: &Run, axis: usize) -> impl Iterator<Item = f32> + use<'_> {
        let crowd = &self.world.crowd;
        let after = &[&crowd.rows().x, &crowd.rows().y][axis][run.rows.clone()];
        let before = <[_; 2]>::from(crowd.previous_positions())[axis];
        let before = before.get(run.rows.clone()).unwrap_or(after);
        let back = 1.0 - self.blend;
        (after.iter().zip(before)).map(move |(after, before)| after + (before - after) * back)
    }

    /// Writes the entries from `first` on, which fill `planes`. In place of the order plane, which
    /// is the sorter's, they hold the keys for y-sort.
    #[inline(always)]
    pub fn write_agents(&self, first: usize, planes: [&mut [u32]; PLANES]) {
        let [
            keys,
            x,
            y,
            roles,
            gaits,
            struck,
            hurt,
            played,
            played_at,
            tints,
            scales,
            health,
        ] = planes;
        let World { crowd, looks, .. } = self.world;
        let mut copies = [
            (struck, &looks.attacks.by_slot),
            (hurt, &looks.hurts.by_slot),
            (played, &looks.set.played),
            (played_at, &looks.set.played_at),
            (tints, &looks.set.tints),
            (scales, &looks.set.scales),
        ];
        let mut tracer = (gaits.len() + keys.len() > 0).then(Tracer::new);
        for run in self.runs(first..first + x.len()) {
            let at = run.first - first;
            let slots = &crowd.rows().slot[run.rows.clone()];
            fill(&mut x[at..], self.coordinates(&run, 0).map(f32::to_bits));
            fill(&mut y[at..], self.coordinates(&run, 1).map(f32::to_bits));
            self.write_members(&run, &mut roles[at..], |member, slot| {
                role(KindId(member.kind), slot)
            });
            for (plane, by_slot) in &mut copies {
                copy(plane, at, slots, by_slot);
            }
            if let Some(health) = health.get_mut(at..) {
                fill(
                    health,
                    run.rows.clone().map(|row| self.wounds(row).to_bits()),
                );
            }
            let Some(tracer) = &mut tracer else { continue };
            if let Some(gaits) = gaits.get_mut(at..at + slots.len()) {
                tracer.write_gaits(self, &run, gaits);
            }
            if let Some(keys) = keys.get_mut(at..at + slots.len()) {
                tracer.write_keys(self, &run, &y[at..], keys);
            }
        }
    }

    /// One value for each row of `run`, from its member and its slot.
    #[inline(always)]
    pub fn write_members<T>(&self, run: &Run, out: &mut [T], value: impl Fn(Member, u32) -> T) {
        let rows = self.world.crowd.rows();
        let (cohorts, slots) = (&rows.cohort[run.rows.clone()], &rows.slot[run.rows.clone()]);
        if all_equal(cohorts) {
            let member = self.member(cohorts[0]);
            fill(out, slots.iter().map(|&slot| value(member, slot)));
        } else {
            let agents = cohorts.iter().zip(slots);
            fill(
                out,
                agents.map(|(&cohort, &slot)| value(self.member(cohort), slot)),
            );
        }
    }

    fn wounds(&self, row: usize) -> f32 {
        let World { crowd, combat, .. } = self.world;
        if crowd.rows().is_live(row) {
            1.0 - combat.health_share(crowd, row)
        } else {
            0.0
        }
    }

    /// Corpses' entries follow the agents'. `planes` are as for those, but whole.
    pub fn write_corpses(&self, planes: &mut [&mut [u32]; PLANES]) {
        for (entry, corpse) in (self.visible.count()..).zip(self.corpses) {
            let [x, y] = corpse.position.to_array().map(f32::to_bits);
            let (role, at) = (role(corpse.kind, corpse.slot) | DYING, corpse.died_at);
            let key = self
                .bands
                .key(corpse.position.y, corpse.slot, corpse.batch.into());
            let words = [
                key,
                x,
                y,
                role,
                corpse.gait,
                at,
                at,
                0,
                0,
                corpse.tint,
                corpse.scale,
                0,
            ];
            for (plane, word) in planes.iter_mut().zip(words) {
                if let Some(place) = plane.get_mut(entry) {
                    *place = word;
                }
            }
        }
    }
}

#[inline(always)]
fn role(kind: KindId, slot: u32) -> u32 {
    // Multiples of the golden ratio spread any run of slots evenly.
    slot.wrapping_mul(0x9e37_79b9) & 0xffff_0000 | u32::from(kind.0)
}

#[inline(always)]
fn copy(plane: &mut [u32], at: usize, slots: &[u32], by_slot: &PerSlot<u32>) {
    if let Some(plane) = plane.get_mut(at..) {
        fill(plane, slots.iter().map(|&slot| by_slot.get(slot)));
    }
}
