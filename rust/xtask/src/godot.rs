//! Finds a Godot editor, 4.6 or newer: `GODOT4_BIN`, then PATH, then one fetched into the user's cache.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::debian;

const ADVICE: &str = "Godot 4.6 or newer was not found. Download its standard build \
    from https://godotengine.org/download and set GODOT4_BIN to its executable \
    (Windows: the one ending in _console.exe; macOS: Godot.app/Contents/MacOS/Godot)";

pub fn find(sh: &Shell) -> Result<PathBuf> {
    if let Some(chosen) = sh.var_os("GODOT4_BIN").filter(|it| !it.is_empty()) {
        let godot = which::which(&chosen)
            .ok()
            .filter(|it| is_recent_godot(sh, it));
        return godot
            .with_context(|| format!("GODOT4_BIN is {chosen:?}, which is not Godot 4.6 or newer"));
    }
    let mut on_path = ["godot4", "godot"].into_iter().flat_map(which::which);
    if let Some(godot) = on_path.find(|it| is_recent_godot(sh, it)) {
        return Ok(godot);
    }
    ensure!(debian::release(sh).is_some(), ADVICE);
    debian::godot(sh).context(ADVICE)
}

fn is_recent_godot(sh: &Shell, program: &Path) -> bool {
    let version = cmd!(sh, "{program} --version").ignore_stderr().read();
    let minor = |version: String| version.strip_prefix("4.")?.split('.').next()?.parse().ok();
    version.ok().and_then(minor) >= Some(6)
}
