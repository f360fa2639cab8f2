use anyhow::{Result, bail};
use sayonce_memory::store::{PurgePlan, Writer};
use sayonce_text::words::count;
use serde_json::json;

use crate::context::app::App;
use crate::context::view;
use crate::front::cli::selection::SelectionArgs;
use crate::front::console::Console;
use crate::ops::removal::{self, Target, losing_evidence};
use crate::system::reporter::Reporter;

const PREVIEWED: usize = 30;

/// Retire memories, or erase them for good
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce forget 7k2m9x4q1b8d
  sayonce forget --kind episode --until 2026-01-31 --dry-run
  sayonce forget --query client-zeta --purge --yes")]
pub struct Args {
    #[arg(value_name = "ID", conflicts_with_all = ["query", "kinds", "file", "scope", "since", "until"])]
    ids: Vec<String>,
    /// Select the memories that hold all of these words
    #[arg(long)]
    query: Option<String>,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Erase their bytes, history included; this cannot be undone
    #[arg(long)]
    purge: bool,
    /// Show what would go, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Go ahead without asking
    #[arg(long, short)]
    yes: bool,
}

/// Shows what is about to go and asks, unless `yes`. False if the user declined.
pub fn agree(console: &Console, preview: Vec<String>, question: &str, yes: bool) -> Result<bool> {
    if yes {
        return Ok(true);
    }
    if !console.is_json {
        let more = preview.len().saturating_sub(PREVIEWED);
        let more = (more > 0).then(|| format!("… and {more} more; --dry-run lists them all"));
        console.lines(preview.into_iter().take(PREVIEWED).chain(more).collect());
    }
    match console.confirm(question) {
        Some(answer) => Ok(answer),
        None => bail!("{question} Nothing was changed; add --yes to go ahead, or --dry-run to look first"),
    }
}

impl Args {
    fn target(&self) -> Target {
        if self.ids.is_empty() {
            return Target::Matching { query: self.query.clone(), selection: self.selection.clone().into() };
        }
        Target::Ids(self.ids.clone())
    }

    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        if self.purge { self.erase(app, console) } else { self.retire(app, console) }
    }

    fn retire(&self, app: &App, console: &Console) -> Result<()> {
        let memories = self.target().memories(app)?;
        let these = count(memories.len(), "memory", "memories");
        let preview = console.memory_lines(&memories);
        if self.dry_run || memories.is_empty() {
            let value = || json!({ "selected": view::memories(&memories), "forgotten": [] });
            console.emit(value, || [preview, vec![would_go(memories.len())]].concat());
            return Ok(());
        }
        if !agree(console, preview, &format!("Forget {these}?"), self.yes || !self.ids.is_empty())? {
            console.remark("Nothing was changed.");
            return Ok(());
        }
        let memories = removal::forget(app, memories, Writer::User)?;
        let ids = view::ids(&memories);
        let undoing = match &ids[..] {
            [id] => format!("Undo: sayonce restore {id}"),
            _ => "`sayonce list --retired` has them.".into(),
        };
        console.emit(|| json!({ "forgotten": ids }), || vec![format!("Forgot {these}. {undoing}")]);
        Ok(())
    }

    fn erase(&self, app: &App, console: &Console) -> Result<()> {
        let has_topic = self.query.is_some();
        let plan = removal::plan_purge(app, &self.target())?;
        let lines = app.store.lines_blanked_by(&plan)?;
        let going = plan.erased().count();
        let preview = preview_lines(console, &plan);
        if self.dry_run || (going == 0 && !has_topic) {
            let closing = [would_go(going)].into_iter().chain(blanking(&plan, lines));
            console.emit(|| removal::plan_json(&plan, lines), || preview.into_iter().chain(closing).collect());
            return Ok(());
        }
        let these = count(going, "memory", "memories");
        let these = if has_topic { format!("{these}, and those words in the journals") } else { these };
        let question = blanking(&plan, lines).into_iter().chain([format!("Erase {these} for good?")]);
        let is_meant = !self.ids.is_empty() && !console.is_interactive();
        if !agree(console, preview, &Vec::from_iter(question).join(" "), self.yes || is_meant)? {
            console.remark("Nothing was changed.");
            return Ok(());
        }
        let mut notes = removal::purge(app, &plan)?;
        if has_topic && app.home.project_keys()?.iter().any(|key| *key != app.project.key) {
            notes.push("Other projects were not searched; `sayonce project list` shows where to repeat this.".into());
        }
        let value = || json!({ "forgotten": view::ids(plan.erased()), "purged": true, "notes": notes });
        console.emit(value, || [vec![format!("Erased {these}.")], notes.clone()].concat());
        Ok(())
    }
}

fn would_go(number: usize) -> String {
    if number == 0 { "No memory matches.".into() } else { format!("{} would go.", count(number, "memory", "memories")) }
}

fn preview_lines(console: &Console, plan: &PurgePlan) -> Vec<String> {
    let mut lines = console.memory_lines(&plan.chosen);
    for (heading, memories) in [
        ("Automatic notes that quote it, and go too:", console.memory_lines(&plan.erased_too)),
        ("These stay, and lose the evidence for verdicts that quotes it:", console.memory_lines(losing_evidence(plan))),
        ("These quote it, and stay as they are:", console.memory_lines(&plan.still_quoting)),
    ] {
        if !memories.is_empty() {
            lines.push(heading.to_owned());
        }
        lines.extend(memories);
    }
    lines
}

fn blanking(plan: &PurgePlan, journal_lines: usize) -> Option<String> {
    let verdicts: usize = plan.evidence.iter().map(|evidence| evidence.showings.len()).sum();
    let mut parts = Vec::new();
    if journal_lines > 0 {
        parts.push(format!("{} in the journals", count(journal_lines, "line", "lines")));
    }
    if verdicts > 0 {
        parts.push(format!("the evidence for {}", count(verdicts, "verdict", "verdicts")));
    }
    (!parts.is_empty()).then(|| format!("This blanks {}.", parts.join(" and ")))
}
