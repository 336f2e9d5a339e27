//! Puts a picture's entries in drawing order, and cuts them into draws.
//!
//! Without y-sort the order is by batch, with the dead first, and then by slot, which moving never
//! changes. With it, the order is by the keys of [`Bands`].

use super::bands::{Bands, LEVEL_BITS, NO_KEY};
use super::planes::Scene;
use super::scalar::{bits, set_bits};
use crate::field::NO_GROUP;
use crate::workers::Team;

pub const MAX_BATCHES: usize = 1000;
/// The bits above an entry in the order plane mean nothing to the shader.
pub const ENTRY_BITS: u32 = 22;
const NOBODY: u32 = u32::MAX;
/// The slots whose marks are tested at once.
const BLOCK: usize = u32::BITS as usize;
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
    /// By slot: a batch above an entry. [`NOBODY`] between pictures.
    marks: Vec<u32>,
    /// By bucket: how many it holds, then where its next one goes, and at last where it ends.
    cursors: Vec<u32>,
    pub draws: Vec<Draw>,
}

impl Sorter {
    #[inline(always)]
    pub fn sort_by_slot(&mut self, scene: &Scene, order: &mut [u32]) {
        let Self { marks, cursors, .. } = self;
        let slots = scene.world.crowd.slots().count();
        marks.resize(slots.next_multiple_of(BLOCK), NOBODY);
        cursors.clear();
        cursors.resize(scene.bands.buckets(), 0);
        let dead = (scene.corpses.iter()).zip(scene.visible.count() as u32..);
        let dead = dead.map(|(corpse, entry)| u32::from(corpse.batch) << ENTRY_BITS | entry);

        if let [end] = &mut cursors[..] {
            mark(scene, marks, |_| 0);
            let mut count = 0;
            let mut put = |marks: &[u32]| {
                order[count..count + marks.len()].copy_from_slice(marks);
                count += marks.len();
            };
            dead.for_each(|mark| put(&[mark]));
            collect(marks, put);
            *end = count as u32;
        } else {
            (dead.clone()).for_each(|mark| cursors[(mark >> ENTRY_BITS) as usize] += 1);
            mark(scene, marks, |cohort| {
                let batch = scene.member(cohort).batch;
                cursors[usize::from(batch)] += 1;
                batch
            });
            counts_to_starts(cursors);
            let mut put =
                |mark: u32| order[take(&mut cursors[(mark >> ENTRY_BITS) as usize])] = mark;
            dead.for_each(&mut put);
            collect(marks, |marks| marks.iter().copied().for_each(&mut put));
        }
        self.list_draws(scene.bands);
    }

    /// `keys` are by entry. Rows come nearly sorted by y, so dealing them into draws stays in cache.
    pub fn sort_by_key(&mut self, team: Team, bands: Bands, keys: &[u32], mut order: &mut [u32]) {
        let cursors = &mut self.cursors;
        cursors.clear();
        cursors.resize(bands.buckets(), 0);
        let keys = (0..).zip(keys).filter(|(_, key)| **key != NO_KEY);
        for (_, key) in keys.clone() {
            cursors[(key >> LEVEL_BITS) as usize] += 1;
        }
        counts_to_starts(cursors);
        for (entry, key) in keys {
            let level = key & ((1 << LEVEL_BITS) - 1);
            order[take(&mut cursors[(key >> LEVEL_BITS) as usize])] = level << ENTRY_BITS | entry;
        }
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
    let level = |word: u32| (word >> ENTRY_BITS) as usize % (1 << LEVEL_BITS);
    let (mut cursors, mut copy) = ([0; 1 << LEVEL_BITS], [0; MANY]);
    let copy = &mut copy[..words.len()];
    copy.copy_from_slice(words);
    for &word in &*copy {
        cursors[level(word)] += 1;
    }
    counts_to_starts(&mut cursors);
    for &word in &*copy {
        words[take(&mut cursors[level(word)])] = word;
    }
}

#[inline(always)]
fn mark(scene: &Scene, marks: &mut [u32], mut batch_of: impl FnMut(u16) -> u16) {
    let rows = scene.world.crowd.rows();
    for run in scene.runs(0..scene.visible.count()) {
        let agents = (rows.slot[run.rows.clone()].iter()).zip(&rows.cohort[run.rows]);
        for (index, (&slot, &cohort)) in agents.enumerate() {
            if cohort != NO_GROUP {
                marks[slot as usize] =
                    u32::from(batch_of(cohort)) << ENTRY_BITS | (run.first + index) as u32;
            }
        }
    }
}

/// Hands over the marks, by rising slot, and clears them.
#[inline(always)]
fn collect(marks: &mut [u32], mut put: impl FnMut(&[u32])) {
    for block in marks.as_chunks_mut::<BLOCK>().0 {
        let marked = bits(block.iter().map(|&mark| mark != NOBODY));
        match marked {
            0 => continue,
            u32::MAX => put(block),
            _ => set_bits(marked).for_each(|index| put(&[block[index]])),
        }
        *block = [NOBODY; BLOCK];
    }
}

fn counts_to_starts(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += std::mem::replace(count, total);
    }
}

#[inline(always)]
fn take(next: &mut u32) -> usize {
    *next += 1;
    *next as usize - 1
}
