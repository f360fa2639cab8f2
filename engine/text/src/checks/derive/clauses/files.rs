//! Reads statements about files.
//!
//! Invariant: a rule about part of a file is not a rule about the file.

use super::{Things, is_list, words};
use crate::checks::command::Command;
use crate::checks::derive::lexicon::Role::*;
use crate::checks::derive::names;
use crate::checks::derive::statement::Statement;
use crate::checks::{Clause, Glob, Guarded};

/// "Don't edit anything under prod/".
pub(super) fn protected(statement: &Statement, things: &Things) -> Option<Vec<Clause>> {
    let understood =
        statement.has_only(&[Never, Edit, Delete, Read, Use, Add, In, Folder, File, ByHand, Generated, Directly]);
    // Outside the project there is nothing of its own to go on editing.
    let adds_outside =
        statement.has(Add) && statement.has(In) && things.names.iter().all(|name| name.0.starts_with(['/', '~']));
    let (edits, deletes, reads) = (statement.has(Edit) || adds_outside, statement.has(Delete), statement.has(Read));
    if !understood
        || !things.only_names()
        || !(edits || deletes || reads)
        || !things.names.iter().all(|name| names::is_path(name.0))
    {
        return None;
    }
    let paths: Vec<String> = match (things.names.as_slice(), is_list(statement)) {
        (names, true) => names.iter().map(|name| names::glob(name.0)).collect(),
        ([files @ .., (folder, _)], false) if is_one_folder(folder, files) => {
            let folder = folder.trim_end_matches('/');
            files.iter().map(|(file, _)| format!("{folder}/**/{}", names::glob(file))).collect()
        }
        _ => return None,
    };
    let mut clauses = Vec::new();
    for path in paths {
        let may_be_deleted =
            [ByHand, Generated, Directly].into_iter().any(|role| statement.has(role)) || names::is_rebuilt(&path);
        let change = match (edits, deletes) {
            (true, false) if may_be_deleted => Some(Guarded::Edits),
            (true, _) => Some(Guarded::Changes),
            (false, true) => Some(Guarded::Deletions),
            (false, false) => None,
        };
        let glob = Glob::new(&path)?;
        clauses.extend(
            change.into_iter().chain(reads.then_some(Guarded::Reads)).map(|kind| Clause::Files(kind, glob.clone())),
        );
    }
    Some(clauses)
}

fn is_one_folder(folder: &str, files: &[(&str, bool)]) -> bool {
    names::is_folder_or_glob(folder) && !folder.contains('*') && !files.iter().any(|(file, _)| file.contains('/'))
}

/// "Never commit .env".
pub(super) fn uncommitted(statement: &Statement, things: &Things) -> Option<Vec<Clause>> {
    let understood = statement.has_only(&[Never, Folder, File, Generated, In])
        && things.only_commit()
        && !things.commands.is_empty();
    let ban = |&(path, _): &(&str, bool)| {
        let command = Command::new(words(&format!(
            "git add **/{}",
            names::glob(path.trim_start_matches("./")).trim_start_matches("**/")
        )))?;
        (names::is_path(path) && !path.starts_with("release/")).then_some(Clause::Ban { command, instead: Vec::new() })
    };
    (understood && !things.names.is_empty()).then(|| things.names.iter().map(ban).collect())?
}
