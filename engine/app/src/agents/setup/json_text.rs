//! Edits JSON with comments by splicing its text.
//!
//! Invariant: bytes outside the edited member stay as they are, and removing a member from beside others undoes
//! adding it exactly. New text follows the indentation, line endings and trailing commas around it.
//!
//! `jsonc_parser::cst` cannot do this. It spreads an object that stood on one line over several, which removing does
//! not undo, and it drops the comment beside a member that it removes.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};
use serde_json::{Value, json};

use super::document::{line_at, nested, newline};

/// Comments and trailing commas, but none of the JSON5 forms, which no client reads.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(text: &str) -> Result<Value> {
    Ok(tree(&mended(text))?.map_or_else(|| json!({}), Value::from))
}

pub fn first_lenient_line(text: &str) -> Option<usize> {
    let strict = ParseOptions { allow_comments: false, allow_trailing_commas: false, ..JSONC };
    parse_to_ast(&mended(text), &CollectOptions::default(), &strict).err().map(|error| error.line_display())
}

pub fn set(text: &str, keys: &[&str], value: &Value) -> Result<String> {
    let source = mended(text);
    let Some(root) = tree(&source)? else {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline(text) };
        return set(&format!("{text}{gap}{{}}{}", newline(text)), keys, value);
    };
    let style = Style::of(text, &root);
    match descend(text, &root, keys)? {
        (node @ Node::Object(_), [key, below @ ..]) => Ok(style.append(node, Some(key), &nested(below, value))),
        (node, rest) if rest.is_empty() || node.as_null_keyword().is_some() => {
            // What stood on one line stays on one line.
            let on_one_line = !text[node.start()..node.end()].contains('\n') && node.as_null_keyword().is_none();
            let indent = (!on_one_line).then(|| indent_of_line(text, node.start()));
            Ok(splice(text, [(node.start()..node.end(), style.render(&nested(rest, value), indent))]))
        }
        (node, rest) => Err(wrong_shape(text, node, &keys[..keys.len() - rest.len()], "an object in { }")),
    }
}

pub fn push(text: &str, keys: &[&str], value: &Value) -> Result<String> {
    if let Some(root) = tree(&mended(text))? {
        match descend(text, &root, keys)? {
            (node @ Node::Array(_), []) => return Ok(Style::of(text, &root).append(node, None, value)),
            (Node::NullKeyword(_), _) | (_, [_, ..]) => {}
            (node, []) => return Err(wrong_shape(text, node, keys, "a list in [ ]")),
        }
    }
    set(text, keys, &json!([value]))
}

pub fn remove(text: &str, keys: &[&str]) -> Result<String> {
    let source = mended(text);
    let Some(root) = tree(&source)? else { return Ok(text.into()) };
    let [above @ .., key] = keys else { return Ok(text.into()) };
    let (container, []) = descend(text, &root, above)? else { return Ok(text.into()) };
    let Some((position, _)) = child(text, container, key)? else { return Ok(text.into()) };
    let members = members(container);
    let member = members[position].clone();
    let own_comma = comma_after(text, member.end);
    let comma = own_comma.or_else(|| comma_after(text, members[position.checked_sub(1)?].end));

    let end = if own_comma == Some(member.end) { member.end + 1 } else { member.end };
    let before = text[..member.start].trim_end_matches([' ', '\t']);
    let after = text[end..].trim_start_matches([' ', '\t']);
    let cut = match before.strip_suffix('\n') {
        Some(above) if after.starts_with(['\r', '\n']) => above.strip_suffix('\r').unwrap_or(above).len()..end,
        None if position > 0 => before.len()..end,
        _ => member.start..text.len() - after.len(),
    };
    let comma = comma.filter(|at| !cut.contains(at)).map(|at| at..at + 1);
    Ok(splice(text, comma.into_iter().chain([cut]).map(|range| (range, String::new()))))
}

/// Whether there is only white space between the brackets of the value at `keys`.
pub fn is_bare(text: &str, keys: &[&str]) -> bool {
    let source = mended(text);
    let Ok(Some(root)) = tree(&source) else { return false };
    matches!(descend(text, &root, keys), Ok((node @ (Node::Object(_) | Node::Array(_)), []))
        if text[node.start() + 1..node.end() - 1].trim().is_empty())
}

/// JavaScript writes half a surrogate pair when it cuts a string inside an emoji, and the parser refuses that. This
/// is the text to parse instead: each half is replaced by an escape of the same length, so offsets hold.
fn mended(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(text);
    let mut next = 0;
    for (at, _) in text.match_indices('\\') {
        if at >= next {
            next = at + 2;
            match (unit(at), unit(at + 6)) {
                (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => next = at + 12,
                (Some(0xD800..=0xDFFF), _) => mended.to_mut().replace_range(at..at + 6, "\\uFFFD"),
                _ => {}
            }
        }
    }
    mended
}

/// `None` for a file with only white space and comments.
fn tree(text: &str) -> Result<Option<Node<'_>>> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &JSONC).map_err(|error| {
        anyhow!("line {}, column {}: {}", error.line_display(), error.column_display(), error.kind())
    })?;
    match parsed.value {
        Some(root) if root.as_object().is_none() => {
            bail!("line {}: the settings must be an object in {{ }}", line_at(text, root.start()))
        }
        root => Ok(root),
    }
}

/// The deepest node on the path, and the keys that lead on from it.
fn descend<'n, 't, 'k>(text: &str, node: &'n Node<'t>, keys: &'k [&'k str]) -> Result<(&'n Node<'t>, &'k [&'k str])> {
    match keys.first().map(|key| child(text, node, key)).transpose()?.flatten() {
        Some((_, next)) => descend(text, next, &keys[1..]),
        None => Ok((node, keys)),
    }
}

fn child<'n, 't>(text: &str, node: &'n Node<'t>, key: &str) -> Result<Option<(usize, &'n Node<'t>)>> {
    match node {
        Node::Array(array) => Ok(key.parse().ok().and_then(|at: usize| Some((at, array.elements.get(at)?)))),
        Node::Object(object) => {
            let mut named = object.properties.iter().enumerate().filter(|(_, member)| member.name.as_str() == key);
            let first = named.next();
            if let Some((_, again)) = named.next() {
                bail!("line {}: \"{key}\" is given twice, and clients read only one", line_at(text, again.start()));
            }
            Ok(first.map(|(at, member)| (at, &member.value)))
        }
        _ => Ok(None),
    }
}

fn members(container: &Node) -> Vec<Range<usize>> {
    match container {
        Node::Object(object) => object.properties.iter().map(|member| member.start()..member.end()).collect(),
        Node::Array(array) => array.elements.iter().map(|member| member.start()..member.end()).collect(),
        _ => Vec::new(),
    }
}

fn wrong_shape(text: &str, node: &Node, keys: &[&str], wanted: &str) -> anyhow::Error {
    anyhow!("line {}: \"{}\" must be {wanted}", line_at(text, node.start()), keys.join("."))
}

fn comma_after(text: &str, offset: usize) -> Option<usize> {
    let mut scanner = Scanner::new(&text[offset..], &ScannerOptions::default());
    loop {
        match scanner.scan().ok()?? {
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            Token::Comma => return Some(offset + scanner.token_start()),
            _ => return None,
        }
    }
}

fn indent_of_line(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn starts_line(text: &str, offset: usize) -> bool {
    text[..offset].trim_end_matches([' ', '\t']).ends_with('\n')
}

/// Applies replacements that do not overlap. Those at one offset keep their order.
fn splice(text: &str, replacements: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let mut replacements: Vec<_> = replacements.into_iter().collect();
    replacements.sort_by_key(|(range, _)| range.start);
    let mut edited = text.to_owned();
    for (range, replacement) in replacements.into_iter().rev() {
        edited.replace_range(range, &replacement);
    }
    edited
}

/// How a file is laid out.
struct Style<'t> {
    text: &'t str,
    /// One level of indentation; `None` where the file is all on one line.
    step: Option<&'t str>,
}

impl<'t> Style<'t> {
    fn of(text: &'t str, root: &Node) -> Self {
        let members = members(root);
        let step = match members.iter().find(|member| starts_line(text, member.start)) {
            Some(member) => Some(indent_of_line(text, member.start)),
            None => (members.is_empty() || text[root.start()..root.end()].contains('\n')).then_some("  "),
        };
        Self { text, step }
    }

    /// Writes `value` for a line with this indentation, or without one, on a single line.
    fn render(&self, value: &Value, indent: Option<&str>) -> String {
        let Some(indent) = indent else { return value.to_string() };
        let Some(step) = self.step else { return value.to_string() };
        let reindent = |line: &str| {
            let content = line.trim_start();
            step.repeat((line.len() - content.len()) / 2) + content
        };
        let lines: Vec<String> = format!("{value:#}").lines().map(reindent).collect();
        lines.join(&format!("{}{indent}", newline(self.text)))
    }

    fn append(&self, container: &Node, key: Option<&str>, value: &Value) -> String {
        let text = self.text;
        let newline = newline(self.text);
        let member = |indent| match key {
            Some(key) => format!("{}: {}", Value::from(key), self.render(value, indent)),
            None => self.render(value, indent),
        };
        let closer = container.end() - 1;
        // After any comments, so that each stays beside what it describes.
        let content_end = text[..closer].trim_end().len();
        let tail = text[content_end..closer].find(['\r', '\n']).map(|at| content_end + at);
        let insert = |at: usize, new: String| (at..at, new);
        match (members(container).last(), self.step) {
            (Some(last), _) if starts_line(text, last.start) => {
                let indent = indent_of_line(text, last.start);
                let (before, after) = if comma_after(text, last.end).is_some() { ("", ",") } else { (",", "") };
                let line = format!("{newline}{indent}{}{after}", member(Some(indent)));
                splice(text, [insert(last.end, before.into()), insert(tail.unwrap_or(content_end), line)])
            }
            (Some(last), _) => splice(text, [insert(last.end, format!(", {}", member(None)))]),
            (None, None) => splice(text, [insert(content_end, member(None))]),
            (None, Some(step)) => {
                let outer = indent_of_line(text, container.start());
                let indent = format!("{outer}{step}");
                let line = format!("{newline}{indent}{}", member(Some(&indent)));
                let own_line_for_closer = || (content_end..closer, format!("{line}{newline}{outer}"));
                splice(text, [tail.map_or_else(own_line_for_closer, |at| insert(at, line.clone()))])
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, after: &str) {
        assert_eq!(set(before, &["new"], &json!([1])).unwrap(), after);
        assert_eq!(remove(after, &["new"]).unwrap(), before);
    }

    #[test]
    fn a_new_member_follows_its_neighbours_and_leaves_no_trace() {
        check("{\n  \"a\": 1\n}\n", "{\n  \"a\": 1,\n  \"new\": [\n    1\n  ]\n}\n");
        check("{\r\n\t\"a\": 1,\r\n}", "{\r\n\t\"a\": 1,\r\n\t\"new\": [\r\n\t\t1\r\n\t],\r\n}");
        check("{\n \"a\": 1 // one, \n // end\n}", "{\n \"a\": 1, // one, \n // end\n \"new\": [\n  1\n ]\n}");
        check("{\n  // none\n}", "{\n  // none\n  \"new\": [\n    1\n  ]\n}");
        check(r#"{"é":1}"#, r#"{"é":1, "new": [1]}"#);
        check(r#"{ "a": 1, /* , */ }"#, r#"{ "a": 1, "new": [1], /* , */ }"#);
    }

    #[test]
    fn removal_keeps_comments_and_neighbours() {
        let without_x = |text| remove(text, &["x"]).unwrap();
        assert_eq!(without_x(r#"{"x": 1, "b": 2}"#), r#"{"b": 2}"#);
        assert_eq!(without_x("{\n  \"a\": 1, // a\n  \"x\": 2 }"), "{\n  \"a\": 1 // a\n  }");
        assert_eq!(without_x("{\n  \"x\": 1, // why\n  \"b\": 2\n}"), "{\n  // why\n  \"b\": 2\n}");
    }

    #[test]
    fn faults_name_their_line() {
        let fault = |text| push(text, &["hooks", "Stop"], &json!(1)).unwrap_err().to_string();
        assert!(fault("{\n\"a\": 1\n\"b\": 2}").starts_with("line 2"));
        assert_eq!(fault("\n[]"), "line 2: the settings must be an object in { }");
        assert_eq!(fault("{\n\"hooks\": []}"), "line 2: \"hooks\" must be an object in { }");
        assert_eq!(fault("{\"hooks\": {\n\"Stop\": {}}}"), "line 2: \"hooks.Stop\" must be a list in [ ]");
        assert!(fault("{\"hooks\": {},\n\"hooks\": {}}").starts_with("line 2: \"hooks\" is given twice"));
    }
}
