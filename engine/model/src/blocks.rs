//! The container of a prepared model: checksummed blocks that are read one at a time.
//!
//! ```text
//! file  = "sayonceM"  format: u32  block…  manifest block  manifest's payload length: u32
//! block = payload length: u32  payload  XXH3 of the length and payload, seeded with the block's offset: u64
//! ```
//!
//! Numbers are little-endian. Invariant: no payload is handed out unless its checksum holds.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::error::{ModelError, Result};
use crate::source::{Source, read_exact};

const MAGIC: &[u8; 8] = b"sayonceM";
/// Raise this with any change to what a prepared file holds, or to how it is read.
const FORMAT: u32 = 1;
const PREAMBLE_BYTES: usize = MAGIC.len() + size_of::<u32>();
const LENGTH_BYTES: usize = size_of::<u32>();
const CHECKSUM_BYTES: usize = size_of::<u64>();
/// Far above any real block. It keeps a damaged length from becoming a huge allocation.
const MAX_PAYLOAD_BYTES: usize = 16 << 20;
const VERIFY_WINDOW_BYTES: u64 = 256 << 10;

const CUT_SHORT: ModelError = ModelError::damaged("it is cut short, or a length in it is wrong");

/// The room in the file that a block with this payload takes.
pub const fn block_bytes(payload_bytes: usize) -> u64 {
    payload_bytes as u64 + (LENGTH_BYTES + CHECKSUM_BYTES) as u64
}

pub fn decode_floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes))
}

pub fn encode_floats(values: &[f32]) -> impl Iterator<Item = u8> {
    values.iter().flat_map(|value| value.to_le_bytes())
}

/// Where a block starts, and the length of its payload.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Span {
    pub offset: u64,
    pub bytes: usize,
}

pub struct BlockWriter(Vec<u8>);

impl BlockWriter {
    pub fn with_capacity(bytes: usize) -> Self {
        let mut file = Vec::with_capacity(bytes);
        file.extend(MAGIC);
        file.extend(FORMAT.to_le_bytes());
        Self(file)
    }

    /// Where the next block will start.
    pub fn offset(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn push(&mut self, payload: &[u8]) -> Span {
        let start = self.0.len();
        self.0.extend((payload.len() as u32).to_le_bytes());
        self.0.extend(payload);
        let checksum = xxh3_64_with_seed(&self.0[start..], start as u64);
        self.0.extend(checksum.to_le_bytes());
        Span { offset: start as u64, bytes: payload.len() }
    }

    /// A hash of everything written so far.
    pub fn digest(&self) -> u64 {
        xxh3_64(&self.0)
    }

    pub fn finish(mut self, manifest: &[u8]) -> Vec<u8> {
        self.push(manifest);
        self.0.extend((manifest.len() as u32).to_le_bytes());
        self.0
    }
}

pub struct BlockFile {
    source: Box<dyn Source>,
    /// Where the last block ends.
    end: u64,
}

impl BlockFile {
    pub fn open(source: Box<dyn Source>) -> Result<Self> {
        let end = source.len().saturating_sub(LENGTH_BYTES as u64);
        if end < PREAMBLE_BYTES as u64 {
            return Err(CUT_SHORT);
        }
        let mut preamble = [0; PREAMBLE_BYTES];
        read_exact(&*source, 0, &mut preamble)?;
        let [magic @ .., a, b, c, d] = preamble;
        if &magic != MAGIC {
            return Err(ModelError::damaged("it does not begin as a prepared model does"));
        }
        match u32::from_le_bytes([a, b, c, d]) {
            FORMAT => Ok(Self { source, end }),
            found => Err(ModelError::OtherFormat { found, expected: FORMAT }),
        }
    }

    pub fn manifest(&self) -> Result<Vec<u8>> {
        let bytes = self.length_at(self.end)?;
        let offset = self.end.checked_sub(block_bytes(bytes)).ok_or(CUT_SHORT)?;
        self.read(Span { offset, bytes })
    }

    pub fn read(&self, span: Span) -> Result<Vec<u8>> {
        self.cursor(span.offset).next(span.bytes).map(<[u8]>::to_vec)
    }

    pub fn cursor(&self, offset: u64) -> Cursor<'_> {
        Cursor { file: self, offset, buffer: Vec::new() }
    }

    /// Reads and checks every block. Most are small, so many are read at once.
    pub fn verify(&self) -> Result<()> {
        let mut offset = PREAMBLE_BYTES as u64;
        let mut window = Vec::new();
        while offset < self.end {
            let first_block = self.block_bytes_at(offset, self.length_at(offset)?)?;
            window.resize(first_block.max(VERIFY_WINDOW_BYTES.min(self.end - offset) as usize), 0);
            read_exact(&*self.source, offset, &mut window)?;
            let mut rest = window.as_slice();
            let mut bytes = first_block;
            while let Some((block, after)) = rest.split_at_checked(bytes) {
                checked_payload(block, offset)?;
                offset += bytes as u64;
                let Some(length) = after.first_chunk() else { break };
                rest = after;
                bytes = self.block_bytes_at(offset, u32::from_le_bytes(*length) as usize)?;
            }
        }
        Ok(())
    }

    /// The size of a block with this payload, if one could lie at `offset`.
    fn block_bytes_at(&self, offset: u64, payload_bytes: usize) -> Result<usize> {
        if payload_bytes > MAX_PAYLOAD_BYTES || offset.saturating_add(block_bytes(payload_bytes)) > self.end {
            return Err(CUT_SHORT);
        }
        Ok(block_bytes(payload_bytes) as usize)
    }

    fn length_at(&self, offset: u64) -> Result<usize> {
        let mut length = [0; LENGTH_BYTES];
        read_exact(&*self.source, offset, &mut length)?;
        Ok(u32::from_le_bytes(length) as usize)
    }
}

/// Reads consecutive blocks through one buffer. Fresh memory costs a new process more than the reading does.
pub struct Cursor<'a> {
    file: &'a BlockFile,
    offset: u64,
    buffer: Vec<u8>,
}

impl Cursor<'_> {
    /// Moves to one block of a run that starts at `first`, in which every payload has the same length.
    pub fn seek_in_run(&mut self, first: u64, index: u32, payload_bytes: usize) {
        self.offset = first.saturating_add(u64::from(index) * block_bytes(payload_bytes));
    }

    /// The payload of the next block. The caller knows its length, so one read is enough.
    pub fn next(&mut self, payload_bytes: usize) -> Result<&[u8]> {
        let bytes = self.file.block_bytes_at(self.offset, payload_bytes)?;
        if self.buffer.len() < bytes {
            self.buffer.resize(bytes, 0);
        }
        read_exact(&*self.file.source, self.offset, &mut self.buffer[..bytes])?;
        let payload = checked_payload(&self.buffer[..bytes], self.offset)?;
        self.offset += bytes as u64;
        Ok(payload)
    }
}

fn checked_payload(block: &[u8], offset: u64) -> Result<&[u8]> {
    let (covered, checksum) = block.split_at(block.len() - CHECKSUM_BYTES);
    if checksum != xxh3_64_with_seed(covered, offset).to_le_bytes() {
        return Err(ModelError::damaged("a checksum does not match"));
    }
    Ok(&covered[LENGTH_BYTES..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verifying_covers_blocks_that_straddle_or_exceed_a_window() {
        let window = VERIFY_WINDOW_BYTES as usize;
        let mut writer = BlockWriter::with_capacity(0);
        let spans = [0, window - 26, 100, window - 50, 2 * window, 1].map(|bytes| writer.push(&vec![7; bytes]));
        let sound = writer.finish(b"{}");
        let verify = |bytes: Vec<u8>| BlockFile::open(Box::new(bytes)).unwrap().verify();
        assert_eq!(verify(sound.clone()), Ok(()));
        for span in spans {
            let mut bytes = sound.clone();
            bytes[span.offset as usize + LENGTH_BYTES + span.bytes / 2] ^= 1;
            assert!(verify(bytes).is_err(), "{span:?}");
        }
    }
}
