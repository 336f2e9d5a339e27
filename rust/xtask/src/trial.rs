//! Uses a zip as a newcomer does: in an empty project outside the checkout, then in its export.

use std::fs::File;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};
use zip::ZipArchive;

use crate::package::TOP_FOLDER;
use crate::project::Project;
use crate::{addon, log, manifest};

/// What `trial/main.gd` prints when the horde has come round the wall.
const SUCCESS: &str = "The horde arrived";
/// The limit ends a game whose script failed before it could quit.
const RUN: [&str; 4] = ["--fixed-fps", "60", "--quit-after", "3600"];

pub fn run(sh: &Shell, zip: &Path) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let place = scratch.path().join("my games");
    ZipArchive::new(File::open(zip)?)?.extract(&place)?;
    let game = place.join(TOP_FOLDER);
    for file in sh.read_dir("rust/xtask/trial")? {
        sh.copy_file(file, &game)?;
    }

    let addon = game.join(addon::FOLDER);
    let listed = sh.read_file(addon.join(manifest::FILE))?;
    for file in listed.split('"').filter(|text| text.contains('/')) {
        ensure!(
            addon.join(file).exists(),
            "the manifest lists {file}, which the zip lacks"
        );
    }

    let project = Project::open(sh, game)?;
    let arrived = |log: Vec<String>| log.iter().any(|line| line == SUCCESS);
    ensure!(arrived(project.headless(RUN)?), "the horde did not arrive");
    if !cfg!(target_os = "linux") {
        println!("The export is tried only on Linux.");
        return Ok(());
    }

    // Debian's template stands beside its editor. Otherwise Godot uses the one installed in it.
    let template = project.godot.with_file_name("godot-template-release");
    let template = if template.exists() {
        template.to_string_lossy()
    } else {
        "".into()
    };
    let presets = project.folder.join("export_presets.cfg");
    let host = manifest::host();
    let architecture = host.trim_start_matches("linux.");
    let options = format!(
        "binary_format/architecture={architecture:?}\ncustom_template/release={template:?}\n"
    );
    sh.write_file(&presets, sh.read_file(&presets)? + &options)?;

    let export = sh.create_dir(place.join("export"))?.join("game");
    project.headless([
        "--quiet",
        "--export-release",
        "Linux",
        &export.to_string_lossy(),
    ])?;
    sh.remove_path(&project.folder)?;
    let log = log::run(cmd!(sh, "{export} --headless {RUN...}"))?;
    ensure!(arrived(log), "the horde did not arrive in the export");
    Ok(())
}
