//! Runs the learner over sessions that are long over.
//!
//! Invariant: words that the store has heard before, live or in an earlier replay, are neither counted as said again
//! nor brought back after the user dropped them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use sayonce_text::prompts::Utterance;

use super::chronicle::Source;
use super::habits::{Habits, RepeatedRequest, ReturningFailure};
use super::hearing::own_words;
use super::{Capture, Learned, Learner};
use crate::record::content::Scope;
use crate::record::error::Result;
use crate::session::event::{Event, Happening, Step};
use crate::session::recurrence::Recurrences;
use crate::shelf::keys::Key;
use crate::store::Store;
use crate::store::history::SAME_MOMENT_MS;

pub struct Replay<'a> {
    store: &'a Store,
    capture: Capture,
    retired: BTreeSet<String>,
    habits: RefCell<Habits>,
}

impl Learner {
    /// Follows an event whose words have been judged before.
    pub fn observe_again(&mut self, event: &Event) {
        let said = self.harvest.said.len();
        self.observe(event);
        self.harvest.said.truncate(said);
    }
}

impl<'a> Replay<'a> {
    pub fn new(store: &'a Store, capture: Capture) -> Result<Self> {
        Ok(Self { store, capture, retired: store.retired_sayings(Scope::Project)?, habits: RefCell::default() })
    }

    /// Follows an event that the store has not heard before, and notes what later sessions may repeat of it.
    pub fn observe(&self, learner: &mut Learner, mut event: Event) -> Result<()> {
        match &mut event.what {
            Happening::Prompt { text } if self.capture.corrections => {
                let mut recurrences = Recurrences::read(self.store, &learner.session)?;
                *text = own_words(self.store, &mut recurrences, text)?;
                recurrences.meet_requests(Utterance::read(text).requests());
                self.habits.borrow_mut().note_prompt(text, &learner.session, event.at);
                recurrences.save()?;
            }
            Happening::Did(Step { failure: Some(failure), .. }) if !failure.signature.is_empty() => {
                let mut recurrences = Recurrences::read(self.store, &learner.session)?;
                recurrences.meet_failure(&failure.signature);
                self.habits.borrow_mut().note_failure(failure, &learner.session);
                recurrences.save()?;
            }
            _ => {}
        }
        learner.observe(&event);
        Ok(())
    }

    /// Stores for `review` what the replayed sessions kept asking for. Each comes with whether its memory is new.
    pub fn save_repeated(&self) -> Result<Vec<(RepeatedRequest, bool)>> {
        self.habits.borrow().keep_requests(self.store, &self.retired)
    }

    pub fn returning_failures(&self) -> Result<Vec<ReturningFailure>> {
        self.habits.borrow().returning_failures(self.store)
    }

    /// Stores the turns that `learner` has seen end since the last call, and returns how many are new.
    pub fn save_turns(&self, learner: &mut Learner) -> Result<usize> {
        learner.chronicle.save(self.store, self.capture, &learner.session, Source::Transcript)
    }

    /// Stores what `learner` has learned since the last call.
    pub fn save(&self, learner: &mut Learner) -> Result<Vec<Learned>> {
        let mut learned = Vec::new();
        let mut sayings = std::mem::take(&mut learner.harvest.said);
        if !self.capture.corrections {
            sayings.clear();
        }
        for said in sayings {
            let key = Key::Same(&said.0);
            let is_new = match self.store.newest(&key, 1)?.first() {
                Some(same) => said.0.time.0 > same.time.0 + SAME_MOMENT_MS,
                None => !self.retired.contains(&key.text()),
            };
            if is_new && let Some(catch) = said.keep(self.store, &learner.session)? {
                learned.push(Learned { kind: catch.memory.kind, id: catch.memory.id, is_new: catch.is_new });
            }
        }
        learned.extend(learner.save(self.store, self.capture, &[])?);
        Ok(learned)
    }
}
