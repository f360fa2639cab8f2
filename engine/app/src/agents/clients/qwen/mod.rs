//! Qwen Code.

mod transcript;

use serde_json::json;

use crate::agents::client::{
    Allowance, Client, Files, Hooks, Layout, Passing, Server, Syntax, files, on, on_tools, server,
};
use crate::agents::dialect::{Dialect, Moment, Precedence, ToolResult};
use crate::agents::machine::Machine;
use crate::agents::payload::Payload;
use crate::agents::tools::{self, Tool};
use crate::system::host::Host;

const GUARDED_TOOLS: &str = "^(run_shell_command|write_file|edit|notebook_edit|read_file|web_fetch|mcp__.*)$";

pub const CLIENT: Client = Client {
    name: "qwen",
    title: "Qwen Code",
    folder,
    program: "qwen",
    hooks: Some(Hooks {
        files: FILES,
        shared_file: None,
        layout: Layout::Grouped,
        ticks_per_second: 1,
        events: &[
            on("SessionStart", Moment::SessionStart, 10),
            on("SubagentStart", Moment::SubagentStart, 5),
            on("UserPromptSubmit", Moment::Prompt, 5),
            on_tools("PreToolUse", Moment::BeforeTool, GUARDED_TOOLS),
            on_tools("PostToolUse", Moment::AfterTool, "^(run_shell_command|write_file|edit|notebook_edit|read_file)$"),
            on_tools("PostToolUseFailure", Moment::ToolFailed, "^run_shell_command$"),
            on("Stop", Moment::Stop, 10),
            on("SessionEnd", Moment::SessionEnd, 5),
        ],
        off_switch: Some((&["disableAllHooks"], true)),
        needs_trust: false,
    }),
    server: Server {
        passing: Some(Passing::Expanded),
        // Otherwise the model must search for a tool before it can answer an ask.
        defaults: || json!({ "alwaysLoadTools": true }),
        ..server(FILES, "mcpServers", None)
    },
    allowance: Some(Allowance::ServerField { key: "trust", text: None }),
    next_step: None,
    resume: Some("qwen --resume"),
    dialect: Some(DIALECT),
    tools: &[
        ("run_shell_command", Tool::Shell),
        ("write_file", Tool::Edit),
        ("edit", Tool::Edit),
        ("notebook_edit", Tool::Edit),
        ("read_file", Tool::Read),
    ],
    transcripts: Some(transcript::TRANSCRIPTS),
    tested: "run: 0.24.4",
};

const FILES: Files = files(folder, "settings.json", ".qwen/settings.json", Syntax::Jsonc);

const DIALECT: Dialect = Dialect {
    is_sender: |host, payload| payload.has("timestamp") && host.variable("QWEN_PROJECT_DIR").is_some(),
    own_hooks: Precedence::OverPlugin,
    can_ask: true,
    // The event also fires for each tool result, with other text in `prompt`.
    prompt: |payload| payload.text(&["submitted_prompt"]),
    result,
    failure: |payload| printed_in(payload.error()),
    ..Dialect::COMMON
};

fn folder(machine: Machine) -> String {
    machine.moved_by("QWEN_HOME").unwrap_or_else(|| machine.in_user_folder(".qwen"))
}

fn result(_: &dyn Host, payload: &Payload, _: bool) -> ToolResult {
    let told = tools::output(payload.tool_response());
    ToolResult { output: printed_in(&told).unwrap_or_default().to_owned(), has_failed: false }
}

/// What a command printed, from the report on it. A call that never ran has no such report.
fn printed_in(report: &str) -> Option<&str> {
    let (_, rest) = report.split_once("\nOutput: ")?;
    let (rest, _) = rest.rsplit_once("\nExit Code: ")?;
    Some(rest.trim_end_matches("\nError: (none)"))
}
