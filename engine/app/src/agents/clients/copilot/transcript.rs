//! Copilot CLI's event logs.

use serde_json::Value;

use crate::agents::dialect::ToolResult;
use crate::agents::payload::text_in;
use crate::agents::transcript::conversation::Conversation;
use crate::agents::transcript::moment::{Moment, What, text_at, time_of};
use crate::agents::transcript::{Head, Keeping, Reader, Transcripts};
use crate::system::host::Host;

pub const TRANSCRIPTS: Transcripts = Transcripts {
    title: "Copilot CLI's past sessions",
    places: |machine| vec![format!("{}/session-state", super::folder(machine))],
    keeping: Keeping::Files { recognises: |opening| opening.text.contains("\"session.start\""), head },
    reader: || Box::new(Copilot::default()),
};

fn head(_: &dyn Host, _: &str, record: &Value) -> Option<Head> {
    let session = record["data"]["sessionId"].as_str()?.into();
    let folder = record["data"]["context"]["cwd"].as_str()?.into();
    Some(Head { session, folder, is_delegated: false })
}

#[derive(Default)]
struct Copilot(Conversation);

impl Reader for Copilot {
    fn read(&mut self, record: Value, moments: &mut Vec<Moment>) {
        let at = time_of(&record);
        let data = &record["data"];
        let is_subagents = record["agentId"].is_string() || data["parentToolCallId"].is_string();
        match record["type"].as_str().unwrap_or_default() {
            "session.start" | "session.resume" if let Some(branch) = data["context"]["branch"].as_str() => {
                moments.push(Moment { at, what: What::Branch(branch.to_owned()) });
            }
            // A message with a source was sent by a skill, a hook or another agent.
            "user.message" if !is_subagents && data["source"].as_str().is_none_or(|source| source == "user") => {
                self.0.prompt(at, &record["id"], text_at(&data["content"]), moments);
            }
            "assistant.message" if !is_subagents => self.0.say(at, text_at(&data["content"])),
            "tool.execution_start" => self.0.call(&data["toolCallId"], &data["toolName"], &data["arguments"]),
            "tool.execution_complete" if data["success"] == true => {
                let told = text_in(&data["result"], &["detailedContent", "content"]).unwrap_or_default();
                let result = |is_command| if is_command { super::command_result(told) } else { ToolResult::default() };
                moments.extend(self.0.finish(at, &data["toolCallId"], result));
            }
            _ => {}
        }
    }

    fn end(&mut self, moments: &mut Vec<Moment>) {
        self.0.end(moments);
    }
}
