//! The turns of a project's sessions, on a shelf of their own that is never synced or shared.
//!
//! Invariant: a turn is stored once, whether hooks saw it, an import read it, or both. One that was forgotten or purged
//! does not return.

pub(super) mod recent;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Store;
use super::recall::Filter;
use crate::record::content::{Content, Scope};
use crate::record::error::{Error, Result};
use crate::record::fold::{fold, is_purged};
use crate::record::id::Id;
use crate::record::line::{Header, Record, Subject, Type};
use crate::record::memory::Memory;
use crate::record::time::{DAY, Time};
use crate::shelf::keys::Key;
use crate::shelf::{Cursor, Pace, Shelf};
use crate::storage::Storage;

/// A client's stamp on a prompt and our hook's differ by less than this.
pub(crate) const SAME_MOMENT_MS: i64 = 10_000;
/// A history that is over its size is cut to this percentage of it, so that it is not cut again at once.
const CUT_TO_PERCENT: u64 = 80;

/// How much history is kept.
#[derive(Debug, Clone, Copy)]
pub struct Retention {
    /// `None` for no limit.
    pub days: Option<u32>,
    pub bytes: u64,
}

impl Retention {
    fn earliest(self, shelf: &Shelf) -> Time {
        self.days.map_or(Time::default(), |days| Time(shelf.storage().now() - i64::from(days) * DAY))
    }

    /// A day's grace keeps the log from being rewritten after every turn.
    pub fn is_exceeded_by(self, shelf: &Shelf) -> Result<bool> {
        if shelf.log_bytes()? > self.bytes {
            return Ok(true);
        }
        Ok(self.days.is_some() && shelf.has_indexed_before(Time(self.earliest(shelf).0 - DAY))?)
    }

    /// Drops the turns that are too old, and then the oldest while the log is too large. The index must be up to date.
    pub fn apply(self, shelf: &Shelf) -> Result<()> {
        let mut start = self.earliest(shelf);
        if shelf.log_bytes()? > self.bytes {
            start = start.max(shelf.start_of_last(self.bytes / 100 * CUT_TO_PERCENT)?);
        }
        if start > Time::default() && shelf.has_indexed_before(start)? {
            shelf.drop_before(start)?;
        }
        Ok(())
    }
}

pub fn shelf_in(storage: Rc<dyn Storage>, project_folder: &str, pace: Pace) -> Shelf {
    Shelf::new(storage, format!("{project_folder}/history"), Scope::Project, pace)
}

/// Whether two turns of one session that end on the same request are one. People say "go on" many times.
fn is_same_turn(known: &Content, new: &Content) -> bool {
    let (Some(one), Some(other)) = (&known.turn, &new.turn) else { return false };
    let is_seen_twice = one.is_imported != other.is_imported;
    let leeway = if is_seen_twice { SAME_MOMENT_MS } else { 0 };
    let is_same_work = known.reply() == new.reply() && known.files == new.files;
    is_same_work || (one.began.0 - other.began.0).abs() <= leeway
}

fn adds_to(known: &Content, new: &Content) -> bool {
    known.reply().is_none() && (new.reply().is_some() || new.files.len() > known.files.len())
}

/// A wrapper's lines, which a hook and an import may treat differently, come first.
fn last_words(turn: &Content) -> &str {
    let last_line = turn.task.as_ref().unwrap_or(&turn.text).lines().next_back().unwrap_or_default();
    last_line.trim()
}

impl Store {
    pub(super) fn history_in(&self, project_folder: &str) -> Shelf {
        shelf_in(self.turns.shared_storage(), project_folder, Pace::Patient)
    }

    /// The id under which `turn` is to be stored, with the state that it revises. `None` if it adds nothing.
    fn place_turn(&self, turn: &Content, unwritten: &BTreeMap<Id, Content>) -> Result<Option<(Id, Option<Memory>)>> {
        let mut id = Id::derived(&["turn", turn.episode.as_deref().unwrap_or_default(), last_words(turn)]);
        loop {
            if let Some(sibling) = unwritten.get(&id) {
                if is_same_turn(sibling, turn) {
                    return Ok(None);
                }
            } else {
                let records = self.turns.read(|snapshot| snapshot.records(&Subject::Memory(id.clone())))?;
                match fold(&records, Scope::Project) {
                    // Nothing is left to compare with, but what came after the purge is another turn.
                    None if is_purged(&records) && records.iter().any(|it| it.at >= turn.time) => return Ok(None),
                    None if records.is_empty() => return Ok(Some((id, None))),
                    Some(known) if is_same_turn(&known, turn) => {
                        let is_news = known.is_live() && adds_to(&known, turn);
                        return Ok(is_news.then_some((id, Some(known))));
                    }
                    _ => {}
                }
            }
            id = Id::derived(&["next", id.as_str()]);
        }
    }

    /// Stores those of `turns` that history lacks, and returns how many are new.
    pub(crate) fn keep_turns(&self, turns: Vec<Content>) -> Result<usize> {
        let mut unwritten = BTreeMap::new();
        let mut records: Vec<Record> = Vec::new();
        let mut entries = Vec::new();
        for turn in turns {
            let turn = match turn.screened() {
                Err(Error::Invalid(_)) => continue,
                other => other?,
            };
            let Some((id, known)) = self.place_turn(&turn, &unwritten)? else { continue };
            // The record has the turn's own time, by which it expires.
            let mut header = Header::new(Type::Memory, Id::random(self.storage()), Some(&id), turn.time);
            if let Some(known) = known {
                header.parents = known.lineage.heads;
                header.depth = known.lineage.depth.saturating_add(1);
            }
            records.push(header.with(&turn));
            entries.extend(recent::entry(&id, &turn));
            unwritten.insert(id, turn);
        }
        self.turns.write(&records)?;
        recent::add(self, &entries)?;
        Ok(records.iter().filter(|record| record.parents.is_empty()).count())
    }

    /// Live or retired.
    pub fn find_turn(&self, id: &Id) -> Result<Option<Memory>> {
        let records = self.turns.read(|snapshot| snapshot.records(&Subject::Memory(id.clone())))?;
        Ok(fold(&records, Scope::Project))
    }

    /// The newest `limit` turns with `key` that pass `filter`, newest first.
    pub fn newest_turns(&self, key: &Key, filter: &Filter, limit: usize) -> Result<Vec<Memory>> {
        const STRIDE: usize = 256;
        let mut turns = Vec::new();
        let mut end = Cursor::before(filter.until.map_or(i64::MAX, |until| until.0));
        while turns.len() < limit {
            let mut page = self.turns.read(|snapshot| snapshot.newest_before(key, &end, STRIDE))?;
            page.sort_by_key(|turn| std::cmp::Reverse(Cursor::at(turn)));
            page.truncate(STRIDE);
            let Some(oldest) = page.last() else { break };
            let is_last = page.len() < STRIDE || filter.since.is_some_and(|since| oldest.time < since);
            end = Cursor::at(oldest);
            turns.extend(page.into_iter().filter(|turn| filter.accepts(&[], turn)));
            if is_last {
                break;
            }
        }
        turns.truncate(limit);
        Ok(turns)
    }

    /// All the turns of the session that `turn` is in, oldest first.
    pub fn session_of(&self, turn: &Memory) -> Result<Vec<Memory>> {
        let key = Key::Episode(turn.episode.as_deref().unwrap_or_default());
        let mut turns = self.newest_turns(&key, &Filter::default(), usize::MAX)?;
        turns.reverse();
        Ok(turns)
    }
}
