//! Finds what needs the user's decision, and what can go.

use std::collections::BTreeMap;

use super::Store;
use super::workspace::{self, FileState, Staleness, TRUNKS, Workspace};
use crate::record::content::{Kind, Origin};
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::Tier;
use crate::record::time::DAY;
use crate::shelf::keys::Key;

/// An automatic note that nothing has called up for this long is of little value.
const UNUSED_DAYS: i64 = 180;

/// Why a memory awaits the user.
#[derive(Debug, Clone)]
pub enum Question {
    /// Raw words that are injected as they are.
    Caught,
    /// Raw words that are not injected until they are confirmed.
    Candidate,
    /// A correction that the user has had to repeat.
    SuggestedRule,
    Conflict,
    /// An agent would change what a person wrote.
    Proposal,
    Contradicts(Box<Memory>),
    Stale(Staleness),
}

/// Why `cleanup` would retire a memory.
#[derive(Debug, Clone)]
pub enum Clutter {
    DuplicateOf(Id),
    Stale(Staleness),
    Unused,
}

impl std::fmt::Display for Question {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Caught => write!(formatter, "caught from your words"),
            Self::Candidate => write!(formatter, "caught from your words; not injected unless you confirm it"),
            Self::SuggestedRule => write!(formatter, "you have had to repeat this; it could be a rule"),
            Self::Proposal => write!(formatter, "an agent proposes a change"),
            Self::Conflict => write!(formatter, "it was edited in two places at once"),
            Self::Contradicts(older) => write!(formatter, "it seems to replace {}: {}", older.id, older.sentence()),
            Self::Stale(staleness) => staleness.fmt(formatter),
        }
    }
}

impl std::fmt::Display for Clutter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::DuplicateOf(id) => write!(formatter, "says the same as {id}"),
            Self::Stale(staleness) => staleness.fmt(formatter),
            Self::Unused => write!(formatter, "automatic, and not used in {UNUSED_DAYS} days"),
        }
    }
}

/// What the user wrote, said, pinned or confirmed, or their team shares, is never cleaned up.
fn is_cherished(memory: &Memory) -> bool {
    memory.pinned || memory.confirmed || memory.is_unreviewed() || matches!(memory.origin, Origin::User | Origin::Team)
}

/// Whether it was made on a branch that is not checked out and still exists, where its files may be as they were.
fn is_of_other_branch(memory: &Memory, workspace: &dyn Workspace) -> bool {
    let current = workspace.branch();
    match &memory.branch {
        Some(made_on) if current.as_ref() == Some(made_on) => false,
        Some(made_on) => workspace.has_branch(made_on) || workspace.has_remote_branch(made_on),
        None if current.is_some_and(|name| TRUNKS.contains(&name.as_str())) => false,
        None => TRUNKS.iter().any(|trunk| workspace.has_branch(trunk)),
    }
}

/// `contradicted` is an older memory that this one seems to replace.
fn question_about(memory: &Memory, contradicted: Option<Memory>) -> Option<Question> {
    if !memory.conflicts.is_empty() {
        return Some(Question::Conflict);
    }
    if memory.proposal.is_some() {
        return Some(Question::Proposal);
    }
    if let Some(older) = contradicted {
        return Some(Question::Contradicts(Box::new(older)));
    }
    if !memory.is_unreviewed() {
        return None;
    }
    if memory.repeats > 0 && !memory.kind.is_standing() {
        return Some(Question::SuggestedRule);
    }
    if memory.tier() == Tier::Candidate {
        return Some(Question::Candidate);
    }
    Some(Question::Caught)
}

/// The one that stays, of several memories that say the same.
struct Original {
    id: Id,
    reason: Option<String>,
    files: Vec<String>,
}

impl Original {
    fn of(memory: &Memory) -> Self {
        Self { id: memory.id.clone(), reason: memory.reason.clone(), files: memory.files.clone() }
    }

    fn makes_needless(&self, memory: &Memory) -> bool {
        let adds_reason = memory.reason.is_some() && memory.reason != self.reason;
        let adds_file = memory.files.iter().any(|file| !self.files.contains(file));
        memory.id != self.id && !adds_reason && !adds_file
    }
}

impl Store {
    /// What the memory describes has gone, not merely changed.
    fn loss(&self, memory: &Memory) -> Option<Staleness> {
        let workspace = self.workspace.as_deref()?;
        let staleness = workspace::staleness(memory, workspace)?;
        if matches!(staleness, Staleness::FileChanged(_)) || is_of_other_branch(memory, workspace) {
            return None;
        }
        Some(staleness)
    }

    /// The files for whose absence `review` would ask about the memory.
    pub fn lost_files(&self, memory: &Memory) -> Vec<String> {
        let (Some(workspace), Some(_)) = (self.workspace.as_deref(), self.loss(memory)) else { return Vec::new() };
        memory.files.iter().filter(|file| matches!(workspace.file(file), FileState::Missing)).cloned().collect()
    }

    /// The questions that the index knows of, newest first.
    pub fn undecided(&self) -> Result<Vec<(Memory, Question)>> {
        let mut questions = Vec::new();
        for memory in self.all(&Key::Undecided)? {
            let contradicted = self.contradicted_by(&memory)?.into_iter().find(|it| !memory.is_exception_to(it));
            if let Some(question) = question_about(&memory, contradicted) {
                questions.push((memory, question));
            }
        }
        Ok(questions)
    }

    /// Newest first, stale notes last.
    pub fn questions(&self) -> Result<Vec<(Memory, Question)>> {
        let mut questions = self.undecided()?;
        // Automatic notes are left to `cleanup`.
        for memory in self.all(&Key::WithFiles)?.into_iter().filter(|memory| memory.origin != Origin::Observed) {
            if let Some(loss) = self.loss(&memory) {
                questions.push((memory, Question::Stale(loss)));
            }
        }
        Ok(questions)
    }

    pub fn clutter(&self) -> Result<Vec<(Memory, Clutter)>> {
        let mut memories = self.all(&Key::Live)?;
        // Of several that say the same, the first in this order stays.
        memories.sort_by_key(|memory| (!is_cherished(memory), !memory.kind.is_standing(), memory.reason.is_none()));
        let long_ago = self.now().0 - UNUSED_DAYS * DAY;
        let mut originals = BTreeMap::new();
        let mut clutter = Vec::new();
        for memory in memories {
            let key = (memory.scope, Key::Same(&memory).text());
            let original = originals.entry(key).or_insert_with(|| Original::of(&memory));
            if let Some(why) = self.why_clutter(&memory, original, long_ago)? {
                clutter.push((memory, why));
            }
        }
        Ok(clutter)
    }

    fn why_clutter(&self, memory: &Memory, original: &Original, long_ago: i64) -> Result<Option<Clutter>> {
        if is_cherished(memory) {
            return Ok(None);
        }
        if original.makes_needless(memory) {
            return Ok(Some(Clutter::DuplicateOf(original.id.clone())));
        }
        if matches!(memory.origin, Origin::Observed | Origin::Agent)
            && let Some(loss) = self.loss(memory)
        {
            return Ok(Some(Clutter::Stale(loss)));
        }
        let is_automatic_note = memory.origin == Origin::Observed && matches!(memory.kind, Kind::File | Kind::Fix);
        if !is_automatic_note || memory.time.0 >= long_ago {
            return Ok(None);
        }
        let is_unused = self.usage(memory)?.showings.iter().all(|showing| showing.time.0 < long_ago);
        Ok(is_unused.then_some(Clutter::Unused))
    }
}
