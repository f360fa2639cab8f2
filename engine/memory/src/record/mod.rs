//! What is stored: memories, the lines of the log, and how those fold into the present. It knows no files.

pub mod content;
pub mod error;
pub mod examples;
pub mod fold;
pub mod id;
pub mod line;
pub mod memory;
mod names;
mod seal;
pub mod tier;
pub mod time;
pub mod turn;
pub mod usage;
pub mod vetting;
