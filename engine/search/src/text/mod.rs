//! Turns text into terms.
//!
//! Invariant: documents and queries pass through the same analysis. A change to what it yields for any text needs a new
//! [`FORMAT`](crate::FORMAT).

mod calendar;
mod dates;
mod lexicon;
pub(crate) mod spelling;
mod words;
mod zone;

pub(crate) use dates::find_period;
pub(crate) use lexicon::{Rarity, englishness, is_stop_word, rarity, stem};
pub(crate) use words::{Form, Word, for_each_word, opens_with_label};
pub(crate) use zone::DAY;

pub use calendar::Direction;
pub use dates::named_period;
pub use zone::Zone;

/// The distinct stems of `text` in order of first use, without stop words.
pub fn terms(text: &str) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut stems = Vec::new();
    for_each_word(text, |word| {
        if let Some(stem) = stem(word.text)
            && seen.insert(stem.to_string())
        {
            stems.push(stem.into_owned());
        }
    });
    stems
}

/// The `limit` stems that `text` has most often. Of equally frequent ones, the earlier comes first.
pub fn commonest_terms(text: &str, limit: usize) -> Vec<String> {
    let mut places = rustc_hash::FxHashMap::default();
    let mut counted: Vec<(String, u32)> = Vec::new();
    for_each_word(text, |word| {
        let Some(stem) = stem(word.text) else { return };
        let place = *places.entry(stem.to_string()).or_insert(counted.len());
        if place == counted.len() {
            counted.push((stem.into_owned(), 0));
        }
        counted[place].1 += 1;
    });
    counted.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counted.into_iter().take(limit).map(|(stem, _)| stem).collect()
}
