//! Tells a check what it asks about a live session. Nothing is read until it asks.

use std::cell::OnceCell;

use sayonce_text::checks::{Trail, Witness};

use super::Session;
use super::event::{Event, Happening};
use crate::store::workspace::FileState;

impl Event {
    /// Adds what a check may know of this event.
    pub fn extend(&self, trail: &mut Trail) {
        match &self.what {
            Happening::Venue(venue) => trail.branch.clone_from(&venue.branch),
            // With capture off a prompt is noted without its words.
            Happening::Prompt { text } if text.is_empty() => trail.prompted(None),
            Happening::Prompt { text } => trail.prompted(Some(text)),
            Happening::Invoked => trail.prompted(None),
            Happening::Feedback { text, .. } => trail.heard(text),
            Happening::Reply { text, .. } => trail.replied(text),
            Happening::Did(step) | Happening::Looked(step) => trail.did(&step.effects(), step.failure.is_some()),
            _ => {}
        }
    }
}

pub(super) struct Live<'a> {
    session: &'a Session<'a>,
    /// With capture off the journal has no words and no calls, so it proves nothing.
    is_recorded: bool,
    branch: OnceCell<Option<String>>,
    trail: OnceCell<Trail>,
}

impl<'a> Live<'a> {
    pub fn new(session: &'a Session<'a>, is_recorded: bool) -> Self {
        Self { session, is_recorded, branch: OnceCell::new(), trail: OnceCell::new() }
    }
}

impl Witness for Live<'_> {
    fn branch(&self) -> Option<&str> {
        self.branch.get_or_init(|| self.session.store.workspace.as_ref()?.branch()).as_deref()
    }

    fn lacks(&self, path: &str) -> bool {
        self.session.store.workspace.as_ref().is_some_and(|it| matches!(it.file(path), FileState::Missing))
    }

    fn trail(&self) -> &Trail {
        self.trail.get_or_init(|| {
            let mut trail = Trail::default();
            if self.is_recorded {
                self.session.recent_events().unwrap_or_default().iter().for_each(|event| event.extend(&mut trail));
            }
            trail
        })
    }
}
