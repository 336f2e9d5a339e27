//! Puts a picture's entries in drawing order, and cuts them into draws.
//!
//! The order is by slot, which moving never changes. With y-sort it is by band and then by depth: a
//! y that lags behind small movements, so that jostling neighbours do not keep changing places.
//! Within a band, each batch is a draw of its own.

use super::gait::rounded;
use super::planes::Scene;
use crate::bounds::Bounds;
use crate::field::NO_GROUP;

pub const MAX_BATCHES: usize = 1000;
const ENTRY_BITS: u32 = 22;
const ENTRY: u32 = (1 << ENTRY_BITS) - 1;
const NOBODY: u32 = u32::MAX;
/// The slots whose marks are tested at once.
const BLOCK: usize = u32::BITS as usize;

/// Depths that are told apart within one band.
const LEVELS: u32 = 256;
/// Bands grow until one view has no more than this many...
const MAX_BANDS_A_VIEW: f32 = 1024.0;
/// ...and all views, with the gaps between them, no more than this.
const MAX_BANDS: usize = 1 << 14;
const MAX_BUCKETS: usize = 1 << 18;
/// How far a depth may lag, in bands.
const SLACK: f32 = 0.2;
/// Sets agents that march abreast apart, by slot, so that rounding does not decide their order.
const LEAN: f32 = 0.1;

/// Instances that follow each other in drawing order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    pub first: u32,
    pub count: u32,
    pub batch: u16,
    /// The middle of its band.
    pub y: f32,
}

/// Horizontal bands from `top` down. Without y-sort there is one, of no height.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bands {
    pub height: f32,
    top: f32,
    count: usize,
    batches: usize,
}

impl Bands {
    /// `precision` is given for y-sort. `extent` holds all that is drawn.
    pub fn new(precision: Option<f32>, areas: &[Bounds], extent: Bounds, batches: usize) -> Self {
        let Some(mut height) = precision else {
            return Self {
                count: 1,
                batches,
                ..Self::default()
            };
        };
        if batches > 1 {
            // Two batches in one band do not sort against each other at all.
            height /= 1.0 + 2.0 * SLACK + LEAN;
        }
        let span = (extent.max.y - extent.min.y).max(0.0);
        let tallest = areas
            .iter()
            .map(|area| area.max.y - area.min.y)
            .fold(0.0, f32::max);
        let most = MAX_BANDS.min(MAX_BUCKETS / batches) - 2;
        while span.min(tallest) > height * MAX_BANDS_A_VIEW || span > height * most as f32 {
            height *= 2.0;
        }
        Self {
            height,
            top: (extent.min.y / height).floor() * height,
            count: (span / height) as usize + 2,
            batches,
        }
    }

    /// No picture has more draws.
    pub fn buckets(self) -> usize {
        self.count * self.batches
    }

    #[inline(always)]
    fn key(self, depth: f32, batch: u32, levels_a_unit: f32) -> u32 {
        let last = (self.count as u32 * LEVELS - 1) as f32;
        let level = (depth - self.top) * levels_a_unit;
        let level = if level > 0.0 { level } else { 0.0 };
        let level = rounded(if level < last { level } else { last });
        (level / LEVELS * self.batches as u32 + batch) * LEVELS + level % LEVELS
    }
}

#[derive(Default)]
pub struct Sorter {
    /// By slot: a batch above an entry. [`NOBODY`] between pictures.
    marks: Vec<u32>,
    /// By slot.
    depths: Vec<f32>,
    keys: Vec<u32>,
    by_level: Vec<[u32; 2]>,
    starts: Vec<u32>,
    pub draws: Vec<Draw>,
}

impl Sorter {
    /// Writes the order plane, and returns how many are drawn.
    #[inline(always)]
    pub fn sort(&mut self, scene: &Scene, bands: Bands, order: &mut [u32]) -> usize {
        let is_keyed = bands.buckets() > 1;
        let slots = scene.world.crowd.slots().count().next_multiple_of(BLOCK);
        self.marks.resize(slots, NOBODY);
        if is_keyed {
            self.depths.resize(slots, 0.0);
            self.keys.resize(order.len(), 0);
        }
        let levels_a_unit = if bands.height > 0.0 {
            LEVELS as f32 / bands.height
        } else {
            0.0
        };

        // The dead lie under the living.
        for (index, corpse) in scene.corpses.iter().enumerate() {
            order[index] = (scene.visible.count() + index) as u32;
            if is_keyed {
                self.keys[index] = bands.key(corpse.position.y, corpse.batch.into(), levels_a_unit);
            }
        }
        self.mark(scene, is_keyed.then_some(bands));
        let count = if is_keyed {
            let lean = LEAN * bands.height / 64.0;
            let (depths, keys) = (&self.depths, &mut self.keys);
            collect(&mut self.marks, scene.corpses.len(), |place, slot, mark| {
                let depth = depths[slot] + (slot as i32 & 63) as f32 * lean;
                keys[place] = bands.key(depth, mark >> ENTRY_BITS, levels_a_unit);
                order[place] = mark & ENTRY;
            })
        } else {
            collect(&mut self.marks, scene.corpses.len(), |place, _, mark| {
                order[place] = mark
            })
        };

        self.starts.clear();
        self.starts.resize(bands.buckets(), 0);
        if is_keyed {
            self.sort_by_key(&mut order[..count]);
        } else {
            self.starts[0] = count as u32;
        }
        self.list_draws(bands);
        count
    }

    #[inline(always)]
    fn mark(&mut self, scene: &Scene, keyed: Option<Bands>) {
        let rows = scene.world.crowd.rows();
        for run in scene.runs(0..scene.visible.count()) {
            let (slots, cohorts) = (&rows.slot[run.rows.clone()], &rows.cohort[run.rows.clone()]);
            let agents = slots
                .iter()
                .zip(cohorts)
                .zip(run.first as u32..run.first as u32 + slots.len() as u32);
            let Some(bands) = keyed else {
                for ((&slot, _), entry) in agents.filter(|((_, cohort), _)| **cohort != NO_GROUP) {
                    self.marks[slot as usize] = entry;
                }
                continue;
            };
            let slack = SLACK * bands.height;
            for (((&slot, &cohort), entry), y) in agents.zip(scene.coordinates(&run, 1)) {
                if cohort != NO_GROUP {
                    self.marks[slot as usize] =
                        u32::from(scene.member(cohort).batch) << ENTRY_BITS | entry;
                    let depth = &mut self.depths[slot as usize];
                    let lowered = if *depth > y - slack {
                        *depth
                    } else {
                        y - slack
                    };
                    *depth = if lowered < y + slack {
                        lowered
                    } else {
                        y + slack
                    };
                }
            }
        }
    }

    /// Two stable counting passes: by level, then by bucket. Leaves each bucket's end in `starts`.
    #[inline(always)]
    fn sort_by_key(&mut self, order: &mut [u32]) {
        let keys = &self.keys[..order.len()];
        let mut levels = [0; LEVELS as usize];
        for &key in keys {
            levels[(key % LEVELS) as usize] += 1;
            self.starts[(key / LEVELS) as usize] += 1;
        }
        counts_to_starts(&mut levels);
        counts_to_starts(&mut self.starts);
        self.by_level.resize(order.len(), [0; 2]);
        for (&key, &entry) in keys.iter().zip(&*order) {
            self.by_level[take(&mut levels[(key % LEVELS) as usize])] = [key / LEVELS, entry];
        }
        for &[bucket, entry] in &self.by_level {
            order[take(&mut self.starts[bucket as usize])] = entry;
        }
    }

    fn list_draws(&mut self, bands: Bands) {
        self.draws.clear();
        let mut first = 0;
        for (bucket, &end) in self.starts.iter().enumerate() {
            if end > first {
                self.draws.push(Draw {
                    first,
                    count: end - first,
                    batch: (bucket % bands.batches) as u16,
                    y: bands.top + ((bucket / bands.batches) as f32 + 0.5) * bands.height,
                });
            }
            first = end;
        }
    }
}

/// Gives each marked slot, rising, the next place from `count` on, and clears its mark.
#[inline(always)]
fn collect(marks: &mut [u32], mut count: usize, mut put: impl FnMut(usize, usize, u32)) -> usize {
    for (block, marks) in marks.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let bits = marks.iter().enumerate();
        let mut marked = bits.fold(0, |bits, (bit, &mark)| {
            bits | u32::from(mark != NOBODY) << bit
        });
        if marked == 0 {
            continue;
        }
        let marks = std::mem::replace(marks, [NOBODY; BLOCK]);
        if marked == u32::MAX {
            for (index, mark) in marks.into_iter().enumerate() {
                put(count + index, block * BLOCK + index, mark);
            }
            count += BLOCK;
            continue;
        }
        while marked != 0 {
            let index = marked.trailing_zeros() as usize;
            put(count, block * BLOCK + index, marks[index]);
            (count, marked) = (count + 1, marked & (marked - 1));
        }
    }
    count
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
