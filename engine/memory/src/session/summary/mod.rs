//! Has an LLM rewrite an episode: what it is told, and what is kept of its reply. The caller makes the call.
//!
//! Invariant: what an LLM writes is the agent's. It stops no tool call, changes nothing that somebody else wrote or
//! vouched for, and revives nothing.

mod keep;
mod reply;
mod story;

pub use self::keep::Kept;
pub use self::reply::{INSTRUCTIONS, Summary};
pub use self::story::Story;
