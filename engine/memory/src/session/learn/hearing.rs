//! Notices, as it happens, what may be worth keeping: in a prompt, in a rejection, and in the cure of a failure.

use sayonce_text::prompts::{Setting, Utterance};
use sayonce_text::redact;
use sayonce_text::words::one_line;

use super::correction::{Catch, Said, without_quoted_memories};
use super::notice::notice;
use crate::record::content::Origin;
use crate::record::error::Result;
use crate::session::Session;
use crate::session::ask::{Ask, Cause};
use crate::session::event::Happening;
use crate::session::recurrence::Recurrences;
use crate::shelf::keys::Key;
use crate::storage::Durability;
use crate::store::{Store, Writer};

/// A request that keeps coming and that no agent has saved is a routine task. After this many sessions it is asked
/// about ever more rarely.
const ASKED_EVERY_TIME_UNTIL: usize = 4;
/// Boilerplate was caught, if at all, within the last few sessions.
const RECENT_CATCHES: usize = 50;

#[derive(Default)]
pub struct Heard {
    pub catch: Option<Catch>,
    pub ask: Option<Ask>,
}

impl Heard {
    /// One line for the user, if the words will reach later sessions as they are.
    pub fn notice(&self) -> Option<String> {
        let catch = self.catch.as_ref()?;
        catch.is_promoted.then(|| notice(&catch.memory))
    }
}

fn is_worth_asking_again(earlier_sessions: usize) -> bool {
    (1..=ASKED_EVERY_TIME_UNTIL).contains(&earlier_sessions) || earlier_sessions.is_power_of_two()
}

/// What the person typed, apart from boilerplate. What was caught from that before it was recognised is retired.
pub(super) fn own_words(store: &Store, recurrences: &mut Recurrences, typed: &str) -> Result<String> {
    let (boilerplate, own) = recurrences.without_boilerplate(typed);
    if !boilerplate.is_empty() {
        let boilerplate = one_line(&boilerplate);
        let mut mistaken = store.newest(&Key::Undecided, RECENT_CATCHES)?;
        mistaken.retain(|it| {
            let is_from_it = one_line(&it.text).split(". ").all(|sentence| boilerplate.contains(sentence));
            it.is_only_learned() && is_from_it
        });
        store.forget(&mut mistaken, Writer::User)?;
    }
    Ok(own)
}

fn ask_about(cause: Cause, words: &Utterance, earlier_sessions: usize, catch: Option<&Catch>) -> Ask {
    let repeats = catch.map_or(0, |catch| catch.memory.repeats);
    let caught = catch.map(|catch| catch.memory.id.clone());
    Ask { cause, words: words.quote(), earlier: repeats.max(earlier_sessions as u32), caught }
}

impl Session<'_> {
    /// Listens to what the user has just typed, and returns their own words in it. Call it before those are journalled.
    pub fn hear(&self, typed: &str) -> Result<(String, Heard)> {
        let mut recurrences = Recurrences::read(self.store, &self.key)?;
        let own = own_words(self.store, &mut recurrences, &redact::screen(typed))?;
        let unquoted = without_quoted_memories(&own);
        let words = Utterance::read(&unquoted);
        let earlier_sessions = recurrences.meet_requests(words.requests());
        recurrences.save()?;

        let mut catch = None;
        let mut is_correction = false;
        // Most prompts are no correction, whatever came before them, and need no look at the journal.
        if words.correction(Setting::AfterWork).is_some() {
            let learner = self.learner()?;
            if let Some(caught) = words.correction(learner.setting) {
                is_correction = true;
                catch = Said::prompt(&caught, learner.task.as_deref(), self.store.now()).keep(self.store, &self.key)?;
            }
        }
        let is_worth_asking = is_correction || words.may_last() || is_worth_asking_again(earlier_sessions);
        let ask = is_worth_asking.then(|| ask_about(Cause::Prompt, &words, earlier_sessions, catch.as_ref()));
        Ok((own, Heard { catch, ask }))
    }

    /// Listens to what the user typed when they rejected `call`. Both have been scrubbed.
    pub fn hear_rejection(&self, text: &str, call: &str) -> Result<Heard> {
        let words = Utterance::read(text);
        let mut recurrences = Recurrences::read(self.store, &self.key)?;
        let earlier_sessions = recurrences.meet_requests(words.requests());
        recurrences.save()?;
        let said = Said::feedback(text, call, self.learner()?.task.as_deref(), self.store.now());
        let catch = said.keep(self.store, &self.key)?;
        let is_worth_asking = words.may_last() || words.instructs() || is_worth_asking_again(earlier_sessions);
        if catch.is_none() || !is_worth_asking {
            return Ok(Heard { catch, ask: None });
        }
        let ask = ask_about(Cause::Rejection, &words, earlier_sessions, catch.as_ref());
        Ok(Heard { catch, ask: Some(ask) })
    }

    /// Notes a failure. If earlier sessions met it too and nobody has put its cure into words, that is watched for.
    pub fn meet_failure(&self, signature: &str) -> Result<()> {
        let mut recurrences = Recurrences::read(self.store, &self.key)?;
        let earlier_sessions = recurrences.meet_failure(signature);
        recurrences.save()?;
        if !is_worth_asking_again(earlier_sessions) {
            return Ok(());
        }
        if self.store.newest(&Key::Fix(signature), 4)?.iter().all(|cure| cure.origin == Origin::Observed) {
            let watched = serde_json::to_vec(&(signature, earlier_sessions)).unwrap_or_default();
            self.store.storage().publish(&self.path("watch"), &watched, Durability::Disposable)?;
        }
        Ok(())
    }

    /// The ask for the failure that is being watched, once the journal shows it cured.
    pub fn ask_about_cure(&self) -> Result<Option<Ask>> {
        let Ok(watched) = self.store.storage().read(&self.path("watch")) else { return Ok(None) };
        let (signature, earlier): (String, u32) = serde_json::from_slice(&watched).unwrap_or_default();
        let learner = self.learner()?;
        let cure = learner.harvest.cures.iter().rfind(|cure| cure.signature() == signature);
        if cure.is_none() && learner.failing.iter().any(|it| it.signature() == signature) {
            return Ok(None);
        }
        self.store.storage().remove(&self.path("watch"))?;
        Ok(cure.map(|cure| Ask { cause: Cause::Cure { signature }, words: cure.text(), earlier, caught: None }))
    }

    /// Does what follows from a catch, and returns what the journal must say of it.
    pub fn follow_up(&self, heard: &Heard) -> Result<Option<Happening>> {
        let Some(catch) = &heard.catch else { return Ok(None) };
        // The agent has those words from the user already.
        if catch.is_new || catch.memory.is_unreviewed() {
            self.mark_seen([&catch.memory.id])?;
        }
        Ok(Some(catch.happening()))
    }
}
