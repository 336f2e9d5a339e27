//! The linters and the tests.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::addon::{self, Profile, extension, files_in};
use crate::project::Project;
use crate::{log, manifest, package, reference, tools, trial};

const SOFTWARE_DISPLAY: [&str; 13] = [
    "xvfb",
    "xauth",
    "libgl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libvulkan1",
    "mesa-vulkan-drivers",
    "libxcursor1",
    "libxi6",
    "libxinerama1",
    "libxkbcommon0",
    "libxrandr2",
    "libxrender1",
];

pub fn all(sh: &Shell) -> Result<()> {
    lint(sh)?;
    cmd!(
        sh,
        "cargo check --package flowfield-core --no-default-features"
    )
    .run()?;
    // One at a time, so that the features of xtask's dependencies do not rebuild the core.
    for package in ["xtask", "flowfield-core"] {
        cmd!(sh, "cargo test --package {package}").run()?;
    }
    let library = addon::build(sh, Profile::Dev)?;
    let project = Project::with_library(sh, &library)?;
    engine(&project, "")?;
    pixels(&project, "")?;

    // The dev library spares a second build of the bindings. `package` tries the real ones.
    let zip = addon::target_dir(sh).join("trial.zip");
    package::write(sh, &[(&manifest::host(), library)], &zip)?;
    trial::run(sh, &zip)?;
    reference::check(&project)?;
    println!("All checks passed.");
    Ok(())
}

pub fn lint(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    let project = sh.current_dir().join("godot_project");
    let mut scripts = files_in(&project)?;
    scripts.retain(|file| extension(file) == "gd");
    {
        let _inside = sh.push_dir(project);
        let (gdformat, gdlint) = (
            tools::gdtoolkit(sh, "gdformat")?,
            tools::gdtoolkit(sh, "gdlint")?,
        );
        sh.cmd(gdformat)
            .arg("--check")
            .args(&scripts)
            .quiet()
            .run()
            .ok()
            .context("run `gdformat godot_project`")?;
        sh.cmd(gdlint)
            .args(&scripts)
            .quiet()
            .run()
            .ok()
            .context("gdlint found problems")?;
    }
    Ok(cmd!(
        sh,
        "cargo clippy --workspace --all-targets -- --deny warnings"
    )
    .run()?)
}

pub fn engine(project: &Project, filter: &str) -> Result<()> {
    let suite = Project::suite("res://tests", "test_", filter);
    ensure!(
        passed(&project.headless(&suite)?)? > 0,
        "no test matches {filter:?}"
    );

    println!("\nWith physics on its own thread:");
    // project.godot ties the setting to this feature tag.
    let _threaded = project
        .sh
        .push_env("GODOT_EDITOR_CUSTOM_FEATURES", "threaded_physics");
    passed(&project.headless(&suite)?).map(drop)
}

pub fn pixels(project: &Project, filter: &str) -> Result<()> {
    let Project { sh, godot, folder } = project;
    let _pictures = sh.push_env(
        "FLOWFIELD_PICTURES",
        sh.create_dir(addon::target_dir(sh).join("pictures"))?,
    );
    for renderer in ["gl_compatibility", "mobile"] {
        let command = if cfg!(target_os = "linux") {
            tools::system_packages(sh, &SOFTWARE_DISPLAY)?;
            cmd!(
                sh,
                "xvfb-run --auto-servernum --server-args '-screen 0 1920x1080x24' {godot} --display-driver x11 --path {folder}"
            )
        } else {
            project.command()
        };
        let command = command.args(["--audio-driver", "Dummy", "--rendering-method", renderer]);
        let log = log::run(command.args(Project::suite("res://tests/pixels", "test_", filter)))?;
        ensure!(passed(&log)? > 0, "no pixel test matches {filter:?}");
    }
    Ok(())
}

/// The count in the runner's last line, which a test that quits the engine keeps from coming.
pub fn passed(log: &[String]) -> Result<usize> {
    let count = log
        .iter()
        .find_map(|line| line.strip_suffix(" passed, 0 failed"));
    Ok(count.context("Godot quit before the last test")?.parse()?)
}
