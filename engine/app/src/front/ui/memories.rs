//! Finds, shows and changes memories.

use anyhow::{Result, ensure};
use sayonce_memory::record::content::{Content, Kind, Origin, Scope};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::shelf::Cursor;
use sayonce_memory::store::Writer;
use sayonce_memory::store::page::Page;
use sayonce_memory::store::recall::Search;
use serde_json::{Value, json};

use super::routes::Arguments;
use crate::context::app::App;
use crate::context::view;
use crate::front::cli::commands::forget::{ids, preview_json, purge};
use crate::front::cli::commands::show::Details;
use crate::ops::change::Change;
use crate::ops::report;
use crate::ops::selection::Selection;

pub const PAGE: usize = 30;
/// Every later page is cut from one ranking of this length.
const MAX_RANKED: usize = 10 * PAGE;

fn named(app: &App, arguments: &mut Arguments) -> Result<Memory> {
    Ok(app.store.get(&arguments.take::<String>("id")?)?)
}

/// Adds how the memory has fared, with the verdicts that a chart is drawn from.
fn add_usage(app: &App, memory: &Memory, view: &mut Value) -> Result<()> {
    let usage = app.store.usage(memory)?;
    let verdicts: Value = usage.showings.iter().map(|it| json!({ "time": it.time, "verdict": it.outcome })).collect();
    let row = report::Row::of(memory, usage);
    view["usage"] = row.usage_json();
    (view["usage"]["verdicts"], view["usage"]["advice"]) = (verdicts, row.advice.into());
    view["check_description"] = memory.effective_check().map(|check| check.describe()).into();
    Ok(())
}

pub fn search(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let selection = Selection {
        kinds: arguments.take("kinds")?,
        file: arguments.take("file")?,
        scope: arguments.take("scope")?,
        since: arguments.take("since")?,
        until: arguments.take("until")?,
    };
    let (query, retired): (String, bool) = (arguments.take("query")?, arguments.take("retired")?);
    let (store, kinds, filter) = (&app.store, &selection.kinds, selection.filter(app)?);
    let with_caveats = |memory: Memory| Ok((view::with_caveats(&memory, &store.caveats(&memory)?), memory));
    let by_id = query.trim().parse().ok().map(|id| store.find(&id)).transpose()?.flatten();
    let (mut next, mut is_cut) = (Value::Null, false);
    let mut listed: Vec<(Value, Memory)> = if let Some(memory) = by_id {
        vec![with_caveats(memory)?]
    } else if query.trim().is_empty() {
        let mut page =
            store.page(Page { kinds, filter: &filter, retired, after: arguments.take("from")?, limit: PAGE + 1 })?;
        if page.len() > PAGE {
            page.truncate(PAGE);
            next = json!(page.last().map(Cursor::at));
        }
        page.into_iter().map(with_caveats).collect::<Result<_>>()?
    } else {
        ensure!(!retired, "forgotten memories are not searched; list them without a query");
        let start = arguments.take::<usize>("from")?.min(MAX_RANKED);
        let end = MAX_RANKED.min(start + PAGE);
        let best = |limit| store.recall(Search { kinds, filter: filter.clone(), ..Search::new(&query, limit + 1) });
        let mut results = best(PAGE)?;
        // A longer ranking weighs more candidates and may order them differently, so it only follows the first page.
        if start > 0 {
            results.truncate(PAGE);
            let mut rest = best(MAX_RANKED)?;
            rest.retain(|found| results.iter().all(|shown| shown.memory.id != found.memory.id));
            results.extend(rest);
        }
        if results.len() > end {
            (next, is_cut) = ((end < MAX_RANKED).then_some(end).into(), end == MAX_RANKED);
        }
        results.into_iter().take(end).skip(start).map(|found| (view::found(&found, true), found.memory)).collect()
    };
    if arguments.take("usage")? {
        listed.iter_mut().try_for_each(|(view, memory)| add_usage(app, memory, view))?;
    }
    let memories: Value = listed.into_iter().map(|(view, _)| view).collect();
    Ok(json!({ "memories": memories, "next": next, "cut": is_cut }))
}

pub fn show(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let details = Details::of(app, &arguments.take::<String>("id")?)?;
    let mut view = details.to_json();
    add_usage(app, &details.memory, &mut view)?;
    view["shared"] = details.memory.shared.is_some().into();
    Ok(view)
}

pub fn remember(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let old: Option<String> = arguments.take("replaces")?;
    let (kind, scope): (Option<Kind>, Option<Scope>) = (arguments.take("kind")?, arguments.take("scope")?);
    let (replaces, kind, scope) = app.store.placement(old.as_deref(), kind, scope)?;
    let content = Content {
        files: arguments.take::<Vec<String>>("files")?.iter().map(|file| app.file_name(file)).collect(),
        reason: arguments.take("reason")?,
        replaces,
        ..Content::new(kind, arguments.take::<String>("text")?, Origin::User, app.store.now())
    };
    let written = app.register().store.remember(content, scope)?;
    let notes = view::receipt(&app.store.zone, &written, |_| "The inbox asks which of them holds.".into());
    Ok(json!({ "memory": view::memory(&written.memory), "notes": notes }))
}

pub fn edit(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let memory = arguments.take::<Change>("change")?.apply(app, named(app, arguments)?, Writer::User)?;
    Ok(json!({ "memory": view::memory(&memory), "notes": Vec::from_iter(view::check_sentence(&memory)) }))
}

/// With the `plan` of a dry run, it erases what that showed or nothing.
fn erase(app: &App, memory: Memory, arguments: &mut Arguments) -> Result<Value> {
    let plan = app.store.plan_purge(&[memory], None)?;
    if arguments.take("dry_run")? {
        let mut preview = preview_json(&plan, app.store.lines_blanked_by(&plan)?);
        preview["plan"] = json!(plan.version());
        return Ok(preview);
    }
    ensure!(
        arguments.take::<Option<Id>>("plan")?.is_none_or(|shown| shown == plan.version()),
        "what would go has changed since the preview, so nothing was erased; look at it again"
    );
    let notes = purge(app, &plan)?;
    Ok(json!({ "forgotten": ids(plan.erased()), "notes": notes }))
}

pub fn forget(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let memory = named(app, arguments)?;
    let id = memory.id.clone();
    if arguments.take("purge")? {
        return erase(app, memory, arguments);
    }
    if arguments.take("dry_run")? {
        return Ok(json!({ "selected": [view::memory(&memory)], "forgotten": [] }));
    }
    match arguments.take::<Option<String>>("replaced_by")?.map(|id| app.store.get(&id)).transpose()? {
        Some(kept) => {
            ensure!(
                kept.id != id && kept.is_live(),
                "only another live memory can replace {id}, and {} is not one",
                kept.id
            );
            app.store.replace(&memory, &kept.id)?;
        }
        None => app.store.forget(&mut [memory], Writer::User)?,
    }
    Ok(json!({ "forgotten": [id], "notes": [] }))
}

pub fn restore(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let (memory, notes) = crate::ops::change::restore(app, named(app, arguments)?)?;
    Ok(json!({ "memory": view::memory(&memory), "notes": notes }))
}
