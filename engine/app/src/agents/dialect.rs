//! How a client talks to a hook, and wants its answers.
//!
//! Invariant: an answer grants no permission, but that for sayonce's own tools where the user gave it to setup.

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
    /// The context is about to be compacted, or has been, and no start follows.
    Compaction,
    /// The agent has said something, in a client whose Stop does not tell the reply.
    Remark,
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
    /// The call is to a memory tool, and needs no permission prompt.
    pub is_allowed: bool,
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

impl ToolResult {
    pub fn of_command(response: &Value) -> Self {
        Self {
            output: tools::output(response),
            has_failed: response["exitCode"].as_i64().is_some_and(|code| code != 0),
        }
    }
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
    /// Whether a payload that came through another client's hooks bears this client's marks.
    pub is_sender: fn(&dyn Host, &Payload) -> bool,
    /// Whether it runs the hooks in Claude Code's settings.
    pub runs_claude_settings: bool,
    /// Another client whose hooks it runs. Those come after its own, and before Claude Code's.
    pub runs_hooks_of: Option<&'static str>,
    pub own_hooks: Precedence,
    /// Whether a hook can have it put a tool call to the user.
    pub can_ask: bool,
    /// When what a hook says would not reach the model.
    pub deaf_at: &'static [Moment],
    pub spell_objection: fn(event: &str, Objection) -> Value,
    pub spell_context: fn(event: &str, &str) -> Value,
    pub spell_reminder: fn(&str) -> Value,
    /// The field of an answer that is shown to the user.
    pub notice_field: Option<&'static str>,
    /// The person's words, if the event has any.
    pub prompt: fn(&Payload) -> Option<&str>,
    pub reply: fn(&dyn Host, &Payload) -> Option<String>,
    pub result: fn(&dyn Host, &Payload, is_command: bool) -> ToolResult,
    /// What a call printed, from the event of its failure. `None` if it never ran.
    pub failure: fn(&Payload) -> Option<&str>,
    /// What a compaction leaves in the transcript, for a client that does not tell its hooks of one.
    pub compaction_mark: Option<&'static str>,
    /// For a client that does not tell its hooks of rejections.
    pub rejections: Option<ReadRejections>,
}

impl Dialect {
    /// What most clients share. Each states where it differs.
    pub const COMMON: Self = Self {
        is_sender: |_, _| false,
        runs_claude_settings: false,
        runs_hooks_of: None,
        own_hooks: Precedence::Never,
        can_ask: false,
        deaf_at: &[Moment::BeforeTool],
        spell_objection,
        spell_context,
        spell_reminder: |why| json!({ "decision": "block", "reason": why }),
        notice_field: Some("systemMessage"),
        prompt: |payload| payload.text(&["prompt"]),
        reply: |_, payload| payload.text(&["last_assistant_message", "prompt_response"]).map(String::from),
        result,
        failure: |payload| Some(payload.error()),
        compaction_mark: None,
        rejections: None,
    };

    pub fn hears_at(&self, moment: Moment) -> bool {
        !self.deaf_at.contains(&moment)
    }

    /// `None` when there is nothing to say.
    pub fn spell(&self, event: &str, answer: Answer) -> Option<Value> {
        let mut output = None;
        if let Some(objection) = answer.objection {
            output = Some((self.spell_objection)(event, objection));
        } else if answer.is_allowed {
            output = Some(in_both_places(event, json!({ "permissionDecision": "allow" })));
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

pub fn decision(objection: Objection) -> Value {
    let (decision, why) = match objection {
        Objection::Deny(why) => ("deny", why),
        Objection::Ask(why) => ("ask", why),
    };
    json!({ "permissionDecision": decision, "permissionDecisionReason": why })
}

fn specific(event: &str, mut fields: Value) -> Value {
    if let Some(fields) = fields.as_object_mut() {
        fields.shift_insert(0, "hookEventName".into(), event.into());
    }
    json!({ "hookSpecificOutput": fields })
}

/// Copilot CLI reads an answer's fields at the top, and VS Code where Claude Code does. Each runs the other's hooks.
pub fn in_both_places(event: &str, mut fields: Value) -> Value {
    fields["hookSpecificOutput"] = specific(event, fields.clone())["hookSpecificOutput"].take();
    fields
}

fn spell_objection(event: &str, objection: Objection) -> Value {
    specific(event, decision(objection))
}

fn spell_context(event: &str, context: &str) -> Value {
    specific(event, json!({ "additionalContext": context }))
}

/// A failure comes as an event of its own, or with an exit code.
fn result(_: &dyn Host, payload: &Payload, is_command: bool) -> ToolResult {
    let result = ToolResult::of_command(payload.tool_response());
    if is_command || result.has_failed { result } else { ToolResult::default() }
}
