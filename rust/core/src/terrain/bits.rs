//! A set of cells that finds its members quickly, however large and empty it is.
//!
//! Coordinates count from the grid's first cell. A row is at most 64 words, so one more word tells
//! which of them hold a member. Every [`BAND`] rows are also kept merged into one.

use glam::{I64Vec2, IVec2};

use super::{CellRect, MAX_GRID_SIDE};

const BAND: i32 = 32;
const _: () = assert!(MAX_GRID_SIDE <= 64 * 64);

/// The bits from `first` to `last`, both included and both taken modulo 64.
#[inline]
pub(super) fn bit_span(first: i32, last: i32) -> u64 {
    (!0 << (first & 63)) & (!0 >> (63 - (last & 63)))
}

#[derive(Clone)]
struct Rows {
    words: Vec<u64>,
    stride: usize,
    occupied: Vec<u64>,
}

impl Rows {
    fn new(width: i32, height: i32) -> Self {
        let stride = (width as usize).div_ceil(64);
        Self {
            words: vec![0; stride * height as usize],
            stride,
            occupied: vec![0; height as usize],
        }
    }

    #[inline]
    fn word(&self, column: i32, y: i32) -> u64 {
        self.words[y as usize * self.stride + column as usize]
    }

    fn set_word(&mut self, column: i32, y: i32, word: u64) {
        self.words[y as usize * self.stride + column as usize] = word;
        let occupied = &mut self.occupied[y as usize];
        *occupied = *occupied & !(1 << column) | u64::from(word != 0) << column;
    }

    /// The first member of row `y` at `x` or to its right.
    #[inline]
    fn next(&self, x: i32, y: i32) -> Option<i32> {
        let here = self.word(x >> 6, y) >> (x & 63);
        if here != 0 {
            return Some(x + here.trailing_zeros() as i32);
        }
        let later = self.occupied[y as usize] & (!1 << (x >> 6));
        let column = later.trailing_zeros() as i32;
        (later != 0).then(|| column * 64 + self.word(column, y).trailing_zeros() as i32)
    }

    /// The last member of row `y` at `x` or to its left.
    fn previous(&self, x: i32, y: i32) -> Option<i32> {
        let here = self.word(x >> 6, y) << (63 - (x & 63));
        if here != 0 {
            return Some(x - here.leading_zeros() as i32);
        }
        let earlier = self.occupied[y as usize] & !(!0 << (x >> 6));
        let column = earlier.checked_ilog2()? as i32;
        Some(column * 64 + self.word(column, y).ilog2() as i32)
    }

    /// The left one of two that are equally near.
    fn nearest(&self, x: i32, y: i32) -> Option<i32> {
        match (self.previous(x, y), self.next(x, y)) {
            (Some(left), Some(right)) if right - x < x - left => Some(right),
            (left, right) => left.or(right),
        }
    }
}

#[derive(Clone)]
pub(super) struct CellSet {
    size: IVec2,
    rows: Rows,
    bands: Rows,
}

impl CellSet {
    pub fn new(size: IVec2) -> Self {
        Self {
            size,
            rows: Rows::new(size.x, size.y),
            bands: Rows::new(size.x, (size.y + BAND - 1) / BAND),
        }
    }

    /// Replaces the bits under `mask` in one column of words, from row `top` down.
    pub fn write(&mut self, column: i32, top: i32, mask: u64, words: impl Iterator<Item = u64>) {
        let mut changed = None;
        for (y, word) in (top..).zip(words) {
            let old = self.rows.word(column, y);
            if (old ^ word) & mask != 0 {
                self.rows.set_word(column, y, old & !mask | word & mask);
                changed = Some(y);
            }
        }
        let Some(bottom) = changed else { return };
        for band in top / BAND..=bottom / BAND {
            let rows = self.rows_of(band);
            let merged = rows.fold(0, |merged, y| merged | self.rows.word(column, y));
            self.bands.set_word(column, band, merged);
        }
    }

    fn rows_of(&self, band: i32) -> std::ops::Range<i32> {
        band * BAND..self.size.y.min((band + 1) * BAND)
    }

    /// All rows, and the length of one.
    #[inline]
    pub fn bytes(&self) -> (&[u8], usize) {
        const { assert!(cfg!(target_endian = "little")) };
        (
            bytemuck::cast_slice(&self.rows.words),
            self.rows.stride * size_of::<u64>(),
        )
    }

    #[inline]
    pub fn word(&self, column: i32, y: i32) -> u64 {
        self.rows.word(column, y)
    }

    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        self.rows.word(cell.x >> 6, cell.y) >> (cell.x & 63) & 1 != 0
    }

    /// `cells` lie in the grid and are not empty.
    #[inline]
    pub fn any(&self, cells: CellRect) -> bool {
        let (first, last) = (cells.min, cells.end - 1);
        let column = first.x >> 6;
        if column != last.x >> 6 || last.y - first.y > 3 {
            return self.any_in_large(cells);
        }
        // Reading the last row again is cheaper than a loop whose length cannot be predicted.
        let row = |below: i32| self.rows.word(column, last.y.min(first.y + below));
        (row(0) | row(1) | row(2) | row(3)) & bit_span(first.x, last.x) != 0
    }

    fn any_in_large(&self, cells: CellRect) -> bool {
        let (first, last) = (cells.min, cells.end - 1);
        if last.x - first.x < 64 && last.y - first.y < BAND {
            let merged =
                |x: i32| (first.y..cells.end.y).fold(0, |all, y| all | self.rows.word(x >> 6, y));
            return match first.x >> 6 == last.x >> 6 {
                true => merged(first.x) & bit_span(first.x, last.x) != 0,
                false => {
                    merged(first.x) & bit_span(first.x, 63) | merged(last.x) & bit_span(0, last.x)
                        != 0
                }
            };
        }
        let holds = |rows: &Rows, y| rows.next(cells.min.x, y).is_some_and(|x| x < cells.end.x);
        (cells.min.y / BAND..=(cells.end.y - 1) / BAND).any(|band| {
            let rows = self.rows_of(band);
            holds(&self.bands, band)
                && (rows.start.max(cells.min.y)..rows.end.min(cells.end.y))
                    .any(|y| holds(&self.rows, y))
        })
    }

    /// The member nearest to `cell`, which may lie anywhere. Ties go to the first in row order.
    pub fn nearest(&self, cell: IVec2) -> Option<IVec2> {
        let inside = cell.clamp(IVec2::ZERO, self.size - 1);
        let rank = |x, y| (distance_squared(cell, IVec2::new(x, y)), y, x);
        // No member of a band ranks before this.
        let bound = |band| {
            let rows = self.rows_of(band);
            let y = inside.y.clamp(rows.start, rows.end - 1);
            Some(rank(self.bands.nearest(inside.x, band)?, y).0)
        };
        let search = |band, best: &mut (u64, i32, i32)| {
            for y in self.rows_of(band) {
                if rank(inside.x, y).0 <= best.0
                    && let Some(x) = self.rows.nearest(inside.x, y)
                {
                    *best = rank(x, y).min(*best);
                }
            }
        };
        let near = inside.y / BAND;
        let mut best = (u64::MAX, 0, 0);
        if let Some(x) = self.rows.nearest(inside.x, inside.y) {
            best = rank(x, inside.y);
        }
        let reach = best.0.isqrt().min(MAX_GRID_SIDE as u64) as i32 / BAND + 1;
        let bands = (near - reach).max(0)..=(near + reach).min((self.size.y - 1) / BAND);
        let bounds = || bands.clone().filter_map(|band| Some((bound(band)?, band)));
        let (_, likeliest) = bounds().min()?;
        search(likeliest, &mut best);
        for (bound, band) in bounds() {
            if band != likeliest && bound <= best.0 {
                search(band, &mut best);
            }
        }
        Some(IVec2::new(best.2, best.1))
    }
}

pub(super) fn distance_squared(a: IVec2, b: IVec2) -> u64 {
    let offset: I64Vec2 = a.as_i64vec2() - b.as_i64vec2();
    offset.abs().as_u64vec2().length_squared()
}
