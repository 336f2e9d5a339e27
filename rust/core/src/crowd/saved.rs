//! The crowd as it is saved. Kinds are not: the game supplies them again.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::control::{Controls, MAX_SPEED_SCALE};
use super::index::Index;
use super::{
    AgentKind, Cohort, Cohorts, Crowd, KindId, MAX_COHORTS, MAX_SPEED, Rows, Slots, TEAM_COUNT,
};
use crate::bounds::Bounds;
use crate::check::{self, Checked};
use crate::field::{FieldId, NO_GROUP};

#[derive(Serialize, Deserialize)]
pub struct SavedCrowd<'a> {
    /// `None` where a cohort has no members.
    cohorts: Vec<Option<Cohort>>,
    slots: Cow<'a, Slots>,
    controls: Cow<'a, Controls>,
    rows: Cow<'a, Rows>,
    /// Where the newcomers begin.
    sorted_count: u32,
    bounds: Bounds,
}

impl Crowd {
    /// `place` says where each kind will be in the list given to [`Self::load`].
    pub(crate) fn save(&self, place: impl Fn(KindId) -> KindId) -> SavedCrowd<'_> {
        let cohorts = self.cohorts.list().iter().zip(self.cohorts.counts());
        let placed = |&cohort: &Cohort| Cohort {
            kind: place(cohort.kind),
            ..cohort
        };
        SavedCrowd {
            cohorts: (cohorts.map(|(cohort, &count)| (count > 0).then(|| placed(cohort))))
                .collect(),
            slots: Cow::Borrowed(&self.slots),
            controls: Cow::Borrowed(&self.controls),
            rows: Cow::Borrowed(&self.rows),
            sorted_count: self.index.sorted_count() as u32,
            bounds: self.bounds,
        }
    }

    /// Takes over from the crowd that this one replaces: its buffers, and its counts of changes.
    pub(crate) fn succeed(&mut self, old: Self) {
        self.revision = old.revision + 1;
        self.slots.changes = old.slots.changes + 1;
        self.newcomer_revision = old.newcomer_revision + 1;
        self.tick = old.tick;
        self.tick.forget();
        self.index.reuse(old.index);
    }

    pub(crate) fn hash(&self, hasher: &mut Xxh3) {
        self.rows.hash(hasher);
        self.slots.hash(hasher);
    }

    pub(crate) fn load(
        saved: SavedCrowd,
        kinds: Vec<Option<AgentKind>>,
        has_field: impl Fn(FieldId) -> bool,
    ) -> Checked<Self> {
        let rows = saved.rows.into_owned();
        let sorted_count = saved.sorted_count as usize;
        require(
            rows.is_rectangular() && sorted_count <= rows.len(),
            "columns of one length",
        )?;
        require(
            saved.cohorts.len() <= MAX_COHORTS,
            "no more cohorts than the limit",
        )?;
        require(
            rows_are_sound(&rows, saved.bounds),
            "finite, within its bounds",
        )?;
        require(
            !rows.cohort[sorted_count..].contains(&NO_GROUP),
            "live among newcomers",
        )?;
        let used_slots = rows.live().map(|row| rows.slot[row]);
        require(saved.slots.agree_with(used_slots), "one agent a slot")?;
        saved.controls.check()?;

        let mut counts = vec![0; saved.cohorts.len()];
        for run in rows
            .cohort
            .chunk_by(|a, b| a == b)
            .filter(|run| run[0] != NO_GROUP)
        {
            let index = run[0] as usize;
            require(
                saved.cohorts.get(index).is_some_and(Option::is_some),
                "in known cohorts",
            )?;
            counts[index] += run.len() as u32;
        }
        for cohort in saved.cohorts.iter().flatten() {
            let place = cohort.kind.0 as usize;
            if kinds.get(place).is_none_or(Option::is_none) {
                return refuse_missing_kind(place);
            }
            require(
                has_field(cohort.field) && cohort.team < TEAM_COUNT,
                "on known fields and teams",
            )?;
        }
        let list = saved
            .cohorts
            .iter()
            .map(|cohort| cohort.unwrap_or(Cohort::UNUSED));
        let Some(cohorts) = Cohorts::from_list(list.collect(), counts) else {
            return refuse("in distinct cohorts");
        };
        Ok(Self {
            kinds: kinds.into_iter().map(Option::unwrap_or_default).collect(),
            cohorts,
            slots: saved.slots.into_owned(),
            controls: saved.controls.into_owned(),
            index: Index::unsorted(sorted_count),
            rows,
            bounds: saved.bounds,
            ..Self::default()
        })
    }
}

/// For a state that names a place at which the game has supplied no type.
pub(crate) fn refuse_missing_kind<T>(place: usize) -> Checked<T> {
    let allowed = format_args!("as it was when the state was saved, with a type at index {place}");
    check::refuse("agent_types", allowed, "without one")
}

fn rows_are_sound(rows: &Rows, bounds: Bounds) -> bool {
    // Folding with `&` lets the compiler vectorise what `all` would branch on.
    let within = |column: &[f32], low: f32, high: f32| {
        (column.iter()).fold(true, |sound, &value| {
            sound & (value >= low) & (value <= high)
        })
    };
    let placed = |column: &[f32], low: f32, high: f32| {
        let values = column.iter().zip(&rows.cohort);
        values.fold(true, |sound, (&value, &cohort)| {
            let dead = cohort == NO_GROUP;
            sound & ((dead & value.is_nan()) | (!dead & (value >= low) & (value <= high)))
        })
    };
    let inside_world = check::points("bounds", &[bounds.min, bounds.max]).is_ok();
    // The fastest type at the greatest pace.
    let fastest = 4.0 * MAX_SPEED * MAX_SPEED_SCALE;
    (inside_world || bounds == Bounds::EMPTY)
        && placed(&rows.x, bounds.min.x, bounds.max.x)
        && placed(&rows.y, bounds.min.y, bounds.max.y)
        && within(&rows.velocity_x, -fastest, fastest)
        && within(&rows.velocity_y, -fastest, fastest)
        && within(&rows.current_x, -fastest, fastest)
        && within(&rows.current_y, -fastest, fastest)
        && within(&rows.headway, 0.0, 1.0)
        && within(&rows.pace, 0.0, 2.0 * MAX_SPEED_SCALE)
}

fn require(holds: bool, allowed: &str) -> Checked {
    if holds { Ok(()) } else { refuse(allowed) }
}

fn refuse<T>(allowed: &str) -> Checked<T> {
    check::refuse("the saved crowd", allowed, "not")
}
