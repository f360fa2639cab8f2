//! A memory as an agent reads it, on one line.
//!
//! Invariant: an instruction is never cut within a sentence, since half of one can say the opposite.

use sayonce_text::words::shorten;

use super::block::inert;
use crate::record::content::{Content, Kind};
use crate::record::memory::Memory;
use crate::record::tier::{Tier, Voice};
use crate::record::time::Zone;
use crate::store::recall::Caveats;

const CUT_NOTE: &str = " (get_memory has the rest)";
/// With less room than this, what is left of a memory misleads.
const MIN_TEXT_BYTES: usize = 120;
const POINTER_FILES: usize = 2;
const POINTER_FACTS: usize = 2;

fn head(zone: &Zone, memory: &Memory, mut notes: Vec<String>) -> String {
    if memory.done {
        notes.push("done".to_owned());
    }
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", inert(&notes.join("; "))) };
    format!("- [{}] {} {}{notes}: ", memory.id, memory.time.date(zone), memory.kind)
}

/// What the agent should know of whose words these are.
fn provenance(memory: &Content) -> Option<&'static str> {
    if memory.tier() == Tier::Candidate {
        return Some("the user's words at the time, unconfirmed");
    }
    match memory.voice() {
        Voice::Relayed => Some("in an agent's wording"),
        Voice::Agent if memory.kind != Kind::Episode => Some("saved by an agent"),
        _ => None,
    }
}

fn sentence_starts(text: &str) -> impl Iterator<Item = usize> {
    [". ", "! ", "? ", "。"].into_iter().flat_map(|stop| text.match_indices(stop).map(move |(at, _)| at + stop.len()))
}

/// The whole sentences at the start of `text` that fit in `room` bytes.
fn whole_sentences(text: &str, room: usize) -> Option<&str> {
    if text.len() <= room {
        return Some(text);
    }
    let end = sentence_starts(text).filter(|&end| end <= room).max()?;
    Some(text[..end].trim_end())
}

/// The start of the sentence from which `room` bytes of `text` hold the most of the `matched` words.
fn best_start(text: &str, matched: &[String], room: usize) -> usize {
    let lower = text.to_ascii_lowercase();
    let words_from = |start: usize| {
        let window = &lower[start..lower.floor_char_boundary(start + room)];
        matched.iter().filter(|word| window.contains(word.as_str())).count()
    };
    sentence_starts(text).chain([0]).max_by_key(|&start| (words_from(start), start == 0, start)).unwrap_or(0)
}

fn fitted(head: String, memory: &Memory, matched: &[String], max_bytes: usize) -> Option<String> {
    let room = max_bytes.checked_sub(head.len())?;
    // An earlier release took a fix's reason from the agent's closing words, which seldom gave one.
    let is_learned_fix = memory.kind == Kind::Fix && memory.is_only_learned();
    // A catch has only the start of a long task.
    let has_cut_task = memory.verdict.is_none() && memory.task.as_ref().is_some_and(|task| task.ends_with('…'));
    let text = if is_learned_fix || has_cut_task { inert(&memory.text) } else { inert(&memory.sentence()) };
    if text.len() <= room {
        return Some(head + &text);
    }
    let room = room.checked_sub(CUT_NOTE.len()).filter(|&room| room >= MIN_TEXT_BYTES)?;
    // The start of a rule or a correction says when it applies.
    if memory.kind.is_standing() || memory.task.is_some() || memory.quote.is_some() {
        let start = whole_sentences(&text, room).unwrap_or("This is too long to give here.");
        return Some(format!("{head}{start}{CUT_NOTE}"));
    }
    let text = match best_start(&text, matched, room) {
        0 => text,
        start => format!("… {}", &text[start..]),
    };
    let part = whole_sentences(&text, room).map_or_else(|| shorten(&text, room), Into::into);
    Some(format!("{head}{part}{CUT_NOTE}"))
}

/// With its date, kind and author, in about `max_bytes` at most. Of a memory that is too long it gives the part with
/// the `matched` words. `None` if too little of it would fit.
pub fn full(zone: &Zone, memory: &Memory, caveats: &Caveats, matched: &[String], max_bytes: usize) -> Option<String> {
    let notes = provenance(memory).map(String::from).into_iter().chain(caveats.phrases());
    fitted(head(zone, memory, notes.collect()), memory, matched, max_bytes)
}

/// For a place under a heading that says whose it is. Answers are many, and hold whenever they were given, so they go undated.
pub fn brief(zone: &Zone, memory: &Memory, caveats: &Caveats, max_bytes: usize) -> Option<String> {
    let notes = caveats.phrases();
    let head = if memory.voice() == Voice::Relayed && notes.is_empty() {
        format!("- [{}] ", memory.id)
    } else {
        head(zone, memory, notes)
    };
    fitted(head, memory, &[], max_bytes)
}

/// What an episode was, when, and where, for the agent to open if it wants more.
pub fn pointer(zone: &Zone, episode: &Memory, caveats: &Caveats, max_bytes: usize) -> Option<String> {
    let mut line = head(zone, episode, caveats.phrases());
    // An earlier release named no worktree. Its titles are mere requests, and its test results are often outdated.
    let is_reliable = episode.worktree.is_some() || !episode.is_only_learned();
    let title = if is_reliable { episode.title.as_deref() } else { None };
    // A learned title may be a request or a commit's subject, which read as instructions unless they are quoted.
    let frame = |title| if episode.is_only_learned() { format!("Work on \"{title}\".") } else { format!("{title}.") };
    let mut parts = Vec::from_iter(title.map(inert).map(frame));
    if title.is_none() || !episode.is_only_learned() {
        let text = inert(&episode.text);
        let opening = sentence_starts(&text).min().map_or(text.as_str(), |end| text[..end].trim_end());
        if !opening.ends_with([':', '…']) {
            parts.push(opening.to_owned());
        }
    }
    if parts.is_empty() {
        return None;
    }
    if !episode.files.is_empty() {
        let more = if episode.files.len() > POINTER_FILES { " and more" } else { "" };
        let named = &episode.files[..episode.files.len().min(POINTER_FILES)];
        parts.push(format!("(files: {}{more})", inert(&named.join(", "))));
    }
    if is_reliable {
        // The last fact says where the work stands.
        let news = episode.facts.iter().rev().filter(|fact| title.is_none_or(|title| !fact.contains(title)));
        parts.extend(news.take(POINTER_FACTS).map(|fact| inert(fact)));
    }
    let room = max_bytes.checked_sub(line.len())?;
    line += &shorten(&parts[0], room.max(MIN_TEXT_BYTES));
    for part in &parts[1..] {
        if line.len() + part.len() < max_bytes {
            line.extend([" ", part]);
        }
    }
    (line.len() <= max_bytes).then_some(line)
}
