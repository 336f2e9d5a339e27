//! A Godot project that has the addon in it and its assets imported.

use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::addon::{self, FOLDER, Profile, extension, files_in, update};
use crate::{godot, log, manifest};

pub struct Project<'a> {
    pub sh: &'a Shell,
    pub folder: PathBuf,
    pub godot: PathBuf,
}

impl<'a> Project<'a> {
    /// `godot_project/` with a library built now.
    pub fn build(sh: &'a Shell, profile: Profile) -> Result<Self> {
        Self::with_library(sh, &addon::build(sh, profile)?)
    }

    /// `godot_project/` with a library built earlier.
    pub fn with_library(sh: &'a Shell, library: &Path) -> Result<Self> {
        let source = sh.current_dir().join(FOLDER);
        let folder = sh.current_dir().join("godot_project");
        let copy = folder.join(FOLDER);

        let mut files = addon::sources(sh)?;
        files.extend(addon::COPIED.map(PathBuf::from));
        for file in &files {
            update(&source.join(file), &copy.join(file))?;
        }
        update(library, &copy.join(addon::host_library()?))?;
        for file in files_in(&copy)? {
            if !files.contains(&file) && file != addon::host_library()? {
                sh.remove_path(copy.join(file))?;
            }
        }

        let project = Self::open(sh, folder)?;
        // Godot gives a new shader or icon its id in the copy, and the addon has to keep it.
        for file in files_in(&copy)? {
            if matches!(extension(&file), "uid" | "import") {
                update(&copy.join(&file), &source.join(&file))?;
            }
        }
        Ok(project)
    }

    /// Any project that already holds the addon.
    pub fn open(sh: &'a Shell, folder: PathBuf) -> Result<Self> {
        let godot = godot::find(sh)?;
        let project = Self { sh, folder, godot };
        project.import()?;
        Ok(project)
    }

    pub fn command(&self) -> Cmd<'a> {
        let Self { sh, folder, godot } = self;
        cmd!(sh, "{godot} --path {folder}")
    }

    pub fn play(&self, args: &[String]) -> Result<()> {
        Ok(self.command().args(args).run()?)
    }

    /// The arguments that run the methods `PREFIX*` of the scripts `FOLDER/PREFIX*.gd`.
    pub fn suite(folder: &str, prefix: &str, filter: &str) -> Vec<String> {
        let filter = format!("--filter={filter}");
        let runner = "res://harness/runner.gd";
        let args = [
            "--fixed-fps",
            "60",
            "--script",
            runner,
            "--",
            folder,
            prefix,
            &filter,
        ];
        args.map(String::from).into()
    }

    fn import(&self) -> Result<()> {
        let stamp = self.folder.join(".godot/imported_state");
        if self.sh.read_file(&stamp).ok() == Some(self.import_state()?) {
            return Ok(());
        }
        eprintln!("Importing {}", self.folder.display());
        // An import that discovers an extension by itself aborts when it quits.
        let list = self.folder.join(".godot/extension_list.cfg");
        self.sh
            .write_file(list, format!("res://{FOLDER}/{}\n", manifest::FILE))?;
        // Its log is not judged: scenes load before their new textures have been imported.
        let import = self.command().args(["--headless", "--import"]);
        import.quiet().output()?;
        Ok(self.sh.write_file(stamp, self.import_state()?)?)
    }

    /// A digest of all that an import depends on. Most edits to scripts and scenes leave it alone.
    fn import_state(&self) -> Result<String> {
        let mut state = DefaultHasher::new();
        self.godot.hash(&mut state);
        for file in files_in(&self.folder)? {
            file.hash(&mut state);
            let path = self.folder.join(&file);
            match extension(&file) {
                "tscn" | "tres" | "gdshader" | "gdshaderinc" | "so" | "dll" | "dylib" => {}
                "gd" => {
                    let script = self.sh.read_file(path)?;
                    let heads =
                        |line: &&str| line.starts_with("class_name") || line.starts_with("extends");
                    script
                        .lines()
                        .filter(heads)
                        .for_each(|line| line.hash(&mut state));
                }
                _ => self.sh.read_binary_file(path)?.hash(&mut state),
            }
        }
        Ok(state.finish().to_string())
    }

    /// Runs Godot without a window, and fails unless its log is clean.
    pub fn headless(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Vec<String>> {
        log::run(self.command().arg("--headless").args(args))
    }
}
