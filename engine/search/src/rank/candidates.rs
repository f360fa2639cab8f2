//! The first pass: picks the documents worth a closer look.
//!
//! Invariant: the pick is the head of one total order over all parts (score, pinned, newer, id), so a tie at the cut
//! falls the same way for every split.

use std::{
    cmp::{Ordering, Reverse},
    collections::BinaryHeap,
};

use super::{
    Signal,
    corpus::{Corpus, saturate},
    plan::Plan,
};
use crate::{
    Damage,
    index::{Row, Traits},
};

/// Scores are summed this many documents at a time, which keeps the sums in cache and memory flat.
const WINDOW: usize = 2048;

pub(super) struct Candidate {
    pub part: usize,
    pub doc: u32,
    pub row: Row,
    signals: [f32; Signal::ALL.len()],
}

impl Candidate {
    pub fn new(part: usize, doc: u32, row: Row) -> Self {
        Self { part, doc, row, signals: Default::default() }
    }

    pub fn add(&mut self, signal: Signal, value: f32) {
        self.signals[signal as usize] += value;
    }

    pub fn scale(&mut self, factor: f32) {
        self.signals = self.signals.map(|value| value * factor);
    }

    pub fn score(&self) -> f32 {
        self.signals.iter().sum()
    }

    pub fn signals(&self) -> Vec<(Signal, f32)> {
        Signal::ALL.into_iter().zip(self.signals).filter(|&(_, value)| value != 0.0).collect()
    }

    /// Orders the winner of a tie first.
    pub fn break_tie(&self, other: &Self) -> Ordering {
        (other.row.traits.pinned(), other.row.order()).cmp(&(self.row.traits.pinned(), self.row.order()))
    }

    pub fn best_first(&self, other: &Self) -> Ordering {
        other.score().total_cmp(&self.score()).then_with(|| self.break_tie(other))
    }
}

/// Adds those of `more` that are not there yet.
pub(super) fn merge(candidates: &mut Vec<Candidate>, more: Vec<Candidate>) {
    candidates.extend(more);
    candidates.sort_by_key(|candidate| (candidate.part, candidate.doc));
    candidates.dedup_by_key(|candidate| (candidate.part, candidate.doc));
}

/// Keeps the best documents of one part. A positive float's bits order as it does, so a place is one integer.
pub(super) struct Leaders {
    depth: usize,
    places: BinaryHeap<Reverse<u64>>,
    /// No lower score can enter.
    floor: f32,
}

impl Leaders {
    pub fn new(depth: usize) -> Self {
        Self { depth, places: BinaryHeap::new(), floor: f32::MIN_POSITIVE }
    }

    #[inline]
    pub fn wants(&self, score: f32) -> bool {
        score >= self.floor
    }

    pub fn offer(&mut self, score: f32, pinned: bool, doc: u32) {
        self.places.push(Reverse(u64::from(score.to_bits()) << 33 | u64::from(pinned) << 32 | u64::from(doc)));
        if self.places.len() > self.depth
            && let Some(Reverse(last)) = self.places.pop()
        {
            self.floor = score_at(last);
        }
    }
}

fn score_at(place: u64) -> f32 {
    f32::from_bits((place >> 33) as u32)
}

/// The best `depth` of all parts' leaders with their scores, best first. Rows are read only for those that can make it.
pub(super) fn overall(corpus: &Corpus, leaders: &[Leaders], depth: usize) -> Result<Vec<(f32, Candidate)>, Damage> {
    let mut all: Vec<u64> = leaders.iter().flat_map(|part| &part.places).map(|place| place.0 >> 32).collect();
    all.sort_unstable();
    let cut = all.get(all.len().saturating_sub(depth)).copied().unwrap_or(0);
    let mut best = Vec::new();
    for (part, leaders) in leaders.iter().enumerate() {
        let places: Vec<u64> = leaders.places.iter().map(|place| place.0).filter(|place| place >> 32 >= cut).collect();
        let rows = corpus.parts[part].segment.rows(&places.iter().map(|&place| place as u32).collect::<Vec<_>>())?;
        best.extend(places.iter().zip(rows).map(|(&at, row)| (score_at(at), Candidate::new(part, at as u32, row))));
    }
    best.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.break_tie(&b.1)));
    best.truncate(depth);
    Ok(best)
}

/// The best documents by BM25, with `boost` for each part's `dated` documents.
pub(super) fn by_terms(
    corpus: &Corpus,
    plan: &Plan,
    dated: &[std::ops::Range<u32>],
    boost: f32,
    depth: usize,
) -> Result<Vec<Candidate>, Damage> {
    let half_saturations: [f32; 256] = std::array::from_fn(|length| corpus.half_saturation(length as u8));
    let mut sums = [0f32; WINDOW];
    let mut traits = [Traits::default(); WINDOW];
    let mut touched: Vec<u16> = Vec::with_capacity(WINDOW);
    let mut leaders = Vec::new();
    for (part, dated) in dated.iter().enumerate() {
        let mut best = Leaders::new(depth);
        let mut lists: Vec<_> = plan.terms.iter().map(|term| (term.weight, term.postings.0[part].as_slice())).collect();
        while let Some(base) = lists.iter().filter_map(|(_, list)| list.first()).map(|posting| posting.doc).min() {
            for (weight, list) in &mut lists {
                let within = list.partition_point(|posting| ((posting.doc - base) as usize) < WINDOW);
                for posting in list.split_off(..within).unwrap_or_default() {
                    let slot = (posting.doc - base) as usize % WINDOW;
                    if sums[slot] == 0.0 {
                        touched.push(slot as u16);
                    }
                    sums[slot] +=
                        *weight * saturate(posting.count.into(), half_saturations[usize::from(posting.length)]);
                    traits[slot] = posting.traits;
                }
            }
            for slot in touched.drain(..).map(usize::from) {
                let doc = base + slot as u32;
                let score = std::mem::take(&mut sums[slot]) * if dated.contains(&doc) { boost } else { 1.0 };
                if best.wants(score) && corpus.admits(part, doc, traits[slot]) {
                    best.offer(score, traits[slot].pinned(), doc);
                }
            }
        }
        leaders.push(best);
    }
    Ok(overall(corpus, &leaders, depth)?.into_iter().map(|(_, candidate)| candidate).collect())
}

/// The best documents by scores that come without traits. `scores` yields a part's documents with their scores.
pub(super) fn by_scores(
    corpus: &Corpus,
    depth: usize,
    mut scores: impl FnMut(usize) -> Result<Vec<(u32, f32)>, Damage>,
) -> Result<Vec<(f32, Candidate)>, Damage> {
    let mut leaders = Vec::new();
    for (at, part) in corpus.parts.iter().enumerate() {
        let mut best = Leaders::new(depth);
        let scores = scores(at)?;
        if !scores.is_empty() {
            let traits = part.segment.traits()?;
            for (doc, score) in scores {
                if best.wants(score)
                    && let Some(&traits) = traits.get(doc as usize)
                    && traits.searchable()
                    && corpus.admits(at, doc, traits)
                    && !corpus.is_hidden(at, doc)
                {
                    best.offer(score, traits.pinned(), doc);
                }
            }
        }
        leaders.push(best);
    }
    overall(corpus, &leaders, depth)
}
