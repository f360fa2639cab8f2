//! Takes what an agent stores, and ties it to the ask that it answers.
//!
//! Invariant: an answer stays the agent's wording. It may take the place of words that were only overheard, and it
//! never changes what the user wrote or confirmed.

use sayonce_text::claims::{self, Likeness};
use sayonce_text::prompts::is_for_every_project;

use super::notice::{News, tell_later};
use crate::record::content::{Content, Guard, Kind, Origin, Scope};
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::Tier;
use crate::session::Session;
use crate::session::ask::{Cause, OpenAsk};
use crate::session::event::Happening;
use crate::store::{Store, Writer, Written};

fn can_answer(content: &Content) -> bool {
    content.verdict.is_none() && !matches!(content.kind, Kind::Goal | Kind::Episode | Kind::File)
}

fn is_about_every_project(open: &OpenAsk, answer: &Content) -> bool {
    !matches!(open.ask.cause, Cause::Cure { .. }) && is_for_every_project(&open.ask.words, answer.kind.is_standing())
}

/// Whether `answer` may take the place of the words that were caught.
fn may_replace(store: &Store, answer: &Content, caught: &Memory) -> bool {
    if !caught.is_live() || !caught.is_unreviewed() || caught.pinned {
        return false;
    }
    if caught.tier() == Tier::Candidate {
        return true;
    }
    claims::is_faithful(&answer.text, &caught.text) && store.check_may_weaken(caught, Writer::Agent).is_ok()
}

/// Keeps what the caught words had achieved.
fn inherit(answer: &mut Content, caught: &Content) {
    answer.repeats = answer.repeats.max(caught.repeats);
    if caught.tier() == Tier::Advice && caught.kind.is_standing() && !answer.kind.is_standing() {
        answer.kind = caught.kind;
    }
    if let Some(check) = caught.effective_check()
        && caught.effective_guard() != Guard::Off
        && answer.effective_check().as_ref() != Some(&check)
    {
        // A check with examples is meant to do more than the words' own.
        let compiled = answer.check.take().filter(|given| answer.examples.are_two_sided() && !given.trim().is_empty());
        answer.check = Some(match compiled {
            Some(given) if given.split("; ").any(|clause| clause == check.to_string()) => given,
            Some(given) => format!("{given}; {check}"),
            None => check.to_string(),
        });
    }
}

impl Store {
    /// Stores what an agent has written. The user is told of it at the end of the turn. Without a scope, it is for
    /// the project, unless the words that it answers were for all of them.
    pub fn remember_for_agent(&self, content: Content, scope: Option<Scope>) -> Result<Written> {
        let content = Content { origin: Origin::Agent, ..content };
        let open = if can_answer(&content) { OpenAsk::closest(self, &content.text)? } else { None };
        let is_general = open.as_ref().is_some_and(|open| is_about_every_project(open, &content));
        let scope = scope.unwrap_or(if is_general { Scope::User } else { Scope::Project });
        let written = match &open {
            Some(open) => self.answer(open, content, scope)?,
            None => self.remember(content, scope)?,
        };
        // The memory stands even where scratch cannot be written.
        if written.is_new {
            tell_later(self, &written.memory.id, News::Saved, open.as_ref().map(|open| &open.session)).ok();
        }
        if let Some(open) = open {
            let id = &written.memory.id;
            let is_repeat = !written.is_new && open.ask.caught.as_ref() != Some(id);
            let mut happenings = vec![open.answered_by(id)];
            if is_repeat {
                happenings.push(Happening::Repeated { memory: id.clone() });
            }
            let session = Session::with_key(self, open.session.clone());
            if session.note(happenings).is_ok() {
                session.mark_seen([id]).ok();
            }
        }
        Ok(written)
    }

    /// Retires a memory at an agent's wish. The user is told if it was not the agent's own.
    pub fn forget_for_agent(&self, memory: Memory) -> Result<Memory> {
        let is_news = memory.is_live() && (memory.quote.is_some() || !memory.is_open_to_agents());
        let mut memories = [memory];
        self.forget(&mut memories, Writer::Agent)?;
        let [memory] = memories;
        if is_news {
            self.tell_user_of(&memory, News::Forgotten);
        }
        Ok(memory)
    }

    /// The memory stands even where scratch cannot be written.
    pub fn tell_user_of(&self, memory: &Memory, news: News) {
        tell_later(self, &memory.id, news, None).ok();
    }

    fn answer(&self, open: &OpenAsk, mut content: Content, scope: Scope) -> Result<Written> {
        if let Cause::Cure { signature } = &open.ask.cause {
            content.signature = Some(signature.clone());
            return self.remember(content, scope);
        }
        content.quote = Some(open.ask.words.clone());
        content.repeats = open.ask.earlier;
        // Nothing is retired for an answer that is then refused.
        let screened = self.admit(content.clone())?;
        let caught = open.ask.caught.as_ref().map(|id| self.find(id)).transpose()?.flatten();
        let caught = caught.filter(|caught| {
            let reaches_as_far = scope == Scope::User || caught.scope == scope;
            reaches_as_far && may_replace(self, &screened, caught)
        });
        if let Some(caught) = &caught {
            inherit(&mut content, caught);
        }

        if let Some((known, likeness)) = self.merge_target(open, &screened, scope, caught.as_ref())? {
            let memory = self.merge(open, known, likeness, &screened)?;
            if let Some(caught) = &caught {
                self.replace(caught, &memory.id)?;
            }
            return Ok(Written {
                memory,
                is_new: false,
                had_private: false,
                is_merged: true,
                contradicted: Vec::new(),
            });
        }
        let id = Id::random(self.storage());
        // First, or an answer in the very same words would be taken for a repeat of it.
        if let Some(caught) = &caught {
            self.make_way(caught, &id)?;
        }
        let written = self.remember_as(id, content, scope);
        if let Some(caught) = caught
            && written.is_err()
        {
            self.restore(self.get(caught.id.as_str())?)?;
        }
        written
    }

    /// The advice that already makes the answer's point. An agent that names what it replaces, or that answers a second
    /// time after being told of the merge, means a memory of its own.
    fn merge_target(
        &self,
        open: &OpenAsk,
        answer: &Content,
        scope: Scope,
        caught: Option<&Memory>,
    ) -> Result<Option<(Memory, Likeness)>> {
        if answer.replaces.is_some() || answer.until.is_some() || answer.check.is_some() || !answer.examples.is_empty()
        {
            return Ok(None);
        }
        let mut alike = self.same_points(answer)?;
        alike.retain(|(known, likeness)| {
            let reaches_as_far = known.scope == scope || known.scope == Scope::User;
            let is_other = caught.is_none_or(|caught| caught.id != known.id) && !open.answers.contains(&known.id);
            let loses_no_check = answer.effective_check().is_none() || known.effective_check().is_some();
            let can_hold_it = *likeness == Likeness::Same || self.may_reword(known, answer);
            known.tier() == Tier::Advice && reaches_as_far && is_other && loses_no_check && can_hold_it
        });
        Ok(alike.into_iter().next())
    }

    fn may_reword(&self, known: &Memory, answer: &Content) -> bool {
        let is_agents = known.origin == Origin::Agent && !known.confirmed;
        let keeps_its_check = known.check.is_some() || known.effective_check() == answer.effective_check();
        is_agents && keeps_its_check && self.check_may_weaken(known, Writer::Agent).is_ok()
    }

    fn merge(&self, open: &OpenAsk, known: Memory, likeness: Likeness, answer: &Content) -> Result<Memory> {
        let is_counted = open.ask.caught.as_ref() == Some(&known.id);
        let is_agents = known.origin == Origin::Agent && !known.confirmed;
        let memory = self.amend(known, |it| {
            it.repeats = it.repeats.saturating_add(u32::from(!is_counted));
            if !is_agents {
                return;
            }
            if likeness == Likeness::Fuller {
                it.text = answer.text.clone();
            }
            if likeness == Likeness::Fuller || it.quote.is_none() {
                it.quote = answer.quote.clone();
                it.time = answer.time;
            }
            if answer.kind.is_standing() && !it.kind.is_standing() {
                it.kind = answer.kind;
            }
        })?;
        if likeness == Likeness::Fuller {
            tell_later(self, &memory.id, News::Saved, Some(&open.session)).ok();
        }
        Ok(memory)
    }
}
