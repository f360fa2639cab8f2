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
use super::command::{ANY_PROGRAM, Command};
use super::{Check, Clause, Glob, Guarded};

const MAX_BYTES: usize = 4096;
const FILE_KEYWORDS: [(&str, Guarded); 4] = [
    ("protect", Guarded::Changes),
    ("ban-edit", Guarded::Edits),
    ("ban-delete", Guarded::Deletions),
    ("ban-read", Guarded::Reads),
];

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
A glob may have *, **, ? and paired braces with no space in them, as in *.{{ts,tsx}}, for up to {MAX_PATTERNS} patterns"
    )]
    Unknown(String),
    #[error("the check has an unclosed quote; close it, or write \\\" inside quotes for the character itself")]
    UnclosedQuote,
    #[error("the check is longer than {MAX_BYTES} bytes; split it between several rules")]
    TooLong,
}

/// The words between two commas.
type Part = Vec<String>;

impl FromStr for Check {
    type Err = CheckError;

    fn from_str(text: &str) -> Result<Self, CheckError> {
        if text.len() > MAX_BYTES {
            return Err(CheckError::TooLong);
        }
        let read = |parts: &Vec<Part>| {
            clause(parts)
                .ok_or_else(|| CheckError::Unknown(parts.iter().map(|p| p.join(" ")).collect::<Vec<_>>().join(", ")))
        };
        let check = Self(split(text)?.iter().map(read).collect::<Result<_, _>>()?);
        // Printing may add quotes, and what is printed must parse again.
        if check.to_string().len() > MAX_BYTES { Err(CheckError::TooLong) } else { Ok(check) }
    }
}

fn split(text: &str) -> Result<Vec<Vec<Part>>, CheckError> {
    let mut clauses = Vec::new();
    let mut parts = Vec::new();
    let mut words = Vec::new();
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
            let word = word.get_or_insert_default();
            loop {
                match chars.next().ok_or(CheckError::UnclosedQuote)? {
                    quote if quote == next => break,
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

fn clause(parts: &[Part]) -> Option<Clause> {
    let parts = parts.iter().map(|part| part.split_first().map(|(keyword, words)| (keyword.as_str(), words)));
    let text = |words: &[String]| Some(words.join(" ")).filter(|text| !text.trim().is_empty());
    let glob = |words: &[String]| if let [pattern] = words { Glob::new(pattern) } else { None };
    Some(match parts.collect::<Option<Vec<_>>>()?.as_slice() {
        [("ban", words), others @ ..] => {
            if others.iter().any(|(keyword, _)| *keyword != "use") {
                return None;
            }
            let others = others.iter().map(|(_, words)| Command::new(words.to_vec()));
            Clause::Ban { command: Command::new(words.to_vec())?, instead: others.collect::<Option<_>>()? }
        }
        [("require", words)] => Clause::Require(
            Command::new(words.to_vec()).filter(|c| c.call.program != ANY_PROGRAM && !c.call.flags.is_empty())?,
        ),
        [("ban-pipe", from), ("into", into)] => {
            Clause::BanPipe { from: Command::new(from.to_vec())?, into: Command::new(into.to_vec())? }
        }
        [("ban-import", words @ [_])] => Clause::BanImport(text(words)?),
        [("ban-in-commit", words)] => Clause::BanInCommit(text(words)?),
        [("ban-in-edit", words)] => Clause::BanInEdit { text: text(words)?, within: None },
        [("ban-in-edit", words), ("in", within)] => {
            Clause::BanInEdit { text: text(words)?, within: Some(glob(within)?) }
        }
        [(keyword, words)] => Clause::Files(FILE_KEYWORDS.iter().find(|row| row.0 == *keyword)?.1, glob(words)?),
        _ => return None,
    })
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

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ban { command, instead } => {
                write!(f, "ban {command}")?;
                instead.iter().try_for_each(|other| write!(f, ", use {other}"))
            }
            Self::Require(command) => write!(f, "require {command}"),
            Self::BanPipe { from, into } => write!(f, "ban-pipe {from}, into {into}"),
            Self::BanImport(package) => write!(f, "ban-import {}", quote(package)),
            Self::Files(guarded, glob) => {
                let keyword = FILE_KEYWORDS.iter().find(|row| row.1 == *guarded).ok_or(fmt::Error)?.0;
                write!(f, "{keyword} {}", quote(&glob.to_string()))
            }
            Self::BanInCommit(text) => write!(f, "ban-in-commit {}", quote(text)),
            Self::BanInEdit { text, within } => {
                write!(f, "ban-in-edit {}", quote(text))?;
                within.iter().try_for_each(|glob| write!(f, ", in {}", quote(&glob.to_string())))
            }
        }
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
