//! What goes into and comes out of the library. The JSON of each is the same as the executable's.

use serde::{Deserialize, Serialize};

use crate::record::content::{Kind, Origin, Scope};
use crate::store::inject::Budget;
use crate::store::recall::Caveats;

const DEFAULT_RESULTS: usize = 10;

/// A stored memory.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Memory {
    /// Twelve letters and digits, kept through edits.
    pub id: String,
    /// What it holds, which decides when it reaches the agent.
    pub kind: Kind,
    /// What it says.
    pub text: String,
    /// When it was said, in RFC 3339.
    pub time: String,
    /// Where it applies.
    pub scope: Scope,
    /// Who it came from.
    pub origin: Origin,
    /// Why it is so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The files that it is about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// The piece of work or conversation that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub episode: Option<String>,
    /// Its id where it was imported from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_id: Option<String>,
    /// Reasons to read it with care, in words: it seems outdated, or its file has changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
    /// A file or symbol that it is about has changed or is gone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
}

impl Memory {
    pub(super) fn of(memory: &crate::record::memory::Memory, caveats: &Caveats) -> Self {
        Self {
            id: memory.id.to_string(),
            kind: memory.kind,
            text: memory.text.clone(),
            time: memory.time.to_string(),
            scope: memory.scope,
            origin: memory.origin,
            reason: memory.reason.clone(),
            files: memory.files.clone(),
            episode: memory.episode.clone(),
            source_id: memory.source_id.clone(),
            caveats: caveats.phrases(),
            stale: caveats.is_stale(),
        }
    }
}

/// A memory that matches a query.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Found {
    /// In JSON, its fields stand beside `score`.
    #[serde(flatten)]
    pub memory: Memory,
    /// Higher is better. Scores compare only within one answer.
    pub score: f32,
}

/// What to put before an agent along with a prompt.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Context {
    /// One delimited block that stored text cannot close or forge. Empty if nothing bears on the prompt.
    pub text: String,
    /// The memories in the block.
    pub memories: Vec<Memory>,
}

/// Something to remember. Make one from its text, and then set the fields that you need.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Note {
    /// The words to remember: at most 64 KiB.
    pub text: String,
    /// By default that of the memory that it replaces, or else a fact.
    pub kind: Option<Kind>,
    /// Why it is so.
    pub reason: Option<String>,
    /// The files that it is about, relative to the project's root.
    pub files: Vec<String>,
    /// The id of a memory that this one retires.
    pub replaces: Option<String>,
    /// By default that of the memory that it replaces, or else the project.
    pub scope: Option<Scope>,
    /// The user by default. Say [`Origin::Agent`] for what a model wrote.
    pub origin: Origin,
}

/// A search. Make one from its text, and then set the fields that you need.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Query {
    /// Plain words, with no query syntax: at most 1 MiB.
    pub text: String,
    /// The most results to return; ten by default.
    pub limit: usize,
    /// Only these kinds; every kind if empty.
    pub kinds: Vec<Kind>,
    /// Only this scope.
    pub scope: Option<Scope>,
}

impl Default for Query {
    fn default() -> Self {
        Self { text: String::new(), limit: DEFAULT_RESULTS, kinds: Vec::new(), scope: None }
    }
}

/// What the user typed. Make one from its text, and then set the fields that you need.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Prompt {
    /// At most 1 MiB.
    pub text: String,
    /// The ids of memories that the agent has in its context already. They are left out.
    pub seen: Vec<String>,
    /// The size of the block at most; 1,500 bytes by default.
    pub max_bytes: usize,
    /// The most memories in the block; three by default.
    pub max_memories: usize,
}

impl Default for Prompt {
    fn default() -> Self {
        let Budget { prompt_bytes: max_bytes, prompt_memories: max_memories, .. } = Budget::default();
        Self { text: String::new(), seen: Vec::new(), max_bytes, max_memories }
    }
}

/// Which memories to list. The default is all of them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Listing {
    /// Only this many, the newest.
    pub limit: Option<usize>,
    /// Only these kinds; every kind if empty.
    pub kinds: Vec<Kind>,
    /// Only this scope.
    pub scope: Option<Scope>,
    /// Only those about this file, relative to the project's root.
    pub file: Option<String>,
}

macro_rules! from_text {
    ($($record:ident),+) => {$(
        impl From<String> for $record {
            fn from(text: String) -> Self {
                Self { text, ..Self::default() }
            }
        }

        impl From<&str> for $record {
            fn from(text: &str) -> Self {
                text.to_owned().into()
            }
        }
    )+};
}

from_text!(Note, Query, Prompt);
