//! The Godot classes of Flow Field: thin layers over `flowfield_core`.

/// Lets `#[var(get, set)]` name accessors that are renamed or in a secondary block, which gdext
/// registers but does not list where the property looks for them. The class is the manager unless given.
macro_rules! accessors {
    ($($name:ident),* $(,)?) => {
        accessors!(crate::manager::__godot_FlowFieldManager_Funcs: $($name),*);
    };
    ($list:path: $($name:ident),*) => {
        #[allow(non_upper_case_globals)]
        impl $list {
            $(pub const $name: &str = stringify!($name);)*
        }
    };
}

mod agent_type;
mod convert;
mod flow_field;
#[cfg(debug_assertions)]
mod help;
mod level;
mod logged;
mod manager;
mod node_argument;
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
