//! Makes text safe to put on a terminal or in a prompt.
//!
//! Invariant: the result cannot move the cursor, reorder what is displayed or carry words that a person cannot see.

use std::borrow::Cow;

use super::run_len;

const ESCAPE: char = '\u{1b}';

/// Drops escape sequences, control characters other than newline and tab, bidirectional overrides and invisible
/// tag characters. Every kind of line break becomes `\n`. Joiners stay, since emoji and several scripts need them.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (len, shown) = unprintable(rest).unwrap_or((first.len_utf8(), Some(first)));
        safe.extend(shown);
        rest = &rest[len..];
    }
    Cow::Owned(safe)
}

/// The length in bytes of what is unsafe at the start of `text`, and the character to show in its place.
pub(super) fn unprintable(text: &str) -> Option<(usize, Option<char>)> {
    let first = text.chars().next().filter(|c| is_unsafe(*c))?;
    let len = first.len_utf8();
    let rest = &text[len..];
    Some(match first {
        ESCAPE => (len + escape_len(rest), None),
        '\u{9b}' => (len + control_sequence_len(rest), None),
        '\r' if rest.starts_with(['\n', '\r']) => (len, None),
        '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => (len, Some('\n')),
        _ => (len, None),
    })
}

/// Whether a reader would see nothing of `text`.
pub fn is_invisible(text: &str) -> bool {
    let is_unseen = |c| matches!(c, '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}');
    text.chars().all(|c| c.is_whitespace() || is_unsafe(c) || is_unseen(c))
}

fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c,
            '\u{200b}' | '\u{feff}' | '\u{2060}'..='\u{206f}' | '\u{2028}'..='\u{202e}' | '\u{fff9}'..='\u{fffb}'
            | '\u{e0000}'..='\u{e007f}')
}

/// The bytes of `rest` that belong to the escape character before it.
fn escape_len(rest: &str) -> usize {
    match rest.as_bytes().first() {
        Some(b'[') => 1 + control_sequence_len(&rest[1..]),
        // A string such as a window title. Its terminator is a control character, dropped in its turn; an
        // unterminated one costs the rest of its line only.
        Some(b']' | b'P' | b'X' | b'^' | b'_') => run_len(rest, |c| !c.is_control()),
        _ => {
            let intermediates = run_len(rest, |c| matches!(c, ' '..='/'));
            intermediates + usize::from(rest[intermediates..].starts_with(|c| matches!(c, '0'..='~')))
        }
    }
}

pub(super) fn control_sequence_len(rest: &str) -> usize {
    let parameters = run_len(rest, |c| matches!(c, ' '..='?'));
    parameters + usize::from(rest[parameters..].starts_with(|c| matches!(c, '@'..='~')))
}
