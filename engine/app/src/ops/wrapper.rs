//! What happens around every request and every write, whichever way it came in.

use anyhow::{Result, bail};

use super::upkeep;
use crate::context::app::App;
use crate::features::{team, vectors};

/// All that front ends may differ in.
#[derive(Clone, Copy)]
pub struct Options {
    /// Refuse while the settings are broken. False for what mends them, and for a caller who cannot.
    pub needs_settings: bool,
    /// Leave slow work to a detached process afterwards. A server does, since its client may have no hooks.
    pub starts_upkeep: bool,
}

/// Without a checkout there is no project to register, and the team's files are unknown, not gone.
pub(super) fn has_checkout(app: &App) -> bool {
    app.store.workspace.is_some()
}

/// Serves one request.
pub fn run<T>(app: &App, options: Options, request: impl FnOnce() -> Result<T>) -> Result<T> {
    if options.needs_settings
        && let Some(fault) = &app.config.fault
    {
        bail!("{fault}");
    }
    if has_checkout(app) {
        team::notice_changes(app);
    }
    let outcome = request()?;
    if options.starts_upkeep {
        // The next request tries again.
        upkeep::catch_up(app).ok();
    }
    Ok(outcome)
}

/// Registers the project, makes a change, and gives any new words their vectors.
pub fn write<T, E: Into<anyhow::Error>>(app: &App, change: impl FnOnce() -> Result<T, E>) -> Result<T> {
    if has_checkout(app) {
        app.register();
    }
    write_in_bulk(app, || change().map_err(Into::into))
}

/// As [`write`], for a feature that may write to any project or none, and registers those that it does.
pub fn write_in_bulk<T>(app: &App, change: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = change()?;
    app.store.refresh();
    vectors::top_up(app);
    Ok(outcome)
}
