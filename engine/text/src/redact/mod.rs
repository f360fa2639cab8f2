//! Takes out of a text what must never be stored or shown.
//!
//! Invariant: the work is linear in the input, and text with nothing to take out is returned borrowed.

mod block;
mod command_line;
mod encoded;
mod label;
mod labelled;
mod plain;
mod printable;
mod private;
mod shape;
#[cfg(test)]
mod tests;
mod tie;
mod tokens;
mod userinfo;

use std::borrow::Cow;
use std::ops::Range;

use self::plain::Plain;
pub use self::printable::{is_invisible, printable};

const REDACTED: &str = "[redacted]";

/// A redaction shortens the text, which can bring a value within reach of a telling word. The bound keeps a text
/// built as one long chain of these from costing quadratic time.
const MAX_PASSES: usize = 8;

/// Removes `<private>` spans and replaces secrets by `[redacted]`. Screening the result again changes nothing.
///
/// A secret is also found behind colour codes, escapes and line breaks. The rest of the text stays as it was written.
pub fn screen(text: &str) -> Cow<'_, str> {
    let mut text = private::strip(text);
    // A colour code or an invisible character can stand inside a tag.
    if let Cow::Owned(shown) = printable(&text)
        && let Cow::Owned(stripped) = private::strip(&shown)
    {
        text = Cow::Owned(stripped);
    }
    for _ in 0..MAX_PASSES {
        let mut secrets = secrets_in(&text);
        if let Some(plain) = Plain::of(&text) {
            secrets.extend(secrets_in(&plain.text).into_iter().map(|secret| plain.written(secret)));
        }
        if secrets.is_empty() {
            break;
        }
        text = Cow::Owned(redact(&text, secrets));
    }
    text
}

fn secrets_in(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for find in [tokens::find, userinfo::find, command_line::find, labelled::find, encoded::find] {
        find(text, &mut secrets);
    }
    secrets
}

/// Overlapping and adjacent byte ranges become one marker.
fn redact(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let mut screened = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        if secret.start > copied || screened.is_empty() {
            screened.push_str(&text[copied..secret.start]);
            screened.push_str(REDACTED);
        }
        copied = copied.max(secret.end);
    }
    screened + &text[copied..]
}

/// The length in bytes of the prefix of `text` whose characters all satisfy `belongs`.
fn run_len(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

/// The maximal runs of ASCII bytes that satisfy `belongs`.
fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|&b| belongs(b))?;
        end = start + bytes[start..].iter().take_while(|&&b| belongs(b)).count();
        Some(start..end)
    })
}

/// Where `part`, a slice of `text`, starts.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The bytes of `text` that `part`, a slice of it, takes up.
fn span(text: &str, part: &str) -> Range<usize> {
    offset(text, part)..offset(text, part) + part.len()
}

/// At most the last `max_bytes` of `text`.
fn tail(text: &str, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..]
}

/// At most the first `max_bytes` of `text`.
fn head(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// Whether `word` is in a space-separated `list`, in any ASCII case.
fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}

/// Whether screening `text` cuts something that was marked as private.
pub fn has_private_span(text: &str) -> bool {
    text.to_ascii_lowercase().contains("<private>")
}
