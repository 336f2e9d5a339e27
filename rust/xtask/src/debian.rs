//! Godot 4 for a Debian that packages only Godot 3.
//!
//! A later suite has the engine and its export templates, linked against a newer C library. They
//! are unpacked into the user's cache with every library they need, and made to start through
//! that library's loader. This needs no root and changes nothing else on the machine.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::tools;

const SUITE: &str = "forky";
const PROGRAMS: [&str; 3] = ["godot", "godot-template-debug", "godot-template-release"];

/// The release's code name, if this machine runs Debian.
pub fn release(sh: &Shell) -> Option<String> {
    let about = sh.read_file("/etc/os-release").ok()?;
    let value = |key| about.lines().find_map(|line| line.strip_prefix(key));
    (value("ID=")? == "debian").then_some(value("VERSION_CODENAME=")?.to_owned())
}

pub fn godot(sh: &Shell) -> Result<PathBuf> {
    let prefix = tools::cache(sh)?.join("godot4-debian");
    let godot = prefix.join("bin/godot");
    let ready = prefix.join("ready");
    if !ready.exists() {
        eprintln!(
            "Fetching Godot from Debian {SUITE} into {}",
            prefix.display()
        );
        sh.remove_path(&prefix)?;
        let root = sh.create_dir(prefix.join("root"))?;
        let scratch = sh.create_temp_dir()?;
        for package in download(sh, scratch.path())? {
            cmd!(sh, "dpkg-deb --extract {package} {root}")
                .quiet()
                .run()?;
        }
        relink(sh, &root, &sh.create_dir(prefix.join("bin"))?)?;
        cmd!(sh, "{godot} --headless --version").run()?;
        sh.write_file(ready, "")?;
    }
    Ok(godot)
}

/// Asks an apt that believes nothing is installed, so that it fetches every dependency.
fn download(sh: &Shell, scratch: &Path) -> Result<Vec<PathBuf>> {
    let filter = format!("Release: {}", release(sh).context("this is not Debian")?);
    let format = "$(REPO_URI)";
    let mirrors = cmd!(
        sh,
        "apt-get indextargets --no-release-info --format {format} {filter}"
    )
    .read()?;
    let mirror = mirrors.lines().next().context("apt has no mirror")?;
    let keys = "/usr/share/keyrings/debian-archive-keyring.gpg";

    let _inside = sh.push_dir(scratch);
    sh.write_file(
        "sources.list",
        format!("deb [signed-by={keys}] {mirror} {SUITE} main\n"),
    )?;
    sh.write_file("status", "")?;
    for folder in ["lists/partial", "cache/archives/partial", "empty"] {
        sh.create_dir(folder)?;
    }
    let places = [
        ("Etc::sourcelist", "sources.list"),
        ("Etc::sourceparts", "empty"),
        ("State::Lists", "lists"),
        ("State::status", "status"),
        ("Cache", "cache"),
    ]
    .map(|(key, place)| format!("-oDir::{key}={}", scratch.join(place).display()));
    let user = cmd!(sh, "id -un").read()?;
    let apt = || {
        cmd!(
            sh,
            "apt-get -qq -oAPT::Sandbox::User={user} -oDebug::NoLocking=1"
        )
        .args(&places)
        .quiet()
    };
    apt().arg("update").run()?;
    let install = [
        "install",
        "--yes",
        "--download-only",
        "--no-install-recommends",
        "patchelf",
    ];
    apt().args(install).args(PROGRAMS).run()?;
    named(sh, Path::new("cache/archives"), |name| {
        name.ends_with(".deb")
    })
}

fn relink(sh: &Shell, root: &Path, bin: &Path) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{ARCH}-linux-gnu"));
    let pulse = libraries.join("pulseaudio");
    let loader = named(sh, &libraries, |name| name.starts_with("ld-linux"))?.pop();
    let loader = loader.context("the packages hold no loader")?;
    let patchelf = || {
        cmd!(
            sh,
            "{loader} --library-path {libraries} {root}/usr/bin/patchelf"
        )
        .quiet()
    };

    // PulseAudio's own search path would lead its dependencies back to the system's libraries.
    for folder in [&libraries, &pulse] {
        let files = named(sh, folder, |name| name.starts_with("libpulse"))?;
        patchelf()
            .arg("--remove-rpath")
            .args(files.iter().filter(|it| !it.is_symlink()))
            .run()?;
    }
    for name in PROGRAMS {
        let program = bin.join(name);
        fs::rename(root.join("usr/bin").join(name), &program)?;
        let search = std::env::join_paths([&libraries, &pulse])?;
        let relinked = patchelf().arg("--set-interpreter").arg(&loader);
        relinked
            .args(["--force-rpath", "--set-rpath"])
            .arg(search)
            .arg(program)
            .run()?;
    }
    Ok(())
}

fn named(sh: &Shell, folder: &Path, wanted: fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = sh.read_dir(folder)?;
    files.retain(|file| {
        file.file_name()
            .is_some_and(|name| wanted(&name.to_string_lossy()))
    });
    Ok(files)
}
