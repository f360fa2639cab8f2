//! What the engine needs from the outside world: files, the time and random bytes.
//!
//! Paths are UTF-8 and joined with `/`, which every supported platform accepts.

mod ids;
pub mod in_memory;
pub mod lease;
pub mod log;

use crate::record::error::StorageError;

/// A file or folder in a listing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// The name alone, without its folder.
    pub name: String,
    /// The length in bytes.
    pub size: u64,
    /// When it last changed, in milliseconds since 1970.
    pub modified: i64,
    /// Whether it is a folder.
    pub is_folder: bool,
}

/// Whether a published file must outlive a power cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// The file and its folder are flushed to the disk before `publish` returns.
    Durable,
    /// The file can be made again, so nothing is flushed.
    Disposable,
}

/// An open file. It stays readable after it is removed or replaced.
pub trait File {
    /// The length in bytes when it was opened.
    fn size(&self) -> u64;

    /// Reads exactly `len` bytes from `offset`.
    fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>, StorageError>;
}

/// Files, a clock and randomness. Many processes may use the same files at once, and none of them locks.
pub trait Storage {
    /// The entries of a folder in any order; none if it is missing. The listing need not be atomic.
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError>;

    /// Opens a file for reading.
    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError>;

    /// Creates or replaces a file, and any missing folders, private to the user. Readers see all of it or none.
    /// A temporary file, if one is used, stands in the same folder and its name ends in `.tmp`. If another process
    /// removes that file, the error is [`StorageError::NotFound`].
    fn publish(&self, path: &str, bytes: &[u8], durability: Durability) -> Result<(), StorageError>;

    /// Adds to the end of a file in one write, creating it and its folders if needed. Nothing is flushed.
    fn append(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError>;

    /// Removes a file or an empty folder. A missing one is no error.
    fn remove(&self, path: &str) -> Result<(), StorageError>;

    /// Milliseconds since 1970.
    fn now(&self) -> i64;

    /// The seconds by which the user's clocks are ahead of UTC at `time`, which is in milliseconds since 1970. It decides
    /// what "today" means and which dates are shown, and is called only for those. By default days are UTC days.
    fn utc_offset(&self, time: i64) -> i32 {
        let _ = time;
        0
    }

    /// Fills `bytes` unpredictably.
    fn random(&self, bytes: &mut [u8]);

    /// Reads a whole file.
    fn read(&self, path: &str) -> Result<Vec<u8>, StorageError> {
        let file = self.open(path)?;
        file.read(0, usize::try_from(file.size()).unwrap_or(usize::MAX))
    }
}
