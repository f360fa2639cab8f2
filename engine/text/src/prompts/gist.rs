//! Puts a request or a reply in few words, all of them its own.

use super::{document_title, is_chatter};
use crate::calls::listed;
use crate::words::{one_line, overlap, shorten};

pub const TITLE_BYTES: usize = 120;

const IRREGULAR_DEEDS: &str = "made wrote rewrote built rebuilt split set";

/// The prose of a reply, sentence by sentence, without code blocks, list marks or offers to do more.
fn sentences(text: &str) -> Vec<String> {
    let prose = text.split("```").step_by(2).flat_map(str::lines);
    let lines =
        prose.filter(|line| !line.starts_with(['#', '|'])).map(|line| line.trim_start_matches(['-', '*', '>', ' ']));
    let parts = lines.flat_map(|line| line.split_inclusive(". ")).flat_map(|part| part.split_inclusive('。'));
    // One that ends in a colon only announces what follows, or a code block that is gone.
    let is_filler = |it: &str| it.ends_with(['?', '？', ':', '：']) || it.starts_with("Let me ") || is_chatter(it);
    let sentences = parts.map(|part| one_line(&without_bold(part)));
    // An item of a list has no stop of its own.
    let closed = |it: String| if it.ends_with(['.', '!', '。', '！']) { it } else { it + "." };
    sentences.filter(|it| !it.is_empty() && !is_filler(it) && !claims_result(it)).map(closed).collect()
}

/// In code, two stars are a glob's.
pub(super) fn without_bold(text: &str) -> String {
    let parts =
        text.split('`').enumerate().map(|(at, part)| if at % 2 == 0 { part.replace("**", "") } else { part.into() });
    parts.collect::<Vec<_>>().join("`")
}

/// "All tests pass." Only a run can show that.
fn claims_result(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    let has_one_of = |list| lower.split(|c: char| !c.is_alphanumeric()).any(|word| listed(list, word));
    let is_deed = lower.starts_with("i ") || lower.split(' ').next().is_some_and(|word| word.ends_with("ed"));
    !is_deed
        && has_one_of("test tests lint linting checks build builds everything all suite")
        && has_one_of("pass passes passed passing green clean fail fails failing")
}

/// The start of `reply`, without what only repeats one of the `known` memories.
pub fn excerpt(reply: &str, known: &[String], max_bytes: usize) -> String {
    let is_echo = |sentence: &String| {
        known.iter().map(|text| overlap(sentence, text)).any(|(share, shared)| share >= 0.8 && shared >= 3)
    };
    let mut excerpt = String::new();
    for sentence in sentences(reply).into_iter().filter(|sentence| !is_echo(sentence)) {
        if excerpt.len() + sentence.len() >= max_bytes {
            break;
        }
        excerpt.extend([if excerpt.is_empty() { "" } else { " " }, &sentence]);
    }
    excerpt
}

/// What a request is about: a plan's title, or else its first line.
pub fn headline(request: &str) -> String {
    let first_line = || request.lines().find(|line| !line.trim().is_empty()).unwrap_or("");
    let line = document_title(request).map_or_else(first_line, |title| title.trim_start_matches("Plan: "));
    shorten(one_line(line).trim_end_matches(['.', ':']), TITLE_BYTES).into_owned()
}

/// A sentence in which the agent says what it did: "I added…", "Renamed…".
pub fn deed_in(reply: &str) -> Option<String> {
    // An item of a list is one detail, or a part of the problem.
    let is_item = |line: &&str| line.trim_start().starts_with(|c: char| "-*".contains(c) || c.is_ascii_digit());
    let prose: Vec<_> = reply.lines().take_while(|line| !is_item(line)).collect();
    sentences(&prose.join("\n")).into_iter().take(2).find_map(|sentence| {
        let deed = ["I've ", "I have ", "I "].iter().find_map(|it| sentence.strip_prefix(it)).unwrap_or(&sentence);
        let (verb, object) = deed.split_once(' ')?;
        let is_past = verb.ends_with("ed") || listed(IRREGULAR_DEEDS, &verb.to_lowercase());
        let is_telling = sayonce_search::terms(object).len() >= 2 && deed.len() <= TITLE_BYTES;
        if !is_past || !is_telling {
            return None;
        }
        let mut letters = deed.trim_end_matches(['.', '!']).chars();
        Some(letters.next()?.to_uppercase().chain(letters).collect())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_excerpt_loses_its_bold_and_keeps_its_globs() {
        assert_eq!(
            super::excerpt("The **rule** now covers `src/**/*.ts`.", &[], 99),
            "The rule now covers `src/**/*.ts`."
        );
    }
}
