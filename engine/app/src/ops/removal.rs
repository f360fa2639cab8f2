//! Forgets, replaces and purges memories.

use anyhow::{Result, bail};
use sayonce_memory::record::content::Content;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::{PurgePlan, Writer};
use sayonce_text::words::Topic;
use serde_json::{Value, json};

use super::selection::Selection;
use super::{find, write};
use crate::context::app::App;
use crate::context::view;
use crate::features::{sync, team};

/// Which memories are to go.
pub enum Target {
    Ids(Vec<String>),
    /// Those of the selection that hold all of the query's words.
    Matching {
        query: Option<String>,
        selection: Selection,
    },
}

impl Target {
    fn topic(&self) -> Option<Topic> {
        match self {
            Self::Matching { query: Some(query), .. } => Topic::new(query),
            _ => None,
        }
    }

    /// What forgetting would retire.
    pub fn memories(&self, app: &App) -> Result<Vec<Memory>> {
        self.select(app, false)
    }

    /// A purge is about bytes, so `with_past` counts history, retired memories and earlier wordings too.
    fn select(&self, app: &App, with_past: bool) -> Result<Vec<Memory>> {
        let (query, selection) = match self {
            Self::Ids(ids) => return named(app, ids),
            Self::Matching { query, selection } => (query, selection),
        };
        let topic = self.topic();
        if topic.is_none() && (query.is_some() || *selection == Selection::default()) {
            bail!("say what to forget: ids, or --query, --kind, --file, --since or --until");
        }
        let mut memories = find::list(app, selection, usize::MAX)?;
        if with_past {
            let filter = selection.filter(app)?;
            let mut past = app.store.all(&Key::Retired)?;
            for key in [Key::Live, Key::Retired] {
                past.extend(app.store.newest_turns(&key, &filter, usize::MAX)?);
            }
            memories.extend(past.into_iter().filter(|it| filter.accepts(&selection.kinds, it)));
        }
        let Some(topic) = topic else { return Ok(memories) };
        let mut selected = Vec::new();
        for memory in memories {
            let history = if with_past { app.store.history(&memory)? } else { Vec::new() };
            let earlier = history.iter().filter_map(|step| step.content.as_ref());
            if earlier.chain([&memory.content]).any(|it| is_about(it, &topic)) {
                selected.push(memory);
            }
        }
        Ok(selected)
    }
}

/// A turn's sentence leaves out its files and commits.
fn is_about(content: &Content, topic: &Topic) -> bool {
    topic.is_in(&if content.is_turn() { content.searchable() } else { content.sentence() })
}

fn named(app: &App, ids: &[String]) -> Result<Vec<Memory>> {
    let mut memories = ids.iter().map(|id| app.store.get(id)).collect::<Result<Vec<_>, _>>()?;
    memories.sort_by(|a, b| a.id.cmp(&b.id));
    memories.dedup();
    Ok(memories)
}

/// Retires memories, restorably, and returns them.
pub fn forget(app: &App, mut memories: Vec<Memory>, writer: Writer) -> Result<Vec<Memory>> {
    write(app, || match writer {
        Writer::User => app.store.forget(&mut memories, writer).map(|()| memories),
        Writer::Agent => memories.into_iter().map(|memory| app.store.forget_for_agent(memory)).collect(),
    })
}

/// Retires `old` in favour of a live memory, as the user has decided.
pub fn replace(app: &App, old: &Memory, by: &Id) -> Result<()> {
    // The successor may have gone while the user was deciding.
    app.store.refresh();
    write(app, || app.store.replace(old, by))
}

pub fn plan_purge(app: &App, target: &Target) -> Result<PurgePlan> {
    Ok(app.store.plan_purge(&target.select(app, true)?, target.topic())?)
}

/// Carries out the user's `plan`. Returns what else went, and where the words may still be.
pub fn purge(app: &App, plan: &PurgePlan) -> Result<Vec<String>> {
    write(app, || app.store.carry_out(plan))?;
    let mut notes = Vec::new();
    for (opening, ids) in [
        (
            "Automatic notes that quoted it were erased too",
            view::ids(plan.erased_too.iter().filter(|it| !it.is_turn())),
        ),
        ("Evidence that quoted it was blanked in the verdicts on", view::ids(losing_evidence(plan))),
        ("These memories still quote it", view::ids(&plan.still_quoting)),
    ] {
        if !ids.is_empty() {
            notes.push(format!("{opening}: {}.", ids.join(", ")));
        }
    }
    if plan.has_short_text {
        notes.push(
            "A short text is not looked for inside others; `sayonce forget --query WORDS --purge` does that.".into(),
        );
    }
    notes.extend(sync::after_purge(&app.home));
    notes.extend(team::purge_note(app, &plan.chosen));
    notes.push("Your agent's own transcripts, and any export or backup, may still hold it.".into());
    Ok(notes)
}

/// What no plan can list, since it is on other machines.
pub fn reach_by_sync(app: &App, plan: &PurgePlan) -> Option<&'static str> {
    let has_synced_memory = plan.erased().any(|memory| !memory.is_turn());
    let is_synced = has_synced_memory && sync::is_in_use(&app.home);
    is_synced.then_some("Each machine that syncs also erases its own turns and journal lines that quote it.")
}

pub fn losing_evidence(plan: &PurgePlan) -> impl Iterator<Item = &Memory> {
    plan.evidence.iter().map(|evidence| &evidence.memory)
}

pub fn plan_json(plan: &PurgePlan, journal_lines: usize) -> Value {
    json!({
        "selected": view::memories(plan.erased()),
        "forgotten": [],
        "blanked": view::memories(losing_evidence(plan)),
        "still_quoting": view::memories(&plan.still_quoting),
        "journal_lines": journal_lines,
    })
}
