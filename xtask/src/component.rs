//! Builds and checks `wit/`, which is a workspace of its own.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{Run, command, root};
use crate::toolchain::{WASM, wasm_cargo, wasm_target_folder};

const MANIFEST: &str = "--manifest-path wit/Cargo.toml";
const COMPONENT: &str = "wit/target/sayonce.wasm";
const MACHINE_CODE: &str = "wit/target/sayonce.cwasm";

fn cargo(subcommand: &str, rest: &str) -> Command {
    command(format!("cargo {subcommand} --locked {MANIFEST} --target-dir wit/target {rest}").trim_end())
}

fn guest_cargo(subcommand: &str, rest: &str) -> Result<()> {
    wasm_cargo(subcommand)?.args(format!("{MANIFEST} --package sayonce-guest {rest}").split(' ')).run()
}

fn check_lock_file() -> Result<()> {
    let mend = format!("if the engine's dependencies have changed, run `cargo update --workspace {MANIFEST}`");
    command(&format!("cargo fetch --locked {MANIFEST}")).run().context(mend)
}

pub fn build() -> Result<()> {
    check_lock_file()?;
    guest_cargo("build", "--profile component")?;
    cargo("build", "").run()?;

    let module = wasm_target_folder().join(WASM).join("component/sayonce_guest.wasm");
    let tool = |name| root().join("wit/target/debug").join(name).with_extension(std::env::consts::EXE_EXTENSION);
    let encode = tool("sayonce-encode");
    let wasmtime = tool("sayonce-wasmtime");
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    // A debug build of wasmtime compiles slowly.
    if [&module, &encode, &wasmtime].iter().any(|input| modified(input) >= modified(Path::new(MACHINE_CODE))) {
        Command::new(encode).arg(module).arg(COMPONENT).run()?;
        Command::new(wasmtime).args(["compile", COMPONENT, MACHINE_CODE]).run()?;
    }
    Ok(())
}

pub fn check() -> Result<()> {
    command(&format!("cargo fmt --all --check {MANIFEST}")).run()?;
    build()?;
    guest_cargo("clippy", "-- --deny warnings")?;
    cargo("clippy", "--all-targets -- --deny warnings").run()?;
    cargo("test", "").run()
}
