//! Edits, retires and restores memories.

use sayonce_text::claims;

use super::{Store, compiling, stops};
use crate::record::content::{Content, Guard, Kind, Origin, Proposal};
use crate::record::error::{Error, Result};
use crate::record::fold::Forgetting;
use crate::record::id::Id;
use crate::record::line::{Header, Record, Type};
use crate::record::memory::{Memory, Retirement};
use crate::record::tier::Voice;

/// Who is changing a memory. An agent may not talk its way past the guard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Writer {
    User,
    Agent,
}

impl Writer {
    pub(crate) fn of(origin: Origin) -> Self {
        if origin == Origin::Agent { Self::Agent } else { Self::User }
    }
}

/// Makes the origin of `edited` follow its words. An agent's words for another's memory become a proposal.
fn attribute(edited: &mut Content, before: &Content, writer: Writer) {
    let is_reworded = edited.text != before.text;
    let words = Proposal::of(edited);
    if words == Proposal::of(before) {
        return;
    }
    if writer == Writer::User {
        edited.proposal = None;
        if is_reworded {
            edited.origin = Origin::User;
        }
    } else if !before.is_open_to_agents() {
        Proposal::of(before).apply_to(edited);
        edited.proposal = Some(Box::new(words));
    } else if is_reworded || edited.reason != before.reason {
        edited.origin = Origin::Agent;
        if before.voice() == Voice::User {
            edited.quote = Some(before.text.clone());
        }
        // The user's words are no evidence for another point.
        if !claims::is_faithful(&edited.text, &before.text) {
            edited.quote = None;
            edited.repeats = 0;
        }
    }
}

pub(super) fn refuse_turn(memory: &Memory) -> Result<()> {
    if memory.is_turn() {
        let id = &memory.id;
        return Err(Error::Invalid(format!(
            "{id} is a turn of history, which stays as it was said; remember what it teaches, or forget it"
        )));
    }
    Ok(())
}

impl Store {
    pub(crate) fn check_may_weaken(&self, memory: &Memory, writer: Writer) -> Result<()> {
        let is_locked = || memory.effective_guard() == Guard::Block || stops::is_open(self, &memory.id);
        if writer == Writer::Agent && is_locked() {
            let id = &memory.id;
            return Err(Error::Invalid(format!(
                "rule {id} is stopping tool calls, so only the user can change it, with `sayonce edit {id}` or \
                 `sayonce forget {id}`; follow the rule, or ask the user"
            )));
        }
        Ok(())
    }

    /// The record that makes `content` the memory's present, settling any conflict. `memory` is brought up to date.
    pub(super) fn revise(&self, memory: &mut Memory, content: Content) -> Record {
        let header = self.project.header(Type::Memory, Some(&memory.id));
        let parents = std::mem::replace(&mut memory.lineage.heads, vec![header.id.clone()]);
        memory.lineage.depth = memory.lineage.depth.saturating_add(1);
        memory.content = content;
        memory.conflicts.clear();
        Header { parents, depth: memory.lineage.depth, ..header }.with(&memory.content)
    }

    pub(super) fn retirement(&self, memory: &Memory, replaced_by: Option<&Id>) -> Record {
        let body = replaced_by.map(|id| Forgetting { replaced_by: Some(id.clone()) });
        self.project.header(Type::Forget, Some(&memory.id)).with(&body)
    }

    /// Stores the engine's own bookkeeping, such as a count, which changes nobody's authorship.
    pub(crate) fn amend(&self, mut memory: Memory, change: impl FnOnce(&mut Content)) -> Result<Memory> {
        let mut content = memory.content.clone();
        change(&mut content);
        // A revision would settle a conflict that is the user's to settle.
        if content != memory.content && memory.conflicts.is_empty() {
            let revision = self.revise(&mut memory, content);
            self.shelf(memory.scope).write(&[revision])?;
        }
        Ok(memory)
    }

    pub fn edit(&self, mut memory: Memory, writer: Writer, change: impl FnOnce(&mut Content)) -> Result<Memory> {
        if !memory.is_live() {
            return Err(Error::retired(&memory.id));
        }
        refuse_turn(&memory)?;
        let mut content = memory.content.clone();
        change(&mut content);
        let mut content = self.admit(content)?;
        if content.paths != memory.paths {
            content.check_paths()?;
        }
        if (Content { pinned: memory.pinned, ..content.clone() }) != memory.content {
            self.check_may_weaken(&memory, writer)?;
        }
        attribute(&mut content, &memory, writer);
        compiling::settle_check(&mut content, &memory, writer)?;
        let is_reworded = content.text != memory.text;
        if is_reworded {
            // An episode's time is when the work was done.
            if content.kind != Kind::Episode {
                content.time = self.now();
            }
            if content.corrected_text.as_ref() == Some(&memory.text) {
                content.corrected_text = Some(content.text.clone());
            }
        }
        let is_untied = content.fingerprints.is_empty() && !memory.fingerprints.is_empty();
        if is_reworded || is_untied || content.files != memory.files || (content.confirmed && !memory.confirmed) {
            self.anchor(&mut content, memory.scope);
        }
        if is_reworded || content.time != memory.time {
            let rivals = self.find_rivals(&content)?.into_iter().map(|rival| rival.id);
            content.contradicts = rivals.filter(|id| *id != memory.id).collect();
        }
        let is_news = content != memory.content || !memory.conflicts.is_empty();
        let revision = is_news.then(|| self.revise(&mut memory, content));
        self.shelf(memory.scope).commit(revision.as_slice())?;
        Ok(memory)
    }

    /// Retires memories, restorably. One that is retired already stays as it is.
    pub fn forget(&self, memories: &mut [Memory], writer: Writer) -> Result<()> {
        memories.iter().try_for_each(|memory| self.check_may_weaken(memory, writer))?;
        for shelf in self.shelves_and_history() {
            let own: Vec<_> = memories.iter().filter(|memory| self.shelf_of(memory).folder == shelf.folder).collect();
            if !own.is_empty() {
                let live = own.into_iter().filter(|memory| memory.is_live());
                shelf.commit(&live.map(|memory| self.retirement(memory, None)).collect::<Vec<_>>())?;
            }
        }
        for memory in memories {
            memory.retired.get_or_insert(Retirement { time: self.now(), replaced_by: None });
        }
        Ok(())
    }

    /// Retires `old` in favour of another memory, which must be live so that what it says is not lost.
    pub fn replace(&self, old: &Memory, by: &Id) -> Result<()> {
        let is_live = self.find(by)?.is_some_and(|successor| successor.is_live());
        if *by == old.id || !is_live {
            return Err(Error::Invalid(format!(
                "only another live memory can replace {}, and {by} is not one",
                old.id
            )));
        }
        self.make_way(old, by)
    }

    /// Retires `old` for a memory that is about to be written. The caller restores `old` if that write fails.
    pub(crate) fn make_way(&self, old: &Memory, by: &Id) -> Result<()> {
        self.shelf_of(old).write(&[self.retirement(old, Some(by))])
    }

    pub fn restore(&self, mut memory: Memory) -> Result<Memory> {
        let parents = std::mem::take(&mut memory.lineage.forgets);
        let header = Header { parents, ..self.project.header(Type::Restore, Some(&memory.id)) };
        let undoing = memory.retired.take().map(|_| header.with(&()));
        self.shelf_of(&memory).commit(undoing.as_slice())?;
        Ok(memory)
    }
}
