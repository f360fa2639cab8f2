//! The vocabulary: sorted pages of pieces, and a directory of each page's last piece. Both are searched as they lie.
//!
//! ```text
//! table = count: u32  count × (end of key: u32, value: [u32; 2])  keys
//! ```
//!
//! In a page the value is a piece's id and score; in the directory it is the page's offset and length.
//! Invariant: a page is read at most once, and only when a search lands in it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::blocks::{BlockFile, BlockWriter, Span};
use crate::error::{ModelError, Result};

/// Makes pages of about 2.5 KB, and a directory of 40 KB for 250,000 pieces.
const PAGE_PIECES: usize = 128;
const COUNT_BYTES: usize = size_of::<u32>();
const ENTRY_BYTES: usize = 3 * size_of::<u32>();

#[derive(Debug, Clone, Copy)]
pub struct Piece {
    pub id: u32,
    /// The log probability in a Unigram model. WordPiece has none.
    pub score: f32,
}

/// Writes the pages and returns the directory. They come first in the file, so their offsets fit in 32 bits.
pub fn write(writer: &mut BlockWriter, pieces: &BTreeMap<String, Piece>) -> Span {
    let entries: Vec<_> =
        pieces.iter().map(|(text, piece)| (text.as_str(), [piece.id, piece.score.to_bits()])).collect();
    let mut directory = Vec::new();
    for page in entries.chunks(PAGE_PIECES) {
        let span = writer.push(&Table::encode(page));
        directory.push((page[page.len() - 1].0, [span.offset as u32, span.bytes as u32]));
    }
    writer.push(&Table::encode(&directory))
}

pub struct Vocabulary {
    directory: Table,
    pages: Vec<OnceCell<Table>>,
}

impl Vocabulary {
    pub fn open(file: &BlockFile, directory: Span) -> Result<Self> {
        let directory = Table::read(file, directory)?;
        Ok(Self { pages: (0..directory.count).map(|_| OnceCell::new()).collect(), directory })
    }

    /// Calls `found` with each piece that `text` starts with, and its length in bytes, shortest first.
    pub fn prefixes(&self, file: &BlockFile, text: &str, mut found: impl FnMut(usize, Piece)) -> Result<()> {
        for (start, c) in text.char_indices() {
            let prefix = &text.as_bytes()[..start + c.len_utf8()];
            let Some(page) = self.directory.first_from(prefix) else { break };
            let page = self.page(file, page)?;
            // Pieces that extend the prefix sort straight after it. If there is none, no longer prefix can match.
            let Some(index) = page.first_from(prefix).filter(|&index| page.key(index).starts_with(prefix)) else {
                break;
            };
            if page.key(index).len() == prefix.len() {
                let [id, score] = page.value(index);
                found(prefix.len(), Piece { id, score: f32::from_bits(score) });
            }
        }
        Ok(())
    }

    fn page(&self, file: &BlockFile, index: usize) -> Result<&Table> {
        if let Some(page) = self.pages[index].get() {
            return Ok(page);
        }
        let [offset, bytes] = self.directory.value(index);
        let page = Table::read(file, Span { offset: offset.into(), bytes: bytes as usize })?;
        Ok(self.pages[index].get_or_init(|| page))
    }
}

/// Sorted keys with their values. All its offsets are checked when it is read.
struct Table {
    bytes: Vec<u8>,
    count: usize,
}

impl Table {
    fn encode(entries: &[(&str, [u32; 2])]) -> Vec<u8> {
        let mut bytes = (entries.len() as u32).to_le_bytes().to_vec();
        let mut end = 0;
        for &(key, [first, second]) in entries {
            end += key.len() as u32;
            bytes.extend([end, first, second].map(u32::to_le_bytes).as_flattened());
        }
        bytes.extend(entries.iter().flat_map(|(key, _)| key.bytes()));
        bytes
    }

    fn read(file: &BlockFile, span: Span) -> Result<Self> {
        Self::decode(file.read(span)?).ok_or(ModelError::damaged("its vocabulary is not valid"))
    }

    fn decode(bytes: Vec<u8>) -> Option<Self> {
        let (count, rest) = bytes.split_first_chunk()?;
        let count = u32::from_le_bytes(*count) as usize;
        let key_bytes = rest.len().checked_sub(count.checked_mul(ENTRY_BYTES)?)?;
        let table = Self { bytes, count };
        (0..count).map(|index| table.key_end(index)).chain([key_bytes]).is_sorted().then_some(table)
    }

    fn field(&self, index: usize, field: usize) -> u32 {
        u32::from_le_bytes(self.bytes[COUNT_BYTES + index * ENTRY_BYTES..].as_chunks().0[field])
    }

    fn key_end(&self, index: usize) -> usize {
        self.field(index, 0) as usize
    }

    fn key(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |previous| self.key_end(previous));
        &self.bytes[COUNT_BYTES + self.count * ENTRY_BYTES..][start..self.key_end(index)]
    }

    fn value(&self, index: usize) -> [u32; 2] {
        [self.field(index, 1), self.field(index, 2)]
    }

    /// The index of the first key that is not less than `key`.
    fn first_from(&self, key: &[u8]) -> Option<usize> {
        let mut low = 0;
        let mut high = self.count;
        while low < high {
            let middle = low.midpoint(high);
            if self.key(middle) < key {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        (low < self.count).then_some(low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_match_a_plain_search_across_pages() {
        let numbers = (0..3000).filter(|number| number % 3 != 0);
        let pieces: BTreeMap<_, _> = numbers.map(|id| (id.to_string(), Piece { id, score: 0.0 })).collect();
        let mut writer = BlockWriter::with_capacity(0);
        let directory = write(&mut writer, &pieces);
        let file = BlockFile::open(Box::new(writer.finish(b""))).unwrap();
        let vocabulary = Vocabulary::open(&file, directory).unwrap();

        for text in (0..4000).map(|number| format!("{number}é")).chain(["".into(), "!".into(), "z".into()]) {
            let mut found = Vec::new();
            vocabulary.prefixes(&file, &text, |bytes, piece| found.push((bytes, piece.id))).unwrap();
            let expected = (1..=text.len()).filter_map(|bytes| Some((bytes, pieces.get(text.get(..bytes)?)?.id)));
            assert_eq!(found, expected.collect::<Vec<_>>(), "{text}");
        }
    }
}
