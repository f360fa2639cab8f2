//! Cuts a rule into tokens, each with every way in which it can be read.

use super::{names, words};

/// A class that forms can name, and the text that it gives a slot.
pub(super) type Reading = (&'static str, String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Token(Vec<Reading>);

/// A phrase of none of these classes is also a `word`, which a form may pass over as description.
const GRAMMAR: &str = "never|ever|if|before|after|except|without|with|in|for|to|from|only|part|today|opaque|thing|\
    command|insteadof|rather|because|so|but|and|or|like|meanwhile|allowed|prefer|besides|ask|hedge";
const QUOTES: [(&str, &str); 6] = [("```", "```"), ("`", "`"), ("\"", "\""), ("“", "”"), ("「", "」"), ("'", "'")];

impl Token {
    pub(super) fn of(class: &'static str) -> Self {
        Self(vec![(class, String::new())])
    }

    /// Whether it has one of the classes, which `|` separates.
    pub(super) fn is(&self, classes: &str) -> bool {
        classes.as_bytes().split(|byte| *byte == b'|').any(|class| self.0.iter().any(|own| own.0.as_bytes() == class))
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|reading| reading.0)
    }

    pub(super) fn values<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |reading| reading.0 == class).map(|reading| reading.1.as_str())
    }
}

pub(super) fn read(rule: &str) -> Vec<Token> {
    let text = without_emphasis(rule);
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = without_bullet(&text);
    while let Some(first) = rest.chars().next() {
        if first == '\n' {
            let line = rest.trim_start();
            rest = without_bullet(line);
            tokens.extend(line_break(tokens.last(), rest, rest.len() < line.len()));
        } else if first.is_whitespace() {
            rest = &rest[first.len_utf8()..];
        } else if let Some((quoted, after)) = quotation(rest) {
            tokens.extend(quoted);
            rest = after;
        } else if let Some((class, length)) = punctuation(rest) {
            tokens.push(Token::of(class));
            rest = &rest[length..];
        } else {
            let (length, token) = word(rest, &tokens);
            tokens.extend(token);
            rest = &rest[length..];
        }
    }
    resolve_pronouns(&mut tokens);
    tokens
}

/// Drops `**` unless it is part of a glob.
fn without_emphasis(rule: &str) -> String {
    let mut text = String::new();
    for (index, piece) in rule.split("**").enumerate() {
        if index > 0 && (text.ends_with('/') || piece.starts_with('/') || text.matches('`').count() % 2 == 1) {
            text.push_str("**");
        }
        text.push_str(piece);
    }
    text.replace('’', "'")
}

fn without_bullet(line: &str) -> &str {
    let Some((mark, rest)) = line.trim_start().split_once(' ') else { return line };
    let is_number = mark.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    if is_number || mark.chars().all(|letter| "-*+>#•".contains(letter)) { rest.trim_start() } else { line }
}

/// A line ends a sentence, unless it was only wrapped or the next goes on with a list of names.
fn line_break(last: Option<&Token>, line: &str, is_item: bool) -> Option<Token> {
    let is_name = quotation(line).is_some_and(|(_, after)| after.lines().next().unwrap_or_default().trim().is_empty());
    match last? {
        last if is_name && last.is("thing") && is_item => Some(Token::of(",")),
        last if is_name && !last.is("thing") => None,
        _ if !is_item && line.starts_with(char::is_lowercase) => None,
        last if !is_item && line.starts_with('`') && !last.is("thing|:") => None,
        _ => Some(Token::of("end")),
    }
}

fn quotation(text: &str) -> Option<(Vec<Token>, &str)> {
    if let Some((target, after)) = link(text) {
        return Some((vec![Token(names::readings(target, true))], after));
    }
    let (open, close) = QUOTES.iter().find(|(open, _)| text.starts_with(open))?;
    let (inside, after) = text[open.len()..].split_once(close)?;
    if *open != "```" {
        return Some((vec![Token(names::readings(inside.trim(), true))], after));
    }
    // The first line of a fenced block names its language.
    let lines = inside.lines().skip(1).map(|line| line.split(" #").next().unwrap_or(line).trim());
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    Some((lines.flat_map(|line| [Token::of(","), Token(names::readings(line, true))]).skip(1).collect(), after))
}

/// A Markdown link to a file stands for that file.
fn link(text: &str) -> Option<(&str, &str)> {
    let (_, after) = text.strip_prefix('[')?.split_once(']')?;
    after.strip_prefix('(')?.split_once(')').filter(|(target, _)| !target.contains(':'))
}

fn punctuation(text: &str) -> Option<(&'static str, usize)> {
    let first = text.chars().next()?;
    let after = &text[first.len_utf8()..];
    let stands_alone = after.chars().next().is_none_or(|next| next.is_whitespace() || ".!)".contains(next));
    let class = match first {
        '.' | '!' if stands_alone => "end",
        ';' | '。' | '；' | '！' => "end",
        '?' | '？' => "question",
        ',' | '，' | '、' => ",",
        ':' | '：' => ":",
        '(' | '（' => "(",
        ')' | '）' => ")",
        '—' | '–' | '→' => "dash",
        '-' if stands_alone => "dash",
        '-' if after.starts_with("- ") => return Some(("dash", 2)),
        '/' if after.starts_with([' ', '`']) => "or",
        _ => return None,
    };
    Some((class, first.len_utf8()))
}

/// The word that `text` starts with, less the punctuation after it.
fn bare_word(text: &str) -> &str {
    let in_braces = |at: usize| text[..at].contains('{') && !text[..at].contains('}');
    let ends = |&(at, letter): &(usize, char)| {
        letter.is_whitespace()
            || words::is_unspaced(letter)
            || ";`—".contains(letter)
            || letter == ',' && !in_braces(at)
    };
    let whole = &text[..text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)];
    if whole.ends_with("/...") {
        return whole;
    }
    if whole.starts_with('.') && whole.chars().all(|letter| letter == '.') {
        return ".";
    }
    whole.trim_end_matches(|letter| ".:!?".contains(letter) || letter == ')' && !whole.contains('('))
}

/// The longer of a listed phrase and a name, or both if they are as long.
fn word(text: &str, earlier: &[Token]) -> (usize, Option<Token>) {
    let bare = bare_word(text);
    let (phrase_length, mut readings) = words::phrase(text);
    if phrase_length == 0 && !bare.contains(|letter: char| letter.is_alphanumeric() || "/*~".contains(letter)) {
        let letter = text.chars().next().unwrap_or_default();
        // Hiragana that no list has is inflection, and a symbol is decoration.
        let has_meaning = letter.is_alphabetic() && !('ぁ'..='ゖ').contains(&letter) || "❌🚫|".contains(letter);
        return (letter.len_utf8(), has_meaning.then(|| Token::of("unknown")));
    }
    if bare.len() > 2 && bare.starts_with(['*', '_']) && bare.ends_with(['*', '_']) && !bare.contains(['/', '.']) {
        let plain = bare.trim_matches(['*', '_']);
        if !plain.is_empty() && !bare.starts_with("__") {
            return (bare.len(), word(plain, earlier).1);
        }
    }
    let name = command(text, bare, earlier.last()).unwrap_or(bare);
    let is_elision = text[..phrase_length].ends_with('\'');
    if name.len() > phrase_length && !is_elision {
        readings.clear();
    }
    let is_verb = name == bare && words::is("verb", bare) && !earlier.last().is_some_and(expects_program);
    let mut length = phrase_length;
    if name.len() >= phrase_length && !is_elision {
        length = name.len();
        if !is_verb {
            readings.extend(names::readings(&as_typed(name), false));
        }
    }
    let mut token = Token(readings);
    if !token.is(GRAMMAR) {
        token.0.push(("word", String::new()));
    }
    (length, Some(token))
}

/// Prose capitalizes "Docker" and "Yarn", but not what is typed in a shell.
fn as_typed(name: &str) -> String {
    let lower = name.to_lowercase();
    if names::is_program(&lower) && !words::is("verb", &lower) { lower } else { name.to_owned() }
}

fn expects_program(last: &Token) -> bool {
    last.is("use|run|insteadof|negation")
}

/// The command that `text` starts with, when it is written without backticks.
fn command<'a>(text: &'a str, program: &str, last: Option<&Token>) -> Option<&'a str> {
    if !names::is_program(program) && !names::is_script(program) {
        return None;
    }
    let is_run = last.is_some_and(|last| last.is("run"));
    let mut end = program.len();
    while let Some(rest) = text[end..].strip_prefix(' ') {
        let next = bare_word(rest);
        let is_unlisted = is_run && words::phrase(rest).0 == 0;
        if !names::continues(&text[..end], next, is_unlisted) {
            break;
        }
        end += 1 + next.len();
    }
    Some(&text[..end])
}

/// In "`make deploy` goes to production, so never run it", "it" is the one thing named so far.
fn resolve_pronouns(tokens: &mut [Token]) {
    for at in 1..tokens.len() {
        if !tokens[at].is("it") || !tokens[at - 1].is("use|run|edit|delete") {
            continue;
        }
        let mut things = tokens[..at].iter().filter(|token| token.is("thing"));
        if let (Some(thing), None) = (things.next(), things.next()) {
            tokens[at] = thing.clone();
            if super::has(&tokens[..at], "generated") {
                tokens[at].0.push(("generated", String::new()));
            }
        }
    }
}
