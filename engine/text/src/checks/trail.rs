//! What a check may know of a session.
//!
//! Invariant: what is not known violates nothing.

use super::conditions::branch_after;
use crate::calls::{Change, Effects, Run};

/// Answers a check's questions about the session. Each is put only when the judgement hangs on it.
pub trait Witness {
    /// The current branch.
    fn branch(&self) -> Option<&str>;

    /// Whether the project is known not to have this file yet.
    fn lacks(&self, path: &str) -> bool;

    fn trail(&self) -> &Trail;
}

/// A session so far, fed one event at a time. The default knows nothing.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    pub branch: Option<String>,
    /// What the user said in this turn.
    pub(super) prompt: Option<String>,
    /// The question that the prompt answers.
    pub(super) question: String,
    next_question: String,
    /// Whether calls are recorded, so that one that is missing did not happen.
    pub(super) sees_calls: bool,
    pub(super) marks: Vec<Mark>,
    /// How many of the marks are from earlier turns.
    pub(super) turn_start: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Mark {
    Wrote(String),
    Removed(String),
    Read(String),
    /// The command passed, or is one that only looks.
    Ran(Run),
}

/// What a call did before its run number `end`, in order. `has_passed` is asked about each run.
pub(super) fn marks_of(effects: &Effects, end: usize, has_passed: impl Fn(usize) -> bool) -> Vec<Mark> {
    let changes_before = |at: usize| effects.runs.get(at).map_or(effects.changes.len(), |run| run.changes_so_far);
    let mut marks: Vec<_> = effects.read().iter().cloned().map(Mark::Read).collect();
    let mut noted = 0;
    for at in 0..=end {
        let changes = &effects.changes[noted..changes_before(at)];
        noted += changes.len();
        marks.extend(changes.iter().filter_map(|change| match change {
            Change::Write { path, .. } => Some(Mark::Wrote(path.clone())),
            Change::Remove { path } => Some(Mark::Removed(path.clone())),
            Change::Revert { .. } => None,
        }));
        if at < end && (has_passed(at) || effects.runs[at].is_a_look()) {
            marks.push(Mark::Ran(effects.runs[at].clone()));
        }
    }
    marks
}

impl Trail {
    /// A session that has just begun, of which everything will be told.
    pub fn new(branch: Option<String>) -> Self {
        Self { branch, prompt: Some(String::new()), sees_calls: true, ..Self::default() }
    }

    /// A turn begins. `None` when the session is not recorded.
    pub fn prompted(&mut self, prompt: Option<&str>) {
        self.prompt = prompt.map(str::to_owned);
        self.sees_calls = prompt.is_some();
        self.question = std::mem::take(&mut self.next_question);
        self.turn_start = self.marks.len();
    }

    /// The user said more within the turn.
    pub fn heard(&mut self, words: &str) {
        let prompt = self.prompt.get_or_insert_default();
        prompt.push('\n');
        prompt.push_str(words);
    }

    /// The agent ended a turn with these words.
    pub fn replied(&mut self, reply: &str) {
        let last_paragraph = reply.trim_end().rsplit("\n\n").next().unwrap_or_default();
        last_paragraph.clone_into(&mut self.next_question);
    }

    /// A call ran. One whose result nothing tells has not failed.
    pub fn did(&mut self, effects: &Effects, has_failed: bool) {
        self.marks.extend(marks_of(effects, effects.runs.len(), |_| !has_failed));
        if !has_failed {
            self.branch = branch_after(&effects.runs, || self.branch.as_deref()).map(str::to_owned);
        }
    }
}

impl Witness for Trail {
    fn branch(&self) -> Option<&str> {
        self.branch.as_deref()
    }

    /// With no files to look at, one that the session has not met counts as missing.
    fn lacks(&self, path: &str) -> bool {
        let has_met = |mark: &Mark| matches!(mark, Mark::Wrote(met) | Mark::Read(met) if met == path);
        self.sees_calls && !self.marks.iter().any(has_met)
    }

    fn trail(&self) -> &Trail {
        self
    }
}
