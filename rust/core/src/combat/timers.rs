//! Waits that belong to an agent and a tag, such as the source of a hit.
//!
//! The list's order follows from the calls alone, so it is saved and hashed as it lies.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::check::{self, Checked};
use crate::crowd::AgentId;

/// Of one sort, running at once.
pub const MAX_TIMERS: usize = 8_000_000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Timer {
    pub id: AgentId,
    pub tag: i64,
    pub until: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Timers {
    #[serde(with = "crate::packed")]
    list: Vec<Timer>,
    /// Where each is in the list. After a load it is empty until first needed.
    #[serde(skip)]
    places: FxHashMap<(AgentId, i64), u32>,
    /// None ends before this.
    #[serde(skip)]
    next_end: f64,
}

/// Copies only what is saved.
impl Clone for Timers {
    fn clone(&self) -> Self {
        Self {
            list: self.list.clone(),
            ..Self::default()
        }
    }
}

impl Timers {
    pub fn list(&self) -> &[Timer] {
        &self.list
    }

    pub fn check_room(&self, more: usize) -> Checked {
        let total = self.list.len() + more;
        check::within("the number of timed effects", total, 0..=MAX_TIMERS).map(drop)
    }

    /// Starts `timer`, unless its agent and tag have one running: that one's end is returned.
    pub fn start(&mut self, timer: Timer) -> Option<&mut f64> {
        if self.places.is_empty() {
            let keys = self.list.iter().map(|timer| (timer.id, timer.tag));
            self.places.extend(keys.zip(0..));
        }
        let next = self.list.len() as u32;
        let place = *self.places.entry((timer.id, timer.tag)).or_insert(next);
        if place != next {
            return Some(&mut self.list[place as usize].until);
        }
        self.list.push(timer);
        self.next_end = self.next_end.min(timer.until);
        None
    }

    /// Removes the timers that end by `now`, and hands each one's agent to `ended`.
    pub fn expire(&mut self, now: f64, mut ended: impl FnMut(AgentId)) {
        if self.next_end > now {
            return;
        }
        let mut next_end = f64::INFINITY;
        self.retain(|timer| {
            if timer.until <= now {
                ended(timer.id);
            } else if timer.until < next_end {
                next_end = timer.until;
            }
            timer.until > now
        });
        self.next_end = next_end;
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Timer) -> bool) {
        let mut place = self.list.len();
        while let Some(found) = self.list[..place].iter().rposition(|timer| !keep(timer)) {
            place = found;
            let gone = self.list.swap_remove(place);
            self.places.remove(&(gone.id, gone.tag));
            let moved = self.list.get(place);
            if let Some(known) = moved.and_then(|moved| self.places.get_mut(&(moved.id, moved.tag)))
            {
                *known = place as u32;
            }
        }
    }
}
