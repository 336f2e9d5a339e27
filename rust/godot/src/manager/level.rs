//! Importing the level.

use super::FlowFieldManager;
use super::lifecycle::Event;

#[derive(Default)]
pub(super) struct Level;

impl FlowFieldManager {
    pub(super) fn level_event(&mut self, _event: Event) {}
}
