//! Finds agents by place. The tick sorts the rows by key, and this keeps the keys.

mod directory;
mod layout;
mod newcomers;

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use glam::IVec2;

use directory::Directory;
pub(super) use layout::{COLUMNS_A_REACH, Layout, MAX_TIERS};
use newcomers::Newcomers;

use super::tick::PAD;
use super::{Crowd, Rows};
use crate::bounds::Bounds;
use crate::lanes::{Ints, MAX_LANES, Vectors, store};
use crate::seek::seek;
use crate::snug::Snug;
use crate::sort::{DEAD_KEY, Sorter};
use crate::workers::Team;

/// A search reaches this share of its coordinates farther, so that rounding hides nobody from it.
pub const ROUNDING: f32 = 2e-6;

pub(super) const STRIPS_AT_ONCE: usize = 8;

#[derive(Default)]
pub struct Index {
    pub(super) layout: Layout,
    sorter: Sorter,
    /// Rising, with [`PAD`] keys on each side that match no search.
    keys: Vec<i32>,
    /// Where each sorted row was before the sort.
    origins: Vec<i32>,
    sorted_count: usize,
    /// Where the sorted agents were.
    bounds: Bounds,
    /// How far any agent has moved since the sort.
    drift: f32,
    /// How much any agent has grown since the sort.
    growth: f32,
    directory: Directory,
    newcomers: Newcomers,
}

impl Crowd {
    /// Says that about this many searches follow. They find the same rows without it, but slowly.
    #[inline]
    pub fn expect_searches(&mut self, searches: usize) {
        let Index {
            keys,
            directory,
            newcomers,
            ..
        } = &mut self.index;
        let sorted = keys
            .get(PAD..keys.len().saturating_sub(PAD))
            .unwrap_or_default();
        directory.expect(searches, sorted);
        let radius = |row: usize| {
            let cohort = self.cohorts.list().get(self.rows.cohort[row] as usize)?;
            Some(self.kinds[cohort.kind.0 as usize].radius)
        };
        newcomers.expect(
            searches,
            &self.rows,
            sorted.len(),
            self.newcomer_revision,
            radius,
        );
    }

    /// As [`Index::runs_touching`], but with the newcomers, which come last and in no order.
    /// No run is empty.
    #[inline]
    pub fn runs_touching(&self, area: Bounds, mut visit: impl FnMut(Range<usize>)) {
        let area = area.grown(area.min.abs().max(area.max.abs()).max_element() * ROUNDING);
        self.index.runs_touching(area, &mut visit);
        let rows = self.index.count()..self.rows.len();
        if !rows.is_empty() {
            (self.index.newcomers).runs_touching(area, rows, self.newcomer_revision, visit);
        }
    }
}

impl Index {
    /// For a loaded crowd, whose keys are not saved.
    pub(super) fn unsorted(count: usize) -> Self {
        Self {
            sorted_count: count,
            ..Self::default()
        }
    }

    pub(super) fn reuse(&mut self, old: Self) {
        (self.sorter, self.keys, self.origins) = (old.sorter, old.keys, old.origins);
        self.keys.clear();
    }

    /// The rows from here on are newcomers: spawned or teleported since the last tick.
    pub(super) fn sorted_count(&self) -> usize {
        self.sorted_count
    }

    /// The rows that the index finds: all but the newcomers, or none between a load and a tick.
    pub fn count(&self) -> usize {
        self.keys.len().saturating_sub(2 * PAD)
    }

    /// Offers runs of rows, in rising order and each row at most once, that include every indexed
    /// agent whose disc touches `area`. Runs also hold agents that do not, and dead rows.
    #[inline]
    pub fn runs_touching(&self, area: Bounds, mut visit: impl FnMut(Range<usize>)) {
        if self.count() == 0 {
            return;
        }
        let mut cursor = 0;
        for (tier, sizes) in self.layout.tiers.iter().enumerate() {
            let area = area.grown(sizes.max_radius + self.growth + self.drift);
            self.walk_strips(tier, area, &mut cursor, &mut visit);
        }
    }

    /// The scale below which a narrower search saves nothing: usually the radius of the smaller agents.
    pub fn grain(&self) -> f32 {
        let smallest = self.layout.tiers.first();
        smallest.map_or(8.0, |tier| tier.max_radius * self.layout.coarseness)
    }

    /// How many times more ground a run may cover than usual, as the crowd is strewn so widely.
    pub fn looseness(&self) -> f32 {
        self.layout.coarseness * self.layout.coarseness
    }

    /// The strips of a tier from one of its cells to another, up to [`STRIPS_AT_ONCE`] at a time: the
    /// keys in the first of them, and their number.
    #[inline(always)]
    pub(super) fn strips_between(
        &self,
        tier: usize,
        mut cell: IVec2,
        last: IVec2,
    ) -> impl Iterator<Item = (Range<i32>, usize)> {
        /// In an area with more strips than this, the empty ones are skipped.
        const TALL: i32 = 16;
        let (tier, pitch) = (&self.layout.tiers[tier], self.layout.pitch);

        let mut cursor = PAD;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if last.y - cell.y > TALL {
                    cursor = seek(&self.keys, cursor, tier.key(pitch, cell));
                    cell.y = tier.strip_of(pitch, self.keys[cursor]);
                }
                let first = (cell.y <= last.y).then(|| tier.key(pitch, cell))?;
                let count = (last.y - cell.y + 1).min(STRIPS_AT_ONCE as i32);
                cell.y += count;
                Some((first..first + last.x - cell.x + 1, count as usize))
            },
        )
    }

    /// The first row whose key is at least `key`.
    #[inline(always)]
    fn find(&self, guess: usize, key: i32) -> usize {
        if self.directory.is_built() {
            self.directory.seek(&self.keys[PAD..], key)
        } else {
            seek(&self.keys[PAD..PAD + self.sorted_count], guess, key)
        }
    }

    #[inline(always)]
    fn walk_strips(
        &self,
        tier: usize,
        area: Bounds,
        cursor: &mut usize,
        mut visit: impl FnMut(Range<usize>),
    ) {
        if !area.touches(self.bounds) {
            return;
        }
        let (tier, pitch) = (&self.layout.tiers[tier], self.layout.pitch);
        let keys = &self.keys[PAD..PAD + self.sorted_count];
        let (first, last) = (tier.cell(area.min), tier.cell(area.max));
        let mut strip = first.y;
        while strip <= last.y {
            let low = tier.key(pitch, IVec2::new(first.x, strip));
            let start = self.find(*cursor, low);
            let row = self.find(start, low + last.x - first.x + 1);
            *cursor = row;
            if start < row {
                visit(start..row);
            }
            let Some(&next) = keys.get(row) else { return };
            strip += 1;
            if next >= low + 2 * pitch {
                strip = tier.strip_of(pitch, next);
            }
        }
    }

    pub(super) fn allow_for_growth(&mut self, growth: f32) {
        self.growth += growth.max(0.0);
        self.newcomers.forget();
    }

    /// A newcomer has gone from `row`, and the last row has taken its place, leaving `count` rows.
    pub(super) fn note_refill(&mut self, row: usize, count: usize) {
        self.newcomers.note_refill(row, count);
    }

    pub(super) fn allow_for_drift(&mut self, drift: f32) {
        self.drift = drift;
    }

    pub(super) fn padded_keys(&self) -> &[i32] {
        &self.keys
    }

    /// Whole vectors of them: the last is repeated.
    pub(super) fn origins(&self) -> &[i32] {
        &self.origins
    }

    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.sorted_count = 0;
    }

    /// Sorts the agents among `rows`, which are padded to whole vectors and lie in `bounds`.
    pub(super) fn sort(
        &mut self,
        team: Team,
        rows: &Rows,
        bounds: Bounds,
        tier_of: impl Fn(u16) -> i32 + Sync,
        scratch: &mut [i32],
    ) {
        self.sorter.keys_mut(rows.len());
        let live = self.sorter.survey(team, |first, keys| {
            dispatch!(team.simd, simd => find_keys(simd, &self.layout, rows, first, &tier_of, keys));
        });
        self.keys.resize_snugly(live + 2 * PAD, 0);
        self.keys[..PAD].fill(i32::MIN + 1);
        self.keys[PAD + live..].fill(DEAD_KEY);
        self.origins
            .resize_snugly(live.next_multiple_of(MAX_LANES), 0);
        let (origins, padding) = self.origins.split_at_mut(live);
        (self.sorter).sort(team, &mut self.keys[PAD..PAD + live], origins, scratch);
        padding.fill(origins[live - 1]);
        (self.sorted_count, self.bounds) = (live, bounds);
        (self.drift, self.growth) = (0.0, 0.0);
        self.directory.forget();
        self.newcomers.forget();
    }
}

#[inline(always)]
fn find_keys<S: Simd>(
    simd: S,
    layout: &Layout,
    rows: &Rows,
    first: usize,
    tier_of: &impl Fn(u16) -> i32,
    keys: &mut [i32],
) {
    for at in (0..keys.len()).step_by(Ints::<S>::LEN) {
        let positions = Vectors::load(simd, &rows.x, &rows.y, first + at);
        let tier = |lane: usize| tier_of(rows.cohort[first + at..][..Ints::<S>::LEN][lane]);
        let first_tier = tier(0);
        let mut key = layout.tiers[first_tier as usize].keys(layout.pitch, positions);
        if layout.tiers.len() > 1
            && (1..Ints::<S>::LEN).fold(0, |bits, lane| bits | (tier(lane) ^ first_tier)) != 0
        {
            let tiers = Ints::<S>::from_fn(simd, tier);
            for tier in 0..=tiers.reduce_max() {
                let keys = layout.tiers[tier as usize].keys(layout.pitch, positions);
                key = tiers.simd_eq(tier).select(keys, key);
            }
        }
        store(
            positions
                .x
                .is_nan()
                .select(Ints::<S>::splat(simd, DEAD_KEY), key),
            keys,
            at,
        );
    }
}
