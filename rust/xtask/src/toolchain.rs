//! Compiles for other systems. Zig links for every desktop, through cargo-zigbuild.
//!
//! A target's standard library comes from rustup if it is installed. Otherwise it is compiled from
//! source: rustup's `rust-src`, or that of a twin of the compiler from conda-forge.

use std::env::{join_paths, split_paths};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::{addon, tools};

const ZIG: [&str; 2] = ["cargo-zigbuild==0.24.0", "ziglang==0.17.1"];
/// The oldest glibc that the Linux libraries load on.
const GLIBC: &str = "2.28";
/// The oldest macOS. Zig would choose a recent one.
const MACOS_VERSION: &str = "11.0";
const ANDROID_API: u32 = 24;
/// cargo-zigbuild's name for one macOS library with both architectures.
pub const MACOS: &str = "universal2-apple-darwin";
pub const ANDROID: &str = "aarch64-linux-android";

pub struct Toolchain<'a> {
    sh: &'a Shell,
    target: &'a str,
    builds_std: bool,
    /// The folder of a compiler to use in place of the usual one.
    compiler: Option<PathBuf>,
    ndk_linker: Option<PathBuf>,
}

impl<'a> Toolchain<'a> {
    /// Fails with the reason if this machine cannot compile for the target.
    pub fn find(sh: &'a Shell, target: &'a str) -> Result<Self> {
        let ndk_linker = (target == ANDROID)
            .then(|| android_linker(sh))
            .transpose()?;
        let both_macs = ["aarch64-apple-darwin", "x86_64-apple-darwin"];
        let parts = if target == MACOS {
            &both_macs[..]
        } else {
            &[target]
        };
        let mut builds_std = false;
        for part in parts {
            builds_std |=
                !sh.path_exists(cmd!(sh, "rustc --print target-libdir --target {part}").read()?);
        }
        let advice = || format!("run `rustup target add {}`", parts.join(" "));
        let compiler = if builds_std {
            compiler_with_source(sh).with_context(advice)?
        } else {
            None
        };
        Ok(Self {
            sh,
            target,
            builds_std,
            compiler,
            ndk_linker,
        })
    }

    /// Where the builds land.
    pub fn output(&self) -> PathBuf {
        self.target_dir().join(self.target).join("release")
    }

    /// `cargo VERB --release` for the target.
    pub fn cargo(&self, verb: &str) -> Result<Cmd<'a>> {
        let Self { sh, target, .. } = *self;
        let mut folders = Vec::from_iter(self.compiler.clone());
        let mut command = if let Some(linker) = &self.ndk_linker {
            // Android 15 maps libraries in pages of 16 KiB.
            let flags = "-Clink-arg=-Wl,-z,max-page-size=16384";
            cmd!(sh, "cargo {verb} --target {target}")
                .env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", linker)
                .env("CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS", flags)
        } else if verb == "check" {
            cmd!(sh, "cargo check --target {target}")
        } else {
            let zigbuild = zigbuild(sh)?;
            folders.extend(zigbuild.parent().map(Path::to_owned));
            let verb = if verb == "build" { "zigbuild" } else { verb };
            let glibc = if target.ends_with("linux-gnu") {
                &format!(".{GLIBC}")
            } else {
                ""
            };
            cmd!(sh, "{zigbuild} {verb} --target {target}{glibc}")
        };
        if self.builds_std {
            command = command.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
        }
        if self.compiler.is_some() {
            // `cargo xtask` sets these, and they lead back to the usual compiler.
            command = command.env_remove("CARGO").env_remove("LD_LIBRARY_PATH");
        }
        folders.extend(split_paths(&sh.var_os("PATH").unwrap_or_default()));
        Ok(command
            .args(["--release", "--target-dir"])
            .arg(self.target_dir())
            .env("PATH", join_paths(folders)?)
            .env("MACOSX_DEPLOYMENT_TARGET", MACOS_VERSION)
            .env("CARGO_PROFILE_RELEASE_STRIP", "symbols"))
    }

    /// Build scripts see `RUSTC_BOOTSTRAP`, so in one folder the two kinds would rebuild each other.
    fn target_dir(&self) -> PathBuf {
        addon::target_dir(self.sh).join(if self.builds_std {
            "cross-std"
        } else {
            "cross"
        })
    }
}

/// Zig's C compiler.
pub fn cc(sh: &Shell) -> Result<Cmd<'_>> {
    let python = zigbuild(sh)?.with_file_name("python");
    Ok(cmd!(sh, "{python} -m ziglang cc"))
}

fn zigbuild(sh: &Shell) -> Result<PathBuf> {
    tools::from_pypi(sh, &ZIG, "cargo-zigbuild")
}

/// The folder to put first on PATH, if the compiler in use lacks the standard library's source.
fn compiler_with_source(sh: &Shell) -> Result<Option<PathBuf>> {
    let has_source = |root: &Path| root.join("lib/rustlib/src/rust/library").exists();
    if has_source(cmd!(sh, "rustc --print sysroot").read()?.as_ref()) {
        return Ok(None);
    }
    let about = cmd!(sh, "rustc --version").read()?;
    let version = about.split(' ').nth(1).context("rustc gave no version")?;
    let twin = tools::cache(sh)?.join(format!("flowfield/rust-{version}"));
    if !has_source(&twin) {
        ensure!(
            which::which("micromamba").is_ok(),
            "its standard library is not installed"
        );
        let channel = ["--override-channels", "--channel", "conda-forge"];
        cmd!(sh, "micromamba create --yes --quiet --prefix {twin} {channel...} rust={version} rust-src={version}").run()?;
    }
    Ok(Some(twin.join("bin")))
}

fn android_linker(sh: &Shell) -> Result<PathBuf> {
    let ndk = sh
        .var_os("ANDROID_NDK_HOME")
        .context("set ANDROID_NDK_HOME to the Android NDK")?;
    let host = sh
        .read_dir(Path::new(&ndk).join("toolchains/llvm/prebuilt"))?
        .pop();
    let host = host.context("the Android NDK holds no compiler")?;
    Ok(which::which(
        host.join(format!("bin/{ANDROID}{ANDROID_API}-clang")),
    )?)
}
