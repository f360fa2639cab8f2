//! Cursor.

use sayonce_memory::session::guard::Objection;
use serde_json::{Value, json};

use crate::agents::client::{Client, Hooks, Layout, Syntax, files, on, on_tools, server};
use crate::agents::dialect::{Dialect, Moment, Precedence};
use crate::agents::machine::Machine;
use crate::agents::tools::Tool;

pub const CLIENT: Client = Client {
    name: "cursor",
    title: "Cursor",
    folder,
    program: "cursor",
    hooks: Some(Hooks {
        files: files(folder, "hooks.json", ".cursor/hooks.json", Syntax::Jsonc),
        shared_file: None,
        layout: Layout::Flat,
        ticks_per_second: 1,
        events: &[
            on("sessionStart", Moment::SessionStart, 10),
            on("beforeSubmitPrompt", Moment::Prompt, 5),
            on_tools("preToolUse", Moment::BeforeTool, "Shell|Write|Delete|Read|MCP:.*"),
            on_tools("postToolUse", Moment::AfterTool, "Shell|Write|Delete|Read"),
            on_tools("postToolUseFailure", Moment::ToolFailed, "Shell"),
            on("stop", Moment::Stop, 10),
        ],
        off_switch: None,
        needs_trust: false,
    }),
    server: server(files(folder, "mcp.json", ".cursor/mcp.json", Syntax::Jsonc), "mcpServers", Some("stdio")),
    allowance: None,
    next_step: None,
    resume: None,
    dialect: Some(DIALECT),
    tools: &[("Shell", Tool::Shell), ("Write", Tool::Edit), ("Delete", Tool::Delete), ("Read", Tool::Read)],
    transcripts: None,
};

const DIALECT: Dialect = Dialect {
    is_sender: |payload| payload.has("cursor_version"),
    runs_claude_settings: true,
    own_hooks: Precedence::Always,
    spell_objection,
    spell_context: |_, context| json!({ "additional_context": context }),
    spell_reminder: |why| json!({ "followup_message": why }),
    notice_field: None,
    ..Dialect::COMMON
};

fn folder(machine: Machine) -> String {
    machine.in_user_folder(".cursor")
}

fn spell_objection(_: &str, objection: Objection) -> Value {
    let (Objection::Deny(why) | Objection::Ask(why)) = objection;
    json!({ "permission": "deny", "user_message": why, "agent_message": why })
}
