//! The main field. [`handles`] has the further ones, and [`reads`] what can be asked of any.

mod handles;
mod reads;

use flowfield_core::check::{self, Checked};
use flowfield_core::field::{FieldId, Goal, Reading, Settings, Walker};
use godot::prelude::*;

pub(crate) use handles::Link;

use super::FlowFieldManager;
use super::lifecycle::Event;
use crate::convert::{ToCore, ToEngine};
use crate::logged::{Logged, attempt};
use crate::node_argument::NodeArgument;

#[derive(Default)]
pub(super) struct Handles {
    target: Option<InstanceId>,
    /// The bits of where the target was last seen.
    target_seen_at: Option<[u32; 2]>,
    /// `target_position`, while a target stands in its place.
    set_aside: Option<Vector2>,
    /// The goal is where a target was seen, and no `target_position`.
    is_trace: bool,
    links: Vec<handles::SharedLink>,
    arrays: reads::LastArrays,
}

accessors!(
    get_target,
    set_target,
    get_target_position,
    set_target_position,
    get_update_rate,
    set_update_rate,
    get_congestion_cost,
    set_congestion_cost,
    get_integration_field,
    get_flow_field
);

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Aims the main field at the centre of the cell `goal`, and finishes [member integration_field] before it returns. It sets [member target_position]; a [member target] takes over again when it moves, or in the next tick.
    #[func]
    fn generate_integration_field(&mut self, goal: Vector2i) {
        self.prepare();
        self.follow_targets();
        attempt("generate_integration_field", || {
            let centre = check::point("goal", self.world.terrain.grid().centre(goal.core()))?;
            self.aim_main_field(centre.engine())?;
            self.world.fields.set_goal_point(FieldId::MAIN, centre)?;
            self.world.fields.adopt(FieldId::MAIN);
            self.reading(FieldId::MAIN, Walker::POINT).integrate();
            Ok(())
        });
    }

    /// Finishes every direction of the main field before it returns. Reads and agents never need this: they solve as much as they use.
    #[func]
    fn generate_flow_field(&mut self) {
        self.reading(FieldId::MAIN, Walker::POINT).aim();
        self.world.fields.adopt(FieldId::MAIN);
    }

    /// Finishes every field for its latest goals before it returns, so that agents follow those from the next tick. Agents never need this.
    #[func]
    fn update_fields(&mut self) {
        self.prepare();
        self.follow_targets();
        let world = &mut self.world;
        world.fields.update_all(&mut world.terrain, &world.workers);
    }

    #[func]
    pub(crate) fn get_target(&self) -> Option<Gd<Node2D>> {
        Gd::try_from_instance_id(self.fields.target?).ok()
    }

    #[func(rename = set_target)]
    fn assign_target(&mut self, value: NodeArgument<Node2D>) {
        if let Some(value) = value.optional("target").logged("target") {
            self.set_target(value);
        }
    }

    pub(super) fn set_target(&mut self, value: Option<Gd<Node2D>>) {
        if self.fields.target.is_none() {
            self.fields.set_aside = self.main_goal().filter(|_| !self.fields.is_trace);
        }
        (self.fields.target, self.fields.target_seen_at) =
            (value.map(|node| node.instance_id()), None);
        if self.fields.target.is_none() {
            self.lose_target();
        }
    }

    #[func]
    pub(super) fn get_target_position(&self) -> Vector2 {
        self.fields
            .set_aside
            .or(self.main_goal())
            .unwrap_or_default()
    }

    #[func]
    pub(super) fn set_target_position(&mut self, value: Vector2) {
        self.aim_main_field(value).logged("target_position");
    }

    #[func]
    pub(super) fn get_update_rate(&self) -> f32 {
        self.world.fields.update_rate()
    }

    #[func]
    pub(super) fn set_update_rate(&mut self, value: f32) {
        self.world
            .fields
            .set_update_rate(value)
            .logged("update_rate");
    }

    #[func]
    pub(super) fn get_congestion_cost(&self) -> f32 {
        self.world.fields.settings(FieldId::MAIN).congestion_cost
    }

    #[func]
    pub(super) fn set_congestion_cost(&mut self, value: f32) {
        let settings = Settings {
            congestion_cost: value,
            ..self.world.fields.settings(FieldId::MAIN)
        };
        self.world
            .fields
            .set_settings(FieldId::MAIN, settings)
            .logged("congestion_cost");
    }
}

impl FlowFieldManager {
    pub(super) fn fields_event(&mut self, event: Event) {
        match event {
            Event::BeforeTick => {
                self.fields.arrays = Default::default();
                self.follow_main_target(true);
                self.release_unheld_fields();
                self.follow_goal_nodes(None);
            }
            Event::Loaded => {
                self.fields.target_seen_at = None;
                self.fields.arrays = Default::default();
                self.relink_fields();
            }
            _ => {}
        }
    }

    /// Moves the goals that are nodes to where the nodes are now.
    pub(super) fn follow_targets(&mut self) {
        self.follow_main_target(false);
        self.follow_goal_nodes(None);
    }

    /// A field as it is at this moment.
    pub(crate) fn reading(&mut self, field: FieldId, walker: Walker) -> Reading<'_> {
        self.follow_position();
        if field == FieldId::MAIN {
            self.follow_main_target(false);
        } else {
            self.follow_goal_nodes(Some(field));
        }
        let world = &mut self.world;
        world
            .fields
            .read(&mut world.terrain, &world.workers, field, walker)
    }

    fn main_goal(&self) -> Option<Vector2> {
        Some(
            self.world
                .fields
                .goals(FieldId::MAIN)
                .first()?
                .centre
                .engine(),
        )
    }

    fn aim_main_field(&mut self, position: Vector2) -> Checked {
        check::point("position", position.core())?;
        if self.get_target().is_some() {
            self.fields.set_aside = Some(position);
            return Ok(());
        }
        (self.fields.target, self.fields.set_aside) = (None, None);
        self.fields.is_trace = false;
        self.world
            .fields
            .set_goal_point(FieldId::MAIN, position.core())
    }

    /// Unless it is to `insist`, a target that has not moved leaves the goal as a call has put it.
    fn follow_main_target(&mut self, insist: bool) {
        let Some(target) = self.get_target() else {
            return self.lose_target();
        };
        let position = target.get_global_position().core();
        let bits = position.to_array().map(f32::to_bits);
        let last = self.fields.target_seen_at.replace(bits);
        self.fields.is_trace = true;
        if last != Some(bits) || insist {
            let result = self
                .world
                .fields
                .move_goals(FieldId::MAIN, &[Goal::point(position)]);
            // A target that stays out of bounds is reported once.
            result
                .err()
                .filter(|_| last != Some(bits))
                .map_or(Ok(()), Err)
                .logged("target");
        }
    }

    /// With no `target_position` to go back to, the goal stays where the target last was.
    fn lose_target(&mut self) {
        self.fields.target = None;
        if let Some(position) = self.fields.set_aside.take() {
            self.aim_main_field(position).logged("target_position");
        }
    }
}
