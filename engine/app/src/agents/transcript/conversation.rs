//! Pairs a transcript's calls with their results, and tells a reply from what the agent says on its way.

use std::collections::BTreeMap;

use sayonce_memory::record::time::Time;
use sayonce_text::calls::Action;
use serde_json::Value;

use super::moment::{Moment, What, text_at};
use crate::agents::clients;
use crate::agents::dialect::ToolResult;

#[derive(Default)]
pub struct Conversation {
    /// By id, the calls that await their result.
    calls: BTreeMap<String, Vec<Action>>,
    /// The agent's latest words. They are its reply if no call follows them.
    said: Option<Moment>,
}

impl Conversation {
    pub fn prompt(&mut self, at: Time, id: &Value, text: String, moments: &mut Vec<Moment>) {
        self.end(moments);
        moments.push(Moment { at, what: What::Prompt { record: text_at(id), text } });
    }

    pub fn say(&mut self, at: Time, text: String) {
        if !text.trim().is_empty() {
            self.said = Some(Moment { at, what: What::Reply(text) });
        }
    }

    pub fn call(&mut self, id: &Value, tool: &Value, input: &Value) {
        self.said = None;
        self.calls.insert(text_at(id), clients::actions(tool.as_str().unwrap_or_default(), input));
    }

    /// A call has run. `result` is told whether it was a command.
    pub fn finish(&mut self, at: Time, id: &Value, result: impl FnOnce(bool) -> ToolResult) -> Option<Moment> {
        let actions = self.calls.remove(id.as_str()?)?;
        let ToolResult { output, has_failed } = result(matches!(actions.first(), Some(Action::Shell { .. })));
        Some(Moment { at, what: What::Call { actions, folder: None, output, has_failed } })
    }

    pub fn end(&mut self, moments: &mut Vec<Moment>) {
        moments.extend(self.said.take());
    }
}
