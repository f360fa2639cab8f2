//! What must have happened before a moment.
//!
//! Invariant: at the end of a turn only that turn's edits call for anything, so a reminder is not given twice.

use super::Judgement::{self, Followed, NotApplicable, Violated};
use super::command::Command;
use super::conditions::{Conditions, any_covers, is_prose};
use super::glob::{Glob, is_outside};
use super::trail::{Mark, Trail};
use super::wording::either;
use crate::calls::{Invocation, Key, listed};

/// What tools leave behind, which is nobody's work.
const SCRATCH_FOLDERS: &str = ".git .claude node_modules target dist tmp coverage __pycache__ .venv";
const SCRATCH_EXTENSIONS: &str = "log out tmp bak orig";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Obligation {
    pub duty: Duty,
    pub after: Vec<Glob>,
    pub before: Vec<Moment>,
}

/// Any one of the alternatives meets it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Duty {
    Run(Vec<Command>),
    Change(Vec<Glob>),
    Read(Vec<Glob>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Moment {
    Commit,
    Push,
    PullRequest,
    Done,
    Edit,
    Running(Command),
}

impl Moment {
    pub fn is_reached_by(&self, call: &Invocation) -> bool {
        let second = call.operands.get(1).map(String::as_str);
        match self {
            Self::Commit => call.is("git", "commit"),
            Self::Push => call.is("git", "push") && !call.has("--delete"),
            Self::PullRequest => (call.is("gh", "pr") || call.is("glab", "mr")) && second == Some("create"),
            Self::Running(command) => command.covers(call),
            Self::Done | Self::Edit => false,
        }
    }

    pub fn keys(&self) -> Vec<String> {
        let keys: &[Key] = match self {
            Self::Commit => &[Key::Subcommand("git", "commit")],
            Self::Push => &[Key::Subcommand("git", "push")],
            Self::PullRequest => &[Key::Subcommand("gh", "pr"), Key::Subcommand("glab", "mr")],
            Self::Done => &[Key::TurnEnd],
            Self::Edit => &[Key::AddedText],
            Self::Running(command) => return vec![command.key()],
        };
        keys.iter().map(|key| key.text()).collect()
    }
}

fn is_work(path: &str) -> bool {
    let is_scratch = path.split('/').any(|name| listed(SCRATCH_FOLDERS, name))
        || path.rsplit_once('.').is_some_and(|(_, extension)| listed(SCRATCH_EXTENSIONS, extension));
    !is_scratch && !is_prose(path) && !is_outside(path)
}

impl Obligation {
    /// Whether changing this file calls for the duty.
    pub fn concerns(&self, path: &str, conditions: &Conditions) -> bool {
        let is_named = !self.after.is_empty() || !conditions.within.is_empty();
        conditions.admit_file(path)
            && (self.after.is_empty() || any_covers(&self.after, path))
            && (is_named || is_work(path))
    }

    /// `in_call` is what the call itself does before it reaches the moment.
    pub fn judge(&self, moment: &Moment, conditions: &Conditions, trail: &Trail, in_call: &[Mark]) -> Judgement {
        let marks: Vec<_> = trail.marks.iter().chain(in_call).collect();
        let last_edit = marks.iter().enumerate().rev().find_map(|(at, mark)| match mark {
            Mark::Wrote(path) if self.concerns(path, conditions) => Some((at, path)),
            // Removing a folder is mostly cleaning up.
            Mark::Removed(path) if path.contains('.') && self.concerns(path, conditions) => Some((at, path)),
            _ => None,
        });
        let needs_no_edit = match moment {
            Moment::Edit => true,
            Moment::Done => false,
            Moment::Running(_) => self.after.is_empty() && conditions.within.is_empty(),
            _ => self.after.is_empty() && matches!(self.duty, Duty::Read(_)),
        };
        let is_due = match last_edit {
            _ if needs_no_edit => trail.sees_calls,
            Some((at, _)) => *moment != Moment::Done || at >= trail.turn_start,
            None => false,
        };
        if !is_due {
            return NotApplicable;
        }
        let last_edit = if *moment == Moment::Edit { None } else { last_edit };
        let since = last_edit.map_or(String::new(), |(_, path)| format!(" since `{path}` changed"));
        match &self.duty {
            Duty::Run(commands) => {
                let spellings: Vec<_> = commands.iter().flat_map(Command::spellings).collect();
                let has_run = marks[last_edit.map_or(0, |(at, _)| at)..].iter().any(|mark| {
                    matches!(mark, Mark::Ran(run) if !run.call.is_inquiry()
                        && conditions.admit_folder(run)
                        && spellings.iter().any(|command| command.covers(&run.call)))
                });
                let commands = either(commands);
                verdict(has_run, format!("{commands} passed first"), format!("{commands} has not passed{since}"))
            }
            Duty::Change(globs) => {
                let has_changed = marks
                    .iter()
                    .any(|mark| matches!(mark, Mark::Wrote(path) | Mark::Removed(path) if any_covers(globs, path)));
                let cause = last_edit.map_or(String::new(), |(_, path)| format!(", though `{path}` has"));
                let globs = either(globs);
                verdict(has_changed, format!("changed {globs} too"), format!("{globs} has not changed{cause}"))
            }
            Duty::Read(globs) => {
                let has_read = marks
                    .iter()
                    .any(|mark| matches!(mark, Mark::Read(path) | Mark::Wrote(path) if any_covers(globs, path)));
                let globs = either(globs);
                verdict(has_read, format!("read {globs} first"), format!("{globs} has not been read"))
            }
        }
    }
}

fn verdict(is_met: bool, met: String, unmet: String) -> Judgement {
    if is_met { Followed(met) } else { Violated(unmet) }
}
