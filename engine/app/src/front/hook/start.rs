//! The start of a session or a subagent.

use sayonce_memory::record::usage::Via;
use sayonce_memory::session::learn::Closing;
use sayonce_memory::session::{self, Session};
use sayonce_memory::store::inject::{Audience, Start};
use sayonce_text::words::one_line;

use super::Hook;
use crate::agents::dialect::Answer;
use crate::agents::transcript::Bookmark;
use crate::context::config::keys;
use crate::features::sync::automatic::{self, Occasion};
use crate::features::{import, summary, team};
use crate::ops::{disclosure, upkeep};
use crate::system::faults;

/// Sessions that were killed before Stop are taken up a few at a time.
const MAX_UNSETTLED: usize = 8;

impl Hook<'_> {
    pub fn session_start(&self) -> Answer {
        let store = &self.app.store;
        let capture = self.app.config.capture();
        let source = self.payload.text(&["source"]).unwrap_or_default();
        // A resumed session still holds what it was shown.
        if source != "resume" {
            self.attempt(self.session.forget_seen());
        }
        if source == "fork" {
            self.save_bookmark(&Bookmark { offset: 0, since: store.now() });
        }
        let awaiting_trust = self.attempt(team::at_session_start(self.app)).flatten();
        self.attempt(import::follow_files(self.app));
        let deadline = self.reading_deadline();
        let injection = if source == "compact" {
            self.after_compaction()
        } else {
            let unsettled = self.attempt(Session::unsettled(store)).unwrap_or_default();
            if capture.is_on() {
                for session in unsettled.iter().take(MAX_UNSETTLED) {
                    self.attempt(session.settle(Closing::Provisional, capture, deadline));
                }
            }
            let session = (source == "resume").then_some(&self.session.key);
            self.attempt(store.context_for_start(&Start::Session, &Audience { session, ..self.audience() }))
        };
        let context = self.deliver(injection, Via::Start, Vec::new());
        if !matches!(source, "resume" | "compact") && self.app.config.flag(&keys::ASK) {
            self.attempt(self.session.plan_ask_for_check());
        }
        self.attempt(session::prune(store));
        self.attempt(upkeep::catch_up(self.app));
        self.attempt(summary::queue::start_if_due(self.app));
        let warning = self.warning();
        let mut notices = Vec::new();
        if source != "compact" {
            notices.extend(warning);
        }
        notices.extend(awaiting_trust);
        if source != "compact" && self.dialect.notice_field.is_some() {
            notices.extend(self.attempt(disclosure::take_untold(self.app)).flatten());
            notices.extend(automatic::take_notice(self.app));
        }
        if source != "compact" {
            self.attempt(automatic::start_if_due(self.app, Occasion::Session));
        }
        Answer { context, notices, ..Answer::default() }
    }

    pub fn subagent_start(&self) -> Answer {
        let audience = Audience { seen: Default::default(), session: None, ..self.audience() };
        let injection = self.attempt(self.app.store.context_for_start(&Start::Subagent, &audience));
        // The parent's journal already follows these rules, and the subagent's calls are noted there.
        if let Some(injection) = &injection
            && self.payload.has("agent_id")
        {
            self.attempt(self.session.mark_seen(injection.shown().map(|(memory, _)| &memory.id)));
        }
        Answer { context: injection.and_then(|injection| injection.text), ..Answer::default() }
    }

    /// One line, if memory is failing now or has failed since the last session began.
    fn warning(&self) -> Option<String> {
        let earlier = faults::take_untold(&self.app.home).map(|fault| fault.cause);
        let config = &self.app.config;
        let misspelt =
            config.doubtful.as_ref().map(|name| format!("{name} is no setting, and may mean to turn capture off"));
        let cause = config.fault.clone().or(misspelt).or_else(|| self.fault.borrow().clone()).or(earlier)?;
        Some(format!("sayonce has been failing to remember: {}. `sayonce doctor` says more.", one_line(&cause)))
    }
}
