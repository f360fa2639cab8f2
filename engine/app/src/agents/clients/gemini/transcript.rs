//! Gemini CLI's chats. A message is written again under its id each time it grows.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::agents::clients;
use crate::agents::dialect::ToolResult;
use crate::agents::transcript::moment::{Moment, What, text_at, time_of, words};
use crate::agents::transcript::{Head, Keeping, Opening, Reader, Transcripts};
use crate::system::host::Host;
use crate::system::paths::{join, name, parent};

pub const TRANSCRIPTS: Transcripts = Transcripts {
    title: "Gemini CLI's past sessions",
    places: |machine| vec![format!("{}/tmp", super::folder(machine))],
    keeping: Keeping::Files { recognises, head },
    reader: || Box::new(Gemini::default()),
};

fn recognises(opening: &Opening) -> bool {
    (opening.has_key)("projectHash")
}

#[derive(Default)]
struct Gemini {
    /// The ids of the prompts and calls that have been taken.
    taken: BTreeSet<String>,
    /// The agent's latest message, if it has no calls so far.
    reply: Option<Moment>,
}

impl Gemini {
    fn call(&mut self, call: &Value) -> Option<Moment> {
        if call["status"] != "success" || !self.taken.insert(text_at(&call["id"])) {
            return None;
        }
        let output = &call["result"][0]["functionResponse"]["response"]["output"];
        // The hooks' own context is added after they have seen the output.
        let output = output.as_str().and_then(|output| output.split("<hook_context>").next()).unwrap_or_default();
        let response = json!({ "llmContent": output.trim_end(), "returnDisplay": call["resultDisplay"].as_str() });
        let ToolResult { output, has_failed } = super::command_result(&response);
        let has_failed = has_failed && call["name"] == "run_shell_command";
        let actions = clients::actions(call["name"].as_str()?, &call["args"]);
        Some(Moment { at: time_of(call), what: What::Call { actions, folder: None, output, has_failed } })
    }
}

/// A chat does not name its folder. A file in the folder above `chats` does.
fn head(host: &dyn Host, path: &str, record: &Value) -> Option<Head> {
    if !record["projectHash"].is_string() {
        return None;
    }
    let session = record["sessionId"].as_str()?.into();
    let chats = std::iter::successors(parent(path), |it| parent(it)).take(2).find(|it| name(it) == "chats");
    let own = parent(chats.unwrap_or(path))?;
    let folder = match host.read(&join(own, ".project_root")) {
        Ok(named) => String::from_utf8_lossy(&named).trim().to_owned(),
        Err(_) => name(own).to_owned(),
    };
    Some(Head { session, folder, is_delegated: record["kind"] == "subagent" })
}

impl Reader for Gemini {
    fn read(&mut self, record: Value, moments: &mut Vec<Moment>) {
        let at = time_of(&record);
        let id = text_at(&record["id"]);
        if record["type"] == "user" {
            let text = words(record.get("displayContent").filter(|it| !it.is_null()).unwrap_or(&record["content"]));
            if !text.is_empty() && self.taken.insert(id.clone()) {
                self.end(moments);
                moments.push(Moment { at, what: What::Prompt { record: id, text } });
            }
        } else if record["type"] == "gemini" {
            let calls = record["toolCalls"].as_array().map_or(&[][..], Vec::as_slice);
            self.reply = calls.is_empty().then(|| Moment { at, what: What::Reply(words(&record["content"])) });
            moments.extend(calls.iter().filter_map(|call| self.call(call)));
        }
    }

    fn end(&mut self, moments: &mut Vec<Moment>) {
        moments.extend(self.reply.take());
    }
}
