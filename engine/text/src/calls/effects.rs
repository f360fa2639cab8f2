//! The effects of one call, worked out once and then asked about by every check.
//!
//! Invariant: every path is in the form that `Place::relative` gives.

use std::collections::BTreeSet;
use std::ops::Range;

use super::activity::{self, Activity};
use super::invocation::Invocation;
use super::programs::{family, only_looks};
use super::{Action, Place, script};

const MAX_SHOWN_CHARS: usize = 120;

#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub runs: Vec<Run>,
    /// For each pipe, the runs on its two sides.
    pub pipes: Vec<(Range<usize>, Range<usize>)>,
    /// The runs whose failure would not show in the exit code of the call.
    pub(super) unheeded: Vec<Range<usize>>,
    pub changes: Vec<Change>,
    pub commit_messages: Vec<String>,
    pub(super) read: Vec<String>,
    written: Vec<String>,
}

/// A program that the call starts.
#[derive(Clone, Debug)]
pub struct Run {
    pub call: Invocation,
    /// The start of the command line, for evidence.
    pub shown: String,
    /// The runs that launch this one, as positions in `Effects::runs`.
    pub launchers: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Change {
    Write {
        path: String,
        added: String,
        removed: String,
    },
    Remove {
        path: String,
    },
    /// Git puts an earlier version back, which is nobody's edit.
    Revert {
        path: String,
    },
}

/// What calls and checks are filed under. The spellings are stored in indexes.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Program(&'a str),
    Subcommand(&'a str, &'a str),
    Flag(&'a str),
    /// One component of a path.
    Name(&'a str),
    Extension(&'a str),
    AnyFile,
    AddedText,
    CommitMessage,
}

impl Key<'_> {
    pub fn text(self) -> String {
        match self {
            Self::Program(program) => format!("run:{}", family(program)),
            Self::Subcommand(program, subcommand) => format!("run:{}:{subcommand}", family(program)),
            Self::Flag(flag) => format!("flag:{flag}"),
            Self::Name(name) => format!("name:{name}"),
            Self::Extension(extension) => format!("ext:{extension}"),
            Self::AnyFile => "file".to_owned(),
            Self::AddedText => "text".to_owned(),
            Self::CommitMessage => "commit".to_owned(),
        }
    }
}

impl Run {
    pub(super) fn new(call: Invocation, words: &[String], launchers: Vec<usize>) -> Self {
        let chars = words.iter().flat_map(|word| word.chars().chain([' ']));
        let shown: String = chars.take_while(|c| *c != '\n').take(MAX_SHOWN_CHARS).collect();
        Self { call, shown: shown.trim_end().to_owned(), launchers }
    }

    /// Whether its arguments are things to print or look for, so that a flag among them is only mentioned.
    pub fn only_looks(&self) -> bool {
        only_looks(&self.call.program)
    }
}

impl Effects {
    pub fn of(action: &Action, place: &Place) -> Self {
        let mut effects = Self::default();
        match action {
            Action::Shell { command } => script::note(command, place, &mut effects),
            Action::Edit { path, added, removed } => {
                effects.write(place.relative(path), added.clone(), removed.clone())
            }
            Action::Delete { path } => effects.remove(place.relative(path)),
            Action::Read { path } => effects.read.push(place.relative(path)),
        }
        for paths in [&mut effects.written, &mut effects.read] {
            let mut seen = BTreeSet::new();
            paths.retain(|path| seen.insert(path.clone()));
        }
        effects
    }

    /// Index keys, sorted. A check can concern this call only if it shares one.
    pub fn keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        for Run { call, .. } in &self.runs {
            keys.push(Key::Program(&call.program));
            let subcommand = call.known_subcommand();
            keys.extend(subcommand.map(|subcommand| Key::Subcommand(&call.program, subcommand)));
            keys.extend(call.flags.iter().filter(|flag| flag.name.starts_with("--")).map(|flag| Key::Flag(&flag.name)));
        }
        let changed = self
            .changes
            .iter()
            .map(|(Change::Write { path, .. } | Change::Remove { path } | Change::Revert { path })| path);
        for name in changed.chain(&self.read).flat_map(|path| path.split('/')) {
            keys.extend([Key::AnyFile, Key::Name(name)]);
            keys.extend(name.rsplit_once('.').map(|(_, extension)| Key::Extension(extension)));
        }
        keys.extend(self.changes.iter().any(|change| matches!(change, Change::Write { .. })).then_some(Key::AddedText));
        keys.extend(self.commit_messages.first().map(|_| Key::CommitMessage));
        keys.into_iter().map(Key::text).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Files written or removed, each once, in order.
    pub fn written(&self) -> &[String] {
        &self.written
    }

    /// Files read, and folders searched.
    pub fn read(&self) -> &[String] {
        &self.read
    }

    /// The message of the last commit that the call makes.
    pub fn commit_message(&self) -> Option<&str> {
        self.commit_messages.last().map(String::as_str)
    }

    /// The most telling thing that the call does. `Other` for a command that could not be understood.
    pub fn activity(&self) -> Activity {
        let of_files = match (self.written.is_empty(), self.read.is_empty()) {
            (false, _) => Some(Activity::Change),
            (true, false) => Some(Activity::Looking),
            (true, true) => None,
        };
        let of_runs = self.main_run().map(|run| activity::of(&run.call));
        of_files.into_iter().chain(of_runs).max_by_key(|activity| activity.weight()).unwrap_or(Activity::Other)
    }

    /// The main program and its subcommand, which stay the same between a failure and its later pass.
    pub fn goal(&self) -> Option<String> {
        let call = &self.main_run()?.call;
        (!only_looks(&call.program)).then(|| activity::goal(call))
    }

    /// Whether the exit code is another program's than the main one's, as in `pytest | tail` or `pytest || true`.
    pub fn hides_exit_code(&self) -> bool {
        let main = self.main_index().filter(|&index| !self.runs[index].only_looks());
        main.is_some_and(|index| self.unheeded.iter().any(|runs| runs.contains(&index)))
    }

    pub fn main_run(&self) -> Option<&Run> {
        self.runs.get(self.main_index()?)
    }

    /// Of equally telling runs the last, since earlier ones prepare for it. A launcher yields to what it launches.
    fn main_index(&self) -> Option<usize> {
        let launchers: BTreeSet<_> = self.runs.iter().filter_map(|run| run.launchers.last()).collect();
        let runs = self.runs.iter().enumerate().filter(|(index, _)| !launchers.contains(index));
        runs.max_by_key(|(_, run)| (activity::of(&run.call).weight(), !run.only_looks())).map(|(index, _)| index)
    }

    pub(super) fn write(&mut self, path: String, added: String, removed: String) {
        self.written.push(path.clone());
        self.changes.push(Change::Write { path, added, removed });
    }

    pub(super) fn remove(&mut self, path: String) {
        self.written.push(path.clone());
        self.changes.push(Change::Remove { path });
    }

    pub(super) fn text_written_to(&self, file: &str) -> Option<&str> {
        self.changes.iter().rev().find_map(|change| match change {
            Change::Write { path, added, .. } if path == file => Some(added.as_str()),
            _ => None,
        })
    }
}
