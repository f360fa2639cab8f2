//! The vocabulary of rules, as data.
//!
//! Invariant: a phrase is lower case and has one meaning across all languages. Phrases are separated by `|`, and one
//! that ends in `*` takes any ending. A row lists English, then Chinese, Vietnamese, Japanese and Korean, then the
//! other European languages. Make a phrase filler (no roles) only if leaving it out could never widen a ban.

mod grammar;
mod moods;
mod things;
mod verbs;

use super::lexicon::Meaning;

type Table = &'static [(Meaning, &'static [&'static str])];

pub(super) const TABLES: [Table; 4] = [moods::TABLE, verbs::TABLE, grammar::TABLE, things::TABLE];
