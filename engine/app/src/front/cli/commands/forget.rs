use anyhow::{Result, bail};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::{PurgePlan, Writer};
use sayonce_text::words::{count, one_line, shorten};
use serde_json::json;

use crate::context::app::App;
use crate::context::view;
use crate::front::cli::selection::SelectionArgs;
use crate::front::console::{Console, Style};
use crate::ops::removal::{self, Target, losing_evidence};
use crate::system::reporter::Reporter;

const PREVIEWED: usize = 30;
const REQUEST_BYTES: usize = 70;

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
        let these = counted(&memories);
        let preview = lines_of(app, console, &memories);
        if self.dry_run || memories.is_empty() {
            let value = || json!({ "selected": view::memories(&memories), "forgotten": [] });
            console.emit(value, || [preview, vec![would_go(&memories)]].concat());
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
        let going: Vec<_> = plan.erased().cloned().collect();
        let preview = preview_lines(app, console, &plan);
        if self.dry_run || (going.is_empty() && !has_topic) {
            let closing = [would_go(&going)].into_iter().chain(blanking(&plan, lines));
            console.emit(|| removal::plan_json(&plan, lines), || preview.into_iter().chain(closing).collect());
            return Ok(());
        }
        let these = counted(&going);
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

/// As in "2 memories and 1 turn".
fn counted(all: &[Memory]) -> String {
    let turns = all.iter().filter(|it| it.is_turn()).count();
    let memories = count(all.len() - turns, "memory", "memories");
    match turns {
        0 => memories,
        _ if turns == all.len() => count(turns, "turn", "turns"),
        _ => format!("{memories} and {}", count(turns, "turn", "turns")),
    }
}

fn would_go(all: &[Memory]) -> String {
    if all.is_empty() { "No memory matches.".into() } else { format!("{} would go.", counted(all)) }
}

/// Memories as they are listed, and then each turn by its day and the start of its request.
fn lines_of(app: &App, console: &Console, all: &[Memory]) -> Vec<String> {
    let mut lines = console.memory_lines(all.iter().filter(|it| !it.is_turn()));
    lines.extend(all.iter().filter(|it| it.is_turn()).map(|turn| {
        let words = one_line(turn.task.as_ref().unwrap_or(&turn.text));
        let id = console.paint(Style::Cyan, &turn.id);
        format!("{id}  turn of {}: \"{}\"", turn.time.date(&app.store.zone), shorten(&words, REQUEST_BYTES))
    }));
    lines
}

fn preview_lines(app: &App, console: &Console, plan: &PurgePlan) -> Vec<String> {
    let mut lines = lines_of(app, console, &plan.chosen);
    for (heading, memories) in [
        ("Turns and automatic notes that quote it, and go too:", lines_of(app, console, &plan.erased_too)),
        ("These stay, and lose the evidence for verdicts that quotes it:", console.memory_lines(losing_evidence(plan))),
        ("These quote it, and stay as they are:", lines_of(app, console, &plan.still_quoting)),
    ] {
        if !memories.is_empty() {
            lines.push(heading.to_owned());
        }
        lines.extend(memories);
    }
    lines.extend(removal::reach_by_sync(app, plan).map(String::from));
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
