//! The tools.
//!
//! Invariant: one table gives the schemas and checks the arguments. With the instructions it is sent to the model in
//! every session, so all of it stays within 6,000 bytes.

use anyhow::Result;
use sayonce_memory::{Kind, Scope};
use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::{read_tools, write_tools};
use crate::context::app::App;

pub const INSTRUCTIONS: &str = "sayonce is the user's long-term memory across sessions. When the user states a lasting \
rule, call add_rule. When they approve, edit or reject your draft, or settle a choice, call record_decision. Before \
work that may have history, call recall. Do not store what a <sayonce-memory> block already says.";

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    pub parameters: &'static [Parameter],
    pub effect: Effect,
    /// Claude Code otherwise shows the model only a tool's name, until it searches for it.
    is_always_loaded: bool,
    pub run: fn(&App, &Arguments) -> Result<String>,
}

#[derive(PartialEq, Eq)]
pub enum Effect {
    Reads,
    Adds,
    Changes,
}

pub struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    pub is_required: bool,
    help: &'static str,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    Texts,
    Count,
    Flag,
    Choice(&'static [&'static str]),
}

const fn needs(name: &'static str, shape: Shape, help: &'static str) -> Parameter {
    Parameter { name, shape, is_required: true, help }
}

const fn takes(name: &'static str, shape: Shape, help: &'static str) -> Parameter {
    Parameter { name, shape, is_required: false, help }
}

const KIND: Parameter = takes("kind", Shape::Choice(Kind::NAMES), "");
const LIMIT: Parameter = takes("limit", Shape::Count, "");
const REASON: Parameter = takes("reason", Shape::Text, "");
const SCOPE: Parameter = takes("scope", Shape::Choice(Scope::NAMES), "user: every project");
const UNTIL: Parameter = takes("until", Shape::Text, "Last day it holds");
const CHECK: Parameter =
    takes("check", Shape::Text, "Only if the words imply none: 'ban npm, use pnpm', 'protect prod/**'");

pub const TOOLS: &[Tool] = &[
    Tool {
        name: "recall",
        description: "Search memory and past sessions. Call when the user mentions earlier work, or before deciding what may be settled.",
        parameters: &[
            needs("query", Shape::Text, ""),
            LIMIT,
            KIND,
            takes("file", Shape::Text, ""),
            takes("since", Shape::Text, "Date"),
            takes("until", Shape::Text, "Date"),
            takes("all_projects", Shape::Flag, ""),
        ],
        effect: Effect::Reads,
        is_always_loaded: true,
        run: read_tools::recall,
    },
    Tool {
        name: "get_memory",
        description: "Get memories or turns in full, with neighbours. Call when a recalled line is not enough.",
        parameters: &[needs("ids", Shape::Texts, "")],
        effect: Effect::Reads,
        is_always_loaded: false,
        run: read_tools::get_memory,
    },
    Tool {
        name: "why",
        description: "Call for the requests and commits behind a file or line.",
        parameters: &[needs("path", Shape::Text, "path[:line]"), LIMIT],
        effect: Effect::Reads,
        is_always_loaded: false,
        run: read_tools::why,
    },
    Tool {
        name: "timeline",
        description: "Call to see what was done, by day.",
        parameters: &[takes("since", Shape::Text, "Date"), takes("until", Shape::Text, "Date"), LIMIT],
        effect: Effect::Reads,
        is_always_loaded: false,
        run: read_tools::timeline,
    },
    Tool {
        name: "recall_corrections",
        description: "Get the user's rules and verdicts on similar tasks. Call before drafting anything they will review.",
        parameters: &[needs("task", Shape::Text, ""), LIMIT],
        effect: Effect::Reads,
        is_always_loaded: false,
        run: read_tools::recall_corrections,
    },
    Tool {
        name: "record_decision",
        description: "Call when the user approves, edits or rejects your draft, or when a project choice is made.",
        parameters: &[
            needs("task", Shape::Text, "What was being done"),
            needs("decision", Shape::Text, "approve, edit or reject; or the choice made"),
            takes("draft", Shape::Text, ""),
            takes("corrected_text", Shape::Text, ""),
            REASON,
        ],
        effect: Effect::Adds,
        is_always_loaded: true,
        run: write_tools::record_decision,
    },
    Tool {
        name: "record_lesson",
        description: "Call when you learn something the hard way that a later session should know.",
        parameters: &[needs("lesson", Shape::Text, ""), REASON],
        effect: Effect::Adds,
        is_always_loaded: false,
        run: write_tools::record_lesson,
    },
    Tool {
        name: "add_rule",
        description: "Call when the user says what always or never applies. Every session gets it; violating calls are stopped.",
        parameters: &[needs("rule", Shape::Text, "In the user's words"), REASON, SCOPE, CHECK, UNTIL],
        effect: Effect::Adds,
        is_always_loaded: true,
        run: write_tools::add_rule,
    },
    Tool {
        name: "remember",
        description: "Call to save what will hold in later, unrelated tasks: a rule, preference, fact or open goal.",
        parameters: &[
            needs("text", Shape::Text, "One sentence, clear without this conversation"),
            KIND,
            REASON,
            takes("files", Shape::Texts, ""),
            takes("replaces", Shape::Text, "Id of a memory that this outdates"),
            SCOPE,
            takes("check", Shape::Text, ""),
            UNTIL,
        ],
        effect: Effect::Adds,
        is_always_loaded: true,
        run: write_tools::remember,
    },
    Tool {
        name: "update_memory",
        description: "Call when a memory needs rewording or pinning, or a goal is done.",
        parameters: &[
            needs("id", Shape::Text, ""),
            takes("text", Shape::Text, ""),
            REASON,
            takes("done", Shape::Flag, ""),
            takes("pin", Shape::Flag, ""),
            takes("until", Shape::Text, "Date, or never"),
        ],
        effect: Effect::Changes,
        is_always_loaded: false,
        run: write_tools::update_memory,
    },
    Tool {
        name: "forget",
        description: "Call when a memory is wrong or the user wants it gone. They can restore it.",
        parameters: &[needs("id", Shape::Text, "")],
        effect: Effect::Changes,
        is_always_loaded: false,
        run: write_tools::forget,
    },
    Tool {
        name: "list_memory",
        description: "List the rules and newest memories, with status. Call when asked what is remembered.",
        parameters: &[takes("recent", Shape::Count, "How many"), KIND, takes("candidates", Shape::Flag, "Only those")],
        effect: Effect::Reads,
        is_always_loaded: false,
        run: read_tools::list_memory,
    },
];

impl Parameter {
    fn schema(&self) -> Value {
        let mut schema = match self.shape {
            Shape::Text => json!({ "type": "string" }),
            Shape::Texts => json!({ "type": "array", "items": { "type": "string" } }),
            Shape::Count => json!({ "type": "integer" }),
            Shape::Flag => json!({ "type": "boolean" }),
            Shape::Choice(names) => json!({ "type": "string", "enum": names }),
        };
        if !self.help.is_empty() {
            schema["description"] = self.help.into();
        }
        schema
    }
}

impl Tool {
    pub fn describe(&self) -> Value {
        let properties: Map<_, _> = self.parameters.iter().map(|it| (it.name.to_owned(), it.schema())).collect();
        let required: Vec<_> = self.parameters.iter().filter(|it| it.is_required).map(|it| it.name).collect();
        let annotations = match self.effect {
            Effect::Reads => json!({ "readOnlyHint": true, "openWorldHint": false }),
            Effect::Adds => json!({ "destructiveHint": false, "openWorldHint": false }),
            Effect::Changes => json!({ "destructiveHint": true, "openWorldHint": false }),
        };
        let mut tool = json!({
            "name": self.name,
            "description": self.description,
            "inputSchema": { "type": "object", "properties": properties, "required": required },
            "annotations": annotations,
        });
        if self.is_always_loaded {
            tool["_meta"] = json!({ "anthropic/alwaysLoad": true });
        }
        tool
    }
}
