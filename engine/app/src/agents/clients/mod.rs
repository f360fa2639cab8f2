//! Every client that sayonce knows. A new one is a module here and a row in [`ALL`].
//!
//! Invariant: clients run each other's hooks, so any client's names for events and tools are understood from any
//! client. A name therefore has one meaning in the whole table.

pub mod claude_code;
pub mod codex;
mod continue_dev;
mod copilot;
mod cursor;
mod devin;
pub mod gemini;
mod opencode;
mod pi;
mod qwen;
#[cfg(test)]
mod table;
mod vscode;
mod windsurf;
mod zed;

use sayonce_text::calls::Action;
use serde_json::Value;

use super::client::{Client, Event};
use super::dialect::{Dialect, Moment};
use super::payload::Payload;
use super::setup::shell;
use super::tools::Tool;
use crate::system::host::Host;

pub static ALL: &[&Client] = &[
    &claude_code::CLIENT,
    &codex::CLIENT,
    &gemini::CLIENT,
    &qwen::CLIENT,
    &copilot::CLIENT,
    &opencode::CLIENT,
    &pi::CLIENT,
    &cursor::CLIENT,
    &vscode::CLIENT,
    &windsurf::CLIENT,
    &devin::CLIENT,
    &zed::CLIENT,
    &continue_dev::CLIENT,
];

/// The client whose hooks, plugins and formats the others imitate.
pub static IMITATED: &Client = &claude_code::CLIENT;

/// The event that `doctor` sends. It is no client's.
pub const PROBE_EVENT: &str = "SayonceProbe";

/// A client that talks to hooks.
#[derive(Clone, Copy)]
pub struct Speaker {
    pub client: &'static Client,
    pub dialect: &'static Dialect,
}

impl Speaker {
    fn all() -> impl DoubleEndedIterator<Item = Self> {
        ALL.iter().filter_map(|client| Some(Self { client, dialect: client.dialect.as_ref()? }))
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Self::all().find(|speaker| speaker.client.name == name.trim_end_matches("-cli"))
    }

    /// Who really sent `payload` to a hook that was registered for `self`. Of two that claim it, the later row wins.
    pub fn sender_of(self, host: &dyn Host, payload: &Payload) -> Self {
        let name = self.client.name;
        let may_run_it = |other: &Self| name == IMITATED.name || other.dialect.runs_hooks_of == Some(name);
        Self::all().rfind(|other| may_run_it(other) && (other.dialect.is_sender)(host, payload)).unwrap_or(self)
    }
}

/// The command line that takes up a session of `client` again. An id that could pass for a flag has none.
pub fn resume_command(client: &str, session: &str) -> Option<String> {
    let command = ALL.iter().find(|known| known.name == client)?.resume?;
    let is_plain = session.starts_with(char::is_alphanumeric) && sayonce_text::words::one_line(session) == session;
    is_plain.then(|| format!("{command} {}", shell::join(&[session.to_owned()])))
}

fn events() -> impl Iterator<Item = &'static Event> {
    ALL.iter().filter_map(|client| client.hooks.as_ref()).flat_map(|hooks| hooks.events)
}

fn tools() -> impl Iterator<Item = &'static (&'static str, Tool)> {
    ALL.iter().flat_map(|client| client.tools)
}

/// `None` for an event that sayonce has no use for. Letter case is ignored.
pub fn moment_of(event: &str) -> Option<Moment> {
    if event.eq_ignore_ascii_case(PROBE_EVENT) {
        return Some(Moment::Probe);
    }
    events().find(|known| known.name.eq_ignore_ascii_case(event)).map(|known| known.moment)
}

fn tool_named(name: &str) -> Option<Tool> {
    tools().find(|(known, _)| *known == name).map(|(_, tool)| *tool)
}

/// What a call does. It is empty for a tool that sayonce does not follow.
pub fn actions(tool_name: &str, input: &Value) -> Vec<Action> {
    tool_named(tool_name).map(|tool| tool.actions(input)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_the_same_for_every_client() {
        for event in events() {
            assert_eq!(moment_of(event.name), Some(event.moment), "{}", event.name);
        }
        for (name, tool) in tools() {
            assert_eq!(tool_named(name), Some(*tool), "{name}");
        }
    }

    #[test]
    fn every_hook_that_setup_registers_is_understood() {
        for client in ALL {
            let Some(hooks) = &client.hooks else { continue };
            assert!(Speaker::named(client.name).is_some(), "{} has no dialect", client.name);
            // Before a call, any tool can be judged by its name alone.
            let later = hooks.events.iter().filter(|event| event.moment != Moment::BeforeTool);
            let matchers = later.filter_map(|event| event.matcher);
            for name in matchers.flat_map(|matcher| matcher.trim_matches(['^', '(', ')', '$']).split('|')) {
                assert!(client.tools.iter().any(|(known, _)| *known == name), "{} lacks {name}", client.name);
            }
        }
    }
}
