//! Splits prose and code into lower-case words.
//!
//! Invariant: every way to spell one name yields the same plain words, so `LoadGuard`, `load_guard` and "load guard"
//! meet, as do Vietnamese with and without its accents. The more exact spelling is yielded as well, and ranks higher.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, char::is_combining_mark, is_nfkc_quick};

use super::lexicon::is_stop_word;

/// Longer runs are encoded data, of which the start is enough to find it again.
const MAX_WORD_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A word of prose, or one part of a name.
    Plain,
    /// A whole identifier, file name, flag or operator.
    Name,
    /// A syllable of Vietnamese, as a rule without its accents. Most words of that language are two of them.
    Syllable,
    /// Two syllables in a row, joined.
    SyllablePair,
    /// A word with its accents; the word without them is yielded too.
    Accented,
    /// One character of a script that is written without spaces.
    Character,
    /// Two such characters in a row.
    CharacterPair,
}

impl Form {
    /// Whether it counts in word positions. The other forms say again what a word that counts has said.
    pub fn takes_a_place(self) -> bool {
        matches!(self, Self::Plain | Self::Syllable | Self::Character)
    }

    /// What it adds to a document's length, which then means the same in every language.
    pub fn half_words(self) -> u32 {
        if self == Self::Plain { 2 } else { self.takes_a_place().into() }
    }
}

pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub form: Form,
    /// Counts the runs of text between spaces, so the words of one path or identifier have the same number.
    pub chunk: u32,
}

/// Calls `visit` for each word, stop words included. A name comes after its parts.
pub(crate) fn for_each_word(text: &str, visit: impl FnMut(Word)) {
    let text = normalized(text);
    let is_vietnamese = !text.is_ascii() && text.contains(is_vietnamese_letter);
    let mut splitter = Splitter { visit, lower: String::new(), chunk: 0, is_vietnamese, syllable: String::new() };
    for chunk in text.split(|c: char| c.is_whitespace() || c == '`') {
        splitter.chunk(chunk);
        splitter.chunk += 1;
    }
}

/// Whether the first word says whom or what the rest is about, as in "auth: rotate the keys".
pub(crate) fn opens_with_label(text: &str) -> bool {
    let label = prefix_while(text, is_letter_or_digit);
    text[label.len()..].starts_with(": ") && label.len() > 1 && !is_stop_word(&label.to_lowercase())
}

fn normalized(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfkc().collect())
    }
}

/// Thai and Lao, Myanmar, Khmer, kana, Han and Hangul. Korean has spaces, but glues particles to its words.
fn is_unspaced(c: char) -> bool {
    matches!(c as u32, 0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x3041..=0x30FA | 0x30FC..=0x30FF
        | 0x3400..=0x9FFF | 0xAC00..=0xD7AF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

/// Letters that no other widely written language has.
fn is_vietnamese_letter(c: char) -> bool {
    matches!(c, 'đ' | 'Đ' | 'ơ' | 'ư' | '\u{1EA0}'..='\u{1EF9}')
}

/// Whether a lower-case word without accents could be Vietnamese: consonants, vowels, and one of a few endings.
fn is_syllable(word: &str) -> bool {
    let is_vowel = |c| "aeiouy".contains(c);
    let rhyme = word.trim_start_matches(|c| "bcdghklmnpqrstvx".contains(c));
    let ending = rhyme.trim_start_matches(is_vowel);
    word.len() - rhyme.len() <= 3
        && (1..=3).contains(&(rhyme.len() - ending.len()))
        && ["", "c", "ch", "m", "n", "ng", "nh", "p", "t"].contains(&ending)
}

fn is_letter_or_digit(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric()
    } else {
        !is_unspaced(c) && (c.is_alphanumeric() || is_combining_mark(c))
    }
}

fn is_operator(chunk: &str) -> bool {
    (2..=3).contains(&chunk.len())
        && chunk.bytes().all(|b| b"!%&*+-./:<=>?^|~".contains(&b))
        && !["--", "---", "...", "**", "***", "!!", "!!!", "???", "?!"].contains(&chunk)
}

fn prefix_while(text: &str, keep: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !keep(c)).unwrap_or(text.len())]
}

struct Splitter<F> {
    visit: F,
    lower: String,
    chunk: u32,
    is_vietnamese: bool,
    /// The word before, if it was a syllable.
    syllable: String,
}

impl<F: FnMut(Word)> Splitter<F> {
    fn chunk(&mut self, chunk: &str) {
        if is_operator(chunk) {
            return (self.visit)(Word { text: chunk, form: Form::Name, chunk: self.chunk });
        }
        let mut rest = chunk;
        while let Some(start) = rest.find(|c| is_letter_or_digit(c) || is_unspaced(c)) {
            let (before, from) = rest.split_at(start);
            if from.starts_with(is_unspaced) {
                let run = prefix_while(from, is_unspaced);
                self.unspaced(run);
                rest = &from[run.len()..];
                continue;
            }
            let name = prefix_while(from, |c| is_letter_or_digit(c) || matches!(c, '_' | '-' | '.'));
            let name = name.trim_end_matches(['_', '-', '.']);
            let after = &from[name.len()..];
            self.dotted(name);

            let dashes = before.len() - before.trim_end_matches('-').len();
            let sigil = ["++", "#"].iter().find(|sigil| name.len() == 1 && after.starts_with(**sigil));
            if let Some(sigil) = sigil {
                self.emit(&from[..name.len() + sigil.len()], Form::Name);
            } else if matches!(dashes, 1 | 2) && name.starts_with(|c: char| c.is_ascii_alphabetic()) {
                let opens_chunk = rest.len() == chunk.len();
                if opens_chunk {
                    self.emit(&rest[start - dashes..start + name.len()], Form::Name);
                }
            }
            rest = without_contraction(after);
        }
    }

    fn unspaced(&mut self, run: &str) {
        let mut previous = None;
        for (at, c) in run.char_indices() {
            let end = at + c.len_utf8();
            (self.visit)(Word { text: &run[at..end], form: Form::Character, chunk: self.chunk });
            if let Some(start) = previous.replace(at) {
                (self.visit)(Word { text: &run[start..end], form: Form::CharacterPair, chunk: self.chunk });
            }
        }
    }

    fn dotted(&mut self, name: &str) {
        for identifier in name.split('.') {
            self.identifier(identifier);
        }
        if name.contains('.') && !name.contains("..") {
            self.emit(name, Form::Name);
        }
    }

    fn identifier(&mut self, identifier: &str) {
        let mut parts = 0;
        for mut piece in identifier.split(['_', '-']) {
            while !piece.is_empty() {
                let (part, rest) = piece.split_at(first_hump(piece));
                self.plain(part);
                parts += 1;
                piece = rest;
            }
        }
        if parts > 1 {
            self.set_lower(identifier);
            self.lower.retain(|c| c != '_' && c != '-');
            (self.visit)(Word { text: &self.lower, form: Form::Name, chunk: self.chunk });
        }
    }

    fn plain(&mut self, word: &str) {
        self.set_lower(word);
        let word = self.lower.as_str();
        if !self.is_vietnamese && word.is_ascii() {
            return (self.visit)(Word { text: word, form: Form::Plain, chunk: self.chunk });
        }
        let bare = Some(without_accents(word)).filter(|bare| !bare.is_empty()).unwrap_or_else(|| word.to_owned());
        let is_syllable = self.is_vietnamese && is_syllable(&bare);
        // Without their accents `số` and `thế` would be dropped as English stop words.
        let keeps_accents = is_stop_word(word) || is_syllable && is_stop_word(&bare);
        let form = if is_syllable { Form::Syllable } else { Form::Plain };
        (self.visit)(Word { text: if keeps_accents { word } else { &bare }, form, chunk: self.chunk });
        if !keeps_accents && bare != word {
            (self.visit)(Word { text: word, form: Form::Accented, chunk: self.chunk });
        }
        let before = std::mem::take(&mut self.syllable);
        if is_syllable && !is_stop_word(word) {
            if !before.is_empty() {
                (self.visit)(Word { text: &(before + &bare), form: Form::SyllablePair, chunk: self.chunk });
            }
            self.syllable = bare;
        }
    }

    fn emit(&mut self, text: &str, form: Form) {
        self.set_lower(text);
        (self.visit)(Word { text: &self.lower, form, chunk: self.chunk });
    }

    fn set_lower(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(MAX_WORD_BYTES)];
        self.lower.clear();
        if text.is_ascii() {
            self.lower.push_str(text);
            self.lower.make_ascii_lowercase();
        } else {
            self.lower.extend(text.chars().flat_map(char::to_lowercase));
        }
    }
}

fn without_contraction(text: &str) -> &str {
    let Some(rest) = text.strip_prefix(['\'', '’']) else { return text };
    let ending = prefix_while(rest, is_letter_or_digit);
    let known = ["s", "t", "d", "m", "ll", "re", "ve"].iter().any(|known| ending.eq_ignore_ascii_case(known));
    if known { &rest[ending.len()..] } else { text }
}

/// The length of the first part of a camel-case word: `load|Guard`, `HTTP|Server`, `python|3`, but `URLs` and `s3`.
fn first_hump(word: &str) -> usize {
    let bytes = word.as_bytes();
    let starts_part = |at: usize| {
        let before = bytes[at - 1];
        let here = bytes[at];
        let lower_follows = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        if here.is_ascii_uppercase() {
            let plural = bytes.get(at + 1) == Some(&b's') && !bytes.get(at + 2).is_some_and(u8::is_ascii_lowercase);
            before.is_ascii_lowercase() || (before.is_ascii_alphanumeric() && lower_follows && !plural)
        } else {
            here.is_ascii_digit() && at >= 3 && bytes[..at].iter().all(u8::is_ascii_alphabetic)
        }
    };
    (1..bytes.len()).find(|&at| starts_part(at)).unwrap_or(bytes.len())
}

fn without_accents(word: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36F}').contains(c);
    word.nfd().filter(|c| !is_accent(c)).map(|c| if c == 'đ' { 'd' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(text: &str, expected: &str) {
        let mut words = Vec::new();
        super::for_each_word(text, |word| words.push(word.text.to_owned()));
        assert_eq!(words.join(" "), expected);
    }

    #[test]
    fn names_count_whole_and_in_parts() {
        check("LoadGuard load_guard", "load guard loadguard load guard loadguard");
        check("HTTPServer URLs s3 utf8", "http server httpserver urls s3 utf 8 utf8");
        check("src/main.rs, v2.3.", "src main rs main.rs v2 3 v2.3");
    }

    #[test]
    fn flags_and_symbols_are_words() {
        check("push --force -f", "push force --force f -f");
        check("C++ or C# `?.` && ...", "c c++ or c c# ?. &&");
    }

    #[test]
    fn contractions_lose_their_ending() {
        check("Ann's cache isn’t 'stale'", "ann cache isn stale");
    }

    #[test]
    fn other_scripts() {
        check("数据库API", "数 据 数据 库 据库 api");
        check("Đường ＡＰＩ", "duong đường api");
        check("mã số", "ma mã số maso");
        check("e\u{301}te\u{301}", "ete été");
    }
}
