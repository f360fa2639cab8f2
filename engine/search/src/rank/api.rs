//! What a search is given and what it gives back.

use super::Calibration;
use crate::{Segment, Zone};

/// One segment's share of a search.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub segment: &'a Segment,
    /// Documents to treat as absent, ascending and without repeats.
    pub hidden: &'a [u32],
    /// The only documents that may be hits, ascending. The others still count in statistics and as context.
    pub only: Option<&'a [u32]>,
    /// An embedding model's cosine between the query and each document; NaN where there is none.
    pub similarity: Option<&'a [f32]>,
    /// Its documents are long, so hashed embeddings only weigh those that words have found, and no scan is paid for.
    pub is_found_by_words: bool,
}

impl<'a> Part<'a> {
    /// The whole of a segment.
    pub fn new(segment: &'a Segment) -> Self {
        Self { segment, hidden: &[], only: None, similarity: None, is_found_by_words: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Someone asked, so look as widely as possible.
    Recall,
    /// Nobody asked, so look cheaply. Hits that pass the gate come first, then near misses.
    Inject,
    /// Something is being written, so look cheaply for documents with the same words.
    Compare,
}

#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    pub text: &'a str,
    /// Unix milliseconds; what "yesterday" counts from.
    pub now: i64,
    pub zone: &'a Zone,
    pub limit: usize,
    /// Bit `n` admits documents of class `n`.
    pub classes: u32,
    /// Admits `since <= time < until`.
    pub since: Option<i64>,
    pub until: Option<i64>,
    pub purpose: Purpose,
    /// Of the model that gave the parts their similarities.
    pub calibration: Calibration,
    pub episodes: Episodes,
}

/// What the collection's episodes are like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Episodes {
    /// Runs of short remarks, in which a subject is named once.
    Remarks,
    /// Sessions of long turns, which mention much in passing and come back often to what they are about.
    Sessions,
}

impl<'a> Query<'a> {
    /// A recall of ten documents, without filters.
    pub fn new(text: &'a str, now: i64) -> Self {
        let purpose = Purpose::Recall;
        Self {
            text,
            now,
            zone: Zone::UTC,
            limit: 10,
            classes: u32::MAX,
            since: None,
            until: None,
            purpose,
            calibration: Calibration::default(),
            episodes: Episodes::Remarks,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// An index into the parts that were searched.
    pub part: usize,
    pub doc: u32,
    /// Comparable within one search only.
    pub score: f32,
    /// Each signal's part of the score.
    pub signals: Vec<(Signal, f32)>,
    /// The words of the query that the document has.
    pub matched: Vec<String>,
    /// How sure it is that the document bears on the query. It is worth injecting when this reaches `needed`.
    pub evidence: f32,
    pub needed: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// BM25 of the query's words.
    Words,
    /// BM25 of other spellings of them.
    Spelling,
    /// Words that are adjacent in both the query and the document.
    Phrase,
    /// Words borrowed within an episode, most of all from the documents just before and after.
    Neighbours,
    /// Words anywhere in the episode.
    Episode,
    /// The document is from the period that the query names.
    Date,
    /// An embedding model's similarity.
    Model,
    /// Rank by hashed embedding.
    Embedding,
}

impl Signal {
    pub(super) const ALL: [Self; 8] = [
        Self::Words,
        Self::Spelling,
        Self::Phrase,
        Self::Neighbours,
        Self::Episode,
        Self::Date,
        Self::Model,
        Self::Embedding,
    ];

    pub fn name(self) -> &'static str {
        ["words", "spelling", "phrase", "neighbours", "episode", "date", "model", "embedding"][self as usize]
    }
}
