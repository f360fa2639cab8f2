//! What a turn of history holds beyond an ordinary memory.
//!
//! A turn is an episode whose `task` is what the user asked, and whose `text` is what the agent concluded. Without a
//! reply, the text is the request. Its `episode` is its session's key, so a search weighs the turns around it.

use serde::{Deserialize, Serialize};

use super::content::Content;
use super::time::Time;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnDetails {
    pub client: String,
    /// The client's own id for the session.
    pub session: String,
    pub began: Time,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<Commit>,
    /// It was read from a transcript, whose clock differs a little from a hook's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_imported: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Commit {
    /// As short as git printed it, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    pub subject: String,
}

impl Content {
    pub fn is_turn(&self) -> bool {
        self.turn.is_some()
    }

    /// What the agent concluded in a turn, unless it was interrupted or ended without words.
    pub fn reply(&self) -> Option<&str> {
        Some(self.text.as_str()).filter(|text| self.task.as_deref() != Some(text))
    }

    pub fn commits(&self) -> &[Commit] {
        self.turn.as_ref().map_or(&[], |turn| &turn.commits)
    }
}
