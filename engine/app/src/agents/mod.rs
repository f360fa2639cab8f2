//! Each coding agent's payloads, settings and transcripts. It knows no store.

pub mod dialect;
pub mod payload;
pub mod setup;
pub mod tools;
pub mod transcript;
