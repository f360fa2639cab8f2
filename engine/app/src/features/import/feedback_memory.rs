//! feedback-memory's snapshot. That tool applies it in every project, so its rows get user scope.

use anyhow::{Result, anyhow, bail};
use sayonce_memory::record::content::{Content, Kind, Scope, Verdict};
use sayonce_memory::store::import::Row;
use serde_json::Value;

use super::Run;
use super::fields::{Fields, as_text};
use super::json_rows::parse_loosely;
use crate::system::json;

const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;
const RATINGS: [(f64, Verdict); 3] = [(1.0, Verdict::Approve), (0.0, Verdict::Edit), (-1.0, Verdict::Reject)];

pub fn read(run: &mut Run, file: &str) -> Result<()> {
    let text = run.text(file, MAX_FILE_BYTES)?;
    let snapshot = json::parse_leniently(text.as_bytes())
        .or_else(|error| parse_loosely(&text).ok_or(error))
        .map_err(|error| anyhow!("{file} is not valid JSON: {error}; mend that place"))?;
    let mut snapshot = Fields::of(snapshot)?;
    let time = run.now;
    let row = |content| Row { content: Content { time, ..content }, scope: Scope::User, is_retired: false };
    run.write_here(|batch| {
        for (number, rule) in (1..).zip(snapshot.values(&["rules"])) {
            let rule = as_text("it", rule).map(|text| Content { kind: Kind::Rule, text, ..Content::default() });
            batch.add(file, format_args!("rule {number}"), rule.map(row))?;
        }
        for (number, value) in (1..).zip(snapshot.values(&["decisions"])) {
            batch.add(file, format_args!("decision {number}"), decision(value).map(row))?;
        }
        Ok(())
    })
}

fn decision(value: Value) -> Result<Content> {
    let mut fields = Fields::of(value)?;
    let task = fields.required(&["situation"])?;
    let rating = fields.number(&["rating"])?;
    let Some(&(_, verdict)) = RATINGS.iter().find(|(known, _)| Some(*known) == rating) else {
        bail!("its rating is not 1 (approve), 0 (edit) or -1 (reject)");
    };
    Ok(Content::verdict(task, verdict, [None, fields.text(&["correction"])?, fields.text(&["reason"])?]))
}
