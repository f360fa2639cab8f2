//! Reads a text without what only disguises it: colour codes, escapes, and the seams of lines and strings.
//!
//! Invariant: this reading is only searched. What is found in it is taken out of the text as it was written.

use std::ops::Range;

use super::printable::{control_sequence_len, unprintable};
use super::{head, run_len};

/// How programs and logs spell the start of a colour code.
const SPELLED_ESCAPES: &[&str] = &["\\u001b[", "\\u001B[", "\\x1b[", "\\x1B[", "\\033[", "\\e[", "^[[", "␛["];
const ENTITIES: &[(&str, char)] =
    &[("&quot;", '"'), ("&#34;", '"'), ("&apos;", '\''), ("&#39;", '\''), ("&#x27;", '\''), ("&amp;", '&')];
/// Enough for JSON that was escaped five times.
const MAX_BACKSLASHES: usize = 32;
const MAX_SEAM_BYTES: usize = 80;

/// A length in bytes, and the character that those bytes stand for, if any.
type Disguise = (usize, Option<char>);

pub(super) struct Plain {
    pub text: String,
    /// The end of each disguise: in `text`, and in what was written.
    ends: Vec<(usize, usize)>,
    /// The start of each, likewise.
    starts: Vec<(usize, usize)>,
}

impl Plain {
    /// `None` if nothing in `written` is disguised.
    pub fn of(written: &str) -> Option<Self> {
        let mut plain = Self { text: String::new(), ends: Vec::new(), starts: Vec::new() };
        let mut copied = 0;
        for (at, first) in written.char_indices() {
            if at < copied || first.is_ascii_alphanumeric() || first == ' ' {
                continue;
            }
            let Some((len, meaning)) = disguise(&written[..at], first, &written[at..]) else { continue };
            plain.text.push_str(&written[copied..at]);
            plain.starts.push((plain.text.len(), at));
            plain.text.extend(meaning);
            copied = at + len;
            plain.ends.push((plain.text.len(), copied));
        }
        if copied == 0 {
            return None;
        }
        plain.text.push_str(&written[copied..]);
        Some(plain)
    }

    /// Where `range` of the plain text was written. Colour codes around it are no part of it.
    pub fn written(&self, range: Range<usize>) -> Range<usize> {
        let shifted = |at: usize, disguises_before: usize| match self.ends[..disguises_before].last() {
            Some((plain, written)) => written + (at - plain),
            None => at,
        };
        let start = shifted(range.start, self.ends.partition_point(|(plain, _)| *plain <= range.start));
        let end = shifted(range.end, self.starts.partition_point(|(plain, _)| *plain < range.end));
        start..end
    }
}

/// The disguise with which `text` starts.
fn disguise(before: &str, first: char, text: &str) -> Option<Disguise> {
    match first {
        '\\' => spelled_colour(text).or_else(|| continuation(before, text)).or_else(|| escaped(text)),
        '^' | '␛' => spelled_colour(text),
        '%' => percent_coded(text),
        '&' => ENTITIES.iter().find(|(name, _)| text.starts_with(name)).map(|(name, sign)| (name.len(), Some(*sign))),
        '"' | '\'' => seam(first, text),
        '\u{a0}' | '\u{202f}' => Some((first.len_utf8(), Some(' '))),
        '\u{ad}' | '\u{200c}'..='\u{200f}' => Some((first.len_utf8(), None)),
        _ => unprintable(text),
    }
}

fn spelled_colour(text: &str) -> Option<Disguise> {
    let code = SPELLED_ESCAPES.iter().find_map(|escape| text.strip_prefix(escape))?;
    Some((text.len() - code.len() + control_sequence_len(code), None))
}

/// A backslash that joins two lines.
fn continuation(before: &str, text: &str) -> Option<Disguise> {
    let below = text.strip_prefix("\\\n").or_else(|| text.strip_prefix("\\\r\n"))?;
    let below = if before.ends_with(['=', ' ']) { below.trim_start_matches([' ', '\t']) } else { below };
    Some((text.len() - below.len(), None))
}

/// `\"`, `\n` or `\u003d`, however often it was escaped again.
fn escaped(text: &str) -> Option<Disguise> {
    let backslashes = run_len(head(text, MAX_BACKSLASHES), |c| c == '\\');
    let rest = &text[backslashes..];
    if let Some(code) = rest.strip_prefix("u00") {
        return coded_sign(code.get(..2)?).map(|sign| (backslashes + 5, Some(sign)));
    }
    match rest.chars().next()? {
        sign @ ('"' | '\'' | '/') => Some((backslashes + 1, Some(sign))),
        'n' => Some((backslashes + 1, Some('\n'))),
        _ => None,
    }
}

/// `%3D`, or `%253D` in a URL inside a URL.
fn percent_coded(text: &str) -> Option<Disguise> {
    let twice = text.strip_prefix("%25").and_then(|rest| coded_sign(rest.get(..2)?));
    twice.map(|sign| (5, Some(sign))).or_else(|| Some((3, Some(coded_sign(text.get(1..3)?)?))))
}

/// Encoders leave letters and digits alone, so a code for one is a coincidence.
fn coded_sign(hex: &str) -> Option<char> {
    let sign = char::from(u8::from_str_radix(hex, 16).ok()?);
    (sign.is_ascii_punctuation() || sign == ' ').then_some(sign)
}

/// The `" + "` between two halves of a string, or the line break alone where a language needs no sign.
fn seam(quote: char, text: &str) -> Option<Disguise> {
    let inside = head(&text[1..], MAX_SEAM_BYTES);
    let gap = &inside[..run_len(inside, |c| c.is_ascii_whitespace() || "+.&|\\".contains(c))];
    let joins = match gap.trim_matches(|c: char| c.is_ascii_whitespace() || c == '\\') {
        "+" => true,
        "." | ".." | "&" | "||" => gap.starts_with(char::is_whitespace),
        "" => gap.contains('\n') && gap.ends_with([' ', '\t']),
        _ => false,
    };
    (joins && inside[gap.len()..].starts_with(quote)).then_some((gap.len() + 2, None))
}
