//! Finds copies of memories' own words in other text.
//!
//! Invariant: only a memory's text and the user's words behind it are looked for. Titles, reasons, tasks and facts are
//! shared by memories that have nothing else in common.

use std::collections::{BTreeMap, BTreeSet};

use sayonce_text::words::{is_unspaced, one_line};
use serde_json::Value;

use crate::record::content::Content;

/// Shorter than this, any text turns up in others by chance.
const MIN_BYTES: usize = 12;
/// So does one or two ordinary words, up to this length.
const ALWAYS_TELLING_BYTES: usize = 24;
/// Scratch holds shortened copies. This much before the ellipsis tells what was cut.
const MIN_CUT_BYTES: usize = 32;

#[derive(Default)]
pub struct Wordings {
    /// By their first bytes, each with the positions of the revisions that have it.
    telling: BTreeMap<Vec<u8>, BTreeMap<String, Vec<usize>>>,
    short: BTreeSet<String>,
}

/// As it would stand inside a sentence.
fn plain(text: &str) -> String {
    one_line(text).trim_end_matches('.').to_owned()
}

fn is_telling(text: &str) -> bool {
    let spaced = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).count();
    let words = spaced + text.chars().filter(|&c| is_unspaced(c)).count();
    let is_unusual = words > 2 || text.contains(|c: char| c.is_ascii_digit());
    text.len() >= ALWAYS_TELLING_BYTES || (text.len() >= MIN_BYTES && is_unusual)
}

fn is_inside_word(text: &[u8], at: usize) -> bool {
    at > 0 && text[at - 1].is_ascii_alphanumeric() && text.get(at).is_some_and(u8::is_ascii_alphanumeric)
}

/// Whether `text` begins with all of `wording`, or with a copy that was cut short.
fn begins_with(text: &[u8], wording: &str) -> bool {
    let shared = text.iter().zip(wording.as_bytes()).take_while(|(a, b)| a == b).count();
    if shared == wording.len() {
        return !is_inside_word(text, shared);
    }
    let cut = wording.floor_char_boundary(shared);
    cut >= MIN_CUT_BYTES && text[cut..].starts_with("…".as_bytes())
}

impl Wordings {
    pub fn of(revisions: &[Content]) -> Self {
        let mut wordings = Self::default();
        for (at, revision) in revisions.iter().enumerate() {
            // A bare verdict has its task for a text.
            if revision.task.as_ref() != Some(&revision.text) {
                wordings.add(&revision.text, at);
            }
            // A turn's request is as much its own as the reply, unless it is anybody's "go on".
            if let Some(request) = revision.task.as_ref().filter(|it| revision.is_turn() && is_telling(&plain(it))) {
                wordings.add(request, at);
            }
            if let Some(proposal) = &revision.proposal {
                wordings.add(&proposal.text, at);
            }
            // A quote such as "no" is anybody's.
            if let Some(quote) = revision.quote.as_ref().filter(|quote| is_telling(&plain(quote))) {
                wordings.add(quote, at);
            }
        }
        wordings
    }

    fn add(&mut self, text: &str, revision: usize) {
        let text = plain(text);
        if is_telling(&text) {
            let start = text.as_bytes()[..MIN_BYTES].to_vec();
            self.telling.entry(start).or_default().entry(text).or_default().push(revision);
        } else if !text.is_empty() {
            self.short.insert(text);
        }
    }

    pub fn has_short_text(&self) -> bool {
        !self.short.is_empty()
    }

    /// The positions of the revisions that `text` quotes. Its spaces must be single.
    pub fn quoted_in(&self, text: &str) -> Vec<usize> {
        let text = text.as_bytes();
        let mut quoted = Vec::new();
        for (at, start) in text.windows(MIN_BYTES).enumerate().filter(|(at, _)| !is_inside_word(text, *at)) {
            for (wording, revisions) in self.telling.get(start).into_iter().flatten() {
                if begins_with(&text[at..], wording) {
                    quoted.extend(revisions);
                }
            }
        }
        quoted
    }

    pub fn is_quoted_in(&self, text: &str) -> bool {
        !self.quoted_in(text).is_empty()
    }

    /// Whether all that was said in a journal's `line` is one of the short texts.
    pub fn is_all_of(&self, line: &[u8]) -> bool {
        if self.short.is_empty() {
            return false;
        }
        let event: Value = serde_json::from_slice(line).unwrap_or_default();
        ["text", "words"].iter().filter_map(|key| event[key].as_str()).any(|said| self.short.contains(&plain(said)))
    }
}

/// The texts in a line of JSON, one a line, without their keys and escapes. A broken line is taken as it is.
pub fn words_in(line: &[u8]) -> String {
    fn texts(value: &Value) -> Vec<String> {
        match value {
            Value::Array(items) => items.iter().flat_map(texts).collect(),
            Value::Object(fields) => fields.values().flat_map(texts).collect(),
            other => Vec::from_iter(other.as_str().map(one_line)),
        }
    }
    match serde_json::from_slice(line) {
        Ok(value) => texts(&value).join("\n"),
        Err(_) => one_line(&String::from_utf8_lossy(line).replace("\\n", " ").replace("\\\"", "\"")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_whole_or_visibly_cut() {
        let long = "The nightly export to the partner's bucket starts at two";
        for (text, quoting, unrelated) in [
            ("The admin port is 80.", "\"The admin\\nport is 80\", I said", "The admin port is 8080"),
            (
                long,
                "The nightly export to the partner's bucket…",
                "The nightly export to the partner's bucket starts late",
            ),
            ("报价缓存在内存", "记住报价缓存在内存里", "报价缓存在磁盘"),
            ("tok-93hf7sk2", "echo tok-93hf7sk2 | login", "stok-93hf7sk2"),
        ] {
            let wordings = Wordings::of(&[Content { text: text.into(), ..Content::default() }]);
            let holds = |said: &str| {
                let line = serde_json::json!({ "text": said.replace("\\n", "\n") }).to_string();
                wordings.is_quoted_in(&words_in(line.as_bytes()))
            };
            assert!(holds(quoting) && !holds(unrelated), "{text}");
        }
    }

    #[test]
    fn a_short_text_matches_only_what_says_nothing_else() {
        for text in ["test", "prompt", "authentication", "failing tests"] {
            let wordings = Wordings::of(&[Content { text: text.into(), ..Content::default() }]);
            let line = |said: &str| serde_json::json!({ "event": "prompt", "text": said }).to_string();
            let unrelated = line(&format!("Look at the {text} today"));
            assert!(wordings.is_all_of(line(text).as_bytes()));
            assert!(!wordings.is_all_of(unrelated.as_bytes()) && !wordings.is_quoted_in(&unrelated));
        }
    }
}
