//! Hands the editor's help to `cargo xtask reference`, since Godot has no way to give it out.
//! Optimised builds leave this out.

use std::path::Path;

/// Writes each class's help as XML into the folder that `FLOWFIELD_HELP_FOLDER` names, if any.
pub fn write_on_request() {
    let Some(folder) = std::env::var_os("FLOWFIELD_HELP_FOLDER") else {
        return;
    };
    for (index, xml) in godot::docs::__gather_xml_docs().enumerate() {
        if let Err(error) = std::fs::write(Path::new(&folder).join(format!("{index}.xml")), xml) {
            godot::global::godot_error!("cannot write the help into {folder:?}: {error}");
        }
    }
}
