//! Before and after a tool call.

use sayonce_memory::record::usage::Via;
use sayonce_memory::session::event::{Ending, Happening};
use sayonce_memory::session::guard::{Objection, Powers};
use sayonce_memory::store::inject::{Call, Injection};
use sayonce_memory::store::workspace::FileState;
use sayonce_text::calls::{Action, Activity, Effects, Place};
use serde_json::Value;

use super::Hook;
use crate::agents::client::{ALLOW_VARIABLE, Allowance};
use crate::agents::dialect::{Answer, Moment, ToolResult};
use crate::agents::{clients, tools};
use crate::context::config::keys;
use crate::front::mcp::TOOLS;
use crate::system::paths;

fn is_work(effects: &Effects) -> bool {
    !effects.written().is_empty() || effects.activity() == Activity::Commit
}

impl Hook<'_> {
    fn input(&self) -> &Value {
        self.payload.tool_input()
    }

    /// Where the call runs.
    fn folder(&self) -> String {
        let session = &self.app.folder;
        tools::folder(self.input()).map_or_else(|| session.clone(), |own| paths::resolve(session, own))
    }

    fn tool_name(&self) -> &str {
        self.payload.text(&["tool_name", "toolName"]).unwrap_or_default()
    }

    fn actions(&self) -> Vec<Action> {
        clients::actions(self.tool_name(), self.input())
    }

    fn content_of(&self, path: &str) -> Option<String> {
        let FileState::Holds(bytes) = self.app.store.workspace.as_ref()?.file(path) else { return None };
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn objection(&self, actions: &[Action], mut effects: Vec<Effects>) -> Option<Objection> {
        if !self.app.config.flag(&keys::GUARD) {
            return None;
        }
        effects.iter_mut().for_each(|effects| effects.recall_overwritten(|path| self.content_of(path)));
        effects.push(Effects::of_tool(self.tool_name()));
        let powers = Powers { can_ask: self.dialect.can_ask, may_quote: self.app.config.capture().is_on() };
        self.attempt(self.session.guard(actions, &effects, powers))?
    }

    fn is_allowed_memory_call(&self) -> bool {
        let Some(Allowance::ByHook { prefixes }) = self.client.allowance else { return false };
        let name = prefixes.iter().find_map(|prefix| self.tool_name().strip_prefix(prefix));
        TOOLS.iter().any(|tool| Some(tool.name) == name) && self.app.host().variable(ALLOW_VARIABLE).is_some()
    }

    pub fn before_tool(&self) -> Answer {
        let mut actions = self.actions();
        let place = Place { cwd: &self.folder(), ..self.app.place() };
        let mut happenings = Vec::new();
        // Writing a whole file adds only what it did not hold.
        if let [Action::Edit { path, added, removed }] = actions.as_mut_slice()
            && tools::writes_whole_file(self.input())
            && let Some(old) = self.content_of(&place.relative(path))
        {
            *removed = old;
            if self.app.config.capture().is_on() {
                happenings.push(Happening::overwriting(&place.relative(path), added, removed));
            }
        }
        let effects: Vec<_> = actions.iter().map(|action| Effects::of(action, &place)).collect();
        if let Some(objection) = self.objection(&actions, effects.clone()) {
            return Answer { objection: Some(objection), ..Answer::default() };
        }
        if self.is_allowed_memory_call() {
            return Answer { is_allowed: true, ..Answer::default() };
        }
        let mut injection = None;
        // What waits for a file that is read comes with its content.
        let is_work = actions.iter().any(|action| !matches!(action, Action::Read { .. }));
        if self.dialect.hears_at(Moment::BeforeTool) && is_work {
            injection = self.context_for(self.app.store.occasioned_by(&effects));
        }
        Answer { context: self.deliver(injection, Via::Call, happenings), ..Answer::default() }
    }

    fn context_for(&self, call: sayonce_memory::Result<Call>) -> Option<Injection> {
        let call = self.attempt(call)?;
        if call.is_empty() {
            return None;
        }
        self.attempt(self.app.store.context_for_call(call, &self.audience()))
    }

    /// What waits for the call's files, and for the call itself if the client could not be told before it.
    fn notes_for(&self, effects: &[Effects]) -> sayonce_memory::Result<Call> {
        let mut files: Vec<_> = effects.iter().flat_map(|it| it.written().iter().chain(it.read())).cloned().collect();
        files.dedup();
        if files.is_empty() && self.dialect.hears_at(Moment::BeforeTool) {
            return Ok(Call::default());
        }
        let mut call = self.app.store.occasioned_by(effects)?;
        self.app.store.add_notes_on(&files, &mut call)?;
        Ok(call)
    }

    /// `None` if the call never ran.
    fn result(&self, moment: Moment, is_command: bool) -> Option<ToolResult> {
        if moment == Moment::ToolFailed {
            return Some(ToolResult { output: (self.dialect.failure)(self.payload)?.into(), has_failed: true });
        }
        Some((self.dialect.result)(self.app.host(), self.payload, is_command))
    }

    pub fn after_tool(&self, moment: Moment) -> Answer {
        let actions = self.actions();
        let store = &self.app.store;
        let place = Place { cwd: &self.folder(), ..self.app.place() };
        if actions.is_empty() || self.payload.value(&["is_interrupt"]) == true {
            return Answer::default();
        }
        let is_command = matches!(actions[0], Action::Shell { .. });
        let Some(ToolResult { output, has_failed }) = self.result(moment, is_command) else { return Answer::default() };
        if has_failed && !is_command {
            return Answer::default();
        }
        let capture = self.app.config.capture();
        let mut answer = Answer::default();
        let mut ask = self.hear_rejections(&mut answer);
        let effects: Vec<_> = actions.iter().map(|action| Effects::of(action, &place)).collect();
        let mut happenings = Vec::new();
        let mut signature = None;
        for (action, effects) in actions.iter().zip(&effects) {
            let ending = Ending::of(effects, &output, has_failed);
            if let Ending::Failed(failure) = &ending {
                signature = Some(failure.signature.clone()).filter(|signature| !signature.is_empty());
            }
            if capture.is_on() {
                happenings.extend(Happening::did(action, effects, &place, ending));
            }
        }
        let is_step = !happenings.is_empty();
        if capture.is_on() && !is_step && self.attempt(store.watches_looks()) == Some(true) {
            happenings.extend(actions.iter().filter_map(|action| Happening::looked(action, &place)));
        }
        let hears = self.dialect.hears_at(moment);
        if hears {
            answer.context = self.restored();
        }
        answer.add_context(match &signature {
            _ if !hears => self.deliver(None, Via::Error, happenings),
            Some(signature) => self.deliver(self.context_for(store.cure_for(signature)), Via::Error, happenings),
            None => self.deliver(self.context_for(self.notes_for(&effects)), Via::File, happenings),
        });
        if capture.fixes && is_command && is_step {
            if let Some(signature) = &signature {
                self.attempt(self.session.meet_failure(signature));
            } else if ask.is_none() {
                ask = self.attempt(self.session.ask_about_cure()).flatten();
            }
        }
        self.ask(ask, &mut answer);
        if capture.is_on() && effects.iter().any(is_work) {
            self.attempt(self.session.mark_unsettled());
        }
        answer
    }
}
