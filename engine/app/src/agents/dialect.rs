//! How a client talks to a hook, and wants its answers.
//!
//! Invariant: an answer has no key that its client does not know, and never grants a permission.

use anyhow::Result;
use sayonce_memory::session::event::Happening;
use sayonce_memory::session::guard::Objection;
use sayonce_text::calls::Place;
use serde_json::{Value, json};

use super::payload::Payload;
use super::tools;
use super::transcript::Bookmark;
use crate::system::host::Host;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    SessionStart,
    SubagentStart,
    Prompt,
    BeforeTool,
    AfterTool,
    ToolFailed,
    Stop,
    SessionEnd,
    /// `doctor` asks which sayonce a registration reaches.
    Probe,
}

/// What a hook has to say.
#[derive(Default)]
pub struct Answer {
    /// For the agent.
    pub context: Option<String>,
    /// For the user.
    pub notices: Vec<String>,
    pub objection: Option<Objection>,
    /// Why the agent should not end its turn yet.
    pub reminder: Option<String>,
}

impl Answer {
    pub fn add_context(&mut self, block: Option<String>) {
        let Some(block) = block else { return };
        self.context = Some(match self.context.take() {
            Some(earlier) => format!("{earlier}\n{block}"),
            None => block,
        });
    }
}

/// How a tool call ended, as its client tells it.
#[derive(Default)]
pub struct ToolResult {
    /// What a command printed.
    pub output: String,
    pub has_failed: bool,
}

/// When the hooks that setup wrote for a client silence another registration that it runs too.
#[derive(Clone, Copy)]
pub enum Precedence {
    Never,
    OverPlugin,
    /// Over the plugin, and over the hooks in another client's settings.
    Always,
}

/// Reads what the user typed when rejecting calls, from the transcript at a path, and moves the bookmark past it.
pub type ReadRejections = fn(&dyn Host, &str, &mut Bookmark, &Place) -> Result<Vec<Happening>>;

pub struct Dialect {
    /// Whether a payload that came through Claude Code's hooks or plugin bears this client's marks.
    pub is_sender: fn(&Payload) -> bool,
    /// Whether it runs the hooks in Claude Code's settings.
    pub runs_claude_settings: bool,
    pub own_hooks: Precedence,
    /// Whether a hook can have it put a tool call to the user.
    pub can_ask: bool,
    /// Whether what a hook says before a tool call reaches the model.
    pub hears_before_calls: bool,
    pub spell_objection: fn(event: &str, Objection) -> Value,
    pub spell_context: fn(event: &str, &str) -> Value,
    pub spell_reminder: fn(&str) -> Value,
    /// The field of an answer that is shown to the user.
    pub notice_field: Option<&'static str>,
    pub result: fn(&dyn Host, &Payload, is_command: bool) -> ToolResult,
    /// For a client that does not tell its hooks of rejections.
    pub rejections: Option<ReadRejections>,
}

impl Dialect {
    /// What most clients share. Each states where it differs.
    pub const COMMON: Self = Self {
        is_sender: |_| false,
        runs_claude_settings: false,
        own_hooks: Precedence::Never,
        can_ask: false,
        hears_before_calls: false,
        spell_objection,
        spell_context,
        spell_reminder: |why| json!({ "decision": "block", "reason": why }),
        notice_field: Some("systemMessage"),
        result,
        rejections: None,
    };

    /// `None` when there is nothing to say.
    pub fn spell(&self, event: &str, answer: Answer) -> Option<Value> {
        let mut output = None;
        if let Some(objection) = answer.objection {
            output = Some((self.spell_objection)(event, objection));
        } else if let Some(reminder) = answer.reminder {
            output = Some((self.spell_reminder)(&reminder));
        } else if let Some(context) = answer.context {
            output = Some((self.spell_context)(event, &context));
        }
        if let Some(field) = self.notice_field
            && !answer.notices.is_empty()
        {
            output.get_or_insert_with(|| json!({}))[field] = answer.notices.join("\n").into();
        }
        output
    }
}

fn spell_objection(event: &str, objection: Objection) -> Value {
    let (decision, why) = match objection {
        Objection::Deny(why) => ("deny", why),
        Objection::Ask(why) => ("ask", why),
    };
    let output = json!({ "hookEventName": event, "permissionDecision": decision, "permissionDecisionReason": why });
    json!({ "hookSpecificOutput": output })
}

fn spell_context(event: &str, context: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": context } })
}

/// A failure comes as an event of its own.
fn result(_: &dyn Host, payload: &Payload, is_command: bool) -> ToolResult {
    if !is_command {
        return ToolResult::default();
    }
    ToolResult { output: tools::output(payload.tool_response()), has_failed: false }
}
