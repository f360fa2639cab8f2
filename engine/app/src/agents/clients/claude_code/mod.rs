//! Claude Code.

mod rejections;
mod transcript;

use crate::agents::client::{Allowance, Client, Files, Hooks, Layout, Syntax, files, on, on_tools, server};
use crate::agents::dialect::{Dialect, Moment};
use crate::agents::machine::{Machine, Place};
use crate::agents::tools::Tool;

const GUARDED_TOOLS: &str =
    "^(Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|Read|WebFetch|WebSearch|mcp__.*)$";

pub const CLIENT: Client = Client {
    name: "claude-code",
    title: "Claude Code",
    folder,
    program: "claude",
    hooks: Some(Hooks {
        // Registrations hold this machine's paths, so a project's go in the files that are not committed.
        files: files(folder, "settings.json", ".claude/settings.local.json", Syntax::Json),
        shared_file: Some(".claude/settings.json"),
        layout: Layout::Grouped,
        ticks_per_second: 1,
        events: &[
            on("SessionStart", Moment::SessionStart, 10),
            on("SubagentStart", Moment::SubagentStart, 5),
            on("UserPromptSubmit", Moment::Prompt, 5),
            on_tools("PreToolUse", Moment::BeforeTool, GUARDED_TOOLS),
            on_tools("PostToolUse", Moment::AfterTool, "Bash|PowerShell|Write|Edit|MultiEdit|NotebookEdit|Read"),
            on_tools("PostToolUseFailure", Moment::ToolFailed, "Bash|PowerShell"),
            on("Stop", Moment::Stop, 10),
            on("SessionEnd", Moment::SessionEnd, 5),
        ],
        off_switch: Some((&["disableAllHooks"], true)),
        needs_trust: false,
    }),
    server: server(
        Files {
            user: Place::In(state_folder, ".claude.json"),
            project: Some(Place::PerProject(state_folder, ".claude.json")),
            syntax: Syntax::Json,
        },
        "mcpServers",
        Some("stdio"),
    ),
    allowance: Some(Allowance::Rule { list: &["permissions", "allow"], rule: "mcp__sayonce" }),
    next_step: None,
    resume: Some("claude --resume"),
    dialect: Some(DIALECT),
    tools: &[
        ("Bash", Tool::Shell),
        ("PowerShell", Tool::Shell),
        ("Monitor", Tool::Shell),
        ("Write", Tool::Edit),
        ("Edit", Tool::Edit),
        ("MultiEdit", Tool::Edit),
        ("NotebookEdit", Tool::Edit),
        ("Read", Tool::Read),
    ],
    transcripts: Some(transcript::TRANSCRIPTS),
    tested: "run: 2.1.358",
};

const DIALECT: Dialect = Dialect {
    runs_claude_settings: true,
    can_ask: true,
    deaf_at: &[],
    rejections: Some(rejections::read),
    ..Dialect::COMMON
};

fn folder(machine: Machine) -> String {
    machine.moved_by("CLAUDE_CONFIG_DIR").unwrap_or_else(|| machine.in_user_folder(".claude"))
}

/// Where `.claude.json` is: beside the settings folder, unless that was moved.
fn state_folder(machine: Machine) -> String {
    machine.moved_by("CLAUDE_CONFIG_DIR").unwrap_or_else(|| machine.user_folder.into())
}
