//! Reads text as people save it: in UTF-8, with or without a byte order mark, or in UTF-16 with one.

use anyhow::{Result, bail};
pub use sayonce_text::decode::Encoding;
use sayonce_text::decode::{self, Decoded};

use super::host::Host;

fn seems_unmarked_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [1..=0xFF, 0, ..] | [0, 1..=0xFF, ..])
}

/// Decodes `bytes`, which came from the file called `name`. Line endings are left as they are.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<(String, Encoding)> {
    if seems_unmarked_utf16(&bytes) {
        bail!("{name} seems to be UTF-16 without a byte order mark; save it as UTF-8");
    }
    let Decoded { text, encoding, is_malformed } = decode::decode(&bytes);
    if encoding.is_utf16() && (is_malformed || text.contains('\0')) {
        bail!("{name} is neither UTF-8 nor UTF-16 text; save it as UTF-8");
    }
    if is_malformed {
        let sound_lines = bytes.split(|&byte| byte == b'\n').take_while(|line| str::from_utf8(line).is_ok()).count();
        bail!("{name} is not UTF-8 text at line {}; save it with the UTF-8 encoding", sound_lines + 1);
    }
    Ok((text.into_owned(), encoding))
}

/// The start of a file, which may end in the middle of a character, or be no text at all.
pub fn glimpse(bytes: &[u8]) -> String {
    let text = decode::decode(bytes).text;
    // So that its format is known, and reading it names the real cause.
    if seems_unmarked_utf16(bytes) { text.replace('\0', "") } else { text.into_owned() }
}

/// Reads a text file of at most `max_bytes`; a longer one is refused unread.
pub fn read(host: &dyn Host, path: &str, max_bytes: u64) -> Result<(String, Encoding)> {
    let file = host.open(path)?;
    if file.size() > max_bytes {
        bail!("{path} is {} bytes and the limit is {max_bytes}; split it into smaller files", file.size());
    }
    decode(path, file.read(0, file.size() as usize)?)
}

/// Reads standard input, and stops as soon as it is past `max_bytes`.
pub fn read_input(host: &dyn Host, max_bytes: usize) -> Result<String> {
    let mut bytes = Vec::new();
    for chunk in std::iter::repeat_with(|| host.read_input()).take_while(|chunk| !chunk.is_empty()) {
        bytes.extend(chunk);
        if bytes.len() > max_bytes {
            bail!("standard input is past the limit of {max_bytes} bytes; split it into smaller parts");
        }
    }
    Ok(decode("standard input", bytes)?.0.replace("\r\n", "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_without_a_mark_is_refused_by_name() {
        for encoding in [Encoding::Utf16LittleEndian, Encoding::Utf16BigEndian] {
            let marked = encoding.encode("# Notes");
            let error = decode("notes.md", marked[2..].to_vec()).unwrap_err();
            assert!(error.to_string().contains("UTF-16 without a byte order mark"), "{error}");
            assert_eq!(decode("notes.md", marked).unwrap(), ("# Notes".to_owned(), encoding));
        }
    }

    #[test]
    fn another_encoding_is_refused_by_line() {
        let error = decode("notes.md", b"one\ncaf\xE9\n".to_vec()).unwrap_err();
        assert!(error.to_string().starts_with("notes.md is not UTF-8 text at line 2"), "{error}");
    }
}
