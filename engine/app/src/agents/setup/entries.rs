//! Adds, finds and removes our entries in one settings file.
//!
//! Invariant: adding twice equals adding once, an entry is updated where it stands, and every field that setup does
//! not write is the user's and stays.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::command::{Command, Program};
use super::document::Document;
use super::script;
use crate::agents::client::{ALLOW_VARIABLE, Allowance, Client, Event, Files, Hooks, Layout, Passing, Server, Syntax};
use crate::agents::machine::{Machine, Scope};
use crate::system::host::{Host, StorageError};
use crate::system::paths::join;
use crate::system::text_file::{self, Encoding};

const SERVER_NAME: &str = "sayonce";
const HOME_VARIABLE: &str = "SAYONCE_HOME";
/// Claude Code's state file grows with use, to tens of megabytes.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// The file is ours alone, so the handler is the first.
const ALLOW_KEYS: &[&str] = &["hooks", "PreToolUse", "0", "env", ALLOW_VARIABLE];

/// One file of one client, and which of our entries belong in it.
pub struct Target {
    pub client: &'static Client,
    pub path: String,
    pub syntax: Syntax,
    pub hooks: Option<&'static Hooks>,
    pub server: Option<&'static Server>,
    /// The keys above the map of servers.
    pub section: Vec<String>,
}

/// A hook of ours as it stands in a file.
pub struct Handler {
    pub event: String,
    /// Its position in the event's list, and then in its group if the layout has groups.
    pub positions: Vec<String>,
    pub line: String,
    pub command: Command,
}

impl Handler {
    fn keys(&self) -> Vec<&str> {
        let mut keys = vec!["hooks", &self.event, &self.positions[0]];
        keys.extend(self.positions.get(1).into_iter().flat_map(|within| ["hooks", within]));
        keys
    }
}

/// The files of `client` in `scope`, that with the hooks first; none if the client lacks the scope.
pub fn targets(machine: Machine, client: &'static Client, scope: Scope) -> Vec<Target> {
    let target = |files: &Files, hooks, server| {
        let (path, section) = machine.locate(if scope == Scope::User { files.user } else { files.project? });
        Some(Target { client, path, syntax: files.syntax, hooks, server, section })
    };
    let with_hooks = client.hooks.as_ref().and_then(|hooks| target(&hooks.files, Some(hooks), None));
    match (with_hooks, target(&client.server.files, None, Some(&client.server))) {
        (Some(both), Some(other)) if both.path == other.path => vec![Target { server: other.server, ..both }],
        (with_hooks, with_server) => with_hooks.into_iter().chain(with_server).collect(),
    }
}

/// The project's committed settings, if `client` keeps them apart from the file that setup writes.
pub fn shared_file(machine: Machine, client: &'static Client) -> Option<Target> {
    let hooks = client.hooks.as_ref()?;
    let path = join(machine.project_root, hooks.shared_file?);
    Some(Target { client, path, syntax: hooks.files.syntax, hooks: Some(hooks), server: None, section: Vec::new() })
}

impl Target {
    /// The file's bytes, if it exists.
    pub fn read(&self, host: &dyn Host) -> Result<Option<Vec<u8>>> {
        match host.open(&self.path) {
            Ok(file) if file.size() > MAX_FILE_BYTES => {
                Err(anyhow!("{} is {} bytes, too large for a settings file; move it aside", self.path, file.size()))
            }
            Ok(file) => Ok(Some(file.read(0, file.size() as usize)?)),
            Err(StorageError::NotFound(_)) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub fn parse(&self, bytes: Option<&[u8]>) -> Result<(Document, Encoding)> {
        let (text, encoding) = text_file::decode(&self.path, bytes.unwrap_or_default().into())?;
        Ok((Document::parse(self.syntax, text).map_err(|fault| self.blame(fault))?, encoding))
    }

    /// The file, unless a search of its bytes shows that it has nothing of ours. Most files need no parsing.
    pub fn load_if_ours(&self, host: &dyn Host, known: &BTreeSet<Program>) -> Result<Option<Document>> {
        let Some(bytes) = self.read(host)? else { return Ok(None) };
        if !may_be_ours(&bytes, known) {
            return Ok(None);
        }
        let (document, _) = self.parse(Some(&bytes))?;
        Ok(Some(document))
    }

    pub fn blame(&self, fault: anyhow::Error) -> anyhow::Error {
        anyhow!("{}, {fault}; mend that line and run `sayonce setup` again", self.path)
    }

    pub fn holds_ours(&self, document: &Document, known: &BTreeSet<Program>) -> bool {
        !self.handlers(document, known).is_empty() || self.server_entry(document).is_some()
    }

    /// Brings our entries up to date. With no word on `allow`, the permission stays as it is.
    pub fn add(
        &self,
        document: &mut Document,
        command: &Command,
        allow: Option<bool>,
        known: &BTreeSet<Program>,
    ) -> Result<()> {
        match self.hooks {
            Some(Hooks { layout: Layout::Script(source), .. }) => {
                document.replace(script::text(source, &command.hook_words(self.client.name)))?;
            }
            Some(hooks) => self.add_hooks(document, hooks, &command.hook_line(self.client.name), known)?,
            None => {}
        }
        if let Some(server) = self.server {
            self.add_server(document, server, command)?;
        }
        if let Some(allow) = allow {
            self.set_allowed(document, allow)?;
        }
        Ok(())
    }

    pub fn remove(&self, document: &mut Document, keeps_allowance: bool, known: &BTreeSet<Program>) -> Result<()> {
        if self.syntax == Syntax::Script {
            return document.replace(String::new());
        }
        if !keeps_allowance {
            self.set_allowed(document, false)?;
        }
        if let Some(server) = self.server {
            document.remove(&self.server_keys(server, &[]), 0)?;
        }
        // Last first, so that the positions of the others hold.
        self.handlers(document, known).iter().rev().try_for_each(|handler| remove_handler(document, handler))
    }

    pub fn handlers(&self, document: &Document, known: &BTreeSet<Program>) -> Vec<Handler> {
        fn numbered(list: &Value) -> impl Iterator<Item = (String, &Value)> {
            list.as_array().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), item))
        }
        let Some(hooks) = self.hooks else { return Vec::new() };
        if self.syntax == Syntax::Script {
            return plugins_handlers(hooks, document, known);
        }
        let Some(events) = document.get(&["hooks"]).and_then(Value::as_object) else { return Vec::new() };
        let mut found = Vec::new();
        for (event, list) in events {
            let mut consider = |positions, handler: &Value| {
                let line = handler["command"].as_str().unwrap_or_default();
                if let Some(command) = Command::from_hook_line(line, known) {
                    found.push(Handler { event: event.clone(), positions, line: line.into(), command });
                }
            };
            for (outer, item) in numbered(list) {
                match hooks.layout {
                    Layout::Flat | Layout::Typed | Layout::Script(_) => consider(vec![outer], item),
                    Layout::Grouped => {
                        numbered(&item["hooks"]).for_each(|(inner, each)| consider(vec![outer.clone(), inner], each));
                    }
                }
            }
        }
        found
    }

    fn add_hooks(&self, document: &mut Document, hooks: &Hooks, line: &str, known: &BTreeSet<Program>) -> Result<()> {
        if hooks.layout != Layout::Grouped && document.get(&["version"]).is_none() {
            document.set(&["version"], &json!(1))?;
        }
        let handlers = self.handlers(document, known);
        for (at, handler) in handlers.iter().enumerate().rev() {
            if handlers[..at].iter().any(|earlier| earlier.event == handler.event) {
                remove_handler(document, handler)?;
                continue;
            }
            let keys = handler.keys();
            document.set(&[&keys[..], &["command"]].concat(), &line.into())?;
            let matcher = hooks.events.iter().find(|event| event.name == handler.event).and_then(|event| event.matcher);
            // A group's matcher is ours to set only while the group holds nothing else.
            let shares_group = document.get(&[&keys[..3], &["hooks", "1"]].concat()).is_some();
            if !shares_group && let Some(matcher) = matcher {
                document.set(&[&keys[..3], &["matcher"]].concat(), &matcher.into())?;
            }
        }
        let mut missing = hooks.events.iter().filter(|event| handlers.iter().all(|found| found.event != event.name));
        missing.try_for_each(|event| document.push(&["hooks", event.name], &new_hook(hooks, event, line)))
    }

    fn server_keys<'a>(&'a self, server: &Server, below: &[&'a str]) -> Vec<&'a str> {
        (self.section.iter().map(String::as_str))
            .chain([server.key, SERVER_NAME])
            .chain(below.iter().copied())
            .collect()
    }

    pub fn server_entry<'d>(&self, document: &'d Document) -> Option<&'d Value> {
        document.get(&self.server_keys(self.server?, &[]))
    }

    /// The command in our server's entry, if it has the form that setup writes.
    pub fn server_command(&self, document: &Document) -> Option<Command> {
        let entry = self.server_entry(document)?;
        let parts = [&entry["command"], &entry["args"]].into_iter();
        let words = parts.flat_map(|part| part.as_array().map_or(std::slice::from_ref(part), Vec::as_slice));
        let words: Vec<String> = words.filter_map(Value::as_str).map(String::from).collect();
        let command = Command::from_words(&words, "mcp")?;
        let variable = entry[self.server?.environment_key][HOME_VARIABLE].as_str().map(String::from);
        Some(Command { home: command.home.or(variable), ..command })
    }

    fn add_server(&self, document: &mut Document, server: &Server, command: &Command) -> Result<()> {
        let words = command.server_words(server);
        let mut fields = Vec::from_iter(server.transport.map(|transport| ("type", json!(transport))));
        if server.command_is_list {
            fields.push(("command", json!(words)));
        } else {
            fields.extend([("command", json!(words[0])), ("args", json!(words[1..]))]);
        }
        for (key, value) in fields {
            document.set(&self.server_keys(server, &[key]), &value)?;
        }
        for (key, value) in (server.defaults)().as_object().into_iter().flatten() {
            let keys = self.server_keys(server, &[key]);
            if document.get(&keys).is_none() {
                document.set(&keys, value)?;
            }
        }
        let variable = self.server_keys(server, &[server.environment_key, HOME_VARIABLE]);
        match &command.home {
            Some(home) => document.set(&variable, &json!(home)),
            None => document.remove(&variable, variable.len() - 2),
        }
    }

    /// Whether the client keeps the variable `name` from our server.
    pub fn withholds(&self, document: &Document, name: &str) -> bool {
        let Some(server) = self.server else { return false };
        if document.get(&self.server_keys(server, &[server.environment_key, name])).is_some() {
            return false;
        }
        match server.passing {
            Some(Passing::Listed(key)) => {
                let listed = document.get(&self.server_keys(server, &[key])).and_then(Value::as_array);
                !listed.into_iter().flatten().any(|item| item == name || item["name"] == name)
            }
            Some(Passing::Expanded) => true,
            None => false,
        }
    }

    pub fn pass_variable(&self, document: &mut Document, name: &str) -> Result<()> {
        let Some(server) = self.server else { return Ok(()) };
        if !self.withholds(document, name) {
            return Ok(());
        }
        let Some(Passing::Listed(key)) = server.passing else {
            let keys = self.server_keys(server, &[server.environment_key, name]);
            return document.set(&keys, &json!(format!("${name}")));
        };
        let keys = self.server_keys(server, &[key]);
        let mut listed = document.get(&keys).and_then(Value::as_array).cloned().unwrap_or_default();
        listed.push(name.into());
        document.set(&keys, &listed.into())
    }

    /// Whether the tools may run unasked; `None` if that is not set in this file.
    pub fn allowed(&self, document: &Document) -> Option<bool> {
        match self.client.allowance.as_ref()? {
            Allowance::Needless => None,
            Allowance::Rule { .. } | Allowance::ByHook { .. } if self.hooks.is_none() => None,
            Allowance::ByHook { .. } => Some(document.get(ALLOW_KEYS).is_some()),
            Allowance::Rule { list, rule } => Some(position_of(document, list, rule).is_some()),
            Allowance::ServerField { key, text } => {
                Some(document.get(&self.server_keys(self.server?, &[key])) == Some(&field_value(*text)))
            }
        }
    }

    fn set_allowed(&self, document: &mut Document, allow: bool) -> Result<()> {
        if self.allowed(document) != Some(!allow) {
            return Ok(());
        }
        match (&self.client.allowance, self.server) {
            (Some(Allowance::Rule { list, rule }), _) => match position_of(document, list, rule) {
                Some(at) => document.remove(&[list, &[at.to_string().as_str()][..]].concat(), 0),
                None => document.push(list, &json!(rule)),
            },
            (Some(Allowance::ServerField { key, text }), Some(server)) => {
                let keys = self.server_keys(server, &[key]);
                if allow { document.set(&keys, &field_value(*text)) } else { document.remove(&keys, keys.len()) }
            }
            (Some(Allowance::ByHook { .. }), _) if allow => document.set(ALLOW_KEYS, &json!("1")),
            (Some(Allowance::ByHook { .. }), _) => document.remove(ALLOW_KEYS, 3),
            _ => Ok(()),
        }
    }
}

/// A plugin runs one hook for all of its events.
fn plugins_handlers(hooks: &Hooks, document: &Document, known: &BTreeSet<Program>) -> Vec<Handler> {
    let line = document.get(&["command"]).and_then(Value::as_str).unwrap_or_default();
    let Some(command) = Command::from_hook_line(line, known) else { return Vec::new() };
    let handler = |event: &Event| Handler {
        event: event.name.into(),
        positions: Vec::new(),
        line: line.into(),
        command: command.clone(),
    };
    hooks.events.iter().map(handler).collect()
}

pub fn may_be_ours(bytes: &[u8], known: &BTreeSet<Program>) -> bool {
    let text = text_file::glimpse(bytes);
    text.contains(SERVER_NAME) || (!known.is_empty() && text.contains(" hook --client "))
}

fn new_hook(hooks: &Hooks, event: &Event, line: &str) -> Value {
    let timeout = event.seconds * hooks.ticks_per_second;
    let fields = match hooks.layout {
        Layout::Grouped => vec![("hooks", json!([{ "type": "command", "command": line, "timeout": timeout }]))],
        Layout::Typed => vec![("type", json!("command")), ("command", json!(line)), ("timeout", json!(timeout))],
        Layout::Flat | Layout::Script(_) => vec![("command", json!(line)), ("timeout", json!(timeout))],
    };
    event.matcher.map(|matcher| ("matcher", json!(matcher))).into_iter().chain(fields).collect()
}

fn remove_handler(document: &mut Document, handler: &Handler) -> Result<()> {
    let keys = handler.keys();
    let shares_group = document.get(&[&keys[..3], &["hooks", "1"]].concat()).is_some();
    // A file that states its version is invalid without `hooks`, even an empty one.
    let kept = usize::from(document.get(&["version"]).is_some());
    document.remove(if shares_group { &keys } else { &keys[..3] }, kept)
}

fn position_of(document: &Document, list: &[&str], rule: &str) -> Option<usize> {
    document.get(list)?.as_array()?.iter().position(|item| item == rule)
}

fn field_value(text: Option<&str>) -> Value {
    text.map_or(Value::Bool(true), Value::from)
}
