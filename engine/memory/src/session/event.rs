//! What happens in a session, whichever client it ran in.
//!
//! Invariant: text enters an event only through `scrub`, so a journal holds no secret and nothing large.

use sayonce_text::calls::{Action, Activity, Effects, Place};
use sayonce_text::words::{lines_beyond, shorten};
use sayonce_text::{output, prompts, redact, source};
use serde::{Deserialize, Serialize};

use super::ask::Ask;
use crate::record::id::Id;
use crate::record::time::Time;
use crate::record::usage::Via;
use crate::store::Store;

const PROMPT_BYTES: usize = 6000;
const REPLY_BYTES: usize = 8000;
const COMMAND_BYTES: usize = 4000;
const EDIT_BYTES: usize = 1500;
/// Errors stand at the start or the end of an output.
const OUTPUT_END_BYTES: usize = 32 * 1024;
const MAX_SYMBOLS: usize = 6;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub at: Time,
    #[serde(flatten)]
    pub what: Happening,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Happening {
    /// Where the turn that goes on, or comes next, takes place.
    Venue(Venue),
    /// What the user typed.
    Prompt {
        text: String,
    },
    /// What the user typed when they rejected a tool call.
    Feedback {
        text: String,
        call: String,
    },
    /// The user ran a slash command, whose words no hook is told.
    Invoked,
    Did(Step),
    /// A read or a listing. It is noted only while some check needs to know of those.
    Looked(Step),
    /// What a write of a whole file is about to change. Once it has run, the old content is gone.
    Overwriting {
        edit: Action,
    },
    /// The agent's latest words, which may turn out to be its reply.
    Remark {
        text: String,
    },
    /// The agent's last words in a turn.
    Reply {
        text: String,
        /// It ended on a question, which `text` may have lost.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        asks: bool,
    },
    Shown {
        showing: Id,
        memory: Id,
        via: Via,
        bytes: u32,
    },
    /// The guard stopped a call. `call` stands for its exact arguments.
    Stopped {
        memory: Id,
        call: Id,
        evidence: String,
    },
    /// The user had to say again what this memory says.
    Repeated {
        memory: Id,
    },
    Learned {
        memory: Id,
    },
    Asked(Ask),
    /// The agent stored `memory` for the ask whose words have this id.
    Answered {
        memory: Id,
        words: Id,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Venue {
    pub client: String,
    /// The client's own id for the session.
    pub session: String,
    pub branch: Option<String>,
}

/// A tool call that ran.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub action: Action,
    pub root: String,
    pub cwd: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// Nothing tells whether it passed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_untold: bool,
    /// What an edit defines, taken before it was shortened.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<String>,
    /// The hash of the commit that it made, if git printed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub line: String,
    /// Empty when the output holds no telling error.
    pub signature: String,
}

/// How a tool call ended.
#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    Passed,
    /// It passed, and made the commit with this hash.
    Committed(String),
    Failed(Failure),
    /// The exit code is another program's, and the output does not tell.
    Untold,
}

/// Screens more than is kept, so that no secret is cut in half and missed.
pub fn scrub(text: &str, max_bytes: usize) -> String {
    let generous = &text[..text.floor_char_boundary(max_bytes + 8 * 1024)];
    shorten(redact::screen(generous).trim(), max_bytes).into_owned()
}

fn ends_of(output: &str) -> String {
    let head = output.floor_char_boundary(OUTPUT_END_BYTES);
    let tail = output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_END_BYTES)).max(head);
    if head == tail { output.to_owned() } else { format!("{}\n{}", &output[..head], &output[tail..]) }
}

/// Only the lines that differ are kept, or one that an edit left alone could look added once its sides are shortened.
fn journalled_edit(path: &str, added: &str, removed: &str) -> Action {
    // Screened first, since a secret may be known only by the line before it.
    let added = scrub(added, OUTPUT_END_BYTES);
    let removed = scrub(removed, OUTPUT_END_BYTES);
    Action::Edit {
        path: scrub(path, 1000),
        added: shorten(&lines_beyond(&added, &removed), EDIT_BYTES).into_owned(),
        removed: shorten(&lines_beyond(&removed, &added), EDIT_BYTES).into_owned(),
    }
}

impl Failure {
    fn of(output: &str) -> Self {
        let signature = output::error_signature(&redact::screen(&ends_of(output)));
        signature.map_or_else(Self::default, |it| Self { line: it.line, signature: it.key })
    }
}

impl Ending {
    /// `has_failed` is what the client says of the whole call.
    pub fn of(effects: &Effects, output: &str, has_failed: bool) -> Self {
        // The client did not run the command at all.
        if output.starts_with("<tool_use_error>") {
            return Self::Untold;
        }
        // `pytest | grep FAILED` fails when the tests pass.
        let is_run = || matches!(effects.activity(), Activity::Test | Activity::Build);
        let goes_by_output = effects.hides_exit_code() && (!has_failed || is_run());
        match if goes_by_output { output::tells_of_passing(&ends_of(output)) } else { Some(!has_failed) } {
            Some(true) if effects.commit_message().is_some() => {
                output::commit_hash(output).map_or(Self::Passed, |hash| Self::Committed(hash.to_owned()))
            }
            Some(true) => Self::Passed,
            Some(false) => Self::Failed(Failure::of(output)),
            None => Self::Untold,
        }
    }
}

impl Happening {
    pub fn venue(store: &Store, client: &str, session: &str) -> Self {
        let branch = store.workspace.as_deref().and_then(|it| it.branch()).map(|name| scrub(&name, 200));
        Self::Venue(Venue { client: client.to_owned(), session: scrub(session, 200), branch })
    }

    pub fn prompt(typed: &str) -> Self {
        Self::Prompt { text: scrub(typed, PROMPT_BYTES) }
    }

    pub fn remark(text: &str) -> Self {
        Self::Remark { text: scrub(text, REPLY_BYTES) }
    }

    pub fn reply(text: &str) -> Self {
        let own_words = prompts::typed_text(text).unwrap_or_default();
        Self::Reply { text: scrub(&own_words, REPLY_BYTES), asks: prompts::ends_in_question(&own_words) }
    }

    /// `call` says in a few words what was rejected.
    pub fn feedback(text: &str, call: &str) -> Self {
        Self::Feedback { text: scrub(text, PROMPT_BYTES), call: scrub(call, 200) }
    }

    pub fn overwriting(path: &str, new: &str, old: &str) -> Self {
        Self::Overwriting { edit: journalled_edit(path, new, old) }
    }

    pub fn looked(action: &Action, place: &Place) -> Option<Self> {
        let action = match action {
            Action::Shell { command } => Action::Shell { command: scrub(command, COMMAND_BYTES) },
            Action::Read { path } => Action::Read { path: scrub(path, 1000) },
            Action::Edit { .. } | Action::Delete { .. } => return None,
        };
        Some(Self::Looked(Step {
            action,
            root: place.root.to_owned(),
            cwd: place.cwd.to_owned(),
            failure: None,
            is_untold: false,
            symbols: Vec::new(),
            commit: None,
        }))
    }

    /// `None` for reads and listings, which teach nothing.
    pub fn did(action: &Action, effects: &Effects, place: &Place, ending: Ending) -> Option<Self> {
        let relative = |path: &str| scrub(&place.relative(path), 1000);
        let mut symbols = Vec::new();
        let action = match action {
            _ if effects.activity() == Activity::Looking => return None,
            Action::Read { .. } => return None,
            Action::Shell { command } => Action::Shell { command: scrub(command, COMMAND_BYTES) },
            Action::Delete { path } => Action::Delete { path: relative(path) },
            Action::Edit { path, added, removed } => {
                symbols = source::defined_symbols(&scrub(added, OUTPUT_END_BYTES));
                symbols.truncate(MAX_SYMBOLS);
                journalled_edit(&place.relative(path), added, removed)
            }
        };
        let cwd = if matches!(action, Action::Shell { .. }) { place.cwd } else { place.root };
        let is_untold = ending == Ending::Untold;
        let commit = if let Ending::Committed(hash) = &ending { Some(hash.clone()) } else { None };
        let failure = if let Ending::Failed(failure) = ending { Some(failure) } else { None };
        Some(Self::Did(Step {
            action,
            root: place.root.to_owned(),
            cwd: cwd.to_owned(),
            failure,
            is_untold,
            symbols,
            commit,
        }))
    }
}

impl Step {
    pub fn effects(&self) -> Effects {
        Effects::of(&self.action, &Place { root: &self.root, cwd: &self.cwd })
    }
}
