//! Puts a picture's entries in drawing order, and cuts them into draws.
//!
//! Without y-sort the order is by batch, with the dead first, and then by slot, which moving never
//! changes. With it, the order is by the keys of [`Bands`].

use super::bands::{Bands, LEVEL_BITS, LEVELS, NO_KEY};
use super::planes::Scene;
use super::scalar::fill;
use crate::field::NO_GROUP;
use crate::workers::Team;

pub const MAX_BATCHES: usize = 1000;
/// The bits above an entry in the order plane mean nothing to the shader.
pub const ENTRY_BITS: u32 = 22;
/// The draws that one thread takes at a time.
const DRAWS_A_TASK: usize = 16;

/// Instances that follow each other in drawing order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    pub first: u32,
    pub count: u32,
    pub batch: u16,
    /// The middle of its band.
    pub y: f32,
}

#[derive(Default)]
pub struct Sorter {
    /// For each 32 slots: a bit for each visible one, and how many visible ones come before them.
    census: Vec<[u32; 2]>,
    /// The order by slot, while it is dealt into batches.
    by_slot: Vec<u32>,
    /// Where each bucket ends.
    cursors: Vec<u32>,
    pub draws: Vec<Draw>,
}

impl Sorter {
    #[inline(always)]
    pub fn sort_by_slot(&mut self, scene: &Scene, order: &mut [u32]) {
        let Self {
            census,
            by_slot,
            cursors,
            ..
        } = self;
        cursors.clear();
        cursors.resize(scene.bands.buckets(), 0);
        if let [end] = &mut cursors[..] {
            *end = rank_by_slot(scene, census, order, |_| 0) as u32;
        } else {
            by_slot.resize(order.len(), 0);
            let count = rank_by_slot(scene, census, by_slot, |cohort| scene.member(cohort).batch);
            let words = by_slot[..count].iter();
            deal(
                cursors,
                words.map(|&word| (word >> ENTRY_BITS, word)),
                order,
            );
        }
        self.list_draws(scene.bands);
    }

    /// `keys` are by entry. Rows come nearly sorted by y, so dealing them into draws stays in cache.
    pub fn sort_by_key(&mut self, team: Team, bands: Bands, keys: &[u32], mut order: &mut [u32]) {
        self.cursors.clear();
        self.cursors.resize(bands.buckets(), 0);
        let keys = (0..).zip(keys).filter(|(_, key)| **key != NO_KEY);
        let words =
            keys.map(|(entry, key)| (key >> LEVEL_BITS, (key % LEVELS) << ENTRY_BITS | entry));
        deal(&mut self.cursors, words, order);
        self.list_draws(bands);

        let parts = self.draws.chunks(DRAWS_A_TASK).map(|draws| {
            let count = draws.iter().map(|draw| draw.count as usize).sum();
            (draws, order.split_off_mut(..count).unwrap_or_default())
        });
        team.for_each(parts, |(draws, part)| {
            for draw in draws {
                sort_by_level(
                    &mut part[(draw.first - draws[0].first) as usize..][..draw.count as usize],
                );
            }
        });
    }

    fn list_draws(&mut self, bands: Bands) {
        self.draws.clear();
        let mut first = 0;
        for (bucket, &end) in self.cursors.iter().enumerate() {
            if end > first {
                let ((y, batch), count) = (bands.of_bucket(bucket), end - first);
                self.draws.push(Draw {
                    first,
                    count,
                    batch,
                    y,
                });
            }
            first = end;
        }
    }
}

/// The entries rise, so a stable sort by level is a sort of whole words.
fn sort_by_level(words: &mut [u32]) {
    const FEW: usize = 48;
    const MANY: usize = 2048;
    if !(FEW..=MANY).contains(&words.len()) {
        return words.sort_unstable();
    }
    let copy = &mut [0; MANY][..words.len()];
    copy.copy_from_slice(words);
    let by_level = copy
        .iter()
        .map(|&word| ((word >> ENTRY_BITS) % LEVELS, word));
    deal(&mut [0; LEVELS as usize], by_level, words);
}

/// Writes a batch above an entry for each corpse and then each agent, and returns how many.
#[inline(always)]
fn rank_by_slot(
    scene: &Scene,
    census: &mut Vec<[u32; 2]>,
    order: &mut [u32],
    batch_of: impl Fn(u16) -> u16,
) -> usize {
    let word = |batch: u16, entry: usize| u32::from(batch) << ENTRY_BITS | entry as u32;
    let dead = scene.corpses.iter().zip(scene.visible.count()..);
    fill(order, dead.map(|(corpse, entry)| word(corpse.batch, entry)));

    let (slots, mut count) = (scene.world.crowd.slots(), scene.corpses.len());
    if slots.taken() == slots.count() && scene.visible.count() == scene.world.crowd.rows().len() {
        let order = &mut order[count..];
        for_each_agent(scene, |slot, cohort, entry| {
            order[slot] = word(batch_of(cohort), entry)
        });
        return count + slots.count();
    }
    census.clear();
    census.resize(slots.count().div_ceil(32), [0; 2]);
    let census = &mut census[..];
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

/// A stable counting sort of words by bucket. `cursors` start at zero, and end where the buckets do.
#[inline(always)]
fn deal(cursors: &mut [u32], words: impl Iterator<Item = (u32, u32)> + Clone, sorted: &mut [u32]) {
    for (bucket, _) in words.clone() {
        cursors[bucket as usize] += 1;
    }
    let mut total = 0;
    for cursor in &mut *cursors {
        total += std::mem::replace(cursor, total);
    }
    for (bucket, word) in words {
        let cursor = &mut cursors[bucket as usize];
        sorted[*cursor as usize] = word;
        *cursor += 1;
    }
}
