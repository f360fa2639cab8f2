use anyhow::{Result, bail};
use sayonce_memory::record::id::Id;
use sayonce_memory::store::shared::Acceptance;
use sayonce_text::redact::printable;
use sayonce_text::words::{count, one_line};
use serde_json::{Value, json};

use crate::context::app::App;
use crate::features::team::{self, Folder, Shared};
use crate::front::console::{Console, Style};
use crate::ops::rules::State;
use crate::ops::sharing;
use crate::system::reporter::Reporter;

/// Show the repository's new and changed shared memories, and accept them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sayonce trust\n  sayonce trust --enforce\n  sayonce trust --decline 7k2m9x4q1b8d\n  sayonce trust --always --yes"
)]
pub struct Args {
    /// Also accept whatever this repository shares from now on
    #[arg(long)]
    always: bool,
    /// Also let their checks stop tool calls, with those of the memories that you accepted earlier
    #[arg(long)]
    enforce: bool,
    /// Take nothing from this shared memory, and stop asking; may be repeated
    #[arg(long, value_name = "ID|FILE", conflicts_with_all = ["always", "enforce", "dry_run"])]
    decline: Vec<String>,
    /// Show what is waiting, and accept nothing
    #[arg(long)]
    dry_run: bool,
    /// Accept without asking
    #[arg(long, short)]
    yes: bool,
}

/// Whole, since any part of it may reach the agent.
fn lines(console: &Console, shared: &Shared) -> Vec<String> {
    let offer = &shared.offer;
    let before = offer.memory();
    let state = match offer.acceptance {
        Acceptance::New => "new",
        Acceptance::Changed => "changed",
        Acceptance::Accepted | Acceptance::Declined => "accepted",
    };
    // What gets armed is the memory as it is here, which the user may have edited.
    let content = before.as_deref().filter(|own| own.shared.as_ref() == Some(&offer.version)).unwrap_or(&offer.content);
    let mut lines = vec![console.paint(Style::Bold, format!("{} ({state})", one_line(&shared.path)))];
    lines
        .extend(printable(&shared.text(&console.zone)).lines().map(|line| format!("  | {line}").trim_end().to_owned()));
    if offer.is_waiting() {
        lines.extend(before.as_ref().map(|it| console.paint(Style::Dim, format!("  It was: {}", it.sentence()))));
    }
    lines.extend(content.effective_check().map(|check| format!("  Check: {}.", one_line(&check.describe()))));
    lines.push(String::new());
    lines
}

fn versions(files: &[&Shared]) -> Vec<Id> {
    files.iter().map(|shared| shared.offer.version.clone()).collect()
}

fn decline(app: &App, console: &Console, folder: &Folder, names: &[String]) -> Result<()> {
    let versions = names.iter().map(|name| sharing::version_of(folder, name)).collect::<Result<Vec<_>>>()?;
    let declined = sharing::decline(app, &versions)?;
    let line = |shared: &Shared| match shared.offer.acceptance {
        Acceptance::Changed => format!("Declined the change to {}; it stays as you had it.", one_line(&shared.path)),
        _ => format!("Declined {}. Undo: sayonce restore {}", one_line(&shared.path), shared.offer.id),
    };
    let mut lines: Vec<_> = declined.iter().map(line).collect();
    if lines.is_empty() {
        lines.push("It was declined already.".into());
    }
    console.emit(|| json!({ "declined": Value::from_iter(declined.iter().map(Shared::to_json)) }), || lines);
    Ok(())
}

impl Args {
    fn is_agreed(&self, console: &Console, waiting: usize, unarmed: usize) -> Result<bool> {
        let these = count(waiting, "shared memory", "shared memories");
        let mut parts = Vec::new();
        if self.always {
            parts.push(format!("Give your agent {these}, and all that this repository shares from now on?"));
        } else if waiting > 0 {
            parts.push(format!("Give your agent {these}?"));
        }
        if unarmed > 0 {
            parts.push(format!("Let {} stop its tool calls?", count(unarmed, "check", "checks")));
        }
        if parts.is_empty() || self.yes {
            return Ok(!parts.is_empty());
        }
        let question = parts.join(" ");
        match console.confirm(&question) {
            Some(answer) => Ok(answer),
            None => bail!("{question} Nothing was accepted; add --yes to accept, or --dry-run to look first"),
        }
    }

    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let folder = sharing::offered(app)?;
        if !self.decline.is_empty() {
            return decline(app, console, &folder, &self.decline);
        }
        let mut waiting: Vec<_> = folder.waiting().collect();
        let unarmed = if self.enforce { sharing::unarmed(&folder) } else { Vec::new() };
        folder.problems.iter().for_each(|problem| console.remark(&format!("warning: {problem}")));
        if !console.is_json {
            let shown = waiting.iter().chain(unarmed.iter().filter(|shared| !shared.offer.is_waiting()));
            console.lines(shown.flat_map(|shared| lines(console, shared)).collect());
        }
        let is_agreed = !self.dry_run && self.is_agreed(console, waiting.len(), unarmed.len())?;
        let agreed = if is_agreed { versions(&waiting) } else { Vec::new() };
        let accepted = if self.dry_run { Vec::new() } else { sharing::trust(app, &agreed, is_agreed && self.always)? };
        let rules = if is_agreed && self.enforce { sharing::enforce(app, &versions(&unarmed))? } else { Vec::new() };
        let enforced: Vec<_> = rules.iter().filter(|it| it.state == State::Enforced).map(|it| &it.memory.id).collect();
        waiting.retain(|shared| accepted.iter().all(|it| it.id != shared.id));
        let is_trusted = team::is_trusted(app) || (is_agreed && self.always);

        let mut notes = vec![match (accepted.len(), waiting.len()) {
            (0, 0) => "No shared memory is waiting.".to_owned(),
            (0, left) => format!("{} waiting.", count(left, "shared memory is", "shared memories are")),
            (taken, _) => format!("Accepted {}.", count(taken, "shared memory", "shared memories")),
        }];
        if !self.enforce && accepted.iter().any(|it| it.offer.content.effective_check().is_some()) {
            notes.push("Their checks only score. `sayonce trust --enforce` lets them stop tool calls.".into());
        }
        notes.extend(sharing::notes(app, &accepted, &rules)?);
        if is_trusted {
            notes.push("This repository is trusted. Undo: sayonce config set team.trusted false --project".into());
        }
        let value = || {
            json!({
                "accepted": Value::from_iter(accepted.iter().map(Shared::to_json)),
                "waiting": Value::from_iter(waiting.iter().map(|shared| shared.to_json())),
                "problems": folder.problems,
                "always": is_trusted,
                "enforced": enforced,
            })
        };
        console.emit(value, || notes);
        Ok(())
    }
}
