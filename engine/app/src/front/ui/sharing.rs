//! Memories that go to the team, and come from it.

use anyhow::{Result, ensure};
use sayonce_memory::record::id::Id;
use serde_json::{Value, json};

use super::routes::Arguments;
use crate::context::app::App;
use crate::features::team::Shared;
use crate::ops::sharing;

pub fn waiting(app: &App) -> Result<Vec<Value>> {
    Ok(sharing::offered(app)?.waiting().map(Shared::to_json).collect())
}

pub fn share(app: &App, arguments: &mut Arguments) -> Result<Value> {
    Ok(json!({ "shared": sharing::share(app, &[arguments.take("id")?], None)?.written }))
}

pub fn trust(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let accepted = sharing::trust(app, arguments.take::<Option<Id>>("version")?.as_slice(), false)?;
    ensure!(!accepted.is_empty(), "no waiting file has this version; it may have changed, so read it again");
    Ok(json!({ "accepted": accepted.iter().map(Shared::to_json).collect::<Value>() }))
}
