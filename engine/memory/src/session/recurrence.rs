//! What has come up in a project's earlier sessions: requests, failures, and the lines that sessions open with.
//!
//! Invariant: the file holds only short hashes, each shared by many words, so it has no text for a purge to reach.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::record::error::{Result, StorageError};
use crate::record::id::Id;
use crate::storage::Durability;
use crate::store::Store;

pub(super) const FILE: &str = "recurrences";
/// This much of the file's end is read: some thousands of requests.
const READ_BYTES: u64 = 96 * 1024;
/// A request with fewer terms, such as "commit this", is the day's business. One with more is a specification.
pub(super) const REQUEST_TERMS: std::ops::RangeInclusive<usize> = 3..=24;
pub(super) const MAX_REQUESTS: usize = 6;
/// Two requests are one when they share this many terms, and these percentages of the shorter and the longer one's.
const MIN_SHARED: usize = 3;
const MIN_OF_SHORTER: usize = 70;
const MIN_OF_LONGER: usize = 40;
/// Text is boilerplate once this many earlier sessions have opened with it.
const BOILERPLATE_AFTER: usize = 2;
/// A prompt that recurs whole is the user's own habit, unless it is longer than anybody would type again.
const MAX_RETYPED_BYTES: usize = 200;
const MAX_OPENING_LINES: usize = 40;

const SESSION_LETTERS: usize = 6;
const HASH_LETTERS: usize = 3;

#[derive(Clone, Copy)]
#[repr(u8)]
enum Sort {
    Request = b'r',
    Opening = b'o',
    Failure = b'f',
}

/// Lines of a sort, a session and hashes, each of fixed width.
pub struct Recurrences<'a> {
    store: &'a Store,
    session: [u8; SESSION_LETTERS],
    lines: Vec<u8>,
    /// How many bytes of `lines` are in the file.
    saved: usize,
}

fn path(store: &Store) -> String {
    format!("{}/{FILE}", store.sessions_folder())
}

/// FNV-1a, as `letters` characters of six bits each.
fn hash(text: &str, letters: usize) -> String {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, mix);
    let folded = hash ^ (hash >> 32);
    (0..letters).map(|at| char::from(b'0' + (folded >> (6 * at) & 63) as u8)).collect()
}

/// Whether two requests, with `one` and `other` terms and `shared` of them in common, ask the same.
pub(super) fn is_one_request(shared: usize, one: usize, other: usize) -> bool {
    shared >= MIN_SHARED
        && shared * 100 >= one.min(other) * MIN_OF_SHORTER
        && shared * 100 >= one.max(other) * MIN_OF_LONGER
}

fn read_end(store: &Store) -> Result<Vec<u8>> {
    let file = match store.storage().open(&path(store)) {
        Err(StorageError::NotFound(_)) => return Ok(Vec::new()),
        other => other?,
    };
    let start = file.size().saturating_sub(READ_BYTES);
    let mut bytes = file.read(start, (file.size() - start) as usize)?;
    if start > 0 {
        bytes.drain(..memchr::memchr(b'\n', &bytes).unwrap_or(0));
    }
    Ok(bytes)
}

impl<'a> Recurrences<'a> {
    pub fn read(store: &'a Store, session: &Id) -> Result<Self> {
        let lines = read_end(store)?;
        let mut letters = [0; SESSION_LETTERS];
        letters.copy_from_slice(&session.as_str().as_bytes()[..SESSION_LETTERS]);
        Ok(Self { store, session: letters, saved: lines.len(), lines })
    }

    pub fn save(&mut self) -> Result<()> {
        if self.saved < self.lines.len() {
            self.store.storage().append(&path(self.store), &self.lines[self.saved..])?;
            self.saved = self.lines.len();
        }
        Ok(())
    }

    /// The session and the hashes of each entry.
    fn entries(&self, sort: Sort) -> impl Iterator<Item = (&[u8], &[u8])> {
        let lines = self.lines.split(|&byte| byte == b'\n');
        lines.filter_map(move |line| line.strip_prefix(&[sort as u8])?.split_at_checked(SESSION_LETTERS))
    }

    fn other_sessions(&self, sort: Sort, is_alike: impl Fn(&[u8]) -> bool) -> usize {
        let alike = self.entries(sort).filter(|(session, hashes)| *session != self.session && is_alike(hashes));
        alike.map(|(session, _)| session).collect::<BTreeSet<_>>().len()
    }

    fn note(&mut self, sort: Sort, hashes: &str) {
        // The line break comes first, so that a line that a crash left unfinished does not swallow this one.
        self.lines.extend([b'\n', sort as u8]);
        self.lines.extend(self.session);
        self.lines.extend(hashes.as_bytes());
    }

    /// Notes a failure, and returns how many other sessions have met it.
    pub fn meet_failure(&mut self, signature: &str) -> usize {
        let own = hash(signature, 2 * HASH_LETTERS);
        let is_noted = self.entries(Sort::Failure).any(|entry| entry == (&self.session[..], own.as_bytes()));
        if !is_noted {
            self.note(Sort::Failure, &own);
        }
        self.other_sessions(Sort::Failure, |hashes| hashes == own.as_bytes())
    }

    /// Notes the requests of one prompt, and returns the most other sessions in which any of them was made.
    pub fn meet_requests<'t>(&mut self, requests: impl Iterator<Item = &'t str>) -> usize {
        let all_terms = requests.map(sayonce_search::terms).filter(|terms| REQUEST_TERMS.contains(&terms.len()));
        let mut most = 0;
        for terms in all_terms.take(MAX_REQUESTS) {
            let own: String = terms.iter().map(|term| hash(term, HASH_LETTERS)).collect();
            let own_hashes = own.as_bytes().as_chunks::<HASH_LETTERS>().0;
            most = most.max(self.other_sessions(Sort::Request, |hashes| {
                let hashes = hashes.as_chunks::<HASH_LETTERS>().0;
                let shared = hashes.iter().filter(|hash| own_hashes.contains(hash)).count();
                is_one_request(shared, hashes.len(), own_hashes.len())
            }));
            self.note(Sort::Request, &own);
        }
        most
    }

    /// Parts a prompt into the lines that open many sessions unchanged, and the rest.
    pub fn without_boilerplate(&mut self, prompt: &str) -> (String, String) {
        let hashed = |line: &str| hash(line.trim(), 2 * HASH_LETTERS);
        let is_common = |line: &str| {
            let own = hashed(line);
            let holds_it = |hashes: &[u8]| hashes.chunks(2 * HASH_LETTERS).any(|hash| hash == own.as_bytes());
            self.other_sessions(Sort::Opening, holds_it) >= BOILERPLATE_AFTER
        };
        let mut boilerplate = String::new();
        let mut rest = String::new();
        if prompt.lines().next().is_some_and(is_common) {
            for (at, line) in prompt.lines().enumerate() {
                let part = if at < 2 * MAX_OPENING_LINES && is_common(line) { &mut boilerplate } else { &mut rest };
                writeln!(part, "{line}").ok();
            }
        }
        if self.entries(Sort::Opening).all(|(session, _)| session != self.session) {
            let lines = prompt.lines().filter(|line| !line.trim().is_empty()).take(MAX_OPENING_LINES);
            self.note(Sort::Opening, &lines.map(hashed).collect::<String>());
        }
        let is_retyped = rest.trim().is_empty() && boilerplate.len() <= MAX_RETYPED_BYTES;
        if is_retyped { (String::new(), prompt.to_owned()) } else { (boilerplate, rest.trim().to_owned()) }
    }
}

/// Drops what lies too far back to be read.
pub(super) fn trim(store: &Store) -> Result<()> {
    if store.storage().open(&path(store)).is_ok_and(|file| file.size() > 2 * READ_BYTES) {
        store.storage().publish(&path(store), &read_end(store)?, Durability::Disposable)?;
    }
    Ok(())
}
