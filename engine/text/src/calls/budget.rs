//! Keeps the shell parser's work bounded.
//!
//! Invariant: the budget is charged on the very text that the parser gets, by counting every token that could open
//! a level of nesting. No quoting can therefore hide depth from it. Long literals (heredoc bodies, quoted programs)
//! would exhaust it while nesting nothing, so they are set aside first; a mistake in that step costs accuracy only.

use std::borrow::Cow;

/// Shared by a command and the scripts inside it (`bash -c`, `eval`), because they share a stack.
pub(super) struct Budget(usize);

const TOTAL: usize = 32 * 1024;
/// A byte costs 1, an operator deepens the tree by a small frame, and an opener by a whole round of the grammar.
const OPERATOR_COST: usize = 36;
const OPENER_COST: usize = 400;
/// The parser reads a nested substitution again for each pair of substitutions around it.
const REREADS_PER_UNIT: usize = 32;
const OPENING_WORDS: [&str; 10] =
    ["if", "elif", "while", "until", "for", "case", "select", "time", "coproc", "function"];
/// From Unicode's private use area; stands on both sides of a literal's number.
const MARK: char = '\u{e000}';

impl Budget {
    pub fn new() -> Self {
        Self(TOTAL)
    }

    /// The text to parse in place of `source`, if it can be afforded.
    pub fn admit<'a>(&mut self, source: &'a str) -> Option<(Cow<'a, str>, Literals<'a>)> {
        let mut literals = Literals(Vec::new());
        let text = match cost(source) {
            cost if cost <= self.0 / 4 || source.contains(MARK) => Cow::Borrowed(source),
            _ => Cow::Owned(literals.set_aside(source)),
        };
        self.0 = self.0.checked_sub(cost(&text))?;
        Some((text, literals))
    }
}

fn cost(text: &str) -> usize {
    if text.len() > TOTAL {
        return text.len();
    }
    let joined = text.replace("\\\n", "");
    let words = joined.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| OPENING_WORDS.contains(word));
    let count = |set: &[u8]| text.bytes().filter(|byte| set.contains(byte)).count();
    let depth = count(b"&|;\n+-*/%^~=?:,<>") * OPERATOR_COST + (count(b"({[`!") + words.count()) * OPENER_COST;
    let substitutions: usize = ["$(", "<(", ">("].iter().map(|opener| joined.matches(opener).count()).sum();
    (text.len() + depth).max(text.len().saturating_mul(substitutions * substitutions) / REREADS_PER_UNIT)
}

/// Stretches of a script that were replaced by numbers before parsing.
pub(super) struct Literals<'a>(Vec<&'a str>);

impl<'a> Literals<'a> {
    pub fn restore(&self, text: &str) -> String {
        if self.0.is_empty() {
            return text.to_owned();
        }
        let literal = |number: &str| self.0.get(number.parse::<usize>().ok()?).copied();
        let pieces = text.split(MARK).enumerate();
        pieces.map(|(index, piece)| if index % 2 == 1 { literal(piece).unwrap_or("") } else { piece }).collect()
    }

    fn mark(&mut self, literal: &'a str, out: &mut String) {
        if literal.len() < 8 {
            return out.push_str(literal);
        }
        out.push_str(&format!("{MARK}{}{MARK}", self.0.len()));
        self.0.push(literal);
    }

    fn set_aside(&mut self, source: &'a str) -> String {
        let mut out = String::new();
        let mut rest = source;
        let mut open = Vec::new();
        let mut delimiters = Vec::new();
        while out.len() <= TOTAL
            && let Some(next) = rest.chars().next()
        {
            let in_quotes = open.last() == Some(&'"');
            let after = &rest[next.len_utf8()..];
            // How many bytes to copy, and how many after those to set aside.
            let (copied, literal) = match next {
                '\\' if !in_quotes => (1 + after.chars().next().map_or(0, char::len_utf8), 0),
                '$' if after.starts_with('(') => {
                    open.push('(');
                    (2, 0)
                }
                '"' | '`' | ')' if open.last() == Some(if next == ')' { &'(' } else { &next }) => {
                    open.pop();
                    (1, 0)
                }
                '"' | '`' => {
                    open.push(next);
                    (1, 0)
                }
                _ if in_quotes => (0, quoted_length(rest)),
                '(' => {
                    open.push('(');
                    (1, 0)
                }
                '\'' => {
                    let (literal, tail) = after.split_once('\'').unwrap_or((after, ""));
                    out.push('\'');
                    self.mark(literal, &mut out);
                    out.push('\'');
                    rest = tail;
                    continue;
                }
                '#' if out.is_empty() || out.ends_with(char::is_whitespace) => (1, line_length(after)),
                '<' if after.starts_with("<<") => (3, 0),
                '<' if after.starts_with('<') => {
                    delimiters.extend(heredoc_delimiter(&after[1..]));
                    (2, 0)
                }
                '\n' if !delimiters.is_empty() => {
                    let delimiter = delimiters.remove(0);
                    let lines = after.split_inclusive('\n');
                    let body: usize = lines.take_while(|line| line.trim() != delimiter).map(str::len).sum();
                    let body = &after[..body];
                    out.push('\n');
                    self.mark(body.strip_suffix('\n').unwrap_or(body), &mut out);
                    out.push('\n');
                    rest = &after[body.len()..];
                    continue;
                }
                _ => (next.len_utf8(), 0),
            };
            out.push_str(&rest[..copied]);
            self.mark(&rest[copied..copied + literal], &mut out);
            rest = &rest[copied + literal..];
        }
        out
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// Bytes up to the end of a double-quoted string, or to a substitution inside it.
fn quoted_length(text: &str) -> usize {
    let mut chars = text.char_indices();
    while let Some((at, next)) = chars.next() {
        match next {
            '\\' => drop(chars.next()),
            '"' | '`' => return at,
            '$' if text[at..].starts_with("$(") => return at,
            _ => {}
        }
    }
    text.len()
}

fn heredoc_delimiter(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let word = text.split(|c: char| c.is_whitespace() || "'\";&|<>()".contains(c)).next()?;
    word.starts_with(|c: char| c.is_alphabetic() || c == '_').then_some(word)
}
