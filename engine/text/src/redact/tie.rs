//! Reads what joins a label to its value, and the value itself.
//!
//! Invariant: the look-ahead from one label is bounded.

use super::label::Label;
use super::{head, listed, offset, run_len};

/// A longer value is judged on this much and redacted whole.
pub(super) const JUDGED_BYTES: usize = 256;

const COPULAS: &str = "is was to be now ist lautet est es é è to là la это";
const UNSPACED_COPULAS: &[&str] = &["就是", "是", "为", "為", "改成", "改为", "设为", "は", "が", "는", "은"];
/// Words that start to say which secret is meant.
const QUALIFIERS: &str = "for of on to của für von de du pour para do da";
/// Signs that lead to a value without assigning it: a default, a table cell, a second argument.
const LOOSE_SIGNS: &[&str] = &["||", "??", "|", "→", "-> ", "- ", "--body ", "--value ", "or "];
const STRING_WRAPPERS: &[&str] =
    &["b", "f", "r", "u", "@", "String::from(", "Some(", "SecretStr(", "[]byte(", "new String("];
const OPENING_QUOTES: [char; 4] = ['"', '\'', '`', '\\'];

/// What ties a value to its label.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tie {
    /// `NAME=value`, `--name value`, `<name>value`: an unquoted word is literal.
    Shell,
    /// `name = value`, `name: value`: an unquoted word may be code.
    Code,
    /// "the name is value"
    Sentence,
    /// "name value"
    Adjacent,
}

pub(super) struct Value<'a> {
    pub text: &'a str,
    pub quote: Option<char>,
    /// Everything after the value.
    pub after: &'a str,
}

/// Reads what follows a label, up to where its value would start.
pub(super) fn tie<'a>(before: &str, name: &str, after: &'a str, label: Label) -> Option<(Tie, &'a str)> {
    let closed = after.trim_start_matches(['\\', '"', '\'', '`', ']', '*']);
    let rest = closed.trim_start_matches([' ', '\t']);
    let is_tight = rest.len() == after.len();
    if rest.starts_with("::") || rest.starts_with("==") || rest.starts_with("://") {
        return None;
    }
    if let Some(rest) = past_value_key(closed) {
        return Some((Tie::Code, rest));
    }
    if let Some(rest) = [":=", "=>", "=", ":", "：", "＝"].iter().find_map(|sign| rest.strip_prefix(sign)) {
        let value = rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches([' ', '\t']);
        if label > Label::Vague
            && let Some(below) = line_of_its_own(value)
        {
            return Some((Tie::Adjacent, below));
        }
        let is_shell = is_tight && after.starts_with('=') && value.len() + 1 == after.len();
        // `NAME= next` sets nothing.
        let is_unset = is_tight && after.starts_with("= ") && !value.starts_with(['"', '\'']);
        return (!is_unset).then_some((if is_shell { Tie::Shell } else { Tie::Code }, past_type(value)));
    }
    if before.ends_with('<') {
        let content = after.strip_prefix('>')?;
        let (inside, _) = head(content, JUDGED_BYTES).split_once("</")?;
        let content = if inside.trim().contains(' ') { content } else { content.trim_start() };
        return Some((Tie::Shell, content.strip_prefix("<![CDATA[").unwrap_or(content)));
    }
    if name.starts_with("--") && !name.starts_with("--no-") && !is_tight {
        return (!rest.starts_with('-')).then_some((Tie::Shell, rest));
    }
    if let Some(rest) = UNSPACED_COPULAS.iter().find_map(|copula| rest.strip_prefix(copula)) {
        return Some((Tie::Sentence, rest.trim_start_matches([' ', ':', '：'])));
    }
    if let Some(rest) = after.strip_prefix("'s ").or_else(|| after.strip_prefix(" (")) {
        return (label > Label::Vague).then_some((Tie::Adjacent, rest));
    }
    // SQL
    if ["IDENTIFIED BY", "PASSWORD"].contains(&name) && after.starts_with(" '") {
        return Some((Tie::Code, rest));
    }
    // `set("X-Api-Key", "…")` and `setPassword("…")`.
    let argument =
        rest.strip_prefix(if closed.len() < after.len() { ',' } else { '(' }).map(|it| it.trim_start_matches(' '));
    let loose = LOOSE_SIGNS.iter().find_map(|sign| rest.strip_prefix(sign)).map(|it| it.trim_start_matches(' '));
    if let Some(value) = argument.filter(|it| it.starts_with(OPENING_QUOTES)).or(loose) {
        return (label > Label::Vague).then_some((Tie::Adjacent, value));
    }
    // "the password for the staging database is ..."
    let mut words = head(rest, JUDGED_BYTES).split(' ').peekable();
    let qualifiers = if words.peek().is_some_and(|word| listed(QUALIFIERS, word)) { 6 } else { 1 };
    let copula = words
        .take(qualifiers)
        .take_while(|word| !word.contains(['\n', ',', ';']) && !word.ends_with('.'))
        .filter(|word| listed(COPULAS, word.trim_end_matches(':')) || (qualifiers > 1 && word.ends_with(':')))
        .last();
    if !is_tight && let Some(copula) = copula {
        let value = rest[offset(rest, copula) + copula.len()..].trim_start_matches(' ');
        return Some((Tie::Sentence, value.strip_prefix("now ").unwrap_or(value)));
    }
    let is_separated = rest.len() < closed.len() || !name.is_ascii();
    (is_separated && label > Label::Vague).then_some((Tie::Adjacent, rest))
}

/// Skips to the value in `name: TOKEN, value: …`, as Kubernetes, CI settings and XML spell a pair.
fn past_value_key(text: &str) -> Option<&str> {
    let gap = run_len(head(text, 48), |c| c.is_ascii_whitespace() || ",{\"'\\".contains(c));
    if gap == 0 {
        return None;
    }
    let rest = ["value", "Value", "default"].iter().find_map(|key| text[gap..].strip_prefix(key))?;
    Some(
        rest.trim_start_matches(OPENING_QUOTES)
            .trim_start_matches(' ')
            .strip_prefix([':', '='])?
            .trim_start_matches(' '),
    )
}

/// The next line of `text`, if this one is over and that one is a single word.
fn line_of_its_own(text: &str) -> Option<&str> {
    let below = text.strip_prefix("\r\n").or_else(|| text.strip_prefix('\n'))?;
    let below = &below[run_len(head(below, 32), |c| c == ' ' || c == '\t')..];
    let line = head(below, JUDGED_BYTES).lines().next()?.trim_end();
    (!line.contains(' ') && !line.ends_with(':')).then_some(below)
}

/// Skips the type in `password: &str = "..."`, and what only makes a string of the literal.
fn past_type(value: &str) -> &str {
    let type_len = run_len(head(value, 24), |c| c.is_ascii_alphabetic() || "&' []|?".contains(c));
    let value = value[type_len..].strip_prefix("= ").filter(|rest| rest.starts_with(['"', '\''])).unwrap_or(value);
    let value = value.strip_prefix('(').map(str::trim_start).filter(|it| it.starts_with(['"', '\''])).unwrap_or(value);
    let literal = |wrapper| value.strip_prefix(wrapper).filter(|rest| rest.starts_with(['"', '\'']));
    STRING_WRAPPERS.iter().find_map(|wrapper| literal(*wrapper)).unwrap_or(value)
}

/// The quoted or bare value at the start of `text`, read no further than `max_bytes`.
pub(super) fn value(text: &str, max_bytes: usize) -> Value<'_> {
    const QUOTES: &[(&str, &str)] =
        &[("\\\"", "\\\""), ("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”"), ("「", "」"), ("«", "»")];
    let mut text = text;
    if let Some((inside, close)) = QUOTES.iter().find_map(|(open, close)| Some((text.strip_prefix(open)?, close))) {
        let line = head(inside, JUDGED_BYTES).split('\n').next().unwrap_or("");
        if let Some((len, _)) = line.match_indices(close).find(|(at, _)| !line[..*at].ends_with('\\')) {
            return Value { text: &inside[..len], quote: close.chars().last(), after: &inside[len..] };
        }
        text = inside;
    }
    let window = head(text, max_bytes);
    let ends_value = |(at, c): &(usize, char)| match c {
        // In a query or a connection string these start the next pair; elsewhere they are part of a password.
        '&' | ';' | ',' => {
            let next = head(&window[at + 1..], 32);
            let name_len = run_len(next, |c| c.is_ascii_alphanumeric() || "_-".contains(c));
            name_len == 0 || next[name_len..].starts_with(['=', ':'])
        }
        '<' => window[at + 1..].starts_with('/'),
        _ => !c.is_ascii_graphic() || "\"'`\\".contains(*c),
    };
    let len = window.char_indices().find(ends_value).map_or(window.len(), |(at, _)| at);
    let bare = window[..len].trim_end_matches(['.', ':', '?', ')', ']', '}']);
    Value { text: bare, quote: None, after: &text[bare.len()..] }
}
