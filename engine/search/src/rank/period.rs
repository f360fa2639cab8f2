//! Favours documents from the period that a query names.
//!
//! Invariant: a date steers and never filters, since people misremember when things happened.

use std::ops::Range;

use super::{
    Signal,
    candidates::{self, Candidate},
    corpus::Corpus,
};
use crate::{Damage, text::DAY};

/// A day's edges are misremembered, and an event is often written down some days later.
const SLACK_BEFORE: i64 = DAY;
const SLACK_AFTER: i64 = 7 * DAY;
/// A score from within the period is multiplied by the boost, and then gains the bonus.
pub(super) const BOOST: f32 = 3.0;
const BONUS: f32 = 0.2;
/// The share of that gain for a document in the slack.
const NEARBY: f32 = 0.8;

/// For each part, the documents in or near `span`.
pub(super) fn documents(corpus: &Corpus, span: Option<&Range<i64>>) -> Result<Vec<Range<u32>>, Damage> {
    let near = span.map(|span| (span.start.saturating_sub(SLACK_BEFORE), span.end.saturating_add(SLACK_AFTER)));
    corpus
        .parts
        .iter()
        .map(|part| near.map_or(Ok(0..0), |(start, end)| part.segment.between(Some(start), Some(end))))
        .collect()
}

/// Scores must be relative to the best.
pub(super) fn boost(candidates: &mut [Candidate], span: &Range<i64>, dated: &[Range<u32>]) {
    for candidate in candidates.iter_mut().filter(|candidate| dated[candidate.part].contains(&candidate.doc)) {
        let closeness = if span.contains(&candidate.row.time) { 1.0 } else { NEARBY };
        candidate.add(Signal::Date, closeness * ((BOOST - 1.0) * candidate.score() + BONUS));
    }
}

/// The latest documents in `span`, for a query that asks for nothing else.
pub(super) fn latest(corpus: &Corpus, span: &Range<i64>, depth: usize) -> Result<Vec<Candidate>, Damage> {
    let within = |part: usize| {
        let docs = corpus.parts[part].segment.between(Some(span.start), Some(span.end))?;
        Ok(docs.map(|doc| (doc, 1.0)).collect())
    };
    Ok(candidates::by_scores(corpus, depth, within)?.into_iter().map(|(_, candidate)| candidate).collect())
}
