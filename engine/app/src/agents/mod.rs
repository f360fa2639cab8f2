//! Each coding agent's payloads, settings and transcripts. It knows no store.

pub mod clients;
pub mod dialect;
pub mod machine;
pub mod payload;
pub mod settings;
pub mod setup;
pub mod tools;
pub mod transcript;
