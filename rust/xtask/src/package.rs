//! Writes the zip that users download, laid out for the Asset Library.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use xshell::Shell;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::toolchain::{self, Toolchain};
use crate::{addon, licences, manifest, trial};

/// The Asset Library's installer drops a sole top folder, which must therefore not be `addons`.
pub const TOP_FOLDER: &str = "flowfield";

/// The manifest's key, the Rust target, and the file that cargo makes.
const PLATFORMS: [(&str, &str, &str); 5] = [
    (
        "linux.x86_64",
        "x86_64-unknown-linux-gnu",
        "libflowfield.so",
    ),
    (
        "linux.arm64",
        "aarch64-unknown-linux-gnu",
        "libflowfield.so",
    ),
    ("windows.x86_64", "x86_64-pc-windows-gnu", "flowfield.dll"),
    ("macos", toolchain::MACOS, "libflowfield.dylib"),
    ("android.arm64", toolchain::ANDROID, "libflowfield.so"),
];

#[derive(clap::Args)]
pub struct Options {
    /// The platforms that the zip must hold [default: all that this machine can build for]
    #[arg(value_parser = PossibleValuesParser::new(PLATFORMS.map(|it| it.0)))]
    platforms: Vec<String>,
}

pub fn run(sh: &Shell, Options { platforms }: &Options) -> Result<()> {
    let (mut libraries, mut report) = (Vec::new(), Vec::new());
    for (platform, target, file) in PLATFORMS {
        let is_required = platforms.iter().any(|it| it == platform);
        if !is_required && !platforms.is_empty() {
            continue;
        }
        match Toolchain::find(sh, target) {
            Ok(toolchain) => {
                build(sh, &toolchain, platform)?;
                libraries.push((platform, toolchain.output().join(file)));
                report.push(format!("{platform:<16} built"));
            }
            Err(reason) if is_required => return Err(reason),
            Err(reason) => report.push(format!("{platform:<16} left out: {reason:#}")),
        }
    }
    let report = report.join("\n");
    ensure!(!libraries.is_empty(), "nothing was built:\n{report}");

    let zip = sh
        .create_dir("dist")?
        .join(format!("flowfield-{}.zip", env!("CARGO_PKG_VERSION")));
    write(sh, &libraries, &zip)?;
    if libraries
        .iter()
        .any(|(platform, _)| *platform == manifest::host())
    {
        trial::run(sh, &zip)?;
    }
    println!("\n{}\n{report}", zip.display());
    Ok(())
}

fn build(sh: &Shell, toolchain: &Toolchain, platform: &str) -> Result<()> {
    let package = ["--package", "flowfield-godot"];
    let command = if platform.starts_with("windows") {
        let exports = sh.current_dir().join("rust/xtask/windows/exports.def");
        let link = format!("-Clink-arg={}", exports.display());
        toolchain.cargo("rustc")?.args(package).args(["--", &link])
    } else {
        toolchain.cargo("build")?.args(package)
    };
    Ok(command.run()?)
}

/// Zips the addon with these libraries, each under its platform's key, and with no others.
pub fn write(sh: &Shell, libraries: &[(&str, PathBuf)], path: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(path)?);
    let mut add = |name: &str, content: &[u8]| -> Result<()> {
        let name = format!("{TOP_FOLDER}/{}/{name}", addon::FOLDER);
        zip.start_file(name, SimpleFileOptions::default())?;
        Ok(zip.write_all(content)?)
    };
    for file in addon::sources(sh)? {
        let content = sh.read_binary_file(Path::new(addon::FOLDER).join(&file))?;
        add(&file.to_string_lossy().replace('\\', "/"), &content)?;
    }
    for (platform, library) in libraries {
        add(manifest::library(platform)?, &sh.read_binary_file(library)?)?;
    }
    let platforms: Vec<_> = libraries.iter().map(|it| it.0).collect();
    add(manifest::FILE, manifest::limited_to(&platforms).as_bytes())?;
    add("LICENSE", &sh.read_binary_file("LICENSE")?)?;
    add(
        "THIRD_PARTY_LICENSES.txt",
        licences::notices(sh)?.as_bytes(),
    )?;
    zip.finish()?;
    Ok(())
}
