//! Brings the rules back after a compaction, in clients that start no session then.

use sayonce_memory::record::usage::Via;
use sayonce_memory::session::learn::Closing;
use sayonce_memory::store::inject::{Audience, Injection, Start};

use super::Hook;
use crate::agents::dialect::{Answer, Moment};
use crate::agents::transcript::{Bookmark, records_with};

impl Hook<'_> {
    pub fn compaction(&self) -> Answer {
        self.attempt(self.session.mark_compacted());
        Answer::default()
    }

    /// What a context needs once it has been compacted.
    pub(super) fn after_compaction(&self) -> Option<Injection> {
        self.attempt(self.session.forget_seen());
        let settled = self.session.settle(Closing::Provisional, self.app.config.capture(), self.reading_deadline());
        let start = Start::AfterCompaction(self.attempt(settled).flatten());
        self.attempt(self.app.store.context_for_start(&start, &Audience { session: None, ..self.audience() }))
    }

    /// The same as a block, if this is the first chance since a compaction.
    pub(super) fn restored(&self) -> Option<String> {
        let mut events = self.client.hooks.iter().flat_map(|hooks| hooks.events);
        let is_compacted = match self.dialect.compaction_mark {
            Some(mark) => self.transcript_has_gained(mark),
            None => events.any(|event| event.moment == Moment::Compaction) && self.session.take_compacted(),
        };
        if !is_compacted {
            return None;
        }
        self.deliver(self.after_compaction(), Via::Start, Vec::new())
    }

    /// Whether the client has rewritten its messages since the last look, with `mark` in them.
    fn transcript_has_gained(&self, mark: &str) -> bool {
        let host = self.app.host();
        let Some(path) = self.payload.transcript() else { return false };
        let Some(file) = host.metadata(path) else { return false };
        let bookmark = self.bookmark();
        let records = records_with(host, path, bookmark.offset.min(file.size), mark).unwrap_or_default();
        if !records.is_empty() || bookmark.is_worth_moving_to(file.size) {
            self.save_bookmark(&Bookmark { offset: file.size, ..bookmark });
        }
        !records.is_empty()
    }
}
