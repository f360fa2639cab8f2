//! Marks each sentence of a prompt with the cues that the language tables find in it.
//!
//! A table in `languages/` opens with words common in its language, then has `@name` lines, each a class of words,
//! and `[cue]` sections of one [pattern](super::pattern) a line. `[harmless]` and `[quoting]` hide words from the
//! sections after them.
//!
//! Invariant: only the tables know any language, and only those of the prompt's language are parsed.

use std::sync::{LazyLock, OnceLock};

use super::pattern::{Alternative, Alternatives, Pattern, Phrase, Position};
use super::prose;
use crate::words::split::{PAUSE, QUOTED, is_unspaced, words};

const TABLES: &[&str] = &[
    include_str!("languages/en.txt"),
    include_str!("languages/zh.txt"),
    include_str!("languages/vi.txt"),
    include_str!("languages/ja.txt"),
    include_str!("languages/ko.txt"),
    include_str!("languages/de.txt"),
    include_str!("languages/fr.txt"),
    include_str!("languages/es.txt"),
    include_str!("languages/pt.txt"),
    include_str!("languages/it.txt"),
    include_str!("languages/nl.txt"),
    include_str!("languages/pl.txt"),
    include_str!("languages/ru.txt"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cue {
    /// "ok", "please": may come before the start of a clause.
    Opener,
    /// "never mind": an idiom whose words are no cue.
    Harmless,
    /// "the log says": what follows is somebody else's.
    Quoting,
    /// "summarize it": what came before is somebody else's.
    Quoted,
    /// "from now on", "never ...".
    Standing,
    /// "I prefer".
    Preference,
    /// "that's wrong", "I told you", even when put as a question.
    Rebuke,
    /// "why did you ...": a complaint if the person goes on to say why not, and otherwise a question.
    Challenge,
    /// "we use", "remember that".
    Convention,
    /// "remember that": tells what is so.
    Note,
    /// "don't ...", "stop ...".
    Prohibition,
    /// "no, ...", "X, not Y": corrects only when there is work to correct.
    Contrast,
    /// "should", "again": too weak alone.
    Hint,
    /// "for now", "yet".
    Passing,
    /// "I'll do that myself": for the moment only, unless it is the reason for a standing wish.
    Takeover,
    /// "in this function", "do that": ties a sentence to the work at hand.
    Narrow,
    /// "crashes", "doesn't work": a fault in the program rather than in the agent's ways.
    Report,
    /// "add a ...": new work.
    Task,
    /// "write a function": new work that the rest of the prompt specifies.
    Making,
    /// "from now on", "never push": about the agent's ways, even in the middle of a specification.
    Conduct,
    /// "fix it": about work that is under way.
    Referring,
    /// Any other request to act.
    Order,
    /// A question without its mark.
    Question,
    /// "explain ...": a request for information only.
    Inquiry,
    /// "make sure", "we only": often part of something lasting, so worth asking the agent about.
    Lasting,
    /// "from now on": leaves no doubt that a standing wish is meant. Without this section, any such wish is plain.
    Plain,
}

impl Cue {
    fn is_wish(self) -> bool {
        matches!(self, Self::Standing | Self::Preference)
    }
}

const SECTIONS: &[(&str, Cue)] = &[
    ("[opener]", Cue::Opener),
    ("[harmless]", Cue::Harmless),
    ("[quoting]", Cue::Quoting),
    ("[quoted]", Cue::Quoted),
    ("[standing]", Cue::Standing),
    ("[preference]", Cue::Preference),
    ("[rebuke]", Cue::Rebuke),
    ("[challenge]", Cue::Challenge),
    ("[convention]", Cue::Convention),
    ("[note]", Cue::Note),
    ("[prohibition]", Cue::Prohibition),
    ("[contrast]", Cue::Contrast),
    ("[hint]", Cue::Hint),
    ("[passing]", Cue::Passing),
    ("[takeover]", Cue::Takeover),
    ("[narrow]", Cue::Narrow),
    ("[report]", Cue::Report),
    ("[task]", Cue::Task),
    ("[making]", Cue::Making),
    ("[conduct]", Cue::Conduct),
    ("[referring]", Cue::Referring),
    ("[order]", Cue::Order),
    ("[question]", Cue::Question),
    ("[inquiry]", Cue::Inquiry),
    ("[lasting]", Cue::Lasting),
    ("[plain]", Cue::Plain),
];

pub(super) struct Sentence<'a> {
    pub(super) text: &'a str,
    /// The cue and the number of each pattern that matched.
    pub(super) cues: Vec<(Cue, usize)>,
    /// How many words say something beyond refusing or scolding. Two characters of an unspaced script count as one.
    pub(super) substance: usize,
}

impl Sentence<'_> {
    pub(super) fn has(&self, cue: Cue) -> bool {
        self.cues.iter().any(|(its, _)| *its == cue)
    }

    pub(super) fn is_asked(&self) -> bool {
        self.has(Cue::Question) || self.text.trim_end_matches(['!', '！', ')', ' ']).ends_with(['?', '？'])
    }
}

/// The person's own sentences in `prompt`, up to any passage that they introduce as a quotation.
pub(super) fn read(prompt: &str) -> Vec<Sentence<'_>> {
    let texts = prose::sentences(prompt);
    let owned: Vec<Vec<String>> = texts.iter().map(|text| words(text)).collect();
    let all: Vec<Vec<&str>> = owned.iter().map(|words| words.iter().map(String::as_str).collect()).collect();
    let languages: Vec<&Language> = likely_tables(&all.concat()).map(Language::of_table).collect();
    let mut sentences = Vec::new();
    let mut is_specifying = false;
    for (text, words) in texts.into_iter().zip(&all) {
        let marked = languages.iter().map(|language| language.mark(text, words));
        let best = marked.rev().max_by_key(|it| it.cues.iter().filter(|(cue, _)| *cue != Cue::Lasting).count());
        let mut sentence = best.unwrap_or(Sentence { text, cues: Vec::new(), substance: 0 });
        is_specifying |= sentence.has(Cue::Making);
        if is_specifying && sentence.has(Cue::Standing) && !sentence.has(Cue::Conduct) {
            sentence.cues.push((Cue::Narrow, usize::MAX));
        }
        if sentence.has(Cue::Takeover) && !sentence.has(Cue::Standing) {
            sentence.cues.push((Cue::Passing, usize::MAX));
        }
        // These only qualify other cues.
        sentence.cues.retain(|(cue, _)| !matches!(cue, Cue::Conduct | Cue::Takeover));
        if !sentence.has(Cue::Task) {
            sentence.cues.retain(|(cue, _)| *cue != Cue::Referring);
        }
        if sentence.has(Cue::Quoted) && prompt.trim_end().ends_with(&format!("\n{text}")) {
            sentences.clear();
        }
        let introduces_quotation = sentence.has(Cue::Quoting) && text.contains([':', '：']) && !words.contains(&QUOTED);
        sentences.push(sentence);
        if introduces_quotation {
            break;
        }
    }
    sentences
}

/// The tables whose common words are most frequent in `words`; English when none is. Languages are kept apart
/// because they share spellings: "nie" is "never" in German and "not" in Polish.
fn likely_tables(words: &[&str]) -> impl Iterator<Item = usize> + use<> {
    const SAMPLE_WORDS: usize = 48;
    static COMMON_WORDS: LazyLock<Vec<Alternatives>> = LazyLock::new(|| {
        TABLES.iter().map(|table| Alternatives(alternatives_in(table.lines().next().unwrap_or("")))).collect()
    });
    let score =
        |common: &Alternatives| (0..words.len().min(SAMPLE_WORDS)).filter(|&at| common.begin(&words[at..])).count();
    let scores: Vec<usize> = COMMON_WORDS.iter().map(score).collect();
    let best = scores.iter().copied().max().unwrap_or(0);
    let is_ascii = words.iter().all(|word| word.is_ascii());
    let is_likely = move |row: usize, score| if best == 0 { row == 0 || !is_ascii } else { score * 3 > best * 2 };
    scores.into_iter().enumerate().filter(move |(row, score)| is_likely(*row, *score)).map(|(row, _)| row)
}

fn alternatives_in(line: &'static str) -> Vec<Alternative> {
    line.split_ascii_whitespace().map(Alternative::new).collect()
}

struct Language {
    patterns: Vec<(Cue, Pattern)>,
}

impl Language {
    fn of_table(row: usize) -> &'static Self {
        static PARSED: [OnceLock<Language>; TABLES.len()] = [const { OnceLock::new() }; TABLES.len()];
        PARSED[row].get_or_init(|| Self::parse(TABLES[row]))
    }

    fn parse(table: &'static str) -> Self {
        let mut classes = Vec::new();
        let mut patterns = Vec::new();
        let mut section = None;
        for line in table.lines().skip(1).filter(|line| !line.is_empty()) {
            if line.starts_with('[') {
                section = SECTIONS.iter().find(|(heading, _)| *heading == line).map(|(_, cue)| *cue);
            } else if let Some(cue) = section {
                patterns.push((cue, Pattern::parse(line, &classes)));
            } else if let Some((name, members)) = line.split_once(' ') {
                classes.push((name, alternatives_in(members)));
            }
        }
        Self { patterns }
    }

    fn patterns(&self, cue: Cue) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().filter(move |(its, _)| *its == cue).map(|(_, pattern)| pattern)
    }

    fn mark<'a>(&self, text: &'a str, words: &[&str]) -> Sentence<'a> {
        let mut phrase = self.phrase(words);
        let mut cues = Vec::new();
        let mut is_substance: Vec<bool> = words.iter().map(|word| *word != PAUSE).collect();
        for (number, (cue, pattern)) in self.patterns.iter().enumerate() {
            if *cue == Cue::Opener {
                continue;
            }
            let Some(found) = pattern.find(&phrase) else { continue };
            match cue {
                Cue::Harmless => phrase.words[found].fill(QUOTED),
                Cue::Quoting => phrase.words[found.end..].fill(QUOTED),
                Cue::Rebuke if !pattern.has_gap() => is_substance[found].fill(false),
                _ => {}
            }
            cues.push((*cue, number));
        }
        if self.patterns(Cue::Plain).next().is_none() && cues.iter().any(|(cue, _)| cue.is_wish()) {
            cues.push((Cue::Plain, usize::MAX));
        }
        // A word that passed its position on is an opener.
        for (at, pair) in phrase.positions.windows(2).enumerate() {
            is_substance[at] &= pair.contains(&Position::Inside);
        }
        let halves = words.iter().zip(is_substance).filter(|(_, counts)| *counts);
        let halves: usize = halves.map(|(word, _)| if word.starts_with(is_unspaced) { 1 } else { 2 }).sum();
        Sentence { text, cues, substance: halves / 2 }
    }

    fn phrase<'a>(&self, words: &[&'a str]) -> Phrase<'a> {
        let mut phrase = Phrase { words: words.to_vec(), positions: vec![Position::Inside; words.len() + 1] };
        phrase.positions[0] = Position::Sentence;
        for (at, word) in words.iter().enumerate() {
            let here = phrase.positions[at];
            if *word == PAUSE {
                phrase.positions[at + 1] = here.max(Position::Clause);
            } else if here > Position::Inside
                && let Some(end) = self.patterns(Cue::Opener).find_map(|opener| opener.end_from(&phrase, at))
            {
                phrase.positions[end] = here;
            }
        }
        phrase
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_well_formed() {
        for table in TABLES {
            let (classes, _) = table.split_once("\n[").unwrap();
            for line in table.lines() {
                assert_eq!(line, line.to_lowercase().trim(), "words are matched in lower case");
                assert!(!line.starts_with('[') || SECTIONS.iter().any(|(heading, _)| *heading == line), "{line}");
                assert!(!line.contains("||") && !line.contains("  ") && !line.contains('\''), "{line}");
                for class in line.split([' ', '|', '?', '!']).filter(|word| word.starts_with('@')) {
                    assert!(classes.contains(&format!("\n{class} ")), "{class} is not defined");
                }
            }
        }
    }
}
