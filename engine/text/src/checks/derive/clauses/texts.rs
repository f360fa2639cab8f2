//! Reads statements that ban text, in commit messages or in code.
//!
//! Invariant: only text that would not turn up by chance is banned.

use super::{Things, is_list, words};
use crate::calls::listed;
use crate::checks::derive::context::Context;
use crate::checks::derive::lexicon::Role::*;
use crate::checks::derive::names;
use crate::checks::derive::statement::Statement;
use crate::checks::{Clause, Glob};

/// Keywords, and the text that shows one in use rather than in a name or a sentence.
const KEYWORD_USES: [(&str, &[&str]); 6] = [
    ("any", &[": any", "as any", "<any>"]),
    ("var", &["var "]),
    ("enum", &["enum "]),
    ("unsafe", &["unsafe {", "unsafe fn"]),
    ("panic", &["panic(", "panic!"]),
    ("require", &["require("]),
];

/// "No Co-Authored-By trailers", "don't put `WIP` in commit messages".
pub(super) fn in_commits(statement: &Statement, things: &Things) -> Option<Vec<Clause>> {
    let about_messages = statement.has(CommitMessage)
        || statement.has(Mention) && !things.commands.is_empty()
        || things.names.iter().any(|name| names::is_trailer(name.0))
        || !things.commands.is_empty()
            && things.names.iter().all(|name| {
                (name.0.starts_with(char::is_uppercase) || name.0.contains("skip"))
                    && !names::is_path(name.0)
                    && statement.has(In)
            });
    let understood =
        statement.has_only(&[Never, Use, Add, Mention, In, With, File, CommitMessage]) && things.only_commit();
    let ban =
        |&(text, _): &(&str, bool)| text.contains(char::is_alphanumeric).then(|| Clause::BanInCommit(text.to_owned()));
    (about_messages && understood && !things.names.is_empty()).then(|| things.names.iter().map(ban).collect())?
}

/// "Don't import lodash". An unknown `word` may be a package or a program, and banning both stops nothing else.
pub(super) fn imports(statement: &Statement, things: &Things, context: &Context) -> Option<Vec<Clause>> {
    (things.only_names() && statement.has_only(&[Never, Use, Import, Add, In]) && is_list(statement)).then_some(())?;
    (!statement.has(In) || statement.has(Import)).then_some(())?;
    let mut clauses = Vec::new();
    for &(name, quoted) in &things.names {
        let is_package = names::is_library(name) || statement.has(Import) && !name.contains([' ', '*', '(']);
        let is_unknown = quoted && names::may_be_program(name) && !statement.has(Add);
        (is_package || is_unknown).then_some(())?;
        clauses.extend(if is_package { None } else { Some(context.ban(words(name))?) });
        clauses.push(Clause::BanImport(name.strip_suffix(".js").unwrap_or(name).to_owned()));
    }
    Some(clauses)
}

/// "No console.log in src/".
pub(super) fn in_code(statement: &Statement, things: &Things) -> Option<Vec<Clause>> {
    (things.only_commit()
        && !things.names.is_empty()
        && statement.has_only(&[Never, Use, Run, Add, In, Folder, File, Motive]))
    .then_some(())?;
    let (places, texts): (Vec<_>, Vec<_>) = things
        .names
        .iter()
        .partition::<Vec<_>, _>(|(name, quoted)| names::is_path(name) && names::code(name, *quoted).is_none());
    let within: Vec<_> = match places.as_slice() {
        [] if statement.has(In) && texts.len() > 1 && !is_list(statement) => return None,
        [] => vec![None],
        _ if !statement.has(In) => return None,
        places => places.iter().map(|(path, _)| Glob::new(&names::glob(path)).map(Some)).collect::<Option<_>>()?,
    };
    let mut clauses = Vec::new();
    for (name, quoted) in texts {
        // A lower-case word with dots and no call may as well be a host or a table.
        let is_member = !name.contains('.') || name.contains('(') || name.contains(char::is_uppercase) || quoted;
        let is_known = name
            .split('.')
            .next()
            .is_some_and(|object| listed("console process document window pdb os time it describe test", object));
        let texts = match name {
            _ if let Some((_, uses)) = KEYWORD_USES.iter().find(|row| quoted && row.0 == name) => {
                uses.iter().map(|text| (*text).to_owned()).collect()
            }
            _ => vec![names::code(name, quoted).filter(|_| is_member || is_known || name.starts_with('.'))?],
        };
        for text in texts {
            clauses
                .extend(within.iter().map(|within| Clause::BanInEdit { text: text.clone(), within: within.clone() }));
        }
    }
    Some(clauses)
}
