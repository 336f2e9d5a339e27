//! A stable, parallel sort of rows by key.
//!
//! The key range is cut into bands, and each band is radix-sorted by one thread. Rows come nearly
//! in order, so a band finds its rows in a few chunks and skips the rest by their key range.

use fearless_simd::{dispatch, prelude::*};

use crate::lanes::{Ints, MAX_LANES, lane_numbers, load, store};
use crate::snug::Snug;
use crate::workers::Team;

/// Sorts after every live key.
pub const DEAD_KEY: i32 = i32::MAX;

/// The rows of a span.
const CHUNK: usize = 512;
const CHUNKS_A_TASK: usize = 4;
const ROWS_A_BAND: usize = 2560;
/// Every band reads every row when the rows come in no order, as after a mass spawn.
const MAX_BANDS: usize = 64;
const MAX_DIGIT_BITS: u32 = 13;

/// The least and greatest live key in a chunk, and how many are live.
#[derive(Clone, Copy, Default)]
struct Span {
    least: i32,
    greatest: i32,
    live: u32,
}

impl Span {
    #[inline(always)]
    fn of<S: Simd>(simd: S, keys: &[i32]) -> Self {
        let none = Ints::<S>::splat(simd, -1);
        let (mut least, mut greatest, mut live) = (Ints::<S>::splat(simd, DEAD_KEY), none, 0);
        for vector in keys.chunks_exact(Ints::<S>::LEN) {
            let key: Ints<S> = load(simd, vector, 0);
            let is_live = key.simd_lt(DEAD_KEY);
            least = least.min(key);
            greatest = greatest.max(is_live.select(key, none));
            live += is_live.to_bitmask().count_ones();
        }
        Self {
            least: least.reduce_min(),
            greatest: greatest.reduce_max(),
            live,
        }
    }
}

#[derive(Default)]
pub struct Sorter {
    keys: Vec<i32>,
    spans: Vec<Span>,
    samples: Vec<i32>,
    bands: Vec<Band>,
}

#[derive(Clone, Copy, Default)]
struct Band {
    /// From the first key up to, but not including, the second.
    limits: (i32, i32),
    count: usize,
}

impl Sorter {
    /// The key of each of `count` rows, to be written. None is negative.
    pub fn keys_mut(&mut self, count: usize) -> &mut [i32] {
        self.keys
            .resize_snugly(count.next_multiple_of(MAX_LANES), 0);
        let (keys, padding) = self.keys.split_at_mut(count);
        padding.fill(DEAD_KEY);
        keys
    }

    /// Takes stock of the keys, and returns how many are live. Each thread may first `write` the
    /// keys from a row on.
    pub fn survey(&mut self, team: Team, write: impl Fn(usize, &mut [i32]) + Sync) -> usize {
        const ROWS_A_TASK: usize = CHUNKS_A_TASK * CHUNK;
        (self.spans).resize(self.keys.len().div_ceil(CHUNK), Span::default());
        let tasks = (self.keys.chunks_mut(ROWS_A_TASK)).zip(self.spans.chunks_mut(CHUNKS_A_TASK));
        team.for_each(tasks.enumerate(), |(task, (keys, spans))| {
            write(task * ROWS_A_TASK, keys);
            for (keys, span) in keys.chunks(CHUNK).zip(spans) {
                *span = dispatch!(team.simd, simd => Span::of(simd, keys));
            }
        });
        self.spans.iter().map(|span| span.live as usize).sum()
    }

    /// Follows [`Self::survey`]. Fills `keys` with the live keys, rising, and `rows` with the row that
    /// each came from. `scratch` is at least as long as [`scratch_for`] them.
    pub fn sort(
        &mut self,
        team: Team,
        mut keys: &mut [i32],
        mut rows: &mut [i32],
        mut scratch: &mut [i32],
    ) {
        fn front<'a>(all: &mut &'a mut [i32], count: usize) -> &'a mut [i32] {
            all.split_off_mut(..count)
                .expect("there is room for every band")
        }
        if keys.is_empty() {
            return;
        }
        self.cut_bands(keys.len());
        // The tick lends a column of quads. Spread over that, a band's scratch is where the same thread
        // writes its rows next.
        let words_a_row = if scratch.len() >= 2 * scratch_for(keys.len()) {
            4
        } else {
            2
        };
        let shares = self.bands.iter().map(|band| {
            let scratch = front(&mut scratch, words_a_row * band.count + 2 * MAX_LANES);
            (
                band,
                front(&mut keys, band.count),
                front(&mut rows, band.count),
                scratch,
            )
        });
        team.for_each(shares, |(band, keys, rows, scratch)| {
            let (found_keys, found_rows) = scratch.split_at_mut(band.count + MAX_LANES);
            dispatch!(team.simd, simd => band.collect(simd, &self.keys, &self.spans, (found_keys, found_rows)));
            band.sort((&mut found_keys[..band.count], &mut found_rows[..band.count]), (keys, rows));
        });
    }

    fn cut_bands(&mut self, live: usize) {
        let wanted = live.div_ceil(ROWS_A_BAND).min(MAX_BANDS);
        self.bands.resize_with(wanted, Band::default);
        let stride = (self.keys.len() / (8 * wanted)).max(1);
        self.samples.clear();
        self.samples.extend(
            self.keys
                .iter()
                .step_by(stride)
                .filter(|&&key| key != DEAD_KEY),
        );
        let spans = self.spans.iter().filter(|span| span.live > 0);
        let mut low = spans.clone().map(|span| span.least).min().unwrap_or(0);
        self.samples
            .push(spans.map(|span| span.greatest + 1).max().unwrap_or(0));
        self.samples.sort_unstable();

        let mut before = 0;
        for index in 0..wanted {
            let high = self.samples[(self.samples.len() - 1) * (index + 1) / wanted];
            let below = self.count_below(high);
            self.bands[index].limits = (low, high);
            self.bands[index].count = below - before;
            (low, before) = (high, below);
        }
    }

    fn count_below(&self, limit: i32) -> usize {
        let count = |(keys, span): (&[i32], &Span)| match span {
            Span { greatest, live, .. } if *greatest < limit => *live,
            Span { least, .. } if *least >= limit => 0,
            _ => keys.iter().map(|&key| u32::from(key < limit)).sum(),
        };
        self.keys
            .chunks(CHUNK)
            .zip(&self.spans)
            .map(count)
            .sum::<u32>() as usize
    }
}

/// The words that sorting this many live keys takes.
pub fn scratch_for(live: usize) -> usize {
    2 * (live + MAX_LANES * live.div_ceil(ROWS_A_BAND))
}

/// Keys, and the row that each came from.
type KeyedRows<'a> = (&'a mut [i32], &'a mut [i32]);

impl Band {
    #[inline(always)]
    fn collect<S: Simd>(&self, simd: S, keys: &[i32], spans: &[Span], into: KeyedRows) {
        let (low, high) = self.limits;
        let lanes: Ints<S> = lane_numbers(simd).bitcast();
        let mut found = 0;
        for (chunk, span) in spans.iter().enumerate() {
            if span.greatest < low || span.least >= high {
                continue;
            }
            let rows = chunk * CHUNK..keys.len().min((chunk + 1) * CHUNK);
            for row in rows.step_by(Ints::<S>::LEN) {
                let key: Ints<S> = load(simd, keys, row);
                let mine = key.simd_ge(low) & key.simd_lt(high);
                store(key.compress(mine), into.0, found);
                store((lanes + row as i32).compress(mine), into.1, found);
                found += mine.to_bitmask().count_ones() as usize;
            }
        }
    }

    /// One pass for a dense crowd, and up to three for a sparse one.
    fn sort<'a>(&self, mut from: KeyedRows<'a>, mut to: KeyedRows<'a>) {
        if self.count == 0 {
            return;
        }
        let (low, high) = self.limits;
        let largest = (high - 1 - low) as u32;
        let bits = (u32::BITS - largest.leading_zeros()).max(1);
        let affordable = (self.count.ilog2() + 3).clamp(8, MAX_DIGIT_BITS);
        let passes = bits.div_ceil(affordable);
        let digit_bits = bits.div_ceil(passes);

        let mut tally = [0; 1 << MAX_DIGIT_BITS];
        for shift in (0..passes).map(|pass| pass * digit_bits) {
            let mask = (1 << digit_bits) - 1;
            let digit = |key: i32| (((key - low) as u32 >> shift) & mask) as usize;
            let digits = (largest >> shift).min(mask) as usize + 1;

            let tally = &mut tally[..digits];
            tally.fill(0);
            for &key in from.0.iter() {
                tally[digit(key)] += 1;
            }
            counts_to_starts(tally);
            for (&key, &row) in from.0.iter().zip(from.1.iter()) {
                let place = &mut tally[digit(key)];
                (to.0[*place as usize], to.1[*place as usize]) = (key, row);
                *place += 1;
            }
            std::mem::swap(&mut from, &mut to);
        }
        if passes.is_multiple_of(2) {
            to.0.copy_from_slice(from.0);
            to.1.copy_from_slice(from.1);
        }
    }
}

/// The middle step of a counting sort.
#[inline]
pub fn counts_to_starts(counts: &mut [u32]) {
    let mut start = 0;
    for entry in counts {
        start += std::mem::replace(entry, start);
    }
}
