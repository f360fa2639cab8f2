//! The scratch files of one agent session: a journal of what happened, and a list of what is in its context.
//!
//! Invariant: files are named by a hash of the client's session id, so no id from outside reaches a path.

pub mod ask;
pub mod event;
pub mod guard;
mod judge;
pub mod learn;
pub(crate) mod recurrence;
pub mod summary;
pub(crate) mod unread;
mod witness;

use std::collections::BTreeSet;

use self::event::{Event, Happening};
use self::unread::Unread;
use crate::record::error::{Result, StorageError};
use crate::record::id::Id;
use crate::record::time::DAY;
use crate::record::usage::Via;
use crate::storage::Entry;
use crate::storage::log::for_each_line;
use crate::store::Store;
use crate::store::inject::Injection;
use crate::store::marks::Marks;

const UNSETTLED: &str = "unsettled";
const SEEN: &str = "seen";
const COMPACTED: &str = "compacted";
const KEPT_DAYS: i64 = 30;
const KEPT_BYTES: u64 = 32 * 1024 * 1024;
/// Between two prompts, a session seldom journals more than this.
pub(crate) const RECENT_BYTES: u64 = 512 * 1024;

pub struct Session<'a> {
    pub(crate) store: &'a Store,
    pub key: Id,
    /// A subagent has a context of its own.
    reader: Id,
}

/// The name under which a client's session is stored.
pub fn key_of(client_id: &str) -> Id {
    Id::derived(&["session", client_id])
}

impl<'a> Session<'a> {
    pub fn new(store: &'a Store, client_id: &str, subagent: Option<&str>) -> Self {
        let key = key_of(client_id);
        let reader = subagent.map_or_else(|| key.clone(), |agent| Id::derived(&["subagent", client_id, agent]));
        Self { store, key, reader }
    }

    pub fn with_key(store: &'a Store, key: Id) -> Self {
        Self { store, reader: key.clone(), key }
    }

    /// The sessions that have a journal, latest first.
    pub fn latest(store: &'a Store) -> Result<Vec<Self>> {
        let mut entries = store.storage().list(&store.sessions_folder())?;
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.modified));
        let keys = entries.iter().filter_map(|entry| entry.name.strip_suffix(".jsonl")?.parse().ok());
        Ok(keys.map(|key| Self::with_key(store, key)).collect())
    }

    pub fn path(&self, extension: &str) -> String {
        format!("{}/{}.{extension}", self.store.sessions_folder(), self.key)
    }

    pub fn note(&self, happenings: impl IntoIterator<Item = Happening>) -> Result<()> {
        // A line that a crash left unfinished must not swallow this one.
        let mut lines = vec![b'\n'];
        for what in happenings {
            lines.extend(serde_json::to_vec(&Event { at: self.store.now(), what }).unwrap_or_default());
            lines.push(b'\n');
        }
        if lines.len() > 1 {
            self.store.storage().append(&self.path("jsonl"), &lines)?;
        }
        Ok(())
    }

    /// The journal from `offset` on, and the offset of its end.
    pub fn events_from(&self, offset: impl FnOnce(u64) -> u64) -> Result<(Vec<Event>, u64)> {
        let file = match self.store.storage().open(&self.path("jsonl")) {
            Err(StorageError::NotFound(_)) => return Ok((Vec::new(), 0)),
            other => other?,
        };
        let mut events = Vec::new();
        for_each_line(&*file, offset(file.size()), |line| events.extend(serde_json::from_slice::<Event>(line).ok()))?;
        Ok((events, file.size()))
    }

    /// `None` if there is no journal.
    pub(crate) fn unread(&self, offset: u64) -> Result<Option<Unread>> {
        match self.store.storage().open(&self.path("jsonl")) {
            Err(StorageError::NotFound(_)) => Ok(None),
            file => Ok(Some(Unread::new(file?, offset))),
        }
    }

    pub fn recent_events(&self) -> Result<Vec<Event>> {
        Ok(self.events_from(|size| size.saturating_sub(RECENT_BYTES))?.0)
    }

    fn readers_path(&self, extension: &str) -> String {
        format!("{}/{}.{extension}", self.store.sessions_folder(), self.reader)
    }

    /// The memories in this reader's context.
    pub fn seen(&self) -> BTreeSet<Id> {
        let bytes = self.store.storage().read(&self.readers_path(SEEN)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).lines().filter_map(|line| line.parse().ok()).collect()
    }

    pub fn mark_seen<'i>(&self, ids: impl IntoIterator<Item = &'i Id>) -> Result<()> {
        let lines: String = ids.into_iter().flat_map(|id| [id.as_str(), "\n"]).collect();
        if !lines.is_empty() {
            self.store.storage().append(&self.readers_path(SEEN), lines.as_bytes())?;
        }
        Ok(())
    }

    /// The context was cleared or compacted, so everything may be shown again.
    pub fn forget_seen(&self) -> Result<()> {
        Ok(self.store.storage().remove(&self.readers_path(SEEN))?)
    }

    pub fn mark_compacted(&self) -> Result<()> {
        Ok(self.store.storage().append(&self.readers_path(COMPACTED), b"\n")?)
    }

    /// Whether the context has been compacted since this was last asked.
    pub fn take_compacted(&self) -> bool {
        let path = self.readers_path(COMPACTED);
        self.store.storage().open(&path).is_ok() && self.store.storage().remove(&path).is_ok()
    }

    /// What the agent said last in this turn, if it has called no tool since.
    pub fn last_remark(&self) -> Option<String> {
        for event in self.recent_events().ok()?.into_iter().rev() {
            match event.what {
                Happening::Remark { text } => return Some(text),
                Happening::Prompt { .. } | Happening::Reply { .. } | Happening::Did(_) => break,
                _ => {}
            }
        }
        None
    }

    /// Marks what was injected as seen, and returns the happenings to note.
    pub fn show(&self, injection: &Injection, via: Via) -> Result<Vec<Happening>> {
        self.mark_seen(injection.shown().map(|(memory, _)| &memory.id).chain(&injection.spent))?;
        let shown = |(memory, bytes): (&crate::record::memory::Memory, usize)| {
            let showing = Id::random(self.store.storage());
            Happening::Shown { showing, memory: memory.id.clone(), via, bytes: bytes as u32 }
        };
        Ok(injection.shown().map(shown).collect())
    }

    /// Flags the journal as holding work that is in no memory yet, in case the client dies before Stop.
    pub fn mark_unsettled(&self) -> Result<()> {
        Marks::new(self.store, UNSETTLED).set(self.key.as_str())
    }

    pub(crate) fn mark_settled(&self) -> Result<()> {
        Marks::new(self.store, UNSETTLED).clear(self.key.as_str())
    }

    pub fn unsettled(store: &'a Store) -> Result<Vec<Self>> {
        let keys = Marks::new(store, UNSETTLED).all()?.into_iter().filter_map(|mark| mark.name.parse().ok());
        Ok(keys.map(|key| Self::with_key(store, key)).collect())
    }
}

/// Removes the scratch of sessions that are old, or past the size limit, oldest first. It looks once a day.
pub fn prune(store: &Store) -> Result<()> {
    let storage = store.storage();
    let folder = store.sessions_folder();
    let now = store.now().0;
    let stamp = format!("{folder}/pruned");
    let today = (now / DAY).to_string();
    if storage.read(&stamp).is_ok_and(|day| day == today.as_bytes()) {
        return Ok(());
    }
    let mut entries = storage.list(&folder)?;
    entries.retain(|entry| !entry.is_folder && entry.name != recurrence::FILE);
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.modified));
    let mut total = 0;
    let is_surplus = |entry: &&Entry| {
        total += entry.size;
        let age = now - entry.modified;
        age > KEPT_DAYS * DAY || (total > KEPT_BYTES && age > DAY)
    };
    for entry in entries.iter().filter(is_surplus) {
        storage.remove(&format!("{folder}/{}", entry.name))?;
    }
    ask::close_old(store)?;
    recurrence::trim(store)?;
    Ok(storage.publish(&stamp, today.as_bytes(), crate::storage::Durability::Disposable)?)
}
