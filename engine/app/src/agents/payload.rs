//! What a client sends to a hook.
//!
//! Invariant: a field that is missing or of another type reads as absent, so a client's new shape costs that field only.

use anyhow::{Result, bail};
use serde_json::{Map, Value};

use crate::system::host::Host;
use crate::system::{json, paths, text_file};

pub const MAX_PAYLOAD_BYTES: usize = 32 * 1024 * 1024;
/// A payload is parsed as soon as it looks whole, in case its client leaves the pipe open. It may only look so.
const EARLY_TRIES: usize = 4;
/// The fields of a call that tell which folder it concerns.
const TARGET: &[&str] = &["file_path", "path", "working_directory", "cwd"];

pub struct Payload(Map<String, Value>);

/// The first of `names` that `object` has as text.
pub fn text_in<'a>(object: &'a Value, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| object.get(name)?.as_str())
}

impl Payload {
    pub fn read(host: &dyn Host) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut tries = 0;
        loop {
            let chunk = host.read_input();
            if chunk.is_empty() {
                return Self::parse(&bytes);
            }
            bytes.extend(&chunk);
            if bytes.len() > MAX_PAYLOAD_BYTES {
                bail!("the payload is past the limit of {MAX_PAYLOAD_BYTES} bytes");
            }
            if tries < EARLY_TRIES && chunk.trim_ascii_end().ends_with(b"}") {
                tries += 1;
                if let Ok(fields) = json::parse_leniently(&bytes) {
                    return Ok(Self(fields));
                }
            }
        }
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        match json::parse_leniently(text_file::glimpse(bytes).as_bytes()) {
            Ok(fields) => Ok(Self(fields)),
            // The parser's own message may quote the payload, which must not reach the list of faults.
            Err(error) => bail!("the payload is not a JSON object, at byte {}", error.column()),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn value(&self, names: &[&str]) -> &Value {
        names.iter().find_map(|name| self.0.get(*name)).unwrap_or(&Value::Null)
    }

    pub fn text(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.0.get(*name)?.as_str().filter(|text| !text.is_empty()))
    }

    pub fn event(&self) -> &str {
        self.text(&["hook_event_name", "hookEventName"]).unwrap_or_default()
    }

    pub fn session(&self) -> &str {
        self.text(&["conversation_id", "session_id", "sessionId"]).unwrap_or_default()
    }

    /// Where the event takes place. Of several open folders, that is the one which the call concerns.
    pub fn folder(&self) -> Option<String> {
        let cwd = self.text(&["cwd"]).map(paths::without_uri_slash);
        if let Some(cwd) = cwd.filter(|cwd| paths::is_absolute(cwd)) {
            return Some(cwd.to_owned());
        }
        let roots = self.value(&["workspace_roots"]).as_array()?.iter().filter_map(Value::as_str);
        let roots: Vec<_> = roots.map(paths::without_uri_slash).filter(|root| paths::is_absolute(root)).collect();
        let input = self.tool_input();
        let target = text_in(input, TARGET).map(paths::without_uri_slash).unwrap_or_default();
        let root = roots.iter().find(|root| paths::is_within(target, root)).or(roots.first())?;
        Some(match cwd {
            None | Some(".") => (*root).to_owned(),
            Some(relative) => paths::join(root, relative),
        })
    }

    pub fn tool_input(&self) -> &Value {
        self.value(&["tool_input", "toolInput"])
    }

    pub fn error(&self) -> &str {
        self.text(&["error", "error_message"]).unwrap_or_default()
    }

    /// Whether a prompt is a subagent's, a wake-up or the like, whatever its words.
    pub fn is_from_machine(&self) -> bool {
        let is_person = self.text(&["source"]).is_none_or(|source| matches!(source, "user" | "sdk"));
        !is_person || self.text(&["agent_id"]).is_some()
    }

    pub fn tool_response(&self) -> &Value {
        self.value(&["tool_response", "tool_output", "toolResponse", "tool_result"])
    }

    /// Whether the turn that is ending has been kept going by a hook already, or did not end by the agent's choice.
    pub fn is_prolonged(&self) -> bool {
        let is_cut_short = self.text(&["status"]).is_some_and(|status| status != "completed");
        is_cut_short || self.value(&["stop_hook_active"]) == true || self.value(&["loop_count"]).as_u64() > Some(0)
    }

    pub fn transcript(&self) -> Option<&str> {
        self.text(&["transcript_path"])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_are_read_as_cursor_spells_them_on_windows() {
        let folder = |fields: &str| {
            let text = format!(r#"{{"workspace_roots": ["/c:/shop", "/d:/blog"], {fields}}}"#);
            Payload::parse(text.as_bytes()).unwrap().folder().unwrap()
        };
        assert_eq!(folder(r#""cwd": "web""#), "c:/shop/web");
        assert_eq!(folder(r#""cwd": "/e:/other""#), "e:/other");
        assert_eq!(folder(r#""tool_input": {"file_path": "d:\\blog\\a.md"}"#), "d:/blog");
    }
}
