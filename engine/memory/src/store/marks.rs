//! Flags that one process leaves for another, as files in a folder of the project's scratch.
//!
//! The MCP server is not told which session it serves, so this is how it and the hooks find each other.

use super::Store;
use crate::record::content::Scope;
use crate::record::error::Result;

pub struct Marks<'a> {
    store: &'a Store,
    folder: String,
}

pub struct Mark {
    pub name: String,
    /// Milliseconds since it was last set. One that a wrong clock set far ahead is as spent as an old one.
    pub age: i64,
}

impl<'a> Marks<'a> {
    pub fn new(store: &'a Store, name: &str) -> Self {
        Self { store, folder: format!("{}/{name}", store.sessions_folder()) }
    }

    pub fn of_scope(store: &'a Store, scope: Scope, name: &str) -> Self {
        Self { store, folder: format!("{}/sessions/{name}", store.shelf(scope).folder) }
    }

    pub fn has(&self, name: &str) -> bool {
        self.last_set(name).is_some()
    }

    pub fn set(&self, name: &str) -> Result<()> {
        let time = self.store.now().0.to_le_bytes();
        Ok(self.store.storage().append(&format!("{}/{name}", self.folder), &time)?)
    }

    pub fn clear(&self, name: &str) -> Result<()> {
        Ok(self.store.storage().remove(&format!("{}/{name}", self.folder))?)
    }

    /// By our own clock, since a file server's may differ.
    fn last_set(&self, name: &str) -> Option<i64> {
        let bytes = self.store.storage().read(&format!("{}/{name}", self.folder)).ok()?;
        bytes.last_chunk().map(|time| i64::from_le_bytes(*time))
    }

    pub fn all(&self) -> Result<Vec<Mark>> {
        let now = self.store.now().0;
        let mut marks = Vec::new();
        for entry in self.store.storage().list(&self.folder)? {
            let set = self.last_set(&entry.name).unwrap_or(entry.modified);
            marks.push(Mark { name: entry.name, age: now.saturating_sub(set).saturating_abs() });
        }
        Ok(marks)
    }

    pub fn clear_where(&self, is_spent: impl Fn(&Mark) -> bool) -> Result<()> {
        self.all()?.iter().filter(|mark| is_spent(mark)).try_for_each(|mark| self.clear(&mark.name))
    }
}
