//! Windsurf, and the older agent of its successor, Devin Desktop.

use crate::agents::client::{Client, Files, Syntax, server};
use crate::agents::machine::{Machine, Place};

pub const CLIENT: Client = Client::serving(
    "windsurf",
    "Windsurf",
    folder,
    "windsurf",
    server(
        Files { user: Place::In(folder, "mcp_config.json"), project: None, syntax: Syntax::Jsonc },
        "mcpServers",
        None,
    ),
);

fn folder(machine: Machine) -> String {
    machine.in_user_folder(".codeium/windsurf")
}
