use anyhow::Result;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::review::Clutter;
use sayonce_text::words::{count, one_line};
use serde_json::json;

use super::forget::agree;
use crate::context::app::App;
use crate::front::console::{Console, Style};
use crate::ops::review::{self, clutter_json};

/// Merge duplicates and retire stale automatic memories, after a preview; what you wrote or pinned stays
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce cleanup\n  sayonce cleanup --yes")]
pub struct Args {
    /// Show what would go, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Go ahead without asking
    #[arg(long, short)]
    yes: bool,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let clutter = review::clutter(app)?;
        let these = count(clutter.len(), "memory", "memories");
        let line = |(memory, why): &(Memory, Clutter)| {
            let why = console.paint(Style::Dim, format!("    {}", one_line(&why.to_string())));
            format!("{}\n{why}", console.memory_line(memory, &Default::default()))
        };
        let preview = || clutter.iter().map(line).collect::<Vec<_>>();
        let value =
            |is_done| json!({ "memories": clutter.iter().map(clutter_json).collect::<Vec<_>>(), "retired": is_done });
        if clutter.is_empty() {
            console.emit(|| value(false), || vec!["There is nothing to clean up.".into()]);
        } else if self.dry_run || !(self.yes || console.is_interactive()) {
            let closing = format!("{these} would be retired; `sayonce cleanup --yes` does it.");
            console.emit(|| value(false), || [preview(), vec![closing]].concat());
        } else if agree(console, preview(), &format!("Retire {these}?"), self.yes)? {
            review::cleanup(app, &clutter)?;
            console.emit(|| value(true), || vec![format!("Retired {these}. `sayonce restore ID` brings one back.")]);
        }
        Ok(())
    }
}
