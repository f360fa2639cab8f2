//! A change to a memory, whoever asks for it.

use anyhow::{Result, bail};
use sayonce_memory::record::content::{Content, Guard, Kind};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::store::Writer;
use sayonce_search::Direction;
use serde::Deserialize;

use super::selection;
use crate::context::app::App;
use crate::context::view;

/// What is `None` or false stays as it is. Empty text or an empty list removes the field.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Change {
    pub text: Option<String>,
    pub reason: Option<String>,
    pub kind: Option<Kind>,
    pub files: Option<Vec<String>>,
    pub paths: Option<Vec<String>>,
    /// A date, as `expiry` reads it.
    pub until: Option<String>,
    pub check: Option<String>,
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

impl Change {
    pub fn apply(self, app: &App, memory: Memory, writer: Writer) -> Result<Memory> {
        if self.done.is_some() && self.kind.unwrap_or(memory.kind) != Kind::Goal {
            bail!("{} is a {}, and only a goal can be done; forget it instead", memory.id, memory.kind);
        }
        if self.accept && memory.proposal.is_none() {
            bail!("no change to {} has been proposed; `sayonce review` shows what waits", memory.id);
        }
        // A user who shapes what sayonce caught or imported has looked at it.
        let is_shaped = self.kind.is_some() || self.check.is_some() || self.guard.is_some();
        let confirms = writer == Writer::User && (self.confirm || self.accept || is_shaped);
        let mut exceptions = if self.confirm { app.store.contradicted_by(&memory)? } else { Vec::new() };
        exceptions.retain(|general| memory.is_exception_to(general));
        let until = self.until.as_deref().map(|date| expiry(app, date)).transpose()?;
        let edit = |it: &mut Content| {
            if let Some(proposal) = it.proposal.take_if(|_| self.accept || self.confirm)
                && self.accept
            {
                proposal.apply_to(it);
            }
            it.until = until.unwrap_or(it.until);
            it.text = self.text.unwrap_or(std::mem::take(&mut it.text));
            it.reason = self.reason.or(it.reason.take());
            it.check = self.check.or(it.check.take());
            it.guard = self.guard.or(it.guard);
            it.pinned = self.pinned.unwrap_or(it.pinned);
            it.done = self.done.unwrap_or(it.done);
            it.paths = self.paths.unwrap_or(std::mem::take(&mut it.paths));
            if let Some(files) = self.files {
                it.files = files.iter().filter(|file| !file.is_empty()).map(|file| app.file_name(file)).collect();
            }
            if let Some(kind) = self.kind {
                // A rule holds for every task, not just the one that it came from.
                it.task.take_if(|_| kind.is_standing() && it.verdict.is_none());
                it.kind = kind;
            }
            it.confirmed |= confirms;
            if self.confirm {
                it.contradicts = exceptions.into_iter().map(|general| general.id).collect();
                // The store then ties it to its files as they are now, however often it was confirmed before.
                it.fingerprints.clear();
            }
            if self.revive {
                it.revived = Some(app.store.now());
            }
        };
        Ok(app.store.edit(memory, writer, edit)?)
    }
}

/// Brings a memory back, and says which live memories stand in its place.
pub fn restore(app: &App, memory: Memory) -> Result<(Memory, Vec<String>)> {
    let Some(retirement) = memory.retired.clone() else { return Ok((memory, Vec::new())) };
    let memory = app.store.restore(memory)?;
    let rivals = app.store.meet_rivals(&memory)?;
    let successor = retirement.replaced_by.map(|id| app.store.find(&id)).transpose()?.flatten();
    let successor = successor.filter(|it| it.is_live() && rivals.iter().all(|rival| rival.id != it.id));
    let notes = (rivals.iter().map(|it| format!("{} is newer and seems to contradict it.", view::mention(it))))
        .chain(successor.map(|it| format!("{}, which replaced it, is still live.", view::mention(&it))));
    Ok((memory, notes.collect()))
}
