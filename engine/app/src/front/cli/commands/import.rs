use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::context::app::App;
use crate::features::import::{self, FORMATS, Mapping, Request};
use crate::front::console::Console;

/// Bring memories in from a file, from another tool or from past sessions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce import memories.jsonl
  sayonce import --from claude-code
  sayonce import CLAUDE.md --dry-run
  sayonce import --from claude-mem --map shop=~/code/shop")]
pub struct Args {
    /// A file or folder, or - for standard input [default: where the --from tool keeps its data]
    #[arg(required_unless_present = "from")]
    path: Option<String>,
    /// The format [default: told from the content]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = format_names())]
    from: Option<String>,
    /// Send what the source files under NAME, a project or an old folder, to the project at PATH
    #[arg(long, value_name = "NAME=PATH")]
    map: Vec<Mapping>,
    /// Say what would be added, and add nothing
    #[arg(long)]
    dry_run: bool,
}

fn format_names() -> PossibleValuesParser {
    PossibleValuesParser::new(FORMATS.iter().map(|format| PossibleValue::new(format.name).help(format.help)))
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let format = self.from.as_deref().and_then(import::format_named);
        let request = Request { path: self.path, format, mappings: self.map, is_dry_run: self.dry_run };
        let tally = import::run(app, console, request)?;
        console.emit(|| &tally, || tally.lines());
        Ok(())
    }
}
