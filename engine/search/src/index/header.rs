//! The fixed-size start of a segment.
//!
//! Invariant: a parsed header's sections are in order, fill the segment exactly, and have the sizes that its document
//! count implies. The count therefore bounds allocations by the size of the file.

use std::ops::Range;

use super::{Damage, FORMAT, bytes::Reader, rows};
use crate::vector::DIMENSIONS;

const MAGIC: &[u8] = b"sayonce-index-";

#[derive(Clone, Copy)]
pub(super) enum Section {
    Meta,
    Dictionary,
    Lists,
    Lengths,
    Traits,
    Rows,
    Vectors,
    Payloads,
}

const SECTIONS: usize = Section::Payloads as usize + 1;

#[derive(Default)]
pub(super) struct Header {
    pub documents: u32,
    /// Documents that have terms.
    pub searchable: u32,
    pub id_width: u32,
    /// How many slots of the dictionary a hash can point at, and how far from there it can have been put.
    pub buckets: u32,
    pub max_probe: u32,
    pub total_length: u64,
    pub oldest: i64,
    pub newest: i64,
    pub ends: [u64; SECTIONS],
}

impl Header {
    pub const LEN: usize = MAGIC.len() + FORMAT.len() + 1 + 5 * 4 + (3 + SECTIONS) * 8;

    pub fn section(&self, section: Section) -> Range<u64> {
        let at = section as usize;
        at.checked_sub(1).map_or(Self::LEN as u64, |before| self.ends[before])..self.ends[at]
    }

    pub fn row_width(&self) -> u64 {
        rows::FIXED_WIDTH + u64::from(self.id_width)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = [MAGIC, FORMAT.as_bytes(), b"\n"].concat();
        for count in [self.documents, self.searchable, self.id_width, self.buckets, self.max_probe] {
            out.extend(count.to_le_bytes());
        }
        for number in [self.total_length, self.oldest as u64, self.newest as u64].iter().chain(&self.ends) {
            out.extend(number.to_le_bytes());
        }
        out
    }

    pub fn parse(bytes: &[u8], segment_len: u64) -> Result<Self, Damage> {
        let tagged = [MAGIC, FORMAT.as_bytes(), b"\n"].iter().try_fold(bytes, |rest, tag| rest.strip_prefix(*tag));
        let mut reader = Reader(tagged.ok_or(Damage("its format is unknown"))?);
        let mut header = Self {
            documents: reader.u32()?,
            searchable: reader.u32()?,
            id_width: reader.u32()?,
            buckets: reader.u32()?,
            max_probe: reader.u32()?,
            total_length: reader.u64()?,
            oldest: reader.i64()?,
            newest: reader.i64()?,
            ends: [0; SECTIONS],
        };
        for end in &mut header.ends {
            *end = reader.u64()?;
        }
        let holds = |section, width: u64| {
            let range = header.section(section);
            range.end - range.start == u64::from(header.documents) * width
        };
        let sound = header.ends[0] >= Self::LEN as u64
            && header.ends.is_sorted()
            && header.ends[SECTIONS - 1] == segment_len
            && header.searchable <= header.documents
            && header.id_width as usize <= rows::MAX_ID_BYTES
            && holds(Section::Lengths, 1)
            && holds(Section::Traits, 1)
            && holds(Section::Vectors, DIMENSIONS as u64)
            && holds(Section::Rows, header.row_width());
        if sound { Ok(header) } else { Err(Damage("its header does not fit its size")) }
    }
}
