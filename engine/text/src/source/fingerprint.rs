//! Fingerprints a file's content, to tell later whether it has changed.
//!
//! Invariant: fingerprints are stored, so the result for a given content never changes between versions or hosts.

use std::borrow::Cow;

use crate::decode::decode;

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// Sixteen hex digits that a formatter leaves alone: they ignore white space, line endings, a byte order mark, the
/// style of quotes, trailing commas, semicolons and the brackets around an arrow function's only parameter.
pub fn fingerprint(content: &[u8]) -> String {
    let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
    let mut hash = FNV_OFFSET;
    let mut optional_bracket = None;
    for (at, &byte) in content.iter().enumerate() {
        let rest = &content[at + 1..];
        let significant = match byte {
            b'\'' => b'"',
            // Changing the style of quotes changes which of them need escaping.
            b'\\' if matches!(rest.first(), Some(b'"' | b'\'')) => continue,
            b',' if matches!(rest.trim_ascii_start().first(), None | Some(b')' | b']' | b'}' | b'>')) => continue,
            // All semicolons go: whether one ends a line depends on where the lines are broken.
            b';' => continue,
            b'(' if let Some(length) = lone_parameter(rest) => {
                optional_bracket = Some(at + 1 + length);
                continue;
            }
            b')' if optional_bracket == Some(at) => continue,
            _ if byte.is_ascii_whitespace() => continue,
            _ => byte,
        };
        hash = (hash ^ u64::from(significant)).wrapping_mul(FNV_PRIME);
    }
    format!("{hash:016x}")
}

/// `content` in the encoding to compare with a `stored` fingerprint: as UTF-8, if it may have become UTF-16 since.
pub fn as_fingerprinted<'a>(content: &'a [u8], stored: &str) -> Cow<'a, [u8]> {
    let decoded = decode(content);
    if decoded.encoding.is_utf16() && fingerprint(content) != stored {
        return decoded.text.into_owned().into_bytes().into();
    }
    content.into()
}

/// The length of the name in `x) =>`, with any space around it.
fn lone_parameter(text: &[u8]) -> Option<usize> {
    let name = text.trim_ascii_start();
    let length = name.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(byte)).count();
    let closing = name[length..].trim_ascii_start();
    let is_arrow = length > 0 && closing.strip_prefix(b")")?.trim_ascii_start().starts_with(b"=>");
    is_arrow.then_some(text.len() - closing.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_reformatting_goes_unnoticed() {
        let original = fingerprint(br#"f("it's", [1, 2]); g()"#);
        assert_eq!(fingerprint("\u{feff}f(\r\n\t'it\\'s',\r\n\t[1, 2,],\r\n)\r\ng();\r\n".as_bytes()), original);
        assert_eq!(fingerprint(b"a.map((x) => x)"), fingerprint(b"a.map(x => x)"));
        assert_ne!(fingerprint(b"(a + b) * c"), fingerprint(b"a + b * c"));
        for changed in [r#"f("it's", [1, 3]); g()"#, r#"f("it's", [12]); g()"#, r#"f("it's", [1, 2]); G()"#] {
            assert_ne!(fingerprint(changed.as_bytes()), original);
        }
    }

    #[test]
    fn a_file_saved_again_as_utf16_is_unchanged() {
        let wide = crate::decode::Encoding::Utf16LittleEndian.encode("f('é')\r\n");
        for (then, is_same) in [("f('é')".as_bytes(), true), (&wide, true), (b"g()", false)] {
            let stored = fingerprint(then);
            assert_eq!(fingerprint(&as_fingerprinted(&wide, &stored)) == stored, is_same);
        }
    }

    #[test]
    fn the_hash_is_fnv_1a_for_good() {
        assert_eq!(fingerprint(b"foobar"), "85944171f73967e8");
    }
}
