use anyhow::Result;

use crate::context::app::App;
use crate::context::view;
use crate::front::console::Console;
use crate::ops::change;

/// Bring back a memory that was forgotten or replaced
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sayonce restore 7k2m9x4q1b8d")]
pub struct Args {
    /// `sayonce list --retired` shows the ids
    id: String,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let restored = change::restore(app, &self.id)?;
        let did = if restored.was_retired { "Restored:" } else { "It was not retired:" };
        let lines = [vec![did.into()], console.memory_lines([&restored.memory]), restored.notes()].concat();
        console.emit(|| view::memory(&restored.memory), || lines);
        Ok(())
    }
}
