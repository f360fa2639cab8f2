use anyhow::Result;
use sayonce_memory::shelf::Effort;
use sayonce_memory::shelf::keys::Key;
use sayonce_search::VectorSearch;
use sayonce_text::words::count;
use serde_json::json;

use crate::context::app::App;
use crate::context::{background, project};
use crate::features::vectors;
use crate::front::console::Console;
use crate::ops::upkeep;
use crate::system::faults;
use crate::system::reporter::Reporter;

/// Bring every index up to date now; this is never required
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sayonce index")]
pub struct Args {
    /// Also build HNSW graphs for very large indexes, which takes minutes and speeds up the MCP server's recall
    #[arg(long)]
    graphs: bool,
    /// Started by a hook: nobody is watching, and it must end by itself
    #[arg(long, hide = true)]
    detached: bool,
}

fn index(app: &App, console: &Console) -> Result<usize> {
    let mut shelves = app.home.shelves()?;
    let mut memories = 0;
    // If time runs out, it should be on other projects.
    shelves.sort_by_key(|shelf| app.store.shelves().iter().all(|own| own.folder != shelf.folder));
    for (at, shelf) in shelves.iter().enumerate() {
        console.announce(&format!("Indexing {} of {}…", at + 1, shelves.len()));
        shelf.upkeep(Effort::Full)?;
        memories += shelf.read(|snapshot| snapshot.count(&Key::Live))?;
    }
    project::adopt_histories(&app.home)?;
    for shelf in app.home.history_shelves()? {
        console.announce("Indexing history…");
        shelf.upkeep(Effort::Full)?;
    }
    upkeep::trim_histories(&app.home)?;
    vectors::fill_all(app, console)?;
    Ok(memories)
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        if self.detached {
            app.host().exit_after(background::TIME_LIMIT_MS);
            return index(app, console)
                .map(drop)
                .inspect_err(|error| faults::note(&app.home, "index", &format!("{error:#}")));
        }
        let memories = index(app, console)?;
        let choice = app.store.vector_search;
        if self.graphs || choice == VectorSearch::Hnsw {
            for shelf in app.store.shelves() {
                shelf.refresh();
                shelf
                    .build_graphs(choice, |size| console.announce(&format!("Building a graph of {size} memories…")))?;
            }
        }
        let line = format!("The index is up to date, with {}.", count(memories, "memory", "memories"));
        console.emit(|| json!({ "memories": memories }), || vec![line]);
        Ok(())
    }
}
