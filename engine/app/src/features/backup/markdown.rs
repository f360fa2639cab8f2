//! Memories as a page for people to read.

use sayonce_memory::record::examples::spelled;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Zone;
use sayonce_memory::{Kind, Scope};
use sayonce_text::redact::printable;
use sayonce_text::words::one_line;

const HEADINGS: &[(Kind, &str)] = &[
    (Kind::Rule, "Rules"),
    (Kind::Preference, "Preferences"),
    (Kind::Correction, "Corrections"),
    (Kind::Lesson, "Lessons"),
    (Kind::Decision, "Decisions"),
    (Kind::Fact, "Facts"),
    (Kind::Goal, "Goals"),
    (Kind::File, "Notes on files"),
    (Kind::Fix, "Fixes"),
    (Kind::Episode, "Episodes"),
];

/// One line that stays text: it opens no heading, list, fence, tag, link or image. Code spans are kept.
fn escaped(line: &str) -> String {
    let line = line.trim();
    let has_simple_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let marker = line.find(|c: char| !c.is_ascii_digit());
    let mut text = String::new();
    let mut is_code = false;
    for (at, c) in line.char_indices() {
        let opens_block = Some(at) == marker && if at == 0 { "#>-+=|".contains(c) } else { ".)".contains(c) };
        is_code ^= c == '`' && has_simple_spans;
        let is_within_word =
            || line[..at].ends_with(char::is_alphanumeric) && line[at + 1..].starts_with(char::is_alphanumeric);
        let is_markup = "\\<[*~&".contains(c) || (c == '`' && !has_simple_spans) || (c == '_' && !is_within_word());
        if !is_code && (opens_block || is_markup) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}

fn item(zone: &Zone, memory: &Memory) -> String {
    let lines: Vec<_> = printable(&memory.text).lines().map(escaped).filter(|line| !line.is_empty()).collect();
    let list = |entries: &[String]| (!entries.is_empty()).then(|| entries.join(", "));
    let details = [
        ("Title", memory.title.clone()),
        ("Task", memory.task.clone()),
        ("Verdict", memory.verdict.map(|verdict| verdict.to_string())),
        ("Draft", memory.draft.clone()),
        ("Corrected to", memory.corrected_text.clone()),
        ("Why", memory.reason.clone()),
        ("Files", list(&memory.files)),
        ("Only for", list(&memory.paths)),
        ("Check", memory.check.clone()),
    ];
    let details = details.into_iter().chain(memory.facts.iter().map(|fact| ("Fact", Some(fact.clone()))));
    let details = details.chain(memory.examples.must_stop.iter().map(|it| ("Must stop", Some(spelled(it)))));
    let details = details.chain(memory.examples.must_pass.iter().map(|it| ("Must pass", Some(spelled(it)))));
    let details = details.filter_map(|(name, text)| Some((name, text.filter(|text| *text != memory.text)?)));
    let details: String = details.map(|(name, text)| format!("  - {name}: {}\n", escaped(&one_line(&text)))).collect();
    let states = [(memory.pinned, ", pinned"), (memory.done, ", done")];
    let states: String = states.into_iter().filter(|(holds, _)| *holds).map(|(_, state)| state).collect();
    format!("- {} (`{}`, {}{states})\n{details}", lines.join("\\\n  "), memory.id, memory.time.date(zone))
}

pub fn page(zone: &Zone, project: &str, memories: &[Memory]) -> String {
    let mut blocks = Vec::new();
    for (scope, title) in [(Scope::Project, escaped(&one_line(project))), (Scope::User, "every project".into())] {
        let of_scope = || memories.iter().filter(|memory| memory.scope == scope);
        if scope == Scope::Project || of_scope().next().is_some() {
            blocks.push(format!("# Memory of {title}\n"));
        }
        for (kind, heading) in HEADINGS {
            let items: String =
                of_scope().filter(|memory| memory.kind == *kind).map(|memory| item(zone, memory)).collect();
            if !items.is_empty() {
                blocks.push(format!("## {heading}\n\n{items}"));
            }
        }
    }
    blocks.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_has_a_heading() {
        assert_eq!(HEADINGS.iter().map(|(kind, _)| *kind).collect::<Vec<_>>(), Kind::ALL);
    }

    #[test]
    fn text_stays_text() {
        for (text, expected) in [
            ("# Not a heading", r"\# Not a heading"),
            ("1. <img src=x> ![a](b)", r"1\. \<img src=x> !\[a](b)"),
            ("```sh", r"\`\`\`sh"),
            ("Use `Vec<_>` in snake_case, not *this*", r"Use `Vec<_>` in snake_case, not \*this\*"),
        ] {
            assert_eq!(escaped(text), expected);
        }
    }
}
