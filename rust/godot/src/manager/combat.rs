//! Queries, health and attacks.

use super::FlowFieldManager;
use super::lifecycle::Event;

#[derive(Default)]
pub(super) struct Combatants;

impl FlowFieldManager {
    pub(super) fn combat_event(&mut self, _event: Event) {}
}
