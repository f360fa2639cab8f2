//! What one revision of a memory says. This is the body of a `memory` record, so its fields are kept for good.

use std::collections::BTreeMap;

use sayonce_text::redact;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::{Error, Result};
use super::examples::{Examples, MAX_EXAMPLES};
use super::id::Id;
use super::time::Time;
use super::turn::TurnDetails;
use crate::named;

/// The most that one text field of a memory may hold.
pub const MAX_TEXT_BYTES: usize = 64 * 1024;
/// The most entries in one list of a memory, such as its files.
pub const MAX_LIST_ENTRIES: usize = 1000;
/// The most that all fields of a memory may hold together.
pub const MAX_MEMORY_BYTES: usize = 256 * 1024;

named! {
    /// What a memory holds, which decides when it reaches the agent.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Kind as "a kind of memory" {
        /// What always applies; given at every session start.
        Rule = "rule",
        /// What the user likes; given at every session start.
        Preference = "preference",
        /// A verdict on a task; given on a similar task.
        Correction = "correction",
        /// What was learned; given on a related prompt.
        Lesson = "lesson",
        /// What was chosen; given on a related prompt.
        Decision = "decision",
        /// What is so; given on a related prompt.
        #[default]
        Fact = "fact",
        /// Open work; given at session start until it is done.
        Goal = "goal",
        /// A note on a file; given when that file comes up.
        File = "file",
        /// An error and its cure; given when the error returns.
        Fix = "fix",
        /// One piece of work; the latest is given at session start.
        Episode = "episode",
    }
}

impl Kind {
    /// Whether it applies to every task.
    pub fn is_standing(self) -> bool {
        matches!(self, Self::Rule | Self::Preference)
    }
}

named! {
    /// Where a memory applies.
    #[derive(Default)]
    pub enum Scope as "a scope" {
        /// In one project.
        #[default]
        Project = "project",
        /// In every project.
        User = "user",
    }
}

named! {
    /// Who a memory came from.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Origin as "an origin" {
        /// The user wrote it.
        #[default]
        User = "user",
        /// An agent or a model wrote it.
        Agent = "agent",
        /// sayonce learned it from a session.
        Observed = "observed",
        /// It came from a file or another tool.
        Imported = "imported",
        /// It is shared in the repository.
        Team = "team",
    }
}

named! {
    /// What the user made of a draft.
    pub enum Verdict as "a verdict" {
        Approve = "approve",
        Edit = "edit",
        Reject = "reject",
    }
}

named! {
    /// What happens to a tool call that violates a memory's check.
    pub enum Guard as "a guard setting" {
        /// It runs, and is scored.
        Off = "off",
        /// It is stopped; if it is repeated, the user is asked.
        On = "on",
        /// It is always stopped.
        Block = "block",
    }
}

/// Stored fixes have only their sentence, in which this stands before the cure.
pub(crate) const CURE_OPENING: &str = "It passed after ";

/// The part of a fix's text that says what was done. Any other text is returned whole.
pub(crate) fn cure_in(text: &str) -> &str {
    text.split_once(CURE_OPENING).map_or(text, |(_, cure)| cure)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What an agent would change in a memory that is not its own. It has no effect until the user accepts it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Proposal {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
}

impl Proposal {
    pub fn of(content: &Content) -> Self {
        Self { text: content.text.clone(), reason: content.reason.clone(), until: content.until }
    }

    pub fn apply_to(self, content: &mut Content) {
        content.text = self.text;
        content.reason = self.reason;
        content.until = self.until;
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Content {
    pub kind: Kind,
    pub text: String,
    pub time: Time,
    pub origin: Origin,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Relative to the project's root where they lie inside it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Globs that limit a rule to some files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub pinned: bool,
    /// A goal that is closed.
    #[serde(skip_serializing_if = "is_default")]
    pub done: bool,
    /// The user has looked at it and agreed.
    #[serde(skip_serializing_if = "is_default")]
    pub confirmed: bool,

    /// The piece of work or conversation that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub episode: Option<String>,
    /// Its order within the episode, among memories of the same time.
    #[serde(skip_serializing_if = "is_default")]
    pub position: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<String>,

    /// The task that a correction was about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corrected_text: Option<String>,
    /// The user's own words, where the text is an agent's wording of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// The last moment at which it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
    /// How often the user has had to say it again.
    #[serde(skip_serializing_if = "is_default")]
    pub repeats: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposal: Option<Box<Proposal>>,

    /// A check given explicitly, in place of the one that the text implies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    #[serde(flatten)]
    pub examples: Examples,
    /// An agent gave the check to a rule that is another's, and the user has not confirmed it since.
    #[serde(skip_serializing_if = "is_default")]
    pub check_by_agent: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard: Option<Guard>,
    /// Outcomes before this time no longer count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revived: Option<Time>,
    /// The key of the error that a fix cures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,

    /// Each file's fingerprint when this was written; empty for a file that did not exist.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fingerprints: BTreeMap<String, String>,
    /// For each of those files in which indentation has meaning: its fingerprint, a colon, and that of its nesting.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub nesting: BTreeMap<String, String>,
    /// The symbols that the text names and those files then held.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The name of the checkout's folder in which an episode's work was done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    /// Only a turn of history has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Box<TurnDetails>>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<Id>,
    /// Older memories that this one seems to contradict.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub contradicts: Vec<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_id: Option<String>,
    /// The clients, with spaces between, that read the source of this memory by themselves and are not given it again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loaded_by: Option<String>,
    /// The version of the repository's shared file that it was taken from, or written to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared: Option<Id>,

    /// Fields of a later release, which an edit carries along.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, Value>,
}

/// Screens the fields of one memory, and counts their bytes against the limits.
#[derive(Default)]
struct Screen {
    total_bytes: usize,
}

impl Screen {
    fn text(&mut self, name: &str, text: &mut String) -> Result<()> {
        self.total_bytes += text.len();
        check_size(name, text.len(), MAX_TEXT_BYTES)?;
        check_size(name, self.total_bytes, MAX_MEMORY_BYTES)?;
        *text = redact::screen(text).trim().to_owned();
        Ok(())
    }

    fn optional(&mut self, name: &str, field: &mut Option<String>) -> Result<()> {
        let Some(text) = field else { return Ok(()) };
        self.text(name, text)?;
        if text.is_empty() {
            *field = None;
        }
        Ok(())
    }

    fn texts_in(&mut self, name: &str, value: &mut Value) -> Result<()> {
        match value {
            Value::String(text) => self.text(name, text),
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.texts_in(name, item)),
            Value::Object(fields) => {
                for (mut key, mut field) in std::mem::take(fields) {
                    self.text(name, &mut key)?;
                    self.texts_in(name, &mut field)?;
                    fields.insert(key, field);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn examples(&mut self, list: &mut Vec<Value>) -> Result<()> {
        let len = list.len();
        if len > MAX_EXAMPLES {
            return Err(Error::Invalid(format!("a list of examples has {len} entries; keep it to {MAX_EXAMPLES}")));
        }
        list.iter_mut().try_for_each(|example| self.texts_in("example", example))?;
        list.retain(|example| example != "");
        Ok(())
    }

    fn list(&mut self, name: &str, list: &mut Vec<String>) -> Result<()> {
        let len = list.len();
        if len > MAX_LIST_ENTRIES {
            return Err(Error::Invalid(format!("the {name} has {len} entries; keep it to {MAX_LIST_ENTRIES}")));
        }
        for text in list.iter_mut() {
            self.text(name, text)?;
        }
        list.retain(|text| !text.is_empty());
        Ok(())
    }
}

fn check_size(name: &str, len: usize, max: usize) -> Result<()> {
    if len <= max {
        return Ok(());
    }
    let mend = "split it into separate memories";
    Err(Error::Invalid(format!("the {name} takes the memory to {len} bytes, past the limit of {max}; {mend}")))
}

impl Content {
    pub fn new(kind: Kind, text: impl Into<String>, origin: Origin, time: Time) -> Self {
        Self { kind, text: text.into(), origin, time, ..Self::default() }
    }

    /// A verdict on a task. Its text is the most useful thing that the user gave.
    pub fn verdict(task: String, verdict: Verdict, [draft, corrected_text, reason]: [Option<String>; 3]) -> Self {
        let given = [&corrected_text, &reason, &draft].into_iter().flatten().find(|text| !text.trim().is_empty());
        let text = given.unwrap_or(&task).clone();
        let task = Some(task);
        let verdict = Some(verdict);
        Self { kind: Kind::Correction, text, task, verdict, draft, corrected_text, reason, ..Self::default() }
    }

    /// The step before the log: enforces the limits, and takes out private spans and secrets.
    pub fn screened(mut self) -> Result<Self> {
        let mut screen = Screen::default();
        let was_blank = redact::is_invisible(&self.text);
        screen.text("text", &mut self.text)?;
        if redact::is_invisible(&self.text) {
            let cause = if was_blank { "is blank" } else { "is all inside <private>" };
            return Err(Error::Invalid(format!("the text {cause}; give the words to remember")));
        }
        for (name, field) in [
            ("reason", &mut self.reason),
            ("episode", &mut self.episode),
            ("title", &mut self.title),
            ("task", &mut self.task),
            ("draft", &mut self.draft),
            ("corrected text", &mut self.corrected_text),
            ("quote", &mut self.quote),
            ("worktree", &mut self.worktree),
            ("check", &mut self.check),
            ("signature", &mut self.signature),
            ("branch", &mut self.branch),
            ("source id", &mut self.source_id),
            ("client", &mut self.loaded_by),
        ] {
            screen.optional(name, field)?;
        }
        if let Some(turn) = &mut self.turn {
            screen.text("client", &mut turn.client)?;
            screen.text("session", &mut turn.session)?;
            turn.commits.iter_mut().try_for_each(|commit| screen.text("commit", &mut commit.subject))?;
        }
        if let Some(proposal) = &mut self.proposal {
            screen.text("proposal", &mut proposal.text)?;
            if let Some(reason) = &mut proposal.reason {
                screen.text("proposal", reason)?;
            }
        }
        for (name, list) in [
            ("list of files", &mut self.files),
            ("list of paths", &mut self.paths),
            ("list of facts", &mut self.facts),
            ("list of symbols", &mut self.symbols),
        ] {
            screen.list(name, list)?;
        }
        screen.examples(&mut self.examples.must_stop)?;
        screen.examples(&mut self.examples.must_pass)?;
        self.fingerprints.retain(|file, _| self.files.contains(file));
        self.nesting.retain(|file, _| self.files.contains(file));
        Ok(self)
    }

    /// Refuses a glob that would never match what its writer meant.
    pub(crate) fn check_paths(&self) -> Result<()> {
        sayonce_text::checks::check_paths(&self.paths).map_err(Error::Invalid)
    }

    /// The words by which it is found.
    pub fn searchable(&self) -> String {
        let mut text = String::new();
        let notes = [&self.title, &self.task].into_iter().flatten().chain([&self.text]);
        let notes = notes.chain(&self.corrected_text).chain(&self.reason).chain(&self.quote);
        let commits = self.commits().iter().map(|commit| &commit.subject);
        for part in notes.chain(&self.facts).chain(commits).chain(&self.files) {
            if !text.contains(part.as_str()) {
                text.extend([if text.is_empty() { "" } else { "\n" }, part]);
            }
        }
        text
    }

    /// What its sentence opens with: the task that it is about, or else its title.
    fn opening(&self) -> Option<String> {
        let Some(task) = &self.task else { return self.title.as_ref().map(|title| format!("{title}:")) };
        if self.is_turn() {
            return Some(
                self.reply().map_or("The user asked:".into(), |_| format!("Asked \"{task}\", the agent said:")),
            );
        }
        let did = match self.verdict {
            Some(Verdict::Approve) => "approved the draft.",
            Some(Verdict::Edit) => "edited the draft.",
            Some(Verdict::Reject) => "rejected the draft.",
            None => "said:",
        };
        Some(format!("On \"{task}\" the user {did}"))
    }

    /// Whether it is a verdict whose text is a copy of another of its fields.
    fn has_borrowed_text(&self) -> bool {
        let fields = [&self.task, &self.corrected_text, &self.reason, &self.draft];
        self.verdict.is_some() && fields.into_iter().flatten().any(|field| *field == self.text)
    }

    /// All that it says, on one line. A draft comes last, where a cut costs least.
    pub fn sentence(&self) -> String {
        let mut parts = Vec::new();
        parts.extend(self.opening());
        if !self.has_borrowed_text() {
            parts.push(self.text.clone());
        }
        parts.extend(self.corrected_text.iter().map(|text| format!("Corrected to: \"{text}\"")));
        parts.extend(self.reason.iter().map(|reason| format!("(why: {reason})")));
        parts.extend(self.facts.iter().cloned());
        let unnamed: Vec<_> = self.files.iter().filter(|file| !self.text.contains(*file)).map(String::as_str).collect();
        if !unnamed.is_empty() {
            parts.push(format!("(files: {})", unnamed.join(", ")));
        }
        if !self.paths.is_empty() {
            parts.push(format!("(only for {})", self.paths.join(", ")));
        }
        parts.extend(self.draft.iter().map(|draft| format!("Draft was: \"{draft}\"")));
        sayonce_text::words::one_line(&parts.join(" "))
    }
}
