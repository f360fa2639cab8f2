//! Every check and test, in stages. A missing tool fails its stage.

use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;

use crate::needs::{self, Need};
use crate::shell::{self, Run, command};
use crate::{component, package, toolchain};

#[derive(clap::Args)]
pub struct Args {
    /// Run only these
    stages: Vec<Stage>,
}

/// In the order in which they run, the quickest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Stage {
    /// rustfmt, clippy, tsc, ESLint and actionlint, with warnings denied
    Lint,
    /// The Rust tests
    Unit,
    /// The lints and tests of wit/, which take some minutes to build the first time
    Component,
    /// The scenarios, against every host
    Scenarios,
    /// The dashboard in headless Chromium, against every host
    Browser,
    /// The JavaScript library, and what only the Node executable can meet
    Node,
    /// The real minilm and multilingual models, downloaded once (570 MB), against their reference vectors
    Models,
    /// The VS Code extension, installed in code-server and used through Chromium
    Editor,
    /// The real clients against a scripted model; Linux only
    Clients,
    /// Racing and killed writers, full and read-only disks, a terminal, the CI recipes, and a year of use; Linux only
    System,
    /// Each way to install, the tarball's bundles and the release's files; Linux only
    Packaging,
}

impl Stage {
    fn needs(self) -> &'static [Need] {
        use Need::*;
        match self {
            Self::Unit => &[],
            Self::Component => &[WasmRust],
            Self::Lint => &[NpmPackages, WasmRust, Conda(toolchain::ACTIONLINT)],
            Self::Scenarios | Self::Node => &[NpmPackages, WasmRust],
            Self::Browser => &[NpmPackages, WasmRust, Chromium],
            Self::Packaging => &[NpmPackages, WasmRust, Chromium, Clients],
            Self::Models => &[NpmPackages, WasmRust, Models],
            Self::Editor => &[NpmPackages, WasmRust, Chromium, Conda(toolchain::CODE_SERVER)],
            Self::Clients => &[NpmPackages, WasmRust, Clients],
            Self::System => &[
                NpmPackages,
                WasmRust,
                Conda(toolchain::FAKETIME),
                Conda(toolchain::PRE_COMMIT),
                Conda(toolchain::ACTIONLINT),
            ],
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut stages = Stage::value_variants().to_vec();
    stages.retain(|stage| args.stages.is_empty() || args.stages.contains(stage));
    needs::announce(stages.iter().flat_map(|stage| stage.needs()).copied())?;
    for stage in stages {
        if stage.needs().contains(&Need::NpmPackages) {
            toolchain::install_npm_packages()?;
        }
        let started = Instant::now();
        match stage {
            Stage::Lint => lint(),
            Stage::Unit => command("cargo test --locked --workspace").run(),
            Stage::Component => component::check(),
            Stage::Scenarios => component::build().and_then(|()| node_tests("tests/scenarios")?.run()),
            Stage::Browser => {
                toolchain::install_chromium()?;
                node_tests("tests/browser")?.run()
            }
            Stage::Node => node_tests("tests/node")?.run(),
            Stage::Packaging => {
                toolchain::install_chromium()?;
                node_tests("tests/packaging")?.run()
            }
            Stage::Models => models(),
            Stage::Editor => {
                toolchain::install_chromium()?;
                let programs = toolchain::CODE_SERVER.install()?;
                let mut tests = node_tests("tests/editor")?;
                package::extension()?;
                tests.env("SAYONCE_TEST_CODE_SERVER", programs.join("code-server")).run()
            }
            Stage::Clients => node_tests("tests/clients")?.run(),
            Stage::System => {
                let programs = toolchain::FAKETIME.install()?;
                let library = programs.with_file_name("lib/faketime/libfaketime.so.1");
                let mut tests = node_tests("tests/system")?;
                // libfaketime cannot be loaded into a static executable.
                command("cargo build --locked --release --package sayonce").run()?;
                tests
                    .env("SAYONCE_TEST_FAKETIME", library)
                    .env("SAYONCE_TEST_PRE_COMMIT", toolchain::PRE_COMMIT.install()?.join("pre-commit"))
                    .env("SAYONCE_TEST_ACTIONLINT", toolchain::ACTIONLINT.install()?.join("actionlint"))
                    .run()
            }
        }?;
        eprintln!("{stage:?} passed in {} s", started.elapsed().as_secs());
    }
    Ok(())
}

fn lint() -> Result<()> {
    command("cargo fmt --all --check").run()?;
    command("cargo clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    command("cargo fmt --manifest-path fuzz/Cargo.toml --check").run()?;
    command("cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- --deny warnings").run()?;
    // The engine must build where there are no files, no clock and no threads.
    toolchain::wasm_cargo("clippy")?
        .args("--package sayonce-binding --package sayonce-model-binding -- --deny warnings".split(' '))
        .run()?;
    command("npx --no-install tsc --noEmit").run()?;
    command("npx --no-install tsc --project engine/app/src/front/ui/page").run()?;
    command("npx --no-install tsc --project engine/app/src/agents/clients").run()?;
    Command::new(toolchain::ACTIONLINT.install()?.join("actionlint")).run()?;
    command("npx --no-install tsc --project editors/vscode").run()?;
    command("npx --no-install eslint --max-warnings 0 .").run()
}

/// The scenarios fill a hub cache through the product, and the inference crate's tests then read it.
fn models() -> Result<()> {
    let cache = shell::cache().join("huggingface");
    node_tests("tests/models")?.env("SAYONCE_TEST_MODELS", &cache).run()?;
    let mut references = command("cargo test --locked --workspace --test published_models -- --ignored");
    references.env("SAYONCE_TEST_MODELS", &cache).run()
}

/// Builds what people get, and gives the command that runs a folder's `*.test.mjs` against it.
fn node_tests(folder: &str) -> Result<Command> {
    package::executable(&package::ExecutableArgs::default())?;
    package::run(&package::Args::default())?;
    let mut files: Vec<_> = std::fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.to_string_lossy().ends_with(".test.mjs"));
    files.sort();
    let mut node = command("node --test --test-reporter=spec --test-concurrency=2");
    node.args(files).env("SAYONCE_TEST_PROFILE", "release");
    Ok(node)
}
