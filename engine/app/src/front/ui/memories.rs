//! Finds, shows and changes memories.

use anyhow::{Result, ensure};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::shelf::Cursor;
use sayonce_memory::store::Writer;
use sayonce_memory::store::page::Page;
use serde_json::{Value, json};

use super::routes::Arguments;
use crate::context::app::App;
use crate::context::view;
use crate::ops::change;
use crate::ops::find::Reach;
use crate::ops::remember::{self, Note};
use crate::ops::removal::{self, Target};
use crate::ops::report::{self, Advice};
use crate::ops::selection::Selection;
use crate::ops::{self, find, rules};

pub const PAGE: usize = 30;
/// Every later page is cut from one ranking of this length.
const MAX_RANKED: usize = 10 * PAGE;

/// Adds how the memory has fared, with the verdicts that a chart is drawn from.
pub fn add_usage(app: &App, memory: &Memory, view: &mut Value) -> Result<()> {
    let usage = app.store.usage(memory)?;
    let verdicts: Value = usage.showings.iter().map(|it| json!({ "time": it.time, "verdict": it.outcome })).collect();
    let row = report::Row::of(memory, usage);
    view["usage"] = row.usage_json();
    view["usage"]["verdicts"] = verdicts;
    view["usage"]["advice"] = json!(row.advice);
    view["usage"]["needs_action"] = matches!(row.advice, Some(Advice::Act(_))).into();
    let check = memory.effective_check();
    view["check_description"] = check.as_ref().map(|check| check.describe()).into();
    view["check_stops"] = check.as_ref().map(|check| check.what_it_stops()).into();
    rules::of(app, memory.clone())?.add_to(view);
    Ok(())
}

/// One page of a search.
#[derive(Default)]
struct Results {
    listed: Vec<(Value, Memory)>,
    /// The `from` of the page after it.
    next: Value,
    /// More memories match than are ever ranked.
    is_cut: bool,
}

fn unranked(app: &App, memories: Vec<Memory>) -> Result<Results> {
    let mut results = Results::default();
    for memory in memories {
        results.listed.push((view::with_caveats(&memory, &app.store.caveats(&memory)?), memory));
    }
    Ok(results)
}

fn newest(app: &App, selection: &Selection, retired: bool, after: Option<Cursor>) -> Result<Results> {
    let filter = selection.filter(app)?;
    let mut page =
        app.store.page(Page { kinds: &selection.kinds, filter: &filter, retired, after, limit: PAGE + 1 })?;
    let mut next = Value::Null;
    if page.len() > PAGE {
        page.truncate(PAGE);
        next = json!(page.last().map(Cursor::at));
    }
    Ok(Results { next, ..unranked(app, page)? })
}

fn ranked(app: &App, query: &str, selection: &Selection, from: usize) -> Result<Results> {
    let start = from.min(MAX_RANKED);
    let end = MAX_RANKED.min(start + PAGE);
    let mut best = find::search(app, query, selection, PAGE + 1, Reach::ThisProject)?;
    // A longer ranking weighs more candidates and may order them differently, so it only follows the first page.
    if start > 0 {
        best.truncate(PAGE);
        let mut rest = find::search(app, query, selection, MAX_RANKED + 1, Reach::ThisProject)?;
        rest.retain(|hit| best.iter().all(|shown| shown.found.memory.id != hit.found.memory.id));
        best.extend(rest);
    }
    let mut results = Results::default();
    if best.len() > end {
        if end < MAX_RANKED {
            results.next = end.into();
        } else {
            results.is_cut = true;
        }
    }
    let begun = find::by_beginnings(app, query, selection, PAGE)?;
    let is_begun = |memory: &Memory| begun.iter().any(|it| it.id == memory.id);
    let hits: Vec<_> = best.into_iter().take(end).skip(start).filter(|hit| !is_begun(&hit.found.memory)).collect();
    if start == 0 {
        results.listed = unranked(app, begun)?.listed;
    }
    for hit in hits {
        results.listed.push((hit.to_json(true), hit.found.memory));
    }
    Ok(results)
}

pub fn search(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let selection = Selection {
        kinds: arguments.take("kinds")?,
        file: arguments.take("file")?,
        scope: arguments.take("scope")?,
        since: arguments.take("since")?,
        until: arguments.take("until")?,
    };
    let query: String = arguments.take("query")?;
    let retired: bool = arguments.take("retired")?;
    // A word or a number is searched for, even if an id begins with it.
    let typed = query.trim();
    let is_mixed = typed.contains(char::is_numeric) && typed.contains(char::is_alphabetic);
    let by_id = match typed.parse() {
        Ok(id) => app.store.find(&id)?.or(app.store.find_turn(&id)?),
        Err(_) if is_mixed && typed.len() >= 4 => app.store.get(typed).ok(),
        Err(_) => None,
    };
    let Results { mut listed, next, is_cut } = if let Some(memory) = by_id {
        unranked(app, vec![memory])?
    } else if query.trim().is_empty() {
        newest(app, &selection, retired, arguments.take("from")?)?
    } else {
        ensure!(!retired, "forgotten memories are not searched; list them without a query");
        ranked(app, &query, &selection, arguments.take("from")?)?
    };
    if arguments.take("usage")? {
        listed.iter_mut().try_for_each(|(view, memory)| add_usage(app, memory, view))?;
    }
    let memories: Value = listed.into_iter().map(|(view, _)| view).collect();
    Ok(json!({ "memories": memories, "next": next, "cut": is_cut }))
}

pub fn show(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let details = ops::show::show(app, &arguments.take::<String>("id")?)?;
    let mut view = details.to_json();
    add_usage(app, &details.memory, &mut view)?;
    view["shared"] = details.memory.shared.is_some().into();
    Ok(view)
}

fn ask_in_inbox(_contradicted: &Memory) -> String {
    "The inbox asks which of them holds.".into()
}

pub fn remember(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let note = Note {
        text: arguments.take("text")?,
        kind: arguments.take("kind")?,
        scope: arguments.take("scope")?,
        reason: arguments.take("reason")?,
        files: arguments.take("files")?,
        replaces: arguments.take("replaces")?,
        until: arguments.take("until")?,
        ..Note::default()
    };
    let remembered = remember::remember(app, note, Writer::User)?;
    Ok(json!({ "memory": view::memory(&remembered.written.memory), "notes": remembered.notes(app, ask_in_inbox) }))
}

pub fn edit(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let id: String = arguments.take("id")?;
    let edited = change::edit(app, &id, arguments.take("change")?, Writer::User)?;
    Ok(json!({ "memory": view::memory(&edited.memory), "notes": edited.notes(app, ask_in_inbox) }))
}

/// With the `plan` of a dry run, it erases what that showed or nothing.
fn erase(app: &App, id: String, arguments: &mut Arguments) -> Result<Value> {
    let plan = removal::plan_purge(app, &Target::Ids(vec![id]))?;
    if arguments.take("dry_run")? {
        let mut preview = removal::plan_json(&plan, app.store.lines_blanked_by(&plan)?);
        preview["plan"] = json!(plan.version());
        preview["notes"] = Value::from_iter(removal::reach_by_sync(app, &plan));
        return Ok(preview);
    }
    ensure!(
        arguments.take::<Option<Id>>("plan")?.is_none_or(|shown| shown == plan.version()),
        "what would go has changed since the preview, so nothing was erased; look at it again"
    );
    let notes = removal::purge(app, &plan)?;
    Ok(json!({ "forgotten": view::ids(plan.erased()), "notes": notes }))
}

pub fn forget(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let id: String = arguments.take("id")?;
    if arguments.take("purge")? {
        return erase(app, id, arguments);
    }
    let memory = app.store.get(&id)?;
    if arguments.take("dry_run")? {
        return Ok(json!({ "selected": [view::memory(&memory)], "forgotten": [] }));
    }
    let answer = json!({ "forgotten": [memory.id], "notes": [] });
    if let Some(successor) = arguments.take::<Option<String>>("replaced_by")? {
        removal::replace(app, &memory, &app.store.get(&successor)?.id)?;
    } else {
        removal::forget(app, vec![memory], Writer::User)?;
    }
    Ok(answer)
}

pub fn restore(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let restored = change::restore(app, &arguments.take::<String>("id")?)?;
    Ok(json!({ "memory": view::memory(&restored.memory), "notes": restored.notes() }))
}
