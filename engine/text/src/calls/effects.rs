//! The effects of one call, worked out once and then asked about by every check.
//!
//! Invariant: every path is in the form that `Place::relative` gives.

use std::collections::BTreeSet;
use std::ops::Range;

use super::activity::{self, Activity};
use super::invocation::Invocation;
use super::programs::{family, listed, only_looks};
use super::{Action, Place, script};

const MAX_SHOWN_CHARS: usize = 120;
/// Past this, looking each word up costs more than judging by every check that bans a text.
const MAX_WORD_KEYS: usize = 96;

#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub runs: Vec<Run>,
    /// For each pipe, the runs on its two sides.
    pub pipes: Vec<(Range<usize>, Range<usize>)>,
    /// The runs whose failure would not show in the exit code of the call.
    pub(super) unheeded: Vec<Range<usize>>,
    pub changes: Vec<Change>,
    pub commit_messages: Vec<String>,
    /// The name of the tool, for effects made by `of_tool`.
    pub tool: Option<String>,
    /// The changes that replace a whole file, by position.
    pub(super) overwrites: Vec<usize>,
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
    /// Where it runs, if the call tells.
    pub folder: Option<String>,
    /// What the call sets for it, as `NAME=VALUE`.
    pub variables: Vec<String>,
    /// How many of the call's changes are made by the time that it ends.
    pub changes_so_far: usize,
    /// Its position in `Effects::commit_messages`.
    pub(super) message: Option<usize>,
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
    /// A word of the added text.
    Word(&'a str),
    /// The added text has too many words to list.
    ManyWords,
    Tool,
    TurnEnd,
    /// No call has it. It marks the checks for which reads and listings must be recorded.
    Looks,
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| (3..=64).contains(&word.len()))
}

impl Change {
    pub fn path(&self) -> &str {
        let (Self::Write { path, .. } | Self::Remove { path } | Self::Revert { path }) = self;
        path
    }
}

impl<'a> Key<'a> {
    /// A key of every call that adds `text` and lists its words.
    pub fn telling_word(text: &'a str) -> Option<Self> {
        words_in(text).max_by_key(|word| word.len()).map(Self::Word)
    }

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
            Self::Word(word) => format!("word:{word}"),
            Self::ManyWords => "words".to_owned(),
            Self::Tool => "tool".to_owned(),
            Self::TurnEnd => "end".to_owned(),
            Self::Looks => "looks".to_owned(),
        }
    }
}

impl Run {
    pub(super) fn new(call: Invocation, words: &[String], launchers: Vec<usize>) -> Self {
        let chars = words.iter().flat_map(|word| word.chars().chain([' ']));
        let shown: String = chars.take_while(|c| *c != '\n').take(MAX_SHOWN_CHARS).collect();
        Self {
            call,
            shown: shown.trim_end().to_owned(),
            launchers,
            folder: None,
            variables: Vec::new(),
            changes_so_far: 0,
            message: None,
        }
    }

    /// Whether it is run for what it shows, so that its exit code is an answer and not a failure.
    pub fn is_a_look(&self) -> bool {
        activity::of(&self.call) == Activity::Looking || listed("lsof pgrep ss netstat", &self.call.program)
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

    /// Calling a tool of this name, whatever it does.
    pub fn of_tool(name: &str) -> Self {
        Self { tool: Some(name.to_owned()), ..Self::default() }
    }

    /// Counts what a file held as removed by a command that replaces it, so that only new text is added.
    pub fn recall_overwritten(&mut self, content_of: impl Fn(&str) -> Option<String>) {
        for &at in &self.overwrites {
            if let Change::Write { path, added, removed } = &mut self.changes[at]
                && !added.is_empty()
            {
                *removed = content_of(path).unwrap_or_default();
            }
        }
    }

    /// Index keys, sorted. This call can violate a check only if they share one.
    pub fn keys(&self) -> Vec<String> {
        let added = self.changes.iter().flat_map(|change| match change {
            Change::Write { added, .. } => words_in(added),
            _ => words_in(""),
        });
        let mut words = BTreeSet::new();
        let mut keys = self.keys_without_words();
        for word in added {
            if words.insert(word) && words.len() > MAX_WORD_KEYS {
                words.clear();
                keys.push(Key::ManyWords.text());
                break;
            }
        }
        keys.extend(words.into_iter().map(|word| Key::Word(word).text()));
        keys.sort();
        keys
    }

    /// The keys of its commands and files, sorted.
    pub fn keys_without_words(&self) -> Vec<String> {
        let mut keys = Vec::from_iter(self.tool.as_ref().map(|_| Key::Tool));
        for Run { call, .. } in &self.runs {
            keys.push(Key::Program(&call.program));
            let subcommand = call.known_subcommand();
            keys.extend(subcommand.map(|subcommand| Key::Subcommand(&call.program, subcommand)));
            keys.extend(call.flags.iter().filter(|flag| flag.name.starts_with("--")).map(|flag| Key::Flag(&flag.name)));
        }
        let changed = self.changes.iter().map(Change::path);
        for name in changed.chain(self.read.iter().map(String::as_str)).flat_map(|path| path.split('/')) {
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

    /// The message of the commit that `run` makes.
    pub fn message_of(&self, run: &Run) -> Option<&str> {
        self.commit_messages.get(run.message?).map(String::as_str)
    }

    /// Whether the later run happens only if the earlier one passes.
    pub fn must_pass_for(&self, earlier: usize, later: usize) -> bool {
        !self.unheeded.iter().any(|runs| runs.contains(&earlier) && !runs.contains(&later))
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
