//! Puts a picture's entries in drawing order, and cuts them into draws.
//!
//! Without y-sort the order is by batch, with the dead first, and then by slot, which moving never
//! changes. With it, the order is by the keys of [`Bands`].

use std::ops::Range;

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;

use super::bands::{Bands, LEVEL_BITS};
use super::planes::Scene;
use super::scalar::fill;
use crate::field::NO_GROUP;
use crate::lanes::{Bits, MAX_LANES, load, store};
use crate::seek::seek;
use crate::snug::Snug;
use crate::sort::{self, counts_to_starts, scratch_for};
use crate::workers::Team;

pub const MAX_BATCHES: usize = 1000;
/// The bits above an entry in the order plane mean nothing to the shader.
pub const ENTRY_BITS: u32 = 22;
/// No agent's word, as it has no such batch.
const UNSEEN: u32 = u32::MAX;

/// Instances that follow each other in drawing order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    pub first: u32,
    pub count: u32,
    pub batch: u16,
    /// The middle of its band.
    pub y: f32,
}

impl Draw {
    fn new(bands: Bands, bucket: usize, instances: Range<u32>) -> Self {
        let (y, batch) = bands.of_bucket(bucket);
        Self {
            first: instances.start,
            count: instances.end - instances.start,
            batch,
            y,
        }
    }
}

#[derive(Default)]
pub struct Sorter {
    /// For [`rank_by_slot`].
    census: Vec<u32>,
    /// The order by slot, while it is dealt into batches.
    by_slot: Vec<u32>,
    /// Where each bucket ends.
    cursors: Vec<u32>,
    pub by_key: sort::Sorter,
    /// The sorted keys, and then scratch.
    keys: Vec<i32>,
    pub draws: Vec<Draw>,
}

impl Sorter {
    #[inline(always)]
    pub fn sort_by_slot<S: Simd>(&mut self, simd: S, scene: &Scene, order: &mut [u32]) {
        let Self {
            census,
            by_slot,
            cursors,
            ..
        } = self;
        cursors.clear();
        cursors.resize(scene.bands.buckets(), 0);
        if let [end] = &mut cursors[..] {
            *end = rank_by_slot(simd, scene, census, order, |_| 0) as u32;
        } else {
            by_slot.resize_snugly(order.len(), 0);
            let count = rank_by_slot(simd, scene, census, by_slot, |cohort| {
                scene.member(cohort).batch
            });
            deal_by_batch(cursors, &by_slot[..count], order);
        }
        self.draws.clear();
        let mut first = 0;
        for (bucket, &end) in self.cursors.iter().enumerate() {
            self.draws
                .extend((end > first).then(|| Draw::new(scene.bands, bucket, first..end)));
            first = end;
        }
    }

    /// [`Self::by_key`] has the key of each entry.
    pub fn sort_by_key(&mut self, team: Team, bands: Bands, order: &mut [u32]) {
        let count = self.by_key.survey(team, |_, _| {});
        self.keys.resize_snugly(count + scratch_for(count), 0);
        let (keys, scratch) = self.keys.split_at_mut(count);
        (self.by_key).sort(team, keys, cast_slice_mut(&mut order[..count]), scratch);
        self.draws.clear();
        let mut first = 0;
        while let Some(key) = keys.get(first) {
            let bucket = key >> LEVEL_BITS;
            let end = seek(keys, first, (bucket + 1) << LEVEL_BITS);
            (self.draws).push(Draw::new(bands, bucket as usize, first as u32..end as u32));
            first = end;
        }
    }
}

/// Writes a batch above an entry for each corpse and then each agent, and returns how many.
#[inline(always)]
fn rank_by_slot<S: Simd>(
    simd: S,
    scene: &Scene,
    census: &mut Vec<u32>,
    order: &mut [u32],
    batch_of: impl Fn(u16) -> u16,
) -> usize {
    let word = |batch: u16, entry: usize| u32::from(batch) << ENTRY_BITS | entry as u32;
    let dead = scene.corpses.iter().zip(scene.visible.count()..);
    fill(order, dead.map(|(corpse, entry)| word(corpse.batch, entry)));

    let (slots, mut count) = (scene.world.crowd.slots(), scene.corpses.len());
    census.clear();
    if 4 * scene.visible.count() > slots.count() {
        census.resize_snugly(slots.count().next_multiple_of(MAX_LANES), UNSEEN);
        let by_slot = &mut census[..];
        for_each_agent(scene, |slot, cohort, entry| {
            by_slot[slot] = word(batch_of(cohort), entry)
        });
        let seen = close_gaps(simd, by_slot);
        order[count..][..seen].copy_from_slice(&by_slot[..seen]);
        return count + seen;
    }
    // For each 32 slots: a bit for each visible one, and how many visible ones come before them.
    census.resize_snugly(2 * slots.count().div_ceil(32), 0);
    let (census, _) = census.as_chunks_mut::<2>();
    for_each_agent(scene, |slot, _, _| census[slot / 32][0] |= 1 << (slot % 32));
    for [bits, before] in &mut *census {
        *before = count as u32;
        count += bits.count_ones() as usize;
    }
    for_each_agent(scene, |slot, cohort, entry| {
        let [bits, before] = census[slot / 32];
        let rank = before + (bits & ((1 << (slot % 32)) - 1)).count_ones();
        order[rank as usize] = word(batch_of(cohort), entry);
    });
    count
}

/// Moves the words that are not [`UNSEEN`] to the front, and returns their number.
#[inline(always)]
fn close_gaps<S: Simd>(simd: S, words: &mut [u32]) -> usize {
    let mut kept = 0;
    for at in (0..words.len()).step_by(Bits::<S>::LEN) {
        let vector: Bits<S> = load(simd, words, at);
        let is_seen = vector.simd_ne(UNSEEN);
        store(vector.compress(is_seen), words, kept);
        kept += is_seen.to_bitmask().count_ones() as usize;
    }
    kept
}

/// Offers the slot, cohort and entry of each visible agent.
#[inline(always)]
fn for_each_agent(scene: &Scene, mut visit: impl FnMut(usize, u16, usize)) {
    let rows = scene.world.crowd.rows();
    for run in scene.runs(0..scene.visible.count()) {
        let agents = (rows.slot[run.rows.clone()].iter()).zip(&rows.cohort[run.rows]);
        for (index, (&slot, &cohort)) in agents.enumerate() {
            if cohort != NO_GROUP {
                visit(slot as usize, cohort, run.first + index);
            }
        }
    }
}

/// A stable counting sort. `cursors` start at zero, and end where the batches do.
#[inline(always)]
fn deal_by_batch(cursors: &mut [u32], words: &[u32], sorted: &mut [u32]) {
    for word in words {
        cursors[(word >> ENTRY_BITS) as usize] += 1;
    }
    counts_to_starts(cursors);
    for &word in words {
        let cursor = &mut cursors[(word >> ENTRY_BITS) as usize];
        sorted[*cursor as usize] = word;
        *cursor += 1;
    }
}
