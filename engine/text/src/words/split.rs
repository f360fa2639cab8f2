//! Cuts a sentence into the words that cue patterns are matched against.
//!
//! Invariant: quoted text and code become one opaque word, so what a person mentions is never taken for what they say.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

/// Stands for a comma, colon, semicolon or dash.
pub(crate) const PAUSE: &str = ",";
/// Stands for a quotation.
pub(crate) const QUOTED: &str = "\"";

const QUOTES: &[(char, char)] =
    &[('"', '"'), ('`', '`'), ('\'', '\''), ('“', '”'), ('„', '“'), ('‘', '’'), ('«', '»'), ('「', '」'), ('『', '』')];
const MAX_QUOTE_BYTES: usize = 400;

/// Lower-case words without apostrophes. Each Chinese, Japanese or Korean character is a word of its own.
pub(crate) fn words(sentence: &str) -> Vec<String> {
    let text = if sentence.is_ascii() { sentence.to_owned() } else { sentence.nfkc().collect() };
    let text = text.to_lowercase().replace('ё', "е");
    let mut words = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let mut len = c.len_utf8();
        if let Some(quote_len) = quotation_len(&text, at) {
            words.push(QUOTED.to_owned());
            len = quote_len;
        } else if is_unspaced(c) {
            words.push(c.to_string());
        } else if c.is_alphanumeric() {
            len = word_len(&text[at..]);
            words.push(text[at..at + len].replace(['\'', '’'], ""));
        } else if (",;:、—–(".contains(c) || (c == '-' && text[at + 1..].starts_with(' ')))
            && words.last().is_some_and(|last| last != PAUSE)
        {
            words.push(PAUSE.to_owned());
        }
        at += len;
    }
    words
}

/// `no-cache`, `console.log` and `don't` are one word each.
fn word_len(text: &str) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let ends_word = |&(at, c): &(usize, char)| {
        !(is_letter(c) || ("'’._-/".contains(c) && text[at + c.len_utf8()..].starts_with(is_letter)))
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at)
}

/// The length in bytes of the quotation that opens at `at`, marks included.
pub(crate) fn quotation_len(text: &str, at: usize) -> Option<usize> {
    let rest = &text[at..];
    let first = rest.chars().next()?;
    let &(_, close) = QUOTES.iter().find(|(open, _)| *open == first)?;
    let inside = &rest[first.len_utf8()..];
    let is_latin = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let may_be_apostrophe = matches!(close, '\'' | '’');
    if may_be_apostrophe && text[..at].ends_with(is_latin) {
        return None;
    }
    let (end, _) = inside[..inside.floor_char_boundary(MAX_QUOTE_BYTES)]
        .match_indices(close)
        .find(|(end, mark)| !(may_be_apostrophe && inside[end + mark.len()..].starts_with(is_latin)))?;
    Some(rest.len() - inside.len() + end + close.len_utf8())
}

/// Han, kana and Hangul: scripts in which spaces do not separate a word from its grammar.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}')
}

/// The letter that someone without the right keyboard would type for `c`.
pub(crate) fn unaccented(c: char) -> char {
    match c {
        'đ' => 'd',
        'ł' => 'l',
        _ if c.is_ascii() => c,
        _ => {
            let mut base = c;
            decompose_canonical(c, |part| {
                if !is_combining_mark(part) {
                    base = part;
                }
            });
            base
        }
    }
}
