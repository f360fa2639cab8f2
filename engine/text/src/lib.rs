//! Pure functions over text, for sayonce's own crates. The interface changes between releases.
//!
//! Invariant: nothing here knows of ids, records or storage. Every function accepts any text.

pub mod calls;
pub mod checks;
pub mod claims;
pub mod decode;
pub mod front_matter;
pub mod output;
pub mod prompts;
pub mod redact;
pub mod source;
pub mod words;
