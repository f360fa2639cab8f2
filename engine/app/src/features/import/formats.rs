//! Every format that can be imported.
//!
//! Invariant: this file is data. A format is a row here or a client's transcripts, and the first
//! row that recognises a file reads it.

use std::sync::LazyLock;

use anyhow::Result;

use super::{Run, Sample, backup, claude_mem, feedback_memory, json_lines, markdown, mcp_memory, pmb, transcripts};
use crate::agents::client::Client;
use crate::agents::clients;
use crate::agents::machine::Machine;
use crate::agents::transcript::{Keeping, Opening};
use crate::context::app::App;
use crate::system::home;
use crate::system::paths::join;

type FindPlaces = dyn Fn(&App) -> Result<Vec<String>> + Send + Sync;
type ReadFiles = dyn Fn(&mut Run, &[String]) -> Result<()> + Send + Sync;

pub struct Format {
    pub name: &'static str,
    pub help: &'static str,
    /// The files and folders where its tool keeps it.
    pub usual_places: Box<FindPlaces>,
    /// How the names of its files end, in lower case. It picks them out of a folder.
    pub endings: &'static [&'static str],
    pub recognises: Box<dyn Fn(&Sample) -> bool + Send + Sync>,
    /// Reads files, and counts what comes of them in the run's tally.
    pub read: Box<ReadFiles>,
}

pub const MARKDOWN: &[&str] = &[".md", ".markdown", ".mdc", ".cursorrules", ".windsurfrules"];

pub static FORMATS: LazyLock<Vec<Format>> = LazyLock::new(|| {
    let mut clients = clients::ALL.to_vec();
    // The others' transcripts may bear its marks too, so it is tried last.
    clients.sort_by_key(|client| client.name == clients::IMITATED.name);
    let sessions = clients.into_iter().filter_map(past_sessions);
    [backups()].into_iter().chain(sessions).chain(other_formats()).collect()
});

fn backups() -> Format {
    Format {
        name: "backup",
        help: "Every project with its history, as `export --all` writes it",
        usual_places: Box::new(|_| Ok(Vec::new())),
        endings: &[".jsonl"],
        recognises: Box::new(backup::recognises),
        read: Box::new(|run, files| run.each(files, backup::read)),
    }
}

fn past_sessions(client: &'static Client) -> Option<Format> {
    let kept = client.transcripts.as_ref()?;
    Some(Format {
        name: client.name,
        help: kept.title,
        usual_places: Box::new(|app| Ok(on_machine(app, kept.places))),
        endings: match kept.keeping {
            Keeping::Files { .. } => &[".jsonl"],
            Keeping::Database { name, .. } => name,
        },
        recognises: Box::new(|sample| match kept.keeping {
            Keeping::Files { recognises, .. } => {
                recognises(&Opening { text: &sample.text, has_key: &|key| sample.has_key(key) })
            }
            Keeping::Database { schemas, .. } => schemas.iter().any(|schema| sample.has_table(schema.table)),
        }),
        read: Box::new(|run, files| transcripts::read(run, kept, files)),
    })
}

fn other_formats() -> Vec<Format> {
    vec![
        Format {
            name: "claude-mem",
            help: "claude-mem's database",
            usual_places: Box::new(|app| in_tool_folder(app, "CLAUDE_MEM_DATA_DIR", ".claude-mem", "claude-mem.db")),
            endings: &["claude-mem.db"],
            recognises: Box::new(|sample| sample.has_table("observations")),
            read: Box::new(|run, files| run.each(files, claude_mem::read)),
        },
        Format {
            name: "pmb",
            help: "PMB's workspaces",
            usual_places: Box::new(|app| in_tool_folder(app, "PMB_HOME", ".pmb", "workspaces")),
            endings: &["events.sqlite"],
            recognises: Box::new(|sample| sample.has_table("events")),
            read: Box::new(pmb::read),
        },
        Format {
            name: "feedback-memory",
            help: "feedback-memory's snapshot",
            usual_places: Box::new(|app| {
                in_tool_folder(app, "FEEDBACK_MEMORY_DIR", ".feedback-memory", "snapshot.json")
            }),
            endings: &["snapshot.json"],
            recognises: Box::new(|sample| {
                !sample.has_key("text") && (sample.has_key("rules") || sample.has_key("decisions"))
            }),
            read: Box::new(|run, files| run.each(files, feedback_memory::read)),
        },
        Format {
            name: "mcp-memory",
            help: "The graph of the MCP reference memory server",
            usual_places: Box::new(|app| Ok(Vec::from_iter(app.host().variable("MEMORY_FILE_PATH")))),
            endings: &["memory.jsonl", "memory.json"],
            recognises: Box::new(|sample| {
                !sample.has_key("text") && (sample.has_key("entityType") || sample.has_key("relationType"))
            }),
            read: Box::new(|run, files| run.each(files, mcp_memory::read)),
        },
        Format {
            name: "markdown",
            help: "Notes, CLAUDE.md, AGENTS.md, rule files and Claude Code's own memory",
            usual_places: Box::new(markdown::usual_places),
            endings: MARKDOWN,
            recognises: Box::new(|sample| {
                let is_named = MARKDOWN.iter().any(|ending| sample.name.ends_with(ending));
                is_named || (!sample.name.contains("json") && sample.text.trim_start().starts_with(['#', '-']))
            }),
            read: Box::new(markdown::read),
        },
        Format {
            name: "jsonl",
            help: "JSON Lines of memories, as `export` writes them; only `text` is required",
            usual_places: Box::new(|_| Ok(Vec::new())),
            endings: &[".jsonl", ".ndjson"],
            recognises: Box::new(|sample| sample.tables.is_none()),
            read: Box::new(|run, files| run.each(files, json_lines::read)),
        },
    ]
}

pub fn format_named(name: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.name.eq_ignore_ascii_case(name))
}

pub fn on_machine<T>(app: &App, find: fn(Machine) -> T) -> T {
    let user_folder = &home::user_folder(app.host()).unwrap_or_else(|_| "~".into());
    find(Machine { host: app.host(), user_folder, project_root: &app.project.checkout.root })
}

fn in_tool_folder(app: &App, variable: &str, usual: &str, name: &str) -> Result<Vec<String>> {
    let folder = app.host().variable(variable).unwrap_or_else(|| format!("~/{usual}"));
    Ok(vec![join(&home::absolute(app.host(), &folder)?, name)])
}
