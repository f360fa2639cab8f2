//! Reads text as people save it: with or without a byte order mark, in UTF-8 or UTF-16.

use anyhow::{Result, bail};

use super::host::Host;

/// How a file was saved, so that an edit can be saved the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8WithMark,
            [0xFF, 0xFE, ..] => Self::Utf16 { big_endian: false, marked: true },
            [0xFE, 0xFF, ..] => Self::Utf16 { big_endian: true, marked: true },
            [1..=0xFF, 0, ..] => Self::Utf16 { big_endian: false, marked: false },
            [0, 1..=0xFF, ..] => Self::Utf16 { big_endian: true, marked: false },
            _ => Self::Utf8,
        }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => format!("\u{FEFF}{text}").into(),
            Self::Utf16 { big_endian, marked } => (marked.then_some(0xFEFF).into_iter().chain(text.encode_utf16()))
                .flat_map(|unit| if big_endian { unit.to_be_bytes() } else { unit.to_le_bytes() })
                .collect(),
        }
    }
}

/// Decodes `bytes`, which came from the file called `name`. Line endings are left as they are.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<(String, Encoding)> {
    let encoding = Encoding::of(&bytes);
    let mut text = if let Encoding::Utf16 { big_endian, .. } = encoding {
        let (pairs, rest) = bytes.as_chunks();
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        match char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>() {
            Ok(text) if rest.is_empty() && !text.contains('\0') => text,
            _ => bail!("{name} is neither UTF-8 nor UTF-16 text; save it as UTF-8"),
        }
    } else {
        match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
                bail!("{name} is not UTF-8 text at line {line}; save it with the UTF-8 encoding");
            }
        }
    };
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    Ok((text, encoding))
}

/// The start of a file, which may end in the middle of a character, or be no text at all.
pub fn glimpse(bytes: &[u8]) -> String {
    let text = match Encoding::of(bytes) {
        Encoding::Utf16 { big_endian, .. } => {
            let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
        }
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    text.trim_start_matches('\u{FEFF}').to_owned()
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
    fn every_encoding_round_trips() {
        let text = "{\"text\": \"naïve 缓存 🙂\"}\r\n";
        let utf16 = [(false, false), (false, true), (true, false), (true, true)]
            .map(|(big_endian, marked)| Encoding::Utf16 { big_endian, marked });
        for encoding in [Encoding::Utf8, Encoding::Utf8WithMark].into_iter().chain(utf16) {
            assert_eq!(decode("a", encoding.encode(text)).unwrap(), (text.to_owned(), encoding));
        }
    }

    #[test]
    fn another_encoding_is_refused_by_line() {
        let error = decode("notes.md", b"one\ncaf\xE9\n".to_vec()).unwrap_err();
        assert!(error.to_string().starts_with("notes.md is not UTF-8 text at line 2"), "{error}");
    }
}
