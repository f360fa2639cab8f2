use anyhow::Result;
use sayonce_search::Direction;
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::view;
use crate::features::backup::complete::Backup;
use crate::features::backup::{self, markdown};
use crate::front::console::Console;
use crate::ops::selection;
use crate::system::json;

const LINES_A_WRITE: usize = 1000;

/// Write the live memories of this project and the user, oldest first, or a backup of everything
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce export > memories.jsonl
  sayonce export --format markdown --as-of 2026-03-04
  sayonce export --all > backup.jsonl")]
pub struct Args {
    /// JSON Lines for programs, or Markdown for people
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Jsonl)]
    format: Format,
    /// Every project, with history and verdicts, as JSON Lines that `sayonce import` restores
    #[arg(long)]
    all: bool,
    /// The memory as it stood at the end of this date, or at this time
    #[arg(long, value_name = "DATE")]
    as_of: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Jsonl,
    #[value(alias = "md")]
    Markdown,
}

fn write_lines(console: &Console, mut lines: impl Iterator<Item = Value>) {
    let chunks = std::iter::repeat_with(|| lines.by_ref().take(LINES_A_WRITE).map(|it| json::line(&it)).collect());
    chunks.take_while(|chunk: &String| !chunk.is_empty()).for_each(|chunk| console.write(&chunk));
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let end =
            self.as_of.map(|date| selection::period(app, &date, Direction::Past)).transpose()?.map(|span| span.end);
        if self.all {
            anyhow::ensure!(self.format == Format::Jsonl, "a backup is JSON Lines; leave out --all or --format");
            let backup = Backup::of(&app.home, end)?;
            match console.is_json {
                true => console.write(&json::line(&json!({ "backup": backup.lines().collect::<Value>() }))),
                false => write_lines(console, backup.lines()),
            }
            return Ok(());
        }
        let memories = backup::live_memories(app, end)?;
        let views = memories.iter().map(view::stored);
        let page = || markdown::page(&app.store.zone, app.project.name(), &memories);
        match (self.format, console.is_json) {
            (Format::Jsonl, true) => console.write(&json::line(&json!({ "memories": views.collect::<Value>() }))),
            (Format::Jsonl, false) => write_lines(console, views),
            (Format::Markdown, true) => console.write(&json::line(&json!({ "markdown": page() }))),
            (Format::Markdown, false) => console.write(&page()),
        }
        Ok(())
    }
}
