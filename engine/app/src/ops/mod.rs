//! What a caller can ask for: one function each, from a typed request to a typed outcome. It knows no command line,
//! MCP or HTTP.
//!
//! A front end serves each request inside [`run`]. An operation that changes memories does so inside [`write`].

pub mod change;
pub mod disclosure;
pub mod effect;
pub mod find;
pub mod health;
pub mod preview;
pub mod remember;
pub mod removal;
pub mod replay;
pub mod report;
pub mod review;
pub mod rules;
pub mod selection;
pub mod sessions;
pub mod sharing;
pub mod show;
pub mod status;
pub mod timeline;
pub mod upkeep;
pub mod why;
mod wrapper;

pub use self::wrapper::{Options, run, write, write_in_bulk};
