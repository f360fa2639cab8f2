//! Takes memory out: as it stood at some time, as a page, or whole.

pub mod complete;
pub mod markdown;

use std::collections::BTreeMap;

use anyhow::Result;
use sayonce_memory::record::fold::fold;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::line::{Record, Subject, Type};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::shelf::keys::Key;

use crate::context::app::App;

/// Whether the store held `record` before `end`. Purges and aliases hold for the past too.
fn was_written(record: &Record, end: Option<Time>) -> bool {
    matches!(record.kind, Type::Purge | Type::Alias) || end.is_none_or(|end| record.at < end)
}

/// The records of each memory.
fn histories(records: impl Iterator<Item = Record>) -> BTreeMap<Id, Vec<Record>> {
    let mut histories: BTreeMap<Id, Vec<Record>> = BTreeMap::new();
    for record in records {
        if let Subject::Memory(id) = record.subject() {
            histories.entry(id).or_default().push(record);
        }
    }
    histories
}

/// The live memories of this project and the user, now or just before `end`, oldest first.
pub fn live_memories(app: &App, end: Option<Time>) -> Result<Vec<Memory>> {
    if end.is_none() {
        return Ok(app.store.all(&Key::Live)?.into_iter().rev().collect());
    }
    let mut memories = Vec::new();
    for shelf in app.store.shelves() {
        let histories = histories(shelf.all_records()?.into_iter().filter(|record| was_written(record, end)));
        memories.extend(histories.values().filter_map(|records| fold(records, shelf.scope)).filter(Memory::is_live));
    }
    memories.sort_by(|a, b| (a.time, a.position, &a.id).cmp(&(b.time, b.position, &b.id)));
    Ok(memories)
}
