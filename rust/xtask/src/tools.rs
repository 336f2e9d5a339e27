//! Installs the programs that the commands need, or says how to.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const GDTOOLKIT: &str = "gdtoolkit==4.5.0";

/// The user's folder for downloads that can be made again.
pub fn cache(sh: &Shell) -> Result<PathBuf> {
    let chosen = sh.var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let usual = || Some(std::env::home_dir()?.join(".cache"));
    chosen
        .or_else(usual)
        .context("set XDG_CACHE_HOME: there is no home folder")
}

/// Root gets missing Debian packages installed, and others get the command. A system without apt
/// is left to provide them under its own names.
pub fn system_packages(sh: &Shell, packages: &[&str]) -> Result<()> {
    if which::which("apt-get").is_err() {
        return Ok(());
    }
    let is_missing = |package: &&str| {
        let status = cmd!(sh, "dpkg-query --status {package}")
            .ignore_stderr()
            .read();
        !status.is_ok_and(|status| status.contains("install ok installed"))
    };
    let missing: Vec<_> = packages.iter().copied().filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let is_root = cmd!(sh, "id -u").read()? == "0";
    ensure!(
        is_root,
        "first run: sudo apt-get install {}",
        missing.join(" ")
    );
    cmd!(sh, "apt-get -qq update").run()?;
    let install = cmd!(
        sh,
        "apt-get -qq install --yes --no-install-recommends {missing...}"
    );
    Ok(install.env("DEBIAN_FRONTEND", "noninteractive").run()?)
}

/// `gdformat` or `gdlint`.
pub fn gdtoolkit(sh: &Shell, program: &str) -> Result<PathBuf> {
    from_pypi(sh, GDTOOLKIT, program)
}

/// A program from PATH, or else from a Python environment of our own in the cache.
pub fn from_pypi(sh: &Shell, requirement: &str, program: &str) -> Result<PathBuf> {
    let environment = cache(sh)?.join("flowfield/python");
    let (python, scripts) = if cfg!(windows) {
        ("python", "Scripts")
    } else {
        ("python3", "bin")
    };
    let scripts = environment.join(scripts);
    let find = || which::which(program).or_else(|_| which::which(scripts.join(program)));
    if find().is_err() {
        let advice = || {
            format!(
                "{program} is missing: install Python 3 with venv, or `pipx install {requirement}`"
            )
        };
        cmd!(sh, "{python} -m venv {environment}")
            .run()
            .with_context(advice)?;
        cmd!(sh, "{scripts}/python -m pip install --quiet {requirement}")
            .run()
            .with_context(advice)?;
    }
    Ok(find()?)
}
