//! Builds, checks and measures sayonce: `cargo xtask --help`.

mod bench;
mod component;
mod needs;
mod package;
mod shell;
mod suite;
mod toolchain;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every check and test, first listing what they need to install
    Test(suite::Args),
    /// Measure speed and quality, beside SQLite's FTS5
    Bench(bench::Args),
    /// Build the npm package's files into dist/
    Package(package::Args),
    /// Build the executable as it is released, into target/release
    Executable(package::ExecutableArgs),
    /// Build the WebAssembly component and its wasmtime embedding, in wit/target
    Component,
    /// Build the VS Code extension into target/sayonce.vsix
    Vsix(package::Args),
}

fn main() -> anyhow::Result<()> {
    std::env::set_current_dir(shell::root())?;
    match Task::parse() {
        Task::Test(args) => suite::run(&args),
        Task::Bench(args) => bench::run(args),
        Task::Package(args) => package::run(&args),
        Task::Executable(args) => package::executable(&args),
        Task::Component => component::build(),
        Task::Vsix(args) => package::run(&args).and_then(|()| package::extension()),
    }
}
