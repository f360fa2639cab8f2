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

/// The first two bytes of a word.
fn lead_of(word: &str) -> u16 {
    let byte = |at: usize| word.as_bytes().get(at).copied().unwrap_or(0);
    u16::from_le_bytes([byte(0), byte(1)])
}

#[derive(Clone, Copy)]
pub(super) struct Alternative {
    text: &'static str,
    /// The bits of a word's lead that must be as in `lead`. Nearly every attempt to match ends at that test.
    mask: u16,
    lead: u16,
}

impl Alternative {
    pub(super) fn new(text: &'static str) -> Self {
        let mask = match text.as_bytes() {
            // Accented Latin letters, which may be typed without, start with a byte below 0xd0, or with 0xe1.
            [b'*' | b'=' | 0xc3..0xd0 | 0xe1, ..] => 0,
            [_, second, ..] if second.is_ascii_alphanumeric() => 0xffff,
            _ => 0xff,
        };
        Self { text, mask, lead: lead_of(text) & mask }
    }
}

pub(super) struct Alternatives(pub(super) Vec<Alternative>);

impl Alternatives {
    /// Tries `then` with the number of leading `words` that each alternative spells, until it gives something.
    fn find(&self, words: &[&str], then: impl Fn(usize) -> Option<usize>) -> Option<usize> {
        let lead = lead_of(words.first()?);
        for alternative in &self.0 {
            if lead & alternative.mask == alternative.lead
                && let Some(found) = spell(alternative.text, words).and_then(&then)
            {
                return Some(found);
            }
        }
        None
    }

    pub(super) fn begin(&self, words: &[&str]) -> bool {
        self.find(words, Some).is_some()
    }
}

pub(super) struct Pattern(Vec<Element>);

impl Pattern {
    /// `classes` holds the name and the alternatives of each `@` line.
    pub(super) fn parse(row: &'static str, classes: &[(&str, Vec<Alternative>)]) -> Self {
        let alternatives = |list: &'static str| {
            let mut all = Vec::new();
            for alternative in list.split('|') {
                let classes = if alternative.starts_with('@') { classes } else { &[] };
                match classes.iter().find(|(name, _)| *name == alternative) {
                    Some((_, members)) => all.extend_from_slice(members),
                    None => all.push(Alternative::new(alternative)),
                }
            }
            Alternatives(all)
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
    match element {
        Element::Start(least) if phrase.positions.get(at).is_some_and(|position| position >= least) => skip(0),
        Element::End if words.first().is_none_or(|word| *word == PAUSE) => skip(0),
        Element::Gap => {
            (0..=words.iter().take(MAX_GAP_WORDS).take_while(|word| **word != PAUSE).count()).find_map(skip)
        }
        Element::OneOf(alternatives) => alternatives.find(words, skip),
        Element::Optional(alternatives) => alternatives.find(words, skip).or_else(|| skip(0)),
        Element::Not(alternatives) if !alternatives.begin(words) => skip(0),
        Element::Start(_) | Element::End | Element::Not(_) => None,
    }
}

/// How many of the leading `words` spell `alternative`.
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
