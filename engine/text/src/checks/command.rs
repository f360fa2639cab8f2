//! A command as a check names it, and the calls that it covers.
//!
//! Invariant: a command covers every call that has at least its words. The subcommand must be the same, further
//! operands may have others between them, and flags may come anywhere.

use std::fmt;

use super::syntax::quote;
use crate::calls::{Invocation, Key, family, has_subcommands, launched, listed};

pub(super) const ANY_PROGRAM: &str = "*";
/// Stands for any one operand.
const ANY_OPERAND: &str = "<any>";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Command {
    words: Vec<String>,
    pub call: Invocation,
}

impl Command {
    /// `None` unless the words start with a program, or are `*` and long flags.
    pub fn new(words: Vec<String>) -> Option<Self> {
        let call = Invocation::new(&words);
        let valid = match call.program.as_str() {
            ANY_PROGRAM => {
                call.operands.is_empty() && call.flags.first().is_some_and(|flag| flag.name.starts_with("--"))
            }
            program => program.starts_with(|c: char| c.is_alphanumeric() || c == '_') && !program.contains([' ', '=']),
        };
        valid.then_some(Self { words, call })
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn with(&self, more: &[String]) -> Self {
        let words = [&self.words, more].concat();
        Self { call: Invocation::new(&words), words }
    }

    /// The commands that do the same work: without a launcher or a `.`, and with or without a package manager's `run`.
    pub fn spellings(&self) -> Vec<Self> {
        let mut words = launched(&self.words).to_vec();
        words.retain(|word| word != "." && word != "./...");
        let mut other = words.clone();
        match words.as_slice() {
            [manager, ..] if !listed("npm pnpm yarn bun", manager) => {}
            [_, run, _, ..] if run == "run" => drop(other.remove(1)),
            [_, _, ..] => other.insert(1, "run".to_owned()),
            _ => {}
        }
        [words, other].into_iter().filter_map(Self::new).collect()
    }

    fn first_flag(&self) -> usize {
        self.words.iter().skip(1).position(|word| word.starts_with('-')).map_or(self.words.len(), |at| at + 1)
    }

    pub fn without_flags(&self) -> Self {
        let words = self.words[..self.first_flag()].to_vec();
        Self { call: Invocation::new(&words), words }
    }

    pub fn flag_text(&self) -> String {
        self.words[self.first_flag()..].join(" ")
    }

    pub fn key(&self) -> String {
        let Invocation { program, flags, .. } = &self.call;
        match (self.subcommand(), flags.first()) {
            (_, Some(flag)) if program == ANY_PROGRAM => Key::Flag(&flag.name),
            (Some(subcommand), _) => Key::Subcommand(program, subcommand),
            (None, _) => Key::Program(program),
        }
        .text()
    }

    fn subcommand(&self) -> Option<&str> {
        self.call.known_subcommand()
    }

    pub fn covers(&self, call: &Invocation) -> bool {
        let mut operands = call.operands.iter();
        // `docker-compose` alone names the old program. With a task it names the task, in either spelling.
        let names_spelling = self.words == ["docker-compose"];
        self.shares_subcommand(call)
            && (call.is_hyphenated || !names_spelling)
            && self.call.operands.iter().all(|wanted| operands.any(|operand| names_operand(wanted, operand)))
            && self.call.flags.iter().all(|wanted| {
                call.flags.iter().filter(|flag| flag.name == wanted.name).any(|flag| {
                    match (&wanted.value, &flag.value) {
                        (None, _) => true,
                        (Some(wanted), Some(value)) => wanted == value || wanted.contains('*') && fits(wanted, value),
                        // The value of a flag not known to take one was read as an operand.
                        (Some(wanted), None) => call.operands.iter().any(|operand| is_operand(wanted, operand)),
                    }
                })
            })
    }

    /// Whether the call is the same kind of thing, as any push is to `git push --force`.
    pub fn resembles(&self, call: &Invocation) -> bool {
        let names_a_task = self.subcommand().is_some() || !has_subcommands(&self.call.program);
        self.call.program != ANY_PROGRAM && names_a_task && self.shares_subcommand(call)
    }

    fn shares_subcommand(&self, call: &Invocation) -> bool {
        (self.call.program == ANY_PROGRAM || names_program(&self.call.program, &call.program))
            && self.subcommand().is_none_or(|subcommand| call.subcommand() == Some(subcommand))
    }
}

/// Whether `text` is what `pattern` says, where `*` is any text at all and braces list alternatives.
pub(super) fn fits(pattern: &str, text: &str) -> bool {
    let flat = |text: &str| text.replace('/', "\0");
    let alternatives = super::braces::expand(pattern).unwrap_or_else(|_| vec![pattern.to_owned()]);
    alternatives.iter().any(|pattern| super::glob::matches(&flat(pattern), &flat(text)))
}

/// `python` names `python3.12`, but `python3` does not name `python`.
fn names_program(wanted: &str, program: &str) -> bool {
    family(wanted) == family(program) && program.starts_with(wanted)
}

fn names_operand(wanted: &str, operand: &str) -> bool {
    let alternatives = || super::braces::expand(wanted).unwrap_or_default();
    is_operand(wanted, operand) || (wanted.contains(',') && alternatives().iter().any(|it| is_operand(it, operand)))
}

fn is_operand(wanted: &str, operand: &str) -> bool {
    fn plain(word: &str) -> &str {
        let word = word.strip_suffix('/').filter(|word| !word.is_empty()).unwrap_or(word);
        word.strip_prefix("./").unwrap_or(word)
    }
    let wanted = plain(wanted);
    let operand = plain(operand);
    // A lone `*`, as in `git add *`, is the shell's own and means itself.
    let is_pattern = wanted.contains('*') && wanted.contains(char::is_alphanumeric);
    let is_folder = wanted.strip_suffix("/**").is_some_and(|folder| super::glob::matches(folder, operand));
    wanted == ANY_OPERAND
        || names_program(wanted, operand)
        || is_pattern && (is_folder || super::glob::matches(wanted, operand))
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" "))
    }
}
