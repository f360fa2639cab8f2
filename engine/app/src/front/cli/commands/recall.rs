use anyhow::Result;
use sayonce_memory::store::recall::Found;
use serde_json::json;

use crate::context::app::App;
use crate::context::view;
use crate::front::cli::selection::SelectionArgs;
use crate::front::console::Console;
use crate::ops::find;
use crate::system::reporter::Reporter;

/// Search the memories
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce recall \"why is the cache in process memory?\"
  sayonce recall pricing --kind decision --since \"last week\" --explain")]
pub struct Args {
    /// Any words; nothing in them is syntax
    #[arg(required = true)]
    query: Vec<String>,
    /// The most results
    #[arg(long, short = 'n', default_value_t = 10, value_name = "N")]
    limit: usize,
    /// Show each signal's part in the ranking
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let results = find::recall(app, &self.query.join(" "), &self.selection.into(), self.limit)?;
        let describe = |found: &Found| {
            let explanation = self.explain.then(|| console.explanation_line(found));
            [console.memory_line(&found.memory, &found.caveats)].into_iter().chain(explanation)
        };
        console.emit(
            || json!({ "results": results.iter().map(|it| view::found(it, self.explain)).collect::<Vec<_>>() }),
            || results.iter().flat_map(describe).collect(),
        );
        if results.is_empty() && !console.is_json {
            console.remark("No memory matches.");
        }
        Ok(())
    }
}
