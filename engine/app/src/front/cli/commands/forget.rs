use anyhow::{Result, bail};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::{PurgePlan, Writer};
use sayonce_text::words::{Topic, count};
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::view;
use crate::front::console::Console;
use crate::ops::selection::Selection;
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
    selection: Selection,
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
    fn selected(&self, app: &App, topic: Option<&Topic>) -> Result<Vec<Memory>> {
        if !self.ids.is_empty() {
            let mut memories = self.ids.iter().map(|id| app.store.get(id)).collect::<Result<Vec<_>, _>>()?;
            memories.sort_by(|a, b| a.id.cmp(&b.id));
            memories.dedup();
            return Ok(memories);
        }
        if topic.is_none() && (self.query.is_some() || self.selection == Selection::default()) {
            bail!("say what to forget: ids, or --query, --kind, --file, --since or --until");
        }
        let filter = self.selection.filter(app)?;
        let mut memories = app.store.list(&self.selection.kinds, &filter, usize::MAX)?;
        if self.purge {
            memories.extend(
                app.store.all(&Key::Retired)?.into_iter().filter(|it| filter.accepts(&self.selection.kinds, it)),
            );
        }
        let Some(topic) = topic else { return Ok(memories) };
        let mut selected = Vec::new();
        for memory in memories {
            // A purge is about bytes, so earlier wordings count too.
            let history = if self.purge { app.store.history(&memory)? } else { Vec::new() };
            let earlier = history.iter().filter_map(|step| step.content.as_ref());
            if earlier.chain([&memory.content]).any(|it| topic.is_in(&it.sentence())) {
                selected.push(memory);
            }
        }
        Ok(selected)
    }

    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let topic = self.query.as_deref().and_then(Topic::new);
        let memories = self.selected(app, topic.as_ref())?;
        if self.purge { self.erase(app, console, &memories, topic) } else { self.retire(app, console, memories) }
    }

    fn retire(&self, app: &App, console: &Console, mut memories: Vec<Memory>) -> Result<()> {
        let these = count(memories.len(), "memory", "memories");
        let preview = console.memory_lines(&memories);
        if self.dry_run || memories.is_empty() {
            let value = || json!({ "selected": views(&memories), "forgotten": [] });
            console.emit(value, || [preview, vec![would_go(memories.len())]].concat());
            return Ok(());
        }
        if !agree(console, preview, &format!("Forget {these}?"), self.yes || !self.ids.is_empty())? {
            console.remark("Nothing was changed.");
            return Ok(());
        }
        app.store.forget(&mut memories, Writer::User)?;
        let ids = ids(&memories);
        let undoing = match &ids[..] {
            [id] => format!("Undo: sayonce restore {id}"),
            _ => "`sayonce list --retired` has them.".into(),
        };
        console.emit(|| json!({ "forgotten": ids }), || vec![format!("Forgot {these}. {undoing}")]);
        Ok(())
    }

    fn erase(&self, app: &App, console: &Console, memories: &[Memory], topic: Option<Topic>) -> Result<()> {
        let has_topic = topic.is_some();
        let plan = app.store.plan_purge(memories, topic)?;
        let lines = app.store.lines_blanked_by(&plan)?;
        let going = plan.erased().count();
        let preview = preview_lines(console, &plan);
        if self.dry_run || (going == 0 && !has_topic) {
            let closing = [would_go(going)].into_iter().chain(blanking(&plan, lines));
            console.emit(|| preview_json(&plan, lines), || preview.into_iter().chain(closing).collect());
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
        let mut notes = purge(app, &plan)?;
        if has_topic && app.home.project_keys()?.iter().any(|key| *key != app.project.key) {
            notes.push("Other projects were not searched; `sayonce project list` shows where to repeat this.".into());
        }
        let value = || json!({ "forgotten": ids(plan.erased()), "purged": true, "notes": notes });
        console.emit(value, || [vec![format!("Erased {these}.")], notes.clone()].concat());
        Ok(())
    }
}

pub fn ids<'a>(memories: impl IntoIterator<Item = &'a Memory>) -> Vec<&'a str> {
    memories.into_iter().map(|memory| &memory.id).map(Id::as_str).collect()
}

fn views<'a>(memories: impl IntoIterator<Item = &'a Memory>) -> Value {
    memories.into_iter().map(view::memory).collect()
}

fn would_go(number: usize) -> String {
    if number == 0 { "No memory matches.".into() } else { format!("{} would go.", count(number, "memory", "memories")) }
}

fn losing_evidence(plan: &PurgePlan) -> impl Iterator<Item = &Memory> {
    plan.evidence.iter().map(|evidence| &evidence.memory)
}

fn preview_lines(console: &Console, plan: &PurgePlan) -> Vec<String> {
    let mut lines = console.memory_lines(&plan.chosen);
    for (heading, memories) in [
        ("Automatic notes that quote it, and go too:", console.memory_lines(&plan.erased_too)),
        ("These stay, and lose the evidence for verdicts that quotes it:", console.memory_lines(losing_evidence(plan))),
        ("These quote it, and stay as they are:", console.memory_lines(&plan.still_quoting)),
    ] {
        lines.extend((!memories.is_empty()).then(|| heading.to_owned()));
        lines.extend(memories);
    }
    lines
}

fn blanking(plan: &PurgePlan, journal_lines: usize) -> Option<String> {
    let verdicts: usize = plan.evidence.iter().map(|evidence| evidence.showings.len()).sum();
    let mut parts = Vec::new();
    parts.extend((journal_lines > 0).then(|| format!("{} in the journals", count(journal_lines, "line", "lines"))));
    parts.extend((verdicts > 0).then(|| format!("the evidence for {}", count(verdicts, "verdict", "verdicts"))));
    (!parts.is_empty()).then(|| format!("This blanks {}.", parts.join(" and ")))
}

pub fn preview_json(plan: &PurgePlan, journal_lines: usize) -> Value {
    json!({
        "selected": views(plan.erased()),
        "forgotten": [],
        "blanked": views(losing_evidence(plan)),
        "still_quoting": views(&plan.still_quoting),
        "journal_lines": journal_lines,
    })
}

/// Carries out `plan`. Returns what else went, and where the words may still be.
pub fn purge(app: &App, plan: &PurgePlan) -> Result<Vec<String>> {
    app.store.carry_out(plan)?;
    let mut notes = Vec::new();
    for (opening, ids) in [
        ("Automatic notes that quoted it were erased too", ids(&plan.erased_too)),
        ("Evidence that quoted it was blanked in the verdicts on", ids(losing_evidence(plan))),
        ("These memories still quote it", ids(&plan.still_quoting)),
    ] {
        notes.extend((!ids.is_empty()).then(|| format!("{opening}: {}.", ids.join(", "))));
    }
    if plan.has_short_text {
        notes.push(
            "A short text is not looked for inside others; `sayonce forget --query WORDS --purge` does that.".into(),
        );
    }
    notes.extend(crate::features::sync::after_purge(&app.home));
    notes.extend(crate::features::team::purge_note(app, &plan.chosen));
    notes.push("Your agent's own transcripts, and any export or backup, may still hold it.".into());
    Ok(notes)
}
