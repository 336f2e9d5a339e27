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
const ANDROID_API: u32 = 24;
/// cargo-zigbuild's name for one macOS library with both architectures.
pub const MACOS: &str = "universal2-apple-darwin";
pub const ANDROID: &str = "aarch64-linux-android";

/// Where the builds for a target land.
pub fn output(sh: &Shell, target: &str) -> PathBuf {
    addon::target_dir(sh).join(format!("cross/{target}/release"))
}

/// `cargo VERB --release` for a target, or the reason why this machine cannot do that.
pub fn cargo<'a>(sh: &'a Shell, verb: &str, target: &str) -> Result<Cmd<'a>> {
    let ndk_linker = (target == ANDROID)
        .then(|| android_linker(sh))
        .transpose()?;
    let mut has_std = true;
    let both_macs = ["aarch64-apple-darwin", "x86_64-apple-darwin"];
    let parts = if target == MACOS {
        &both_macs[..]
    } else {
        &[target]
    };
    for part in parts {
        has_std &= sh.path_exists(cmd!(sh, "rustc --print target-libdir --target {part}").read()?);
    }
    let mut folders = Vec::new();
    if !has_std {
        let advice = || format!("run `rustup target add {}`", parts.join(" "));
        folders.extend(compiler_with_source(sh).with_context(advice)?);
    }

    let mut command = if let Some(linker) = ndk_linker {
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
    if !has_std {
        let parts = if target.starts_with("wasm") {
            "-Zbuild-std=std,panic_abort"
        } else {
            "-Zbuild-std"
        };
        command = command.arg(parts).env("RUSTC_BOOTSTRAP", "1");
    }
    folders.extend(split_paths(&sh.var_os("PATH").unwrap_or_default()));
    Ok(command
        .args(["--release", "--target-dir"])
        .arg(addon::target_dir(sh).join("cross"))
        .env_remove("CARGO")
        .env("PATH", join_paths(folders)?)
        .env("CARGO_PROFILE_RELEASE_STRIP", "symbols"))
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
