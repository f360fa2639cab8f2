//! The second pass: scores a candidate by its own words and by those around it.
//!
//! Invariant: an episode is gathered from every part and put in order before anything is borrowed, so it does not
//! matter where its documents are stored.

use super::{
    Episodes, Signal,
    candidates::{self, Candidate},
    corpus::{Corpus, saturate},
    plan::{Plan, Term},
};
use crate::{
    Damage,
    index::{Name, Posting, expand_length},
    text::Rarity,
};

/// A document names its subject early: a word gains this much at the start, and half of it so many words in.
const LEAD_BONUS: f32 = 0.8;
const LEAD_WORDS: f32 = 5.0;
/// For asking about the label that a document opens with, as in "auth: rotate the keys". In words seen once.
const LABEL_BONUS: f32 = 0.6;
/// Shares of two words' weights, for standing as they do in the query, or merely near each other.
const PHRASE_BONUS: f32 = 0.3;
const NEAR_BONUS: f32 = 0.1;
const NEAR_WORDS: u8 = 3;
/// The share of its counts that each neighbour lends. An answer follows its question, so those before lend more.
const LENDERS: [(isize, f32); 4] = [(-1, 0.6), (1, 0.2), (-2, 0.15), (2, 0.1)];
/// A subject is named once and then taken as read, so the rest of the episode lends this share of its mean count.
const REST_LENDS: f32 = 0.3;
const EPISODE_WEIGHT: f32 = 0.55;
/// An episode of `n` documents is expected to be `n` to this power times as long as one.
const EPISODE_GROWTH: f32 = 0.9;

/// A session earns half of what a word can give it when it has the word this often, if it is of the usual length.
const SESSION_SATURATION: f32 = 5.0;
const SESSION_WEIGHT: f32 = 2.0;
/// That length, in documents, and how far a session's own counts against it.
const SESSION_DOCUMENTS: f32 = 8.0;
const SESSION_NORMALISATION: f32 = 0.8;
/// A rare word in a question is more often the asker's own way of putting it than a name, so weights are flattened.
const SESSION_FLATTENING: f32 = 0.6;
/// A document outside any session is the gist of one: each of its words counts as said this often.
const GIST_COUNT: f32 = 3.0;

/// Scores `candidates`, which are best first, and adds the neighbours of those in the first `episodes` episodes.
pub(super) fn score(
    corpus: &Corpus,
    plan: &Plan,
    mut candidates: Vec<Candidate>,
    episodes: usize,
) -> Result<Vec<Candidate>, Damage> {
    let mut names: Vec<Name> = Vec::new();
    for name in candidates.iter().filter_map(|candidate| candidate.row.episode) {
        if names.len() < episodes && !names.contains(&name) {
            names.push(name);
        }
    }
    let mut in_context = Vec::new();
    for members in gather(corpus, &names)? {
        score_episode(corpus, plan, members, &mut in_context);
    }
    for candidate in &mut candidates {
        let found = matches(plan, candidate);
        score_own(corpus, plan, candidate, &found);
        let counts = found.iter().map(count);
        let alone = match corpus.episodes {
            Episodes::Remarks => episode_score(plan, counts, corpus.half_saturation(candidate.row.length)),
            // Its session did not make the cut, and its own words must not stand in for that.
            Episodes::Sessions if candidate.row.episode.is_some() => session_score(plan, counts, 1.0),
            Episodes::Sessions => session_score(plan, counts.map(|count| count * GIST_COUNT), 1.0),
        };
        candidate.add(Signal::Episode, alone);
    }
    candidates::merge(&mut in_context, candidates);
    Ok(in_context)
}

/// The candidate's posting for each term of the plan.
pub(super) fn matches(plan: &Plan, candidate: &Candidate) -> Vec<Option<Posting>> {
    plan.terms.iter().map(|term| term.postings.get(candidate.part, candidate.doc)).collect()
}

fn count(found: &Option<Posting>) -> f32 {
    found.map_or(0.0, |posting| posting.count.into())
}

fn score_own(corpus: &Corpus, plan: &Plan, candidate: &mut Candidate, found: &[Option<Posting>]) {
    let half_saturation = corpus.half_saturation(candidate.row.length);
    let mut previous = None;
    let mut has_label = false;
    // The concept last scored, and what it has earned: its spellings are alternatives, so only the best counts.
    let mut earned = (usize::MAX, 0.0);
    for (term, posting) in plan.terms.iter().zip(found).filter_map(|(term, found)| Some((term, (*found)?))) {
        let concept = &plan.concepts[term.concept];
        let lead = 1.0 + LEAD_BONUS / (1.0 + f32::from(posting.first) / LEAD_WORDS);
        let value = term.weight * lead * saturate(posting.count.into(), half_saturation);
        let before = if earned.0 == term.concept { earned.1 } else { 0.0 };
        earned = (term.concept, value.max(before));
        candidate.add(term.signal, earned.1 - before);
        has_label |= posting.first == 0 && concept.rarity > Rarity::Common;

        if concept.form.takes_a_place()
            && posting.first < u8::MAX
            && let Some((asked_at, at, weight)) = previous.replace((concept.first, posting.first, term.weight))
            && concept.first != asked_at
            && posting.first.abs_diff(at) <= NEAR_WORDS
        {
            let in_order = (concept.first, posting.first) == (asked_at + 1, at + 1);
            candidate.add(Signal::Phrase, if in_order { PHRASE_BONUS } else { NEAR_BONUS } * (weight + term.weight));
        }
    }
    if has_label {
        candidate.add(Signal::Words, LABEL_BONUS * corpus.idf(1));
    }
}

/// The visible documents of each episode, in order.
fn gather(corpus: &Corpus, names: &[Name]) -> Result<Vec<Vec<Candidate>>, Damage> {
    let mut episodes: Vec<Vec<Candidate>> = names.iter().map(|_| Vec::new()).collect();
    for (at, part) in corpus.parts.iter().enumerate() {
        let lists = part.segment.docs_named(names)?;
        let members = lists.iter().enumerate().flat_map(|(episode, docs)| docs.iter().map(move |&doc| (episode, doc)));
        let (owners, docs): (Vec<usize>, Vec<u32>) = members.filter(|&(_, doc)| !corpus.is_hidden(at, doc)).unzip();
        for ((episode, doc), row) in owners.into_iter().zip(&docs).zip(part.segment.rows(&docs)?) {
            episodes[episode].push(Candidate::new(at, *doc, row));
        }
    }
    for members in &mut episodes {
        members.sort_by(|a, b| a.row.order().cmp(&b.row.order()));
    }
    Ok(episodes)
}

fn score_episode(corpus: &Corpus, plan: &Plan, members: Vec<Candidate>, scored: &mut Vec<Candidate>) {
    let found: Vec<Vec<Option<Posting>>> = members.iter().map(|member| matches(plan, member)).collect();
    let totals: Vec<f32> =
        (0..plan.terms.len()).map(|term| found.iter().map(|found| count(&found[term])).sum()).collect();
    let length: f32 = members.iter().map(|member| expand_length(member.row.length) as f32).sum();
    let whole = match corpus.episodes {
        Episodes::Remarks => {
            let half_saturation = corpus.half_saturation_at(length / libm::powf(members.len() as f32, EPISODE_GROWTH));
            episode_score(plan, totals.iter().copied(), half_saturation)
        }
        Episodes::Sessions => {
            session_score(plan, totals.iter().copied(), length / (SESSION_DOCUMENTS * corpus.mean_length))
        }
    };
    let usual = corpus.half_saturation_at(corpus.mean_length);
    let others = (members.len() as f32 - 1.0).max(1.0);

    for (at, mut member) in members.into_iter().enumerate() {
        if !corpus.admits(member.part, member.doc, member.row.traits) {
            continue;
        }
        score_own(corpus, plan, &mut member, &found[at]);
        for (index, term) in plan.terms.iter().enumerate() {
            let lend = |&(offset, share): &(isize, f32)| {
                Some(share * count(&found.get(at.checked_add_signed(offset)?)?[index]))
            };
            let own = count(&found[at][index]);
            let borrowed = LENDERS.iter().filter_map(lend).sum::<f32>() + REST_LENDS * (totals[index] - own) / others;
            let gain = saturate(own + borrowed, usual) - saturate(own, usual);
            member.add(Signal::Neighbours, term.weight * gain);
        }
        if member.score() > 0.0 {
            member.add(Signal::Episode, whole);
            scored.push(member);
        }
    }
}

/// BM25 of an episode taken as one document. A document outside any episode is an episode of one.
fn episode_score(plan: &Plan, counts: impl Iterator<Item = f32>, half_saturation: f32) -> f32 {
    EPISODE_WEIGHT
        * plan.terms.iter().zip(counts).map(|(term, count)| term.weight * saturate(count, half_saturation)).sum::<f32>()
}

/// BM25 that saturates late. `length` is 1 for a session of the usual length.
fn session_score(plan: &Plan, counts: impl Iterator<Item = f32>, length: f32) -> f32 {
    let half_saturation = SESSION_SATURATION * (1.0 - SESSION_NORMALISATION + SESSION_NORMALISATION * length);
    let earned = |(term, count): (&Term, f32)| {
        libm::powf(term.weight, SESSION_FLATTENING) * count * (SESSION_SATURATION + 1.0) / (count + half_saturation)
    };
    SESSION_WEIGHT * plan.terms.iter().zip(counts).map(earned).sum::<f32>()
}
