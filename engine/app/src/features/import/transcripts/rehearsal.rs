//! The store for a dry run of a replay, which must read back what it has learned.
//!
//! Invariant: every change stays in memory.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use sayonce_memory::InMemoryStorage;

use crate::system::host::{Durability, Entry, File, Storage, StorageError};
use crate::system::paths::join;

pub struct Rehearsal {
    real: Rc<dyn Storage>,
    written: InMemoryStorage,
    /// The real files that count as removed or replaced.
    hidden: RefCell<BTreeSet<String>>,
}

impl Rehearsal {
    pub fn new(real: Rc<dyn Storage>) -> Self {
        let now = real.now();
        Self { real, written: InMemoryStorage::new(0, move || now), hidden: RefCell::default() }
    }
}

impl Storage for Rehearsal {
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError> {
        let mut entries = self.real.list(folder)?;
        entries.retain(|entry| !self.hidden.borrow().contains(&join(folder, &entry.name)));
        entries.extend(self.written.list(folder)?);
        Ok(entries)
    }

    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError> {
        if self.hidden.borrow().contains(path) { self.written.open(path) } else { self.real.open(path) }
    }

    fn publish(&self, path: &str, bytes: &[u8], durability: Durability) -> Result<(), StorageError> {
        self.hidden.borrow_mut().insert(path.to_owned());
        self.written.publish(path, bytes, durability)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        if self.hidden.borrow_mut().insert(path.to_owned()) {
            self.written.append(path, &self.real.read(path).unwrap_or_default())?;
        }
        self.written.append(path, bytes)
    }

    fn remove(&self, path: &str) -> Result<(), StorageError> {
        self.hidden.borrow_mut().insert(path.to_owned());
        self.written.remove(path)
    }

    fn now(&self) -> i64 {
        self.real.now()
    }

    fn utc_offset(&self, time: i64) -> i32 {
        self.real.utc_offset(time)
    }

    fn random(&self, bytes: &mut [u8]) {
        self.real.random(bytes);
    }
}
