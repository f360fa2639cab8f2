//! Notices when the store needs slow work.

use anyhow::Result;

use crate::context::app::App;
use crate::context::background::{TIME_LIMIT_MS, start};
use crate::context::config::Config;
use crate::features::vectors;
use crate::system::home::Home;

/// Starts `index` if an index is behind, or memories lack vectors, and nobody is at it.
pub fn catch_up(app: &App) -> Result<()> {
    let behind = app.store.shelves_and_history().into_iter().filter(|shelf| shelf.is_behind());
    let claimed = behind.filter(|shelf| shelf.lease().take(TIME_LIMIT_MS)).count();
    if vectors::claim(app) || claimed > 0 { start(app, &["index", "--detached"]) } else { Ok(()) }
}

/// Starts `index` if the history has outgrown its settings.
pub fn trim_history_if_due(app: &App) -> Result<()> {
    let Some(retention) = app.config.retention() else { return Ok(()) };
    let turns = &app.store.turns;
    if retention.is_exceeded_by(turns)? && turns.lease().take(TIME_LIMIT_MS) {
        start(app, &["index", "--detached"])?;
    }
    Ok(())
}

/// Holds each project's history to that project's settings. The indexes must be up to date.
pub fn trim_histories(home: &Home) -> Result<()> {
    for key in home.project_keys()? {
        if let Some(retention) = Config::load(home, &key).retention() {
            retention.apply(&home.history_shelf(&key))?;
        }
    }
    Ok(())
}
