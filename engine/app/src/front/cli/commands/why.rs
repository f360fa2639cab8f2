use anyhow::Result;

use crate::context::app::App;
use crate::front::console::Console;
use crate::front::history;
use crate::ops::why::{USUAL_COMMITS, why};

/// Show the requests, decisions and commits behind a file or a line
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce why src/cache.ts\n  sayonce why src/cache.ts:42")]
pub struct Args {
    #[arg(value_name = "PATH[:LINE]")]
    place: String,
    /// The most commits
    #[arg(long, short = 'n', default_value_t = USUAL_COMMITS, value_name = "N")]
    limit: usize,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let why = why(app, &self.place, self.limit)?;
        console.emit(|| why.to_json(), || history::why(console, &why));
        Ok(())
    }
}
