use anyhow::Result;
use sayonce_memory::shelf::keys::Key;
use serde_json::json;

use crate::context::app::App;
use crate::context::view;
use crate::front::console::Console;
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
    selection: Selection,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let is_screen = !console.is_json && app.host().is_terminal(Stream::Output);
        let limit = self.limit.unwrap_or(if is_screen { SCREENFUL } else { usize::MAX });
        let (kinds, filter, reach) = (&self.selection.kinds, self.selection.filter(app)?, limit.saturating_add(1));
        let mut memories = match self.retired {
            true => app.store.newest_where(&Key::Retired, reach, |memory| filter.accepts(kinds, memory))?,
            false => app.store.list(kinds, &filter, reach)?,
        };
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
            let is_filtered = self.retired || self.selection != Selection::default();
            console.remark(if is_filtered {
                "No memory matches."
            } else {
                "No memories yet. Add one with `sayonce remember`."
            });
        }
        Ok(())
    }
}
