//! Matches the cue patterns of the language tables against a sentence's words.
//!
//! A pattern is a row of elements with spaces between them:
//!
//! | Element | Matches |
//! |---|---|
//! | `use\|go_with` | one of these; `_` joins the words of a phrase |
//! | `us*`, `*ing`, `*` | a word by its start, by its end, or any word |
//! | `=đừng` | only with its accents; other words also match when typed without |
//! | `@verb` | one of the alternatives on the table's `@verb` line |
//! | `?please`, `!not` | these if present; anything but these, consuming nothing |
//! | `^^`, `^`, `$` | the start of the sentence, the start of a clause, the end of a clause |
//! | `,`, `"`, `~` | a pause; a quotation; a few words of the same clause, or none |
//!
//! Invariant: a gap is bounded, so matching is linear in the number of words.

use std::ops::Range;

use crate::words::split::{PAUSE, is_unspaced, unaccented};

const MAX_GAP_WORDS: usize = 20;

/// What may begin at a word. Openers such as "ok" and "please" pass their position on to the next word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Position {
    Inside,
    Clause,
    Sentence,
}

pub(super) struct Phrase<'a> {
    pub(super) words: Vec<&'a str>,
    pub(super) positions: Vec<Position>,
}

enum Element {
    Start(Position),
    End,
    Gap,
    OneOf(Alternatives),
    Optional(Alternatives),
    Not(Alternatives),
}

struct Alternatives {
    list: Vec<&'static str>,
    /// The `initial` of each. Nearly every attempt to match ends at this test.
    initials: u64,
}

/// One bit for the words that may begin with this byte.
fn initial(byte: u8) -> u64 {
    1 << (byte % 64)
}

/// Whether an alternative that begins with this byte may match a word that begins with another. Accented Latin letters
/// start with a byte below 0xd0, or with 0xe1.
fn is_loose(byte: u8) -> bool {
    matches!(byte, b'*' | b'=' | 0xc3..0xd0 | 0xe1)
}

impl Alternatives {
    fn new(list: Vec<&'static str>) -> Self {
        let mut initials = 0;
        for &byte in list.iter().filter_map(|alternative| alternative.as_bytes().first()) {
            initials |= if is_loose(byte) { u64::MAX } else { initial(byte) };
        }
        Self { list, initials }
    }

    /// Those that `words` may begin with.
    fn likely(&self, words: &[&str]) -> &[&'static str] {
        match words.first().and_then(|word| word.as_bytes().first()) {
            Some(&byte) if self.initials & initial(byte) != 0 => &self.list,
            _ => &[],
        }
    }
}

pub(super) struct Pattern(Vec<Element>);

impl Pattern {
    /// `classes` holds the name and the alternatives of each `@` line.
    pub(super) fn parse(row: &'static str, classes: &[(&str, Vec<&'static str>)]) -> Self {
        let alternatives = |list: &'static str| {
            let mut all = Vec::new();
            for alternative in list.split('|') {
                let classes = if alternative.starts_with('@') { classes } else { &[] };
                match classes.iter().find(|(name, _)| *name == alternative) {
                    Some((_, members)) => all.extend(members),
                    None => all.push(alternative),
                }
            }
            Alternatives::new(all)
        };
        let element = |text: &'static str| match text {
            "^^" => Element::Start(Position::Sentence),
            "^" => Element::Start(Position::Clause),
            "$" => Element::End,
            "~" => Element::Gap,
            _ if text.starts_with('?') => Element::Optional(alternatives(&text[1..])),
            _ if text.starts_with('!') => Element::Not(alternatives(&text[1..])),
            _ => Element::OneOf(alternatives(text)),
        };
        Self(row.split(' ').map(element).collect())
    }

    pub(super) fn has_gap(&self) -> bool {
        self.0.iter().any(|element| matches!(element, Element::Gap))
    }

    /// The words of the first match.
    pub(super) fn find(&self, phrase: &Phrase) -> Option<Range<usize>> {
        (0..phrase.words.len()).find_map(|start| Some(start..self.end_from(phrase, start)?))
    }

    /// Where a match that begins at the word `start` ends.
    pub(super) fn end_from(&self, phrase: &Phrase, start: usize) -> Option<usize> {
        match_end(&self.0, phrase, start)
    }
}

fn match_end(elements: &[Element], phrase: &Phrase, at: usize) -> Option<usize> {
    let Some((element, later)) = elements.split_first() else { return Some(at) };
    let words = &phrase.words[at..];
    let skip = |count: usize| match_end(later, phrase, at + count);
    let one_of =
        |alternatives: &Alternatives| alternatives.likely(words).iter().find_map(|it| skip(matched_words(it, words)?));
    match element {
        Element::Start(least) if phrase.positions.get(at).is_some_and(|position| position >= least) => skip(0),
        Element::End if words.first().is_none_or(|word| *word == PAUSE) => skip(0),
        Element::Gap => {
            (0..=words.iter().take(MAX_GAP_WORDS).take_while(|word| **word != PAUSE).count()).find_map(skip)
        }
        Element::OneOf(alternatives) => one_of(alternatives),
        Element::Optional(alternatives) => one_of(alternatives).or_else(|| skip(0)),
        Element::Not(alternatives)
            if alternatives.likely(words).iter().all(|it| matched_words(it, words).is_none()) =>
        {
            skip(0)
        }
        Element::Start(_) | Element::End | Element::Not(_) => None,
    }
}

/// How many of the leading `words` spell `alternative`.
#[inline]
pub(super) fn matched_words(alternative: &str, words: &[&str]) -> Option<usize> {
    let expected = *alternative.as_bytes().first()?;
    let found = *words.first()?.as_bytes().first()?;
    if expected == found || is_loose(expected) { spell(alternative, words) } else { None }
}

fn spell(alternative: &str, words: &[&str]) -> Option<usize> {
    let mut count = 0;
    // Here and below, a list of characters is compared in place, where one character would call the C library.
    for part in alternative.split(['_']) {
        if part.starts_with(is_unspaced) {
            for c in part.chars() {
                if !words.get(count)?.starts_with(c) {
                    return None;
                }
                count += 1;
            }
        } else if is_spelled(part, words.get(count)?) {
            count += 1;
        } else {
            return None;
        }
    }
    Some(count)
}

fn is_spelled(expected: &str, word: &str) -> bool {
    if let [b'=', exact @ ..] = expected.as_bytes() {
        return word.as_bytes() == exact;
    }
    if let Some(ending) = expected.strip_prefix(['*']) {
        // An identifier or a path has no grammatical ending.
        let is_inflected = || word.len() > ending.len() && word.ends_with(ending) && !word.contains(['_', '.', '/']);
        return word != PAUSE && (ending.is_empty() || is_inflected());
    }
    let (stem, is_open) = expected.strip_suffix(['*']).map_or((expected, false), |stem| (stem, true));
    let mut typed = word.chars();
    stem.chars().all(|c| typed.next().is_some_and(|t| t == c || (t.is_ascii() && t == unaccented(c))))
        && (is_open || typed.next().is_none())
}
