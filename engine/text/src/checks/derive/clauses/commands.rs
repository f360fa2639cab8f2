//! Reads statements that ban commands.
//!
//! Invariant: a ban covers no more than the words that the rule gives.

use super::{Things, is_list, words};
use crate::calls::has_subcommands;
use crate::checks::Clause;
use crate::checks::command::{ANY_PROGRAM, Command};
use crate::checks::derive::context::{Context, LEASE};
use crate::checks::derive::lexicon::Role::*;
use crate::checks::derive::names;
use crate::checks::derive::statement::Statement;
use crate::checks::derive::tokens::Token;

const SQL_CLIENTS: [&str; 3] = ["psql", "mysql", "sqlite3"];
const INSTALLS: [&str; 5] = ["npm install", "pnpm add", "pnpm install", "bun add", "cargo install"];

/// "Never push to main". Which branch a commit lands on is not in its command, so only pushes are checked.
pub(super) fn pushes(statement: &Statement, things: &Things, context: &Context) -> Option<Vec<Clause>> {
    let is_branch = |&(name, quoted): &(&str, bool)| {
        names::is_branch(name) || quoted && statement.has(Branch) || name.starts_with("release/")
    };
    if things.names.is_empty() || !things.names.iter().all(is_branch) || !is_list(statement) {
        return None;
    }
    statement.has_only(&[Never, Use, Run, In, With, Branch, Directly, File]).then_some(())?;
    let flags = things.flags.concat();
    let pushes = things.commands.iter().filter(|command| command.starts_with(&words("git push")));
    let pushes = pushes.map(|push| [push, flags.as_slice()].concat()).filter(|push| !is_allowed_lease(push, context));
    let targeted = pushes.flat_map(|push| things.names.iter().map(move |name| [push.clone(), words(name.0)].concat()));
    targeted.map(|push| context.ban(push)).collect()
}

/// A push with a lease is a force push too, unless the rule tells the two apart.
fn is_allowed_lease(command: &[String], context: &Context) -> bool {
    command.iter().any(|word| word == LEASE) && context.allows_lease()
}

/// "Never pipe curl into bash", "no `curl | sh`".
pub(super) fn pipes(statement: &Statement, things: &Things) -> Option<Vec<Clause>> {
    (statement.has_only(&[Never, Use, Run, Pipe, In, Directly]) && things.names.is_empty()).then_some(())?;
    let pipe = |from: &String, into: &String| {
        Some(Clause::BanPipe { from: Command::new(words(from))?, into: Command::new(words(into))? })
    };
    if statement.has(Pipe) {
        let (shells, sources): (Vec<_>, Vec<_>) = things.commands.iter().partition(|words| names::is_shell(&words[0]));
        return sources.iter().map(|from| pipe(&from[0], &shells.first()?[0])).collect();
    }
    let written = things.commands.iter().map(|words| match words.as_slice() {
        [from, bar, into] if bar == "|" => pipe(from, into),
        _ => None,
    });
    written.collect::<Option<Vec<_>>>().filter(|pipes| !pipes.is_empty())
}

/// "Never run `DROP TABLE`", which reaches a database as an argument of its client.
pub(super) fn sql(statement: &Statement, things: &Things, context: &Context) -> Option<Vec<Clause>> {
    let is_sql = |name: &(&str, bool)| ["DROP ", "TRUNCATE"].iter().any(|verb| name.0.starts_with(verb));
    (statement.has_only(&[Never, Use, Run]) && things.only_names() && things.names.iter().all(is_sql)).then_some(())?;
    let spellings = things.names.iter().flat_map(|(text, _)| [(*text).to_owned(), text.to_lowercase()]);
    let calls = spellings.flat_map(|text| SQL_CLIENTS.map(|client| vec![client.to_owned(), format!("*{text}*")]));
    calls.map(|call| context.ban(call)).collect()
}

/// "Never use npm", "don't commit with --no-verify".
pub(super) fn banned(statement: &Statement, things: &Things, context: &Context) -> Option<Vec<Clause>> {
    statement
        .has_only(&[Never, Use, Run, Add, With, In, ByHand, Directly, Installing, WhenRunning, Motive, Edit])
        .then_some(())?;
    let is_off_limits = statement.tokens.ends_with(&[Never, Edit, Use].map(Token::Role)) && things.names.is_empty();
    (!statement.has(Edit) || is_off_limits).then_some(())?;
    // "Don't add docker" is about the project, and "don't add --force" about a command line.
    (!statement.has(Add) || !things.flags.is_empty()).then_some(())?;
    let mut commands = things.commands.clone();
    if let ([], [flag], true) = (commands.as_slice(), things.flags.as_slice(), statement.has(Installing))
        && names::is_common_flag(&flag[0])
    {
        let flagged = INSTALLS.into_iter().map(|install| [words(install), flag.clone()].concat());
        let yarn = (flag == &["--global"]).then(|| words("yarn global add"));
        return flagged.chain(yarn).map(|install| context.ban(install)).collect();
    }
    for &(name, quoted) in &things.names {
        let is_run = statement.has(Run) && (names::is_path(name) || quoted && names::code(name, false).is_none());
        let is_listed_tool = quoted && names::may_be_program(name) && !things.commands.is_empty();
        let is_command = names::is_script(name)
            || is_run && !name.starts_with(char::is_uppercase) && !names::is_folder_or_glob(name)
            || is_listed_tool;
        commands.push(names::command_words(name).filter(|_| is_command)?);
    }
    let sudo = commands.iter().position(|command| command == &["sudo"]);
    if let (Some(at), 2, true) = (sudo, commands.len(), statement.has(With)) {
        let sudo = commands.remove(at);
        commands[0] = [sudo, commands[0].clone()].concat();
    } else {
        let has_scope = statement.has(In) || statement.has(With) && !statement.has(Installing);
        let has_loose_name = !things.commands.is_empty() && !things.names.is_empty() && !statement.has(Or);
        if !is_list(statement) || has_scope && things.flags.is_empty() || has_loose_name {
            return None;
        }
    }
    // "Not directly" leaves some indirect way open, and only a named replacement says which.
    let is_often_wrapped = |words: &Vec<String>| {
        words[0] == "git" && !statement.has(Run) || words.len() == 1 && !has_subcommands(&words[0])
    };
    if statement.has(Directly) && context.commands.is_empty() && commands.iter().any(is_often_wrapped) {
        return None;
    }
    if statement.has(Installing) {
        commands.iter_mut().filter(|command| command.len() == 1).for_each(|command| command.push("install".to_owned()));
    }
    let banned = with_flags(statement, commands, &things.flags, context)?;
    if statement.has(Motive)
        && banned.iter().any(|words| words.len() == 1 && names::is_versatile(&words[0]) && words[0] != "sudo")
    {
        return None;
    }
    let banned: Vec<_> = banned.into_iter().filter(|command| !is_allowed_lease(command, context)).collect();
    (!banned.is_empty()).then(|| banned.into_iter().map(|command| context.ban(command)).collect())?
}

fn with_flags(
    statement: &Statement,
    commands: Vec<Vec<String>>,
    flags: &[Vec<String>],
    context: &Context,
) -> Option<Vec<Vec<String>>> {
    let each_flag = |command: &[String]| {
        let with =
            |flag: &Vec<String>| if command.ends_with(flag) { command.to_vec() } else { [command, flag].concat() };
        flags.iter().map(with).collect::<Vec<_>>()
    };
    let beside_command = statement.tokens.windows(3).find_map(|window| match window {
        [Token::Command(command), Token::Role(Or), Token::Flags(_)] => Command::new(command.clone()),
        _ => None,
    });
    Some(match (commands.as_slice(), beside_command) {
        _ if flags.is_empty() => commands,
        // "`git push --force` or `-f`"
        ([_], Some(command)) if !command.call.flags.is_empty() => {
            let others = each_flag(command.without_flags().words());
            let is_new =
                |words: &Vec<String>| Command::new(words.clone()).is_some_and(|other| other.call != command.call);
            commands.into_iter().chain(others.into_iter().filter(is_new)).collect()
        }
        (_, Some(_)) => [commands, each_flag(&words(ANY_PROGRAM))].concat(),
        ([], None) if context.allows_lease() => each_flag(&words("git push")),
        ([], None) if context.flags.is_empty() => each_flag(&words(ANY_PROGRAM)),
        ([], None) => return None,
        (_, None) if flags.len() > 1 && !statement.has(Or) => {
            commands.iter().map(|command| [command, flags.concat().as_slice()].concat()).collect()
        }
        (_, None) => commands.iter().flat_map(|command| each_flag(command)).collect(),
    })
}
