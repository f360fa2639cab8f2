//! Memories that go to the team, and come from it.

use anyhow::{Result, ensure};
use sayonce_memory::record::id::Id;
use serde_json::{Value, json};

use super::routes::Arguments;
use crate::context::app::App;
use crate::features::team::Shared;
use crate::ops::sharing;

pub fn waiting(app: &App) -> Result<Vec<Value>> {
    let view = |shared: &Shared| {
        let mut view = shared.to_json();
        view["does"] = json!(shared.offer.content.effective_check().map(|check| check.describe()));
        view
    };
    Ok(sharing::offered(app)?.waiting().map(view).collect())
}

pub fn share(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let sharing = sharing::share(app, &[arguments.take("id")?], None)?;
    Ok(json!({ "shared": sharing.written, "sections": sharing.sections }))
}

pub fn trust(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let version: Option<Id> = arguments.take("version")?;
    let versions = version.as_slice();
    let is_declining = arguments.take("decline")?;
    let files = if is_declining { sharing::decline(app, versions)? } else { sharing::trust(app, versions, false)? };
    ensure!(!files.is_empty(), "no waiting file has this version; it may have changed, so read it again");
    let views = Value::from_iter(files.iter().map(Shared::to_json));
    if is_declining {
        return Ok(json!({ "accepted": [], "declined": views, "notes": [] }));
    }
    let rules = if arguments.take("enforce")? { sharing::enforce(app, versions)? } else { Vec::new() };
    Ok(json!({ "accepted": views, "notes": sharing::notes(app, &files, &rules)? }))
}
