//! Checks that the core gives the pinned bits on other systems, and compiles for the web.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::toolchain::{self, Toolchain};
use crate::{manifest, tools};

const PINNED_HASH: [&str; 4] = ["--package", "flowfield-core", "--test", "determinism"];

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum System {
    /// x86-64, under Wine
    Windows,
    /// Linux, under qemu
    Arm64,
    /// Compiled without threads, and not run
    Wasm,
}

pub fn check(sh: &Shell, system: System) -> Result<()> {
    ensure!(
        manifest::host() == "linux.x86_64",
        "this check needs x86-64 Linux"
    );
    match system {
        System::Windows => under_wine(sh),
        System::Arm64 => {
            tools::system_packages(sh, &["qemu-user", "libc6-arm64-cross"])?;
            let qemu = "qemu-aarch64 -L /usr/aarch64-linux-gnu";
            let test = Toolchain::find(sh, "aarch64-unknown-linux-gnu")?
                .cargo("test")?
                .args(PINNED_HASH);
            Ok(test
                .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", qemu)
                .run()?)
        }
        System::Wasm => {
            let check = Toolchain::find(sh, "wasm32-unknown-emscripten")?.cargo("check")?;
            Ok(check
                .args(["--package", "flowfield-core", "--no-default-features"])
                .run()?)
        }
    }
}

fn under_wine(sh: &Shell) -> Result<()> {
    tools::system_packages(sh, &["wine", "wine64"])?;
    let windows = Toolchain::find(sh, "x86_64-pc-windows-gnu")?;
    let beside_test = sh.create_dir(windows.output().join("deps"))?;
    toolchain::cc(sh)?
        .args([
            "-target",
            "x86_64-windows-gnu",
            "-shared",
            "rust/xtask/windows/bcryptprimitives.c",
            "-o",
        ])
        .arg(beside_test.join("bcryptprimitives.dll"))
        .run()?;

    let _prefix = sh.push_env(
        "WINEPREFIX",
        sh.create_dir(tools::cache(sh)?.join("flowfield/wine"))?,
    );
    let _quiet = sh.push_env("WINEDEBUG", "-all");
    let test = windows.cargo("test")?.args(PINNED_HASH);
    test.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine")
        .run()?;
    Ok(cmd!(sh, "wineserver --wait").quiet().run()?)
}
