//! Finds secrets by the label beside them: assignments, headers, flags and sentences.
//!
//! Invariant: the weaker the label and the looser its tie to a value, the more the value must look like a secret.

use std::ops::Range;

use memchr::memmem;

use super::block::block;
use super::label::{self, Label, NPM_AUTH};
use super::tie::{JUDGED_BYTES, Tie, Value, tie, value};
use super::{REDACTED, head, listed, offset, run_len, runs, shape, span};

/// How far from a label a random value still belongs to it.
const REACH_BYTES: usize = 48;

const SCHEMES: &str = "bearer basic token apikey bot";
/// Words after which a random value is a public identifier.
const IDENTIFIERS: &str =
    "commit sha hash id uuid rev revision checksum digest fingerprint integrity public pub ssh-rsa ssh-ed25519";

pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    let mut labels = Vec::new();
    let mut previous = 0..0;
    for word in runs(text, |b| b.is_ascii_alphanumeric() || b"_-".contains(&b)) {
        let joined = if &text[previous.end..word.start] == " " { &text[previous] } else { "" };
        labels.extend(label::of_name(joined, &text[word.clone()]).map(|label| (word.clone(), label)));
        previous = word;
    }
    let is_ascii = text.is_ascii();
    for (label, phrases) in label::PHRASES {
        for phrase in phrases.iter().filter(|phrase| !is_ascii || phrase.is_ascii()) {
            labels.extend(memmem::find_iter(text.as_bytes(), phrase).map(|at| (at..at + phrase.len(), *label)));
        }
    }
    labels.sort_by_key(|(name, _)| name.start);

    let mut covered = 0;
    for (name, label) in &labels {
        if name.start >= covered
            && let Some(secret) = tied_secret(text, name, *label)
        {
            covered = secret.end;
            secrets.push(secret);
        }
    }
    if !labels.is_empty() {
        find_nearby(text, &labels, secrets);
    }
}

fn tied_secret(text: &str, name: &Range<usize>, label: Label) -> Option<Range<usize>> {
    let (tie, rest) = tie(&text[..name.start], &text[name.clone()], &text[name.end..], label)?;
    // In a docstring that ends `password:"""`, the quotes open nothing.
    let is_assigned = matches!(tie, Tie::Shell | Tie::Code) && !text[..offset(text, rest)].ends_with(':');
    if is_assigned
        && let Some(judged) = block(rest, JUDGED_BYTES)
        && judged.lines().any(|line| is_secret_line(&text[name.clone()], label, line.trim()))
    {
        return Some(span(text, block(rest, rest.len())?));
    }
    let mut value = value(rest, JUDGED_BYTES);
    let mut label = label;
    let mut rest = rest;
    // In `Authorization: Bearer abc` the secret follows the scheme.
    if let Some((scheme, credentials)) = head(rest.trim_start_matches(['\\', '"', '\'']), 8).split_once(' ')
        && listed(SCHEMES, scheme)
    {
        rest = &text[offset(text, credentials)..];
        value = self::value(rest, JUDGED_BYTES);
        label = Label::Token;
        if scheme.eq_ignore_ascii_case("basic") && is_short_base64(value.text) {
            return Some(offset(text, value.text)..offset(text, value.after));
        }
    }
    if !is_secret(&text[name.clone()], label, tie, &value) {
        return None;
    }
    let whole = self::value(rest, rest.len());
    Some(offset(text, whole.text)..offset(text, whole.after))
}

/// Nobody writes a caption or code as a block under "password", so there any words are the secret.
fn is_secret_line(name: &str, label: Label, line: &str) -> bool {
    match label {
        Label::Vague => false,
        Label::Token => is_secret(name, label, Tie::Code, &Value { text: line, quote: Some('"'), after: "" }),
        Label::Password => !shape::is_stand_in(line),
    }
}

fn is_short_base64(value: &str) -> bool {
    value.len() >= 8
        && value.len().is_multiple_of(4)
        && value.bytes().filter(u8::is_ascii_uppercase).count() >= 2
        && !shape::is_placeholder(value)
}

fn is_secret(name: &str, label: Label, tie: Tie, value: &Value) -> bool {
    let text = value.text;
    let is_quoted = value.quote.is_some();
    let is_variable = !name.bytes().any(|b| b.is_ascii_lowercase()) && name.is_ascii();
    if text.len() < 3 || shape::is_stand_in(text) {
        return false;
    }
    if value.quote.is_none_or(|quote| quote == '`') && shape::is_expression(text) {
        return false;
    }
    let is_one_word = !text.contains(char::is_whitespace);
    let is_random = is_one_word && (shape::looks_random(text) || label > Label::Vague && shape::is_jumbled(text));
    let is_mixed = is_one_word && shape::mixes_letters_and_digits(text);
    let is_setting = tie == Tie::Shell && (is_variable || name.starts_with("--"));
    let is_exported = tie == Tie::Shell && (is_variable || name == NPM_AUTH);
    match (label, tie) {
        (Label::Vague, Tie::Sentence) => is_random && !shape::is_hex(text),
        (Label::Vague, _) => {
            is_random && (!shape::is_hex(text) || (is_variable && name.contains('_')) || is_quoted && name == "auth")
        }
        // Short for "password", or just a word.
        (Label::Token, _)
            if listed("pwd pw", name)
                || name.eq_ignore_ascii_case("pass") && tie != Tie::Adjacent && tie != Tie::Sentence =>
        {
            is_random
                || text.len() >= 8
                    && !is_number(text)
                    && !text.contains('_')
                    && is_password(Tie::Adjacent, false, value)
        }
        (Label::Token, Tie::Adjacent) if name.eq_ignore_ascii_case("bearer") => is_mixed && text.len() >= 8,
        (Label::Token, Tie::Adjacent | Tie::Sentence) => is_random || (is_mixed && is_unwordy(text)),
        (Label::Token, _) => {
            let is_literal = is_quoted || tie == Tie::Shell || !is_identifier(text) || is_unwordy(text);
            let is_set = is_setting && name.contains('_') && is_one_word && !is_number(text);
            is_random || (text.len() >= 8 && (is_set || (is_mixed && is_literal)))
        }
        (Label::Password, _) => is_random || is_password(tie, is_exported, value),
    }
}

fn is_password(tie: Tie, is_exported: bool, value: &Value) -> bool {
    let text = value.text;
    let is_c_type_or_flag = text.starts_with("__") || (text.starts_with("0x") && text.len() <= 10);
    if is_c_type_or_flag {
        return false;
    }
    let names_itself = ["pass", "pwd"].iter().any(|word| text.to_ascii_lowercase().contains(word));
    let is_word = text.bytes().all(|b| b.is_ascii_alphabetic() || b"_-".contains(&b));
    if text.contains(char::is_whitespace) {
        // A passphrase, unless it is a caption or the code between two strings.
        let is_phrase = text.starts_with(char::is_alphanumeric) && !text.contains(['(', '+', ',']);
        let is_caption = names_itself || !text.starts_with(|c: char| c.is_ascii_lowercase());
        return tie != Tie::Adjacent && is_phrase && (is_exported || !is_caption);
    }
    if is_exported {
        return !is_number(text) || text.len() >= 4;
    }
    if !is_word {
        let is_algorithm =
            shape::parts(text).next().is_some_and(|part| listed("sha md argon pbkdf base utf aes", part));
        let is_caption = text.chars().all(char::is_alphabetic);
        let is_convincing = text.len() >= 6 && text.bytes().any(|b| b.is_ascii_digit()) && !is_number(text);
        let is_reference = value.quote.is_none() && shape::is_code_name(text.trim_start_matches(['&', '*']));
        return text.len() >= 4
            && !(is_algorithm || is_caption || is_reference)
            && (tie != Tie::Adjacent || is_convincing);
    }
    if names_itself || tie == Tie::Adjacent {
        return false;
    }
    if value.quote.is_some_and(|quote| quote != '`') {
        return true;
    }
    // A bare word is the password only where code or a sentence would not simply go on.
    let ends_line = value.after.is_empty() || value.after.starts_with(['\n', '\r']);
    let ends_there = match tie {
        Tie::Shell => !value.after.starts_with([',', ')']),
        Tie::Sentence => ends_line || value.after.starts_with(['.', ',', '`']) || !head(value.after, 3).is_ascii(),
        Tie::Code | Tie::Adjacent => ends_line && !text.contains(|c: char| c.is_ascii_uppercase()),
    };
    ends_there && text.len() >= 5 && !text.contains('_') && !shape::is_description(text)
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|b| b.is_ascii_digit() || b == b'.')
}

fn is_identifier(text: &str) -> bool {
    text.trim_start_matches(['&', '*']).bytes().all(|b| b.is_ascii_alphanumeric() || b"_.".contains(&b))
}

/// Letters and digits that alternate more than in a name such as `base64url`.
fn is_unwordy(text: &str) -> bool {
    let numbers = shape::parts(text).filter(|part| is_number(part));
    text.len() >= 10
        && !text.contains([':', '.'])
        && numbers.map(|number| number.len().min(3)).sum::<usize>() >= 3
        && shape::parts(text).count() > 2 * text.matches(['-', '_']).count() + 1
}

/// Random values on the same line as a label and within its reach, on either side.
fn find_nearby(text: &str, labels: &[(Range<usize>, Label)], secrets: &mut Vec<Range<usize>>) {
    const MIN_BYTES: usize = 20;
    let is_near = |gap: Option<&str>| {
        gap.is_some_and(|gap| {
            let mut words = gap.split([' ', ':', '"', '_', '=']);
            gap.len() <= REACH_BYTES
                && !gap.contains(['\n', ';'])
                && !gap.contains(REDACTED)
                && !gap.contains("://")
                && !words.any(|word| listed(IDENTIFIERS, word))
        })
    };
    let mut next = 0;
    for run in runs(text, |b| b.is_ascii_alphanumeric() || b"_-+/".contains(&b)).filter(|run| run.len() >= MIN_BYTES) {
        next += labels[next..].iter().take_while(|(name, _)| name.end <= run.start).count();
        let is_public = |name: &Range<usize>| text[..name.end].ends_with("ublic key");
        let follows = labels[..next].last().is_some_and(|(name, label)| {
            let is_prose = *label > Label::Vague || text[name.end..].starts_with(' ');
            is_prose && !is_public(name) && is_near(text.get(name.end..run.start))
        });
        let precedes = labels.get(next).is_some_and(|(name, label)| {
            let gap = text.get(run.end..name.start);
            *label > Label::Vague && is_near(gap) && gap.is_some_and(|gap| gap.contains(" is ") || gap.contains(" as "))
        });
        let value = &text[run.clone()];
        let is_file = head(&text[run.end..], 2).strip_prefix('.').is_some_and(|c| c.starts_with(char::is_alphabetic));
        let has_digest = value.split(['/', '_']).any(|piece| piece.len() >= 16 && shape::is_hex(piece));
        if (follows || precedes) && !is_file && !has_digest && !value.starts_with("sha") && shape::looks_random(value) {
            secrets.push(run.start..run.end + run_len(&text[run.end..], |c| c == '='));
        }
    }
}
