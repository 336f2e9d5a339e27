//! Finds by place the rows that no tick has sorted yet.
//!
//! They are read through until searches have paid for filing them in a hashed grid, which has a
//! level for each power of two of radius. Filing a row costs the same however many there are, so
//! spawns, deaths and searches may come in any mix.

use std::ops::Range;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::bounds::Bounds;
use crate::crowd::Rows;

const NONE: u32 = u32::MAX;
/// Filing a row costs about as much as testing it this often.
const SEARCHES_BEFORE_FILING: usize = 8;
/// Looking up a cell costs about as much as testing this many rows.
const ROWS_A_CELL: f32 = 4.0;
/// The radii of the lowest level are below two to this power.
const LEAST_EXPONENT: i32 = -6;

#[derive(Default)]
pub struct Newcomers {
    /// The crowd's `newcomer_revision` that the rest holds for.
    revision: u64,
    first_row: usize,
    /// Searches since rows were last filed.
    searches: usize,
    /// A bit for each level in use.
    levels: u32,
    /// The latest entry in each cell.
    cells: FxHashMap<(u32, IVec2), u32>,
    entries: Vec<Entry>,
    /// For each filed row, the one entry that still speaks for it.
    current: Vec<u32>,
    /// Filed rows that another agent has moved into since.
    refilled: Vec<u32>,
}

struct Entry {
    row: u32,
    /// The entry before it in the same cell.
    earlier: u32,
}

impl Newcomers {
    /// Frees the grid too, as it is needed only after a mass spawn or a load.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn note_refill(&mut self, row: usize, count: usize) {
        self.revision += 1;
        self.current.truncate(count.saturating_sub(self.first_row));
        if self.entries.len() + self.refilled.len() > 2 * self.current.len() {
            self.forget();
        } else if (self.first_row..self.first_row + self.current.len()).contains(&row) {
            self.refilled.push(row as u32);
        }
    }

    /// `radius` is `None` for a dead row.
    #[inline]
    pub fn expect(
        &mut self,
        searches: usize,
        rows: &Rows,
        first_row: usize,
        revision: u64,
        radius: impl Fn(usize) -> Option<f32>,
    ) {
        if rows.len() == first_row {
            return;
        }
        if (self.revision, self.first_row) != (revision, first_row) {
            self.forget();
            (self.revision, self.first_row) = (revision, first_row);
        }
        let filed = first_row + self.current.len();
        while let Some(row) = self.refilled.pop() {
            if (row as usize) < filed {
                self.file(row as usize, rows, radius(row as usize));
            }
        }
        self.searches += searches;
        if self.searches >= SEARCHES_BEFORE_FILING {
            self.searches = 0;
            self.current.resize(rows.len() - first_row, NONE);
            for row in filed..rows.len() {
                self.file(row, rows, radius(row));
            }
        }
    }

    fn file(&mut self, row: usize, rows: &Rows, radius: Option<f32>) {
        let Some(radius) = radius else { return };
        let level = (libm::frexpf(radius).1 - LEAST_EXPONENT) as u32;
        let entry = self.entries.len() as u32;
        let earlier = self
            .cells
            .insert((level, cell_at(level, rows.position(row))), entry);
        self.entries.push(Entry {
            row: row as u32,
            earlier: earlier.unwrap_or(NONE),
        });
        self.current[row - self.first_row] = entry;
        self.levels |= 1 << level;
    }

    /// Offers, once each, those of `rows` whose discs may touch `area`.
    pub fn runs_touching(
        &self,
        area: Bounds,
        rows: Range<usize>,
        revision: u64,
        mut visit: impl FnMut(Range<usize>),
    ) {
        let levels = (0..u32::BITS - self.levels.leading_zeros())
            .filter(|level| self.levels >> level & 1 != 0);
        let corners = |level| {
            let centres = area.grown(max_radius(level));
            (
                level,
                cell_at(level, centres.min),
                cell_at(level, centres.max),
            )
        };
        let size = |(_, first, last): (_, IVec2, IVec2)| {
            (last.as_vec2() - first.as_vec2() + 1.0).element_product()
        };
        let filed = rows.start + self.current.len();
        let is_current =
            (self.revision, self.first_row) == (revision, rows.start) && self.refilled.is_empty();
        let cost = levels.clone().map(corners).map(size).sum::<f32>() * ROWS_A_CELL;
        if !is_current || cost > self.current.len() as f32 {
            return visit(rows);
        }
        for (level, first, last) in levels.map(corners) {
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    self.runs_in_cell(level, IVec2::new(x, y), &mut visit);
                }
            }
        }
        if filed < rows.end {
            visit(filed..rows.end);
        }
    }

    fn runs_in_cell(&self, level: u32, cell: IVec2, visit: &mut impl FnMut(Range<usize>)) {
        let mut at = self.cells.get(&(level, cell)).copied().unwrap_or(NONE);
        while let Some(entry) = self.entries.get(at as usize) {
            let row = entry.row as usize;
            if self.current.get(row - self.first_row) == Some(&at) {
                visit(row..row + 1);
            }
            at = entry.earlier;
        }
    }
}

fn max_radius(level: u32) -> f32 {
    (1u32 << level) as f32 / (1 << -LEAST_EXPONENT) as f32
}

/// A cell is two of the level's largest agents wide.
fn cell_at(level: u32, position: Vec2) -> IVec2 {
    (position / (4.0 * max_radius(level))).floor().as_ivec2()
}
