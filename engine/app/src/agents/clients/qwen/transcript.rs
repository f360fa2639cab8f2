//! Qwen Code's chats.

use serde_json::Value;

use crate::agents::dialect::ToolResult;
use crate::agents::payload::text_in;
use crate::agents::transcript::conversation::Conversation;
use crate::agents::transcript::moment::{Moment, What, time_of};
use crate::agents::transcript::{Head, Keeping, Opening, Reader, Transcripts};
use crate::system::host::Host;

pub const TRANSCRIPTS: Transcripts = Transcripts {
    title: "Qwen Code's past sessions",
    places: |machine| vec![format!("{}/projects", super::folder(machine))],
    keeping: Keeping::Files { recognises, head },
    reader: || Box::new(Qwen::default()),
};

/// The records are like Claude Code's, but for their messages.
fn recognises(opening: &Opening) -> bool {
    (opening.has_key)("sessionId") && opening.text.contains(r#""role":"user","parts":["#)
}

fn head(_: &dyn Host, _: &str, record: &Value) -> Option<Head> {
    let session = record["sessionId"].as_str()?.into();
    let folder = record["cwd"].as_str()?.into();
    Some(Head { session, folder, is_delegated: record["isSidechain"] == true })
}

#[derive(Default)]
struct Qwen {
    conversation: Conversation,
    branch: String,
}

fn parts(record: &Value) -> impl Iterator<Item = &Value> {
    record["message"]["parts"].as_array().into_iter().flatten()
}

fn spoken(record: &Value) -> String {
    let texts = parts(record).filter(|part| part["thought"] != true).filter_map(|part| part["text"].as_str());
    texts.filter(|text| !text.starts_with("<qwen:")).collect::<Vec<_>>().join("\n")
}

impl Reader for Qwen {
    fn read(&mut self, record: Value, moments: &mut Vec<Moment>) {
        let at = time_of(&record);
        if let Some(branch) = record["gitBranch"].as_str().filter(|branch| *branch != self.branch) {
            self.branch = branch.to_owned();
            moments.push(Moment { at, what: What::Branch(branch.to_owned()) });
        }
        match record["type"].as_str().unwrap_or_default() {
            "user" if record["provenance"].as_str().is_none_or(|from| from == "real_user") => {
                let typed = record["systemPayload"]["displayText"].as_str();
                let text = typed.map_or_else(|| spoken(&record), String::from);
                self.conversation.prompt(at, &record["uuid"], text, moments);
            }
            "assistant" => {
                self.conversation.say(at, spoken(&record));
                for call in parts(&record).filter_map(|part| part.get("functionCall")) {
                    self.conversation.call(&call["id"], &call["name"], &call["args"]);
                }
            }
            "tool_result" => {
                let has_failed = record["toolCallResult"]["status"] != "success";
                for response in parts(&record).filter_map(|part| part.get("functionResponse")) {
                    let printed = text_in(&response["response"], &["output", "error"]).and_then(super::printed_in);
                    if printed.is_some() || !has_failed {
                        let output = printed.unwrap_or_default().to_owned();
                        moments.extend(
                            self.conversation.finish(at, &response["id"], |_| ToolResult { output, has_failed }),
                        );
                    }
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, moments: &mut Vec<Moment>) {
        self.conversation.end(moments);
    }
}
