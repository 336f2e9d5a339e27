//! Finds an agent's nearest foe, without reading through the friends around it.
//!
//! A coarse map of which teams stand where rules out most of an army at a glance. For the rest,
//! a bit for each row and team lets a search of the crowd's index skip friends 64 at a time.

use std::ops::Range;

use glam::Vec2;

use super::council::Fighter;
use super::side_map::SideMap;
use crate::bounds::Bounds;
use crate::crowd::Crowd;
use crate::workers::Team;

const ROWS_A_TASK: usize = 2048;
/// A run is a heap if it has more rows than this for each radius of its length: over twice what fits.
const HEAPED: f32 = 4.0;
/// Bounds the work where the index is coarse.
const MAX_LOOSENESS: f32 = 32.0;
/// Of a heap, an agent looks at one foe in each of this many words, or time would be quadratic.
const GLANCES: usize = 16;

/// The sizes of those who are in the battle.
pub struct Extent {
    pub sides: usize,
    pub least_radius: f32,
    pub greatest_radius: f32,
    /// From the centre of a fighter to the edge of a foe.
    pub least_sight: f32,
    pub greatest_sight: f32,
}

#[derive(Default)]
pub struct Foes {
    sides: usize,
    least_radius: f32,
    greatest_radius: f32,
    /// For each 64 rows, a word for each side that says which of them are on it.
    members: Vec<u64>,
    map: SideMap,
}

#[derive(Clone, Copy)]
pub struct Foe {
    pub row: usize,
    /// Between the two discs.
    pub gap: f32,
}

impl Foes {
    /// `fighters` go by cohort. The crowd has agents, and no newcomers.
    pub fn survey(&mut self, team: Team, crowd: &Crowd, fighters: &[Fighter], extent: &Extent) {
        let rows = crowd.rows();
        (self.sides, self.least_radius) = (extent.sides, extent.least_radius);
        self.greatest_radius = extent.greatest_radius;
        self.map.clear(crowd.bounds(), rows.len(), extent);
        let mut members = std::mem::take(&mut self.members);
        members.resize(rows.len().div_ceil(64) * self.sides, 0);
        let tasks = members
            .chunks_mut(ROWS_A_TASK / 64 * self.sides)
            .enumerate();
        team.for_each(tasks, |(task, words)| {
            words.fill(0);
            let first = task * ROWS_A_TASK;
            for row in first..rows.len().min(first + ROWS_A_TASK) {
                let Some(fighter) = fighters.get(rows.cohort[row] as usize) else {
                    continue;
                };
                words[(row - first) / 64 * self.sides + fighter.side] |= 1 << (row % 64);
                self.map.mark(rows.position(row), fighter.side);
            }
        });
        self.members = members;
        self.map.spread();
    }

    /// The nearest foe in sight, or any that it touches.
    #[inline]
    pub fn nearest(
        &self,
        crowd: &Crowd,
        fighters: &[Fighter],
        own: &Fighter,
        position: Vec2,
    ) -> Option<Foe> {
        let sight = own.radius + own.sight + self.greatest_radius;
        if !self.map.has_other_near(own.side, position, sight) {
            return None;
        }
        let mut range = own.radius.min(own.sight);
        loop {
            let foe = self.nearest_within(crowd, fighters, own, position, range);
            if foe.is_some() || range >= own.sight {
                return foe;
            }
            range = own.sight.min(2.0 * (range + own.radius));
        }
    }

    fn nearest_within(
        &self,
        crowd: &Crowd,
        fighters: &[Fighter],
        own: &Fighter,
        position: Vec2,
        range: f32,
    ) -> Option<Foe> {
        let rows = crowd.rows();
        let across = 2.0 * (own.radius + range + self.greatest_radius) / self.least_radius + 8.0;
        let most_rows = (HEAPED * across * crowd.index().looseness().min(MAX_LOOSENESS)) as usize;
        let mut best = Foe {
            row: usize::MAX,
            gap: range.next_up(),
        };
        crowd.runs_touching(Bounds::around(position, own.radius + range), |run| {
            if best.gap <= 0.0 {
                return;
            }
            let consider = |row: usize| {
                if let Some(other) = fighters.get(rows.cohort[row] as usize) {
                    let gap = rows.position(row).distance(position) - own.radius - other.radius;
                    if gap < best.gap {
                        best = Foe { row, gap };
                    }
                }
                best.gap > 0.0
            };
            if run.len() <= most_rows {
                self.others_in(run, own.side).all(consider);
            } else {
                glances(run)
                    .filter_map(|part| self.others_in(part, own.side).next())
                    .all(consider);
            }
        });
        (best.row != usize::MAX).then_some(best)
    }

    /// The rows of `run`, which is not empty, that are dead or not on `side`.
    #[inline(always)]
    fn others_in(&self, run: Range<usize>, side: usize) -> impl Iterator<Item = usize> {
        let others = move |word: usize| !self.members[word * self.sides + side];
        let mut word = run.start / 64;
        let mut bits = others(word) & (u64::MAX << (run.start % 64));
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = (word * 64 < run.end).then(|| others(word))?;
            }
            let row = word * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            (row < run.end).then_some(row)
        })
    }
}

/// Parts of `run`, a word long at most. The first and the last are at its ends, where those are who
/// stand beside a heap.
fn glances(run: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let length = run.len().div_ceil(GLANCES).min(64);
    (0..GLANCES).map(move |glance| {
        let start = run.start + (run.len() - length) * glance / (GLANCES - 1);
        start..start + length
    })
}
