//! The agents' bodies in the physics server.

use super::FlowFieldManager;
use super::lifecycle::Event;

#[derive(Default)]
pub(super) struct Bodies;

impl FlowFieldManager {
    pub(super) fn bodies_event(&mut self, _event: Event) {}
}
