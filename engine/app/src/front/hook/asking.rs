//! Puts asks to the agent, and finds the rejections that hooks are not told of.

use sayonce_memory::session::ask::Ask;
use sayonce_memory::session::event::Happening;

use super::Hook;
use crate::agents::dialect::Answer;
use crate::agents::machine::Machine;
use crate::agents::setup;
use crate::agents::transcript::Bookmark;
use crate::context::config::keys;
use crate::system::host::Durability;
use crate::system::{home, json};

impl Hook<'_> {
    /// Whether asking is on, and an answer would cost the user no permission prompt.
    fn may_ask(&self) -> bool {
        if !self.app.config.flag(&keys::ASK) {
            return false;
        }
        let host = self.app.host();
        let Ok(user_folder) = home::user_folder(host) else { return true };
        let machine = Machine { host, user_folder: &user_folder, project_root: &self.app.project.checkout.root };
        self.payload.text(&["permission_mode"]) == Some("bypassPermissions")
            || setup::may_remember_unasked(machine, self.client, self.is_plugin)
    }

    pub(super) fn ask(&self, ask: Option<Ask>, answer: &mut Answer) {
        let Some(ask) = ask else { return };
        if !self.may_ask() {
            return;
        }
        let block = ask.block();
        // An answer to an ask that was not noted would have nothing to be tied to.
        if self.attempt(self.session.open_ask(ask).and_then(|asked| self.session.note([asked]))).is_some() {
            answer.add_context(Some(block));
        }
    }

    /// Listens to what the user has typed when rejecting calls, and returns the ask about the latest.
    pub(super) fn hear_rejections(&self, answer: &mut Answer) -> Option<Ask> {
        let mut ask = None;
        for rejection in self.new_rejections() {
            let Happening::Feedback { text, call } = &rejection else { continue };
            let heard = self.attempt(self.session.hear_rejection(text, call)).unwrap_or_default();
            let catch = self.attempt(self.session.follow_up(&heard)).flatten();
            self.attempt(self.session.note([rejection].into_iter().chain(catch)));
            answer.notices.extend(heard.notice());
            ask = heard.ask.or(ask);
        }
        ask
    }

    fn new_rejections(&self) -> Vec<Happening> {
        let Some(read_rejections) = self.dialect.rejections else { return Vec::new() };
        if !self.app.config.capture().corrections || self.payload.has("agent_id") {
            return Vec::new();
        }
        let Some(path) = self.payload.transcript() else { return Vec::new() };
        let before = self.bookmark();
        let mut bookmark = before;
        let feedback = self.attempt(read_rejections(self.app.host(), path, &mut bookmark, &self.app.place()));
        let feedback = feedback.unwrap_or_default();
        if !feedback.is_empty() || before.is_worth_moving_to(bookmark.offset) {
            self.save_bookmark(&bookmark);
        }
        feedback
    }

    pub(super) fn bookmark(&self) -> Bookmark {
        let saved = self.app.host().read(&self.session.path("read")).unwrap_or_default();
        serde_json::from_slice(&saved).unwrap_or_default()
    }

    pub(super) fn save_bookmark(&self, bookmark: &Bookmark) {
        let line = json::line(bookmark);
        self.attempt(self.app.host().publish(&self.session.path("read"), line.as_bytes(), Durability::Disposable));
    }
}
