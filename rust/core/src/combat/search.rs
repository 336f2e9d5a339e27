//! What every query is made of: a filter, and a walk over the agents near a box.

use std::convert::identity;

use glam::Vec2;

use super::area::Touching;
use crate::bounds::Bounds;
use crate::crowd::{AgentId, Crowd, KindId};
use crate::prefetch::prefetch;

const SHORT_RUN: usize = 16;
const ROWS_AT_ONCE: usize = 64;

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
    let count = rows.len();
    let (x, y, members) = (&rows.x[..count], &rows.y[..count], &rows.cohort[..count]);
    let mut offer = identity(
        #[inline(always)]
        |row: usize| {
            // A dead row's cohort is past the end of the list.
            if let Some(cohort) = cohorts.get(members[row] as usize)
                && filter.admits(cohort.team, cohort.kind)
            {
                visit(
                    row,
                    Vec2::new(x[row], y[row]),
                    kinds[cohort.kind.0 as usize].radius,
                );
            }
        },
    );
    // Short runs are joined into one list, as the CPU cannot predict where each ends.
    let (mut list, mut listed) = ([0_u32; ROWS_AT_ONCE + SHORT_RUN], 0);
    crowd.runs_touching(
        area,
        #[inline(always)]
        |run| {
            if run.len() > SHORT_RUN || listed > ROWS_AT_ONCE {
                for &row in &list[..std::mem::take(&mut listed)] {
                    offer(row as usize);
                }
                for row in run {
                    offer(row);
                }
                return;
            }
            prefetch(x, run.start, 1);
            prefetch(y, run.start, 1);
            prefetch(members, run.start, 1);
            prefetch(&rows.slot, run.start, 1);
            let next: [u32; SHORT_RUN] = std::array::from_fn(|index| (run.start + index) as u32);
            list[listed..][..SHORT_RUN].copy_from_slice(&next);
            listed += run.len();
        },
    );
    for &row in &list[..listed] {
        offer(row as usize);
    }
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
