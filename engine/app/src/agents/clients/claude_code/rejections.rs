//! What the user typed when rejecting a call, which Claude Code writes to its transcript and does not tell its hooks.

use std::collections::BTreeMap;

use anyhow::Result;
use sayonce_memory::record::time::Time;
use sayonce_memory::session::event::Happening;
use sayonce_text::calls::Place;
use serde_json::Value;

use crate::agents::clients;
use crate::agents::transcript::moment::describe;
use crate::agents::transcript::{Bookmark, records_with};
use crate::system::host::Host;

/// A rejected call may have been made, with others, before the transcript was last read.
const CALL_REACH: u64 = 256 * 1024;
/// A turn that wrote more than this is read from here to its end.
const MAX_TURN_BYTES: u64 = 16 * 1024 * 1024;

/// The rejections since `bookmark`, which moves to the end.
pub fn read(host: &dyn Host, path: &str, bookmark: &mut Bookmark, place: &Place) -> Result<Vec<Happening>> {
    let size = host.metadata(path).map_or(0, |file| file.size);
    let unread = if bookmark.offset > size { 0 } else { bookmark.offset };
    let start = unread.max(size.saturating_sub(MAX_TURN_BYTES));
    if start == size {
        return Ok(Vec::new());
    }
    // A line that is still being written is read next time.
    if host.open(path)?.read(size - 1, 1)? != b"\n" {
        return Ok(Vec::new());
    }
    let mut rejections = records_with(host, path, start, "\"userFeedback\"")?;
    bookmark.offset = size;
    rejections.retain(|record| record["type"] == "user" && !is_older(record, bookmark.since));
    if rejections.is_empty() {
        return Ok(Vec::new());
    }
    let requests = records_with(host, path, start.saturating_sub(CALL_REACH), "\"tool_use\"")?;
    let calls = requests.iter().flat_map(blocks).filter_map(|it| Some((it["id"].as_str()?, it))).collect();
    Ok(rejections.iter().filter_map(|record| feedback(record, &calls, place)).collect())
}

fn is_older(record: &Value, than: Time) -> bool {
    let Some(stamp) = record["timestamp"].as_str() else { return false };
    stamp.parse().is_ok_and(|at: Time| at < than)
}

fn blocks(record: &Value) -> impl Iterator<Item = &Value> {
    record["message"]["content"].as_array().into_iter().flatten()
}

fn feedback(record: &Value, calls: &BTreeMap<&str, &Value>, place: &Place) -> Option<Happening> {
    let text = record["userFeedback"].as_str()?;
    let Some(call) = blocks(record).find_map(|block| calls.get(block["tool_use_id"].as_str()?)) else {
        return Some(Happening::feedback(text, ""));
    };
    let tool = call["name"].as_str().unwrap_or_default();
    Some(Happening::feedback(text, &describe(tool, &clients::actions(tool, &call["input"]), place)))
}
