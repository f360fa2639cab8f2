//! Chooses the terms that a query is scored by, and loads their postings.
//!
//! Invariant: every choice rests on counts of visible documents, and terms keep the order of the query, so that
//! floating-point sums come out the same for every split.

use super::{
    Signal,
    concepts::{Concept, QueryConcepts},
    corpus::{Corpus, Postings},
    variants,
};
use crate::{Damage, index::Entry};

/// A longer query is judged by its rarest terms.
const MAX_TERMS: usize = 48;

/// A concept and the postings of its stem.
type Chosen = (usize, Postings);

pub(super) struct Term {
    /// An index into [`Plan::concepts`].
    pub concept: usize,
    /// `Words` for the query's own word, `Spelling` for a variant of it.
    pub signal: Signal,
    /// How much of the concept a match stands for.
    pub fidelity: f32,
    /// What one saturated match adds to a score.
    pub weight: f32,
    pub postings: Postings,
}

pub(super) struct Plan {
    pub concepts: Vec<Concept>,
    /// The concepts of each line.
    pub passages: Vec<Vec<usize>>,
    pub is_english: bool,
    /// How many documents have each concept's stem, or else its likeliest variant. For a stem too frequent to have
    /// a term, it is a lower bound.
    pub documents: Vec<u64>,
    pub terms: Vec<Term>,
}

impl Plan {
    pub fn new(
        corpus: &Corpus,
        QueryConcepts { concepts, passages, englishness }: QueryConcepts,
    ) -> Result<Self, Damage> {
        let entries = corpus.entries(concepts.iter().map(|concept| concept.stem.as_str()))?;
        let term = |concept: usize, signal, fidelity: f32, documents: u64, postings| {
            let weight = corpus.idf(documents) * fidelity * concepts[concept].emphasis;
            Term { concept, signal, fidelity, weight, postings }
        };
        let mut terms = Vec::new();
        let (chosen, absent) = rarest(corpus, &entries)?;
        let mut documents = vec![chosen.last().map_or(0, |(_, postings)| postings.documents()); concepts.len()];
        absent.into_iter().for_each(|concept| documents[concept] = 0);
        for (concept, postings) in chosen {
            documents[concept] = postings.documents();
            terms.push(term(concept, Signal::Words, 1.0, documents[concept], postings));
        }
        if terms.len() < MAX_TERMS {
            let own = documents.clone();
            for variant in variants::find(corpus, &concepts, &own)? {
                let concept = variant.concept;
                let count = variant.postings.documents();
                if documents[concept] == 0 && !variant.joined {
                    documents[concept] = count;
                }
                // A rare variant of a frequent word says no more than the word does.
                let count = if variant.joined { count } else { count.max(own[concept]) };
                terms.push(term(concept, Signal::Spelling, variant.fidelity, count, variant.postings));
            }
        }
        terms.sort_by_key(|term| term.concept);
        Ok(Self { concepts, passages, is_english: englishness >= 0, documents, terms })
    }
}

/// The postings of the rarest stems, without reading those that cannot be among them, and the stems that do not occur.
fn rarest(corpus: &Corpus, entries: &[Vec<Entry>]) -> Result<(Vec<Chosen>, Vec<usize>), Damage> {
    let at_least = |entries: &[Entry]| -> u64 {
        let visible =
            |(entry, part): (&Entry, &super::Part)| u64::from(entry.count).saturating_sub(part.hidden.len() as u64);
        entries.iter().zip(corpus.parts).map(visible).sum()
    };
    let (present, mut absent): (Vec<usize>, _) =
        (0..entries.len()).partition(|&term| entries[term].iter().any(|entry| entry.count > 0));
    let mut waiting: Vec<(u64, usize)> = present.into_iter().map(|term| (at_least(&entries[term]), term)).collect();
    waiting.sort_unstable();

    let mut chosen: Vec<Chosen> = Vec::new();
    for batch in waiting.chunks(MAX_TERMS) {
        if chosen.get(MAX_TERMS - 1).is_some_and(|(term, postings)| (postings.documents(), *term) < batch[0]) {
            break;
        }
        let loaded = corpus.postings(&batch.iter().map(|&(_, term)| entries[term].clone()).collect::<Vec<_>>())?;
        for (&(_, term), postings) in batch.iter().zip(loaded) {
            if postings.documents() == 0 { absent.push(term) } else { chosen.push((term, postings)) }
        }
        chosen.sort_unstable_by_key(|(term, postings)| (postings.documents(), *term));
        chosen.truncate(MAX_TERMS);
    }
    Ok((chosen, absent))
}
