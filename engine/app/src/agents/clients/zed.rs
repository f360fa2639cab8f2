//! Zed.

use crate::agents::client::{Client, Syntax, files, server};
use crate::agents::machine::Machine;
use crate::system::host::Platform;

pub const CLIENT: Client = Client::serving(
    "zed",
    "Zed",
    folder,
    // `zed` on the PATH is as often the ZFS event daemon.
    "zeditor",
    server(files(folder, "settings.json", ".zed/settings.json", Syntax::Jsonc), "context_servers", None),
);

fn folder(machine: Machine) -> String {
    match machine.host.platform() {
        Platform::Linux => machine.in_xdg_config("zed"),
        Platform::MacOs => machine.in_user_folder(".config/zed"),
        Platform::Windows => machine.in_app_data("Zed"),
    }
}
