//! The turns of a project's sessions, on a shelf of their own that is never synced or shared.

mod keep;
pub(super) mod recent;

use std::rc::Rc;

use super::Store;
use super::recall::Filter;
use crate::record::content::Scope;
use crate::record::error::Result;
use crate::record::fold::fold;
use crate::record::id::Id;
use crate::record::line::Subject;
use crate::record::memory::Memory;
use crate::record::time::{DAY, Time};
use crate::shelf::keys::Key;
use crate::shelf::{Cursor, Pace, Shelf};
use crate::storage::{Durability, Storage};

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

impl Store {
    pub(super) fn history_in(&self, project_folder: &str) -> Shelf {
        shelf_in(self.turns.shared_storage(), project_folder, Pace::Patient)
    }

    /// Makes the digest anew, after turns have arrived in bulk.
    pub fn digest_turns(&self) -> Result<()> {
        let turns = self.newest_turns(&Key::Live, &Filter::default(), recent::ENTRIES_READ)?;
        if turns.is_empty() {
            return Ok(());
        }
        let entries: Vec<_> = turns.iter().rev().flat_map(|turn| recent::entry(&turn.id, turn)).collect();
        Ok(self.storage().publish(&recent::path(self), &entries, Durability::Disposable)?)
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
