//! The start and the end of a turn.

use sayonce_memory::record::usage::Via;
use sayonce_memory::session::event::Happening;
use sayonce_memory::session::learn::{Closing, Heard};
use sayonce_memory::store::recall::MAX_QUERY_BYTES;
use sayonce_memory::store::stops;
use sayonce_text::prompts;

use super::Hook;
use crate::agents::dialect::{Answer, Moment};
use crate::context::config::keys;
use crate::features::summary;
use crate::features::sync::automatic::{self, Occasion};
use crate::ops::upkeep;
use crate::system::faults;

impl Hook<'_> {
    fn venue(&self) -> Happening {
        Happening::venue(&self.app.store, self.client.name, self.payload.session())
    }

    pub fn prompt(&self) -> Answer {
        let Some(prompt) = (self.dialect.prompt)(self.payload) else { return Answer::default() };
        if prompt.len() > MAX_QUERY_BYTES {
            let cause = format!("a prompt of {} bytes is past the limit of {MAX_QUERY_BYTES}", prompt.len());
            faults::note_quietly(&self.app.home, self.payload.event(), &cause);
            return Answer::default();
        }
        if self.payload.is_from_machine() {
            return Answer::default();
        }
        let store = &self.app.store;
        if prompts::is_bare_command(prompt.trim()) {
            self.attempt(self.session.note([Happening::Invoked]));
        }
        let Some(typed) = prompts::typed_text(prompt) else { return Answer::default() };
        let capture = self.app.config.capture();
        crate::features::team::notice_changes(self.app);
        self.attempt(stops::close_all(store));
        let hearing = if capture.corrections { self.attempt(self.session.hear(&typed)) } else { None };
        let (words, heard) = hearing.unwrap_or_else(|| (typed.into_owned(), Heard::default()));
        let catch = self.attempt(self.session.follow_up(&heard)).flatten();
        let restored = self.restored();
        let injection = self.attempt(store.context_for_prompt(&words, &self.audience()));
        // Without capture the guard still needs to know that the user has spoken.
        let said = Happening::prompt(if capture.is_on() { &words } else { "" });
        let context = self.deliver(injection, Via::Prompt, [said, self.venue()].into_iter().chain(catch).collect());
        let mut answer = Answer { context: restored, notices: Vec::from_iter(heard.notice()), ..Answer::default() };
        answer.add_context(context);
        let postponed = self.session.take_postponed_ask();
        self.ask(heard.ask.or(postponed), &mut answer);
        answer
    }

    pub fn remark(&self) -> Answer {
        if self.app.config.capture().is_on() {
            self.attempt(self.session.note(self.payload.text(&["text"]).map(Happening::remark)));
        }
        Answer::default()
    }

    pub fn stop(&self, moment: Moment) -> Answer {
        let capture = self.app.config.capture();
        let mut answer = Answer::default();
        if let Some(ask) = self.hear_rejections(&mut answer) {
            self.attempt(self.session.postpone_ask(&ask));
        }
        if moment == Moment::Stop && capture.is_on() {
            if self.app.config.flag(&keys::GUARD) && !self.payload.is_prolonged() {
                answer.reminder = self.attempt(self.session.reminder()).flatten();
            }
            let reply = (self.dialect.reply)(self.app.host(), self.payload).or_else(|| self.session.last_remark());
            self.attempt(self.session.note([self.venue(), Happening::reply(&reply.unwrap_or_default())]));
        }
        self.attempt(self.session.settle(Closing::Final, capture, self.reading_deadline()));
        self.attempt(summary::queue::add(self.app, &self.session, moment == Moment::SessionEnd));
        if moment == Moment::SessionEnd {
            self.attempt(summary::queue::start_if_due(self.app));
            self.attempt(automatic::start_if_due(self.app, Occasion::Session));
            return Answer::default();
        }
        answer.notices.extend(self.attempt(self.session.take_notices()).unwrap_or_default());
        for shelf in self.app.store.shelves_and_history() {
            self.attempt(shelf.upkeep_if_due());
        }
        self.attempt(upkeep::trim_history_if_due(self.app));
        self.attempt(upkeep::catch_up(self.app));
        self.attempt(automatic::start_if_due(self.app, Occasion::Turn));
        answer
    }
}
