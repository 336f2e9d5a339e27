//! Flow fields: for each set of goals, the way there from everywhere.
//!
//! What agents steer by follows from the terrain and from each field's [`state::State`] alone. All
//! else is a cache that reads, background threads and repairs fill in any order with the same result.

mod congestion;
mod escape;
mod goal;
mod lattice;
mod layer;
mod memory;
mod orders;
mod patch;
mod plan;
mod read;
mod rebuild;
mod route;
mod sample;
mod saved;
mod schedule;
mod solve;
mod state;
mod vicinity;
mod view;

use serde::{Deserialize, Serialize};

pub use goal::{Goal, MAX_CONGESTION_COST, MAX_GOALS, Settings};
pub use read::{Gauge, Reading, Walker};
pub use saved::SavedFields;

use self::congestion::Congestion;
use self::route::{Purpose, Workshop};
use self::sample::Brief;
use self::saved::Clock;
use self::state::{Field, State};
use self::view::View;
use crate::check::{self, Checked};
use crate::terrain::{Body, GroundId, Terrain};
use crate::workers::Workers;

pub const MAX_FIELDS: usize = 4096;
/// The group of a row that holds no agent.
pub const NO_GROUP: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FieldId(pub u16);

impl FieldId {
    pub const MAIN: Self = Self(0);
}

/// Agents of one type on one field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    pub field: FieldId,
    pub ground: GroundId,
    pub radius: f32,
    /// 0 marks an unused entry.
    pub count: u32,
}

/// One entry an agent, in global coordinates.
#[derive(Clone, Copy)]
pub struct Followers<'a> {
    pub groups: &'a [Group],
    pub group: &'a [u16],
    pub x: &'a [f32],
    pub y: &'a [f32],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum News {
    None,
    /// Anything that sampling returns may differ from last tick.
    Rerouted,
    /// The goals were set to something else, or one has moved over half a cell.
    NewGoal,
}

pub struct Samples<'a> {
    /// Unit length or zero.
    pub dir_x: &'a mut [f32],
    pub dir_y: &'a mut [f32],
    /// The route cost left in world units. It is finite, and falls along the direction.
    pub rank: &'a mut [f32],
    /// The distance to where the agent will stop while it heads straight there, and otherwise
    /// infinite. The sign bit is set where the goals are cut off.
    pub remaining: &'a mut [f32],
}

pub struct Fields {
    fields: Vec<Option<Field>>,
    clock: Clock,
    update_rate: f32,
    congestion: Congestion,
    workshop: Workshop,
    /// By group, as of the last tick.
    views: Vec<Option<View>>,
    briefs: Vec<Brief>,
    followed: Vec<FieldId>,
}

impl Default for Fields {
    fn default() -> Self {
        Self::new()
    }
}

impl Fields {
    pub fn new() -> Self {
        Self {
            fields: vec![Some(Field::new(State::default()))],
            clock: Clock::default(),
            update_rate: 15.0,
            congestion: Congestion::default(),
            workshop: Workshop::default(),
            views: Vec::new(),
            briefs: Vec::new(),
            followed: Vec::new(),
        }
    }

    pub fn contains(&self, field: FieldId) -> bool {
        self.field(field).is_some()
    }

    pub fn ids(&self) -> impl Iterator<Item = FieldId> {
        (0..self.fields.len() as u16)
            .map(FieldId)
            .filter(|&field| self.contains(field))
    }

    /// A number that, unlike the id, no later field is given. The main field's is 0.
    pub fn serial(&self, field: FieldId) -> Option<u64> {
        Some(self.field(field)?.state.serial)
    }

    pub fn create(&mut self) -> Checked<FieldId> {
        let index = self
            .fields
            .iter()
            .position(Option::is_none)
            .unwrap_or(self.fields.len());
        check::within("the number of fields", index + 1, 1..=MAX_FIELDS)?;
        self.fields
            .resize_with(self.fields.len().max(index + 1), || None);
        self.clock.last_serial += 1;
        self.fields[index] = Some(Field::new(State {
            serial: self.clock.last_serial,
            ..State::default()
        }));
        Ok(FieldId(index as u16))
    }

    /// Nobody holds the field now. It is freed once no group follows it.
    pub fn release(&mut self, field: FieldId) {
        if let Some(released) = self.field_mut(field).filter(|_| field != FieldId::MAIN) {
            released.state.is_released = true;
        }
    }

    /// Frees now, and not in the next tick, the released fields that none of `groups` follows.
    pub fn free_released(&mut self, groups: &[Group]) {
        for (field, id) in self.fields.iter_mut().zip(0..) {
            let is_followed = || {
                groups
                    .iter()
                    .any(|group| group.count > 0 && group.field.0 == id)
            };
            field.take_if(|field| field.state.is_released && !is_followed());
        }
    }

    /// Takes back a [`Self::release`].
    pub fn hold(&mut self, field: FieldId) {
        if let Some(held) = self.field_mut(field) {
            held.state.is_released = false;
        }
    }

    /// The most rebuilds that one field begins in a second.
    pub fn update_rate(&self) -> f32 {
        self.update_rate
    }

    pub fn set_update_rate(&mut self, rate: f32) -> Checked {
        self.update_rate = check_update_rate(rate)?;
        Ok(())
    }

    /// What the last [`Self::advance`] changed for a group.
    pub fn news(&self, group: u16) -> News {
        let field = self
            .followed
            .get(group as usize)
            .and_then(|&field| self.field(field));
        field.map_or(News::None, |field| field.news)
    }

    /// Has agents follow the latest goals from the next tick, however long that takes to solve.
    pub fn adopt(&mut self, field: FieldId) {
        let (published, workshop) = (&self.congestion.published, &mut self.workshop);
        if let Some(Some(field)) = self.fields.get_mut(field.0 as usize)
            && (field.state.orders != field.state.adopted || field.state.due.is_some())
        {
            field.stage_latest(published);
            field.adopt_next(workshop);
        }
    }

    /// Every field is current on return, for small walkers and for the agents that it has routed.
    pub fn update_all(&mut self, terrain: &mut Terrain, workers: &Workers) {
        self.follow_terrain(terrain);
        for index in 0..self.fields.len() {
            self.keep_within_budget(terrain);
            self.adopt(FieldId(index as u16));
            let followed = self.fields[index]
                .iter()
                .flat_map(|field| &field.census.bodies);
            let mut bodies: Vec<_> = followed
                .copied()
                .filter(|body| terrain.has_ground(body.ground))
                .collect();
            if bodies.is_empty() {
                bodies.push(Body::SMALL_WALKER);
            }
            for body in bodies {
                if let Some(view) =
                    self.view(index, body, 0.0, Purpose::Steering, terrain, workers.simd())
                {
                    let (route, land) = self.route_of(&view, terrain);
                    route.finish(land, workers.simd(), view.limit.min(solve::FAR + 1));
                }
            }
        }
    }

    fn field(&self, field: FieldId) -> Option<&Field> {
        self.fields.get(field.0 as usize)?.as_ref()
    }

    fn field_mut(&mut self, field: FieldId) -> Option<&mut Field> {
        self.fields.get_mut(field.0 as usize)?.as_mut()
    }

    #[inline]
    fn follow_terrain(&mut self, terrain: &mut Terrain) {
        let (is_edited, is_new_grid) = self.workshop.follow(terrain);
        self.clock.is_edited |= is_edited;
        if !is_new_grid {
            return;
        }
        for field in self.fields.iter_mut().flatten() {
            field.jobs.clear();
            field
                .routes
                .drain(..)
                .for_each(|route| self.workshop.recycle(route));
            field.is_at_rest = false;
        }
    }
}

fn check_update_rate(rate: f32) -> Checked<f32> {
    check::within("update_rate", rate, 0.01..=1000.0)
}
