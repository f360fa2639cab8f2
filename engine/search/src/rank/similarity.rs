//! Everything that an embedding model's similarities change: candidates, scores and the gate.
//!
//! Invariant: only the closest documents' similarities matter, so an approximate search may report the rest as far. A
//! document with no similarity yet loses nothing by that: the model is taken to agree with its words.

use super::{
    Calibration, Query, Signal,
    candidates::{self, Candidate},
    corpus::Corpus,
    plan::Plan,
};
use crate::{Damage, index::Name};

/// The closest document gains this much, where the best lexical score is 1.
const WEIGHT: f32 = 2.1;
/// The model reads a document without its episode, so the longer that is, the more it is taken to agree with the words.
/// The documents of an episode this short still stand by themselves.
const SHORT_EPISODE: f32 = 8.0;
/// Below this closeness, a document that has none of the query's words is no hit.
const MIN_CLOSENESS: f32 = 0.2;
/// The closeness at this rank is what a document gets for merely being from the same store. Scores rise from there.
const CROWD_RANK: usize = 30;
/// Keeps small differences small when nothing stands out.
const MIN_SPREAD: f32 = 0.3;

/// The gate goes by how far a document stands out: its closeness, less a share of that at this rank.
const RIVAL_RANK: usize = 16;
const RIVAL_SHARE: f32 = 0.7;
/// The weights of the evidence of words, and of standing out.
const GATE_WORDS: f32 = 0.6;
const GATE_MEANING: f32 = 1.2;
/// Standing out by this much is enough with no word in common.
const ENOUGH_ALONE: f32 = 0.45;
/// Between two languages no words could be in common, so less will do.
const ENOUGH_ACROSS_LANGUAGES: f32 = 0.37;
/// It is also enough to be this much closer than every other document: what is close by chance has company.
const ENOUGH_AHEAD: f32 = 0.2;
/// A small store may have no runner-up worth the name, so one is imagined, this far above the cosine of unrelated texts.
/// In cosine and not in closeness, since a model whose cosines are crowded is the less sure of them.
const CHANCE_COSINE: f32 = 0.09;

pub(super) struct Model<'a> {
    corpus: &'a Corpus<'a>,
    calibration: Calibration,
    is_english: bool,
    best: f32,
    runner_up: f32,
    rival: f32,
    crowd: f32,
}

impl<'a> Model<'a> {
    /// `None` if there is no model, or it cannot read the query.
    pub fn new(corpus: &'a Corpus<'a>, query: &Query, plan: &Plan) -> Option<Self> {
        let calibration = query.calibration;
        if corpus.parts.iter().all(|part| part.similarity.is_none()) || !(plan.is_english || calibration.multilingual) {
            return None;
        }
        let mut model = Self {
            corpus,
            calibration,
            is_english: plan.is_english,
            best: 0.0,
            runner_up: 0.0,
            rival: 0.0,
            crowd: 0.0,
        };
        let mut all: Vec<f32> =
            (0..corpus.parts.len()).flat_map(|part| model.above(part, 0.0)).map(|it| it.1).collect();
        let mut at_rank = |rank: usize| {
            if rank < all.len() { *all.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1 } else { 0.0 }
        };
        model.crowd = at_rank(CROWD_RANK);
        model.rival = at_rank(RIVAL_RANK);
        model.best = at_rank(0);
        model.runner_up = at_rank(1).max(calibration.closeness(calibration.unrelated + CHANCE_COSINE));
        Some(model)
    }

    /// The visible documents of a part that are closer than `floor`.
    fn above(&self, part: usize, floor: f32) -> impl Iterator<Item = (u32, f32)> {
        let cosines = self.corpus.parts[part].similarity.unwrap_or_default();
        let all = (0..self.corpus.parts[part].segment.len()).zip(cosines);
        all.map(|(doc, &cosine)| (doc, self.calibration.closeness(cosine)))
            .filter(move |&(doc, closeness)| closeness > floor && !self.corpus.is_hidden(part, doc))
    }

    fn closeness(&self, candidate: &Candidate) -> Option<f32> {
        let cosine = *self.corpus.parts[candidate.part].similarity?.get(candidate.doc as usize)?;
        let is_readable = self.calibration.multilingual || candidate.row.traits.is_english();
        (is_readable && !cosine.is_nan()).then(|| self.calibration.closeness(cosine))
    }

    /// Adds the `depth` closest documents to `found`, whose best score is 1, and the model's part to every score.
    pub fn fuse(&self, found: &mut Vec<Candidate>, depth: usize) -> Result<(), Damage> {
        let closest = candidates::by_scores(self.corpus, depth, |part| Ok(self.above(part, MIN_CLOSENESS).collect()))?;
        let closest = closest.into_iter().map(|(_, candidate)| candidate);
        candidates::merge(found, closest.filter(|candidate| self.closeness(candidate).is_some()).collect());
        let share = |closeness: f32| (closeness - self.crowd).max(0.0) / (self.best - self.crowd).max(MIN_SPREAD);
        let sizes = self.episode_sizes(found)?;
        for (candidate, size) in found.iter_mut().zip(sizes) {
            let of_words = candidate.score();
            let of_model = self.closeness(candidate).map_or(of_words, share);
            let trust = SHORT_EPISODE / SHORT_EPISODE.max(size as f32);
            candidate.add(Signal::Model, WEIGHT * (trust * of_model + (1.0 - trust) * of_words));
        }
        Ok(())
    }

    /// How many visible documents are in each candidate's episode; zero if it has none.
    fn episode_sizes(&self, found: &[Candidate]) -> Result<Vec<usize>, Damage> {
        let mut names: Vec<Name> = found.iter().filter_map(|candidate| candidate.row.episode).collect();
        names.sort_unstable();
        names.dedup();
        let mut sizes = vec![0; names.len()];
        for (at, part) in self.corpus.parts.iter().enumerate() {
            for (size, docs) in sizes.iter_mut().zip(part.segment.docs_named(&names)?) {
                *size += docs.into_iter().filter(|&doc| !self.corpus.is_hidden(at, doc)).count();
            }
        }
        let size_of = |name| names.binary_search(&name).map_or(0, |at| sizes[at]);
        Ok(found.iter().map(|candidate| candidate.row.episode.map_or(0, size_of)).collect())
    }

    /// The gate's evidence, given what it is from words alone.
    pub fn evidence(&self, candidate: &Candidate, of_words: f32) -> f32 {
        self.closeness(candidate).map_or(of_words, |closeness| {
            let lead = (closeness - RIVAL_SHARE * self.rival).max(0.0);
            let is_across = self.is_english != candidate.row.traits.is_english();
            let alone = lead / if is_across { ENOUGH_ACROSS_LANGUAGES } else { ENOUGH_ALONE };
            let ahead = (closeness - self.runner_up) / ENOUGH_AHEAD;
            alone.max(ahead).max(GATE_WORDS * of_words + GATE_MEANING * lead)
        })
    }
}
