//! VS Code, with Copilot's agent.

use super::copilot;
use crate::agents::client::{Allowance, Client, Hooks, Layout, Syntax, files, on, server};
use crate::agents::dialect::{Dialect, Moment};
use crate::agents::machine::Machine;
use crate::agents::payload::Payload;
use crate::agents::tools::Tool;
use crate::system::host::{Host, Platform};

pub const CLIENT: Client = Client {
    name: "vscode",
    title: "VS Code",
    folder,
    program: "code",
    hooks: Some(Hooks {
        files: files(hooks_folder, "sayonce-vscode.json", ".github/hooks/sayonce-vscode.json", Syntax::Json),
        shared_file: None,
        layout: Layout::Typed,
        ticks_per_second: 1,
        // It ignores matchers.
        events: &[
            on("SessionStart", Moment::SessionStart, 10),
            on("UserPromptSubmit", Moment::Prompt, 5),
            on("PreToolUse", Moment::BeforeTool, 5),
            on("PostToolUse", Moment::AfterTool, 5),
            on("PreCompact", Moment::Compaction, 5),
            on("Stop", Moment::Stop, 10),
        ],
        off_switch: None,
        needs_trust: false,
    }),
    server: server(files(folder, "mcp.json", ".vscode/mcp.json", Syntax::Jsonc), "servers", Some("stdio")),
    allowance: Some(Allowance::ByHook { prefixes: &["mcp_sayonce_"] }),
    next_step: None,
    resume: None,
    dialect: Some(Dialect {
        is_sender,
        runs_claude_settings: true,
        runs_hooks_of: Some(copilot::CLIENT.name),
        can_ask: true,
        notice_field: Dialect::COMMON.notice_field,
        ..copilot::DIALECT
    }),
    tools: &[
        ("run_in_terminal", Tool::Shell),
        ("create_file", Tool::Edit),
        ("replace_string_in_file", Tool::Edit),
        ("multi_replace_string_in_file", Tool::Edit),
        ("insert_edit_into_file", Tool::Edit),
        ("apply_patch", Tool::Patch),
        ("read_file", Tool::Read),
    ],
    transcripts: None,
    tested: "payloads",
};

fn folder(machine: Machine) -> String {
    match machine.host.platform() {
        Platform::Linux => machine.in_xdg_config("Code/User"),
        Platform::MacOs => machine.in_user_folder("Library/Application Support/Code/User"),
        Platform::Windows => machine.in_app_data("Code/User"),
    }
}

fn hooks_folder(machine: Machine) -> String {
    machine.in_user_folder(".copilot/hooks")
}

/// Its extensions pass their variables on to other clients too, which then add their own.
fn is_sender(host: &dyn Host, payload: &Payload) -> bool {
    if payload.has("hookEventName") {
        return true;
    }
    let has = |name| host.variable(name).is_some();
    payload.has("timestamp") && has("VSCODE_CWD") && !has("COPILOT_PROJECT_DIR") && !has("GEMINI_PROJECT_DIR")
}
