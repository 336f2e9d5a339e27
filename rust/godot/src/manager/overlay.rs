//! Overlays of the grid and the agents.

use super::FlowFieldManager;
use super::lifecycle::Event;

#[derive(Default)]
pub(super) struct Overlay;

impl FlowFieldManager {
    pub(super) fn overlay_event(&mut self, _event: Event) {}
}
