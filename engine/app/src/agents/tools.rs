//! Reads tool calls and their results, in terms common to all.

use sayonce_text::calls::{Action, from_patch};
use serde_json::Value;

use super::payload::text_in;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Shell,
    Edit,
    Patch,
    Delete,
    Read,
}

const PATH: &[&str] = &["file_path", "notebook_path", "filePath", "absolute_path", "path"];
const ADDED: &[&str] =
    &["new_string", "newString", "new_str", "newText", "content", "contents", "file_text", "new_source", "code"];
const REMOVED: &[&str] = &["old_string", "oldString", "old_str", "oldText"];
const PATCH: &[&str] = &["command", "input", "patch", "patchText"];
const FOLDER: &[&str] = &["dir_path", "directory", "workdir", "working_directory", "cwd"];
const OUTPUT: &[&str] = &["stdout", "stderr", "output", "llmContent", "text_result_for_llm"];

impl Tool {
    /// What a call with this input does.
    pub fn actions(self, input: &Value) -> Vec<Action> {
        let path = text_in(input, PATH).map(String::from);
        match (self, path) {
            (Self::Shell, _) => {
                Vec::from_iter(text_in(input, &["command"]).map(|command| Action::Shell { command: command.into() }))
            }
            (Self::Edit, None) if let Some(changes) = input["replacements"].as_array() => {
                changes.iter().flat_map(|change| self.actions(change)).collect()
            }
            // Copilot CLI reports a patch under the name of its edit tool.
            (Self::Patch, _) | (Self::Edit, None) => {
                from_patch(input.as_str().or_else(|| text_in(input, PATCH)).unwrap_or_default())
            }
            (Self::Edit, Some(path)) => match input["edits"].as_array() {
                Some(edits) => edits.iter().map(|change| edit(&path, change)).collect(),
                None => vec![edit(&path, input)],
            },
            (Self::Delete, Some(path)) => vec![Action::Delete { path }],
            (Self::Read, Some(path)) => vec![Action::Read { path }],
            (_, None) => Vec::new(),
        }
    }
}

fn edit(path: &str, change: &Value) -> Action {
    Action::Edit {
        path: path.into(),
        added: text_in(change, ADDED).unwrap_or_default().into(),
        removed: text_in(change, REMOVED).unwrap_or_default().into(),
    }
}

/// Whether the call gives a file's whole new content, rather than a change to it.
pub fn writes_whole_file(input: &Value) -> bool {
    text_in(input, &["content", "contents", "file_text"]).is_some()
}

/// The folder that a call asks to run in.
pub fn folder(input: &Value) -> Option<&str> {
    text_in(input, FOLDER).filter(|folder| !folder.is_empty())
}

/// What a command printed.
pub fn output(response: &Value) -> String {
    let fields = OUTPUT.iter().filter_map(|name| response.get(name)?.as_str());
    response.as_str().into_iter().chain(fields).collect::<Vec<_>>().join("\n")
}
