//! The short fields at the top of a JSON message, read as its bytes go by. So a message that is too large, too deep or
//! cut short still tells its id, even at its end.

use serde_json::Value;

use crate::system::json;

const MAX_BYTES: usize = 16 * 1024;
const MAX_STRING_BYTES: usize = 1024;

#[derive(Default)]
pub struct Outline {
    /// The message with `null` for each nested value and long string.
    kept: Vec<u8>,
    depth: usize,
    /// What has been read of a string that is open, up to one byte past the limit.
    string: Option<Vec<u8>>,
    is_escaped: bool,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut outline = Self::default();
        outline.read(text.as_bytes());
        outline
    }

    pub fn read(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.string.is_some() { self.read_in_string(byte) } else { self.read_between_strings(byte) }
        }
    }

    /// `Null` if even the top of the message is not JSON.
    pub fn fields(mut self) -> Value {
        if self.depth > 0 {
            self.kept.push(b'}');
        }
        json::parse_leniently(&self.kept).unwrap_or_default()
    }

    fn read_in_string(&mut self, byte: u8) {
        let is_end = byte == b'"' && !self.is_escaped;
        self.is_escaped = byte == b'\\' && !self.is_escaped;
        if let Some(string) = &mut self.string
            && string.len() <= MAX_STRING_BYTES
        {
            string.push(byte);
        }
        if is_end && let Some(string) = self.string.take() {
            self.keep(if string.len() > MAX_STRING_BYTES { b"null" } else { &string });
        }
    }

    fn read_between_strings(&mut self, byte: u8) {
        match byte {
            b'"' => self.string = Some(vec![byte]),
            b'{' | b'[' => {
                if self.depth == 0 {
                    self.keep(&[byte])
                } else {
                    self.keep(b"null")
                }
                self.depth = self.depth.saturating_add(1);
            }
            b'}' | b']' => {
                self.keep(&[byte]);
                self.depth = self.depth.saturating_sub(1);
            }
            _ if byte.is_ascii_whitespace() => {}
            _ => self.keep(&[byte]),
        }
    }

    fn keep(&mut self, bytes: &[u8]) {
        if self.depth <= 1 && self.kept.len() < MAX_BYTES {
            self.kept.extend_from_slice(bytes);
        }
    }
}
