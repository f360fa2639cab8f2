//! Reads what a person typed: which words are theirs, and whether they correct, wish or only chat.

mod chatter;
mod correction;
mod cues;
mod gist;
mod passage;
mod pattern;
mod prose;
mod reach;
mod recap;
mod typed;
mod utterance;

pub use chatter::is_chatter;
pub use correction::{Caught, Setting, Sort};
pub use gist::{TITLE_BYTES, deed_in, excerpt, headline};
pub use passage::{Passage, Side, Sought};
pub use prose::document_title;
pub use reach::is_for_every_project;
pub use recap::recap_date;
pub use typed::typed_text;
pub use typed::{REMINDER_OPENING, is_bare_command};
pub use utterance::{Utterance, ends_in_question};
