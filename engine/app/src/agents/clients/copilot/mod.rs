//! GitHub Copilot CLI. VS Code's agent hooks have the same files and events.

mod transcript;

use serde_json::json;

use crate::agents::client::{Allowance, Client, Event, Hooks, Layout, Syntax, files, on, on_tools, server};
use crate::agents::dialect::{Dialect, Moment, Precedence, ToolResult, decision, in_both_places};
use crate::agents::machine::Machine;
use crate::agents::payload::Payload;
use crate::agents::tools::{self, Tool};
use crate::agents::transcript::records_with;
use crate::system::host::Host;

/// Under these names, payloads name their event and use Claude Code's names for tools.
const EVENTS: &[Event] = &[
    on("SessionStart", Moment::SessionStart, 10),
    on("UserPromptSubmit", Moment::Prompt, 5),
    on("PreToolUse", Moment::BeforeTool, 5),
    on_tools("PostToolUse", Moment::AfterTool, "Bash|Write|Edit|Read"),
    on("PreCompact", Moment::Compaction, 5),
    on("Stop", Moment::Stop, 10),
    on("SessionEnd", Moment::SessionEnd, 5),
];

pub const CLIENT: Client = Client {
    name: "copilot",
    title: "Copilot CLI",
    folder,
    program: "copilot",
    hooks: Some(Hooks {
        files: files(folder, "hooks/sayonce.json", ".github/hooks/sayonce.json", Syntax::Json),
        shared_file: None,
        layout: Layout::Typed,
        ticks_per_second: 1,
        events: EVENTS,
        off_switch: None,
        needs_trust: false,
    }),
    server: server(files(folder, "mcp-config.json", ".github/mcp.json", Syntax::Json), "mcpServers", Some("stdio")),
    allowance: Some(Allowance::ByHook { prefixes: &["sayonce-"] }),
    next_step: None,
    resume: Some("copilot --resume"),
    dialect: Some(DIALECT),
    tools: &[
        ("Bash", Tool::Shell),
        ("Write", Tool::Edit),
        ("Edit", Tool::Edit),
        ("Read", Tool::Read),
        ("bash", Tool::Shell),
        ("powershell", Tool::Shell),
        ("create", Tool::Edit),
        ("edit", Tool::Edit),
        ("apply_patch", Tool::Patch),
        ("view", Tool::Read),
    ],
    transcripts: Some(transcript::TRANSCRIPTS),
    tested: "run: 1.0.102",
};

pub const DIALECT: Dialect = Dialect {
    is_sender: |host, payload| payload.has("timestamp") && host.variable("COPILOT_PROJECT_DIR").is_some(),
    runs_hooks_of: Some("vscode"),
    own_hooks: Precedence::Always,
    deaf_at: &[],
    spell_objection: |event, objection| in_both_places(event, decision(objection)),
    spell_context: |event, context| in_both_places(event, json!({ "additionalContext": context })),
    spell_reminder: |why| in_both_places("Stop", json!({ "decision": "block", "reason": why })),
    notice_field: None,
    reply,
    result,
    ..Dialect::COMMON
};

/// The reply is among the last records, and only hooks' own records follow it.
const REPLY_REACH: u64 = 256 * 1024;
const REPLY_LOOKS: u32 = 20;
const REPLY_PAUSE_MS: u32 = 25;

fn folder(machine: Machine) -> String {
    machine.moved_by("COPILOT_HOME").unwrap_or_else(|| machine.in_user_folder(".copilot"))
}

/// The client writes its log a moment after it has started the hook.
fn reply(host: &dyn Host, payload: &Payload) -> Option<String> {
    let path = payload.transcript()?;
    for _ in 0..REPLY_LOOKS {
        let start = host.metadata(path).map_or(0, |file| file.size.saturating_sub(REPLY_REACH));
        let records = records_with(host, path, start, ".message\"").unwrap_or_default();
        if let Some(last) = records.iter().rfind(|it| it["type"] == "assistant.message" || it["type"] == "user.message")
            && last["type"] == "assistant.message"
            && last["data"]["toolRequests"].get(0).is_none()
        {
            return last["data"]["content"].as_str().map(String::from);
        }
        host.sleep(REPLY_PAUSE_MS);
    }
    None
}

fn result(_: &dyn Host, payload: &Payload, is_command: bool) -> ToolResult {
    if is_command { command_result(&tools::output(payload.tool_response())) } else { ToolResult::default() }
}

/// The last line is `<shellId: 1 completed with exit code 3>`.
fn command_result(told: &str) -> ToolResult {
    let (output, last) = told.trim_end().rsplit_once('\n').unwrap_or(("", told.trim_end()));
    let closing = last.strip_prefix('<').and_then(|line| line.strip_suffix('>'));
    match closing.and_then(|line| line.rsplit_once("exit code ")) {
        Some((_, code)) => ToolResult { output: output.to_owned(), has_failed: code != "0" },
        None => ToolResult { output: told.to_owned(), has_failed: sayonce_text::output::looks_failed(told) },
    }
}
