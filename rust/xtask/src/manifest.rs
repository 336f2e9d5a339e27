//! `flowfield.gdextension`, the one place that names each platform's library.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};

pub const FILE: &str = "flowfield.gdextension";
const TEXT: &str = include_str!("../../../flowfield.gdextension");

/// The manifest's key for this machine.
pub fn host() -> String {
    match (OS, ARCH) {
        ("macos", _) => OS.into(),
        (_, "aarch64") => format!("{OS}.arm64"),
        _ => format!("{OS}.{ARCH}"),
    }
}

/// Where a platform's library goes, inside the addon.
pub fn library(platform: &str) -> Result<&'static str> {
    let mut entries = TEXT.lines().filter_map(library_entry);
    let entry = entries.find(|&(key, _)| key == platform);
    Ok(entry
        .with_context(|| format!("{FILE} has no entry for {platform}"))?
        .1)
}

/// The manifest without the other platforms: an export for one would look for a missing file.
pub fn limited_to(platforms: &[&str]) -> String {
    let stays = |line: &&str| library_entry(line).is_none_or(|(key, _)| platforms.contains(&key));
    TEXT.split_inclusive('\n').filter(stays).collect()
}

fn library_entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim_end().split_once(" = ")?;
    let path = value.trim_matches('"');
    path.starts_with("bin/").then_some((key, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limited_manifest_drops_only_the_other_libraries() {
        let text = limited_to(&["linux.x86_64", "macos"]);
        let listed: Vec<_> = text
            .lines()
            .filter_map(library_entry)
            .map(|it| it.0)
            .collect();
        assert_eq!(listed, ["linux.x86_64", "macos"]);
        assert!(text.contains("entry_symbol") && text.contains("icons/FlowField.svg"));
    }
}
