//! Reads a journal one event at a time, so that a reader can stop anywhere and go on later.

use super::event::Event;
use crate::record::error::Result;
use crate::storage::File;

/// No event is this long, since its texts are shortened. A longer line is read in pieces, none of which is an event.
const CHUNK_BYTES: u64 = 64 * 1024;

/// The part of a journal from some offset on, as it was when it was opened.
pub(crate) struct Unread {
    file: Box<dyn File>,
    /// Of the next line, in the file.
    pub offset: u64,
    chunk: Vec<u8>,
    /// Of the next line, in the chunk.
    at: usize,
}

impl Unread {
    pub fn new(file: Box<dyn File>, offset: u64) -> Self {
        // A journal shorter than the offset was pruned and begun again.
        let offset = if offset > file.size() { 0 } else { offset };
        Self { file, offset, chunk: Vec::new(), at: 0 }
    }

    /// Passes over all but the last `bytes`.
    pub fn last(self, bytes: u64) -> Self {
        let offset = self.offset.max(self.file.size().saturating_sub(bytes));
        Self::new(self.file, offset)
    }

    pub fn is_empty(&self) -> bool {
        self.offset >= self.file.size()
    }

    /// Damaged lines are passed over.
    pub fn next_event(&mut self) -> Result<Option<Event>> {
        while !self.is_empty() {
            if let Ok(event) = serde_json::from_slice(self.next_line()?) {
                return Ok(Some(event));
            }
        }
        Ok(None)
    }

    fn next_line(&mut self) -> Result<&[u8]> {
        if !self.chunk[self.at..].contains(&b'\n') {
            self.chunk = self.file.read(self.offset, (self.file.size() - self.offset).min(CHUNK_BYTES) as usize)?;
            self.at = 0;
        }
        let rest = &self.chunk[self.at..];
        let len = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        self.at += len;
        self.offset += len.max(1) as u64;
        Ok(&rest[..len])
    }
}
