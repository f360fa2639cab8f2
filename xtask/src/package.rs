//! Builds what is released: the npm package's files in `dist/`, the executable and the extension.

use std::path::Path;

use anyhow::Result;

use crate::shell::{Run, command};
use crate::toolchain::{self, WASM};

/// Each WebAssembly module: its name in the package, and the crate that it is built from.
const MODULES: &[(&str, &str)] = &[("engine", "sayonce-binding"), ("model", "sayonce-model-binding")];

#[derive(Default, clap::Args)]
pub struct Args {
    /// Leave the modules unoptimised: they build in seconds and run slowly
    #[arg(long)]
    quick: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (profile, folder) = if args.quick { ("dev", "debug") } else { ("wasm", "wasm") };
    let built = toolchain::wasm_target_folder().join(WASM).join(folder);
    let bound = built.join("bound");
    for (name, package) in MODULES {
        toolchain::wasm_cargo("build")?.args(["--profile", profile, "--package", package]).run()?;
        let module = built.join(package.replace('-', "_")).with_extension("wasm");
        if modified(&bound.join(format!("{name}_bg.wasm"))) < modified(&module) {
            command("cargo run --quiet --locked --package xtask-bindgen --").arg(module).arg(&bound).arg(name).run()?;
        }
    }
    toolchain::install_npm_packages()?;
    command("node host-node/build.mjs").arg(bound).args(MODULES.iter().map(|(name, _)| name)).run()
}

#[derive(Default, clap::Args)]
pub struct ExecutableArgs {
    /// Build for this target, into target/TARGET/release
    #[arg(long)]
    target: Option<String>,
}

/// Builds the executable that is released. On Linux it is static, so it runs beside any C library, and starts sooner.
pub fn executable(args: &ExecutableArgs) -> Result<()> {
    let mut cargo = command("cargo rustc --locked --release --package sayonce --bin sayonce");
    if let Some(target) = &args.target {
        cargo.args(["--target", target]);
    }
    if cfg!(target_os = "linux") {
        cargo.args(["--", "-Ctarget-feature=+crt-static", "-Crelocation-model=static"]);
    }
    cargo.run()
}

/// Packs the VS Code extension around the files in `dist/`.
pub fn extension() -> Result<()> {
    command("node editors/vscode/build.mjs").run()
}

fn modified(path: &Path) -> Option<std::time::SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}
