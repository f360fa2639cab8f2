//! Searches both shelves as one, and then weighs what the index cannot know: who said it, and whether it still holds.

use std::collections::BTreeMap;

use jiff::civil::Date;
use sayonce_search::{Episodes, Part, Purpose, Query, Segment, Signal};

use super::Store;
use super::workspace::{self, Staleness};
use crate::record::content::{Kind, Origin, Scope};
use crate::record::error::{Error, Result};
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::Tier;
use crate::record::time::Time;
use crate::shelf::keys::{self, Key};
use crate::shelf::{Shelf, Snapshot};

/// The longest query or prompt that is searched.
pub const MAX_QUERY_BYTES: usize = 1024 * 1024;
/// Hits fetched beyond the limit, which can rise when others are marked down.
const SPARE_HITS: usize = 3;
/// The turns of one session are much alike, and more than this many would crowd out the other sessions.
const TURNS_PER_SESSION: usize = 2;
const SURPLUS_WEIGHT: f32 = 0.3;
const NOTE_WEIGHT: f32 = 0.7;
/// So with history, this many times the limit is fetched.
const HISTORY_DEPTH: usize = 4;
const STALE_WEIGHT: f32 = 0.75;
/// What the user said outranks what the agent guessed, when both match about as well.
const ORIGIN_WEIGHTS: &[(Origin, f32)] = &[(Origin::Agent, 0.97), (Origin::Observed, 0.95)];

/// Which memories a search or a listing is limited to.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub file: Option<String>,
    pub scope: Option<Scope>,
    pub since: Option<Time>,
    pub until: Option<Time>,
}

pub struct Search<'a> {
    pub text: &'a str,
    pub limit: usize,
    /// Empty for every kind.
    pub kinds: &'a [Kind],
    pub filter: Filter,
    pub purpose: Purpose,
    /// Whether an embedding model, if one is set up, has a say.
    pub by_meaning: bool,
    /// Whether turns are found too. They count as episodes.
    pub with_history: bool,
}

impl<'a> Search<'a> {
    pub fn new(text: &'a str, limit: usize) -> Self {
        Self {
            text,
            limit,
            kinds: &[],
            filter: Filter::default(),
            purpose: Purpose::Recall,
            by_meaning: true,
            with_history: false,
        }
    }

    /// A quick search for memories that have the words of `text`.
    pub fn alike(text: &'a str, limit: usize) -> Self {
        Self { purpose: Purpose::Compare, by_meaning: false, ..Self::new(text, limit) }
    }

    /// A bit for each class of documents that it may return.
    fn classes(&self) -> u32 {
        let kinds = if self.kinds.is_empty() { Kind::ALL } else { self.kinds };
        let mut classes = 0;
        for &kind in kinds {
            classes |= 1 << keys::class(kind, true);
            if self.purpose != Purpose::Inject {
                classes |= 1 << keys::class(kind, false);
            }
        }
        classes
    }
}

/// One segment, with all that a search needs to know of it.
struct Source<'a> {
    snapshot: &'a Snapshot,
    segment: &'a Segment,
    hidden: &'a [u32],
    only: Option<Vec<u32>>,
    cosines: Option<Vec<f32>>,
    is_history: bool,
}

impl Source<'_> {
    fn part(&self) -> Part<'_> {
        Part {
            segment: self.segment,
            hidden: self.hidden,
            only: self.only.as_deref(),
            similarity: self.cosines.as_deref(),
            is_found_by_words: self.is_history,
        }
    }
}

/// Reasons to read a memory with care.
#[derive(Debug, Clone, Default)]
pub struct Caveats {
    /// A newer memory that seems to contradict it.
    pub outdated_by: Option<Id>,
    pub staleness: Option<Staleness>,
    /// The branch that it was made on, if that is not the present one.
    pub branch: Option<String>,
    pub has_conflict: bool,
    /// Its last day, if that has passed.
    pub expired: Option<Date>,
}

impl Caveats {
    /// A file that was never seen is unverified, not stale.
    pub fn is_stale(&self) -> bool {
        !matches!(self.staleness, None | Some(Staleness::NeverSeen(_)))
    }

    pub fn phrases(&self) -> Vec<String> {
        let phrases = [
            self.expired.map(|day| format!("expired after {day}")),
            self.outdated_by.as_ref().map(|id| format!("probably outdated by {id}")),
            self.staleness.as_ref().map(Staleness::to_string),
            self.branch.as_ref().map(|branch| format!("made on branch {branch}")),
            self.has_conflict.then(|| "has conflicting edits".to_owned()),
        ];
        phrases.into_iter().flatten().collect()
    }
}

#[derive(Debug, Clone)]
pub struct Found {
    pub memory: Memory,
    pub score: f32,
    /// Each signal's part of the score.
    pub signals: Vec<(&'static str, f32)>,
    pub matched: Vec<String>,
    /// It is relevant enough to inject when `evidence` reaches `needed`.
    pub evidence: f32,
    pub needed: f32,
    pub caveats: Caveats,
}

impl Found {
    fn weigh(&mut self, signal: &'static str, weight: f32) {
        self.signals.push((signal, self.score * (weight - 1.0)));
        self.score *= weight;
    }
}

/// Marks down a session's further turns, those that only stand near a match, and the notes that were made of turns and
/// say less than those.
fn spread_over_sessions(results: &mut [Found]) {
    let mut counts: BTreeMap<Option<String>, usize> = BTreeMap::new();
    for found in results.iter_mut() {
        let memory = &found.memory;
        let count = counts.entry(memory.source_id.clone()).or_default();
        let is_bystander =
            found.matched.is_empty() && found.signals.iter().all(|(name, _)| *name != Signal::Model.name());
        *count += usize::from(memory.is_turn() && !is_bystander);
        if memory.is_turn() && (is_bystander || *count > TURNS_PER_SESSION) {
            found.weigh("session", SURPLUS_WEIGHT);
        } else if !memory.is_turn() && memory.is_only_learned() && memory.tier() == Tier::History {
            found.weigh("session", NOTE_WEIGHT);
        }
    }
    results.sort_by(|a, b| b.score.total_cmp(&a.score));
}

impl Store {
    pub(super) fn shelves_for(&self, search: &Search) -> Vec<&Shelf> {
        if search.with_history { self.shelves_and_history().into() } else { self.shelves().into() }
    }

    pub fn caveats(&self, memory: &Memory) -> Result<Caveats> {
        // What was said stays said, whatever has become of its files.
        if memory.is_turn() {
            return Ok(Caveats::default());
        }
        let workspace = self.workspace.as_deref();
        Ok(Caveats {
            outdated_by: self.contradiction_of(memory)?.map(|newer| newer.id),
            staleness: workspace.and_then(|workspace| workspace::staleness(memory, workspace)),
            branch: memory
                .branch
                .clone()
                .filter(|made_on| workspace.is_some_and(|it| it.branch().as_ref() != Some(made_on))),
            has_conflict: !memory.conflicts.is_empty(),
            expired: memory.until.filter(|until| *until < self.now()).map(|until| until.date(&self.zone)),
        })
    }

    /// Best first. A memory never stands above the newer one that contradicts it.
    pub fn recall(&self, search: Search) -> Result<Vec<Found>> {
        let limit = search.limit;
        let purpose = search.purpose;
        let is_near_miss = |found: &Found| purpose == Purpose::Inject && found.evidence < found.needed;
        let wanted = limit.saturating_add(SPARE_HITS);
        let with_history = search.with_history && self.turns.log_bytes()? > 0;
        let depth = if with_history { wanted.saturating_mul(HISTORY_DEPTH) } else { wanted };
        let search = Search { limit: depth, with_history, ..search };
        let mut results = self.ranked(&search)?;
        if with_history {
            spread_over_sessions(&mut results);
            results.truncate(wanted);
        }
        // A near miss is only listed, and caveats can cost a look at the project's files.
        for found in results.iter_mut().filter(|found| !is_near_miss(found)) {
            found.caveats = self.caveats(&found.memory)?;
            if found.caveats.staleness.is_some() {
                found.weigh("stale", STALE_WEIGHT);
            }
            if let Some(&(_, weight)) = ORIGIN_WEIGHTS.iter().find(|(origin, _)| *origin == found.memory.origin) {
                found.weigh("origin", weight);
            }
        }
        results.sort_by(|a, b| is_near_miss(a).cmp(&is_near_miss(b)).then(b.score.total_cmp(&a.score)));
        results.truncate(limit);
        self.put_newer_first(&search, &mut results)?;
        results.truncate(limit);
        Ok(results)
    }

    /// The memory that outdates `older`, if the search may return it and it does not stand `above` already.
    fn newer_to_lift(&self, search: &Search, older: &Found, above: &[Found]) -> Result<Option<Memory>> {
        let Some(id) = &older.caveats.outdated_by else { return Ok(None) };
        if above.iter().any(|it| it.memory.id == *id) {
            return Ok(None);
        }
        Ok(self.find(id)?.filter(|newer| search.filter.accepts(search.kinds, newer)))
    }

    fn put_newer_first(&self, search: &Search, results: &mut Vec<Found>) -> Result<()> {
        // Edits on two machines can make contradictions run in a circle, so the moves are counted.
        let mut moves_left = 4 * results.len();
        let mut at = 0;
        while at < results.len() && moves_left > 0 {
            let older = &results[at];
            let Some(memory) = self.newer_to_lift(search, older, &results[..at])? else {
                at += 1;
                continue;
            };
            let caveats = self.caveats(&memory)?;
            let newer = Found { memory, caveats, signals: vec![("newer", older.score)], ..older.clone() };
            results.retain(|it| it.memory.id != newer.memory.id);
            results.insert(at, newer);
            moves_left -= 1;
        }
        Ok(())
    }

    /// The index's own ranking, with no caveats.
    pub(crate) fn ranked(&self, search: &Search) -> Result<Vec<Found>> {
        if search.text.len() > MAX_QUERY_BYTES {
            let len = search.text.len();
            return Err(Error::Invalid(format!(
                "the query is {len} bytes and the limit is {MAX_QUERY_BYTES}; shorten it"
            )));
        }
        match self.rank(search) {
            Err(Error::DamagedIndex) => {
                self.shelves_for(search).into_iter().for_each(|shelf| shelf.discard_index());
                self.rank(search)
            }
            outcome => outcome,
        }
    }

    fn rank(&self, search: &Search) -> Result<Vec<Found>> {
        if search.purpose == Purpose::Recall {
            self.attach_graphs()?;
        }
        let shelves = self.shelves_for(search);
        let snapshots = shelves.iter().map(|shelf| shelf.snapshot()).collect::<Result<Vec<_>>>()?;
        let similarities = self.similarities(search);
        let mut sources = Vec::new();
        for (shelf, snapshot) in shelves.iter().zip(&snapshots) {
            let is_history = shelf.folder == self.turns.folder;
            for (segment, hidden) in snapshot.segments()? {
                let only = search.filter.documents_in(segment, snapshot.scope)?;
                sources.push(Source {
                    snapshot,
                    segment,
                    hidden,
                    only,
                    cosines: similarities.of(segment)?,
                    is_history,
                });
            }
        }
        let parts: Vec<_> = sources.iter().map(Source::part).collect();
        let query = Query {
            text: search.text,
            now: self.now().0,
            zone: &self.zone,
            limit: search.limit,
            classes: search.classes(),
            since: search.filter.since.map(|time| time.0),
            until: search.filter.until.map(|time| time.0),
            purpose: search.purpose,
            calibration: similarities.calibration,
            episodes: if search.with_history { Episodes::Sessions } else { Episodes::Remarks },
        };
        let mut results = Vec::new();
        for hit in sayonce_search::search(&parts, &query)? {
            let Source { snapshot, segment, .. } = &sources[hit.part];
            results.push(Found {
                memory: snapshot.memory_in(&segment.payload(hit.doc)?).ok_or(Error::DamagedIndex)?,
                score: hit.score,
                signals: hit.signals.iter().map(|(signal, part)| (signal.name(), *part)).collect(),
                matched: hit.matched,
                evidence: hit.evidence,
                needed: hit.needed,
                caveats: Caveats::default(),
            });
        }
        Ok(results)
    }

    /// The newest `limit` live memories of `kinds` (empty for all) that pass `filter`.
    pub fn list(&self, kinds: &[Kind], filter: &Filter, limit: usize) -> Result<Vec<Memory>> {
        let key = match (&filter.file, kinds) {
            (Some(file), _) => Key::File(file),
            (None, [kind]) => Key::Kind(*kind),
            (None, _) => Key::Live,
        };
        self.newest_where(&key, limit, |memory| filter.accepts(kinds, memory))
    }
}

impl Filter {
    /// The documents to which a segment of this scope is limited, if it is.
    fn documents_in(&self, segment: &Segment, scope: Scope) -> Result<Option<Vec<u32>>> {
        if self.scope.is_some_and(|wanted| wanted != scope) {
            return Ok(Some(Vec::new()));
        }
        let Some(file) = &self.file else { return Ok(None) };
        Ok(Some(segment.lookup(&Key::File(file).text())?))
    }

    pub fn accepts(&self, kinds: &[Kind], memory: &Memory) -> bool {
        (kinds.is_empty() || kinds.contains(&memory.kind))
            && self.file.as_ref().is_none_or(|file| memory.files.contains(file))
            && self.scope.is_none_or(|scope| scope == memory.scope)
            && self.since.is_none_or(|since| memory.time >= since)
            && self.until.is_none_or(|until| memory.time < until)
    }
}
