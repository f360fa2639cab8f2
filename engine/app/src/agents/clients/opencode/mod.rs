//! OpenCode, versions 1 and 2.

mod transcript;

use serde_json::json;

use crate::agents::client::{Allowance, Client, Files, Hooks, Server, Syntax, files, server};
use crate::agents::dialect::Dialect;
use crate::agents::machine::{Machine, Place, project_root};
use crate::agents::tools::Tool;

const SETTINGS: Files = Files {
    user: Place::Either(folder, "opencode.json", "opencode.jsonc"),
    project: Some(Place::Either(project_root, "opencode.json", "opencode.jsonc")),
    syntax: Syntax::Jsonc,
};

pub const CLIENT: Client = Client {
    name: "opencode",
    title: "OpenCode",
    folder,
    program: "opencode",
    hooks: Some(Hooks::by_plugin(
        files(folder, "plugins/sayonce.js", ".opencode/plugins/sayonce.js", Syntax::Script),
        include_str!("plugin.js"),
    )),
    server: Server {
        command_is_list: true,
        environment_key: "environment",
        // Otherwise version 2 offers the tools only to scripts.
        defaults: || json!({ "codemode": false }),
        ..server(SETTINGS, "mcp", Some("local"))
    },
    allowance: Some(Allowance::Needless),
    next_step: None,
    resume: Some("opencode --session"),
    dialect: Some(Dialect { prompt: |payload| payload.text(&["prompt"]).map(unquoted), ..Dialect::COMMON }),
    tools: &[
        ("bash", Tool::Shell),
        ("shell", Tool::Shell),
        ("write", Tool::Edit),
        ("edit", Tool::Edit),
        ("patch", Tool::Patch),
        ("apply_patch", Tool::Patch),
        ("read", Tool::Read),
    ],
    transcripts: Some(transcript::TRANSCRIPTS),
    tested: "run: 1.19.5, 2.2.5",
};

fn folder(machine: Machine) -> String {
    machine.in_xdg_config("opencode")
}

/// `opencode run` puts quotes around its argument, which would pass for somebody else's words.
fn unquoted(prompt: &str) -> &str {
    let inside = prompt.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.replace("\\\"", "").contains('"')).unwrap_or(prompt)
}
