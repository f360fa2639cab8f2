//! Reads statements that say how a thing is to be done.
//!
//! Invariant: asking for a command never forbids others, except those that it plainly stands in for.

use super::{Things, words};
use crate::checks::Clause;
use crate::checks::command::Command;
use crate::checks::derive::context::Context;
use crate::checks::derive::lexicon::Role::*;
use crate::checks::derive::names;
use crate::checks::derive::statement::Statement;
use crate::checks::derive::tokens::Token;

/// A package manager, the installs that would bypass its lockfile, and what "always" and "only" rule out.
const RIVALS: [(&str, &str, &str); 6] = [
    ("npm", "pnpm install|pnpm add|yarn install|yarn add|bun install|bun add", "pnpm|yarn|bun install|bun add"),
    ("pnpm", "npm install|npm ci|yarn install|yarn add|bun install|bun add", "npm|yarn|bun install|bun add"),
    ("yarn", "npm install|npm ci|pnpm install|pnpm add|bun install|bun add", "npm|pnpm|bun install|bun add"),
    ("bun", "npm install|npm ci|pnpm install|pnpm add|yarn install|yarn add", "npm|pnpm|yarn"),
    ("uv", "pip install|poetry add|poetry install", "pip|poetry|pipenv"),
    ("poetry", "pip install|uv add|uv sync", "pip install|uv add|uv sync|pipenv"),
];

/// "Always run tsc with --noEmit", "never run tsc without --noEmit".
pub(super) fn required_flags(statement: &Statement, things: &Things) -> Option<Vec<Clause>> {
    let understood = match statement.has(Never) {
        true => statement.has_only(&[Never, Without, Use, Run, Add, WhenRunning]),
        false => {
            ([Always, Must, Only].into_iter().any(|role| statement.has(role))
                || statement.has(Run) && statement.has(With)
                || statement.has(WhenRunning))
                && statement.has_only(&[Always, Only, Use, Run, Add, With, In, For, WhenRunning])
        }
    };
    // "Always run `cargo test --all`" asks for a run. It does not forbid a narrower one.
    let is_about_flags = !things.flags.is_empty() || statement.has(Use) && !statement.has(Never);
    let has_choice = statement.has(Or) && things.flags.len() > 1;
    let names_scripts = things.names.iter().all(|(name, _)| names::is_script(name) || name.ends_with(".py"));
    let commands: Vec<_> =
        things.commands.iter().cloned().chain(things.names.iter().map(|name| words(name.0))).collect();
    if !understood
        || !is_about_flags
        || has_choice
        || !names_scripts
        || commands.is_empty()
        || !things.names.is_empty() && !things.commands.is_empty()
    {
        return None;
    }
    let require = |words: &Vec<String>| {
        let command = Command::new([words, things.flags.concat().as_slice()].concat())?;
        // "Always use `python -m pytest`" is no rule about every `python`.
        (!command.call.flags.is_empty() && !command.call.has("-m")).then_some(Clause::Require(command))
    };
    commands.iter().map(require).collect()
}

/// "Always run pytest through `uv run`".
pub(super) fn required_launcher(statement: &Statement, things: &Things) -> Option<Vec<Clause>> {
    let insists = [Always, Only, Must].into_iter().any(|role| statement.has(role));
    (insists && statement.has_only(&[Always, Only, Use, Run, With]) && things.flags.is_empty()).then_some(())?;
    let (before, after) = statement.tokens.split_at(statement.tokens.iter().position(|token| token.is(&[With]))?);
    let command = |tokens: &[Token]| match tokens.iter().filter(|token| token.is_thing()).collect::<Vec<_>>()[..] {
        [Token::Command(words)] => Command::new(words.clone()),
        [Token::Name { text, .. }] if names::is_script(text) => Command::new(words(text)),
        _ => None,
    };
    let (command, launcher) = (command(before)?, command(after)?);
    let is_another_program = command.call.program != launcher.call.program && command.call.program != "git";
    is_another_program.then(|| vec![Clause::Ban { command, instead: vec![launcher] }])
}

/// "We use pnpm", "only use uv".
pub(super) fn sole_package_manager(statement: &Statement, things: &Things, context: &Context) -> Option<Vec<Clause>> {
    let ([command], [], []) = (things.commands.as_slice(), things.flags.as_slice(), things.names.as_slice()) else {
        return None;
    };
    let (_, installs, everything) = RIVALS.into_iter().find(|(program, ..)| command == &[*program])?;
    let insists = statement.has(Always) || statement.has(Only);
    let chooses =
        (insists || statement.has(Use)) && statement.has_only(&[Always, Only, Use, With, Installing, Purpose]);
    // A rule that names what it bans has drawn its own line.
    if !chooses || context.names_a_ban {
        return None;
    }
    let rivals = if insists && !statement.has(Installing) { everything } else { installs };
    rivals.split('|').map(|rival| context.ban(words(rival))).collect()
}
