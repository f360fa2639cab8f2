//! Everything that the `sayonce` executable does, with no IO of its own. A host implements [`host::Host`], calls
//! [`run`], and does what that returns.
//!
//! This crate serves sayonce's own hosts, and its interface changes between releases. Programs embed `sayonce-memory`.

mod agents;
mod context;
mod features;
mod front;
mod ops;
mod system;

use std::rc::Rc;

use self::front::{cli, hook};
pub use self::front::{embedded, mcp, ui};
#[cfg(feature = "fake-host")]
pub use self::system::fake_host::FakeHost;
pub use self::system::{VERSION, host};
use self::system::{faults, home};
pub use crate::front::hook::TIME_LIMIT_MS as HOOK_TIME_LIMIT_MS;
use crate::system::host::Host;

/// What the host does after `run`.
pub enum Next {
    Exit(u8),
    /// Speak MCP on standard input and output until the client goes.
    ServeMcp(mcp::Server),
    /// Serve the dashboard over HTTP until the process is ended.
    ServeUi(ui::Dashboard),
}

/// Whether these arguments start a hook, which must exit 0 and stay silent even if the engine crashes, and which
/// the host must end at [`HOOK_TIME_LIMIT_MS`].
pub fn is_hook(arguments: &[String]) -> bool {
    hook::Options::parse(arguments).is_some()
}

/// Runs one command. `arguments` come without the program's name.
pub fn run(host: Rc<dyn Host>, arguments: &[String]) -> Next {
    match hook::Options::parse(arguments) {
        Some(options) => {
            hook::run(host, &options);
            Next::Exit(0)
        }
        None => cli::run(host, arguments),
    }
}

/// Notes for `doctor` that the hook started by `arguments` crashed.
pub fn note_crash(host: Rc<dyn Host>, arguments: &[String], cause: &str) {
    note_hook_fault(host, arguments, &format!("sayonce crashed: {cause}"));
}

/// Notes for `doctor` that the hook started by `arguments` was ended at [`HOOK_TIME_LIMIT_MS`].
pub fn note_timeout(host: Rc<dyn Host>, arguments: &[String]) {
    note_hook_fault(host, arguments, &format!("a hook timed out, and was ended after {HOOK_TIME_LIMIT_MS} ms"));
}

fn note_hook_fault(host: Rc<dyn Host>, arguments: &[String], cause: &str) {
    let home = hook::Options::parse(arguments).and_then(|options| options.home);
    if let Ok(home) = home::Home::find(host, home.as_deref()) {
        faults::note(&home, "hook", cause);
    }
}
