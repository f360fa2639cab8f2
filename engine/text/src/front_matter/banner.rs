//! Tells a file's front matter from a banner, which also stands between two lines of `---`.
//!
//! Invariant: a line is left out of the text only if it is a fence, a field or a comment among fields.

use super::{indent, is_same_name};

/// Keys that leave no doubt: those that are read, and those that editors and site generators write.
const KEYS: &str = "name description type kind paths globs applyTo alwaysApply date time modified created updated \
    title tags aliases author layout metadata";
/// A value with this many words says something, under a key that is not known.
const SENTENCE_WORDS: usize = 3;

/// The front matter, and the text with blank lines in its place, so that lines keep their numbers.
pub fn split(text: &str) -> (String, String) {
    let mut lines: Vec<_> = text.lines().collect();
    let Some((open, close)) = fences(&lines) else { return (String::new(), text.to_owned()) };
    // Left in, the second would make a heading of the words above it.
    lines[open] = "";
    lines[close] = "";
    let inside = &mut lines[open + 1..close];
    let matter = take_fields(inside);
    if inside.iter().all(|line| line.trim().is_empty() || line.starts_with('#')) {
        for line in inside {
            if !matter.is_empty() {
                *line = "";
            } else if is_sentence(line.trim_start_matches('#')) {
                *line = line.trim_matches(['#', ' ']);
            }
        }
    }
    (matter.join("\n"), lines.join("\n"))
}

fn fences(lines: &[&str]) -> Option<(usize, usize)> {
    let is_fence = |line: &str| line.starts_with("---") && line.trim_end().bytes().all(|byte| byte == b'-');
    let open = lines.iter().position(|line| !line.trim().is_empty())?;
    if !is_fence(lines[open].trim_start()) {
        return None;
    }
    let mut below = lines[open + 1..].iter().take_while(|line| !line.starts_with("```"));
    Some((open, open + 1 + below.position(|line| is_fence(line))?))
}

fn is_sentence(text: &str) -> bool {
    text.split_whitespace().count() >= SENTENCE_WORDS
}

fn is_known(key: &str) -> bool {
    KEYS.split_whitespace().any(|known| is_same_name(known, key))
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim().trim_matches(['"', '\'']);
    let is_key = key.starts_with(char::is_alphabetic) && !key.contains(['*', '`', ',']) && !is_sentence(key);
    (is_key && !value.starts_with("//")).then_some((key, value.trim()))
}

/// Takes the fields out of `lines`, as far as the first line that is neither a key nor part of a key's value.
fn take_fields<'a>(lines: &mut [&'a str]) -> Vec<&'a str> {
    let has_known_key = lines.iter().filter_map(|line| key_and_value(line)).any(|(key, _)| is_known(key));

    let mut matter = Vec::new();
    let mut rest = lines;
    while let Some(&line) = rest.first() {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            rest = &mut rest[1..];
            continue;
        }
        let Some((key, value)) = key_and_value(line) else { break };
        let may_list = value.is_empty() || value.starts_with(['#', '[']);
        let continues = |next: &&&str| {
            let is_listed = may_list && next.trim_start().starts_with(['-', ']', '#']);
            next.trim().is_empty() || indent(next) > indent(line) || is_listed
        };
        let len = 1 + rest[1..].iter().take_while(continues).count();
        let (field, after) = rest.split_at_mut(len);
        let is_lower_case = key.starts_with(char::is_lowercase) && !key.contains(' ');
        let is_short = !field.iter().any(|line| is_sentence(line.split_once(':').map_or(line, |(_, value)| value)));
        // Two signs of three, since `Warning: never push` has the shape of a field too.
        if is_known(key) || [has_known_key, is_lower_case, is_short].into_iter().filter(|sign| *sign).count() >= 2 {
            matter.extend_from_slice(field);
            field.fill("");
        }
        rest = after;
    }
    matter
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::front_matter::foreign_values;

    #[track_caller]
    fn check(inside: &str, keys: &str, kept: &str) {
        let (matter, text) = split(&format!("\n---\n{inside}\n--- \n# End"));
        let names: Vec<_> = foreign_values(&matter).into_iter().map(|(name, _)| name).collect();
        assert_eq!(names.join(" "), keys);
        assert_eq!(text.strip_suffix("# End").unwrap().trim(), kept);
        assert_eq!(text.lines().count(), inside.lines().count() + 4);
    }

    #[test]
    fn front_matter_is_no_text() {
        check("# why\nGlobs:\n- a\n\nsummary: a few more words\n  and more\nStatus: draft", "Globs summary Status", "");
        check("sidebar_position: 2", "sidebar_position", "");
    }

    #[test]
    fn a_banner_loses_no_text() {
        for banner in [
            "Read this first\nand this too",
            "WARNING: generated",
            "note: never push to main",
            "Important:\n- never push to main\n\nName: Bo",
            "https://example.com/wiki",
        ] {
            let (_, text) = split(&format!("---\n{banner}\n---"));
            assert!(text.contains(banner.split("\n\n").next().unwrap()), "{banner}");
        }
        check("# Never push to main", "", "Never push to main");
        check("date: 2026-03-04\nNever push.\nport: 80", "date", "Never push.\nport: 80");
    }
}
