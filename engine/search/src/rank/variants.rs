//! Finds the known stems that a query's words may also mean: corrections of slips, and longer or shorter forms.
//!
//! Invariant: a shelf may list stems that only hidden documents have, so candidates are cut down only after their
//! visible documents have been counted.

use std::cmp::Reverse;

use super::{
    concepts::Concept,
    corpus::{Corpus, Postings},
};
use crate::{
    Damage,
    index::Name,
    text::{Form, Rarity, spelling},
};

/// How many of a query's words are given variants.
const MAX_WORDS: usize = 12;
const MAX_VARIANTS: usize = 3;

pub(super) struct Variant {
    pub concept: usize,
    pub fidelity: f32,
    /// It stands for this concept and the one before.
    pub joined: bool,
    pub postings: Postings,
}

/// Likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    /// `whitespace` for "white space".
    Joined,
    Swapped,
    Slipped,
    /// `config` for `configuration`.
    Shorter,
    /// `dictionary` for `dict`.
    Longer,
}

impl Kinship {
    /// Another form of a word matters more when the store does not know the word itself.
    fn fidelity(self, known: bool) -> f32 {
        match (self, known) {
            (Self::Joined | Self::Swapped, _) => 1.0,
            (Self::Slipped, _) => 0.6,
            (Self::Shorter, false) => 0.6,
            (Self::Shorter, true) => 0.5,
            (Self::Longer, false) => 0.5,
            (Self::Longer, true) => 0.2,
        }
    }
}

/// `documents` holds how many documents have each concept's own stem.
pub(super) fn find(corpus: &Corpus, concepts: &[Concept], documents: &[u64]) -> Result<Vec<Variant>, Damage> {
    let mut probes: Vec<Probe> =
        concepts.iter().enumerate().filter_map(|(at, concept)| Probe::new(at, concept, documents[at])).collect();
    probes.sort_by_key(|probe| documents[probe.concept]);
    probes.truncate(MAX_WORDS);

    let mut candidates: Vec<(usize, Kinship, String)> = Vec::new();
    let shelves: Vec<Name> = probes.iter().map(|probe| probe.shelf).collect();
    for part in corpus.parts {
        part.segment.for_each_stem(&shelves, |at, stem| {
            if let Some(kinship) = probes[at].kinship(stem) {
                candidates.push((probes[at].concept, kinship, String::from_utf8_lossy(stem).into_owned()));
            }
        })?;
    }
    for probe in &probes {
        let elsewhere = probe.swapped.iter().filter(|stem| spelling::shelf(stem) != spelling::shelf(probe.stem));
        candidates.extend(elsewhere.map(|stem| (probe.concept, Kinship::Swapped, stem.clone())));
    }
    for (at, concept) in concepts.iter().enumerate() {
        candidates.extend(concept.joined.iter().map(|stem| (at, Kinship::Joined, stem.clone())));
    }
    candidates.retain(|(_, _, stem)| concepts.iter().all(|concept| concept.stem != *stem));
    candidates.sort_unstable();
    candidates.dedup();

    let postings = corpus.postings(&corpus.entries(candidates.iter().map(|(_, _, stem)| stem.as_str()))?)?;
    let mut found: Vec<_> = candidates.iter().zip(postings).filter(|(_, postings)| postings.documents() > 0).collect();
    found.sort_by_key(|((concept, kinship, _), postings)| (*concept, *kinship, Reverse(postings.documents())));

    let mut variants: Vec<Variant> = Vec::new();
    let mut corrected = None;
    for (&(concept, kinship, _), postings) in found {
        let kept = variants.iter().filter(|variant| variant.concept == concept).count();
        if kept < MAX_VARIANTS && (corrected != Some(concept) || kinship == Kinship::Swapped) {
            variants.push(Variant {
                concept,
                joined: kinship == Kinship::Joined,
                fidelity: kinship.fidelity(documents[concept] > 0),
                postings,
            });
        }
        if kinship == Kinship::Swapped {
            corrected = Some(concept);
        }
    }
    Ok(variants)
}

struct Probe<'a> {
    concept: usize,
    word: &'a str,
    stem: &'a str,
    shelf: Name,
    /// Empty for a word that is taken to be spelt right.
    swapped: Vec<String>,
}

impl<'a> Probe<'a> {
    fn new(at: usize, concept: &'a Concept, documents: u64) -> Option<Self> {
        let Concept { word, stem, .. } = concept;
        if concept.rarity <= Rarity::Common || concept.dates || !matches!(concept.form, Form::Plain | Form::Name) {
            return None;
        }
        let shelf = Name::shelf(spelling::shelf(stem)?);
        let suspect = documents == 0 && word.len() >= 4;
        let swapped = if suspect { spelling::swapped_stems(word)? } else { Vec::new() };
        Some(Self { concept: at, word, stem, shelf, swapped })
    }

    fn kinship(&self, other: &[u8]) -> Option<Kinship> {
        let word = self.word.as_bytes();
        let stem = self.stem.as_bytes();
        if self.swapped.iter().any(|swapped| swapped.as_bytes() == other) {
            Some(Kinship::Swapped)
        } else if !self.swapped.is_empty()
            && word.len() >= 5
            && (spelling::one_slip_apart(stem, other) || spelling::one_slip_apart(word, other))
        {
            Some(Kinship::Slipped)
        } else if other.len() >= 4 && word.starts_with(other) {
            Some(Kinship::Shorter)
        } else {
            (stem.len() >= 4 && other.starts_with(stem)).then_some(Kinship::Longer)
        }
    }
}
