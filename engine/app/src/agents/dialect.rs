//! How each client names its events, and wants its answers.
//!
//! Invariant: an answer has no key that its client does not know, and never grants a permission.

use sayonce_memory::session::guard::Objection;
use serde_json::{Map, Value, json};

use super::payload::Payload;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Client {
    ClaudeCode,
    Codex,
    Gemini,
    Cursor,
}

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

const CLIENTS: [(&str, Client); 4] = [
    ("claude-code", Client::ClaudeCode),
    ("codex", Client::Codex),
    ("gemini", Client::Gemini),
    ("cursor", Client::Cursor),
];

/// Letter case is ignored, since Cursor's names are Claude Code's in another case.
const EVENTS: &[(&str, Moment)] = &[
    ("SessionStart", Moment::SessionStart),
    ("SubagentStart", Moment::SubagentStart),
    ("UserPromptSubmit", Moment::Prompt),
    ("BeforeAgent", Moment::Prompt),
    ("beforeSubmitPrompt", Moment::Prompt),
    ("PreToolUse", Moment::BeforeTool),
    ("BeforeTool", Moment::BeforeTool),
    ("PostToolUse", Moment::AfterTool),
    ("AfterTool", Moment::AfterTool),
    ("PostToolUseFailure", Moment::ToolFailed),
    ("Stop", Moment::Stop),
    ("AfterAgent", Moment::Stop),
    ("SessionEnd", Moment::SessionEnd),
    ("SayonceProbe", Moment::Probe),
];
const GEMINI_EVENTS: [&str; 4] = ["BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"];

impl Moment {
    /// `None` for an event that sayonce has no use for.
    pub fn of(event: &str) -> Option<Self> {
        EVENTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(event)).map(|(_, moment)| *moment)
    }
}

/// What a hook has to say.
#[derive(Default)]
pub struct Answer {
    /// For the agent.
    pub context: Option<String>,
    /// For the user.
    pub notices: Vec<String>,
    pub objection: Option<Objection>,
}

impl Answer {
    pub fn add_context(&mut self, block: Option<String>) {
        self.context =
            [self.context.take(), block].into_iter().flatten().reduce(|first, second| first + "\n" + &second);
    }
}

/// Whether a transcript is named as Codex names its own.
fn is_rollout(path: &str) -> bool {
    path.rsplit(['/', '\\']).next().is_some_and(|name| name.starts_with("rollout-"))
}

impl Client {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        CLIENTS.iter().find(|(known, _)| *known == name.trim_end_matches("-cli")).map(|(_, client)| *client)
    }

    pub fn name(self) -> &'static str {
        CLIENTS[self as usize].0
    }

    /// Who really sent `payload`. Other clients run Claude Code's hooks and plugins too.
    pub fn sender_of(self, payload: &Payload) -> Self {
        match self {
            Self::ClaudeCode if payload.has("cursor_version") => Self::Cursor,
            Self::ClaudeCode if GEMINI_EVENTS.contains(&payload.event()) => Self::Gemini,
            Self::ClaudeCode if payload.has("turn_id") || payload.transcript().is_some_and(is_rollout) => Self::Codex,
            registered => registered,
        }
    }

    /// Whether a hook can have it put a tool call to the user.
    pub fn can_ask(self) -> bool {
        self == Self::ClaudeCode
    }

    /// Whether what a hook says before a tool call reaches the model.
    pub fn hears_before_calls(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Codex)
    }

    /// `None` when there is nothing to say.
    pub fn spell(self, event: &str, answer: Answer) -> Option<Value> {
        let mut output = match (self, answer.objection, answer.context) {
            (Self::Cursor, Some(Objection::Deny(why) | Objection::Ask(why)), _) => {
                json!({ "permission": "deny", "user_message": why, "agent_message": why })
            }
            (Self::Gemini, Some(Objection::Deny(why) | Objection::Ask(why)), _) => {
                json!({ "decision": "deny", "reason": why })
            }
            (_, Some(objection), _) => {
                let (decision, why) = match objection {
                    Objection::Deny(why) => ("deny", why),
                    Objection::Ask(why) => ("ask", why),
                };
                let output =
                    json!({ "hookEventName": event, "permissionDecision": decision, "permissionDecisionReason": why });
                json!({ "hookSpecificOutput": output })
            }
            (Self::Cursor, None, Some(context)) => json!({ "additional_context": context }),
            (_, None, Some(context)) => {
                json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": context } })
            }
            (_, None, None) => Value::Object(Map::new()),
        };
        if !answer.notices.is_empty() && self != Self::Cursor {
            output["systemMessage"] = answer.notices.join("\n").into();
        }
        output.as_object().is_some_and(|fields| !fields.is_empty()).then_some(output)
    }
}
