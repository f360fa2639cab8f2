//! Judges a value by its look alone: placeholder, code, word or random.
//!
//! Invariant: nothing here knows what stands beside the value.

use super::listed;

/// Types, literals and states that follow "password:" or "the password is" without being one.
const ORDINARY: &str = "null nil none undefined true false yes no on off empty blank string str text bytes int bool \
    boolean number any unknown object option optional self this new await env value input prompt stdin default \
    include omit same-origin password passwd pass pwd secret token key user username name example sample dummy \
    redacted hidden todo tbd n/a not the a an in it is that what here there above below same set unset reset sent \
    kept known shown given taken gone lost wrong right correct incorrect valid invalid weak strong long short ok \
    okay fine good bad safe unsafe secure insecure public private present absent mandatory necessary different \
    random unique stale old case-sensitive sensitive plain plaintext cleartext read written ready required login \
    work continue verify match write error failure again elsewhere somewhere too now auto always never file";

const PLACEHOLDER_PARTS: &[&str] =
    &["xxxx", "***", "...", "…", "••", "your_", "your-", "your ", "placeholder", "redacted", "_here", "-here"];

/// `$TOKEN`, `<key>`, `{{ secret }}`, `your-key-here`: text that stands where a secret would.
pub(super) fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_variable = value.strip_prefix(['$', '%', '#', '@', ':']).is_some_and(|name| {
        name.starts_with(['{', '(']) || name.len() <= 2 || is_constant(name.trim_end_matches('%')) || is_code_name(name)
    });
    is_variable
        || value.starts_with(['<', '{', '[', '('])
        || ["${", "{{", "{}", "$("].iter().any(|opener| value.contains(opener))
        || PLACEHOLDER_PARTS.iter().any(|part| lower.contains(part))
        || lower.chars().all(|c| c == 'x' || !c.is_alphanumeric())
        || listed(ORDINARY, value)
}

/// Whether `value` only names a secret, or says where it is.
pub(super) fn is_stand_in(value: &str) -> bool {
    is_placeholder(value) || is_location(value) || is_constant(value)
}

/// A path or a URL, which says where a secret is kept.
fn is_location(value: &str) -> bool {
    let rooted = ["/", "./", "../", "~/"].iter().any(|root| value.starts_with(root));
    let is_relative = value.contains('/') && value.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    value.contains("://") || value.contains(":\\") || ((rooted || is_relative) && !looks_random(value))
}

/// `DB_PASSWORD`: the name of a variable rather than its content.
fn is_constant(value: &str) -> bool {
    value.contains('_')
        && value.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
        && !looks_random(value)
}

/// An identifier or a chain of them without digits, such as `self.api_key`.
pub(super) fn is_code_name(value: &str) -> bool {
    value.bytes().all(|b| b.is_ascii_alphabetic() || b"_.:".contains(&b)) && !looks_random(value)
}

/// An unquoted value that a program would evaluate.
pub(super) fn is_expression(value: &str) -> bool {
    let value = value.trim_start_matches(['&', '*', '!']);
    let name_len = super::run_len(value, |c| c.is_ascii_alphanumeric() || "_.:?!".contains(c));
    let (name, rest) = value.split_at(name_len);
    let is_member = name.contains('.') && name.split('.').all(|part| !part.ends_with(|c: char| c.is_ascii_digit()));
    let is_sized_type = name.strip_prefix(['u', 'i', 'f']).is_some_and(|bits| listed("8 16 32 64 128", bits));
    (rest.starts_with(['(', '[', '<', '{']) || rest.starts_with("->") || name.contains("::") || is_member)
        && !looks_random(name)
        || is_sized_type
        || is_constant(value)
}

/// "hashed", "missing", "configurable": what prose says about a password.
pub(super) fn is_description(word: &str) -> bool {
    ["ed", "ing", "ly", "ble", "ive", "ent", "ant", "al", "ous", "less", "tion"].iter().any(|end| word.ends_with(end))
}

pub(super) fn mixes_letters_and_digits(value: &str) -> bool {
    value.bytes().any(|b| b.is_ascii_digit()) && value.bytes().any(|b| b.is_ascii_alphabetic())
}

/// Hexadecimal, with or without dashes: as likely a commit, a checksum or a UUID as a key.
pub(super) fn is_hex(value: &str) -> bool {
    value.strip_prefix("0x").unwrap_or(value).bytes().all(|b| b.is_ascii_hexdigit() || b == b'-')
}

/// Whether `value` is long and little of it can be pronounced. Entropy per character cannot tell a key from
/// `parseHttp2SettingsFrame` at these lengths; the share of it made of words can.
pub(super) fn looks_random(value: &str) -> bool {
    const MIN_CHARACTERS: usize = 16;
    let characters = value.bytes().filter(u8::is_ascii_alphanumeric).count();
    if characters < MIN_CHARACTERS {
        return false;
    }
    if is_hex(value) {
        return mixes_letters_and_digits(value);
    }
    let mut in_words = 0;
    let mut pieces = 0;
    for piece in parts(value) {
        pieces += 1;
        if is_pronounceable(piece) {
            in_words += piece.len();
        }
    }
    // Names made of abbreviations, such as `TLS_ECDHE_RSA_WITH_AES_128`, have a separator between most pieces.
    let separators = value.len() - characters;
    in_words * 100 < characters * 55 && pieces >= 4 + separators * 2
}

/// Too short for [`looks_random`], yet in pieces too small to be the words of a name.
pub(super) fn is_jumbled(value: &str) -> bool {
    let in_words: usize = parts(value).filter(|piece| is_pronounceable(piece)).map(str::len).sum();
    let has_both_cases =
        value.contains(|c: char| c.is_ascii_uppercase()) && value.contains(|c: char| c.is_ascii_lowercase());
    let is_unbroken = !value.contains(['_', '-', '.', '/', ':', '(']);
    value.len() >= 12
        && has_both_cases
        && is_unbroken
        && parts(value).count() * 3 > value.len()
        && in_words * 2 <= value.len()
}

fn is_pronounceable(piece: &str) -> bool {
    let is_vowel = |c: char| "aeiouy".contains(c.to_ascii_lowercase());
    piece.len() >= 3
        && piece.matches(is_vowel).count() * 5 >= piece.len()
        && piece.split(is_vowel).all(|consonants| consonants.len() <= 3)
}

/// The words and numbers of an identifier: `dbAPIKey_2` has `db`, `API`, `Key` and `2`.
pub(super) fn parts(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        let bytes = rest.as_bytes();
        let count = |from: usize, class: fn(&u8) -> bool| bytes[from..].iter().take_while(|b| class(b)).count();
        let len = match count(0, u8::is_ascii_uppercase) {
            0 if bytes.first()?.is_ascii_digit() => count(0, u8::is_ascii_digit),
            capitals @ (0 | 1) => capitals + count(capitals, u8::is_ascii_lowercase),
            capitals => capitals - usize::from(bytes.get(capitals).is_some_and(u8::is_ascii_lowercase)),
        };
        let (part, after) = rest.split_at(len);
        rest = after;
        Some(part)
    })
}
