//! Looks words up in `words.txt` and `names.txt`.
//!
//! Invariant: the lists are indexed when the crate is compiled, so that a cold process has nothing to build.

use std::iter::successors;

use super::tokens::Reading;

const WORDS: &str = include_str!("words.txt");
const NAMES: &str = include_str!("names.txt");
const BUCKETS: usize = 1021;

static WORD_INDEX: Index<{ count(WORDS, b'|') }> = Index::new(WORDS, b'|');
static NAME_INDEX: Index<{ count(NAMES, b' ') }> = Index::new(NAMES, b' ');

/// Where a list's entries start, chained by their first two bytes. Links count from 1, and 0 ends a chain.
struct Index<const ENTRIES: usize> {
    chains: [u16; BUCKETS],
    /// The offset of each, and the link to the one before it.
    entries: [(u16, u16); ENTRIES],
}

impl<const ENTRIES: usize> Index<ENTRIES> {
    const fn new(list: &str, separator: u8) -> Self {
        let bytes = list.as_bytes();
        assert!(bytes.len() <= u16::MAX as usize);
        let mut index = Self { chains: [0; BUCKETS], entries: [(0, 0); ENTRIES] };
        let mut filled = 0;
        let mut at = 1;
        while at < bytes.len() {
            if bytes[at - 1] == separator {
                let bucket = bucket(bytes[at], bytes[at + 1]);
                index.entries[filled] = (at as u16, index.chains[bucket]);
                filled += 1;
                index.chains[bucket] = filled as u16;
            }
            at += 1;
        }
        index
    }

    /// The offsets of the entries that may start as `text` does.
    fn candidates(&self, text: &[u8]) -> impl Iterator<Item = usize> + use<'_, ENTRIES> {
        let byte = |at: usize| text.get(at).copied().unwrap_or_default();
        let entry = |link: u16| self.entries.get(usize::from(link).checked_sub(1)?);
        let first = entry(self.chains[bucket(byte(0), byte(1))]);
        successors(first, move |(_, link)| entry(*link)).map(|(offset, _)| usize::from(*offset))
    }
}

const fn count(list: &str, separator: u8) -> usize {
    let mut found = 0;
    let mut at = 0;
    while at < list.len() {
        found += (list.as_bytes()[at] == separator) as usize;
        at += 1;
    }
    found
}

/// What follows a word of one letter is no part of it.
const fn bucket(first: u8, second: u8) -> usize {
    let second = if first.is_ascii() && !second.is_ascii_alphabetic() { 0 } else { second };
    u16::from_be_bytes([first, second]) as usize % BUCKETS
}

/// Whether `names.txt` has the word in that list.
pub(super) fn is(list: &str, word: &str) -> bool {
    let is_at = |at: usize| NAMES[at..].strip_prefix(word).is_some_and(|rest| rest.starts_with(' '));
    NAME_INDEX.candidates(word.as_bytes()).any(|at| is_at(at) && head(NAMES, at, ':') == list)
}

/// The start of the line that holds `at`, up to `end`.
fn head(text: &'static str, at: usize, end: char) -> &'static str {
    let start = memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |newline| newline + 1);
    text[start..].split(end).next().unwrap_or_default().trim()
}

/// Whether it belongs to a script whose words run on into the next, or into their endings.
pub(super) fn is_unspaced(letter: char) -> bool {
    letter >= '\u{2e80}'
}

/// The length of the longest phrase that `text` starts with, and all its readings.
pub(super) fn phrase(text: &str) -> (usize, Vec<Reading>) {
    let key: String = text.chars().take(2).flat_map(char::to_lowercase).collect();
    let mut longest = 0;
    let mut places = Vec::new();
    for at in WORD_INDEX.candidates(key.as_bytes()) {
        let Some(length) = matched(&WORDS[at..], text).filter(|length| *length >= longest) else { continue };
        if length > longest {
            places.clear();
        }
        longest = length;
        places.push(at);
    }
    (longest, places.into_iter().rev().flat_map(|at| readings(head(WORDS, at, '|'))).collect())
}

fn readings(head: &'static str) -> impl Iterator<Item = Reading> {
    let (classes, values) = head.split_once(" = ").unwrap_or((head, ""));
    classes.split(' ').flat_map(move |class| values.split(" + ").map(move |value| (class, value.to_owned())))
}

/// How much of `text` is the phrase at the start of `list`.
fn matched(list: &str, text: &str) -> Option<usize> {
    let mut rest = text;
    let mut is_open = false;
    for wanted in list.chars().take_while(|letter| !matches!(letter, '|' | '\r' | '\n')) {
        if wanted == '*' {
            rest = rest.trim_start_matches(|letter: char| letter.is_alphabetic() && !is_unspaced(letter));
            break;
        }
        let found = rest.chars().next().filter(|found| found.to_lowercase().next() == Some(wanted))?;
        rest = &rest[found.len_utf8()..];
        is_open = is_unspaced(wanted) || wanted == '\'';
    }
    let joins = |letter: char| letter.is_alphanumeric() && !is_unspaced(letter) || "-_/'".contains(letter);
    let goes_on = rest.strip_prefix('.').unwrap_or(rest).starts_with(joins);
    (rest.len() < text.len() && (is_open || !goes_on)).then_some(text.len() - rest.len())
}
