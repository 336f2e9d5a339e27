//! The fields as plain data. Routes are not stored: they follow from this and the terrain.
//!
//! Users store it, so no field here may change or move, nor one of the types that it holds.

use serde::{Deserialize, Serialize};

use super::congestion::Congestion;
use super::goal::check_goals;

use super::state::{Field, State};
use super::{Fields, MAX_FIELDS, check_update_rate};
use crate::check::{self, Checked};

/// Far beyond any game, and far enough from overflow.
const MAX_COUNTER: u64 = 1 << 48;

const MAX_BACKLOG: u64 = 1 << 44;

/// What the schedule remembers across fields.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Clock {
    pub tick: u64,
    /// The cells that the background is taken to have left to solve.
    pub backlog: u64,
    pub next_to_rebuild: u16,
    pub last_serial: u64,
    /// Whether the terrain has changed since the last tick.
    pub is_edited: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedFields {
    clock: Clock,
    update_rate: f32,
    congestion: Congestion,
    fields: Vec<Option<State>>,
}

impl Fields {
    pub fn save(&self) -> SavedFields {
        SavedFields {
            clock: self.clock,
            update_rate: self.update_rate,
            congestion: self.congestion.clone(),
            fields: self
                .fields
                .iter()
                .map(|field| Some(field.as_ref()?.state.clone()))
                .collect(),
        }
    }

    pub fn load(saved: SavedFields) -> Checked<Self> {
        saved.check()?;
        let mut fields = Self {
            clock: saved.clock,
            update_rate: saved.update_rate,
            congestion: saved.congestion,
            fields: saved
                .fields
                .into_iter()
                .map(|state| state.map(Field::new))
                .collect(),
            ..Self::new()
        };
        fields.workshop.tick = saved.clock.tick;
        Ok(fields)
    }
}

impl SavedFields {
    fn check(&self) -> Checked {
        let Clock {
            tick,
            backlog,
            last_serial,
            ..
        } = self.clock;
        check::within("the fields' tick", tick, 0..=MAX_COUNTER)?;
        check::within("the last field id", last_serial, 0..=MAX_COUNTER)?;
        check::within("the fields' backlog", backlog, 0..=MAX_BACKLOG)?;
        check::within("the number of fields", self.fields.len(), 1..=MAX_FIELDS)?;
        check_update_rate(self.update_rate)?;
        self.congestion.check()?;
        if self.fields[0]
            .as_ref()
            .is_none_or(|main| main.serial != 0 || main.is_released)
        {
            return check::refuse("the main field", "saved", "not");
        }
        let mut serials = Vec::new();
        for state in self.fields.iter().flatten() {
            serials.push(check::within(
                "a field's id",
                state.serial,
                0..=last_serial,
            )?);
            check_goals(&state.announced)?;
            check_goals(&state.ticked)?;
            [&state.orders, &state.adopted, &state.next]
                .into_iter()
                .try_for_each(|orders| orders.check())?;
            [&state.density, &state.next_density]
                .into_iter()
                .flatten()
                .try_for_each(|density| density.check())?;
            for past in [state.changed_at, state.rebuilt_at].into_iter().flatten() {
                check::within("the tick of a field's change", past, 0..=tick)?;
            }
        }
        serials.sort_unstable();
        if !serials.is_sorted_by(|a, b| a < b) {
            return check::refuse("a field's id", "its own", "shared");
        }
        Ok(())
    }
}
