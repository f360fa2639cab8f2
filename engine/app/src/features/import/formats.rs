//! Every format that can be imported.
//!
//! Invariant: this file is data. A format is a row here, and the first row that recognises a file reads it.

use anyhow::Result;

use super::{Run, Sample, backup, claude_mem, feedback_memory, json_lines, markdown, mcp_memory, pmb, transcripts};
use crate::agents::clients::claude_code::transcript::ClaudeCode;
use crate::agents::clients::codex::transcript::Codex;
use crate::agents::clients::gemini::transcript::Gemini;
use crate::agents::setup::{Folder, Machine};
use crate::context::app::App;
use crate::system::home;
use crate::system::paths::join;

pub struct Format {
    pub name: &'static str,
    pub help: &'static str,
    /// The files and folders where its tool keeps it.
    pub usual_places: fn(&App) -> Result<Vec<String>>,
    /// How the names of its files end, in lower case. It picks them out of a folder.
    pub endings: &'static [&'static str],
    pub recognises: fn(&Sample) -> bool,
    /// Reads files, and counts what comes of them in the run's tally.
    pub read: fn(&mut Run, &[String]) -> Result<()>,
}

const MARKDOWN: &[&str] = &[".md", ".markdown", ".mdc", ".cursorrules", ".windsurfrules"];

pub const FORMATS: &[Format] = &[
    Format {
        name: "backup",
        help: "Every project with its history, as `export --all` writes it",
        usual_places: |_| Ok(Vec::new()),
        endings: &[".jsonl"],
        recognises: backup::recognises,
        read: |run, files| run.each(files, backup::read),
    },
    Format {
        name: "codex",
        help: "Codex's past sessions",
        usual_places: |app| {
            let folder = client_folder(app, Folder::Codex);
            Ok(vec![join(&folder, "sessions"), join(&folder, "archived_sessions")])
        },
        endings: &[".jsonl"],
        recognises: |sample| sample.has_key("payload") && sample.text.contains("\"session_meta\""),
        read: transcripts::read::<Codex>,
    },
    Format {
        name: "gemini",
        help: "Gemini CLI's past sessions",
        usual_places: |app| Ok(vec![join(&client_folder(app, Folder::Gemini), "tmp")]),
        endings: &[".jsonl"],
        recognises: |sample| sample.has_key("projectHash"),
        read: transcripts::read::<Gemini>,
    },
    Format {
        name: "claude-code",
        help: "Claude Code's past sessions",
        usual_places: |app| Ok(vec![join(&client_folder(app, Folder::Claude), "projects")]),
        endings: &[".jsonl"],
        recognises: |sample| {
            ["parentUuid", "leafUuid", "isSidechain"].iter().any(|key| sample.has_key(key))
                || ["sessionId", "cwd", "message"].iter().all(|key| sample.has_key(key))
        },
        read: transcripts::read::<ClaudeCode>,
    },
    Format {
        name: "claude-mem",
        help: "claude-mem's database",
        usual_places: |app| in_tool_folder(app, "CLAUDE_MEM_DATA_DIR", ".claude-mem", "claude-mem.db"),
        endings: &["claude-mem.db"],
        recognises: |sample| sample.has_table("observations"),
        read: |run, files| run.each(files, claude_mem::read),
    },
    Format {
        name: "pmb",
        help: "PMB's workspaces",
        usual_places: |app| in_tool_folder(app, "PMB_HOME", ".pmb", "workspaces"),
        endings: &["events.sqlite"],
        recognises: |sample| sample.has_table("events"),
        read: pmb::read,
    },
    Format {
        name: "feedback-memory",
        help: "feedback-memory's snapshot",
        usual_places: |app| in_tool_folder(app, "FEEDBACK_MEMORY_DIR", ".feedback-memory", "snapshot.json"),
        endings: &["snapshot.json"],
        recognises: |sample| !sample.has_key("text") && (sample.has_key("rules") || sample.has_key("decisions")),
        read: |run, files| run.each(files, feedback_memory::read),
    },
    Format {
        name: "mcp-memory",
        help: "The graph of the MCP reference memory server",
        usual_places: |app| Ok(Vec::from_iter(app.host().variable("MEMORY_FILE_PATH"))),
        endings: &["memory.jsonl", "memory.json"],
        recognises: |sample| {
            !sample.has_key("text") && (sample.has_key("entityType") || sample.has_key("relationType"))
        },
        read: |run, files| run.each(files, mcp_memory::read),
    },
    Format {
        name: "markdown",
        help: "Notes, CLAUDE.md, AGENTS.md, rule files and Claude Code's own memory",
        usual_places: markdown::usual_places,
        endings: MARKDOWN,
        recognises: |sample| {
            let is_named = MARKDOWN.iter().any(|ending| sample.name.ends_with(ending));
            is_named || (!sample.name.contains("json") && sample.text.trim_start().starts_with(['#', '-']))
        },
        read: markdown::read,
    },
    Format {
        name: "jsonl",
        help: "JSON Lines of memories, as `export` writes them; only `text` is required",
        usual_places: |_| Ok(Vec::new()),
        endings: &[".jsonl", ".ndjson"],
        recognises: |sample| sample.tables.is_none(),
        read: |run, files| run.each(files, json_lines::read),
    },
];

pub fn format_named(name: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.name.eq_ignore_ascii_case(name))
}

pub fn client_folder(app: &App, folder: Folder) -> String {
    let user_home = &home::user_folder(app.host()).unwrap_or_else(|_| "~".into());
    Machine { host: app.host(), user_home, project_root: &app.project.checkout.root }.folder(folder)
}

fn in_tool_folder(app: &App, variable: &str, usual: &str, name: &str) -> Result<Vec<String>> {
    let folder = app.host().variable(variable).unwrap_or_else(|| format!("~/{usual}"));
    Ok(vec![join(&home::absolute(app.host(), &folder)?, name)])
}
