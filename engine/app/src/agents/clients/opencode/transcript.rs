//! OpenCode's database. Version 1 has a row for each part of a message, and version 2 one for each message.

use sayonce_memory::record::time::Time;
use serde_json::Value;

use crate::agents::dialect::ToolResult;
use crate::agents::machine::Machine;
use crate::agents::transcript::conversation::Conversation;
use crate::agents::transcript::moment::{Moment, text_at, words};
use crate::agents::transcript::{Keeping, Reader, Schema, Transcripts};
use crate::system::json::parse_leniently;

pub const TRANSCRIPTS: Transcripts = Transcripts {
    title: "OpenCode's past sessions",
    places,
    keeping: Keeping::Database { name: &["opencode.db"], schemas: &[VERSION_2, VERSION_1] },
    reader: || Box::new(OpenCode::default()),
};

const VERSION_1: Schema = Schema {
    table: "part",
    sessions: "SELECT rowid AS row, id, parent_id AS parent, directory AS folder, time_created AS began, \
               (SELECT sum(length(data)) FROM part WHERE session_id = session.id) AS size FROM session",
    records: "SELECT part.id, message.data AS message, part.time_created AS at, part.data \
              FROM part JOIN message ON message.id = part.message_id \
              WHERE part.session_id = (SELECT id FROM session WHERE rowid = ?) \
              ORDER BY message.time_created, message.id, part.id",
};

const VERSION_2: Schema = Schema {
    table: "session_v2",
    sessions: "SELECT rowid AS row, id, parent_id AS parent, directory AS folder, time_created AS began, \
               (SELECT sum(length(data)) FROM session_message WHERE session_id = session_v2.id) AS size FROM session_v2",
    records: "SELECT id, type, time_created AS at, data FROM session_message \
              WHERE session_id = (SELECT id FROM session_v2 WHERE rowid = ?) ORDER BY seq",
};

fn places(machine: Machine) -> Vec<String> {
    let data = machine.moved_by("XDG_DATA_HOME").unwrap_or_else(|| machine.in_user_folder(".local/share"));
    vec![format!("{data}/opencode/opencode.db")]
}

fn parsed(column: &Value) -> Value {
    column.as_str().and_then(|text| parse_leniently(text.as_bytes()).ok()).unwrap_or_default()
}

#[derive(Default)]
struct OpenCode(Conversation);

impl OpenCode {
    fn agents_part(&mut self, at: Time, id: &Value, part: &Value, moments: &mut Vec<Moment>) {
        if part["type"] == "text" {
            return self.0.say(at, text_at(&part["text"]));
        }
        let state = &part["state"];
        if part["type"] != "tool" || state["status"] != "completed" {
            return;
        }
        self.0.call(id, part.get("tool").unwrap_or(&part["name"]), &state["input"]);
        let output =
            state["metadata"]["output"].as_str().map_or_else(|| text_at(&state["content"][0]["text"]), String::from);
        let has_failed = state["metadata"]["exit"].as_i64().is_some_and(|code| code != 0);
        moments.extend(self.0.finish(at, id, |_| ToolResult { output, has_failed }));
    }
}

impl Reader for OpenCode {
    fn read(&mut self, row: Value, moments: &mut Vec<Moment>) {
        let at = Time(row["at"].as_i64().unwrap_or_default());
        let data = parsed(&row["data"]);
        let message = parsed(&row["message"]);
        match row["type"].as_str().or(message["role"].as_str()) {
            Some("user") if data["text"].is_string() && data["synthetic"] != true => {
                self.0.prompt(at, &row["id"], super::unquoted(&words(&data["text"])).to_owned(), moments);
            }
            // A compaction's summary is in the agent's name.
            Some("assistant") if message["summary"] != true => {
                for part in data["content"].as_array().map_or(std::slice::from_ref(&data), Vec::as_slice) {
                    self.agents_part(at, &row["id"], part, moments);
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, moments: &mut Vec<Moment>) {
        self.0.end(moments);
    }
}
