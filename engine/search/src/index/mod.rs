//! Immutable index segments, read by byte range.
//!
//! A segment is a run of checksummed [`pages`] whose content is, in order:
//!
//! | Section | Holds |
//! |---|---|
//! | header | the format tag, counts, the span of times and where each section ends |
//! | meta | the caller's bytes |
//! | [`dictionary`] | a hash table from terms, keys, episodes and vocabulary shelves to lists |
//! | lists | [`postings`], document numbers or stems |
//! | lengths | one byte a document, to take hidden documents out of the statistics |
//! | traits | one byte a document, to filter what was not found through postings |
//! | [`rows`] | one fixed-width row a document |
//! | vectors | one hashed embedding a document |
//! | payloads | the caller's bytes for each document |
//!
//! Invariant: nothing in a segment depends on statistics of the collection, so segments can be searched together. No
//! bytes make the reader panic, or allocate more than a small multiple of the segment's size for one list.

mod build;
mod bytes;
mod dictionary;
mod header;
mod pages;
mod postings;
mod rows;
mod segment;

pub use build::{Document, build};
pub(crate) use dictionary::{Entry, Name};
pub use pages::Source;
pub(crate) use postings::{Posting, Traits, expand_length};
pub(crate) use rows::Row;
pub use segment::Segment;

use crate::damage::Damage;

/// Names the layout, the text analysis and the embedder together. Segments with another tag must be rebuilt.
pub const FORMAT: &str = "s5";
