//! The log: a folder of immutable JSON Lines files, whose records together are the truth.
//!
//! Invariant: a file is removed only after another that holds its records has been published.

use std::io::{self, Cursor, Read};

use memchr::memmem::Finder;
use sayonce_text::decode;

use super::{Durability, Entry, File, Storage};
use crate::record::error::{Error, Result, StorageError};
use crate::record::id::Id;

/// How often a reader starts again because files were packed under it.
pub(crate) const ATTEMPTS: usize = 200;
const CHUNK_BYTES: usize = 256 * 1024;
/// Small, since it is zeroed for each file and most files hold one record.
const BUFFER_BYTES: usize = 16 * 1024;
/// No record comes near this, even with every byte escaped.
pub const MAX_LINE_BYTES: usize = 16 * 1024 * 1024;

/// A name that was never used before, and sorts by time.
pub(crate) fn new_name(storage: &dyn Storage) -> String {
    format!("{:013}-{}.jsonl", storage.now().max(0), Id::random(storage))
}

/// Holds a random id that changes between the publishing of a pack and the removal of what it absorbed.
fn stamp_path(folder: &str) -> String {
    format!("{folder}/.stamp")
}

/// The log's files, oldest first. A listing that races a packer can miss both the old file and the new, and so can
/// the next one. It is complete if the stamp is the same before and after.
pub fn list(storage: &dyn Storage, folder: &str) -> Result<Vec<Entry>> {
    let read_stamp = || match storage.read(&stamp_path(folder)) {
        Err(StorageError::NotFound(_)) => Ok(None),
        other => other.map(Some),
    };
    let mut before = read_stamp()?;
    for _ in 0..ATTEMPTS {
        let mut entries = storage.list(folder)?;
        let after = read_stamp()?;
        if after == before {
            entries.retain(|entry| !entry.is_folder && entry.name.ends_with(".jsonl") && !entry.name.starts_with('.'));
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            return Ok(entries);
        }
        before = after;
    }
    Err(Error::Busy)
}

/// Publishes one new log file, durably.
pub(crate) fn publish(storage: &dyn Storage, folder: &str, bytes: &[u8]) -> Result<()> {
    insist(|| storage.publish(&format!("{folder}/{}", new_name(storage)), bytes, Durability::Durable))
}

/// Removes files whose records a published pack now holds.
pub(crate) fn remove(storage: &dyn Storage, folder: &str, names: &[&String]) -> Result<()> {
    insist(|| storage.publish(&stamp_path(folder), Id::random(storage).as_str().as_bytes(), Durability::Disposable))?;
    Ok(names.iter().try_for_each(|name| storage.remove(&format!("{folder}/{name}")))?)
}

/// Makes what any process has published in `folder`, or removed from it, outlive a power cut.
pub(crate) fn flush(storage: &dyn Storage, folder: &str) -> Result<()> {
    let path = format!("{folder}/.flush.tmp");
    insist(|| storage.publish(&path, b"", Durability::Durable))?;
    Ok(storage.remove(&path)?)
}

/// Publishes again if the temporary file vanished: a purge removes every one, ours included.
pub(crate) fn insist(publish: impl Fn() -> Result<(), StorageError>) -> Result<()> {
    for _ in 1..ATTEMPTS {
        match publish() {
            Err(StorageError::NotFound(_)) => {}
            outcome => return Ok(outcome?),
        }
    }
    Ok(publish()?)
}

/// Blanks the lines that hold any of `needles`.
pub(crate) fn blank_out(storage: &dyn Storage, folder: &str, needles: &[Finder]) -> Result<()> {
    let holds_any = |bytes: &[u8]| needles.iter().any(|needle| needle.find(bytes).is_some());
    scrub(storage, folder, &|bytes| holds_any(bytes) && blank_lines(bytes, holds_any))
}

/// Overwrites the chosen lines with blanks, which keeps offsets into a journal true. Says whether there were any.
pub(crate) fn blank_lines(bytes: &mut [u8], is_chosen: impl Fn(&[u8]) -> bool) -> bool {
    let mut has_any = false;
    for line in bytes.split_mut(|&byte| byte == b'\n').filter(|line| is_chosen(line)) {
        line.fill(b' ');
        has_any = true;
    }
    has_any
}

/// Publishes again each file under `folder` that `change` says it has changed.
/// The folder is flushed even if it is clean, since whoever cleaned it may have died before doing so.
pub(crate) fn scrub(storage: &dyn Storage, folder: &str, change: &dyn Fn(&mut [u8]) -> bool) -> Result<()> {
    let entries = storage.list(folder)?;
    for entry in &entries {
        let path = format!("{folder}/{}", entry.name);
        if entry.is_folder {
            scrub(storage, &path, change)?;
            continue;
        }
        let mut bytes = match storage.read(&path) {
            Err(StorageError::NotFound(_)) => continue,
            other => other?,
        };
        if change(&mut bytes) {
            insist(|| storage.publish(&path, &bytes, Durability::Durable))?;
        }
    }
    if entries.is_empty() { Ok(()) } else { flush(storage, folder) }
}

/// A file from `offset` on. It is fetched in large chunks, however little a read asks for.
struct Chunks<'a> {
    file: &'a dyn File,
    offset: u64,
    chunk: Cursor<Vec<u8>>,
}

impl Chunks<'_> {
    fn next_len(&self) -> usize {
        self.file.size().saturating_sub(self.offset).min(CHUNK_BYTES as u64) as usize
    }
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_used_up = self.chunk.position() == self.chunk.get_ref().len() as u64;
        if is_used_up && self.next_len() > 0 {
            let chunk = self.file.read(self.offset, self.next_len()).map_err(io::Error::other)?;
            self.offset += chunk.len() as u64;
            self.chunk = Cursor::new(chunk);
        }
        self.chunk.read(buffer)
    }
}

/// Passes each line that is not blank, from `offset` on, to `visit`, holding little in memory.
/// A line past `MAX_LINE_BYTES` arrives in pieces.
pub fn for_each_line(file: &dyn File, offset: u64, mut visit: impl FnMut(&[u8])) -> Result<(), StorageError> {
    let mut visit = |line: &[u8]| {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii();
        if !line.is_empty() {
            visit(line);
        }
    };
    let mut reader = decode::reader(Chunks { file, offset, chunk: Cursor::default() }, offset == 0);
    let mut buffer = vec![0; BUFFER_BYTES];
    let mut partial = Vec::new();
    loop {
        let len = reader
            .read(&mut buffer)
            .map_err(|error| error.downcast::<StorageError>().expect("only the file can fail"))?;
        if len == 0 {
            break;
        }
        let chunk = &buffer[..len];
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            if partial.is_empty() {
                visit(&chunk[start..end]);
            } else {
                partial.extend_from_slice(&chunk[start..end]);
                visit(&std::mem::take(&mut partial));
            }
            start = end + 1;
        }
        partial.extend_from_slice(&chunk[start..]);
        if partial.len() > MAX_LINE_BYTES {
            visit(&std::mem::take(&mut partial));
        }
    }
    visit(&partial);
    Ok(())
}
