//! Configuration warnings and debugger monitors.

use super::FlowFieldManager;
use super::lifecycle::Event;

impl FlowFieldManager {
    pub(super) fn editor_event(&mut self, _event: Event) {}

    pub(super) fn configuration_warnings(&self) -> godot::builtin::PackedStringArray {
        godot::builtin::PackedStringArray::new()
    }
}
