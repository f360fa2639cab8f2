//! Bytes to text: UTF-8, unless a byte order mark says UTF-16.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

const MARK: &str = "\u{FEFF}";

/// How a file was saved, so that an edit can be saved the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16LittleEndian,
    Utf16BigEndian,
}

impl Encoding {
    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16LittleEndian | Self::Utf16BigEndian)
    }

    /// `encoding_rs` has no encoder for UTF-16.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = MARK.encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => [MARK, text].concat().into(),
            Self::Utf16LittleEndian => units.flat_map(u16::to_le_bytes).collect(),
            Self::Utf16BigEndian => units.flat_map(u16::to_be_bytes).collect(),
        }
    }
}

pub struct Decoded<'a> {
    /// Without the mark. Line endings are left as they are.
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
    /// Whether U+FFFD stands for bytes that were no text.
    pub is_malformed: bool,
}

pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, found, is_malformed) = UTF_8.decode(bytes);
    let encoding = if found == UTF_16LE {
        Encoding::Utf16LittleEndian
    } else if found == UTF_16BE {
        Encoding::Utf16BigEndian
    } else if bytes.starts_with(MARK.as_bytes()) {
        Encoding::Utf8WithMark
    } else {
        Encoding::Utf8
    };
    Decoded { text, encoding, is_malformed }
}

/// Turns UTF-16 into UTF-8 as it is read. Anything else passes through unchecked, so damaged lines keep their bytes.
/// A mark counts only if `source` is at the start of its file.
pub fn reader(source: impl Read, is_at_start: bool) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).bom_sniffing(is_at_start).build(source)
}

#[cfg(test)]
mod tests {
    use super::Encoding::*;
    use super::*;

    fn streamed(bytes: &[u8]) -> Vec<u8> {
        let mut read = Vec::new();
        reader(bytes, true).read_to_end(&mut read).unwrap();
        read
    }

    #[test]
    fn every_encoding_round_trips() {
        let text = "{\"text\": \"naïve 缓存 🙂\"}\r\n".repeat(1000);
        for encoding in [Utf8, Utf8WithMark, Utf16LittleEndian, Utf16BigEndian] {
            let bytes = encoding.encode(&text);
            let decoded = decode(&bytes);
            assert_eq!((&*decoded.text, decoded.encoding, decoded.is_malformed), (&*text, encoding, false));
            assert_eq!(String::from_utf8(streamed(&bytes)).unwrap().trim_start_matches(MARK), text);
        }
    }

    #[test]
    fn a_stream_keeps_damaged_bytes() {
        for bytes in [&b"caf\xE9\n"[..], b"\xEF\xBB\xBFcaf\xE9\n", b"\xFF", b""] {
            assert_eq!(streamed(bytes), bytes);
        }
    }
}
