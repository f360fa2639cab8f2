//! Reads a query into the distinct things that it asks about.
//!
//! Invariant: the work that a query can cause is bounded, however much was pasted into it.

use rustc_hash::FxHashMap;

use crate::{
    index::Name,
    text::{self, Form, Rarity, Word},
};

/// A request stands before or after what was pasted with it, so the middle of a huge prompt is skipped.
const MAX_TEXT_BYTES: usize = 16 * 1024;
const MAX_CONCEPTS: usize = 160;
/// Only so many lines that differ in nothing but their digits are read.
const MAX_ALIKE_LINES: usize = 3;
/// Only so many words at the start are tried as halves of a compound.
const MAX_JOINED: usize = 16;
const COMMON_EMPHASIS: f32 = 0.8;
/// The most that a word gains by being repeated.
const REPEAT_BONUS: f32 = 0.7;
const DATE_EMPHASIS: f32 = 0.5;
/// Keeps a long path from outweighing the words around it.
const SIBLING_DECAY: f32 = 0.3;

pub(super) struct Concept {
    /// As first written, in lower case.
    pub word: String,
    pub stem: String,
    /// The stem of this word and the one before it, written as one.
    pub joined: Option<String>,
    pub form: Form,
    /// The concepts that spell this one with its accents.
    pub accented: Vec<usize>,
    /// How many words come before its first use, counted as in a posting.
    pub first: u32,
    uses: u32,
    /// How many words its path or identifier has; 1 if it ever stands alone.
    pub siblings: u32,
    pub rarity: Rarity,
    /// It only served to name a date.
    pub dates: bool,
    /// Its weight in a score, before anything is known of the store.
    pub emphasis: f32,
}

impl Concept {
    fn emphasis(&self) -> f32 {
        let form = match self.form {
            Form::Plain | Form::Name | Form::Syllable | Form::CharacterPair => 1.0,
            Form::Character => 0.6,
            Form::SyllablePair => 0.5,
            Form::Accented => 0.1,
        };
        let everyday = if self.rarity <= Rarity::Common { COMMON_EMPHASIS } else { 1.0 };
        let date = if self.dates { DATE_EMPHASIS } else { 1.0 };
        let stress = 1.0 + REPEAT_BONUS * (1.0 - 1.0 / self.uses as f32);
        form * everyday * date * stress * libm::powf(self.siblings as f32, -SIBLING_DECAY)
    }
}

#[derive(Default)]
pub(super) struct QueryConcepts {
    pub concepts: Vec<Concept>,
    /// The concepts of each distinct line that has any.
    pub passages: Vec<Vec<usize>>,
    /// Negative if the query is in another language.
    pub englishness: i32,
}

pub(super) fn readable(text: &str) -> [&str; 2] {
    let head = text.floor_char_boundary(MAX_TEXT_BYTES / 2);
    let tail = text.floor_char_boundary(text.len().saturating_sub(MAX_TEXT_BYTES / 2));
    if tail <= head { [text, ""] } else { [&text[..head], &text[tail..]] }
}

pub(super) fn read(text: &str, date_phrase: &str) -> QueryConcepts {
    let mut reader = Reader { date_stems: text::terms(date_phrase), ..Reader::default() };
    let mut shapes: FxHashMap<Vec<u8>, usize> = FxHashMap::default();
    for line in readable(text).into_iter().flat_map(str::lines) {
        let alike = shapes.entry(line.bytes().filter(|byte| !byte.is_ascii_digit()).collect()).or_default();
        *alike += 1;
        if *alike <= MAX_ALIKE_LINES {
            reader.line(line);
        }
    }
    let mut query = reader.query;
    if query.concepts.len() > MAX_CONCEPTS {
        query.retain(|_, concept| concept.rarity > Rarity::Common && !is_serial(&concept.word));
    }
    if let Some(excess) = query.concepts.len().checked_sub(MAX_CONCEPTS) {
        query.retain(|at, _| !(MAX_CONCEPTS / 2..MAX_CONCEPTS / 2 + excess).contains(&at));
    }
    query.concepts.iter_mut().for_each(|concept| concept.emphasis = concept.emphasis());
    query.passages.retain(|passage| !passage.is_empty());
    query.passages.sort_unstable();
    query.passages.dedup();
    query
}

impl QueryConcepts {
    fn retain(&mut self, keep: impl Fn(usize, &Concept) -> bool) {
        let mut places = Vec::new();
        for (at, concept) in std::mem::take(&mut self.concepts).into_iter().enumerate() {
            places.push(keep(at, &concept).then_some(self.concepts.len()));
            self.concepts.extend(places[at].map(|_| concept));
        }
        for list in self.passages.iter_mut().chain(self.concepts.iter_mut().map(|concept| &mut concept.accented)) {
            *list = list.iter().filter_map(|&at| places[at]).collect();
        }
    }
}

#[derive(Default)]
struct Reader {
    query: QueryConcepts,
    date_stems: Vec<String>,
    by_spelling: FxHashMap<Name, usize>,
    by_stem: FxHashMap<Name, usize>,
    words: u32,
}

impl Reader {
    fn line(&mut self, line: &str) {
        let mut uses: Vec<(u32, usize)> = Vec::new();
        let mut before: Option<(u32, String)> = None;
        text::for_each_word(line, |word| {
            self.query.englishness += text::englishness(&word);
            let concept = self.concept(&word);
            // The lexicon knows a word by its accents, and the word without them came just before.
            if word.form == Form::Accented
                && let Some(accented) = concept
                && let Some(&(_, bare)) = uses.last()
            {
                let concepts = &mut self.query.concepts;
                concepts[bare].rarity = concepts[accented].rarity;
                if concepts[accented].uses == 1 {
                    concepts[bare].accented.push(accented);
                }
            }
            uses.extend(concept.map(|concept| (word.chunk, concept)));
            let is_half = word.form == Form::Plain && self.query.concepts.len() <= MAX_JOINED;
            let half = std::mem::replace(&mut before, is_half.then(|| (word.chunk, word.text.to_owned())));
            if is_half
                && let Some(concept) = concept
                && let Some((chunk, half)) = half
                && chunk + 1 == word.chunk
                && !text::is_stop_word(&half)
            {
                let joined = &mut self.query.concepts[concept].joined;
                *joined = joined.take().or_else(|| text::stem(&(half + word.text)).map(String::from));
            }
        });
        for chunk in uses.chunk_by(|a, b| a.0 == b.0) {
            let concepts = &mut self.query.concepts;
            let parts = chunk.iter().filter(|&&(_, at)| concepts[at].form == Form::Plain).count().max(1) as u32;
            for &(_, at) in chunk {
                let siblings = if matches!(concepts[at].form, Form::Plain | Form::Name) { parts } else { 1 };
                concepts[at].siblings = concepts[at].siblings.min(siblings);
            }
        }
        let mut passage: Vec<usize> = uses.into_iter().map(|(_, concept)| concept).collect();
        passage.sort_unstable();
        passage.dedup();
        self.query.passages.push(passage);
    }

    /// `None` for a stop word.
    fn concept(&mut self, word: &Word) -> Option<usize> {
        let spelling = Name::term(word.text);
        let concepts = &mut self.query.concepts;
        let at = match self.by_spelling.get(&spelling) {
            Some(&at) => at,
            None => {
                let stem = text::stem(word.text)?;
                *self.by_stem.entry(Name::term(&stem)).or_insert_with(|| {
                    concepts.push(Concept {
                        word: word.text.to_owned(),
                        joined: None,
                        form: word.form,
                        first: self.words,
                        accented: Vec::new(),
                        uses: 0,
                        siblings: u32::MAX,
                        rarity: text::rarity(word.text, &stem),
                        dates: self.date_stems.iter().any(|date| *date == stem),
                        emphasis: 1.0,
                        stem: stem.into_owned(),
                    });
                    concepts.len() - 1
                })
            }
        };
        concepts[at].uses += 1;
        self.by_spelling.insert(spelling, at);
        self.words += u32::from(word.form.takes_a_place());
        Some(at)
    }
}

/// Timestamps, line numbers, addresses and hashes: the bulk of a log's distinct words.
pub(super) fn is_serial(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) || word.bytes().filter(u8::is_ascii_digit).count() > 4
}
