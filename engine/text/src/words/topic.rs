//! Tells whether a text holds given words.
//!
//! Invariant: unlike a search, it never takes a near match, since what it selects is about to be removed. Only letter
//! case and the order of the words are free.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::split::is_unspaced;

/// The words that a bulk removal is about.
pub struct Topic {
    phrase: String,
}

fn lower(c: char) -> impl Iterator<Item = char> {
    c.to_lowercase().map(|c| if c == 'ς' { 'σ' } else { c })
}

fn folded(text: &str) -> String {
    text.nfkc().flat_map(lower).collect()
}

/// Whether two characters in a row are of one word. `ZetaClient` has two.
fn are_joined(before: char, after: char) -> bool {
    // Thai, Lao, Myanmar and Khmer do not mark where a word ends either.
    let has_edges =
        |c: char| !is_unspaced(c) && !matches!(c as u32, 0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF);
    let is_inner = |c: char| (c.is_alphanumeric() || is_combining_mark(c)) && has_edges(c);
    is_inner(before) && is_inner(after) && !(before.is_lowercase() && after.is_uppercase())
}

/// The byte offsets in `folded(text)` that lie inside a word, in order.
fn joints(text: &str) -> Vec<usize> {
    let mut joints = Vec::new();
    let mut offset = 0;
    let mut before = ' ';
    for c in text.nfkc() {
        joints.extend(are_joined(std::mem::replace(&mut before, c), c).then_some(offset));
        offset += lower(c).map(char::len_utf8).sum::<usize>();
    }
    joints
}

impl Topic {
    /// `None` if `words` is blank.
    pub fn new(words: &str) -> Option<Self> {
        Some(Self { phrase: folded(words).trim().to_owned() }).filter(|topic| !topic.phrase.is_empty())
    }

    /// Whether `text` has each of the words, whole.
    pub fn is_in(&self, text: &str) -> bool {
        let folded = folded(text);
        let joints = std::cell::LazyCell::new(|| joints(text));
        let is_edge = |offset: usize| joints.binary_search(&offset).is_err();
        let has = |word: &str| folded.match_indices(word).any(|(at, _)| is_edge(at) && is_edge(at + word.len()));
        self.phrase.split_whitespace().all(has)
    }

    /// Also inside a longer word. Scratch costs little to lose, and a search of its bytes would find that.
    pub fn has_trace_in(&self, text: &str) -> bool {
        folded(text).contains(&self.phrase) || self.is_in(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_match() {
        for (words, holding, lacking) in [
            ("university", "University discounts", "the universe repo"),
            ("port 80", "80 is the port.", "port 8080 is open"),
            ("the zeta", "The ZetaClient class", "a zeta_client"),
            ("client-zeta", "(CLIENT-ZETA)", "client-zetas"),
            ("müller", "MU\u{308}LLER GmbH", "Muller GmbH"),
            ("οδός", "ΟΔΌΣ 5", "οδόστρωμα"),
            ("缓存", "报价缓存在redis里", "缓慢存储"),
            ("redis", "报价缓存在redis里", "redistribute"),
            ("삼성", "삼성은 고객이다", "삼각형"),
        ] {
            let topic = Topic::new(words).unwrap();
            assert!(topic.is_in(holding) && !topic.is_in(lacking), "{words}");
        }
    }
}
