//! One module for each command: its arguments, and how its result is shown.

pub mod cleanup;
pub mod config;
pub mod doctor;
pub mod edit;
pub mod export;
pub mod forget;
pub mod import;
pub mod index;
pub mod list;
pub mod model;
pub mod preview;
pub mod project;
pub mod recall;
pub mod remember;
pub mod report;
pub mod restore;
pub mod review;
pub mod setup;
pub mod share;
pub mod show;
pub mod summarize;
pub mod sync;
pub mod timeline;
pub mod trust;
pub mod ui;
pub mod why;
