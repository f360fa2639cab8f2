//! Finds or installs a Rust that can build for wasm32, and the other tools.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::shell::{self, Run, command};

pub const WASM: &str = "wasm32-unknown-unknown";
/// Marks an environment whose making ran to its end.
const INSTALLED: &str = ".installed";
/// V8 compiles a function whole when it is first called. LLVM would merge every function with one caller into that
/// caller, so that a hook paid for code it never runs; the limit keeps all but small helpers apart.
const WASM_FLAGS: &str = "-C target-feature=+simd128 -C llvm-args=-inline-max-stacksize=32";
/// Where it cannot download, rustup waits for ever.
const RUSTUP_LIMIT: Duration = Duration::from_secs(180);

/// A conda-forge environment, which is made on first use.
#[derive(Clone, Copy, PartialEq)]
pub struct Conda {
    name: &'static str,
    pub packages: &'static [&'static str],
}

pub const ACTIONLINT: Conda = Conda { name: "actionlint", packages: &["actionlint=1.7", "shellcheck"] };
pub const CODE_SERVER: Conda = Conda { name: "code-server-4.114.0", packages: &["code-server=4.114.0"] };
pub const PRE_COMMIT: Conda = Conda { name: "pre-commit", packages: &["pre-commit"] };
pub const FAKETIME: Conda = Conda { name: "faketime", packages: &["libfaketime"] };
/// conda-forge has no wasm32 target for the oldest Rust that sayonce supports.
const WASM_RUST: Conda =
    Conda { name: "rust-1.96.0", packages: &["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"] };

impl Conda {
    fn prefix(self) -> PathBuf {
        shell::cache().join(self.name)
    }

    pub fn is_installed(self) -> bool {
        self.prefix().join(INSTALLED).exists()
    }

    /// Its folder of programs.
    pub fn install(self) -> Result<PathBuf> {
        let prefix = self.prefix();
        if !self.is_installed() {
            std::fs::remove_dir_all(&prefix).ok();
            let mut create = command("micromamba create --yes --quiet --channel conda-forge --prefix");
            create.arg(&prefix).args(self.packages).run()?;
            std::fs::write(prefix.join(INSTALLED), "")?;
        }
        Ok(prefix.join("bin"))
    }
}

fn has_wasm(rustc: &Path) -> bool {
    let folder = Command::new(rustc).args(["--print", "target-libdir", "--target", WASM]).read();
    folder.is_some_and(|folder| Path::new(&folder).is_dir())
}

pub fn has_wasm_rust() -> bool {
    WASM_RUST.is_installed() || has_wasm(Path::new("rustc"))
}

/// Whether `tests/support/browser.mjs` will find one.
pub fn has_chromium() -> bool {
    let names = ["chromium", "chromium-browser", "google-chrome"];
    std::env::var_os("SAYONCE_TEST_CHROMIUM").is_some()
        || names.iter().any(|name| Command::new(name).arg("--version").read().is_some())
}

/// Installs Debian's Chromium, if there is none.
pub fn install_chromium() -> Result<()> {
    if has_chromium() {
        return Ok(());
    }
    let mut install =
        command("apt-get install --yes --quiet --no-install-recommends chromium fonts-dejavu-core fonts-inter");
    install.env("DEBIAN_FRONTEND", "noninteractive");
    let outcome = command("apt-get update --quiet").run().and_then(|()| install.run());
    outcome.context("Chromium is missing; install it, or set SAYONCE_TEST_CHROMIUM to its path")
}

fn add_with_rustup() -> bool {
    let Ok(mut child) = command("rustup target add").arg(WASM).spawn() else { return false };
    let started = Instant::now();
    while matches!(child.try_wait(), Ok(None)) && started.elapsed() < RUSTUP_LIMIT {
        std::thread::sleep(Duration::from_millis(200));
    }
    child.kill().ok();
    child.wait().is_ok() && has_wasm(Path::new("rustc"))
}

/// The folder of a toolchain with the target, or `None` if the usual one has it.
fn wasm_toolchain() -> Result<Option<PathBuf>> {
    if has_wasm(Path::new("rustc")) {
        return Ok(None);
    }
    match WASM_RUST.install() {
        Ok(folder) => Ok(Some(folder)),
        Err(_) if add_with_rustup() => Ok(None),
        Err(_) => bail!("Rust has no {WASM} target; run `rustup target add {WASM}`, or install micromamba"),
    }
}

/// Where wasm builds go. It is apart from native ones, since another compiler may make them.
pub fn wasm_target_folder() -> PathBuf {
    shell::root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join("wasm")
}

/// `cargo SUBCOMMAND` for wasm32, with SIMD on.
pub fn wasm_cargo(subcommand: &str) -> Result<Command> {
    let mut cargo = Command::new("cargo");
    if let Some(folder) = wasm_toolchain()? {
        let path = std::env::var_os("PATH").unwrap_or_default();
        cargo = Command::new(folder.join("cargo"));
        cargo.env("RUSTC", folder.join("rustc")).env_remove("CARGO");
        cargo.env("PATH", std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&path)))?);
    }
    cargo.args([subcommand, "--locked", "--target", WASM, "--target-dir"]).arg(wasm_target_folder());
    cargo.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", WASM_FLAGS);
    Ok(cargo)
}

pub fn has_npm_packages() -> bool {
    let modified = |path: &str| Path::new(path).metadata().and_then(|file| file.modified()).ok();
    let installed = modified("node_modules/.package-lock.json");
    // Under npm's `prepare`, an install may be in progress around this task.
    let is_npms_job = installed.is_some() && std::env::var_os("npm_lifecycle_event").is_some();
    is_npms_job || installed >= modified("package-lock.json")
}

pub fn install_npm_packages() -> Result<()> {
    if !has_npm_packages() {
        // If it is a link, npm would empty the folder that it leads to.
        std::fs::remove_file("node_modules").ok();
        command("npm ci --ignore-scripts --no-audit --no-fund").run()?;
    }
    Ok(())
}
