//! Builds the library and completes `addons/flowfield/`, which only ever holds optimised code.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;
use xshell::{Shell, cmd};

use crate::manifest;

/// The addon's place, in this repository as in a game.
pub const FOLDER: &str = "addons/flowfield";
/// The files that a build copies into the addon from the repository's root.
pub const COPIED: [&str; 2] = [manifest::FILE, "LICENSE"];

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

pub fn target_dir(sh: &Shell) -> PathBuf {
    let folder = sh.var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    sh.current_dir().join(folder)
}

/// Where the manifest expects this machine's library, inside the addon.
pub fn host_library() -> Result<&'static Path> {
    manifest::library(&manifest::host()).map(Path::new)
}

/// The files of the addon that no build makes.
pub fn sources(sh: &Shell) -> Result<Vec<PathBuf>> {
    let mut files = files_in(&sh.current_dir().join(FOLDER))?;
    files.retain(|file| !file.starts_with("bin") && !COPIED.iter().any(|it| file == Path::new(it)));
    Ok(files)
}

/// Returns the path of the library that it built.
pub fn build(sh: &Shell, profile: Profile) -> Result<PathBuf> {
    let (name, output) = match profile {
        Profile::Dev => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    cmd!(sh, "cargo build --package flowfield-godot --profile {name}").run()?;
    let library = target_dir(sh).join(format!("{output}/{DLL_PREFIX}flowfield{DLL_SUFFIX}"));

    let root = sh.current_dir();
    let addon = root.join(FOLDER);
    for file in COPIED {
        update(&root.join(file), &addon.join(file))?;
    }
    if profile == Profile::Release {
        update(&library, &addon.join(host_library()?))?;
    }
    Ok(library)
}

/// Copies a file unless the copy is current, so that Godot sees no change where there is none.
pub fn update(from: &Path, to: &Path) -> Result<()> {
    let content = fs::read(from).with_context(|| format!("cannot read {}", from.display()))?;
    if to.exists() {
        if fs::read(to)? == content {
            return Ok(());
        }
        // Writing into a library would crash a Godot that has it loaded.
        fs::remove_file(to)?;
    }
    fs::create_dir_all(to.parent().context("a file has a folder")?)?;
    Ok(fs::write(to, content)?)
}

/// The files below a folder, relative to it and sorted, without hidden ones.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let visible = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    for entry in walk.into_iter().filter_entry(visible) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

pub fn extension(file: &Path) -> &str {
    file.extension().and_then(|it| it.to_str()).unwrap_or("")
}
