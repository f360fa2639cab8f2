//! Continue. It loads every file in `mcpServers`, so the user's YAML needs no edit.

use crate::agents::client::{Client, Syntax, files, server};
use crate::agents::machine::Machine;

pub const CLIENT: Client = Client::serving(
    "continue",
    "Continue",
    folder,
    "cn",
    server(
        files(folder, "mcpServers/sayonce.json", ".continue/mcpServers/sayonce.json", Syntax::Jsonc),
        "mcpServers",
        None,
    ),
);

fn folder(machine: Machine) -> String {
    machine.moved_by("CONTINUE_GLOBAL_DIR").unwrap_or_else(|| machine.in_user_folder(".continue"))
}
