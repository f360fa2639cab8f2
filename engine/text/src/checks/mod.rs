//! Checks: the part of a rule that a program can enforce.
//!
//! Invariant: a false stop costs more than a miss. A check is derived only from words that leave no doubt, and a call
//! violates one only by what it plainly does.
//!
//! A check is stored and typed as text, which `reference.md` describes.

mod asking;
mod braces;
mod command;
mod conditions;
mod derive;
mod diff;
mod example;
mod glob;
mod judge;
mod obligation;
mod occasion;
mod parts;
mod paths;
mod pattern;
mod syntax;
#[cfg(test)]
mod tests;
mod texts;
mod trail;
mod wording;

use std::collections::BTreeSet;

use self::command::Command;
use self::conditions::Conditions;
pub use self::derive::derive;
pub use self::diff::{Breach, Commit, Diff, Edit, Fate, FileDiff, Findings};
pub use self::example::Example;
use self::glob::Glob;
use self::judge::Trial;
use self::obligation::{Duty, Obligation};
pub use self::occasion::{Deed, Occasion, names_something_visible};
pub use self::paths::{check_paths, is_limiting};
use self::pattern::Pattern;
pub use self::syntax::CheckError;
pub use self::trail::{Trail, Witness};
use crate::calls::{Effects, Key};

/// The language, on one page.
pub const REFERENCE: &str = include_str!("reference.md");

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
    RequireWords { command: Command, any_of: Vec<Vec<String>> },
    RequireVariable { command: Command, variable: String },
    BanPattern { pattern: Pattern, unless: Option<Pattern> },
    BanCreate(Glob),
    BanTool(String),
    Form(Form, Pattern),
    Obligation(Obligation),
    Limited(Box<Clause>, Box<Conditions>),
}

/// What a pattern is held against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    FileName,
    BranchName,
    CommitSubject,
    CommitMessage,
    NotInCommit,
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

impl Clause {
    fn is_about_files(&self) -> bool {
        matches!(
            self,
            Self::Files(..)
                | Self::BanInEdit { .. }
                | Self::BanImport(_)
                | Self::BanPattern { .. }
                | Self::BanCreate(_)
                | Self::Form(Form::FileName, _)
                | Self::Obligation(_)
        )
    }

    /// `within` are the globs that limit it.
    fn keys(&self, within: &[Glob]) -> Vec<String> {
        let of_writes = || match within {
            [] => vec![Key::AddedText.text()],
            _ => within.iter().flat_map(Glob::keys).collect(),
        };
        match self {
            Self::Ban { command, instead } => instead.iter().chain([command]).map(Command::key).collect(),
            Self::Require(command) => vec![command.without_flags().key()],
            Self::RequireWords { command, .. }
            | Self::RequireVariable { command, .. }
            | Self::BanPipe { from: command, .. } => vec![command.key()],
            Self::Files(_, glob) | Self::BanCreate(glob) => glob.keys().collect(),
            Self::BanInEdit { text, .. } | Self::BanImport(text) => match Key::telling_word(text) {
                Some(word) => vec![word.text(), Key::ManyWords.text()],
                None => of_writes(),
            },
            Self::BanPattern { .. } | Self::Form(Form::FileName, _) => of_writes(),
            Self::Form(Form::BranchName, _) => {
                ["checkout", "switch", "branch", "worktree"].map(|it| Key::Subcommand("git", it).text()).into()
            }
            Self::BanInCommit(_) | Self::Form(..) => vec![Key::CommitMessage.text()],
            Self::BanTool(_) => vec![Key::Tool.text()],
            Self::Obligation(Obligation { duty, before, .. }) => {
                let may_need_looks = !matches!(duty, Duty::Change(_));
                before.iter().flat_map(|it| it.keys()).chain(may_need_looks.then(|| Key::Looks.text())).collect()
            }
            Self::Limited(clause, conditions) => clause.keys(&conditions.within),
        }
    }
}

impl Check {
    /// Index keys, sorted. A call that shares none of them cannot violate it.
    pub fn keys(&self) -> Vec<String> {
        self.0.iter().flat_map(|clause| clause.keys(&[])).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Judges a call by itself. A clause that hangs on the session does not apply.
    pub fn judge(&self, effects: &Effects) -> Judgement {
        self.judge_in(effects, &Trail::default())
    }

    /// A violation of any clause outweighs whatever else the call did right.
    pub fn judge_in(&self, effects: &Effects, witness: &dyn Witness) -> Judgement {
        self.gravest(effects, witness, |trial| trial.of_call())
    }

    /// Whether the turn may end.
    pub fn judge_at_end(&self, witness: &dyn Witness) -> Judgement {
        self.gravest(&Effects::default(), witness, |trial| trial.of_end())
    }

    fn gravest(&self, effects: &Effects, witness: &dyn Witness, judge: fn(Trial) -> Judgement) -> Judgement {
        let unlimited = Conditions::default();
        judge::gravest(self.0.iter().map(|clause| match clause {
            Clause::Limited(clause, conditions) => judge(Trial { clause, conditions, effects, witness }),
            clause => judge(Trial { clause, conditions: &unlimited, effects, witness }),
        }))
    }

    /// What the check does, for a person: "stops `npm`".
    pub fn describe(&self) -> String {
        format!("stops {}", self.what_it_stops())
    }

    pub fn what_it_stops(&self) -> String {
        self.0.iter().map(wording::stopped_by).collect::<Vec<_>>().join(", ")
    }
}
