//! The project's commands. Each runs from the repository's root, wherever it was started.

mod addon;
mod bench;
mod checks;
mod debian;
mod godot;
mod licences;
mod log;
mod manifest;
mod package;
mod portability;
mod project;
mod reference;
mod toolchain;
mod tools;
mod trial;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use xshell::Shell;

use addon::Profile;
use project::Project;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Build the optimised addon into addons/flowfield/
    Build,
    /// Build the addon and play the demos
    #[command(disable_help_flag = true)]
    Demo {
        /// Passed on to Godot
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Run every check: linters, tests in Rust and in the engine, a zip, the class reference
    Test,
    /// Check the format and the lints of the Rust and GDScript sources
    Lint,
    /// Run the GDScript tests in the headless engine
    Engine {
        /// Part of a file's or a test's name
        #[arg(default_value = "")]
        filter: String,
    },
    /// Run the pixel tests on the Compatibility and the Mobile renderer
    Pixels {
        /// Part of a file's or a test's name
        #[arg(default_value = "")]
        filter: String,
    },
    /// Build, then run Godot on godot_project/
    Godot {
        /// Use the optimised library
        #[arg(long)]
        release: bool,
        /// Passed on to Godot
        #[arg(last = true)]
        args: Vec<String>,
    },
    /// Time the optimised core and addon beside their peers
    Bench(bench::Options),
    /// Write the zip that users download into dist/
    Package(package::Options),
    /// Run and export an empty project with a zip unpacked in it
    Trial { zip: PathBuf },
    /// Check the core on other systems
    Portability {
        /// [default: all]
        systems: Vec<portability::System>,
    },
    /// Write docs/reference/ from the editor's help
    Reference,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let sh = &Shell::new()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    sh.change_dir(root.expect("xtask is two folders deep"));

    match task {
        Task::Build => addon::build(sh, Profile::Release).map(drop),
        Task::Demo { args } => Project::build(sh, Profile::Release)?.play(&args),
        Task::Test => checks::all(sh),
        Task::Lint => checks::lint(sh),
        Task::Engine { filter } => checks::engine(&Project::build(sh, Profile::Dev)?, &filter),
        Task::Pixels { filter } => checks::pixels(&Project::build(sh, Profile::Dev)?, &filter),
        Task::Godot { release, args } => {
            let profile = if release {
                Profile::Release
            } else {
                Profile::Dev
            };
            Project::build(sh, profile)?.play(&args)
        }
        Task::Bench(options) => bench::run(sh, &options),
        Task::Package(options) => package::run(sh, &options),
        Task::Trial { zip } => trial::run(sh, &zip),
        Task::Portability { systems } => {
            let all = portability::System::value_variants();
            let chosen = if systems.is_empty() { all } else { &systems };
            chosen
                .iter()
                .try_for_each(|&system| portability::check(sh, system))
        }
        Task::Reference => reference::write(&Project::build(sh, Profile::Dev)?),
    }
}
