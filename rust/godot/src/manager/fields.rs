//! The main field, and the handles on further ones.

use flowfield_core::field::FieldId;
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::Event;
use crate::convert::ToCore;
use crate::logged::Logged;

#[derive(Default)]
pub(super) struct Handles {
    target: Option<InstanceId>,
    target_position: Vector2,
}

accessors!(
    get_target,
    set_target,
    get_target_position,
    set_target_position
);

#[godot_api(secondary)]
impl FlowFieldManager {
    #[func]
    pub(crate) fn get_target(&self) -> Option<Gd<Node2D>> {
        Gd::try_from_instance_id(self.fields.target?).ok()
    }

    #[func]
    pub(super) fn set_target(&mut self, value: Option<Gd<Node2D>>) {
        self.fields.target = value.map(|node| node.instance_id());
    }

    #[func]
    pub(super) fn get_target_position(&self) -> Vector2 {
        self.fields.target_position
    }

    #[func]
    pub(super) fn set_target_position(&mut self, value: Vector2) {
        if self
            .world
            .fields
            .set_goal_point(FieldId::MAIN, value.core())
            .logged("target_position")
            .is_some()
        {
            self.fields.target_position = value;
        }
    }
}

impl FlowFieldManager {
    pub(super) fn fields_event(&mut self, event: Event) {
        if event == Event::BeforeTick {
            self.follow_targets();
        }
    }

    /// Moves the goals that are nodes to where the nodes are now.
    pub(super) fn follow_targets(&mut self) {
        if let Some(target) = self.get_target() {
            self.world
                .fields
                .set_goal_point(FieldId::MAIN, target.get_global_position().core())
                .logged("target");
        }
    }
}
