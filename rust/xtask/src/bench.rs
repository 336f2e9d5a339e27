//! Runs the benchmarks of the core and of the addon, and lays out what they measure.

use std::env::consts::EXE_SUFFIX;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::addon::{self, Profile};
use crate::project::Project;
use crate::{checks, log};

#[derive(clap::Args)]
pub struct Options {
    /// Part of the name of a Rust program, a GDScript file or a method in one
    #[arg(default_value = "")]
    filter: String,
    /// Build and import, but time nothing
    #[arg(long)]
    build_only: bool,
    /// Time what was built last
    #[arg(long, conflicts_with = "build_only")]
    no_build: bool,
}

pub fn run(sh: &Shell, options: &Options) -> Result<()> {
    let filter = options.filter.as_str();
    let programs = matching(sh, "rust/bench/src/bin", |name, _| name.contains(filter))?;
    let scripts = matching(sh, "godot_project/benchmarks", |name, source| {
        let is_wanted = |line: &str| line.starts_with("func bench_") && line.contains(filter);
        name.starts_with("bench_") && (name.contains(filter) || source.lines().any(is_wanted))
    })?;
    ensure!(
        !(programs.is_empty() && scripts.is_empty()),
        "no benchmark matches {filter:?}"
    );

    if !options.no_build {
        if !programs.is_empty() {
            let chosen = programs.iter().map(|name| format!("--bin={name}"));
            cmd!(
                sh,
                "cargo build --release --package flowfield-bench {chosen...}"
            )
            .run()?;
        }
        if !scripts.is_empty() {
            addon::build(sh, Profile::Release)?;
        }
    }
    let library = sh
        .current_dir()
        .join(addon::FOLDER)
        .join(addon::host_library()?);
    let project = (!scripts.is_empty())
        .then(|| Project::with_library(sh, &library))
        .transpose()?;
    if options.build_only {
        return Ok(());
    }

    println!("{}", columns(["", "ours", "peer", "ratio", "target", ""]));
    for name in programs {
        log::run(sh.cmd(addon::target_dir(sh).join(format!("release/{name}{EXE_SUFFIX}"))))?;
    }
    if let Some(project) = project {
        checks::passed(&project.headless(Project::suite("res://benchmarks", "bench_", filter))?)?;
    }
    Ok(())
}

/// The names of the sources in a folder that pass a test of name and text.
fn matching(sh: &Shell, folder: &str, wanted: impl Fn(&str, &str) -> bool) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if sh.path_exists(folder) {
        for file in sh.read_dir(folder)? {
            let name = file
                .file_stem()
                .context("a file has a name")?
                .to_string_lossy();
            if matches!(addon::extension(&file), "rs" | "gd")
                && wanted(&name, &sh.read_file(&file)?)
            {
                names.push(name.into_owned());
            }
        }
    }
    Ok(names)
}

/// Lays out a line of results from Rust or GDScript. Its fields, between tabs, are `ratio`, name,
/// our time, the peer's and the least ratio; or `value`, name, value, unit and the greatest value.
/// A target of 0 is none.
pub fn format_row(line: &str) -> Option<String> {
    let [kind, name, ours, other, target] = line.split('\t').collect::<Vec<_>>()[..] else {
        return None;
    };
    let (ours, target): (f64, f64) = (ours.parse().ok()?, target.parse().ok()?);
    let (ours, peer, ratio, goal, met) = match kind {
        "ratio" => {
            let peer: f64 = other.parse().ok()?;
            let ratio = peer / ours;
            (
                rounded(ours, " ms"),
                rounded(peer, " ms"),
                rounded(ratio, "x"),
                format!(">= {target}x"),
                ratio >= target,
            )
        }
        "value" => (
            rounded(ours, &format!(" {other}")),
            String::new(),
            String::new(),
            format!("<= {target}"),
            ours <= target,
        ),
        _ => return None,
    };
    let verdict = if met { "met" } else { "NOT MET" };
    let (goal, verdict) = if target == 0.0 {
        ("", "")
    } else {
        (&*goal, verdict)
    };
    Some(columns([name, &ours, &peer, &ratio, goal, verdict]))
}

/// Three significant digits.
fn rounded(value: f64, unit: &str) -> String {
    let decimals = if value.is_normal() {
        (2.0 - value.abs().log10().floor()) as usize
    } else {
        0
    };
    format!("{value:.decimals$}{unit}")
}

fn columns([name, ours, peer, ratio, target, verdict]: [&str; 6]) -> String {
    format!("{name:<56} {ours:>12} {peer:>12} {ratio:>8} {target:>9}  {verdict}")
        .trim_end()
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::format_row;

    #[test]
    fn rows_say_whether_the_target_is_met() {
        for (line, expected) in [
            (
                "ratio\tchase\t2\t35\t15",
                "chase 2.00 ms 35.0 ms 17.5x >= 15x met",
            ),
            (
                "ratio\tchase\t2.5\t35\t15",
                "chase 2.50 ms 35.0 ms 14.0x >= 15x NOT MET",
            ),
            ("value\tsize\t130.4\tMB\t128", "size 130 MB <= 128 NOT MET"),
            ("value\ttick\t0.01234\tms\t0", "tick 0.0123 ms"),
        ] {
            let row = format_row(line).unwrap();
            assert_eq!(
                row.split_whitespace().collect::<Vec<_>>().join(" "),
                expected
            );
        }
        assert_eq!(format_row("any other line"), None);
    }
}
