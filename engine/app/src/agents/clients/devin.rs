//! Devin Desktop and the Devin CLI.

use crate::agents::client::{Client, Syntax, files, server};
use crate::agents::machine::Machine;
use crate::system::host::Platform;

pub const CLIENT: Client = Client::serving(
    "devin",
    "Devin Desktop",
    folder,
    "devin",
    server(files(folder, "mcp_config.json", ".devin/mcp_config.json", Syntax::Jsonc), "mcpServers", None),
);

fn folder(machine: Machine) -> String {
    match machine.host.platform() {
        Platform::Linux | Platform::MacOs => machine.in_user_folder(".config/devin"),
        Platform::Windows => machine.in_app_data("devin"),
    }
}
