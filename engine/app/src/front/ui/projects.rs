//! The projects that the page can switch between.

use anyhow::{Context, Result};
use sayonce_memory::Kind;
use sayonce_memory::record::id::Id;
use sayonce_memory::shelf::Pace;
use sayonce_memory::shelf::keys::Key;
use serde_json::{Map, Value, json};

use super::routes::Arguments;
use crate::context::app::App;
use crate::context::project::{Known, Project};
use crate::system::VERSION;
use crate::system::home::Home;

/// The project with `key`, or else the one that the dashboard was started in.
pub fn open(home: &Home, folder: &str, key: Option<String>) -> Result<App> {
    let own = Project::find(home, folder);
    let Some(key) = key.filter(|key| key != own.key.as_str()) else {
        return Ok(App::of(home.clone(), own, folder, Pace::Patient));
    };
    let found: Option<Id> = home.project_keys()?.into_iter().find(|known| known.as_str() == key);
    let key =
        found.with_context(|| format!("no project has the key {key:?}; `sayonce project list` shows the keys"))?;
    Ok(App::of_known(home, &Known::read(home, &key)?))
}

pub fn overview(app: &App, _: &mut Arguments) -> Result<Value> {
    let store = &app.store;
    let project = &app.project;
    let counted = |kind: &Kind| Ok((kind.to_string(), store.count(&Key::Kind(*kind))?.into()));
    let kinds = Kind::ALL.iter().map(counted).collect::<Result<Map<_, _>>>()?;
    let others = Known::all(&app.home).into_iter().filter(|known| known.key != project.key);
    let others = others.map(|known| json!({ "key": known.key, "name": known.name(), "root": known.paths().next() }));
    let root = store.workspace.is_some().then_some(&project.checkout.root);
    Ok(json!({
        "version": VERSION,
        "project": { "key": project.key, "name": project.name(), "root": root },
        "other_projects": others.collect::<Value>(),
        "kinds": kinds,
        "retired": store.count(&Key::Retired)?,
    }))
}
