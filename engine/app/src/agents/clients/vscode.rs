//! VS Code. Setup gives it no hooks, but it runs Claude Code's with tools of its own.

use crate::agents::client::{Client, Syntax, files, server};
use crate::agents::machine::Machine;
use crate::agents::tools::Tool;
use crate::system::host::Platform;

pub const CLIENT: Client = Client {
    tools: &[
        ("run_in_terminal", Tool::Shell),
        ("create_file", Tool::Edit),
        ("replace_string_in_file", Tool::Edit),
        ("read_file", Tool::Read),
    ],
    ..Client::serving(
        "vscode",
        "VS Code",
        folder,
        "code",
        server(files(folder, "mcp.json", ".vscode/mcp.json", Syntax::Jsonc), "servers", Some("stdio")),
    )
};

fn folder(machine: Machine) -> String {
    match machine.host.platform() {
        Platform::Linux => machine.in_xdg_config("Code/User"),
        Platform::MacOs => machine.in_user_folder("Library/Application Support/Code/User"),
        Platform::Windows => machine.in_app_data("Code/User"),
    }
}
