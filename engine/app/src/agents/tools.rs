//! Reads each client's tool calls and their results, in terms common to all.

use sayonce_text::calls::{Action, from_patch};
use serde_json::Value;

use super::payload::text_in;

#[derive(Clone, Copy)]
enum Tool {
    Shell,
    Edit,
    Patch,
    Delete,
    Read,
}

const TOOLS: &[(Tool, &[&str])] = &[
    (Tool::Shell, &["Bash", "PowerShell", "Shell", "run_shell_command", "run_in_terminal"]),
    (Tool::Edit, &["Write", "Edit", "MultiEdit", "NotebookEdit", "write_file", "replace"]),
    (Tool::Edit, &["create_file", "replace_string_in_file"]),
    (Tool::Patch, &["apply_patch"]),
    (Tool::Delete, &["Delete"]),
    (Tool::Read, &["Read", "read_file"]),
];
const PATH: &[&str] = &["file_path", "notebook_path", "filePath", "absolute_path", "path"];
const ADDED: &[&str] = &["new_string", "newString", "content", "contents", "new_source"];
const REMOVED: &[&str] = &["old_string", "oldString"];
const FOLDER: &[&str] = &["dir_path", "directory", "workdir", "working_directory", "cwd"];
const OUTPUT: &[&str] = &["stdout", "stderr", "output", "llmContent"];

/// What a call does. It is empty for a tool that sayonce does not follow.
pub fn actions(tool_name: &str, input: &Value) -> Vec<Action> {
    let Some(&(tool, _)) = TOOLS.iter().find(|(_, names)| names.contains(&tool_name)) else { return Vec::new() };
    let owned = |object, names| text_in(object, names).unwrap_or_default().to_owned();
    match (tool, text_in(input, PATH).map(String::from)) {
        (Tool::Shell, _) => Vec::from_iter(text_in(input, &["command"]).map(|it| Action::Shell { command: it.into() })),
        (Tool::Patch, _) => from_patch(text_in(input, &["command", "input", "patch"]).unwrap_or_default()),
        (Tool::Edit, Some(path)) => {
            let edits = input["edits"].as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
            let edit = |it| Action::Edit { path: path.clone(), added: owned(it, ADDED), removed: owned(it, REMOVED) };
            edits.iter().map(edit).collect()
        }
        (Tool::Delete, Some(path)) => vec![Action::Delete { path }],
        (Tool::Read, Some(path)) => vec![Action::Read { path }],
        (_, None) => Vec::new(),
    }
}

/// Whether the call gives a file's whole new content, rather than a change to it.
pub fn writes_whole_file(input: &Value) -> bool {
    text_in(input, &["content", "contents"]).is_some()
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

/// The bare output of a command in Gemini CLI, and whether it failed. Its exit code stands in the lines after the output.
pub fn gemini_result(response: &Value) -> (String, bool) {
    let told = output(response);
    let mut closing = told.lines().rev().take(5);
    let has_failed = closing.any(|line| line.strip_prefix("Exit Code: ").is_some_and(|code| code.trim() != "0"));
    let bare = text_in(response, &["returnDisplay"]).filter(|it| !it.is_empty()).map_or(told, String::from);
    (bare, has_failed || response["error"].is_object())
}
