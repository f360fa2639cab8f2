//! Gemini CLI.

mod transcript;

use sayonce_memory::session::guard::Objection;
use serde_json::{Value, json};

use crate::agents::client::{
    Allowance, Client, Files, Hooks, Layout, Passing, Server, Syntax, files, on, on_tools, server,
};
use crate::agents::dialect::{Dialect, Moment, ToolResult};
use crate::agents::machine::Machine;
use crate::agents::payload::{Payload, text_in};
use crate::agents::tools::{self, Tool};
use crate::system::host::Host;
use crate::system::paths::join;

pub const CLIENT: Client = Client {
    name: "gemini",
    title: "Gemini CLI",
    folder,
    program: "gemini",
    hooks: Some(Hooks {
        files: FILES,
        shared_file: None,
        layout: Layout::Grouped,
        ticks_per_second: 1000,
        events: &[
            on("SessionStart", Moment::SessionStart, 10),
            on("BeforeAgent", Moment::Prompt, 5),
            on_tools(
                "BeforeTool",
                Moment::BeforeTool,
                "^(run_shell_command|write_file|replace|read_file|web_fetch|mcp_.*)$",
            ),
            on_tools("AfterTool", Moment::AfterTool, "^(run_shell_command|write_file|replace|read_file)$"),
            on("AfterAgent", Moment::Stop, 10),
            on("SessionEnd", Moment::SessionEnd, 5),
        ],
        off_switch: Some((&["hooksConfig", "enabled"], false)),
        needs_trust: false,
    }),
    server: Server { passing: Some(Passing::Expanded), ..server(FILES, "mcpServers", None) },
    allowance: Some(Allowance::ServerField { key: "trust", text: None }),
    next_step: None,
    resume: Some("gemini --resume"),
    dialect: Some(DIALECT),
    tools: &[
        ("run_shell_command", Tool::Shell),
        ("write_file", Tool::Edit),
        ("replace", Tool::Edit),
        ("read_file", Tool::Read),
    ],
    transcripts: Some(transcript::TRANSCRIPTS),
    tested: "run: 0.72.0",
};

const FILES: Files = files(folder, "settings.json", ".gemini/settings.json", Syntax::Jsonc);

// Its event before a compaction fires before every request, whether or not one follows.
const DIALECT: Dialect =
    Dialect { is_sender, spell_objection, result, compaction_mark: Some("<state_snapshot>"), ..Dialect::COMMON };

fn folder(machine: Machine) -> String {
    join(machine.moved_by("GEMINI_CLI_HOME").as_deref().unwrap_or(machine.user_folder), ".gemini")
}

fn is_sender(_: &dyn Host, payload: &Payload) -> bool {
    matches!(payload.event(), "BeforeAgent" | "BeforeTool" | "AfterTool" | "AfterAgent")
}

fn spell_objection(_: &str, objection: Objection) -> Value {
    let (Objection::Deny(why) | Objection::Ask(why)) = objection;
    json!({ "decision": "deny", "reason": why })
}

fn result(_: &dyn Host, payload: &Payload, is_command: bool) -> ToolResult {
    let response = payload.tool_response();
    if is_command || response["error"].is_object() { command_result(response) } else { ToolResult::default() }
}

/// The exit code stands in the lines after the output.
fn command_result(response: &Value) -> ToolResult {
    let told = tools::output(response);
    let mut closing = told.lines().rev().take(5);
    let has_bad_code = closing.any(|line| line.strip_prefix("Exit Code: ").is_some_and(|code| code.trim() != "0"));
    let output = match text_in(response, &["returnDisplay"]) {
        Some(bare) if !bare.is_empty() => bare.to_owned(),
        _ => told,
    };
    ToolResult { output, has_failed: has_bad_code || response["error"].is_object() }
}
