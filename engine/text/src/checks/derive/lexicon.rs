//! Looks phrases up.
//!
//! Invariant: the longest phrase wins, and a phrase never ends inside a word of a language that uses spaces.

use std::sync::LazyLock;

use super::phrases::TABLES;
use crate::words::is_unspaced;

/// The part that a phrase plays in a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Never,
    /// Negates, unless something else already does: "no uses nunca".
    Ever,
    Always,
    Must,
    Only,
    /// Recommends, and leaves the other way open.
    Prefer,
    Use,
    Run,
    Add,
    Mention,
    Edit,
    Delete,
    Read,
    Import,
    Pipe,
    ByHand,
    Generated,
    Directly,
    With,
    Without,
    In,
    To,
    From,
    For,
    The,
    /// "Files", "code": says no more than the path beside it.
    File,
    /// "Comments", "lines": says no more than the name beside it, and alone is a part of something.
    Noun,
    /// The project or the machine, which is where every rule holds.
    Whole,
    /// Introduces examples.
    Like,
    Folder,
    /// Makes the name after it the end of a file name.
    Ending,
    Branch,
    CommitMessage,
    And,
    Or,
    /// What follows is banned, and what came before replaces it.
    InsteadOf,
    /// What came before is banned, and what follows replaces it.
    Rather,
    Because,
    /// Starts a reason after a comma, and means nothing elsewhere.
    Pronoun,
    So,
    If,
    But,
    Except,
    /// "Anything but": with a negation it means "only".
    Besides,
    /// Limits a rule in time, but may as well date a reason.
    Today,
    /// A part of the project, in a language whose other words are not looked into.
    Part,
    Allowed,
    /// "Is not installed", "is deprecated".
    Absent,
    Replace,
    /// A "when" that follows what it is about, as in Chinese and Japanese.
    Meanwhile,
    /// Says what a recommended tool is for. It would narrow a ban.
    Purpose,
    /// Says why someone would do the banned thing. It narrows a ban on a whole program, but not on one use of it.
    Motive,
    Installing,
    /// "When running X," names a subject, not a condition.
    WhenRunning,
    /// Made of known words, yet not understood: "don't always".
    Opaque,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// No roles at all for filler.
    Roles(&'static [Role]),
    /// Alternatives, separated by `|`.
    Commands(&'static str),
    Flag(&'static str),
    /// Alternatives, separated by spaces.
    Names(&'static str),
}

/// Phrases, grouped by their first byte.
static INDEX: LazyLock<Vec<Vec<(&str, &Meaning)>>> = LazyLock::new(|| {
    let mut index = vec![Vec::new(); 256];
    for (meaning, languages) in TABLES.into_iter().flatten() {
        for phrase in languages.iter().flat_map(|phrases| phrases.split('|')) {
            index[usize::from(phrase.as_bytes()[0])].push((phrase, meaning));
        }
    }
    index
});

/// The phrase that lower-case `text` starts with: its length in bytes, and its meaning.
pub(super) fn phrase(text: &str) -> Option<(usize, Meaning)> {
    let length = |phrase: &str| {
        let (stem, is_open) = phrase.strip_suffix('*').map_or((phrase, false), |stem| (stem, true));
        let mut rest = text.strip_prefix(stem)?;
        if is_open {
            rest = rest.trim_start_matches(|c: char| c.is_alphabetic() && !is_unspaced(c));
        }
        let ends_word = stem.ends_with(|c| is_unspaced(c) || c == '\'')
            || super::tokens::word_length(rest) == 0 && !rest.starts_with('/') && !rest.starts_with("()");
        ends_word.then_some((text.len() - rest.len(), !is_open))
    };
    let candidates = INDEX[usize::from(*text.as_bytes().first()?)].iter();
    let found = candidates.filter_map(|(phrase, meaning)| Some((length(phrase)?, **meaning)));
    found.max_by_key(|(rank, _)| *rank).map(|((length, _), meaning)| (length, meaning))
}

#[test]
fn each_phrase_has_one_meaning_and_is_lower_case() {
    let mut seen = std::collections::BTreeMap::new();
    let phrases = INDEX.iter().flatten();
    let clashes: Vec<_> = phrases
        .filter(|(phrase, meaning)| {
            !std::ptr::eq(*seen.entry(*phrase).or_insert(*meaning), *meaning) || **phrase != phrase.to_lowercase()
        })
        .map(|(phrase, _)| phrase)
        .collect();
    assert!(clashes.is_empty(), "{clashes:?}");
}
