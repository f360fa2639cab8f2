//! Memories that go to the team, and come from it.

use anyhow::{Result, ensure};
use sayonce_memory::record::id::Id;
use serde_json::{Value, json};

use super::routes::Arguments;
use crate::context::app::App;
use crate::features::team::{self, Folder, Shared};

/// Without a checkout the team's files are unknown, not gone.
fn has_checkout(app: &App) -> bool {
    app.store.workspace.is_some()
}

pub fn notice_changes(app: &App) {
    if has_checkout(app) {
        team::notice_changes(app);
    }
}

fn need_checkout(app: &App) -> Result<()> {
    ensure!(has_checkout(app), "this project's folder is not on this machine; run `sayonce ui` in a clone of it");
    Ok(())
}

pub fn waiting(app: &App) -> Result<Vec<Value>> {
    Ok(if has_checkout(app) { Folder::read(app)?.waiting().map(Shared::to_json).collect() } else { Vec::new() })
}

pub fn share(app: &App, arguments: &mut Arguments) -> Result<Value> {
    need_checkout(app)?;
    Ok(json!({ "shared": team::share(app, &[arguments.take("id")?])? }))
}

pub fn trust(app: &App, arguments: &mut Arguments) -> Result<Value> {
    need_checkout(app)?;
    let accepted = team::accept(app, arguments.take::<Option<Id>>("version")?.as_slice())?;
    ensure!(!accepted.is_empty(), "no waiting file has this version; it may have changed, so read it again");
    Ok(json!({ "accepted": accepted.iter().map(Shared::to_json).collect::<Value>() }))
}
