use anyhow::{Result, bail};
use sayonce_text::redact::printable;
use sayonce_text::words::{count, one_line};
use serde_json::{Value, json};

use crate::context::app::App;
use crate::features::team::{self, Shared};
use crate::front::console::{Console, Style};
use crate::ops::sharing;
use crate::system::reporter::Reporter;

/// Show the repository's new and changed shared memories, and accept them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce trust\n  sayonce trust --dry-run\n  sayonce trust --always --yes")]
pub struct Args {
    /// Also accept whatever this repository shares from now on
    #[arg(long)]
    always: bool,
    /// Show what is waiting, and accept nothing
    #[arg(long)]
    dry_run: bool,
    /// Accept without asking
    #[arg(long, short)]
    yes: bool,
}

/// Whole, since any part of it may reach the agent.
fn lines(console: &Console, shared: &Shared) -> Vec<String> {
    let before = shared.offer.memory();
    let heading = format!("{} ({})", one_line(&shared.path), if before.is_some() { "changed" } else { "new" });
    let mut lines = vec![console.paint(Style::Bold, heading)];
    lines
        .extend(printable(&shared.text(&console.zone)).lines().map(|line| format!("  | {line}").trim_end().to_owned()));
    lines.extend(before.map(|it| console.paint(Style::Dim, format!("  It was: {}", it.sentence()))));
    lines.push(String::new());
    lines
}

impl Args {
    fn is_agreed(&self, console: &Console, waiting: usize) -> Result<bool> {
        let these = count(waiting, "shared memory", "shared memories");
        let question = match self.always {
            true => format!("Give your agent {these}, and all that this repository shares from now on?"),
            false if waiting == 0 => return Ok(false),
            false => format!("Give your agent {these}?"),
        };
        if self.yes {
            return Ok(true);
        }
        match console.confirm(&question) {
            Some(answer) => Ok(answer),
            None => bail!("{question} Nothing was accepted; add --yes to accept, or --dry-run to look first"),
        }
    }

    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let folder = sharing::offered(app)?;
        let mut waiting: Vec<_> = folder.waiting().collect();
        folder.problems.iter().for_each(|problem| console.remark(&format!("warning: {problem}")));
        if !console.is_json {
            console.lines(waiting.iter().flat_map(|shared| lines(console, shared)).collect());
        }
        let is_agreed = !self.dry_run && self.is_agreed(console, waiting.len())?;
        let versions = if is_agreed { waiting.iter().map(|it| it.offer.version.clone()).collect() } else { Vec::new() };
        let accepted =
            if self.dry_run { Vec::new() } else { sharing::trust(app, &versions, is_agreed && self.always)? };
        waiting.retain(|shared| accepted.iter().all(|it| it.id != shared.id));
        let is_trusted = team::is_trusted(app) || (is_agreed && self.always);
        let value = || {
            let accepted: Value = accepted.iter().map(Shared::to_json).collect();
            let waiting: Value = waiting.iter().map(|shared| shared.to_json()).collect();
            json!({ "accepted": accepted, "waiting": waiting, "problems": folder.problems, "always": is_trusted })
        };
        let summary = match (accepted.len(), waiting.len()) {
            (0, 0) => "No shared memory is waiting.".to_owned(),
            (0, left) => format!("{} waiting.", count(left, "shared memory is", "shared memories are")),
            (taken, _) => format!("Accepted {}.", count(taken, "shared memory", "shared memories")),
        };
        let mut notes = vec![summary];
        if accepted.iter().any(|it| it.offer.content.effective_check().is_some()) {
            notes.push("Their checks only score. `sayonce edit ID --confirm` lets one stop tool calls.".into());
        }
        if is_trusted {
            notes.push("This repository is trusted. Undo: sayonce config set team.trusted false --project".into());
        }
        console.emit(value, || notes);
        Ok(())
    }
}
