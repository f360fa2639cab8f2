//! Memories as JSON, as `export` writes them and as scripts and people do.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use sayonce_memory::record::content::Content;
use sayonce_memory::record::examples::Examples;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::time::Time;
use sayonce_memory::store::Store;
use sayonce_memory::store::import::Row;
use sayonce_text::words::shorten;
use serde_json::Value;

use super::Run;
use super::fields::{Fields, as_text, as_time, is_same_name};
use super::json_rows::{JsonRows, MAX_FILE_BYTES};
use crate::context::config::parse_flag;

/// These are about the store or the search that a row came from.
const PASSED_OVER: &[&str] =
    &["origin", "tier", "confirmed", "replaces", "contradicts", "conflicts", "caveats", "score", "explain"];
const MAX_NAMED_FIELDS: usize = 20;

pub fn read(run: &mut Run, file: &str) -> Result<()> {
    let mut unknown = BTreeSet::new();
    run.write_here(|batch| {
        let text = batch.run.text(file, MAX_FILE_BYTES)?;
        let mut rows = JsonRows::new(&text);
        while let Some((line, fields)) = rows.next_row()? {
            let row = fields.and_then(|mut fields| {
                let row = row(&batch.app.store, &mut fields, batch.run.now)?;
                let names = fields.names().filter(|name| !PASSED_OVER.iter().any(|known| is_same_name(name, known)));
                unknown.extend(names.take(MAX_NAMED_FIELDS - unknown.len()).map(|it| shorten(it, 40).into_owned()));
                Ok(row)
            });
            batch.add(file, format_args!("line {line}"), row)?;
        }
        Ok(())
    })?;
    if !unknown.is_empty() {
        run.warn(format!("a memory has no place for these fields: {}", Vec::from_iter(unknown).join(", ")));
    }
    Ok(())
}

fn row(store: &Store, fields: &mut Fields, now: Time) -> Result<Row> {
    let text = fields.required(&["text", "content", "memory"])?;
    let id = fields.text(&["id"])?;
    let zone = &store.zone;
    // In an export of this very store, the id tells that the memory is here, and its source would not.
    let own_id = id.clone().and_then(|id| Id::try_from(id).ok());
    let is_own = own_id.map(|id| store.find(&id)).transpose()?.flatten().is_some();
    let source_id = fields.text(&["source_id"])?;
    let content = Content {
        text,
        kind: fields.choice(&["kind"])?.unwrap_or_default(),
        time: fields.day_or_time(zone, &["time", "timestamp", "created_at", "date"])?.map_or(now, |it| *it.start()),
        source_id: if is_own { id } else { source_id.or(id) },
        reason: fields.text(&["reason"])?,
        files: fields.list(&["files", "file"])?,
        paths: fields.list(&["paths"])?,
        pinned: fields.flag(&["pinned"])?,
        done: fields.flag(&["done"])?,
        episode: fields.text(&["episode"])?,
        title: fields.text(&["title"])?,
        facts: fields.list(&["facts"])?,
        task: fields.text(&["task"])?,
        verdict: fields.choice(&["verdict"])?,
        draft: fields.text(&["draft"])?,
        corrected_text: fields.text(&["corrected_text"])?,
        check: fields.text(&["check"])?,
        examples: Examples { must_stop: fields.values(&["must_stop"]), must_pass: fields.values(&["must_pass"]) },
        check_by_agent: fields.flag(&["check_by_agent"])?,
        guard: fields.choice(&["guard"])?,
        signature: fields.text(&["signature"])?,
        branch: fields.text(&["branch"])?,
        quote: fields.text(&["quote"])?,
        until: fields.day_or_time(zone, &["until"])?.map(|it| *it.end()),
        repeats: fields.number(&["repeats"])?.map_or(0, |repeats| repeats as u32),
        ..Content::default()
    };
    Ok(Row { content, scope: fields.choice(&["scope"])?.unwrap_or_default(), is_retired: is_retired(fields)? })
}

/// `list --json` says when and why a memory was retired, and a person writes `true` or a date.
fn is_retired(fields: &mut Fields) -> Result<bool> {
    match fields.take(&["retired"]) {
        None => Ok(false),
        Some((_, Value::Bool(flag))) => Ok(flag),
        Some((_, Value::Object(retirement))) => Ok(!retirement.is_empty()),
        Some((name, value)) => {
            let text = as_text(&name, value)?;
            let flag = parse_flag(&text).or_else(|| as_time(text.trim()).ok().map(|_| true));
            flag.with_context(|| format!("{name} is {:?}; give true or false", shorten(&text, 60)))
        }
    }
}
