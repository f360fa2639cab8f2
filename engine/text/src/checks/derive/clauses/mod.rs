//! Reads the clauses of a check out of one statement.
//!
//! Invariant: each reading lists the roles that it accounts for and gives up on any other, and on any command or name
//! that it has no place for.

mod commands;
mod files;
mod habits;
mod texts;

use super::context::Context;
use super::lexicon::Role::*;
use super::statement::Statement;
use super::tokens::Token;
use crate::checks::Clause;

const MAX_THINGS: usize = 12;

#[derive(Default)]
struct Things<'a> {
    commands: Vec<Vec<String>>,
    flags: Vec<Vec<String>>,
    /// Each with whether it was quoted.
    names: Vec<(&'a str, bool)>,
}

impl<'a> Things<'a> {
    fn of(statement: &'a Statement) -> Self {
        let mut things = Self::default();
        for token in &statement.tokens {
            match token {
                Token::Command(words) => things.commands.push(words.clone()),
                Token::Flags(words) => things.flags.push(words.clone()),
                Token::Name { text, quoted } => things.names.push((text, *quoted)),
                _ => {}
            }
        }
        things
    }

    fn only_commit(&self) -> bool {
        self.flags.is_empty() && self.commands.iter().all(|words| words == &["git", "commit"])
    }

    fn only_names(&self) -> bool {
        self.commands.is_empty() && self.flags.is_empty() && !self.names.is_empty()
    }
}

pub(super) fn clauses(statement: &Statement, context: &Context) -> Option<Vec<Clause>> {
    let count = |wanted: fn(&Token) -> bool| statement.tokens.iter().filter(|token| wanted(token)).count();
    if count(Token::is_thing) > MAX_THINGS {
        return None;
    }
    let things = Things::of(statement);
    match count(|token| token.is(&[Never])) {
        0 => habits::required_flags(statement, &things)
            .or_else(|| habits::required_launcher(statement, &things))
            .or_else(|| habits::sole_package_manager(statement, &things, context)),
        1 if statement.has(Without) => habits::required_flags(statement, &things),
        1 => texts::in_commits(statement, &things)
            .or_else(|| files::protected(statement, &things))
            .or_else(|| files::uncommitted(statement, &things))
            .or_else(|| commands::pipes(statement, &things))
            .or_else(|| commands::sql(statement, &things, context))
            .or_else(|| commands::pushes(statement, &things, context))
            .or_else(|| texts::imports(statement, &things, context))
            .or_else(|| commands::banned(statement, &things, context))
            .or_else(|| texts::in_code(statement, &things))
            .or_else(|| one_by_one(statement, context)),
        _ => None,
    }
}

/// "Never use A, B or C", where they are of different kinds or one is not understood.
fn one_by_one(statement: &Statement, context: &Context) -> Option<Vec<Clause>> {
    let (lead, list) = statement.tokens.split_at(statement.tokens.iter().position(Token::is_thing)?);
    let items: Vec<_> = list.split(|token| token.is(&[Or])).collect();
    let stands_alone =
        |item: &&[Token]| matches!(item, [Token::Command(_) | Token::Name { .. }]) && !item[0].is_prose();
    (items.len() > 1 && items.iter().all(stands_alone)).then_some(())?;
    let read = |item: &&[Token]| clauses(&Statement { tokens: [lead, item].concat(), ..Statement::default() }, context);
    Some(items.iter().filter_map(read).flatten().collect())
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(str::to_owned).collect()
}

/// Whether a conjunction stands between every two things of a kind.
fn is_list(statement: &Statement) -> bool {
    statement.tokens.split(|token| token.is(&[And, Or])).all(|item| {
        let count = |wanted: fn(&&Token) -> bool| item.iter().filter(wanted).count();
        count(|token| matches!(token, Token::Command(_))) <= 1
            && count(|token| matches!(token, Token::Name { .. })) <= 1
    })
}
