use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use sayonce_memory::record::id::Id;
use sayonce_text::words::{count, one_line};
use serde_json::json;

use crate::context::app::App;
use crate::features::sync;
use crate::front::console::Console;
use crate::system::reporter::Reporter;

/// Exchange memories with your other machines, through a git repository
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce sync git@example.com:me/memory.git
  sayonce sync
  sayonce config set sync.automatic true
  sayonce config set sync.project false --project")]
pub struct Args {
    /// A private repository's address or folder; it is remembered for the next time
    remote: Option<String>,
    /// Started by a hook: nobody is watching, and it must end by itself
    #[arg(long, hide = true)]
    detached: bool,
}

const HISTORY_NOTE: &str = "What you purged is gone from the remote's latest files, but its git history still holds \
                            it. To be rid of that, sync to a new repository and delete the old one.";

const PROBLEMS_SHOWN: usize = 20;

fn notes(outcome: &sync::Outcome) -> Vec<String> {
    let listed = |ids: &BTreeSet<Id>| Vec::from_iter(ids.iter().map(Id::as_str)).join(", ");
    let erased = &outcome.received.erased;
    let quoting = &outcome.received.still_quoting - erased;
    let mut notes = Vec::from_iter(outcome.has_purged_remote.then(|| HISTORY_NOTE.to_owned()));
    if !erased.is_empty() {
        notes.push(format!("Erased here, as purged on another machine: {}.", listed(erased)));
    }
    if !quoting.is_empty() {
        let mend = "`sayonce forget ID --purge` erases one";
        notes.push(format!("These memories still quote what was purged: {}. {mend}.", listed(&quoting)));
    }
    notes
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        if self.detached {
            return sync::automatic::run(app);
        }
        console.announce("Syncing… ");
        let outcome = sync::sync(app, self.remote.as_deref())?;
        let remote = &outcome.remote;
        let left_out = Vec::from_iter(outcome.left_out.iter().map(|it| one_line(it)));
        let received = outcome.received.changed.len();
        let sent = outcome.sent.len();
        let notes = notes(&outcome);
        let lines = || {
            let summary =
                format!("Synced with {remote}: received {}, sent {sent}.", count(received, "memory", "memories"));
            let left_out = (!left_out.is_empty()).then(|| format!("Left out: {}.", left_out.join(", ")));
            [summary].into_iter().chain(left_out).chain(notes.clone()).collect()
        };
        let value =
            || json!({ "remote": remote, "received": received, "sent": sent, "left_out": left_out, "notes": notes });
        console.emit(value, lines);
        let mut problems = Vec::from_iter(outcome.problems.iter().take(PROBLEMS_SHOWN).map(|it| one_line(it)));
        let more = outcome.problems.len() - problems.len();
        problems.extend((more > 0).then(|| format!("… and {more} more")));
        ensure!(problems.is_empty(), "all else was synced, but:\n  {}", problems.join("\n  "));
        Ok(())
    }
}
