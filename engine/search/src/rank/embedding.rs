//! Ranks by hashed embedding, and fuses that ranking with the one so far by weighted reciprocal rank.
//!
//! Runs of letters connect words that neither stemming nor one slip does, but they are noisier than exact terms. So this
//! list has little say, and somewhat more if the store does not know the query's words.
//!
//! Invariant: a cosine that hash collisions could explain never makes a document a hit.

use super::{
    Signal,
    candidates::{self, Candidate},
    corpus::Corpus,
    plan::Plan,
};
use crate::{
    Damage,
    vector::{self, Features, Kernel, Sum, Vector},
};

const DEPTH: usize = 50;
/// A lower cosine earns no place in the list.
const MIN_COSINE: f32 = 0.15;
/// A document that has none of the query's terms needs this much.
const MIN_COSINE_ALONE: f32 = 0.375;
/// An unknown word weighs this much of a word that one document has.
const UNKNOWN_WEIGHT: f32 = 0.7;

/// The rank at which a list gives half of its weight. The usual 60 lets the weaker list overturn the stronger.
const HALF_RANK: f32 = 5.0;
/// This list's weight, where the other's is 1, and what it gains if every word of the query is unknown.
const WEIGHT: f32 = 0.15;
const WEIGHT_IF_UNKNOWN: f32 = 0.1;
/// A rival is a whole place ahead once it leads by this share of its score, so that near ties stay near ties.
const CLEAR_LEAD: f32 = 0.2;

pub(super) fn fuse(corpus: &Corpus, plan: &Plan, found: &mut Vec<Candidate>) -> Result<(), Damage> {
    if plan.concepts.is_empty() {
        return Ok(());
    }
    let nearest = nearest(corpus, &embed(corpus, plan), found)?;
    found.retain(|candidate| candidate.score() > 0.0);
    found.sort_by(Candidate::best_first);
    let scores: Vec<f32> = found.iter().map(Candidate::score).collect();
    for ((candidate, score), share) in found.iter_mut().zip(&scores).zip(reciprocal_ranks(&scores)) {
        candidate.scale(share / score);
    }

    let unknown = plan.documents.iter().filter(|&&documents| documents == 0).count();
    let weight = WEIGHT + WEIGHT_IF_UNKNOWN * unknown as f32 / plan.concepts.len() as f32;
    let cosines: Vec<f32> = nearest.iter().map(|(cosine, _)| *cosine).collect();
    for ((cosine, mut near), share) in nearest.into_iter().zip(reciprocal_ranks(&cosines)) {
        if let Some(known) = found.iter_mut().find(|it| (it.part, it.doc) == (near.part, near.doc)) {
            known.add(Signal::Embedding, weight * share);
        } else if cosine >= MIN_COSINE_ALONE {
            near.add(Signal::Embedding, weight * share);
            found.push(near);
        }
    }
    Ok(())
}

/// `k / (k + rank)` for each of `scores`, which are positive and descend.
fn reciprocal_ranks(scores: &[f32]) -> impl Iterator<Item = f32> {
    scores.iter().map(|score| {
        let clear = scores.partition_point(|rival| rival * (1.0 - CLEAR_LEAD) >= *score);
        let close = scores[clear..].iter().take_while(|&rival| rival > score);
        let rank = clear as f32 + close.map(|rival| (1.0 - score / rival) / CLEAR_LEAD).sum::<f32>();
        HALF_RANK / (HALF_RANK + rank)
    })
}

fn embed(corpus: &Corpus, plan: &Plan) -> Vector {
    let mut sum = Sum::new();
    for (concept, &documents) in plan.concepts.iter().zip(&plan.documents) {
        let idf = if documents == 0 { UNKNOWN_WEIGHT * corpus.idf(1) } else { corpus.idf(documents) };
        sum.add(&Features::of(&concept.stem), idf * concept.emphasis);
    }
    sum.finish()
}

fn nearest(corpus: &Corpus, query: &Vector, found: &[Candidate]) -> Result<Vec<(f32, Candidate)>, Damage> {
    let kernel = Kernel::best();
    candidates::by_scores(corpus, DEPTH, |part| {
        if corpus.parts[part].is_found_by_words {
            let docs: Vec<u32> = found.iter().filter(|it| it.part == part).map(|it| it.doc).collect();
            let vectors = corpus.parts[part].segment.vectors(&docs)?;
            let cosines = vectors.iter().map(|vector| vector::cosine(kernel.dot(query, vector)));
            return Ok(docs.into_iter().zip(cosines).filter(|(_, cosine)| *cosine >= MIN_COSINE).collect());
        }
        if let Some(graph) = corpus.parts[part].segment.graph()
            && admits_most(corpus, part)?
            && let Some(close) = proposed(corpus, part, graph.nearest(query))?
        {
            return Ok(close);
        }
        let mut close = Vec::new();
        corpus.parts[part].segment.for_each_vector(|doc, vector| {
            let cosine = vector::cosine(kernel.dot(query, vector));
            if cosine >= MIN_COSINE {
                close.push((doc, cosine));
            }
        })?;
        Ok(close)
    })
}

/// Judged from a sample. Under a narrower filter, asking a graph would only come before the scan.
fn admits_most(corpus: &Corpus, part: usize) -> Result<bool, Damage> {
    const SAMPLE: usize = 61;
    let traits = corpus.parts[part].segment.traits()?;
    let sample = (0..SAMPLE).map(|n| n * traits.len() / SAMPLE);
    let admitted = sample.filter(|&doc| traits.get(doc).is_some_and(|&it| corpus.admits(part, doc as u32, it)));
    Ok(admitted.count() > SAMPLE / 2)
}

/// What a graph proposes, unless hidden documents and filters leave too little of it. A graph knows neither.
fn proposed(corpus: &Corpus, part: usize, mut nearest: Vec<(u32, f32)>) -> Result<Option<Vec<(u32, f32)>>, Damage> {
    let traits = corpus.parts[part].segment.traits()?;
    nearest.retain(|&(doc, _)| {
        traits.get(doc as usize).is_some_and(|&traits| corpus.admits(part, doc, traits)) && !corpus.is_hidden(part, doc)
    });
    let is_enough = nearest.len() >= DEPTH;
    nearest.retain(|&(_, cosine)| cosine >= MIN_COSINE);
    Ok(is_enough.then_some(nearest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_rank_and_clear_leads_count_whole() {
        let shares: Vec<f32> = reciprocal_ranks(&[9.0, 9.0, 8.99, 3.0]).collect();
        assert_eq!([shares[0], shares[1], shares[3]], [1.0, 1.0, HALF_RANK / (HALF_RANK + 3.0)]);
        assert!((0.99..1.0).contains(&shares[2]));
    }
}
