//! The Godot classes of Flow Field: thin layers over `flowfield_core`.

mod agent_type;
mod convert;
mod flow_field;
#[cfg(debug_assertions)]
mod help;
mod level;
mod logged;
mod manager;
mod nodes;

use godot::prelude::*;

struct FlowFieldExtension;

// SAFETY: this is the library's only entry point, and its classes follow gdext's rules.
#[gdextension]
unsafe impl ExtensionLibrary for FlowFieldExtension {
    #[cfg(debug_assertions)]
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Editor {
            help::write_on_request();
        }
    }
}
