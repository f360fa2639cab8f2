//! Notices when the store needs slow work.

use anyhow::Result;

use crate::context::app::App;
use crate::context::background::{TIME_LIMIT_MS, start};
use crate::features::vectors;

/// Starts `index` if an index is behind, or memories lack vectors, and nobody is at it.
pub fn catch_up(app: &App) -> Result<()> {
    let behind = app.store.shelves().into_iter().filter(|shelf| shelf.is_behind());
    let claimed = behind.filter(|shelf| shelf.lease().take(TIME_LIMIT_MS)).count();
    if vectors::claim(app) || claimed > 0 { start(app, &["index", "--detached"]) } else { Ok(()) }
}
