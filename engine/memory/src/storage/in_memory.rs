//! A [`Storage`] that keeps its files in memory.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use sha2::{Digest, Sha256};

use super::{Durability, Entry, File, Storage};
use crate::record::error::StorageError;

/// Files that last as long as the value does: for tests, examples and places with no disk. Clones share their files.
#[derive(Clone)]
pub struct InMemoryStorage(Rc<Shared>);

struct Shared {
    /// By path. A folder exists while it holds a file.
    files: RefCell<BTreeMap<String, Stored>>,
    clock: Box<dyn Fn() -> i64>,
    seed: u64,
    draws: Cell<u64>,
}

#[derive(Clone, Default)]
struct Stored {
    bytes: Rc<Vec<u8>>,
    modified: i64,
}

impl InMemoryStorage {
    /// An empty storage. `clock` gives milliseconds since 1970.
    ///
    /// Ids follow from `seed`, so a fixed one repeats a run exactly. Give a random one if the memories may ever meet
    /// those of another storage.
    pub fn new(seed: u64, clock: impl Fn() -> i64 + 'static) -> Self {
        Self(Rc::new(Shared { files: RefCell::default(), clock: Box::new(clock), seed, draws: Cell::new(0) }))
    }

    /// The path of every file, sorted.
    pub fn paths(&self) -> Vec<String> {
        self.0.files.borrow().keys().cloned().collect()
    }
}

impl Storage for InMemoryStorage {
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError> {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        let files = self.0.files.borrow();
        let inside = files.range(prefix.clone()..).map_while(|(path, file)| Some((path.strip_prefix(&prefix)?, file)));
        let mut entries: Vec<_> = inside
            .map(|(rest, file)| {
                let (name, is_folder) = rest.split_once('/').map_or((rest, false), |(name, _)| (name, true));
                let size = if is_folder { 0 } else { file.bytes.len() as u64 };
                Entry { name: name.to_owned(), size, modified: file.modified, is_folder }
            })
            .collect();
        entries.dedup_by(|a, b| a.name == b.name);
        Ok(entries)
    }

    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError> {
        let bytes = self.0.files.borrow().get(path).map(|file| file.bytes.clone());
        Ok(Box::new(Opened { bytes: bytes.ok_or_else(|| StorageError::NotFound(path.into()))?, path: path.into() }))
    }

    fn publish(&self, path: &str, bytes: &[u8], _: Durability) -> Result<(), StorageError> {
        let file = Stored { bytes: Rc::new(bytes.to_vec()), modified: self.now() };
        self.0.files.borrow_mut().insert(path.into(), file);
        Ok(())
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        let now = self.now();
        let mut files = self.0.files.borrow_mut();
        let file = files.entry(path.into()).or_default();
        Rc::make_mut(&mut file.bytes).extend_from_slice(bytes);
        file.modified = now;
        Ok(())
    }

    fn remove(&self, path: &str) -> Result<(), StorageError> {
        self.0.files.borrow_mut().remove(path);
        Ok(())
    }

    fn now(&self) -> i64 {
        (self.0.clock)()
    }

    fn random(&self, bytes: &mut [u8]) {
        for chunk in bytes.chunks_mut(32) {
            let draw = self.0.draws.replace(self.0.draws.get() + 1);
            let block = Sha256::new().chain_update(self.0.seed.to_le_bytes()).chain_update(draw.to_le_bytes());
            chunk.copy_from_slice(&block.finalize()[..chunk.len()]);
        }
    }
}

struct Opened {
    path: String,
    bytes: Rc<Vec<u8>>,
}

impl File for Opened {
    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>, StorageError> {
        let range = usize::try_from(offset).ok().and_then(|start| self.bytes.get(start..)?.get(..len));
        let past_the_end = || StorageError::Failed { path: self.path.clone(), cause: "it is too short".into() };
        range.map(<[u8]>::to_vec).ok_or_else(past_the_end)
    }
}
