//! Finds secrets in base64: the `name:password` of HTTP's Basic scheme, and any text that would be redacted if plain.
//!
//! Invariant: decoding shortens a text by a quarter, so searching it again keeps the work linear.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{run_len, runs, secrets_in, shape};

const SCHEME: &str = "basic ";
const MIN_PAIR_BYTES: usize = 6;
const MIN_TEXT_BYTES: usize = 16;

pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    for run in runs(text, |b| b.is_ascii_alphanumeric() || b"+/".contains(&b)) {
        let before = &text.as_bytes()[run.start.saturating_sub(SCHEME.len())..run.start];
        let is_basic = before.eq_ignore_ascii_case(SCHEME.as_bytes());
        if run.len() < if is_basic { MIN_PAIR_BYTES } else { MIN_TEXT_BYTES } {
            continue;
        }
        let Some(plain) = decoded(&text[run.clone()]) else { continue };
        if (is_basic && is_name_and_password(&plain)) || !secrets_in(&plain).is_empty() {
            secrets.push(run.start..run.end + run_len(&text[run.end..], |c| c == '='));
        }
    }
}

fn decoded(base64: &str) -> Option<String> {
    String::from_utf8(STANDARD_NO_PAD.decode(base64).ok()?).ok()
}

fn is_name_and_password(pair: &str) -> bool {
    pair.split_once(':').is_some_and(|(name, password)| !shape::is_placeholder(password) || shape::looks_random(name))
}
