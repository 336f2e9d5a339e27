//! Drawing the agents.

use super::FlowFieldManager;
use super::lifecycle::Event;

#[derive(Default)]
pub(super) struct Drawing;

impl FlowFieldManager {
    pub(super) fn drawing_event(&mut self, _event: Event) {}
}
