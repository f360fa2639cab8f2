//! What a tool call does: the programs it runs, the files it touches and the text it adds.
//!
//! Invariant: only what the call's own text shows is reported. Nothing is executed or looked up, a command that is
//! merely mentioned is not a command that runs, and input too large or too odd to understand has no effects.

mod activity;
mod budget;
mod effects;
mod files;
mod invocation;
mod patch;
mod place;
mod programs;
mod script;
#[cfg(test)]
mod tests;
mod words;
mod wrappers;

use serde::{Deserialize, Serialize};

pub use self::activity::Activity;
pub use self::effects::Effects;
pub use self::effects::{Change, Key, Run};
pub use self::invocation::Invocation;
pub use self::patch::from_patch;
pub use self::place::Place;
pub use self::programs::{family, has_subcommands, is_shell, listed};
pub use self::wrappers::launched;

/// One tool call, in terms common to every client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    Shell { command: String },
    Edit { path: String, added: String, removed: String },
    Delete { path: String },
    Read { path: String },
}
