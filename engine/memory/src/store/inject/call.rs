//! What a tool call brings up: advice that was waiting for this occasion, notes on its files, and the cure for its error.

use std::collections::BTreeSet;

use sayonce_text::calls::Effects;
use sayonce_text::checks::{Deed, Occasion};

use super::{Audience, Composer, Injection, Offer, rank};
use crate::record::content::Kind;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::Tier;
use crate::shelf::keys::Key;
use crate::store::Store;

/// How many of the newest memories for one occasion or file are weighed.
const MAX_WEIGHED: usize = 40;
const MAX_FILES: usize = 20;

const OCCASION: &str = "From earlier sessions, about what you are doing now:";
const FILE: &str = "Noted earlier about this file:";
const ERROR: &str = "This error was cured before:";

/// What is stored for a call. Most calls have nothing, and then cost no look at the session.
#[derive(Default)]
pub struct Call {
    deeds: Vec<Deed>,
    offers: Vec<Offer>,
}

impl Call {
    pub fn is_empty(&self) -> bool {
        self.deeds.is_empty() && self.offers.is_empty()
    }

    fn offer(&mut self, heading: &'static str, memories: impl IntoIterator<Item = Memory>) {
        for memory in memories {
            if self.offers.iter().all(|known| known.memory.id != memory.id) {
                self.offers.push(Offer { heading, memory, found: None });
            }
        }
    }
}

impl Store {
    /// The advice for those of `deeds` that have not had their say in this context, and the marks that they now have.
    /// Otherwise every test run would bring three more lines.
    pub(super) fn waiting_for(&self, deeds: &[Deed], audience: &Audience) -> Result<(Vec<Memory>, Vec<Id>)> {
        let mut memories = Vec::new();
        let mut spent = Vec::new();
        for deed in deeds {
            let mark = Id::derived(&[&deed.key()]);
            if audience.seen.contains(&mark) {
                continue;
            }
            let waiting = self.newest(&Key::Occasion(deed.key()), MAX_WEIGHED)?;
            if !waiting.is_empty() {
                memories.extend(waiting.into_iter().filter(|memory| !audience.seen.contains(&memory.id)));
                spent.push(mark);
            }
        }
        rank(&mut memories, &BTreeSet::new());
        Ok((memories, spent))
    }

    /// The advice that names what a call does.
    pub fn occasioned_by(&self, effects: &[Effects]) -> Result<Call> {
        let mut call = Call::default();
        for effects in effects {
            for deed in Deed::done_by(effects) {
                if !call.deeds.contains(&deed) && self.count(&Key::Occasion(deed.key()))? > 0 {
                    call.deeds.push(deed);
                }
            }
            let mut named = Vec::new();
            for key in effects.keys_without_words() {
                named.extend(self.newest(&Key::Occasion(key), MAX_WEIGHED)?);
            }
            named.retain(|memory| Occasion::all_in(&memory.text, &memory.paths).iter().any(|it| it.is_met_by(effects)));
            rank(&mut named, &BTreeSet::new());
            call.offer(OCCASION, named);
        }
        Ok(call)
    }

    /// Adds what somebody has noted about files that the agent has just read or changed.
    pub fn add_notes_on(&self, files: &[String], call: &mut Call) -> Result<()> {
        for file in files.iter().take(MAX_FILES) {
            let notes = self.newest(&Key::NoteOn(file), MAX_WEIGHED)?;
            call.offer(FILE, notes);
        }
        Ok(())
    }

    /// One cure for the error: in somebody's words if there is one, or else as it was observed.
    pub fn cure_for(&self, signature: &str) -> Result<Call> {
        let mut cures = self.newest(&Key::Fix(signature), MAX_WEIGHED)?;
        cures.retain(|cure| cure.tier() == Tier::Advice && !cure.is_expired(self.now()));
        let mut call = Call::default();
        call.offer(ERROR, cures.into_iter().min_by_key(|cure| cure.kind == Kind::Fix && cure.is_only_learned()));
        Ok(call)
    }

    pub fn context_for_call(&self, mut call: Call, audience: &Audience) -> Result<Injection> {
        let (waiting, spent) = self.waiting_for(&call.deeds, audience)?;
        call.offer(OCCASION, waiting);
        let injection = Composer::new(self, audience, audience.budget.prompt_bytes).share(call.offers)?;
        Ok(Injection { spent, ..injection })
    }
}
