use anyhow::Result;
use sayonce_text::words::one_line;
use serde_json::json;

use crate::context::app::App;
use crate::front::console::Console;
use crate::ops::sharing;

/// Write memories into the repository's .sayonce/ folder, for your team
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sayonce share 7k2m9x4q1b8d")]
pub struct Args {
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let shared = sharing::share(app, &self.ids)?;
        let lines = || {
            let written = shared.iter().map(|it| format!("Wrote {}", it.file));
            let outdated = shared.iter().filter_map(|it| it.outdates.as_ref());
            let outdated = outdated.map(|file| format!("{file} holds a memory that was replaced; delete it."));
            let next = "Commit as usual. Your team accepts shared memories with `sayonce trust`.".to_owned();
            written.chain(outdated).chain([next]).map(|line| one_line(&line)).collect()
        };
        console.emit(|| json!({ "shared": shared }), lines);
        Ok(())
    }
}
