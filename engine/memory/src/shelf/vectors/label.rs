//! What a vector is filed under.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use sayonce_search::Segment;
use xxhash_rust::xxh64::xxh64;

use crate::record::error::Result;

const MARK: char = '#';

/// Stands for one wording of one live memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub(crate) u64);

impl Label {
    /// What follows a live memory's id in the id of its document, so that a search can tell its label without its text.
    pub(crate) fn suffix(text: &str) -> String {
        format!("{MARK}{:08x}", xxh64(text.as_bytes(), 0) as u32)
    }

    /// Visits the documents that held a live memory when `segment` was built, in order.
    pub(crate) fn for_each_in(segment: &Segment, mut visit: impl FnMut(u32, Self)) -> Result<()> {
        Ok(segment.for_each_id(|doc, id| {
            if id.iter().rev().nth(8) == Some(&(MARK as u8)) {
                visit(doc, Self(xxh64(id, 0)));
            }
        })?)
    }
}

pub(crate) type Labels = HashSet<Label, Unhashed>;

/// A label is a hash already.
pub(crate) type Unhashed = BuildHasherDefault<AsItIs>;

#[derive(Default)]
pub(crate) struct AsItIs(u64);

impl Hasher for AsItIs {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh64(bytes, self.0);
    }

    fn write_u64(&mut self, label: u64) {
        self.0 = label;
    }
}
