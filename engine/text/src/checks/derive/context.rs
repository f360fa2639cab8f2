//! What a rule recommends, which every ban in it must leave open.
//!
//! Invariant: a command that is both banned and recommended means a line was drawn that was not understood.

use super::lexicon::Role::*;
use super::names;
use super::statement::Statement;
use super::tokens::Token;
use crate::checks::Clause;
use crate::checks::command::Command;

pub(super) const LEASE: &str = "--force-with-lease";
const MAX_RECOMMENDED: usize = 12;

#[derive(Default)]
pub(super) struct Context {
    pub commands: Vec<Command>,
    pub flags: Vec<String>,
    /// Whether the rule says what to use, be it something unknown.
    pub has_replacement: bool,
    /// Whether it bans any command by name.
    pub names_a_ban: bool,
}

impl Context {
    pub fn of<'a>(statements: impl Iterator<Item = &'a Statement>) -> Self {
        let mut context = Self::default();
        for statement in statements {
            let names_command = statement.tokens.iter().any(|token| matches!(token, Token::Command(_)));
            context.names_a_ban |= statement.has(Never) && names_command;
            if !recommends(statement) {
                continue;
            }
            context.has_replacement = true;
            // "We moved from jest", "use uv for Python", "the gradle wrapper (./gradlew)".
            let is_aside = |at: usize| {
                statement.tokens[..at].last().is_some_and(|last| {
                    last.is(&[From, For])
                        || matches!((last, &statement.tokens[at]), (Token::Command(_), Token::Command(_)))
                }) || matches!(statement.tokens[at..], [Token::Command(_), Token::Word(_), Token::Role(Like), ..])
            };
            let things = || statement.tokens.iter().enumerate().filter(|(at, _)| !is_aside(*at)).map(|it| it.1);
            let flags = things().flat_map(|token| if let Token::Flags(flags) = token { flags.as_slice() } else { &[] });
            let flags: Vec<_> = flags.cloned().collect();
            let commands = things().filter_map(|token| match token {
                Token::Command(words) => Some([words.as_slice(), &flags].concat()),
                Token::Name { text, .. } if text.contains("bin/") || names::is_script(text) => {
                    names::command_words(text)
                }
                Token::Name { text, .. } if text == "Makefile" => names::command_words("make"),
                _ => None,
            });
            context.commands.extend(commands.filter_map(Command::new));
            context.flags.extend(flags);
        }
        context.commands.truncate(MAX_RECOMMENDED);
        context
    }

    pub fn allows_lease(&self) -> bool {
        self.flags.iter().any(|flag| flag == LEASE) || self.commands.iter().any(|command| command.call.has(LEASE))
    }

    pub fn ban(&self, words: Vec<String>) -> Option<Clause> {
        let command = Command::new(words)?;
        let contradicts = self.commands.iter().any(|other| other.call == command.call);
        (!contradicts).then(|| Clause::Ban { command, instead: self.commands.clone() })
    }
}

/// "Use pnpm" and "`git merge` is fine" do. "Running npm breaks it" and "only CI may run it" do not.
fn recommends(statement: &Statement) -> bool {
    if statement.has(Never) || statement.has(Opaque) || statement.is_reason && !statement.has(Allowed) {
        return false;
    }
    let is_narrated = match statement.tokens.as_slice() {
        [Token::Role(Run | Use), Token::Command(_), Token::Word(verb), ..] => {
            verb.ends_with('s') || verb.ends_with("ed") || verb == "will"
        }
        [Token::Word(_), .., Token::Role(Run), Token::Command(_)] | [Token::Role(Only), Token::Word(_), ..] => true,
        _ => false,
    };
    !is_narrated && [Use, Run, Allowed, Only, With, Always, Prefer].into_iter().any(|role| statement.has(role))
}
