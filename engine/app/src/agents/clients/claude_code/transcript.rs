//! Claude Code's transcripts.
//!
//! Invariant: records are chosen by type. The others repeat prompts and injected text, which must not be learned.

use std::collections::BTreeMap;

use sayonce_memory::record::time::Time;
use serde_json::Value;

use crate::agents::clients;
use crate::agents::transcript::moment::{Moment, What, text_at, time_of, words};
use crate::agents::transcript::{Head, Keeping, Opening, Reader, Transcripts};
use crate::system::host::Host;

pub const TRANSCRIPTS: Transcripts = Transcripts {
    title: "Claude Code's past sessions",
    places: |machine| vec![format!("{}/projects", super::folder(machine))],
    keeping: Keeping::Files { recognises, head },
    reader: || Box::new(ClaudeCode::default()),
};

fn recognises(opening: &Opening) -> bool {
    ["parentUuid", "leafUuid", "isSidechain"].into_iter().any(opening.has_key)
        || ["sessionId", "cwd", "message"].into_iter().all(opening.has_key)
}

#[derive(Default)]
struct ClaudeCode {
    /// The calls that await their result, by id, with their tool and input.
    calls: BTreeMap<String, (String, Value)>,
    /// The agent's latest words. They are its reply if no call follows them.
    said: Option<(Time, String)>,
    branch: String,
    has_prompt: bool,
}

/// `/review 12`, from the tags that stand for it. A command that the client runs by itself has them in another order.
fn slash_command(text: &str) -> Option<String> {
    if !text.starts_with("<command-message>") {
        return None;
    }
    let name = inside_tag(text, "command-name")?;
    let arguments = inside_tag(text, "command-args").unwrap_or_default();
    Some(format!("{name} {arguments}"))
}

fn inside_tag<'t>(text: &'t str, tag: &str) -> Option<&'t str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    let (inside, _) = rest.split_once(&format!("</{tag}>"))?;
    Some(inside)
}

impl ClaudeCode {
    fn assistant(&mut self, mut record: Value, at: Time) {
        let is_own = record["isSidechain"] != true && record["isApiErrorMessage"] != true;
        let Some(content) = record.pointer_mut("/message/content") else { return };
        let text = words(content);
        if is_own && !text.is_empty() {
            self.said = match self.said.take() {
                Some((_, earlier)) => Some((at, format!("{earlier}\n{text}"))),
                None => Some((at, text)),
            };
        }
        for block in content.as_array_mut().into_iter().flatten().filter(|block| block["type"] == "tool_use") {
            if is_own {
                self.said = None;
            }
            self.calls.insert(text_at(&block["id"]), (text_at(&block["name"]), block["input"].take()));
        }
    }

    fn result(&mut self, record: &Value, block: &Value) -> Option<What> {
        let (tool, input) = self.calls.remove(block["tool_use_id"].as_str()?)?;
        let actions = clients::actions(&tool, &input);
        if let Some(text) = record["userFeedback"].as_str() {
            return Some(What::Feedback { record: text_at(&record["uuid"]), text: text.to_owned(), tool, actions });
        }
        let output = words(&block["content"]);
        let has_failed = block["is_error"] == true;
        // A call that was denied, blocked or stopped has an error too, but no exit code.
        let has_run = !has_failed || output.trim_start_matches("Error: ").starts_with("Exit code");
        if !has_run || record["toolUseResult"]["interrupted"] == true {
            return None;
        }
        let folder = record["cwd"].as_str().map(String::from);
        Some(What::Call { actions, folder, output, has_failed })
    }

    fn prompt(&mut self, record: &Value, source: &Value, text: String, moments: &mut Vec<Moment>) {
        if record["isSidechain"] == true || record["isMeta"] == true {
            return;
        }
        // What the agent was saying when the user pressed Esc is no reply.
        if text.starts_with("[Request interrupted") {
            self.said = None;
        }
        self.end(moments);
        let what = if record["isCompactSummary"] == true {
            (!self.has_prompt).then_some(What::Copy)
        } else {
            self.has_prompt = true;
            let is_person = source["origin"]["kind"].as_str().is_none_or(|kind| kind == "human");
            let text = slash_command(&text).unwrap_or(text);
            is_person.then(|| What::Prompt { record: text_at(&record["uuid"]), text })
        };
        moments.extend(what.map(|what| Moment { at: time_of(record), what }));
    }
}

fn head(_: &dyn Host, _: &str, record: &Value) -> Option<Head> {
    let session = record["sessionId"].as_str()?.into();
    let folder = record["cwd"].as_str()?.into();
    Some(Head { session, folder, is_delegated: record["isSidechain"] == true })
}

impl Reader for ClaudeCode {
    fn read(&mut self, record: Value, moments: &mut Vec<Moment>) {
        let at = time_of(&record);
        let content = &record["message"]["content"];
        let attachment = &record["attachment"];
        if let Some(branch) = record["gitBranch"].as_str().filter(|branch| *branch != self.branch) {
            self.branch = branch.to_owned();
            moments.push(Moment { at, what: What::Branch(branch.to_owned()) });
        }
        let results = || content.as_array().into_iter().flatten().filter(|block| block["type"] == "tool_result");
        match record["type"].as_str().unwrap_or_default() {
            "assistant" => self.assistant(record, at),
            "user" if results().next().is_some() => {
                moments
                    .extend(results().filter_map(|block| self.result(&record, block)).map(|what| Moment { at, what }));
            }
            "user" => self.prompt(&record, &record, words(content), moments),
            "attachment" if attachment["type"] == "queued_command" => {
                self.prompt(&record, attachment, words(&attachment["prompt"]), moments);
            }
            _ => {}
        }
    }

    fn end(&mut self, moments: &mut Vec<Moment>) {
        moments.extend(self.said.take().map(|(at, text)| Moment { at, what: What::Reply(text) }));
    }
}
