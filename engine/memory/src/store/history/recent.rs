//! A digest of the latest turns, which tells a prompt hook whose work a prompt takes up without opening the history.
//!
//! Invariant: it holds only ids, times and 16-bit hashes, so it has no text for a purge to reach, and its cost does not
//! grow with the history.

use std::collections::BTreeMap;

use xxhash_rust::xxh64::xxh64;

use crate::record::content::Content;
use crate::record::error::{Result, StorageError};
use crate::record::id::{Id, LENGTH};
use crate::storage::Durability;
use crate::store::Store;

/// A turn, and a prompt, is known by this many of its most frequent terms.
const TERMS: usize = 64;
/// The session, the turn, its time, its branch and its terms. A hash of 0 stands for none.
const ENTRY_BYTES: usize = 2 * LENGTH + 8 + 2 + 2 * TERMS;
pub(super) const ENTRIES_READ: usize = 400;

/// Imagined sessions that have none of the words. Without them, every word of a lone session is in every session.
const UNSEEN_SESSIONS: usize = 10;
const MIN_SHARED_TERMS: usize = 2;
/// Work on a branch other than the trunk nearly always goes on from the earlier work there.
const SAME_BRANCH_WEIGHT: f32 = 3.0;
/// An old session counts half as much as the latest. One this many sessions back is halfway between.
const HALF_RECENCY_RANK: f32 = 3.0;

#[derive(Clone, Copy)]
struct Entry<'a>(&'a [u8; ENTRY_BYTES]);

impl<'a> Entry<'a> {
    fn session(self) -> &'a [u8] {
        &self.0[..LENGTH]
    }

    fn turn(self) -> &'a [u8] {
        &self.0[LENGTH..2 * LENGTH]
    }

    fn time(self) -> i64 {
        self.0[2 * LENGTH..].first_chunk().map_or(0, |time| i64::from_le_bytes(*time))
    }

    /// The branch's, and then the terms'.
    fn hashes(self) -> impl Iterator<Item = u16> + 'a {
        self.0[2 * LENGTH + 8..].as_chunks().0.iter().map(|hash| u16::from_le_bytes(*hash))
    }

    fn terms(self) -> impl Iterator<Item = u16> + 'a {
        self.hashes().skip(1).take_while(|&hash| hash != 0)
    }
}

fn hash(text: &str) -> u16 {
    (xxh64(text.as_bytes(), 0) as u16).max(1)
}

fn term_hashes(text: &str) -> Vec<u16> {
    sayonce_search::commonest_terms(text, TERMS).iter().map(|term| hash(term)).collect()
}

fn id_in(bytes: &[u8]) -> Option<Id> {
    std::str::from_utf8(bytes).ok()?.parse().ok()
}

pub(super) fn entry(id: &Id, turn: &Content) -> Vec<u8> {
    let Some(session) = turn.episode.as_deref().and_then(|key| key.parse::<Id>().ok()) else { return Vec::new() };
    let mut words = vec![turn.task.as_deref().unwrap_or_default(), turn.reply().unwrap_or_default()];
    words.extend(turn.files.iter().filter_map(|file| file.rsplit('/').next()));
    let mut bytes = [session.as_str(), id.as_str()].concat().into_bytes();
    bytes.extend(turn.time.0.to_le_bytes());
    bytes.extend(turn.branch.as_deref().map_or(0, hash).to_le_bytes());
    bytes.extend(term_hashes(&words.join("\n")).iter().flat_map(|hash| hash.to_le_bytes()));
    bytes.resize(ENTRY_BYTES, 0);
    bytes
}

pub(super) fn path(store: &Store) -> String {
    format!("{}/recent", store.turns.folder)
}

/// The last entries and the file's size. They are counted from the end, so a torn write spoils only older ones.
fn read_end(store: &Store) -> Result<(Vec<u8>, u64)> {
    let file = match store.storage().open(&path(store)) {
        Err(StorageError::NotFound(_)) => return Ok((Vec::new(), 0)),
        other => other?,
    };
    let len = (file.size() / ENTRY_BYTES as u64).min(ENTRIES_READ as u64) * ENTRY_BYTES as u64;
    Ok((file.read(file.size() - len, len as usize)?, file.size()))
}

pub(super) fn add(store: &Store, entries: &[u8]) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    store.storage().append(&path(store), entries)?;
    let (end, size) = read_end(store)?;
    if size > 4 * end.len() as u64 {
        store.storage().publish(&path(store), &end, Durability::Disposable)?;
    }
    Ok(())
}

/// An earlier session that a prompt may take up.
pub struct Kin {
    pub session: Id,
    /// Its turns that share words with the prompt, the closest first.
    pub turns: Vec<Id>,
    /// The cosine of its terms with the prompt's, weighted by recency and branch.
    pub closeness: f32,
}

pub struct Recent(Vec<u8>);

/// One session's entries, and its terms with how many of its turns have each.
struct Digest<'a> {
    entries: Vec<Entry<'a>>,
    terms: Vec<(u16, u16)>,
}

/// How telling each term is, by the number of sessions that have it.
struct Weights {
    sessions_with: Vec<u8>,
    by_count: Vec<f32>,
}

impl Weights {
    fn new(digests: &[Digest]) -> Self {
        let mut sessions_with = vec![0_u8; 1 << 16];
        for &(term, _) in digests.iter().flat_map(|digest| &digest.terms) {
            sessions_with[usize::from(term)] = sessions_with[usize::from(term)].saturating_add(1);
        }
        let size = (digests.len() + UNSEEN_SESSIONS) as f32;
        Self { sessions_with, by_count: (0..=digests.len()).map(|count| (size / (count + 1) as f32).ln()).collect() }
    }

    fn of(&self, term: u16) -> f32 {
        self.by_count[usize::from(self.sessions_with[usize::from(term)])]
    }
}

impl Digest<'_> {
    /// 0 if too few terms are shared. `asked` is sorted.
    fn cosine(&self, asked: &[u16], weights: &Weights) -> f32 {
        let mut product = 0.0;
        let mut own_square = 0.0;
        let mut shared = 0;
        for &(term, turns) in &self.terms {
            let stress = if turns == 1 { 1.0 } else { 1.0 + f32::from(turns).ln() };
            let weight = weights.of(term);
            own_square += (stress * weight).powi(2);
            if asked.binary_search(&term).is_ok() {
                product += stress * weight * weight;
                shared += 1;
            }
        }
        let asked_square: f32 = asked.iter().map(|&term| weights.of(term).powi(2)).sum();
        if shared < MIN_SHARED_TERMS { 0.0 } else { product / (own_square * asked_square).sqrt() }
    }

    fn closest_turns(&self, asked: &[u16], weights: &Weights) -> Vec<Id> {
        let shared = |entry: &Entry| -> f32 {
            entry.terms().filter(|term| asked.binary_search(term).is_ok()).map(|term| weights.of(term)).sum()
        };
        let mut scored: Vec<_> = self.entries.iter().rev().map(|entry| (shared(entry), entry.turn())).collect();
        scored.retain(|(score, _)| *score > 0.0);
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().filter_map(|(_, turn)| id_in(turn)).collect()
    }
}

impl Recent {
    pub fn read(store: &Store) -> Result<Self> {
        Ok(Self(read_end(store)?.0))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.0.as_chunks().0.iter().map(Entry)
    }

    pub fn turns_in(&self, session: &Id) -> usize {
        self.entries().filter(|entry| entry.session() == session.as_str().as_bytes()).count()
    }

    /// The other sessions, the latest first.
    fn digests(&self, own: Option<&Id>) -> Vec<Digest<'_>> {
        let mut by_session: BTreeMap<&[u8], Vec<Entry>> = BTreeMap::new();
        self.entries().for_each(|entry| by_session.entry(entry.session()).or_default().push(entry));
        if let Some(own) = own {
            by_session.remove(own.as_str().as_bytes());
        }
        // Each term's place in the present session's list, counted from 1.
        let mut places = vec![0_u16; 1 << 16];
        let mut digests = Vec::new();
        for entries in by_session.into_values() {
            let mut terms: Vec<(u16, u16)> = Vec::new();
            for term in entries.iter().flat_map(|entry| entry.terms()) {
                let place = &mut places[usize::from(term)];
                if *place == 0 {
                    terms.push((term, 0));
                    *place = terms.len() as u16;
                }
                terms[usize::from(*place) - 1].1 += 1;
            }
            terms.iter().for_each(|&(term, _)| places[usize::from(term)] = 0);
            digests.push(Digest { entries, terms });
        }
        digests.sort_by_cached_key(|digest| std::cmp::Reverse(digest.entries.iter().map(|it| it.time()).max()));
        digests
    }

    /// The sessions whose closeness to `prompt` reaches `needed`, the closest first.
    pub fn kin(&self, prompt: &str, own: Option<&Id>, branch: Option<&str>, needed: f32) -> Vec<Kin> {
        let mut asked = term_hashes(prompt);
        asked.sort_unstable();
        asked.dedup();
        let digests = self.digests(own);
        let weights = Weights::new(&digests);
        let branch = branch.map(hash);
        let mut kin = Vec::new();
        for (rank, digest) in digests.iter().enumerate() {
            let mut closeness = digest.cosine(&asked, &weights) * (0.5 + 0.5 / (1.0 + rank as f32 / HALF_RECENCY_RANK));
            if digest.entries.iter().any(|entry| entry.hashes().next() == branch) {
                closeness *= SAME_BRANCH_WEIGHT;
            }
            if closeness >= needed
                && let Some(session) = id_in(digest.entries[0].session())
            {
                kin.push(Kin { session, turns: digest.closest_turns(&asked, &weights), closeness });
            }
        }
        kin.sort_by(|a, b| b.closeness.total_cmp(&a.closeness));
        kin
    }
}
