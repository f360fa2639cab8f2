//! A hash table on disk, from names to lists.
//!
//! Invariant: entries lie in hash order, at most `max_probe` slots after the slot that their hash points at. A lookup
//! is therefore one read whose place is computed, with no directory to load first.

use std::ops::Range;

use xxhash_rust::xxh64::xxh64;

use super::{Damage, bytes::Reader};

/// A hash, where its list starts, and the list's count, which is zero in a free slot. A list ends where the next starts.
const SLOT: usize = 16;

/// The hash under which a list is filed. Each kind of list has a seed of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name(pub(super) u64);

impl Name {
    pub fn term(stem: &str) -> Self {
        Self(xxh64(stem.as_bytes(), 1))
    }

    pub fn key(key: &str) -> Self {
        Self(xxh64(key.as_bytes(), 2))
    }

    /// Never zero, which in a row means no episode.
    pub fn episode(episode: &str) -> Self {
        Self(xxh64(episode.as_bytes(), 3) | 1)
    }

    pub fn shelf(letters: &str) -> Self {
        Self(xxh64(letters.as_bytes(), 4))
    }

    fn bucket(self, buckets: u32) -> u64 {
        ((self.0 >> 32) * u64::from(buckets)) >> 32
    }

    /// The bytes of the table to give to [`find`].
    pub(super) fn window(self, buckets: u32, max_probe: u32) -> Range<u64> {
        let bucket = self.bucket(buckets);
        bucket * SLOT as u64..(bucket + u64::from(max_probe) + 2) * SLOT as u64
    }
}

/// Where a list lies in the lists section. A name that is absent has an empty entry.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub count: u32,
    pub(super) bytes: Range<u32>,
}

pub(super) fn find(name: Name, window: &[u8]) -> Result<Entry, Damage> {
    let hash = name.0.to_le_bytes();
    let Some(at) = window.as_chunks::<SLOT>().0.iter().position(|slot| slot[..8] == hash) else {
        return Ok(Entry::default());
    };
    let mut reader = Reader(&window[at * SLOT + 8..]);
    let start = reader.u32()?;
    let count = reader.u32()?;
    let _next_hash = reader.u64()?;
    let end = reader.u32()?;
    let fits = start <= end && count <= end - start;
    if fits { Ok(Entry { count, bytes: start..end }) } else { Err(Damage("a list is shorter than its count")) }
}

/// Lays out the table and its lists. Names must be added in ascending order.
pub(super) struct Writer {
    pub buckets: u32,
    pub max_probe: u32,
    pub table: Vec<u8>,
    pub lists: Vec<u8>,
}

impl Writer {
    pub fn new(names: usize) -> Self {
        let buckets = names + names / 4;
        Self {
            buckets: buckets as u32,
            max_probe: 0,
            table: Vec::with_capacity((buckets + 64) * SLOT),
            lists: Vec::new(),
        }
    }

    pub fn add(&mut self, name: Name, count: u32, list: &[u8]) {
        let bucket = name.bucket(self.buckets);
        self.pad_to(bucket);
        self.max_probe = self.max_probe.max((self.slots() - bucket) as u32);
        self.put_slot(name.0, count);
        self.lists.extend(list);
    }

    /// Adds free slots so that the last window is whole.
    pub fn finish(&mut self) {
        self.pad_to(u64::from(self.buckets) + u64::from(self.max_probe) + 2);
    }

    fn slots(&self) -> u64 {
        (self.table.len() / SLOT) as u64
    }

    fn pad_to(&mut self, slots: u64) {
        while self.slots() < slots {
            self.put_slot(0, 0);
        }
    }

    fn put_slot(&mut self, hash: u64, count: u32) {
        self.table.extend(hash.to_le_bytes());
        self.table.extend((self.lists.len() as u32).to_le_bytes());
        self.table.extend(count.to_le_bytes());
    }
}
