//! Leaves slow upkeep to one detached process that ends by itself.

use anyhow::{Error, Result};

use super::app::App;
use crate::system::host::Process;

/// A detached process is ended after this long. The next one carries on.
pub const TIME_LIMIT_MS: u32 = 240_000;

/// Starts `sayonce` with `arguments`, in this project and store, and does not wait for it.
pub fn start(app: &App, arguments: &[&str]) -> Result<()> {
    let mut command = app.host().runtime().command();
    command.extend(arguments.iter().chain(&["--home", &app.home.path]).map(|word| word.to_string()));
    let process = Process { command, folder: Some(app.project.checkout.root.clone()), ..Process::default() };
    app.host().detach(&process).map_err(|cause| Error::msg(format!("cannot start `sayonce {}`: {cause}", arguments[0])))
}
