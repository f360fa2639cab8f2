//! BERT's tokenizer: clean the text, split it into words, and take the longest known piece of each word repeatedly.

use serde::{Deserialize, Serialize};
use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

use super::vocabulary::Vocabulary;
use crate::blocks::BlockFile;
use crate::error::Result;

#[derive(Debug, Serialize, Deserialize)]
pub struct WordPiece {
    pub cleaning: Cleaning,
    pub unknown_id: u32,
    /// What a piece starts with in the vocabulary if it continues a word, usually `##`.
    pub continuation: String,
    /// A longer word is unknown.
    pub max_word_chars: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Cleaning {
    pub drop_controls: bool,
    pub separate_ideographs: bool,
    pub strip_accents: bool,
    pub lowercase: bool,
}

impl WordPiece {
    /// The cleaned text, with white space between its words. Each punctuation mark is a word.
    pub fn separate_words(&self, text: &str) -> String {
        let Cleaning { drop_controls, separate_ideographs, strip_accents, lowercase } = self.cleaning;
        let mut spaced = String::with_capacity(2 * text.len());
        let mut push = |c: char| {
            if is_punctuation(c) || (separate_ideographs && is_ideograph(c)) {
                spaced.extend([' ', c, ' ']);
            } else if lowercase {
                spaced.extend(c.to_lowercase());
            } else {
                spaced.push(c);
            }
        };
        let kept = text.chars().filter(|&c| !(drop_controls && is_control(c)));
        if strip_accents {
            kept.nfd().filter(|c| c.is_ascii() || !c.is_mark_nonspacing()).for_each(&mut push);
        } else {
            kept.for_each(&mut push);
        }
        spaced
    }

    pub fn encode_word(&self, file: &BlockFile, vocabulary: &Vocabulary, word: &str, ids: &mut Vec<u32>) -> Result<()> {
        if word.chars().count() > self.max_word_chars {
            ids.push(self.unknown_id);
            return Ok(());
        }
        let ids_before = ids.len();
        let mut marker = "";
        let mut rest = word;
        while !rest.is_empty() {
            let mut longest = None;
            vocabulary.prefixes(file, &[marker, rest].concat(), |bytes, piece| {
                if bytes > marker.len() {
                    longest = Some((bytes - marker.len(), piece.id));
                }
            })?;
            let Some((bytes, id)) = longest else {
                // One unknown part makes the whole word unknown.
                ids.truncate(ids_before);
                ids.push(self.unknown_id);
                break;
            };
            ids.push(id);
            marker = &self.continuation;
            rest = &rest[bytes..];
        }
        Ok(())
    }
}

fn is_control(c: char) -> bool {
    match c {
        '\t' | '\n' | '\r' | ' '..='~' => false,
        _ => c == char::REPLACEMENT_CHARACTER || c.is_other(),
    }
}

fn is_punctuation(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_punctuation() } else { c.is_punctuation() }
}

/// The CJK ideographs, by the ranges that `tokenizers` uses. Kana and Hangul are not among them.
fn is_ideograph(c: char) -> bool {
    matches!(
        u32::from(c),
        0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x20000..=0x2A6DF
            | 0x2A700..=0x2B81F
            | 0x2B920..=0x2CEAF
            | 0x2F800..=0x2FA1F
    )
}
