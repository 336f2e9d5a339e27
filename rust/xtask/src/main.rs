//! The project's commands. Each runs from the repository's root, wherever it was started.

mod addon;
mod bench;
mod checks;
mod debian;
mod godot;
mod log;
mod project;
mod tools;

use std::path::Path;

use anyhow::Result;
use clap::Parser;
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
    /// Run every check: linters, Rust tests, engine tests and pixel tests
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
}

fn main() -> Result<()> {
    let task = Task::parse();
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
    }
}
