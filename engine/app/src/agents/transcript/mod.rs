//! The two things that a client writes to its transcript and does not tell its hooks.

pub mod moment;

use std::collections::BTreeMap;

use anyhow::Result;
use memchr::memmem;
use sayonce_memory::record::time::Time;
use sayonce_memory::session::event::Happening;
use sayonce_memory::storage::log::for_each_line;
use sayonce_text::calls::{Action, Place};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::moment::Moment;
use super::payload::text_in;
use super::tools;
use crate::system::host::Host;
use crate::system::json;

/// A command's record is the last, or close to it, but holds its whole output.
const EXIT_CODE_REACH: [u64; 2] = [16 * 1024, 2 * 1024 * 1024];
/// A rejected call may have been made, with others, before the transcript was last read.
const CALL_REACH: u64 = 256 * 1024;
/// A turn that wrote more than this is read from here to its end.
const MAX_TURN_BYTES: u64 = 16 * 1024 * 1024;

/// How one client writes its transcripts. A new value reads one file.
pub trait Dialect: Default {
    /// What `record` says of the whole file, if it is one that does.
    fn head(host: &dyn Host, path: &str, record: &Value) -> Option<Head>;

    /// Adds what `record` tells to `moments`. Records and fields that it does not know tell nothing.
    fn read(&mut self, record: Value, moments: &mut Vec<Moment>);

    /// Adds what only the end of the file settles.
    fn end(&mut self, _moments: &mut Vec<Moment>) {}
}

pub struct Head {
    pub session: String,
    /// Where the client was started, or a mere name if it does not say.
    pub folder: String,
    /// It is a subagent's, so its prompts are no person's.
    pub is_delegated: bool,
}

/// The records from `offset` on that hold `mark`.
fn records_with(host: &dyn Host, path: &str, offset: u64, mark: &str) -> Result<Vec<Value>> {
    let (finder, mut records) = (memmem::Finder::new(mark), Vec::new());
    for_each_line(&*host.open(path)?, offset, |line| {
        records.extend(finder.find(line).and_then(|_| json::parse_leniently::<Value>(line).ok()));
    })?;
    Ok(records)
}

/// The exit code of a command in Codex.
pub fn exit_code(host: &dyn Host, rollout: &str, call_id: &str) -> Option<i64> {
    let size = host.metadata(rollout).filter(|file| file.size > 0)?.size;
    EXIT_CODE_REACH.iter().find_map(|reach| {
        let records = records_with(host, rollout, size.saturating_sub(*reach), call_id).ok()?;
        let mut items = records.iter().rev().map(|record| &record["payload"]["item"]);
        items.find_map(|item| item["exit_code"].as_i64().filter(|_| item["id"] == call_id))
    })
}

/// How far a session's transcript has been read.
#[derive(Default, Serialize, Deserialize)]
pub struct Bookmark {
    pub offset: u64,
    /// A fork begins with a copy of its parent, whose records are older than this.
    pub since: Time,
}

/// A tool call in a few words.
pub fn describe(tool_name: &str, input: &Value, place: &Place) -> String {
    match tools::actions(tool_name, input).first() {
        Some(Action::Shell { command }) => command.clone(),
        Some(Action::Edit { path, .. } | Action::Delete { path } | Action::Read { path }) => {
            format!("{tool_name} {}", place.relative(path))
        }
        None => tool_name.to_owned(),
    }
}

fn blocks(record: &Value) -> impl Iterator<Item = &Value> {
    record["message"]["content"].as_array().into_iter().flatten()
}

/// What the user typed when rejecting tool calls in Claude Code, since `bookmark`, which moves to the end.
pub fn feedback(host: &dyn Host, path: &str, bookmark: &mut Bookmark, place: &Place) -> Result<Vec<Happening>> {
    let size = host.metadata(path).map_or(0, |file| file.size);
    let start = if bookmark.offset > size { 0 } else { bookmark.offset }.max(size.saturating_sub(MAX_TURN_BYTES));
    if start == size {
        return Ok(Vec::new());
    }
    // A line that is still being written is read next time.
    if host.open(path)?.read(size - 1, 1)? != b"\n" {
        return Ok(Vec::new());
    }
    let mut rejections = records_with(host, path, start, "\"userFeedback\"")?;
    bookmark.offset = size;
    let is_copied = |record: &Value| {
        text_in(record, &["timestamp"]).and_then(|it| it.parse().ok()).is_some_and(|at: Time| at < bookmark.since)
    };
    rejections.retain(|record| record["type"] == "user" && !is_copied(record));
    if rejections.is_empty() {
        return Ok(Vec::new());
    }
    let requests = records_with(host, path, start.saturating_sub(CALL_REACH), "\"tool_use\"")?;
    let calls: BTreeMap<_, _> =
        requests.iter().flat_map(blocks).filter_map(|it| Some((it["id"].as_str()?, it))).collect();
    let happening = |record: &Value| {
        let call = blocks(record).find_map(|block| calls.get(block["tool_use_id"].as_str()?));
        let call = call.map(|call| describe(call["name"].as_str().unwrap_or_default(), &call["input"], place));
        Some(Happening::feedback(record["userFeedback"].as_str()?, &call.unwrap_or_default()))
    };
    Ok(rejections.iter().filter_map(happening).collect())
}
