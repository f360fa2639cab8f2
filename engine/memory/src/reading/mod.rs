//! Reads prompts, command output and source text, with tables and no model.
//!
//! Invariant: every function is pure, accepts any text and does work linear in its length.

mod canonical;
mod chatter;
mod contradiction;
mod correction;
mod cues;
mod error_key;
mod failure;
mod fingerprint;
mod nesting;
mod pattern;
mod point;
mod polarity;
mod prose;
mod symbols;
mod topic;
mod typed;
mod utterance;
mod words;

pub use canonical::canonical;
pub use chatter::is_chatter;
pub use contradiction::contradicts;
pub use correction::{Caught, Setting, Sort};
pub use failure::{Signature, error_signature, looks_failed, tells_of_passing};
pub use fingerprint::fingerprint;
pub(crate) use nesting::nesting;
pub use point::{Likeness, is_akin, is_faithful, likeness};
pub use polarity::wanted_and_unwanted;
pub use prose::document_title;
pub use symbols::{defined_symbols, has_symbol, named_symbols};
pub use topic::Topic;
pub use typed::typed_text;
pub use utterance::{Utterance, ends_in_question};
pub(crate) use words::is_unspaced;
