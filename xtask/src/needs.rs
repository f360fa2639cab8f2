//! Says what the tests are about to install, before they do.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};

use crate::shell::{self, Run};
use crate::toolchain::{self, Conda, WASM};

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    NpmPackages,
    WasmRust,
    Chromium,
    Conda(Conda),
    Models,
    Clients,
}

impl Need {
    /// What would be installed, and where; `None` if it is there.
    fn missing(self) -> Option<String> {
        let cache = shell::cache();
        let is_there = match self {
            Self::NpmPackages => toolchain::has_npm_packages(),
            Self::WasmRust => toolchain::has_wasm_rust(),
            Self::Chromium => toolchain::has_chromium(),
            Self::Conda(conda) => conda.is_installed(),
            Self::Models => cache.join("huggingface").exists(),
            Self::Clients => has_clients(),
        };
        if is_there {
            return None;
        }
        let cache = cache.display();
        Some(match self {
            Self::NpmPackages => "the packages of package-lock.json, with npm, in node_modules".into(),
            Self::WasmRust => format!("a Rust for {WASM}, with micromamba in {cache}, or else with rustup"),
            Self::Chromium => "Chromium and two fonts, with apt-get, for the whole system".into(),
            Self::Conda(conda) => format!("{}, with micromamba, in {cache}", conda.packages.join(" and ")),
            Self::Models => format!("two embedding models (570 MB), from Hugging Face, in {cache}"),
            Self::Clients => format!("seven agents and two versions of npm (2 GB), with npm, in {cache}"),
        })
    }
}

/// The tests pin the clients' versions, so they are asked.
fn has_clients() -> bool {
    let script = "import('./tests/clients/install.mjs').then((it) => process.exit(it.areInstalled() ? 0 : 1))";
    shell::command("node --eval").arg(script).read().is_some()
}

/// Lists what is missing. At a terminal, fails unless the user agrees to install it.
pub fn announce(needs: impl Iterator<Item = Need>) -> Result<()> {
    let mut seen = Vec::new();
    let mut missing = Vec::new();
    for need in needs {
        if !seen.contains(&need) {
            seen.push(need);
            missing.extend(need.missing());
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("These stages will install:\n  - {}", missing.join("\n  - "));
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(());
    }
    eprint!("Go on? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let agrees = ["y", "yes"].contains(&answer.trim().to_lowercase().as_str());
    ensure!(agrees, "nothing was installed; `cargo test` runs the engine's tests, which need none of these");
    Ok(())
}
