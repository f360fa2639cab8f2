//! Words and lines: cutting text into them, comparing them, and showing them in little room.

mod negation;
pub(crate) mod split;
mod topic;

use std::borrow::Cow;

pub(crate) use self::negation::is_negation;
pub use self::split::is_unspaced;
pub use self::topic::Topic;
use crate::redact;

/// At most `max_bytes` of `text`, ending in an ellipsis where it was cut.
pub fn shorten(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    let kept = &text[..text.floor_char_boundary(max_bytes.saturating_sub('…'.len_utf8()))];
    // Prefer the end of a word, unless that throws much away.
    let kept = kept.rfind(' ').filter(|&space| space + 20 > kept.len()).map_or(kept, |space| &kept[..space]);
    format!("{kept}…").into()
}

/// `text` on one line, with nothing in it that a terminal would act on.
pub fn one_line(text: &str) -> String {
    redact::printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// "1 memory", "2 memories".
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// The share of the shorter text's telling terms that the other has too, and how many those are.
pub fn overlap(a: &str, b: &str) -> (f32, usize) {
    let a = sayonce_search::terms(a);
    let b = sayonce_search::terms(b);
    let known: std::collections::BTreeSet<_> = b.iter().collect();
    let shared = a.iter().filter(|term| known.contains(term)).count();
    (shared as f32 / a.len().min(b.len()).max(1) as f32, shared)
}

/// The lines of `text` that `other` does not have, or has less often.
pub fn lines_beyond(text: &str, other: &str) -> String {
    let mut unmatched = std::collections::BTreeMap::new();
    for line in other.lines() {
        *unmatched.entry(line.trim()).or_insert(0_usize) += 1;
    }
    let mut beyond = Vec::new();
    for line in text.lines() {
        match unmatched.get_mut(line.trim()) {
            Some(count) if *count > 0 => *count -= 1,
            _ => beyond.push(line),
        }
    }
    beyond.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortened_text_fits() {
        let text = "报价缓存 moved into the process";
        for max in 3..text.len() {
            let short = shorten(text, max);
            assert!(short.len() <= max && short.ends_with('…'), "{short:?} in {max}");
        }
        assert_eq!(shorten(text, text.len()), text);
    }
}
