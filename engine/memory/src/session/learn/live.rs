//! Runs the learner over a live session's journal.
//!
//! Invariant: no journal stops learning for good. A long one is taken a part at a time. If a process dies over it,
//! the next goes event by event, and the one after that leaves out the event that was the cause, with its turn so far.

use serde::{Deserialize, Serialize};

use super::chronicle::Source;
use super::outcomes::Outcomes;
use super::{Capture, Learner};
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::time::Time;
use crate::session::event::{Event, Happening};
use crate::session::unread::Unread;
use crate::session::{RECENT_BYTES, Session};
use crate::storage::Durability;

/// A file that holds the `Stride` while the journal is being read, so only a process that died leaves it behind.
const READING: &str = "reading";

/// Why a session's journal is being read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    /// A turn or the session has ended.
    Final,
    /// The turn may go on, or its client may be dead. Its work is stored now, and grows if more follows.
    Provisional,
}

/// How much is read before progress is saved.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stride {
    AllThereIsTimeFor,
    OneEvent,
}

#[derive(Serialize, Deserialize)]
struct Progress {
    /// How much of the journal the learner has seen.
    offset: u64,
    learner: Learner,
    #[serde(rename = "verdicts")]
    outcomes: Outcomes,
}

impl Session<'_> {
    fn load<T: serde::de::DeserializeOwned>(&self, extension: &str) -> Option<T> {
        serde_json::from_slice(&self.store.storage().read(&self.path(extension)).ok()?).ok()
    }

    fn keep(&self, extension: &str, value: &impl Serialize) -> Result<()> {
        let bytes = serde_json::to_vec(value).unwrap_or_default();
        Ok(self.store.storage().publish(&self.path(extension), &bytes, Durability::Disposable)?)
    }

    fn progress(&self) -> Progress {
        self.load("state").unwrap_or_else(|| {
            let mut learner = Learner::new(self.key.clone());
            learner.chronicle.stored_until = self.blanked_at().unwrap_or_default();
            Progress { offset: 0, learner, outcomes: Outcomes::default() }
        })
    }

    /// When the saved progress, which cannot be read, was last written. A purge blanks it, so the journal is read anew.
    fn blanked_at(&self) -> Option<Time> {
        let path = self.path("state");
        self.store.storage().open(&path).ok()?;
        let (folder, name) = path.rsplit_once('/')?;
        let entries = self.store.storage().list(folder).ok()?;
        entries.iter().find(|entry| entry.name == name).map(|entry| Time(entry.modified))
    }

    /// The learner as of now. What it has harvested since the last turn's end is not stored yet.
    pub(super) fn learner(&self) -> Result<Learner> {
        let Progress { offset, mut learner, .. } = self.progress();
        let Some(unread) = self.unread(offset)? else { return Ok(learner) };
        let mut recent = unread.last(RECENT_BYTES);
        while let Some(event) = recent.next_event()? {
            learner.observe_again(&event);
        }
        Ok(learner)
    }

    /// Stores what the journal teaches and, when the turn is over, the outcomes on what was shown. What is unread at
    /// `deadline` waits for the next call. Returns the episode that the session is growing.
    pub fn settle(&self, closing: Closing, capture: Capture, deadline: Time) -> Result<Option<Id>> {
        self.mark_settled()?;
        let mut progress = self.progress();
        match self.unread(progress.offset)? {
            Some(unread) if !unread.is_empty() => {
                let outcome = self.work_through(unread, &mut progress, closing, capture, deadline);
                self.store.storage().remove(&self.path(READING))?;
                outcome?;
            }
            _ => progress.learner.close_turn(),
        }
        Ok(progress.learner.episode().cloned())
    }

    fn work_through(
        &self,
        mut unread: Unread,
        progress: &mut Progress,
        closing: Closing,
        capture: Capture,
        deadline: Time,
    ) -> Result<()> {
        let stride = self.choose_stride(&mut unread, progress)?;
        self.keep(READING, &stride)?;
        loop {
            let mut events = Vec::new();
            while let Some(event) = unread.next_event()? {
                // What the user said was kept as they said it.
                progress.learner.observe_again(&event);
                events.push(event);
                if stride == Stride::OneEvent || self.store.now() >= deadline {
                    break;
                }
            }
            progress.offset = unread.offset;
            if unread.is_empty() {
                progress.learner.close_turn();
                return self.harvest(progress, &events, closing, capture);
            }
            // More follows these events, so they need not be read again.
            self.harvest(progress, &events, Closing::Final, capture)?;
            if self.store.now() >= deadline {
                return self.mark_unsettled();
            }
        }
    }

    fn choose_stride(&self, unread: &mut Unread, progress: &mut Progress) -> Result<Stride> {
        match self.load(READING) {
            None => Ok(Stride::AllThereIsTimeFor),
            Some(Stride::AllThereIsTimeFor) => Ok(Stride::OneEvent),
            Some(Stride::OneEvent) => {
                unread.next_event()?;
                // The cause may be earlier in the turn, and take effect only at its end.
                progress.learner.turn = Default::default();
                progress.offset = unread.offset;
                self.keep("state", progress)?;
                Ok(Stride::AllThereIsTimeFor)
            }
        }
    }

    /// Stores what the learner has made of `events`.
    fn harvest(&self, progress: &mut Progress, events: &[Event], closing: Closing, capture: Capture) -> Result<()> {
        let shown = match closing {
            Closing::Final => progress.outcomes.update(self.store, &self.key, events)?,
            Closing::Provisional => Vec::new(),
        };
        let notes = progress.learner.save(self.store, capture, &shown)?;
        progress.learner.chronicle.save(self.store, capture, &self.key, Source::Hooks)?;
        if closing == Closing::Final {
            self.keep("state", progress)?;
        }
        self.note(notes.into_iter().map(|note| Happening::Learned { memory: note.id }))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::rc::Rc;

    use sayonce_text::calls::{Action, Effects, Place};

    use super::*;
    use crate::session::event::Ending;
    use crate::shelf::Pace;
    use crate::shelf::keys::Key;
    use crate::store::Store;
    use crate::store::workspace::{FileState, Workspace};
    use crate::{InMemoryStorage, Kind};

    const FILES: [&str; 3] = ["cart.py", "fatal.py", "tax.py"];
    const NEVER: Time = Time(i64::MAX);

    /// Its clock moves on whenever it is read.
    fn store() -> Store {
        let clock = Cell::new(1_800_000_000_000);
        let storage = InMemoryStorage::new(1, move || clock.replace(clock.get() + 1));
        Store::open(Rc::new(storage), "/home", &Id::derived(&["shop"]), Pace::Patient)
    }

    fn with_turns(store: &Store) -> Session<'_> {
        let session = Session::new(store, "one", None);
        let place = Place { root: "/shop", cwd: "/shop" };
        for file in FILES {
            let edit = Action::Edit { path: file.into(), added: "x = 1".into(), removed: String::new() };
            let did = Happening::did(&edit, &Effects::of(&edit, &place), &place, Ending::Passed).unwrap();
            session.note([Happening::prompt(&format!("Rewrite {file}")), did, Happening::reply("Done.")]).unwrap();
        }
        session
    }

    fn texts(store: &Store, kind: Kind) -> Vec<String> {
        let mut texts: Vec<_> = store.all(&Key::Kind(kind)).unwrap().iter().map(|it| it.text.clone()).collect();
        texts.sort();
        texts
    }

    #[test]
    fn a_journal_read_in_parts_teaches_the_same() {
        let whole = store();
        with_turns(&whole).settle(Closing::Final, Capture::ALL, NEVER).unwrap();
        assert_eq!(texts(&whole, Kind::File).len(), FILES.len());
        for closing in [Closing::Final, Closing::Provisional] {
            for time_given in 0..8 {
                let parts = store();
                let session = with_turns(&parts);
                session.mark_unsettled().unwrap();
                let mut calls = 0;
                while !Session::unsettled(&parts).unwrap().is_empty() {
                    session.settle(closing, Capture::ALL, Time(parts.now().0 + time_given)).unwrap();
                    calls += 1;
                    assert!(calls < 30, "there is no progress");
                }
                assert!(calls > 1, "the deadline was not kept");
                for kind in [Kind::File, Kind::Episode] {
                    assert_eq!(texts(&parts, kind), texts(&whole, kind));
                }
            }
        }
    }

    /// Ends the process that learns of one file.
    struct Fatal;

    impl Workspace for Fatal {
        fn file(&self, path: &str) -> FileState {
            assert_ne!(path, "fatal.py");
            FileState::Unread
        }

        fn branch(&self) -> Option<String> {
            None
        }

        fn worktree(&self) -> Option<String> {
            None
        }
    }

    #[test]
    fn learning_gets_past_events_that_end_the_process() {
        let mut store = store();
        store.workspace = Some(Rc::new(Fatal));
        let session = with_turns(&store);
        let dies = || catch_unwind(AssertUnwindSafe(|| session.settle(Closing::Final, Capture::ALL, NEVER))).is_err();
        assert!(dies());
        assert!((0..2).any(|_| !dies()));
        assert!(texts(&store, Kind::File).iter().any(|text| text.starts_with("tax.py")));
    }
}
