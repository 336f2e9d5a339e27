//! What every query is made of: a filter, and a walk over the agents near a box.

use std::hint::black_box;
use std::ops::Range;

use glam::Vec2;

use super::area::Touching;
use crate::bounds::Bounds;
use crate::crowd::{AgentId, Crowd, KindId};

const RUNS_AT_ONCE: usize = 8;

/// Which agents a query may find.
#[derive(Clone, Copy, Debug)]
pub struct Filter<'a> {
    /// A bit for each team.
    pub teams: u32,
    /// `None` lets every kind through.
    pub kinds: Option<&'a [KindId]>,
}

impl Filter<'_> {
    pub const ALL: Self = Self {
        teams: u32::MAX,
        kinds: None,
    };

    #[inline]
    pub fn admits(self, team: u8, kind: KindId) -> bool {
        self.teams >> team & 1 != 0 && self.kinds.is_none_or(|kinds| kinds.contains(&kind))
    }
}

/// A row with a distance that is not negative, which sort by the distance and then by the row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hit(u64);

impl Hit {
    /// Sorts after every other.
    pub const MISS: Self = Self(u64::MAX);

    #[inline]
    pub fn new(distance: f32, row: usize) -> Self {
        Self(u64::from(distance.abs().to_bits()) << 32 | row as u64)
    }

    #[inline]
    pub fn row(self) -> usize {
        self.0 as u32 as usize
    }

    pub fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }
}

/// Buffers that one query after another fills.
#[derive(Default)]
pub(super) struct Results {
    pub rows: Vec<u32>,
    pub hits: Vec<Hit>,
    pub ids: Vec<AgentId>,
}

impl Results {
    pub fn ids_of_hits(&mut self, crowd: &Crowd) -> &[AgentId] {
        self.ids.clear();
        self.ids
            .extend(self.hits.iter().map(|hit| crowd.id_at(hit.row())));
        &self.ids
    }
}

/// Offers the row, centre and radius of each agent that passes `filter` and may touch `area`.
#[inline(always)]
pub(super) fn candidates(
    crowd: &Crowd,
    area: Bounds,
    filter: Filter,
    mut visit: impl FnMut(usize, Vec2, f32),
) {
    let (rows, cohorts, kinds) = (crowd.rows(), crowd.cohorts().list(), crowd.kinds());
    let mut visit_runs = |runs: &[Range<usize>]| {
        for run in runs {
            let centres = rows.x[run.clone()].iter().zip(&rows.y[run.clone()]);
            let members = run.clone().zip(&rows.cohort[run.clone()]);
            for ((row, &cohort), (&x, &y)) in members.zip(centres) {
                // A dead row's cohort is past the end of the list.
                if let Some(cohort) = cohorts.get(cohort as usize)
                    && filter.admits(cohort.team, cohort.kind)
                {
                    visit(row, Vec2::new(x, y), kinds[cohort.kind.0 as usize].radius);
                }
            }
        }
    };
    // Each run of a large crowd misses the cache. Touching several first overlaps the waits.
    let (mut runs, mut count) = ([const { 0..0 }; RUNS_AT_ONCE], 0);
    crowd.runs_touching(area, |run| {
        let first = run.start;
        black_box((
            rows.x[first],
            rows.y[first],
            rows.cohort[first],
            rows.slot[first],
        ));
        runs[count] = run;
        count = (count + 1) % RUNS_AT_ONCE;
        if count == 0 {
            visit_runs(&runs);
        }
    });
    visit_runs(&runs[..count]);
}

/// Replaces `found` with the rows, rising, of the agents whose discs touch `shape`.
#[inline]
pub(super) fn find_touching(
    crowd: &mut Crowd,
    shape: impl Touching,
    filter: Filter,
    found: &mut Vec<u32>,
) {
    crowd.expect_searches(1);
    let mut count = 0;
    candidates(crowd, shape.bounds(), filter, |row, centre, radius| {
        // Writing every candidate spares a branch that no CPU can predict.
        match found.get_mut(count) {
            Some(place) => *place = row as u32,
            None => found.resize(count + 32, row as u32),
        }
        count += usize::from(shape.touches(centre, radius));
    });
    found.truncate(count);
    if crowd.index().count() < crowd.rows().len() {
        found.sort_unstable();
    }
}
