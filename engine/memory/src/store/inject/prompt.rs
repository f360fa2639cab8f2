//! What a prompt brings up.

use sayonce_search::Purpose;
use sayonce_text::checks::Deed;
use sayonce_text::{output, prompts};

use super::pointers::Pointer;
use super::{Audience, Composer, Injection, Offer};
use crate::record::content::Kind;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::store::Store;
use crate::store::history::recent::Recent;
use crate::store::recall::{Found, Search};

/// How many of the best matches are weighed for a prompt, beyond those that can be shown.
const SPARE_CANDIDATES: usize = 3;
/// An episode has many words, so it matches by chance more easily than advice does.
const POINTER_MARGIN: f32 = 1.25;

const ADVICE: &str = "From earlier sessions, possibly relevant. Apply corrections; verify old facts.";
const HISTORY: &str = "Earlier work, for background; get_memory opens it:";

fn offer(mut found: Found, prompt: &str) -> Offer {
    let memory = found.memory.clone();
    if memory.kind == Kind::Episode && memory.is_only_learned() {
        found.needed *= POINTER_MARGIN;
    }
    // A fix's occasion is its error, not the words of its command.
    if memory.kind == Kind::Fix && memory.is_only_learned() {
        let pasted = output::error_signature(prompt).map(|it| it.key);
        if pasted != memory.signature {
            found.evidence = 0.0;
        }
    }
    let heading = if memory.kind == Kind::Episode { HISTORY } else { ADVICE };
    Offer { heading, memory, found: Some(found) }
}

impl Store {
    /// Where there is history, its pointers take the place of automatic episodes. Returns the sessions pointed to.
    fn point_to_history(&self, typed: &str, audience: &Audience, offers: &mut Vec<Offer>) -> Result<Vec<Id>> {
        let recent = Recent::read(self)?;
        if recent.is_empty() {
            return Ok(Vec::new());
        }
        offers.retain(|it| !(it.memory.kind == Kind::Episode && it.memory.is_only_learned()));
        let mut sessions = Vec::new();
        for Pointer { session, turn } in self.pointers(&recent, typed, audience)? {
            sessions.push(session);
            offers.push(Offer { heading: HISTORY, memory: turn, found: None });
        }
        Ok(sessions)
    }

    /// The memories that bear on what the user typed, or on the commit or the like that it asks for. Chatter gets none.
    pub fn context_for_prompt(&self, typed: &str, audience: &Audience) -> Result<Injection> {
        if prompts::is_chatter(typed) {
            return Ok(Injection::default());
        }
        let limit = audience.budget.prompt_memories + SPARE_CANDIDATES;
        let results = self.recall(Search { purpose: Purpose::Inject, ..Search::new(typed, limit) })?;
        let mut offers: Vec<_> = results.into_iter().map(|found| offer(found, typed)).collect();
        let (waiting, mut spent) = self.waiting_for(&Deed::asked_for_in(typed), audience)?;
        for memory in waiting {
            let is_matched = |it: &Offer| it.found.as_ref().is_some_and(|found| found.evidence >= found.needed);
            offers.retain(|it| it.memory.id != memory.id || is_matched(it));
            if offers.iter().all(|it| it.memory.id != memory.id) {
                offers.push(Offer { heading: ADVICE, memory, found: None });
            }
        }
        if audience.can_open_history {
            spent.extend(self.point_to_history(typed, audience, &mut offers)?);
        }
        let injection = Composer::new(self, audience, audience.budget.prompt_bytes).share(offers)?;
        Ok(Injection { spent, ..injection })
    }
}
