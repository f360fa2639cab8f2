use anyhow::Result;

use crate::context::app::App;
use crate::front::console::Console;
use crate::front::history;
use crate::ops::selection::Selection;
use crate::ops::timeline::{USUAL_TURNS, timeline};
use crate::system::reporter::Reporter;

/// Show what was done, by day and session
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce timeline --since monday
  sayonce timeline --since \"last week\" --until \"last week\"")]
pub struct Args {
    /// Only from this date on: 2026-03-04, yesterday, monday, 3d, "last week"
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only up to the end of this date
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// The most turns; the newest are shown
    #[arg(long, short = 'n', default_value_t = USUAL_TURNS, value_name = "N")]
    limit: usize,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let selection = Selection { since: self.since, until: self.until, ..Selection::default() };
        let timeline = timeline(app, &selection, self.limit)?;
        console.emit(|| timeline.to_json(), || history::timeline(console, &timeline));
        if timeline.days.is_empty() && !timeline.is_cut && !console.is_json {
            console.remark("No turn is on record for that time.");
        }
        Ok(())
    }
}
