//! What a transcript tells, in terms common to all clients, and what a hook would have made of it.

use sayonce_memory::record::id::Id;
use sayonce_memory::record::time::Time;
use sayonce_memory::session::event::{Ending, Happening};
use sayonce_memory::store::recall::MAX_QUERY_BYTES;
use sayonce_text::calls::{Action, Effects, Place};
use sayonce_text::prompts;
use serde_json::Value;

pub struct Moment {
    pub at: Time,
    pub what: What,
}

pub enum What {
    /// Text in the user's name. `record` is the client's id for it.
    Prompt {
        record: String,
        text: String,
    },
    /// The user rejected a call with these words.
    Feedback {
        record: String,
        text: String,
        tool: String,
        actions: Vec<Action>,
    },
    /// A call ran. `has_failed` is what the client says of it.
    Call {
        actions: Vec<Action>,
        folder: Option<String>,
        output: String,
        has_failed: bool,
    },
    Reply(String),
    Branch(String),
    /// Until the next prompt, the records are another session's.
    Copy,
}

pub fn time_of(record: &Value) -> Time {
    ["timestamp", "startTime"].iter().find_map(|name| record[name].as_str()?.parse().ok()).unwrap_or_default()
}

pub fn text_at(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The words in a message's content, which is a string or a list of parts.
pub fn words(content: &Value) -> String {
    let parts = content.as_array().into_iter().flatten().filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts).collect::<Vec<_>>().join("\n")
}

/// A tool call in a few words.
pub fn describe(tool_name: &str, actions: &[Action], place: &Place) -> String {
    match actions.first() {
        Some(Action::Shell { command }) => command.clone(),
        Some(Action::Edit { path, .. } | Action::Delete { path } | Action::Read { path }) => {
            format!("{tool_name} {}", place.relative(path))
        }
        None => tool_name.to_owned(),
    }
}

impl Moment {
    /// Stands for the user's words at this moment, in this transcript and in any copy of it.
    pub fn mark(&self) -> Option<Id> {
        match &self.what {
            What::Prompt { record, text } | What::Feedback { record, text, .. } => {
                Some(Id::derived(&[record, &self.at.0.to_string(), text]))
            }
            _ => None,
        }
    }

    pub fn happenings(&self, place: &Place) -> Vec<Happening> {
        match &self.what {
            What::Prompt { text, .. } if text.len() <= MAX_QUERY_BYTES => {
                Vec::from_iter(prompts::typed_text(text).map(|typed| Happening::prompt(&typed)))
            }
            What::Feedback { text, tool, actions, .. } => {
                vec![Happening::feedback(text, &describe(tool, actions, place))]
            }
            What::Call { actions, folder, output, has_failed } => {
                if *has_failed && !matches!(actions.first(), Some(Action::Shell { .. })) {
                    return Vec::new();
                }
                let place = Place { root: place.root, cwd: folder.as_deref().unwrap_or(place.cwd) };
                let did = |action| {
                    let effects = Effects::of(action, &place);
                    Happening::did(action, &effects, &place, Ending::of(&effects, output, *has_failed))
                };
                actions.iter().filter_map(did).collect()
            }
            What::Reply(text) => vec![Happening::reply(text)],
            What::Prompt { .. } | What::Branch(_) | What::Copy => Vec::new(),
        }
    }
}
