//! Cursor.

use sayonce_memory::session::guard::Objection;
use serde_json::{Value, json};

use crate::agents::client::{Client, Hooks, Layout, Server, Syntax, files, on, on_tools, server};
use crate::agents::dialect::{Dialect, Moment, Precedence, ToolResult};
use crate::agents::machine::Machine;
use crate::agents::payload::Payload;
use crate::agents::tools::Tool;
use crate::system::host::Host;
use crate::system::json::parse_leniently;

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
            on("preCompact", Moment::Compaction, 5),
            on("afterAgentResponse", Moment::Remark, 5),
            on("stop", Moment::Stop, 10),
        ],
        off_switch: None,
        needs_trust: false,
    }),
    server: Server {
        open_folder: Some("${workspaceFolder}"),
        ..server(files(folder, "mcp.json", ".cursor/mcp.json", Syntax::Jsonc), "mcpServers", Some("stdio"))
    },
    allowance: None,
    next_step: None,
    resume: None,
    dialect: Some(DIALECT),
    tools: &[("Shell", Tool::Shell), ("Write", Tool::Edit), ("Delete", Tool::Delete), ("Read", Tool::Read)],
    transcripts: None,
    tested: "payloads",
};

const DIALECT: Dialect = Dialect {
    is_sender: |_, payload| payload.has("cursor_version"),
    runs_claude_settings: true,
    own_hooks: Precedence::Always,
    spell_objection,
    spell_context: |_, context| json!({ "additional_context": context }),
    spell_reminder: |why| json!({ "followup_message": why }),
    notice_field: None,
    deaf_at: &[Moment::BeforeTool, Moment::ToolFailed],
    result,
    failure,
    ..Dialect::COMMON
};

fn folder(machine: Machine) -> String {
    machine.in_user_folder(".cursor")
}

fn spell_objection(_: &str, objection: Objection) -> Value {
    let (Objection::Deny(why) | Objection::Ask(why)) = objection;
    json!({ "permission": "deny", "user_message": why, "agent_message": why })
}

/// A command's result is JSON inside a string.
fn result(_: &dyn Host, payload: &Payload, is_command: bool) -> ToolResult {
    if !is_command {
        return ToolResult::default();
    }
    let response = payload.tool_response();
    let inner = response.as_str().and_then(|text| parse_leniently::<Value>(text.as_bytes()).ok());
    ToolResult::of_command(inner.as_ref().filter(|inner| inner.is_object()).unwrap_or(response))
}

fn failure(payload: &Payload) -> Option<&str> {
    (payload.text(&["failure_type"]) != Some("permission_denied")).then(|| payload.error())
}
