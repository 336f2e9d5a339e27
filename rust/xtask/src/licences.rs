//! The notices of everybody else's code in the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

const PREFACE: &str = "\
The libraries in bin/ hold the software below, unmodified. Where a choice of licences is offered,
any of them may be used.

The source of the crates under MPL-2.0 is at the repository given for each, and that licence is at
https://mozilla.org/MPL/2.0/. It covers those crates' own files, and not your game.

The Rust standard library: MIT OR Apache-2.0, https://github.com/rust-lang/rust
Zig's compiler runtime: MIT, https://ziglang.org
LLVM's libunwind: Apache-2.0 WITH LLVM-exception, https://llvm.org
The mingw-w64 runtime (Windows only): ZPL-2.1 and others, https://www.mingw-w64.org
";

pub fn notices(sh: &Shell) -> Result<String> {
    let scope = "--package flowfield-godot --edges normal,no-proc-macro --target all".split(' ');
    let tree = cmd!(sh, "cargo tree --prefix none {scope...}").read()?;
    let linked: BTreeSet<_> = tree
        .lines()
        .map(|line| line.trim_end_matches(" (*)"))
        .collect();
    let metadata: Value =
        serde_json::from_str(&cmd!(sh, "cargo metadata --format-version 1").read()?)?;

    let mut notices = String::from(PREFACE);
    let mut users_by_text = BTreeMap::<String, Vec<String>>::new();
    for package in metadata["packages"]
        .as_array()
        .context("cargo listed no packages")?
    {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        // Our own crates are listed with their paths, and so do not match.
        if !linked.contains(title.as_str()) {
            continue;
        }
        notices += &format!("{title}: {}, {}\n", field("license"), field("repository"));
        let mut files = sh.read_dir(Path::new(field("manifest_path")).with_file_name(""))?;
        files.retain(|file| file.is_file() && is_notice(file));
        ensure!(
            !files.is_empty() || field("license") == "MPL-2.0",
            "{title} comes without its licence"
        );
        for file in files {
            users_by_text
                .entry(sh.read_file(file)?)
                .or_default()
                .push(title.clone());
        }
    }
    for (text, users) in users_by_text {
        notices += &format!("\n{}\n{}\n\n{text}", "=".repeat(80), users.join(", "));
    }
    Ok(notices)
}

fn is_notice(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_uppercase();
    ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"]
        .iter()
        .any(|it| name.starts_with(it))
}
