//! pi's sessions.

use serde_json::Value;

use crate::agents::dialect::ToolResult;
use crate::agents::transcript::conversation::Conversation;
use crate::agents::transcript::moment::{Moment, time_of, words};
use crate::agents::transcript::{Head, Keeping, Opening, Reader, Transcripts};
use crate::system::host::Host;

pub const TRANSCRIPTS: Transcripts = Transcripts {
    title: "pi's past sessions",
    places: |machine| vec![format!("{}/sessions", super::folder(machine))],
    keeping: Keeping::Files { recognises, head },
    reader: || Box::new(Pi::default()),
};

fn recognises(opening: &Opening) -> bool {
    let first = opening.text.trim_start().lines().next().unwrap_or_default();
    serde_json::from_str(first).is_ok_and(|record| own_head(&record).is_some())
}

fn head(_: &dyn Host, _: &str, record: &Value) -> Option<Head> {
    own_head(record)
}

fn own_head(record: &Value) -> Option<Head> {
    if record["type"] != "session" {
        return None;
    }
    Some(Head { session: record["id"].as_str()?.into(), folder: record["cwd"].as_str()?.into(), is_delegated: false })
}

#[derive(Default)]
struct Pi(Conversation);

impl Reader for Pi {
    fn read(&mut self, record: Value, moments: &mut Vec<Moment>) {
        let at = time_of(&record);
        let message = &record["message"];
        let text = words(&message["content"]);
        match message["role"].as_str().unwrap_or_default() {
            "user" => self.0.prompt(at, &record["id"], text, moments),
            "assistant" => {
                self.0.say(at, text);
                for call in message["content"].as_array().into_iter().flatten().filter(|it| it["type"] == "toolCall") {
                    self.0.call(&call["id"], &call["name"], &call["arguments"]);
                }
            }
            "toolResult" => {
                let has_failed = message["isError"] == true;
                // A call that was blocked has an error too, but no exit code.
                if !has_failed || text.contains("Command exited with code") {
                    let output = text.split("<sayonce-").next().unwrap_or_default().to_owned();
                    moments.extend(self.0.finish(at, &message["toolCallId"], |_| ToolResult { output, has_failed }));
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, moments: &mut Vec<Moment>) {
        self.0.end(moments);
    }
}
