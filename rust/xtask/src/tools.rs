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

/// Missing Debian packages are installed for root and on a CI server; others get the command.
/// A system without apt is left to provide them under its own names.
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
        is_root || sh.var_os("CI").is_some(),
        "first run: sudo apt-get install {}",
        missing.join(" ")
    );
    let apt = || {
        let elevated = sh.cmd(if is_root { "env" } else { "sudo" });
        elevated.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"])
    };
    apt().arg("update").run()?;
    Ok(apt()
        .args(["install", "--yes", "--no-install-recommends"])
        .args(missing)
        .run()?)
}

/// `gdformat` or `gdlint`.
pub fn gdtoolkit(sh: &Shell, program: &str) -> Result<PathBuf> {
    which::which(program).or_else(|_| from_pypi(sh, &[GDTOOLKIT], program))
}

/// A program from a Python environment of our own in the cache.
pub fn from_pypi(sh: &Shell, requirements: &[&str], program: &str) -> Result<PathBuf> {
    let environment = cache(sh)?.join("flowfield/python");
    let (python, scripts) = if cfg!(windows) {
        ("python", "Scripts")
    } else {
        ("python3", "bin")
    };
    let scripts = environment.join(scripts);
    if which::which(scripts.join(program)).is_err() {
        let create = || cmd!(sh, "{python} -m venv {environment}").run();
        if create().is_err() {
            system_packages(sh, &["python3-venv"])?;
            create().with_context(|| format!("{program} needs Python 3"))?;
        }
        cmd!(
            sh,
            "{scripts}/python -m pip install --quiet {requirements...}"
        )
        .run()?;
    }
    Ok(which::which(scripts.join(program))?)
}
