//! Cuts what a client sends into messages for a host's SDK. Left to themselves, the SDKs drop a request that they
//! cannot read, or end the connection.
//!
//! Invariant: every request comes out with an answer for the case that it is not served, and no more than one frame of
//! the largest size is held.

use std::mem;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::outline::Outline;
use crate::system::json;

const MAX_FRAME_BYTES: usize = 16 * 1024 * 1024;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

#[derive(Debug, Serialize)]
pub struct Frame {
    /// Text for the SDK, unless it is beyond use.
    pub message: Option<String>,
    /// The line to send if the SDK does not take `message` as a request. A notification or a response has none.
    pub refusal: Option<String>,
}

#[derive(Default)]
pub struct Frames {
    /// The start of the line that is being read, up to one byte past the limit.
    line: Vec<u8>,
    outline: Outline,
}

impl Frames {
    /// The frames that `bytes` complete. No bytes mean the end of the input.
    pub fn read(&mut self, bytes: &[u8]) -> Vec<Frame> {
        if bytes.is_empty() {
            return mem::take(self).finish();
        }
        let mut frames = Vec::new();
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            let text = part.strip_suffix(b"\n").unwrap_or(part);
            let room = MAX_FRAME_BYTES + 1 - self.line.len();
            self.line.extend_from_slice(&text[..text.len().min(room)]);
            self.outline.read(text);
            if part.ends_with(b"\n") {
                frames.extend(mem::take(self).finish());
            }
        }
        frames
    }

    fn finish(self) -> Vec<Frame> {
        if self.line.len() > MAX_FRAME_BYTES {
            let cause = format!("the message is over the limit of {MAX_FRAME_BYTES} bytes; send less text");
            return vec![Frame { message: None, refusal: refusal(&self.outline.fields(), &cause) }];
        }
        let text = json::mended(&self.line);
        drop(self.line);
        if text.trim().is_empty() {
            return Vec::new();
        }
        match serde_json::from_str::<Vec<&RawValue>>(&text) {
            Ok(batch) if !batch.is_empty() => {
                batch.iter().map(|it| Frame::new(it.get().into(), Outline::of(it.get()))).collect()
            }
            _ => vec![Frame::new(text, self.outline)],
        }
    }
}

impl Frame {
    fn new(text: String, outline: Outline) -> Self {
        let fields = outline.fields();
        let refusal = refusal(&fields, "the message cannot be read; send one JSON-RPC 2.0 request on each line");
        let is_usable = refusal.is_none() || (fields["method"].is_string() && !fields["id"].is_null());
        Self { message: is_usable.then_some(text), refusal }
    }
}

fn refusal(fields: &Value, cause: &str) -> Option<String> {
    let has = |name| fields.get(name).is_some();
    let is_notification = has("method") && !has("id");
    let is_response = !has("method") && (has("result") || has("error"));
    if is_notification || is_response {
        return None;
    }
    let id = fields.get("id").filter(|id| id.is_string() || id.is_number());
    // A model is shown a tool's error, and can mend its call.
    if id.is_some() && fields["method"] == "tools/call" {
        let result = json!({ "content": [{ "type": "text", "text": cause }], "isError": true });
        return Some(json::line(&json!({ "jsonrpc": "2.0", "id": id, "result": result })));
    }
    let code = if fields.is_null() { PARSE_ERROR } else { INVALID_REQUEST };
    Some(json::line(&json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": cause } })))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each frame, whether it is passed on, and the id of its refusal. Where the input is cut must not matter.
    #[track_caller]
    fn check(input: &str, expected: &[(bool, Option<Value>)]) {
        for size in [1, 2, 7, input.len()] {
            let mut frames = Frames::default();
            let pieces = input.as_bytes().chunks(size).chain([&[][..]]);
            let id_of = |line: String| serde_json::from_str::<Value>(&line).unwrap()["id"].take();
            let found =
                pieces.flat_map(|piece| frames.read(piece)).map(|it| (it.message.is_some(), it.refusal.map(id_of)));
            assert_eq!(found.collect::<Vec<_>>(), expected, "in pieces of {size}");
        }
    }

    #[test]
    fn a_request_keeps_its_id_whatever_else_it_holds() {
        check(r#"{"method":"a","params":{"id":1,"b":["}\"\\",{}]},"id":"é"}"#, &[(true, Some(json!("é")))]);
        check("\u{FEFF}{\"id\":1,\"method\":\"a\"}\r\n \r\n", &[(true, Some(json!(1)))]);
        check(r#"{"id":2,"method":"a","params":{"cut":"of"#, &[(true, Some(json!(2)))]);
        check(&format!(r#"{{"method":"{}","id":3}}"#, "m".repeat(5000)), &[(false, Some(json!(3)))]);
        check(r#"[{"id":4,"method":"a"},{"method":"b"}]"#, &[(true, Some(json!(4))), (true, None)]);
    }

    #[test]
    fn what_has_no_id_is_answered_only_if_it_may_be_a_request() {
        check("{\"method\":\"a\"}\n{\"id\":1,\"result\":{}}", &[(true, None), (true, None)]);
        for line in ["not json", "[]", "7", "}{", r#"{"id":{},"method":"a"}"#, r#"{"id":null,"method":"a"}"#] {
            check(line, &[(false, Some(Value::Null))]);
        }
    }
}
