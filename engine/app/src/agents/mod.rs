//! Each coding agent's payloads, settings and transcripts. It knows no store.
//!
//! What is true of one client lies in `clients`. The other modules hold what all of them share.

pub mod client;
pub mod clients;
pub mod dialect;
pub mod machine;
pub mod payload;
pub mod setup;
pub mod tools;
pub mod transcript;
