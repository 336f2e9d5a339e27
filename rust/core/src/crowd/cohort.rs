//! Agents that are alike in everything but position, so that a row needs only an index.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::KindId;
use crate::check::{self, Checked};
use crate::field::FieldId;

/// A tag has room for this many streams.
pub const MAX_COHORTS: usize = 16_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Order {
    /// Walks by its field.
    Follow,
    /// Stands, and can be pushed.
    Idle,
    /// Stands, and the crowd goes round it.
    Hold,
    /// Strolls about the place where it got the order.
    Wander,
    /// Moves at a velocity set by script.
    Drive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cohort {
    pub kind: KindId,
    pub field: FieldId,
    pub order: Order,
    pub team: u8,
}

impl Cohort {
    pub(super) const UNUSED: Self = Self {
        kind: KindId(0),
        field: FieldId::MAIN,
        order: Order::Follow,
        team: 0,
    };
}

#[derive(Clone, Default)]
pub struct Cohorts {
    list: Vec<Cohort>,
    counts: Vec<u32>,
    /// Only cohorts with members.
    lookup: FxHashMap<Cohort, u16>,
    /// Rising.
    free: Vec<u16>,
}

impl Cohorts {
    /// Indexed by a row's `cohort`. An entry with no members is stale.
    #[inline]
    pub fn list(&self) -> &[Cohort] {
        &self.list
    }

    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    pub(super) fn from_list(list: Vec<Cohort>, counts: Vec<u32>) -> Option<Self> {
        let mut cohorts = Self::default();
        for (index, (&cohort, &count)) in (0..).zip(list.iter().zip(&counts)) {
            if count == 0 {
                cohorts.free.push(index);
            } else if cohorts.lookup.insert(cohort, index).is_some() {
                return None;
            }
        }
        Some(Self {
            list,
            counts,
            ..cohorts
        })
    }

    /// Refuses unless every one of `wanted` exists or can be made.
    pub(super) fn check_room(&self, wanted: impl Iterator<Item = Cohort>) -> Checked {
        let needed = self.lookup.len() + wanted.filter(|c| !self.lookup.contains_key(c)).count();
        if needed <= MAX_COHORTS {
            return Ok(());
        }
        let allowed = format_args!("within {MAX_COHORTS} mixes of type, field, order and team");
        check::refuse("agents", allowed, needed)
    }

    /// Adds at least one member. [`Self::check_room`] comes first.
    pub(super) fn join(&mut self, cohort: Cohort, members: u32) -> u16 {
        let index = *self.lookup.entry(cohort).or_insert_with(|| {
            // The lowest, so that the choice follows from what is saved.
            if self.free.is_empty() {
                self.list.push(cohort);
                self.counts.push(0);
                return self.list.len() as u16 - 1;
            }
            let index = self.free.remove(0);
            self.list[index as usize] = cohort;
            index
        });
        self.counts[index as usize] += members;
        index
    }

    pub(super) fn leave(&mut self, index: u16) {
        self.counts[index as usize] -= 1;
        if self.counts[index as usize] == 0 {
            self.lookup.remove(&self.list[index as usize]);
            let place = self.free.partition_point(|&free| free < index);
            self.free.insert(place, index);
        }
    }
}
