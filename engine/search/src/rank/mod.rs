//! Ranks the documents of several segments as one collection.
//!
//! A query becomes [`concepts`], and a [`plan`] of terms with their postings. A first pass over those picks
//! [`candidates`]; a second scores them closely ([`lexical`], [`period`], [`similarity`]); a recall fuses
//! that ranking with one by [`embedding`]; the [`gate`] judges the winners.
//!
//! Invariant: no step looks at which part a document is in, and all arithmetic is IEEE or `libm` in a fixed order.

mod api;
mod calibration;
mod candidates;
mod concepts;
mod corpus;
mod embedding;
mod gate;
mod lexical;
mod period;
mod plan;
mod similarity;
mod variants;

use self::similarity::Model;
use crate::{Damage, text};
pub use api::{Episodes, Hit, Part, Purpose, Query, Signal};
pub use calibration::Calibration;
use candidates::Candidate;
use corpus::Corpus;
use plan::Plan;

/// The best documents for a query, best first. No text is a syntax error, and one that matches nothing has no hits.
pub fn search(parts: &[Part], query: &Query) -> Result<Vec<Hit>, Damage> {
    let corpus = Corpus::new(parts, query)?;
    let period = concepts::readable(query.text).iter().find_map(|text| text::find_period(text, query.now, query.zone));
    let span = period.as_ref().map(|period| &period.span);
    let dated = period::documents(&corpus, span)?;
    let plan = Plan::new(&corpus, concepts::read(query.text, period.as_ref().map_or("", |period| &period.phrase)))?;
    let (depth, episodes) = match query.purpose {
        Purpose::Recall => (100, 24),
        Purpose::Inject => (16, 8),
        Purpose::Compare => (16, 0),
    };
    let depth = depth.max(query.limit);

    let found = candidates::by_terms(&corpus, &plan, &dated, period::BOOST, depth)?;
    let mut found = lexical::score(&corpus, &plan, found, episodes)?;
    if let Some(span) = span {
        if query.purpose == Purpose::Recall
            && plan.concepts.iter().all(|concept| concept.dates || concept.rarity <= text::Rarity::Common)
        {
            candidates::merge(&mut found, period::latest(&corpus, span, depth)?);
        }
        normalize(&mut found);
        period::boost(&mut found, span, &dated);
    }
    normalize(&mut found);
    let model = Model::new(&corpus, query, &plan);
    if let Some(model) = &model {
        model.fuse(&mut found, depth)?;
    }
    if query.purpose == Purpose::Recall {
        embedding::fuse(&corpus, &plan, &mut found)?;
    }
    found.sort_by(Candidate::best_first);

    found.truncate(if query.purpose == Purpose::Inject { depth } else { query.limit });
    let mut hits: Vec<Hit> = found.iter().map(|candidate| hit(&corpus, &plan, model.as_ref(), candidate)).collect();
    if query.purpose == Purpose::Inject {
        hits.sort_by_key(|hit| hit.evidence < hit.needed);
        hits.truncate(query.limit);
    }
    Ok(hits)
}

/// Makes the best score 1.
fn normalize(candidates: &mut [Candidate]) {
    let best = candidates.iter().map(Candidate::score).fold(0.0, f32::max);
    if best > 0.0 {
        candidates.iter_mut().for_each(|candidate| candidate.scale(1.0 / best));
    }
}

fn hit(corpus: &Corpus, plan: &Plan, model: Option<&Model>, candidate: &Candidate) -> Hit {
    let found = lexical::matches(plan, candidate);
    let terms = plan.terms.iter().zip(&found).filter(|(_, posting)| posting.is_some());
    let mut matched: Vec<String> = terms.map(|(term, _)| plan.concepts[term.concept].word.clone()).collect();
    matched.dedup();
    let of_words = gate::evidence(corpus, plan, candidate, &found);
    let evidence = model.map_or(of_words, |model| model.evidence(candidate, of_words));
    let Candidate { part, doc, .. } = *candidate;
    Hit { part, doc, score: candidate.score(), signals: candidate.signals(), matched, evidence, needed: gate::NEEDED }
}
