use anyhow::Result;
use sayonce_text::words::one_line;
use serde_json::json;

use crate::context::app::App;
use crate::front::console::Console;
use crate::ops::sharing::{self, Sharing};
use crate::system::home;

/// Write memories into the repository's .sayonce/ folder, for your team
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce share 7k2m9x4q1b8d\n  sayonce share --to AGENTS.md")]
pub struct Args {
    #[arg(value_name = "ID", required_unless_present = "to")]
    ids: Vec<String>,
    /// Also list all shared memories in a marked section of this file, for teammates without sayonce
    #[arg(long, value_name = "FILE")]
    to: Option<String>,
}

fn lines(sharing: &Sharing) -> Vec<String> {
    let mut lines = Vec::new();
    for written in &sharing.written {
        lines.push(format!("Wrote {}", written.file));
        lines
            .extend(written.outdates.iter().map(|file| format!("{file} holds a memory that was replaced; delete it.")));
    }
    lines.extend(sharing.sections.iter().map(|file| format!("Wrote the team's section in {file}")));
    for file in &sharing.stale_sections {
        lines
            .push(format!("{file} was left as it is, since shared files wait or cannot be read; see `sayonce trust`."));
    }
    lines.push(if lines.is_empty() {
        "It is up to date.".into()
    } else {
        "Commit as usual. Your team accepts shared memories with `sayonce trust --enforce`.".into()
    });
    lines.iter().map(|line| one_line(line)).collect()
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let to = self.to.map(|file| home::absolute(app.host(), &file)).transpose()?;
        let sharing = sharing::share(app, &self.ids, to.as_deref())?;
        console.emit(|| json!({ "shared": sharing.written, "sections": sharing.sections }), || lines(&sharing));
        Ok(())
    }
}
