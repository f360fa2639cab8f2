//! Measures the built executable from outside, beside SQLite's FTS5. docs/benchmarks.md has the method.

mod data;
mod fts5;
mod generated;
mod graphs;
mod locomo;
mod product;
mod quality;
mod speed;

use anyhow::Result;

use crate::package;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    figure: Option<Figure>,
    /// Measure this executable, or this .js file under Node, instead of a fresh release build
    #[arg(long, global = true, value_name = "FILE")]
    executable: Option<std::path::PathBuf>,
}

#[derive(clap::Subcommand)]
enum Figure {
    /// Time hooks and commands on generated memories (the default)
    Speed(speed::Args),
    /// Grade recall and injection on labelled data
    Quality(quality::Args),
    /// Compare HNSW with flat search in the MCP server
    Graphs(graphs::Args),
}

pub fn run(args: Args) -> Result<()> {
    let executable = match args.executable {
        Some(executable) => executable,
        None => {
            package::executable(&package::ExecutableArgs::default())?;
            let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
            std::path::Path::new(&target).join(format!("release/sayonce{}", std::env::consts::EXE_SUFFIX))
        }
    };
    let executable = &std::path::absolute(executable)?;
    match args.figure.unwrap_or_else(|| Figure::Speed(speed::Args::default())) {
        Figure::Speed(args) => speed::run(executable, &args),
        Figure::Quality(args) => quality::run(executable, &args),
        Figure::Graphs(args) => graphs::run(executable, &args),
    }
}

/// Samples under their labels, in the order in which the labels first came.
#[derive(Default)]
struct Samples(Vec<(String, Vec<f64>)>);

impl Samples {
    fn add(&mut self, label: &str, sample: f64) {
        match self.0.iter_mut().find(|(known, _)| known == label) {
            Some((_, samples)) => samples.push(sample),
            None => self.0.push((label.to_owned(), vec![sample])),
        }
    }

    fn print_times(mut self) {
        println!("{:44} {:>9} {:>9}", "ms", "median", "p95");
        for (label, times) in &mut self.0 {
            times.sort_by(f64::total_cmp);
            println!("{label:44} {:9.2} {:9.2}", times[times.len() / 2], times[times.len() * 95 / 100]);
        }
    }

    fn print_shares(mut self) {
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
        println!("{:44} {:>9} {:>9}", "", "%", "queries");
        for (label, shares) in &self.0 {
            println!("{label:44} {:9.1} {:9}", 100.0 * shares.iter().sum::<f64>() / shares.len() as f64, shares.len());
        }
    }
}

/// What `work` gives, and how many milliseconds it took.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let started = std::time::Instant::now();
    Ok((work()?, started.elapsed().as_secs_f64() * 1000.0))
}
