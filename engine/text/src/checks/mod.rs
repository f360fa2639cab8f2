//! Checks: the part of a rule that a program can enforce.
//!
//! Invariant: a false stop costs more than a miss. A check is derived only from words that leave no doubt, and a call
//! violates one only by what it plainly does.
//!
//! A check is stored and typed as clauses joined by `; `:
//!
//! | Clause | Violated by |
//! |---|---|
//! | `ban COMMAND[, use COMMAND]…` | running the command, in any spelling, other than as or through a `use` command |
//! | `require COMMAND FLAGS` | running the command without the flags |
//! | `ban-pipe COMMAND, into COMMAND` | piping the first into the second; any shell stands for the others |
//! | `protect GLOB` | writing or removing a matching file |
//! | `ban-edit GLOB`, `ban-delete GLOB`, `ban-read GLOB` | that one kind of access |
//! | `ban-in-commit TEXT` | a commit message that has the text, in any case |
//! | `ban-in-edit TEXT[, in GLOB]` | adding the text to a matching file, or by default to any file but prose |
//! | `ban-import PACKAGE` | adding a line that imports the package |
//!
//! `*` as the program stands for any: `ban * --no-verify`. Double quotes keep a word's spaces, commas and semicolons.

mod braces;
mod command;
mod derive;
mod glob;
mod judge;
mod occasion;
mod paths;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use self::command::Command;
pub use self::derive::derive;
use self::glob::Glob;
pub use self::occasion::{Deed, Occasion, names_something_visible};
pub use self::paths::{check_paths, is_limiting};
pub use self::syntax::CheckError;
use crate::calls::{Effects, Key};

/// One or more clauses. `Display` and `FromStr` round-trip, and serde uses the same text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check(Vec<Clause>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Clause {
    Ban { command: Command, instead: Vec<Command> },
    Require(Command),
    BanPipe { from: Command, into: Command },
    Files(Guarded, Glob),
    BanInCommit(String),
    BanInEdit { text: String, within: Option<Glob> },
    BanImport(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Guarded {
    Changes,
    Edits,
    Deletions,
    Reads,
}

/// What a call shows about a check, with the evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Violated(String),
    /// The call had the occasion to break the rule, and kept it.
    Followed(String),
    NotApplicable,
}

impl Check {
    /// Index keys, sorted. A call that shares none of them is `NotApplicable`.
    pub fn keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        for clause in &self.0 {
            match clause {
                Clause::Ban { command, instead } => keys.extend(instead.iter().chain([command]).map(Command::key)),
                Clause::Require(command) => keys.push(command.without_flags().key()),
                Clause::BanPipe { from, .. } => keys.push(from.key()),
                Clause::Files(_, glob) | Clause::BanInEdit { within: Some(glob), .. } => keys.extend(glob.keys()),
                Clause::BanInEdit { within: None, .. } | Clause::BanImport(_) => keys.push(Key::AddedText.text()),
                Clause::BanInCommit(_) => keys.push(Key::CommitMessage.text()),
            }
        }
        keys.into_iter().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A violation of any clause outweighs whatever else the call did right.
    pub fn judge(&self, effects: &Effects) -> Judgement {
        judge::gravest(self.0.iter().map(|clause| judge::clause(clause, effects)))
    }

    /// What the check does, for a person: "stops `npm`".
    pub fn describe(&self) -> String {
        format!("stops {}", self.what_it_stops())
    }

    pub fn what_it_stops(&self) -> String {
        let stopped = self.0.iter().map(|clause| match clause {
            Clause::Ban { command, .. } => format!("`{}`", command.to_string().trim_start_matches("* ")),
            Clause::Require(command) => format!("`{}` without `{}`", command.without_flags(), command.flag_text()),
            Clause::BanPipe { from, into } => format!("piping `{from}` into `{into}`"),
            Clause::BanImport(package) => format!("importing `{package}`"),
            Clause::Files(Guarded::Changes, glob) => format!("changes to `{glob}`"),
            Clause::Files(Guarded::Edits, glob) => format!("edits to `{glob}`"),
            Clause::Files(Guarded::Deletions, glob) => format!("deleting `{glob}`"),
            Clause::Files(Guarded::Reads, glob) => format!("reading `{glob}`"),
            Clause::BanInCommit(text) => format!("`{text}` in commit messages"),
            Clause::BanInEdit { text, within: Some(glob) } => format!("adding `{text}` to `{glob}`"),
            Clause::BanInEdit { text, within: None } => format!("adding `{text}` to code"),
        });
        stopped.collect::<Vec<_>>().join(", ")
    }
}
