//! A change to a memory, whoever asks for it.

use anyhow::{Result, bail};
use sayonce_memory::record::content::{Content, Guard, Kind, Scope};
use sayonce_memory::record::examples::Examples;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::session::learn::News;
use sayonce_memory::store::Writer;
use sayonce_search::Direction;
use sayonce_text::redact;
use serde::Deserialize;
use serde_json::Value;

use super::replay::{Replay, rehearse};
use super::{selection, write};
use crate::context::app::App;
use crate::context::view;
use crate::features::team;

/// What is `None` or false stays as it is. Empty text or an empty list removes the field.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Change {
    pub text: Option<String>,
    pub reason: Option<String>,
    pub kind: Option<Kind>,
    /// Moving it gives it a new id.
    pub scope: Option<Scope>,
    pub files: Option<Vec<String>>,
    pub paths: Option<Vec<String>>,
    /// A date, as `expiry` reads it.
    pub until: Option<String>,
    pub check: Option<String>,
    /// Examples, which stay when the check changes and go when it is removed.
    pub must_stop: Option<Vec<Value>>,
    pub must_pass: Option<Vec<Value>>,
    pub guard: Option<Guard>,
    pub pinned: Option<bool>,
    pub done: Option<bool>,
    pub confirm: bool,
    /// Take an agent's proposal. Confirming the memory as it is declines one.
    pub accept: bool,
    pub revive: bool,
}

/// The last moment of the day or period that `date` names. None if it is blank or "never".
pub fn expiry(app: &App, date: &str) -> Result<Option<Time>> {
    if date.trim().is_empty() || date.trim().eq_ignore_ascii_case("never") {
        return Ok(None);
    }
    let span = selection::period(app, date, Direction::Future)?;
    Ok(Some(Time(span.end.0 - 1)))
}

pub struct Edited {
    pub memory: Memory,
    /// An agent's words for another's memory, which wait for the user.
    pub is_proposal: bool,
    pub contradicted: Vec<Memory>,
    /// Of the check, if one was given.
    pub replay: Option<Replay>,
    had_private: bool,
    /// Whether its words were given anew.
    is_reworded: bool,
}

impl Edited {
    /// All that whoever asked should be told. `settling` says how to settle a contradiction.
    pub fn notes(&self, app: &App, settling: impl Fn(&Memory) -> String) -> Vec<String> {
        let memory = &self.memory;
        let mut notes = Vec::new();
        if self.is_reworded {
            notes.extend(view::screening(memory, self.had_private));
        }
        notes.extend(view::check_sentence(memory));
        notes.extend(self.replay.as_ref().and_then(Replay::warning));
        notes.extend(view::contradictions(memory, &self.contradicted, settling));
        notes.extend(team::outdated_file(app, memory));
        notes
    }
}

pub fn edit(app: &App, id: &str, mut change: Change, writer: Writer) -> Result<Edited> {
    if change == Change::default() {
        bail!("say what to change, such as its text, its reason, or whether it is pinned or done");
    }
    let memory = app.store.get(id)?;
    change.check_fits(&memory)?;
    let scope = change.scope.unwrap_or(memory.scope);
    app.store.check_may_move(&memory, scope, writer)?;
    if let Some(files) = &mut change.files {
        *files = files.iter().filter(|file| !file.is_empty()).map(|file| app.file_name(file)).collect();
    }
    let is_about_words = change.text.is_some() || change.reason.is_some() || change.until.is_some();
    let is_reworded = change.text.is_some() || change.reason.is_some();
    let had_private = change.text.iter().chain(&change.reason).any(|text| redact::has_private_span(text));
    let until = change.until.as_deref().map(|date| expiry(app, date)).transpose()?;
    let exceptions = if change.confirm { exceptions_to(app, &memory)? } else { Vec::new() };
    let lost_files = if change.confirm { app.store.lost_files(&memory) } else { Vec::new() };
    let replay = rehearse(app, change.check.as_deref(), &memory.text, writer)?;
    let old_check = memory.check.clone();
    let revise = |content: &mut Content| {
        change.settle(content, writer, exceptions);
        content.files.retain(|file| !lost_files.contains(file));
        content.until = until.unwrap_or(content.until);
        if change.revive {
            content.revived = Some(app.store.now());
        }
        change.set_fields(content);
    };
    let memory = write(app, || app.store.move_to(app.store.edit(memory, writer, revise)?, scope, writer))?;
    let is_proposal = writer == Writer::Agent && is_about_words && memory.proposal.is_some();
    if is_proposal {
        app.store.tell_user_of(&memory, News::Proposed);
    }
    if writer == Writer::Agent && memory.check != old_check {
        tell_of_check(app, &memory);
    }
    let contradicted = app.store.contradicted_by(&memory)?;
    Ok(Edited { memory, is_proposal, contradicted, replay, had_private, is_reworded })
}

/// Leaves the user a notice of the check that an agent has given to a rule that was there before.
pub(super) fn tell_of_check(app: &App, memory: &Memory) {
    app.store.tell_user_of(memory, if memory.check_by_agent { News::Checked } else { News::Saved });
}

/// The memories for every project that `memory` is an exception to.
fn exceptions_to(app: &App, memory: &Memory) -> Result<Vec<Id>> {
    let contradicted = app.store.contradicted_by(memory)?.into_iter();
    Ok(contradicted.filter(|general| memory.is_exception_to(general)).map(|general| general.id).collect())
}

impl Change {
    fn check_fits(&self, memory: &Memory) -> Result<()> {
        if self.done.is_some() && self.kind.unwrap_or(memory.kind) != Kind::Goal {
            bail!("{} is a {}, and only a goal can be done; forget it instead", memory.id, memory.kind);
        }
        if self.accept && memory.proposal.is_none() {
            bail!("no change to {} has been proposed; `sayonce review` shows what waits", memory.id);
        }
        Ok(())
    }

    /// Answers what `review` would ask about the memory.
    fn settle(&self, content: &mut Content, writer: Writer, exceptions: Vec<Id>) {
        if self.accept
            && let Some(proposal) = content.proposal.take()
        {
            proposal.apply_to(content);
        }
        if self.confirm {
            content.proposal = None;
            content.contradicts = exceptions;
            // The store then ties it to its files as they are now, however often it was confirmed before.
            content.fingerprints.clear();
        }
        // A user who shapes what sayonce caught or imported has looked at it.
        if writer == Writer::User && (self.accept || self.kind.is_some()) {
            content.confirmed = true;
        }
        if writer == Writer::User && (self.confirm || self.check.is_some() || self.guard.is_some()) {
            content.confirm_check();
        }
    }

    fn set_fields(self, content: &mut Content) {
        if let Some(text) = self.text {
            content.text = text;
        }
        if let Some(files) = self.files {
            content.files = files;
        }
        if let Some(paths) = self.paths {
            content.paths = paths;
        }
        if let Some(kind) = self.kind {
            // A rule holds for every task, not just the one that it came from.
            if kind.is_standing() && content.verdict.is_none() {
                content.task = None;
            }
            content.kind = kind;
        }
        if self.check.as_ref().is_some_and(|check| check.trim().is_empty()) {
            content.examples = Examples::default();
        }
        if let Some(examples) = self.must_stop {
            content.examples.must_stop = examples;
        }
        if let Some(examples) = self.must_pass {
            content.examples.must_pass = examples;
        }
        content.reason = self.reason.or(content.reason.take());
        content.check = self.check.or(content.check.take());
        content.guard = self.guard.or(content.guard);
        content.pinned = self.pinned.unwrap_or(content.pinned);
        content.done = self.done.unwrap_or(content.done);
    }
}

pub struct Restored {
    pub memory: Memory,
    pub was_retired: bool,
    /// Newer memories that seem to contradict it.
    rivals: Vec<Memory>,
    /// What replaced it, if that is live and not among the rivals.
    successor: Option<Memory>,
}

/// Brings a memory back, and finds the live memories that stand in its place.
pub fn restore(app: &App, id: &str) -> Result<Restored> {
    let memory = app.store.get(id)?;
    let Some(retirement) = memory.retired.clone() else {
        return Ok(Restored { memory, was_retired: false, rivals: Vec::new(), successor: None });
    };
    let memory = write(app, || app.store.restore(memory))?;
    let rivals = app.store.meet_rivals(&memory)?;
    let successor = match retirement.replaced_by {
        Some(id) if rivals.iter().all(|rival| rival.id != id) => app.store.find(&id)?.filter(Memory::is_live),
        _ => None,
    };
    Ok(Restored { memory, was_retired: true, rivals, successor })
}

impl Restored {
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for rival in &self.rivals {
            notes.push(format!("{} is newer and seems to contradict it.", view::mention(rival)));
        }
        if let Some(successor) = &self.successor {
            notes.push(format!("{}, which replaced it, is still live.", view::mention(successor)));
        }
        notes
    }
}
