//! Cuts a rule into roles, commands, names and punctuation.
//!
//! Invariant: only filler is dropped. A word that is not understood stays, so that its statement is not either.

use super::lexicon::{self, Meaning, Role};
use super::names;
use crate::words::is_unspaced;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Role(Role),
    Command(Vec<String>),
    /// One or more flags, with their values.
    Flags(Vec<String>),
    /// Quoted, or shaped unlike a word: a path, a piece of code, a branch.
    Name {
        text: String,
        quoted: bool,
    },
    Word(String),
    Comma,
    Colon,
    Dash,
    Open,
    Close,
    Bullet,
    FullStop,
    QuestionMark,
}

const QUOTES: [(char, char); 8] =
    [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('「', '」'), ('«', '»'), ('„', '“'), ('[', ']')];

pub(super) fn tokens(rule: &str) -> Vec<Token> {
    let text = rule.replace(['’', '‘'], "'").replace("```", "`");
    // Keeps every character's length, so that one offset serves both strings.
    let fold = |c: char| c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c);
    let lower: String = text.chars().map(fold).collect();
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let (rest, lower) = (&text[at..], &lower[at..]);
        at += if let Some((inner, length)) = quotation(rest) {
            tokens.push(quoted(inner.trim(), first == '`'));
            length
        } else if let Some(length) = bullet(&text[..at], rest) {
            tokens.push(Token::Bullet);
            length
        } else if let Some((length, meaning)) = lexicon::phrase(lower) {
            match meaning {
                Meaning::Roles(roles) => tokens.extend(roles.iter().copied().map(Token::Role)),
                Meaning::Commands(commands) => alternatives(commands.split('|').map(Token::command), &mut tokens),
                Meaning::Flag(flag) => tokens.push(Token::Flags(vec![flag.to_owned()])),
                Meaning::Names(names) => alternatives(names.split(' ').map(|name| named(name, true)), &mut tokens),
            }
            length
        } else if word_length(rest) > 0 {
            unquoted(rest, &mut tokens)
        } else {
            tokens.extend(match first {
                ',' | '，' => Some(Token::Comma),
                '、' if tokens.last().is_some_and(Token::is_thing) => Some(Token::Role(Role::Or)),
                '、' => Some(Token::Comma),
                '/' => Some(Token::Role(Role::Or)),
                ':' | '：' => Some(Token::Colon),
                '-' | '–' | '—' | '→' => Some(Token::Dash),
                '(' | '（' => Some(Token::Open),
                ')' | '）' => Some(Token::Close),
                '.' | '。' | '!' | '！' | ';' | '；' => Some(Token::FullStop),
                '\n' if ends_line(&rest[1..]) => Some(Token::FullStop),
                '?' | '？' => Some(Token::QuestionMark),
                '❌' | '🚫' | '⛔' if lexicon::phrase(lower[first.len_utf8()..].trim_start()).is_none() => {
                    Some(Token::Role(Role::Never))
                }
                // What is left of Japanese in this script, once negations and conditions are read, is inflection.
                '\u{3040}'..='\u{309f}' => None,
                _ if is_unspaced(first) || "|<>=+".contains(first) => Some(Token::Word(first.to_string())),
                _ => None,
            });
            first.len_utf8()
        };
    }
    tokens
}

impl Token {
    pub fn command(line: &str) -> Self {
        Self::Command(line.split(' ').map(str::to_owned).collect())
    }

    /// The word, if it is not understood. Branch names are ordinary words too: "the dev server".
    pub fn prose(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Name { text, quoted: false } if names::is_branch(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_prose(&self) -> bool {
        self.prose().is_some()
    }

    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Name { text, .. } if names::is_path(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_thing(&self) -> bool {
        matches!(self, Self::Command(_) | Self::Flags(_) | Self::Name { .. })
    }

    pub fn is(&self, roles: &[Role]) -> bool {
        matches!(self, Self::Role(role) if roles.contains(role))
    }
}

/// The length of the list marker that `rest` starts with, if it starts a line.
fn bullet(before: &str, rest: &str) -> Option<usize> {
    let starts_line = before.trim_end_matches(' ').chars().next_back().is_none_or(|c| c == '\n');
    let (marker, _) = rest.split_once(' ').filter(|_| starts_line)?;
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    (is_number || matches!(marker, "-" | "*" | "•")).then_some(marker.len())
}

/// A line that goes on in lower case was only wrapped.
fn ends_line(next_line: &str) -> bool {
    !next_line.trim_start_matches(' ').starts_with(char::is_lowercase)
}

/// Bytes in the word, path, flag or piece of code that `text` starts with, less the punctuation around it.
pub(super) fn word_length(text: &str) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let run = text.find(|c| !is_letter(c) && !"-_./*~@=:'\\".contains(c)).unwrap_or(text.len());
    let mut word = text[..run].trim_end_matches(['.', ':', '\'', '-']);
    // Stars are a glob beside a path's punctuation, and Markdown's emphasis elsewhere.
    if !word.trim_end_matches('*').ends_with(['/', '.', '-', '_']) && !word.starts_with('.') || word.ends_with(".**") {
        word = word.trim_end_matches(['*', '.', ':']);
    }
    let is_emphasis = word.starts_with('*') && word.trim_start_matches('*').starts_with(is_letter);
    if !word.contains(is_letter) || is_emphasis || word.starts_with([':', '\'']) {
        return 0;
    }
    word.len() + ["()", "!()"].iter().find(|call| text[word.len()..].starts_with(**call)).map_or(0, |call| call.len())
}

fn quotation(text: &str) -> Option<(&str, usize)> {
    let (open, close) = QUOTES.iter().find(|(open, _)| text.starts_with(*open))?;
    let (inner, rest) = text[open.len_utf8()..].split_once(*close)?;
    Some((inner, text.len() - rest.len()))
}

fn quoted(text: &str, is_code: bool) -> Token {
    if let Some((from, into)) = text.split_once('|')
        && let (Some(from), Some(into)) = (from.split_whitespace().next(), into.split_whitespace().next_back())
        && names::is_program(from)
        && names::is_shell(into)
    {
        return Token::Command([from, "|", into].map(str::to_owned).to_vec());
    }
    match names::command_words(text) {
        Some(words) if names::is_flag(&words[0]) => Token::Flags(words),
        Some(words) if names::is_program(&words[0]) || words[1..].iter().any(|word| names::is_flag(word)) => {
            Token::Command(words)
        }
        Some(words) if is_code && words.len() > 1 && names::may_be_program(&words[0]) => Token::Command(words),
        // A plain word in quotation marks is talked about as a word.
        _ => named(text, is_code || !names::may_be_program(text)),
    }
}

fn named(text: &str, quoted: bool) -> Token {
    Token::Name { text: text.to_owned(), quoted }
}

fn alternatives(things: impl Iterator<Item = Token>, tokens: &mut Vec<Token>) {
    tokens.extend(things.flat_map(|thing| [Token::Role(Role::Or), thing]).skip(1));
}

/// Reads the word that `text` starts with, and its arguments if it is a program. Returns the bytes read.
fn unquoted(text: &str, tokens: &mut Vec<Token>) -> usize {
    let mut length = word_length(text);
    let word = &text[..length];
    let lower = word.to_lowercase();
    let follows = |roles| tokens.last().is_some_and(|last| last.is(roles));
    let is_run = follows(&[Role::Run]);
    let after = text[length..].strip_prefix(' ').unwrap_or("");
    let next = &after[..word_length(after)];
    let has_argument = names::is_flag(next) || names::is_argument(next);
    let is_program = if names::is_also_a_verb(&lower) {
        let is_object = follows(&[Role::Use, Role::InsteadOf, Role::With]);
        is_run || is_object || has_argument || next.is_empty()
    } else {
        let is_shown_in_use = has_argument && (is_run || follows(&[Role::Use, Role::InsteadOf]));
        names::is_program(&lower) || names::may_be_program(word) && (is_shown_in_use || names::is_tool_like(word))
    };
    if is_program {
        let mut command = vec![lower];
        while let Some(rest) = text[length..].strip_prefix(' ') {
            let place = bare_place(rest);
            let next = place.unwrap_or(&rest[..word_length(rest)]);
            let is_unknown = names::is_plain(next) && lexicon::phrase(rest).is_none();
            let Some(argument) = place.or_else(|| names::argument(&command, next, is_unknown, is_run)) else { break };
            command.push(argument.to_owned());
            length += 1 + next.len();
        }
        if let Some((shell, piped)) = piped_into_shell(&text[length..]) {
            command = vec![command.swap_remove(0), "|".to_owned(), shell.to_owned()];
            length += piped;
        }
        tokens.push(Token::Command(command));
    } else if word == "origin" && names::is_branch(next) {
        // The branch says it all.
    } else if word.split('/').all(names::is_flag) {
        alternatives(word.split('/').map(|flag| Token::Flags(vec![flag.to_owned()])), tokens);
    } else if lower.contains('/') && lower.split('/').all(names::is_program) {
        alternatives(lower.split('/').map(|program| Token::Command(vec![program.to_owned()])), tokens);
    } else if word.split('/').all(names::is_branch) {
        alternatives(word.split('/').map(|branch| named(branch, false)), tokens);
    } else if word.split('/').all(|file| names::is_path(file) && !file.starts_with(['.', '*']) && file.contains('.')) {
        alternatives(word.split('/').map(|file| named(file, false)), tokens);
    } else if let Some(branch) = word.strip_prefix("origin/").filter(|branch| names::is_branch(branch)) {
        tokens.push(named(branch, false));
    } else if names::is_path(word) || names::is_trailer(word) || names::code(word, false).is_some() {
        tokens.push(named(word, false));
    } else {
        tokens.push(Token::Word(word.to_owned()));
    }
    length
}

/// The shell in ` | sh`, and the bytes up to its end.
fn piped_into_shell(text: &str) -> Option<(&str, usize)> {
    let rest = text.trim_start_matches(' ').strip_prefix('|')?.trim_start_matches(' ');
    let shell = &rest[..word_length(rest)];
    names::is_shell(shell).then_some((shell, text.len() - rest.len() + shell.len()))
}

/// An operand without letters, as in `git add .` and `rm -rf /`. Dropping it as punctuation would widen the ban.
fn bare_place(text: &str) -> Option<&str> {
    let (place, rest) = text.split_at(text.find(|c| !"./~*".contains(c)).unwrap_or(text.len()));
    let next_word = rest.split_whitespace().next().unwrap_or("");
    let separates = place == "/" && (names::is_program(next_word) || names::is_flag(next_word));
    let without_full_stop = place.strip_suffix('.').filter(|place| !place.is_empty() && !place.ends_with(".."));
    (!place.is_empty() && place != "..." && !separates && word_length(text) == 0)
        .then(|| without_full_stop.unwrap_or(place))
}
