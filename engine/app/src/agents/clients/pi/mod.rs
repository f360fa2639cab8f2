//! pi.

mod transcript;

use serde_json::json;

use crate::agents::client::{Allowance, Client, Hooks, Server, Syntax, files, server};
use crate::agents::dialect::Dialect;
use crate::agents::machine::Machine;
use crate::agents::tools::Tool;

pub const CLIENT: Client = Client {
    name: "pi",
    title: "pi",
    folder,
    program: "pi",
    hooks: Some(Hooks::by_plugin(
        files(folder, "extensions/sayonce.js", ".pi/extensions/sayonce.js", Syntax::Script),
        include_str!("extension.js"),
    )),
    server: Server {
        // Otherwise the tools are not declared to the model.
        defaults: || json!({ "exposure": "direct" }),
        ..server(files(folder, "mcp.json", ".pi/mcp.json", Syntax::Json), "mcpServers", None)
    },
    allowance: Some(Allowance::Needless),
    next_step: None,
    resume: Some("pi --session"),
    dialect: Some(Dialect::COMMON),
    tools: &[
        ("bash", Tool::Shell),
        ("powershell", Tool::Shell),
        ("write", Tool::Edit),
        ("edit", Tool::Edit),
        ("read", Tool::Read),
    ],
    transcripts: Some(transcript::TRANSCRIPTS),
    tested: "run: 1.11.0",
};

fn folder(machine: Machine) -> String {
    machine.moved_by("PI_CODING_AGENT_DIR").unwrap_or_else(|| machine.in_user_folder(".pi/agent"))
}
