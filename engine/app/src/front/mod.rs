//! The ways in. Each parses a request, calls an operation, and renders its outcome.

pub mod cli;
pub mod console;
pub mod embedded;
mod hints;
mod history;
pub mod hook;
pub mod mcp;
pub mod ui;
