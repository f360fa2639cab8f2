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
    /// Declared as strings, which every client's schema allows. An object is taken as it is, or as its JSON.
    Examples,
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
const CHECK: Parameter = takes("check", Shape::Text, "");
const MUST_STOP: Parameter = takes("must_stop", Shape::Examples, "");
const MUST_PASS: Parameter = takes("must_pass", Shape::Examples, "");

pub const TOOLS: &[Tool] = &[
    Tool {
        name: "recall",
        description: "Search memory and past sessions. Call on mention of earlier work, or before deciding what may be settled.",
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
        description: "Call for memories or turns in full.",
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
        description: "Call before drafting, for the user's rules and verdicts on similar tasks.",
        parameters: &[needs("task", Shape::Text, ""), LIMIT],
        effect: Effect::Reads,
        is_always_loaded: false,
        run: read_tools::recall_corrections,
    },
    Tool {
        name: "record_decision",
        description: "Call when the user rules on your draft, or a choice is made.",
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
        description: "Call to save what you learned the hard way.",
        parameters: &[needs("lesson", Shape::Text, ""), REASON],
        effect: Effect::Adds,
        is_always_loaded: false,
        run: write_tools::record_lesson,
    },
    Tool {
        name: "add_rule",
        description: "Call when the user says what always or never applies. Violations are stopped.",
        parameters: &[
            needs("rule", Shape::Text, "In the user's words"),
            REASON,
            SCOPE,
            CHECK,
            MUST_STOP,
            MUST_PASS,
            UNTIL,
        ],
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
            takes("replaces", Shape::Text, "Id that this outdates"),
            SCOPE,
            CHECK,
            MUST_STOP,
            MUST_PASS,
            UNTIL,
        ],
        effect: Effect::Adds,
        is_always_loaded: true,
        run: write_tools::remember,
    },
    Tool {
        name: "update_memory",
        description: "Call to reword or pin a memory, set its check, or close a goal.",
        parameters: &[
            needs("id", Shape::Text, ""),
            takes("text", Shape::Text, ""),
            REASON,
            takes("done", Shape::Flag, ""),
            takes("pin", Shape::Flag, ""),
            takes("until", Shape::Text, "Date, or never"),
            CHECK,
            MUST_STOP,
            MUST_PASS,
        ],
        effect: Effect::Changes,
        is_always_loaded: false,
        run: write_tools::update_memory,
    },
    Tool {
        name: "forget",
        description: "Call when a memory is wrong or unwanted.",
        parameters: &[needs("id", Shape::Text, "")],
        effect: Effect::Changes,
        is_always_loaded: false,
        run: write_tools::forget,
    },
    Tool {
        name: "list_memory",
        description: "Call to list the rules and newest memories.",
        parameters: &[
            takes("recent", Shape::Count, "How many"),
            KIND,
            takes("candidates", Shape::Flag, "Only those"),
            takes("checks", Shape::Flag, ""),
        ],
        effect: Effect::Reads,
        is_always_loaded: false,
        run: read_tools::list_memory,
    },
    Tool {
        name: "check_reference",
        description: "Call before writing a rule's check.",
        parameters: &[],
        effect: Effect::Reads,
        is_always_loaded: false,
        run: read_tools::check_reference,
    },
];

impl Parameter {
    fn schema(&self) -> Value {
        let mut schema = match self.shape {
            Shape::Text => json!({ "type": "string" }),
            Shape::Texts | Shape::Examples => json!({ "type": "array", "items": { "type": "string" } }),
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
