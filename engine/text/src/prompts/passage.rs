//! Chooses the few sentences of a turn that bear on a question.

use std::collections::{BTreeMap, BTreeSet};

use sayonce_search::terms;
use serde::Serialize;

use crate::words::one_line;

/// A longer sentence is cut into pieces, so that a match at its end can be shown.
const PIECE_BYTES: usize = 300;
/// What a word counts for when the passage has it already.
const REPEAT_WEIGHT: f32 = 0.1;
/// Of a request and a reply that match about as well, the reply has the answer.
const REPLY_WEIGHT: f32 = 1.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Request,
    Reply,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Passage {
    pub from: Side,
    pub text: String,
    /// With a passage from the request, what the reply says to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
}

/// The words of a question.
pub struct Sought(BTreeSet<String>);

struct Sentence {
    text: String,
    matches: Vec<String>,
}

fn pieces(mut sentence: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while sentence.len() > PIECE_BYTES {
        let most = sentence.floor_char_boundary(PIECE_BYTES);
        let (piece, rest) = sentence.split_at(sentence[..most].rfind(' ').map_or(most, |space| space + 1));
        pieces.push(piece);
        sentence = rest;
    }
    pieces.push(sentence);
    pieces
}

fn split_line(line: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, stop) in line.match_indices(['.', '!', '?', '。', '！', '？']) {
        let end = at + stop.len();
        let before = &line[start..at];
        let is_inner = before.bytes().all(|it| it.is_ascii_digit() || it == b' ')
            || ["e.g", "i.e", " vs"].iter().any(|it| before.ends_with(it));
        if !stop.is_ascii() || (line[end..].starts_with(' ') && !is_inner) {
            sentences.push(&line[start..end]);
            start = end;
        }
    }
    sentences.push(&line[start..]);
    sentences
}

/// A line without its Markdown. A heading or an item gets a stop, since it will run on into the next.
fn plain(line: &str) -> String {
    let line = one_line(&super::gist::without_bold(line));
    if line.starts_with("```") || !line.contains(char::is_alphanumeric) {
        return String::new();
    }
    if let Some(cells) = line.strip_prefix('|') {
        return format!("{};", cells.trim_matches(['|', ' ']).replace(" | ", ", "));
    }
    let words = line.trim_start_matches(['#', '>', ' ']);
    let words = words.strip_prefix("- ").or(words.strip_prefix("* ")).unwrap_or(words);
    let is_open = words.len() < line.len() && words.ends_with(|c: char| c.is_alphanumeric() || "`)".contains(c));
    match (is_open, line.starts_with('#')) {
        (true, true) => format!("{words}:"),
        (true, false) => format!("{words}."),
        (false, _) => words.to_owned(),
    }
}

/// As many of the first `sentences` as fit.
fn fitting(sentences: &[Sentence], max_bytes: usize) -> &[Sentence] {
    let mut bytes = 0;
    let fits = |sentence: &&Sentence| {
        bytes += sentence.text.len() + 1;
        bytes <= max_bytes
    };
    &sentences[..sentences.iter().take_while(fits).count()]
}

/// Words that few sentences have count most.
fn weight(window: &[Sentence], counts: &BTreeMap<&str, f32>) -> f32 {
    let mut seen = BTreeSet::new();
    let weigh = |word| if seen.insert(word) { 1.0 } else { REPEAT_WEIGHT } / counts[word].sqrt();
    window.iter().flat_map(|sentence| &sentence.matches).map(String::as_str).map(weigh).sum()
}

/// The best run of `sentences` with its weight. It begins at a match, since reasons follow what they explain.
fn best_window(sentences: &[Sentence], counts: &BTreeMap<&str, f32>, max_bytes: usize) -> (f32, String) {
    let starts = (0..sentences.len()).rev().filter(|&at| !sentences[at].matches.is_empty());
    let weighed = starts.map(|at| (weight(fitting(&sentences[at..], max_bytes), counts), at));
    let (weight, mut start) = weighed.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    // Near the end there is room for what led up to it.
    while start > 0 && fitting(&sentences[start - 1..], max_bytes).len() > sentences.len() - start {
        start -= 1;
    }
    let window = fitting(&sentences[start..], max_bytes);
    let before = (start > 0).then_some("…");
    let after = (start + window.len() < sentences.len()).then_some("…");
    let parts: Vec<_> = before.into_iter().chain(window.iter().map(|it| it.text.as_str())).chain(after).collect();
    (weight, parts.join(" "))
}

impl Sought {
    pub fn new(question: &str) -> Self {
        Self(terms(question).into_iter().collect())
    }

    fn sentences(&self, text: &str) -> Vec<Sentence> {
        let lines: Vec<_> = text.lines().map(plain).collect();
        let parts = lines.iter().flat_map(|line| split_line(line)).flat_map(pieces).map(str::trim);
        let sentence = |text: &str| Sentence {
            text: text.to_owned(),
            matches: terms(text).into_iter().filter(|term| self.0.contains(term)).collect(),
        };
        parts.filter(|part| !part.is_empty()).map(sentence).collect()
    }

    /// On one line, in about `max_bytes`. Where no word matches, it is the start of the reply.
    pub fn passage(&self, request: &str, reply: &str, max_bytes: usize) -> Passage {
        let max_bytes = max_bytes.max(PIECE_BYTES + 1);
        let request = self.sentences(request);
        let reply = self.sentences(reply);
        let mut counts = BTreeMap::new();
        for word in request.iter().chain(&reply).flat_map(|sentence| &sentence.matches) {
            *counts.entry(word.as_str()).or_insert(0.0) += 1.0;
        }
        let (request_weight, asked) = best_window(&request, &counts, max_bytes);
        let (reply_weight, answer) = best_window(&reply, &counts, max_bytes);
        if reply.is_empty() {
            return Passage { from: Side::Request, text: asked, answer: None };
        }
        if request_weight > reply_weight * REPLY_WEIGHT {
            return Passage { from: Side::Request, text: asked, answer: Some(answer) };
        }
        Passage { from: Side::Reply, text: answer, answer: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_is_whole_sentences_from_the_match_on() {
        let filler = "Nothing else changed here. ".repeat(40);
        let reply = format!("{filler}\n## Queue\n- We chose **SQS**, e.g. for retries. It is paid for.\n{filler}");
        let passage = Sought::new("why the SQS queue?").passage("Look around", &reply, 400);
        assert_eq!(passage.from, Side::Reply);
        assert!(passage.text.starts_with("… Queue: We chose SQS, e.g. for retries. It is paid for."), "{passage:?}");
        assert!(passage.text.ends_with("here. …"));
    }

    #[test]
    fn a_match_in_the_request_comes_with_its_answer() {
        let passage = Sought::new("tabs").passage("Tabs or spaces?", "The latter.", 400);
        assert_eq!((passage.from, passage.answer.as_deref()), (Side::Request, Some("The latter.")));
    }

    #[test]
    fn a_match_is_shown_wherever_it_lies() {
        for (filler, count) in
            ["é", "word ", "Stop. ", "語。", "\n"].into_iter().flat_map(|it| (0..400).step_by(7).map(move |n| (it, n)))
        {
            let reply = format!("{} walrus {}", filler.repeat(count), filler.repeat(400 - count));
            let text = Sought::new("walrus").passage("", &reply, 400).text;
            assert!(text.contains("walrus") && text.len() <= 410, "{filler:?} {count}: {text}");
        }
    }
}
