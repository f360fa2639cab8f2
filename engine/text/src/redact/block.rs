//! Reads a value that runs over several lines: a YAML block, a here-document or a long string.
//!
//! Invariant: a block is read no further than its caller allows, so judging one is bounded.

use super::{head, offset, run_len};

const MAX_OPENER_BYTES: usize = 48;

/// The words of the block that opens at the start of `text`, within `max_bytes`.
pub(super) fn block(text: &str, max_bytes: usize) -> Option<&str> {
    let text = head(text, max_bytes);
    indented(text).or_else(|| here_document(text)).or_else(|| long_string(text)).map(str::trim)
}

/// The rest of the first line of `text`, and the lines below it.
fn opener(text: &str) -> Option<(&str, &str)> {
    let end = head(text, MAX_OPENER_BYTES).find('\n')?;
    Some((text[..end].trim(), &text[end + 1..]))
}

fn indented(text: &str) -> Option<&str> {
    let (marks, below) = opener(text.strip_prefix(['|', '>'])?)?;
    let remark = marks.trim_start_matches(|c: char| c.is_ascii_digit() || "+- ".contains(c));
    if !remark.is_empty() && !remark.starts_with('#') {
        return None;
    }
    let indent = |line: &str| run_len(line, |c| c == ' ' || c == '\t');
    let mut lines = below.lines().filter(|line| !line.trim().is_empty());
    // A block that lost its indentation on the way is taken to be one line long.
    let depth = indent(lines.next()?).max(1);
    let end = lines.find(|line| indent(line) < depth).map_or(below.len(), |line| offset(below, line));
    Some(&below[..end])
}

fn here_document(text: &str) -> Option<&str> {
    let text = text.trim_start_matches('"');
    let (mark, below) = opener(text.strip_prefix("$(cat ").unwrap_or(text).strip_prefix("<<")?)?;
    let mark = mark.trim_matches(['<', '-', '~', ' ', '\'', '"']);
    if mark.is_empty() || !mark.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_') {
        return None;
    }
    let closer = below.lines().find(|line| line.trim_start().starts_with(mark));
    Some(&below[..closer.map_or(below.len(), |line| offset(below, line))])
}

fn long_string(text: &str) -> Option<&str> {
    for quotes in ["\"\"\"", "'''"] {
        if let Some(inside) = text.strip_prefix(quotes) {
            return Some(inside.split_once(quotes).map_or(inside, |(string, _)| string));
        }
    }
    // A lone quote may as well close a string, and then code follows it.
    let quote = text.chars().next().filter(|c| "\"'`".contains(*c))?;
    let (string, _) = text[1..].split_once(quote)?;
    let is_word = |line: &str| !line.trim().contains([' ', '(', ')', ',', ';', ':', '{', '}']);
    (string.contains('\n') && string.lines().all(is_word)).then_some(string)
}
