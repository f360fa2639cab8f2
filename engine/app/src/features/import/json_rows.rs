//! Splits JSON text into rows: one a line, spread over lines, or in an array, which may stand under `memories`.
//!
//! Invariant: a broken row costs only itself, and each row knows the line that it starts on.

use anyhow::{Result, anyhow, bail};
use serde_json::Value;
use serde_json::value::RawValue;

use super::fields::{Fields, is_same_name};
use crate::system::json;

pub const MAX_FILE_BYTES: u64 = 512 * 1024 * 1024;
/// After so many lines in a row that are not JSON, the file is something else.
const MAX_BROKEN_RUN: usize = 1000;
/// The keys under which `--json` output lists its rows.
const WRAPPERS: &[&str] = &["memories", "results", "backup"];

pub struct JsonRows<'t> {
    rest: &'t str,
    line: usize,
    /// The brackets that are open around the rows.
    depth: usize,
    broken_run: usize,
}

/// serde's words without its position, which counts from the start of the row.
pub fn cause(error: &serde_json::Error) -> String {
    let words = error.to_string();
    words.rsplit_once(" at line ").map_or(words.as_str(), |(cause, _)| cause).to_owned()
}

/// JSON as it is typed by hand, with comments, trailing commas or single quotes.
pub fn parse_loosely(text: &str) -> Option<Value> {
    Some(jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value?.into())
}

/// What follows `{"memories":` at the start of `text`.
fn unwrapped(text: &str) -> Option<&str> {
    let (key, rest) = text.strip_prefix('{')?.trim_start().strip_prefix('"')?.split_once('"')?;
    let rest = rest.trim_start().strip_prefix(':')?.trim_start();
    (rest.starts_with('[') && WRAPPERS.iter().any(|wrapper| is_same_name(key, wrapper))).then_some(rest)
}

impl<'t> JsonRows<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text, line: 1, depth: 0, broken_run: 0 }
    }

    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += memchr::memchr_iter(b'\n', passed.as_bytes()).count();
        self.rest = rest;
    }

    fn pass_line(&mut self) {
        self.advance(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1));
    }

    /// Passes what stands between rows. Files that were joined have a byte order mark in the middle.
    fn pass_framing(&mut self) {
        while let Some(next) = self.rest.chars().next() {
            match (next, unwrapped(self.rest)) {
                ('[', _) | (_, Some(_)) => self.depth += 1,
                (']' | '}', _) if self.depth > 0 => self.depth -= 1,
                (',' | '\u{FEFF}' | '\u{1A}' | '\u{1E}', _) => {}
                _ if next.is_whitespace() => {}
                _ => return,
            }
            self.advance(unwrapped(self.rest).map_or(next.len_utf8(), |rest| self.rest.len() - rest.len()));
        }
    }

    /// Goes to where the next row can start.
    fn pass_broken_row(&mut self) {
        let is_spread = self.rest.lines().next().is_some_and(|line| line.trim() == "{");
        self.pass_line();
        while is_spread && !self.rest.is_empty() && !self.rest.trim_start_matches([' ', '\t']).starts_with('{') {
            self.pass_line();
        }
        if self.rest.is_empty() {
            self.depth = 0;
        }
    }

    /// The next row with its line. The outer error ends the file.
    pub fn next_row(&mut self) -> Result<Option<(usize, Result<Fields>)>> {
        self.pass_framing();
        let line = self.line;
        let row = match serde_json::Deserializer::from_str(self.rest).into_iter::<&RawValue>().next() {
            None if std::mem::take(&mut self.depth) > 0 => {
                Err(anyhow!("the file ends inside a list; is it cut short?"))
            }
            None => return Ok(None),
            // A line such as `2026 notes` only starts like JSON.
            Some(Ok(raw)) if self.depth > 0 || raw.get().starts_with('{') => {
                self.broken_run = 0;
                self.advance(raw.get().len());
                let value = json::parse_leniently(raw.get().as_bytes());
                value.map_err(|error| anyhow!("it cannot be read: {}", cause(&error))).and_then(Fields::of)
            }
            Some(outcome) => {
                let refusal = match outcome {
                    Err(error) if self.rest.starts_with('{') => anyhow!("it is not valid JSON: {}", cause(&error)),
                    _ => anyhow!("it is no JSON object; write a row as {{\"text\": \"…\"}}"),
                };
                let start = self.rest;
                self.pass_broken_row();
                let passed = start[..start.len() - self.rest.len()].trim_end_matches([',', ']', ' ', '\t', '\n']);
                let loose = parse_loosely(passed).filter(Value::is_object);
                self.broken_run = if loose.is_some() { 0 } else { self.broken_run + 1 };
                if self.broken_run > MAX_BROKEN_RUN {
                    bail!("{MAX_BROKEN_RUN} lines in a row are not JSON; give the format with --from");
                }
                loose.ok_or(refusal).and_then(Fields::of)
            }
        };
        Ok(Some((line, row)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row as `line:text`, or `line:!` if it is refused.
    #[track_caller]
    fn check(json: &str, expected: &str) {
        let mut rows = JsonRows::new(json);
        let mut found = Vec::new();
        while let Some((line, row)) = rows.next_row().unwrap() {
            found.push(format!("{line}:{}", row.and_then(|mut row| row.required(&["t"])).unwrap_or("!".into())));
        }
        assert_eq!(found.join(" "), expected);
    }

    #[test]
    fn every_layout_gives_the_same_rows() {
        check("{\"t\":1}\n\n\u{FEFF}{\"T\":2}", "1:1 3:2");
        check("[{\"t\":1},\n{\"t\":2},\n]", "1:1 2:2");
        check("{\n \"t\": 1\n}\n{\n \"t\": 2\n}\n", "1:1 4:2");
        check("{t: 1,}\n{\n 't': 2, // why\n}", "1:1 2:2");
        check("{\"memories\": [\n{\"t\":1}]}", "2:1");
    }

    #[test]
    fn a_broken_row_costs_only_itself() {
        check("{\"t\":\n{\"t\":2}\n{\"t\":3}", "1:! 2:2 3:3");
        check("2026 notes\n{\"t\":2}\n{\"t\":\"cut", "1:! 2:2 3:!");
        check("[\n {\n  \"t\": oops,\n  \"u\": 1\n },\n {\n  \"t\": 2\n }\n]", "2:! 6:2");
        check("[{\"t\":1},\n7,\n{\"t\":3}", "1:1 2:! 3:3 3:!");
    }
}
