//! OpenCode.

use crate::agents::client::{Client, Files, Server, Syntax};
use crate::agents::machine::{Machine, Place, project_root};

pub const CLIENT: Client = Client::serving(
    "opencode",
    "OpenCode",
    folder,
    "opencode",
    Server {
        files: Files {
            user: Place::Either(folder, "opencode.json", "opencode.jsonc"),
            project: Some(Place::Either(project_root, "opencode.json", "opencode.jsonc")),
            syntax: Syntax::Jsonc,
        },
        key: "mcp",
        transport: Some("local"),
        command_is_list: true,
        environment_key: "environment",
        passing: None,
    },
);

fn folder(machine: Machine) -> String {
    machine.in_xdg_config("opencode")
}
