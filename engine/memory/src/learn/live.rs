//! Runs the learner over a live session's journal.

use serde::{Deserialize, Serialize};

use super::verdicts::Verdicts;
use super::{Capture, Learner};
use crate::error::Result;
use crate::id::Id;
use crate::session::Session;
use crate::session::event::{Event, Happening};
use crate::storage::Durability;

/// Why a session's journal is being read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    /// A turn or the session has ended.
    Final,
    /// The turn may go on, or its client may be dead. Its work is stored now, and grows if more follows.
    Provisional,
}

#[derive(Serialize, Deserialize)]
struct Progress {
    /// How much of the journal the learner has seen.
    offset: u64,
    learner: Learner,
    verdicts: Verdicts,
}

impl Session<'_> {
    /// The saved progress, brought up to the journal's end, and the events that this took.
    fn catch_up(&self) -> Result<(Progress, Vec<Event>)> {
        let saved = self.store.storage().read(&self.path("state")).ok().and_then(|it| serde_json::from_slice(&it).ok());
        let fresh = || Progress { offset: 0, learner: Learner::new(self.key.clone()), verdicts: Verdicts::default() };
        let mut progress: Progress = saved.unwrap_or_else(fresh);
        // A journal shorter than the offset was pruned and begun again.
        let (events, end) = self.events_from(|size| if size < progress.offset { 0 } else { progress.offset })?;
        // What the user said was kept as they said it.
        events.iter().for_each(|event| progress.learner.observe_again(event));
        progress.offset = end;
        Ok((progress, events))
    }

    /// The learner as of now. What it has harvested since the last turn's end is not stored yet.
    pub(super) fn learner(&self) -> Result<Learner> {
        Ok(self.catch_up()?.0.learner)
    }

    /// Stores what the journal teaches and, when the turn is over, the verdicts on what was shown. Returns the episode
    /// that the session is growing.
    pub fn settle(&self, closing: Closing, capture: Capture) -> Result<Option<Id>> {
        self.mark_settled()?;
        let (mut progress, events) = self.catch_up()?;
        progress.learner.close_turn();
        if events.is_empty() {
            return Ok(progress.learner.episode().cloned());
        }
        let shown = match closing {
            Closing::Final => progress.verdicts.update(self.store, &self.key, &events)?,
            Closing::Provisional => Vec::new(),
        };
        let notes = progress.learner.save(self.store, capture, &shown)?;
        if closing == Closing::Final {
            let state = serde_json::to_vec(&progress).unwrap_or_default();
            self.store.storage().publish(&self.path("state"), &state, Durability::Disposable)?;
        }
        self.note(notes.into_iter().map(|note| Happening::Learned { memory: note.id }))?;
        Ok(progress.learner.episode().cloned())
    }
}
