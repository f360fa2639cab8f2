//! Reads what other files and tools hold.
//!
//! Invariant: a source is only read. What is not taken from it is reported, and a second run adds nothing.

mod backup;
mod claude_mem;
mod database;
mod feedback_memory;
mod fields;
mod formats;
mod json_lines;
mod json_rows;
mod markdown;
mod mcp_memory;
mod pmb;
mod recurring;
mod routes;
mod run;
mod sources;
mod tally;
mod transcripts;

use anyhow::{Context, Result, bail};

pub use self::formats::{FORMATS, Format, format_named};
pub use self::markdown::{follow_files, instruction_files, passed_over_by};
pub use self::routes::Mapping;
use self::routes::Routes;
pub use self::run::Run;
pub use self::sources::Sample;
pub use self::tally::Tally;
use crate::context::app::App;
use crate::system::reporter::Reporter;

#[derive(Default)]
pub struct Request {
    /// Without one, the format's usual places are read.
    pub path: Option<String>,
    pub format: Option<&'static Format>,
    pub mappings: Vec<Mapping>,
    pub is_dry_run: bool,
}

pub fn run(app: &App, reporter: &dyn Reporter, request: Request) -> Result<Tally> {
    let (format, files) = sources::choose(app, request.path.as_deref(), request.format)?;
    read(app, reporter, request, format, &files)
}

/// Imports files that `instruction_files` found.
pub fn run_on_instructions(app: &App, reporter: &dyn Reporter, files: &[String]) -> Result<Tally> {
    read(app, reporter, Request::default(), format_named("markdown").context("no format reads them")?, files)
}

fn read(app: &App, reporter: &dyn Reporter, request: Request, format: &Format, files: &[String]) -> Result<Tally> {
    let routes = Routes::new(app, request.mappings, request.path.is_some())?;
    let mut run = Run::new(app, reporter, routes, Tally::new(format.name, request.is_dry_run), files.len());
    (format.read)(&mut run, files)?;
    for name in run.routes.unused() {
        run.warn(format!("--map {name} matches nothing in the source"));
    }
    if run.tally.is_empty() {
        let source = request.path.unwrap_or_else(|| files.join(", "));
        let source = if files.len() > 1 { format!("{} files", files.len()) } else { source };
        let cause = if run.tally.skipped > 0 { "the lines above say why" } else { "it holds no memories" };
        bail!("nothing could be read from {source} as {}: {cause}", format.name);
    }
    Ok(run.tally)
}
