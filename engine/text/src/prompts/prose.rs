//! Finds the sentences that a person wrote among the logs and code that they pasted.
//!
//! Invariant: every sentence is a slice of the prompt, so what is kept is in the person's own words.

use crate::words::split::quotation_len;

/// People say what they mean at the start or the end of a long prompt; this much of each is read.
const EDGE_BYTES: usize = 1200;

const PASTED_OPENINGS: &[&str] = &[
    ">",
    "$ ",
    "#",
    "//",
    "/*",
    "* @",
    "-- ",
    "+",
    "@@",
    "|",
    "<",
    "{",
    "}",
    "[",
    "E  ",
    "File \"",
    "Traceback",
    "npm ERR",
    "npm WARN",
    "npm error",
    "npm warn",
    "Caused by",
    "thread '",
    "➜",
    "❯",
    "✗",
    "✕",
    "×",
    "⚠",
    "●",
    "= ",
];

const LOG_LEVELS: &str = "error warning warn fatal panic hint help info debug trace exception fail failed todo fixme \
    deprecated remote usage";

const CODE_OPENINGS: &[&str] = &[
    "SELECT ",
    "INSERT INTO",
    "UPDATE ",
    "DELETE FROM",
    "CREATE TABLE",
    "ALTER TABLE",
    "def ",
    "const ",
    "fn ",
    "func ",
    "assert ",
    "raise ",
];

fn heading(line: &str) -> Option<&str> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    Some(title.trim())
}

/// The number of the line at which a Markdown document begins, such as a plan or the body of a slash command. A lone
/// `#` further down is more often a comment in pasted code.
fn document_start(prompt: &str) -> Option<usize> {
    let mut headings = prompt.lines().enumerate().filter(|(_, line)| heading(line).is_some());
    let (first, _) = headings.next()?;
    let before = prompt.lines().take(first).filter(|line| !line.trim().is_empty());
    let is_fenced = before.clone().filter(|line| line.contains("```")).count() % 2 == 1;
    let is_introduced = before.last().is_none_or(|line| line.trim_end().ends_with([':', '：']) || line == "---");
    (!is_fenced && (is_introduced || headings.next().is_some())).then_some(first)
}

/// The first heading of a document in `prompt`.
pub fn document_title(prompt: &str) -> Option<&str> {
    heading(prompt.lines().nth(document_start(prompt)?)?)
}

/// The sentences of `prompt` outside documents, code blocks and pasted lines, in order.
pub(super) fn sentences(prompt: &str) -> Vec<&str> {
    let mut all = Vec::new();
    let mut is_fenced = false;
    for line in prompt.lines().take(document_start(prompt).unwrap_or(usize::MAX)) {
        let fences = line.matches("```").count();
        let own = if is_fenced { "" } else { line.split("```").next().unwrap_or("") };
        is_fenced ^= fences % 2 == 1;
        if !is_pasted(own) {
            split_line(own.trim().trim_start_matches(['-', '*', '•', ' ']), &mut all);
        }
    }
    let fitting = |sentences: &mut dyn Iterator<Item = &&str>| {
        let totals = sentences.scan(0, |total, sentence| {
            *total += sentence.len();
            Some(*total)
        });
        totals.take_while(|total| *total <= EDGE_BYTES).count()
    };
    let first = fitting(&mut all.iter());
    let last = all.len() - fitting(&mut all.iter().rev());
    all.drain(first..last.max(first));
    all
}

fn is_pasted(line: &str) -> bool {
    let text = line.trim();
    let is_indented = (line.starts_with("   ") || line.starts_with('\t')) && !text.starts_with(['-', '*']);
    let symbols = text.bytes().filter(|b| b"{}[]()=<>;|\\".contains(b)).count();
    let is_code = text.ends_with(['{', '}']) || (symbols >= 2 && text.ends_with(';')) || symbols * 5 > text.len();
    is_indented
        || is_code
        || PASTED_OPENINGS.iter().chain(CODE_OPENINGS).any(|opening| text.starts_with(opening))
        || is_log_line(text)
}

/// `TypeError: ...`, `WARN ...`, `src/a.ts:3:1 ...` or a line that opens with a time.
fn is_log_line(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or("");
    let name = first.split([':', '[']).next().unwrap_or("");
    let is_labelled = name.len() < first.len();
    let is_level = LOG_LEVELS.split(' ').any(|level| level.eq_ignore_ascii_case(name));
    let has_position = first.split([':', '(']).skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    let is_date = first.len() >= 10 && first.bytes().take(10).all(|b| b.is_ascii_digit() || b"-/".contains(&b));
    (is_level && (is_labelled || !name.contains(char::is_lowercase)))
        || (is_labelled && ["Error", "Exception", "Warning"].iter().any(|kind| name.ends_with(kind)))
        || (has_position && first.is_ascii())
        || is_date
}

fn split_line<'a>(line: &'a str, sentences: &mut Vec<&'a str>) {
    let mut start = 0;
    let mut at = 0;
    while let Some(c) = line[at..].chars().next() {
        at += quotation_len(line, at).unwrap_or(c.len_utf8());
        let rest = &line[at..];
        let is_abbreviation = || ["e.g.", "i.e.", " vs.", "z.B.", ".."].iter().any(|short| line[..at].ends_with(short));
        let ends = match c {
            '。' | '！' | '？' => !rest.starts_with(['！', '？']),
            '.' | '!' | '?' => rest.starts_with(' ') && !is_abbreviation(),
            _ => false,
        };
        if ends || rest.is_empty() {
            sentences.extend(Some(line[start..at].trim()).filter(|sentence| sentence.contains(char::is_alphanumeric)));
            start = at;
        }
    }
}
