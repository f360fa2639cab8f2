//! Several parts seen as one collection.
//!
//! Invariant: statistics are exact integer sums over the visible documents, so no split can change them.

use std::ops::Range;

use super::{Episodes, Part, Query};
use crate::{
    Damage,
    index::{Entry, Name, Posting, Traits, expand_length},
};

/// BM25's saturation and length normalisation.
const K1: f32 = 0.9;
const B: f32 = 0.8;

pub(super) struct Corpus<'a> {
    pub parts: &'a [Part<'a>],
    pub documents: u64,
    pub mean_length: f32,
    pub episodes: Episodes,
    classes: u32,
    /// For each part, the documents within the query's times.
    windows: Vec<Range<u32>>,
}

/// The visible documents that have one term, part by part.
pub(super) struct Postings(pub Vec<Vec<Posting>>);

impl Postings {
    pub fn documents(&self) -> u64 {
        self.0.iter().map(|list| list.len() as u64).sum()
    }

    pub fn get(&self, part: usize, doc: u32) -> Option<Posting> {
        let list = &self.0[part];
        list.binary_search_by_key(&doc, |posting| posting.doc).ok().map(|at| list[at])
    }
}

impl<'a> Corpus<'a> {
    pub fn new(parts: &'a [Part<'a>], query: &Query) -> Result<Self, Damage> {
        let mut documents = 0;
        let mut total_length = 0u64;
        let mut windows = Vec::new();
        for part in parts {
            let (count, length) = part.segment.size_without(part.hidden)?;
            documents += count;
            total_length = total_length.saturating_add(length);
            windows.push(part.segment.between(query.since, query.until)?);
        }
        let mean_length = total_length.max(1) as f32 / documents.max(1) as f32;
        Ok(Self { parts, documents, mean_length, episodes: query.episodes, classes: query.classes, windows })
    }

    pub fn is_hidden(&self, part: usize, doc: u32) -> bool {
        self.parts[part].hidden.binary_search(&doc).is_ok()
    }

    /// Whether the query's filters let a visible document be a hit.
    pub fn admits(&self, part: usize, doc: u32, traits: Traits) -> bool {
        traits.is_in(self.classes)
            && self.windows[part].contains(&doc)
            && self.parts[part].only.is_none_or(|only| only.binary_search(&doc).is_ok())
    }

    pub fn idf(&self, documents: u64) -> f32 {
        let all = self.documents.max(documents) as f32;
        let with = documents as f32;
        libm::logf(1.0 + (all - with + 0.5) / (with + 0.5))
    }

    /// The count at which a term earns half of what it can in a document of this compressed length.
    pub fn half_saturation(&self, length: u8) -> f32 {
        self.half_saturation_at(expand_length(length) as f32)
    }

    pub fn half_saturation_at(&self, length: f32) -> f32 {
        K1 * (1.0 - B + B * length / self.mean_length)
    }

    /// For each stem, its entry in each part.
    pub fn entries<'s>(&self, stems: impl Iterator<Item = &'s str>) -> Result<Vec<Vec<Entry>>, Damage> {
        let names: Vec<Name> = stems.map(Name::term).collect();
        let mut by_stem = vec![Vec::new(); names.len()];
        for part in self.parts {
            for (entries, entry) in by_stem.iter_mut().zip(part.segment.entries(&names)?) {
                entries.push(entry);
            }
        }
        Ok(by_stem)
    }

    pub fn postings(&self, by_stem: &[Vec<Entry>]) -> Result<Vec<Postings>, Damage> {
        let mut all: Vec<Postings> = by_stem.iter().map(|_| Postings(Vec::new())).collect();
        for (at, part) in self.parts.iter().enumerate() {
            let entries: Vec<Entry> = by_stem.iter().map(|entries| entries[at].clone()).collect();
            for (postings, mut list) in all.iter_mut().zip(part.segment.postings(&entries)?) {
                remove_hidden(&mut list, part.hidden);
                postings.0.push(list);
            }
        }
        Ok(all)
    }
}

fn remove_hidden(list: &mut Vec<Posting>, mut hidden: &[u32]) {
    if hidden.is_empty() {
        return;
    }
    list.retain(|posting| {
        if hidden.first().is_some_and(|&doc| doc < posting.doc) {
            hidden = &hidden[hidden.partition_point(|&doc| doc < posting.doc)..];
        }
        hidden.first() != Some(&posting.doc)
    });
}

/// BM25's term-frequency factor.
pub(super) fn saturate(count: f32, half_saturation: f32) -> f32 {
    count * (K1 + 1.0) / (count + half_saturation)
}
