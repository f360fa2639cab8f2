//! Lists memories a page at a time.
//!
//! Invariant: a page costs the same however deep it lies, and writes between two pages make it skip or repeat nothing
//! that stayed as it was.

use super::Store;
use super::recall::Filter;
use crate::record::content::Kind;
use crate::record::error::Result;
use crate::record::memory::Memory;
use crate::shelf::Cursor;
use crate::shelf::keys::Key;

/// The most memories read at once while looking for those that a filter accepts.
const MAX_STRIDE: usize = 4096;

pub struct Page<'a> {
    /// Empty for every kind.
    pub kinds: &'a [Kind],
    pub filter: &'a Filter,
    pub retired: bool,
    /// Where the page before ended.
    pub after: Option<Cursor>,
    pub limit: usize,
}

impl Store {
    /// Newest first.
    pub fn page(&self, Page { kinds, filter, retired, after, limit }: Page) -> Result<Vec<Memory>> {
        let keys = match &filter.file {
            _ if retired => vec![Key::Retired],
            Some(file) => vec![Key::File(file)],
            None if kinds.is_empty() => vec![Key::Live],
            None => Kind::ALL.iter().filter(|kind| kinds.contains(kind)).map(|&kind| Key::Kind(kind)).collect(),
        };
        let until = Cursor::before(filter.until.map_or(i64::MAX, |time| time.0));
        let mut end = after.into_iter().fold(until, Cursor::min);
        let mut page = Vec::new();
        let mut stride = limit.max(1);
        loop {
            let mut memories = Vec::new();
            for shelf in self.shelves().into_iter().filter(|it| filter.scope.is_none_or(|scope| scope == it.scope)) {
                for key in &keys {
                    memories.extend(shelf.read(|snapshot| snapshot.newest_before(key, &end, stride))?);
                }
            }
            memories.sort_by_cached_key(|memory| std::cmp::Reverse(Cursor::at(memory)));
            memories.truncate(stride);
            let next = memories.get(stride - 1).filter(|last| Some(last.time) >= filter.since).map(Cursor::at);
            page.extend(memories.into_iter().filter(|memory| filter.accepts(kinds, memory)));
            page.truncate(limit);
            let Some(next) = next else { return Ok(page) };
            if page.len() == limit {
                return Ok(page);
            }
            end = next;
            stride = stride.saturating_mul(4).min(MAX_STRIDE);
        }
    }
}
