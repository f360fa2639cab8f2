//! Codex's rollouts.
//!
//! Invariant: only events are read. The model's own items mix in machine text, and hide calls inside scripts.

use sayonce_text::calls::{Action, from_patch};
use serde_json::Value;

use crate::agents::transcript::moment::{Moment, What, text_at, time_of, words};
use crate::agents::transcript::{Head, Keeping, Opening, Reader, Transcripts};
use crate::system::host::Host;

pub const TRANSCRIPTS: Transcripts = Transcripts {
    title: "Codex's past sessions",
    places: |machine| ["sessions", "archived_sessions"].map(|name| format!("{}/{name}", super::folder(machine))).into(),
    keeping: Keeping::Files { recognises, head },
    reader: || Box::new(Codex),
};

fn recognises(opening: &Opening) -> bool {
    (opening.has_key)("payload") && opening.text.contains("\"session_meta\"")
}

struct Codex;

/// What the agent asked the shell to run, without the shell around it.
fn command(words: &Value) -> Option<String> {
    let list: Vec<_> = words.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    match list[..] {
        [] => words.as_str().map(String::from),
        [_, .., "-c" | "-lc" | "-Command", script] if list.len() <= 4 => Some(script.to_owned()),
        _ => shlex::try_join(list).ok(),
    }
}

fn folder(address: &str) -> String {
    let Some(path) = address.strip_prefix("file://") else { return address.to_owned() };
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    // On Windows it is `file:///C:/shop`.
    match path.strip_prefix('/') {
        Some(from_drive) if from_drive.get(1..2) == Some(":") => from_drive.to_owned(),
        _ => path.into_owned(),
    }
}

/// A change as the patch that the hooks were given for it.
fn patch(path: &str, change: &Value) -> String {
    let text = |name| change[name].as_str().unwrap_or_default();
    match text("type") {
        "add" => text("content").lines().fold(format!("*** Add File: {path}\n"), |all, line| all + "+" + line + "\n"),
        "delete" => format!("*** Delete File: {path}"),
        _ => {
            let moved = change["move_path"].as_str().map_or(String::new(), |to| format!("*** Move to: {to}\n"));
            format!("*** Update File: {path}\n{moved}{}", text("unified_diff"))
        }
    }
}

fn item(item: &Value) -> Option<What> {
    Some(match item["type"].as_str()? {
        "UserMessage" => What::Prompt { record: text_at(&item["id"]), text: words(&item["content"]) },
        "CommandExecution" if item["status"] != "declined" && item["source"] != "user_shell" => What::Call {
            actions: vec![Action::Shell { command: command(&item["command"])? }],
            folder: item["cwd"].as_str().map(folder),
            has_failed: item["exit_code"].as_i64()? != 0,
            output: text_at(&item["aggregated_output"]),
        },
        "FileChange" if item["status"] == "completed" => {
            let actions = item["changes"].as_object()?.iter().flat_map(|(path, it)| from_patch(&patch(path, it)));
            What::Call { actions: actions.collect(), folder: None, output: String::new(), has_failed: false }
        }
        _ => return None,
    })
}

fn head(_: &dyn Host, _: &str, record: &Value) -> Option<Head> {
    if record["type"] != "session_meta" {
        return None;
    }
    let meta = &record["payload"];
    let session = meta["session_id"].as_str().or(meta["id"].as_str())?.into();
    Some(Head { session, folder: meta["cwd"].as_str()?.into(), is_delegated: !meta["source"]["subagent"].is_null() })
}

impl Reader for Codex {
    fn read(&mut self, record: Value, moments: &mut Vec<Moment>) {
        let payload = &record["payload"];
        let what = match (record["type"].as_str(), payload["type"].as_str()) {
            (Some("session_meta"), _) => Some(What::Branch(text_at(&payload["git"]["branch"]))),
            (Some("event_msg"), Some("item_completed")) => item(&payload["item"]),
            // Older releases record no items.
            (Some("event_msg"), Some("user_message")) => {
                Some(What::Prompt { record: String::new(), text: text_at(&payload["message"]) })
            }
            (Some("event_msg"), Some("task_complete")) => Some(What::Reply(text_at(&payload["last_agent_message"]))),
            _ => None,
        };
        moments.extend(what.map(|what| Moment { at: time_of(&record), what }));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn commands_and_folders_are_as_the_hooks_get_them() {
        assert_eq!(command(&json!(["/bin/bash", "-lc", "a && b"])).unwrap(), "a && b");
        assert_eq!(command(&json!(["pwsh.exe", "-NoProfile", "-Command", "ls"])).unwrap(), "ls");
        assert_eq!(command(&json!(["git", "commit", "-m", "a b"])).unwrap(), "git commit -m 'a b'");
        assert_eq!(["file:///a%20b", "file:///C:/shop", "/c"].map(folder), ["/a b", "C:/shop", "/c"]);
    }
}
