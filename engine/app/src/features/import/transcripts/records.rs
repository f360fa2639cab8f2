//! Reads a transcript record by record, holding one line at a time.

use anyhow::{Result, anyhow};
use serde_json::Value;

use crate::features::import::json_rows::cause;
use crate::system::host::{File, Host};
use crate::system::{json, text_file};

/// Only a pasted image or a whole file makes a line this long.
const MAX_LINE_BYTES: usize = 16 * 1024 * 1024;
/// Reads start small, since the first look at a file needs only its head.
const CHUNK_BYTES: std::ops::Range<u64> = 16 * 1024..512 * 1024;
/// No client writes UTF-16, but a copy through PowerShell does. It is read whole.
const MAX_UTF16_BYTES: u64 = 64 * 1024 * 1024;

pub struct Records {
    file: Box<dyn File>,
    buffer: Vec<u8>,
    /// Where the next line starts in `buffer`.
    start: usize,
    /// How much of the file has been read.
    pub offset: u64,
    /// The line of the last record.
    pub line: usize,
}

/// Whether the start of a file reads otherwise than as UTF-8, which alone can be split into lines as it is.
fn needs_decoding(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(4)];
    text_file::glimpse(start) != String::from_utf8_lossy(start).trim_start_matches('\u{FEFF}')
}

impl Records {
    pub fn open(host: &dyn Host, path: &str) -> Result<Self> {
        let mut records = Self { file: host.open(path)?, buffer: Vec::new(), start: 0, offset: 0, line: 0 };
        records.fill()?;
        if needs_decoding(&records.buffer) {
            records.buffer = text_file::read(host, path, MAX_UTF16_BYTES)?.0.into_bytes();
            records.offset = records.file.size();
        }
        Ok(records)
    }

    /// False at the end of the file.
    fn fill(&mut self) -> Result<bool> {
        let len = self.offset.clamp(CHUNK_BYTES.start, CHUNK_BYTES.end).min(self.file.size() - self.offset);
        self.buffer.drain(..std::mem::take(&mut self.start));
        self.buffer.extend(self.file.read(self.offset, len as usize)?);
        self.offset += len;
        Ok(len > 0)
    }

    /// The next record, or why its line is none. The outer error ends the file.
    pub fn next_record(&mut self) -> Result<Option<Result<Value>>> {
        let mut searched = 0;
        let mut is_too_long = false;
        loop {
            let end = memchr::memchr(b'\n', &self.buffer[self.start + searched..]).map(|at| searched + at + 1);
            searched = self.buffer.len() - self.start;
            if end.is_none() && searched > MAX_LINE_BYTES {
                is_too_long = true;
                self.start = self.buffer.len();
                searched = 0;
            }
            if end.is_none() && self.fill()? {
                continue;
            }
            let len = end.unwrap_or(searched);
            let line = self.buffer[self.start..][..len].trim_ascii();
            self.start += len;
            self.line += 1;
            searched = 0;
            if is_too_long {
                return Ok(Some(Err(anyhow!("it is longer than the limit of {MAX_LINE_BYTES} bytes"))));
            }
            if !line.is_empty() {
                return Ok(Some(
                    json::parse_leniently(line).map_err(|it| anyhow!("it is not valid JSON: {}", cause(&it))),
                ));
            }
            if end.is_none() {
                return Ok(None);
            }
        }
    }
}
