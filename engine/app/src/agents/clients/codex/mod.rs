//! Codex.

mod transcript;

use sayonce_text::output;

use crate::agents::client::{Allowance, Client, Hooks, Layout, Passing, Server, Syntax, files, on, on_tools, server};
use crate::agents::dialect::{Dialect, Moment, Precedence, ToolResult};
use crate::agents::machine::Machine;
use crate::agents::payload::Payload;
use crate::agents::tools::{self, Tool};
use crate::agents::transcript::records_with;
use crate::system::host::Host;

pub const CLIENT: Client = Client {
    name: "codex",
    title: "Codex",
    folder,
    program: "codex",
    hooks: Some(Hooks {
        files: files(folder, "hooks.json", ".codex/hooks.json", Syntax::Json),
        shared_file: None,
        layout: Layout::Grouped,
        ticks_per_second: 1,
        events: &[
            on("SessionStart", Moment::SessionStart, 10),
            on("SubagentStart", Moment::SubagentStart, 5),
            on("UserPromptSubmit", Moment::Prompt, 5),
            on_tools("PreToolUse", Moment::BeforeTool, "^(Bash|apply_patch|mcp__.*)$"),
            on_tools("PostToolUse", Moment::AfterTool, "Bash|apply_patch"),
            on("Stop", Moment::Stop, 10),
            // Codex allows this event no longer.
            on("SessionEnd", Moment::SessionEnd, 3),
        ],
        off_switch: None,
        needs_trust: true,
    }),
    server: Server {
        passing: Some(Passing::Listed("env_vars")),
        ..server(files(folder, "config.toml", ".codex/config.toml", Syntax::Toml), "mcp_servers", None)
    },
    allowance: Some(Allowance::ServerField { key: "default_tools_approval_mode", text: Some("approve") }),
    next_step: Some("Start `codex` and approve the sayonce hooks when it asks; until then it skips them silently."),
    resume: Some("codex resume"),
    dialect: Some(DIALECT),
    tools: &[("Bash", Tool::Shell), ("apply_patch", Tool::Patch)],
    transcripts: Some(transcript::TRANSCRIPTS),
    tested: "run: 0.177.3",
};

const DIALECT: Dialect =
    Dialect { is_sender, own_hooks: Precedence::OverPlugin, deaf_at: &[], result, ..Dialect::COMMON };

/// A command's record is the last, or close to it, but holds its whole output.
const EXIT_CODE_REACH: [u64; 2] = [16 * 1024, 2 * 1024 * 1024];

fn folder(machine: Machine) -> String {
    machine.moved_by("CODEX_HOME").unwrap_or_else(|| machine.in_user_folder(".codex"))
}

fn is_sender(_: &dyn Host, payload: &Payload) -> bool {
    payload.has("turn_id") || payload.transcript().is_some_and(is_rollout)
}

fn is_rollout(path: &str) -> bool {
    path.rsplit(['/', '\\']).next().is_some_and(|name| name.starts_with("rollout-"))
}

fn result(host: &dyn Host, payload: &Payload, is_command: bool) -> ToolResult {
    let output = tools::output(payload.tool_response());
    if is_command && let Some(code) = exit_code(host, payload) {
        return ToolResult { output, has_failed: code != 0 };
    }
    ToolResult { has_failed: output::looks_failed(&output), output }
}

/// Codex writes it to the rollout, and does not tell its hooks.
fn exit_code(host: &dyn Host, payload: &Payload) -> Option<i64> {
    let rollout = payload.transcript()?;
    let call_id = payload.text(&["tool_use_id"])?;
    let size = host.metadata(rollout)?.size;
    if size == 0 {
        return None;
    }
    EXIT_CODE_REACH.iter().find_map(|reach| {
        let records = records_with(host, rollout, size.saturating_sub(*reach), call_id).ok()?;
        let items = records.iter().rev().map(|record| &record["payload"]["item"]);
        items.filter(|item| item["id"] == call_id).find_map(|item| item["exit_code"].as_i64())
    })
}
