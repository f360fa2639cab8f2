use anyhow::Result;
use serde_json::json;

use crate::context::app::App;
use crate::front::cli::selection::SelectionArgs;
use crate::front::console::Console;
use crate::front::history;
use crate::ops::find::{self, Hit, Reach};
use crate::system::reporter::Reporter;

/// Search the memories and the history
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce recall \"why is the cache in process memory?\"
  sayonce recall \"what did we do last Tuesday?\"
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
    /// Search every project, and name each result's
    #[arg(long)]
    all_projects: bool,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let reach = if self.all_projects { Reach::AllProjects } else { Reach::ThisProject };
        let results = find::search(app, &self.query.join(" "), &self.selection.into(), self.limit, reach)?;
        let describe = |hit: &Hit| {
            let explanation = self.explain.then(|| console.explanation_line(&hit.found));
            history::hit(console, hit).into_iter().chain(explanation)
        };
        console.emit(
            || json!({ "results": results.iter().map(|it| it.to_json(self.explain)).collect::<Vec<_>>() }),
            || results.iter().flat_map(describe).collect(),
        );
        if results.is_empty() && !console.is_json {
            console.remark("No memory matches.");
        }
        Ok(())
    }
}
