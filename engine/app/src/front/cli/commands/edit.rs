use anyhow::Result;
use sayonce_memory::record::content::{Guard, Kind, Scope};
use sayonce_memory::record::examples;
use sayonce_memory::store::Writer;
use serde_json::Value;

use crate::context::app::App;
use crate::context::view;
use crate::front::cli::choice;
use crate::front::console::Console;
use crate::ops::change::{self, Change};

/// Change a memory: reword, move, pin, confirm or revive it, or close a goal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce edit 7k2m9x4q1b8d --text \"Use pnpm, never npm or yarn\"
  sayonce edit 7k2m9x4q1b8d --kind rule --pin
  sayonce edit 7k2m --scope user
  sayonce edit 7k2m9x4q1b8d --check \"protect prod/**\" --guard block")]
pub struct Args {
    id: String,
    /// New words; the old ones stay in its history
    #[arg(long)]
    text: Option<String>,
    /// Why it is so; "" removes the reason
    #[arg(long)]
    reason: Option<String>,
    #[arg(long, value_parser = choice::<Kind>(Kind::NAMES), ignore_case = true)]
    kind: Option<Kind>,
    /// Move it to this project, or to the user, for every project; it gets a new id
    #[arg(long, value_parser = choice::<Scope>(Scope::NAMES), ignore_case = true)]
    scope: Option<Scope>,
    /// The files that it is about; may be repeated, and "" removes them
    #[arg(long = "file", value_name = "PATH")]
    files: Option<Vec<String>>,
    /// Limit a rule to files that match, from the project's root; may be repeated, and "" removes the limit
    #[arg(long = "path", value_name = "GLOB")]
    paths: Option<Vec<String>>,
    /// The last day on which it holds; "" removes the limit
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// What to enforce; "" goes back to the check that the words imply
    #[arg(long)]
    check: Option<String>,
    /// A call that the check must stop, in place of those it has; may be repeated, and "" removes them
    #[arg(long, value_name = "CALL", value_parser = examples::typed)]
    must_stop: Option<Vec<Value>>,
    /// The same for calls that it must let pass
    #[arg(long, value_name = "CALL", value_parser = examples::typed)]
    must_pass: Option<Vec<Value>>,
    /// What a violation of the check leads to
    #[arg(long, value_parser = choice::<Guard>(Guard::NAMES), ignore_case = true)]
    guard: Option<Guard>,
    /// Put it first when rules do not all fit, and never clean it up
    #[arg(long, conflicts_with = "unpin")]
    pin: bool,
    /// Undo --pin
    #[arg(long)]
    unpin: bool,
    /// Vouch for what was caught, imported or marked stale; it is then injected, and its check guards
    #[arg(long)]
    confirm: bool,
    /// Take the change that an agent has proposed; --confirm declines it
    #[arg(long, conflicts_with = "confirm")]
    accept: bool,
    /// Count its verdicts afresh, so that a dead lesson is injected again
    #[arg(long)]
    revive: bool,
    /// Close a goal
    #[arg(long, conflicts_with = "reopen")]
    done: bool,
    /// Undo --done
    #[arg(long)]
    reopen: bool,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let change = Change {
            text: self.text,
            reason: self.reason,
            kind: self.kind,
            scope: self.scope,
            files: self.files,
            paths: self.paths,
            until: self.until,
            check: self.check,
            must_stop: self.must_stop,
            must_pass: self.must_pass,
            guard: self.guard,
            pinned: switch(self.pin, self.unpin),
            done: switch(self.done, self.reopen),
            confirm: self.confirm,
            accept: self.accept,
            revive: self.revive,
        };
        let edited = change::edit(app, &self.id, change, Writer::User)?;
        let lines =
            || [console.memory_lines([&edited.memory]), edited.notes(app, super::remember::forgetting)].concat();
        console.emit(|| view::memory(&edited.memory), lines);
        Ok(())
    }
}

/// What a pair of opposite flags asks for, if either was given.
fn switch(on: bool, off: bool) -> Option<bool> {
    if on || off { Some(on) } else { None }
}
