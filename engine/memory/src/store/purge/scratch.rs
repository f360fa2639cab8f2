//! The lines of session scratch, and of what was set aside as damaged, that a purge blanks.
//!
//! Invariant: another project's lines are reached only by a memory for every project, and never by a short text.

use std::cell::Cell;
use std::collections::BTreeSet;

use sayonce_text::words::Topic;

use super::wordings::{Wordings, words_in};
use crate::record::error::{Result, StorageError};
use crate::record::id::Id;
use crate::storage::Storage;
use crate::storage::log::{blank_lines, scrub};
use crate::store::Store;

#[derive(Default)]
pub struct Scratch {
    /// Of the shelves that the store sees.
    own_folders: Vec<String>,
    other_folders: Vec<String>,
    ids: BTreeSet<Id>,
    wordings: Wordings,
    topic: Option<Topic>,
}

fn scratch_of(shelf_folder: &str) -> [String; 2] {
    ["sessions", "damaged"].map(|name| format!("{shelf_folder}/{name}"))
}

impl Scratch {
    pub fn new(
        store: &Store,
        other_projects: &[String],
        ids: BTreeSet<Id>,
        wordings: Wordings,
        topic: Option<Topic>,
    ) -> Self {
        let own_folders = store.shelves_and_history().iter().flat_map(|shelf| scratch_of(&shelf.folder)).collect();
        let other_folders =
            other_projects.iter().flat_map(|project| [project.clone(), store.history_in(project).folder]);
        let other_folders = other_folders.flat_map(|folder| scratch_of(&folder)).collect();
        Self { own_folders, other_folders, ids, wordings, topic }
    }

    fn names_memory(&self, words: &str) -> bool {
        let mut words = words.split(|c: char| !c.is_ascii_alphanumeric());
        words.any(|word| self.ids.contains(word))
    }

    fn takes(&self, line: &[u8], is_own: bool) -> bool {
        let words = words_in(line);
        if self.names_memory(&String::from_utf8_lossy(line)) || self.wordings.is_quoted_in(&words) {
            return true;
        }
        is_own && (self.wordings.is_all_of(line) || self.topic.as_ref().is_some_and(|topic| topic.has_trace_in(&words)))
    }

    /// Each with whether it is the store's own.
    fn folders(&self) -> impl Iterator<Item = (&String, bool)> {
        self.own_folders.iter().map(|it| (it, true)).chain(self.other_folders.iter().map(|it| (it, false)))
    }

    pub fn count(&self, storage: &dyn Storage) -> Result<usize> {
        let count = Cell::new(0);
        for (folder, is_own) in self.folders() {
            for_each_file(storage, folder, &|bytes| {
                let lines = bytes.split(|&byte| byte == b'\n');
                count.set(count.get() + lines.filter(|line| self.takes(line, is_own)).count());
            })?;
        }
        Ok(count.get())
    }

    pub fn blank(&self, storage: &dyn Storage) -> Result<()> {
        for (folder, is_own) in self.folders() {
            scrub(storage, folder, &|bytes| blank_lines(bytes, |line| self.takes(line, is_own)))?;
        }
        Ok(())
    }
}

fn for_each_file(storage: &dyn Storage, folder: &str, visit: &dyn Fn(&[u8])) -> Result<()> {
    for entry in storage.list(folder)? {
        let path = format!("{folder}/{}", entry.name);
        if entry.is_folder {
            for_each_file(storage, &path, visit)?;
            continue;
        }
        match storage.read(&path) {
            Err(StorageError::NotFound(_)) => {}
            other => visit(&other?),
        }
    }
    Ok(())
}
