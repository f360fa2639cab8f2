//! The text form of a check.
//!
//! Invariant: logs keep this text for good, so a form may be added but never changed. Parsing what was printed gives
//! the same check.

use std::borrow::Cow;
use std::fmt;
use std::mem::take;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::braces::MAX_PATTERNS;
use super::{Check, Clause, parts};
use crate::calls::listed;

const MAX_BYTES: usize = 4096;
/// After these, a backslash in quotes is the pattern's own.
const PATTERN_KEYWORDS: &str =
    "ban-pattern unless-pattern file-name branch-name commit-subject commit-message ban-commit-pattern";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CheckError {
    #[error(
        "`{0}` is not a check; write one or more of these, joined by `; `:
  ban git push --force
  ban npm, use pnpm
  require tsc --noEmit
  ban-pipe curl, into sh
  protect prod/**  (or only ban-edit, ban-delete, ban-read)
  ban-in-commit Co-Authored-By
  ban-in-edit console.log, in src/**
  ban-import lodash
  ban-pattern \"REGEX\"  (or commit-subject, commit-message, branch-name, file-name)
  run pnpm test, before commit  (one command to a clause; or before push, pr, done)
  ban git commit, on-branch main  (or unless-asked, except, in-folder)
A glob may have *, **, ? and paired braces with no space in them, as in *.{{ts,tsx}}, for up to {MAX_PATTERNS} patterns"
    )]
    Unknown(String),
    #[error("the check has an unclosed quote; close it, or write \\\" inside quotes for the character itself")]
    UnclosedQuote,
    #[error("the check is longer than {MAX_BYTES} bytes; split it between several rules")]
    TooLong,
    #[error(
        "`{pattern}` is no usable pattern: {cause}. Patterns have no look-around, backreferences or \\p classes; \
         to leave something out, use `unless-pattern`, `except` or a second clause"
    )]
    Pattern { pattern: String, cause: String },
}

/// The words between two commas.
pub(super) type Part = Vec<String>;

impl FromStr for Check {
    type Err = CheckError;

    fn from_str(text: &str) -> Result<Self, CheckError> {
        if text.len() > MAX_BYTES {
            return Err(CheckError::TooLong);
        }
        let check = Self(split(text)?.iter().map(|it| parts::clause(it)).collect::<Result<_, _>>()?);
        // Printing may add quotes, and what is printed must parse again.
        if check.to_string().len() > MAX_BYTES { Err(CheckError::TooLong) } else { Ok(check) }
    }
}

fn split(text: &str) -> Result<Vec<Vec<Part>>, CheckError> {
    let mut clauses = Vec::new();
    let mut parts = Vec::new();
    let mut words: Part = Vec::new();
    let mut word: Option<String> = None;
    let mut chars = text.trim_end().trim_end_matches(';').chars().chain([';']).peekable();
    while let Some(next) = chars.next() {
        // A comma inside a word, as in `--features a,b`, belongs to it.
        let ends_part = next == ';' || next == ',' && chars.peek().is_some_and(|c| c.is_whitespace());
        if ends_part || next.is_whitespace() {
            words.extend(word.take());
            parts.extend(ends_part.then(|| take(&mut words)));
            clauses.extend((next == ';').then(|| take(&mut parts)));
        } else if next == '"' || next == '\'' && word.is_none() {
            let is_pattern = words.first().is_some_and(|keyword| listed(PATTERN_KEYWORDS, keyword));
            let word = word.get_or_insert_default();
            loop {
                match chars.next().ok_or(CheckError::UnclosedQuote)? {
                    quote if quote == next => break,
                    '\\' if is_pattern && chars.peek() != Some(&'"') => {
                        word.push('\\');
                        word.extend(chars.next());
                    }
                    '\\' => word.push(chars.next_if(|c| matches!(c, '"' | '\\')).unwrap_or('\\')),
                    other => word.push(other),
                }
            }
        } else {
            word.get_or_insert_default().push(next);
        }
    }
    Ok(clauses)
}

pub(super) fn quote(word: &str) -> Cow<'_, str> {
    if word.is_empty() || word.contains(|c: char| c.is_whitespace() || "\"',;".contains(c)) {
        format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"")).into()
    } else {
        word.into()
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Clause::to_string).collect::<Vec<_>>().join("; "))
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Check {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
