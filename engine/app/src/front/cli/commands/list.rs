use anyhow::Result;
use serde_json::json;

use crate::context::app::App;
use crate::context::view;
use crate::front::cli::selection::SelectionArgs;
use crate::front::console::Console;
use crate::ops::find;
use crate::ops::selection::Selection;
use crate::system::host::Stream;
use crate::system::reporter::Reporter;

const SCREENFUL: usize = 50;

/// List the memories, newest first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce list --kind rule\n  sayonce list --retired --since yesterday")]
pub struct Args {
    /// The most to list [default: 50 on a terminal, otherwise all]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    /// List the forgotten and replaced ones instead
    #[arg(long)]
    retired: bool,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let is_screen = !console.is_json && app.host().is_terminal(Stream::Output);
        let limit = self.limit.unwrap_or(if is_screen { SCREENFUL } else { usize::MAX });
        let selection = Selection::from(self.selection);
        let list = if self.retired { find::list_retired } else { find::list };
        let mut memories = list(app, &selection, limit.saturating_add(1))?;
        let has_more = memories.len() > limit;
        memories.truncate(limit);
        let listed =
            memories.iter().map(|memory| Ok((memory, app.store.caveats(memory)?))).collect::<Result<Vec<_>>>()?;
        console.emit(
            || json!({ "memories": listed.iter().map(|(it, caveats)| view::with_caveats(it, caveats)).collect::<Vec<_>>() }),
            || listed.iter().map(|(memory, caveats)| console.memory_line(memory, caveats)).collect(),
        );
        if has_more && self.limit.is_none() {
            console.remark("There are more; --limit sets how many are listed.");
        } else if memories.is_empty() && !has_more && !console.is_json {
            let is_filtered = self.retired || selection != Selection::default();
            console.remark(if is_filtered {
                "No memory matches."
            } else {
                "No memories yet. Add one with `sayonce remember`."
            });
        }
        Ok(())
    }
}
