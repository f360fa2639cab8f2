//! Looks words up in `words.txt` and `names.txt`.
//!
//! Invariant: the lists are searched as they lie, so that a cold process has nothing to build.

use memchr::memmem;

use super::tokens::Reading;

const WORDS: &str = include_str!("words.txt");
const NAMES: &str = include_str!("names.txt");
/// No stem is shorter, in bytes.
const KEY_BYTES: usize = 3;

/// Whether `names.txt` has the word in that list.
pub(super) fn is(list: &str, word: &str) -> bool {
    memmem::find_iter(NAMES.as_bytes(), &format!(" {word} ")).any(|at| head(NAMES, at, ':') == list)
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
    let mut key = String::from("|");
    for letter in text.chars().flat_map(char::to_lowercase) {
        if key.len() > KEY_BYTES || key.len() > 1 && (!letter.is_alphabetic() || is_unspaced(letter)) {
            break;
        }
        key.push(letter);
    }
    let mut longest = 0;
    let mut places = Vec::new();
    for at in memmem::find_iter(WORDS.as_bytes(), &key) {
        let Some(length) = matched(&WORDS[at + 1..], text).filter(|length| *length >= longest) else { continue };
        if length > longest {
            places.clear();
        }
        longest = length;
        places.push(at);
    }
    (longest, places.into_iter().flat_map(|at| readings(head(WORDS, at, '|'))).collect())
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
