//! What a run of setup did, or would do.
//!
//! Invariant: the readable form and the JSON are made from one value, so they cannot disagree.

use std::fmt;

use serde::Serialize;

use super::plan::{Edit, Goal};

#[derive(Debug, Serialize)]
pub struct Outcome {
    pub status: Status,
    pub uninstall: bool,
    pub clients: Vec<ClientOutcome>,
    /// The folder that a runtime from npm is copied to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime: Option<String>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Done,
    /// Nothing was written: a dry run, or a plan that awaits an answer.
    Planned,
    Declined,
}

#[derive(Debug, Serialize)]
pub struct ClientOutcome {
    pub name: &'static str,
    pub title: &'static str,
    pub files: Vec<FileOutcome>,
    /// Whether the client will ignore one of the files until the user mends it, as the notes say.
    pub is_blocked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_command: Option<Vec<String>>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct FileOutcome {
    pub path: String,
    pub change: Change,
    /// Which of our entries belong in it.
    pub entries: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backup: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Created,
    Edited,
    Removed,
    Unchanged,
}

impl Outcome {
    pub(super) fn new(status: Status, goal: &Goal, edits: &[Edit]) -> Self {
        let by_client = edits.chunk_by(|a, b| a.target.client.name == b.target.client.name);
        let clients = by_client.map(|edits| ClientOutcome::new(goal, edits)).collect();
        Self { status, uninstall: matches!(goal, Goal::Disconnect), clients, runtime: None, notes: Vec::new() }
    }

    /// The names of the clients that this run left connected.
    pub fn connected(&self) -> Vec<&'static str> {
        let is_connected = self.status == Status::Done && !self.uninstall;
        self.clients.iter().filter(|client| is_connected && !client.is_blocked).map(|client| client.name).collect()
    }
}

impl ClientOutcome {
    fn new(goal: &Goal, edits: &[Edit]) -> Self {
        let client = edits[0].target.client;
        let files = edits.iter().map(FileOutcome::new).collect();
        let name = client.name;
        let title = client.title;
        let mut outcome =
            Self { name, title, files, is_blocked: false, hook_command: None, server_command: None, notes: Vec::new() };
        let Goal::Connect { command, .. } = goal else { return outcome };
        if client.hooks.is_some() {
            outcome.hook_command = Some(command.hook_line(name));
        }
        outcome.server_command = Some(command.server_words(&client.server));
        for edit in edits {
            if let Some(line) = edit.line_refused_by_client {
                outcome.is_blocked = true;
                outcome.notes.push(refusal(title, &edit.target.path, line));
            }
            if edit.target.hooks.is_some() && edit.is_change() {
                outcome.notes.extend(client.next_step.map(String::from));
            }
            if edit.allowed == Some(false) {
                outcome.notes.push(format!(
                    "{title} asks before memory calls, so asking is off there: sayonce will not ask the agent to save \
                     what you say. --allow-tools turns it on."
                ));
            }
        }
        if client.hooks.is_some() && client.allowance.is_none() {
            outcome.notes.push(format!("Asking is off in {title}, since setup cannot allow the memory tools there."));
        }
        outcome
    }
}

pub(super) fn refusal(title: &str, path: &str, line: usize) -> String {
    format!("{path}, line {line}: {title} ignores a file with comments or trailing commas; remove them.")
}

impl FileOutcome {
    fn new(edit: &Edit) -> Self {
        let change = match (&edit.before, &edit.after) {
            _ if !edit.is_change() => Change::Unchanged,
            (None, _) => Change::Created,
            (_, None) => Change::Removed,
            _ => Change::Edited,
        };
        let entries = [
            edit.target.hooks.is_some().then_some("hooks"),
            edit.target.server.is_some().then_some("MCP server"),
            (edit.allowed == Some(true)).then_some("tools allowed"),
        ];
        let entries = entries.into_iter().flatten().collect();
        Self { path: edit.target.path.clone(), change, entries, backup: edit.backup.clone() }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_done = self.status == Status::Done;
        let mut lines = Vec::new();
        let shown = if self.status == Status::Declined { &[][..] } else { &self.clients };
        for client in shown {
            let is_change = client.files.iter().any(|file| file.change != Change::Unchanged);
            let state = match (is_change, self.uninstall, is_done) {
                (.., true) if client.is_blocked => "set up, but not working yet",
                (false, ..) => "already connected",
                (true, false, true) => "connected",
                (true, false, false) => "to connect",
                (true, true, true) => "disconnected",
                (true, true, false) => "to disconnect",
            };
            lines.push(format!("{}: {state}", client.title));
            for file in &client.files {
                let (planned, done) = match file.change {
                    Change::Created => ("create", "created"),
                    Change::Edited => ("edit", "edited"),
                    Change::Removed => ("remove", "removed"),
                    Change::Unchanged => ("keep", "kept"),
                };
                let verb = if is_done { done } else { planned };
                lines.push(format!("  {verb:<7} {} ({})", file.path, file.entries.join(", ")));
            }
            if !is_done && let Some(line) = &client.hook_command {
                lines.push(format!("  hook    {line}"));
            }
            lines.extend(client.notes.iter().map(|note| format!("  {note}")));
        }
        if let Some(folder) = &self.runtime {
            lines.push(format!("Clients start a copy of sayonce in {folder}."));
        }
        lines.extend(self.notes.iter().cloned());
        out.write_str(&lines.join("\n"))
    }
}
