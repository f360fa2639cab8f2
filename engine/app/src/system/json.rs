//! JSON as clients write it, and as a terminal can safely show it.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Parses JSON that may hold broken UTF-8, or half a surrogate pair where JavaScript cut a string.
pub fn parse_leniently<T: DeserializeOwned>(mut bytes: &[u8]) -> serde_json::Result<T> {
    // Each program in a pipeline on Windows may add one.
    while let Some(rest) = bytes.strip_prefix("\u{FEFF}".as_bytes()) {
        bytes = rest;
    }
    serde_json::from_slice(bytes).or_else(|error| match error.is_syntax() {
        true => serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(bytes))),
        false => Err(error),
    })
}

/// The text that `parse_leniently` would read, for another parser.
pub fn mended(bytes: &[u8]) -> String {
    without_lone_surrogates(String::from_utf8_lossy(bytes).trim_start_matches('\u{FEFF}'))
}

fn without_lone_surrogates(json: &str) -> String {
    let unit_at = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (kept, length) = match (unit_at(rest), rest.get(6..).and_then(unit_at)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (&rest[..12], 12),
            (Some(0xD800..0xE000), _) => ("\\ufffd", 6),
            _ if rest.starts_with("\\\\") => ("\\\\", 2),
            _ => ("\\", 1),
        };
        mended.push_str(kept);
        rest = &rest[length..];
    }
    mended + rest
}

/// One line of JSON. It also escapes the control characters that JSON allows and a terminal obeys.
pub fn line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("values have only text keys");
    let escape = |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    let safe: Cow<str> = if json.contains(char::is_control) { json.chars().map(escape).collect() } else { json.into() };
    safe.into_owned() + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_pair_costs_one_character() {
        let parsed: String = parse_leniently(br#""\ud83d\ude42 \\ud83d \ude42 cut \ud83d""#).unwrap();
        assert_eq!(parsed, "🙂 \\ud83d \u{FFFD} cut \u{FFFD}");
    }

    #[test]
    fn no_control_character_is_written_raw() {
        assert_eq!(line(&"a\u{9B}31m\u{1B}"), "\"a\\u009b31m\\u001b\"\n");
    }
}
