//! Setting a field's goals and settings. Nothing is solved until a tick or a read needs it.

use glam::Vec2;

use super::state::Change;
use super::{FieldId, Fields, Goal, MAX_GOALS, Settings, goal};
use crate::check::{self, Checked};
use crate::terrain::{CellRect, Grid};

impl Fields {
    pub fn goals(&self, field: FieldId) -> &[Goal] {
        self.field(field)
            .map_or(&[], |field| &field.state.orders.goals)
    }

    /// The cells round each goal that agents make for.
    pub fn goal_cells(&self, field: FieldId, grid: &Grid) -> Vec<CellRect> {
        let cells = |goal: &Goal| {
            let reach = goal.half_size + goal.radius;
            let inset = reach.min(Vec2::splat(grid.cell_size / 2.0));
            CellRect {
                min: grid.cell_at(goal.centre - reach + inset),
                end: grid.cell_at(goal.centre + reach - inset) + 1,
            }
        };
        self.goals(field)
            .iter()
            .filter(|_| !self.settings(field).flee)
            .map(cells)
            .collect()
    }

    pub fn set_goal_point(&mut self, field: FieldId, position: Vec2) -> Checked {
        self.set_goals(field, &[Goal::point(position)])
    }

    /// Agents have new routes in the next tick. But goals that are set again and again are taken to
    /// be moving, as with [`Self::move_goals`].
    pub fn set_goals(&mut self, field: FieldId, goals: &[Goal]) -> Checked {
        self.change_goals(field, goals, Change::Set)
    }

    /// For goals on the move, whose routes catch up in the background.
    pub fn move_goals(&mut self, field: FieldId, goals: &[Goal]) -> Checked {
        self.change_goals(field, goals, Change::Moved)
    }

    pub fn add_goal(&mut self, field: FieldId, goal: Goal) -> Checked {
        goal.check()?;
        check::within(
            "the number of goals",
            self.goals(field).len() + 1,
            0..=MAX_GOALS,
        )?;
        if let Some(field) = self.field_mut(field) {
            field.state.orders.goals.push(goal);
            field.note(Change::Ordered);
        }
        Ok(())
    }

    fn change_goals(&mut self, field: FieldId, goals: &[Goal], change: Change) -> Checked {
        goal::check_goals(goals)?;
        if let Some(field) = self
            .field_mut(field)
            .filter(|field| field.state.orders.goals != goals)
        {
            let is_alike = goal::alike(&field.state.orders.goals, goals, |_, _| true);
            field.note(if is_alike { change } else { Change::Ordered });
            goals.clone_into(&mut field.state.orders.goals);
        }
        Ok(())
    }

    pub fn settings(&self, field: FieldId) -> Settings {
        self.field(field)
            .map(|field| field.state.orders.settings)
            .unwrap_or_default()
    }

    pub fn set_settings(&mut self, field: FieldId, settings: Settings) -> Checked {
        settings.check()?;
        if let Some(field) = self
            .field_mut(field)
            .filter(|field| field.state.orders.settings != settings)
        {
            field.state.orders.settings = settings;
            field.note(Change::Ordered);
        }
        Ok(())
    }
}
