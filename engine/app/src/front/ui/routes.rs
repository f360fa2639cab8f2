//! Every route. Each is `POST api/NAME` with a JSON object, and answers with one.
//!
//! Invariant: names and arguments are kept for good.

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{inbox, memories, projects, rules, sessions, sharing};
use crate::context::app::App;
use crate::ops::{self, health};
use crate::system::home::Home;
use crate::system::json;

pub struct Route {
    name: &'static str,
    /// Beside `project`, which every route takes.
    arguments: &'static [&'static str],
    run: fn(&App, &mut Arguments) -> Result<Value>,
}

const fn route(
    name: &'static str,
    arguments: &'static [&'static str],
    run: fn(&App, &mut Arguments) -> Result<Value>,
) -> Route {
    Route { name, arguments, run }
}

const ROUTES: &[Route] = &[
    route("overview", &[], projects::overview),
    route(
        "search",
        &["query", "kinds", "scope", "file", "since", "until", "retired", "usage", "from"],
        memories::search,
    ),
    route("show", &["id"], memories::show),
    route("remember", &["text", "kind", "reason", "files", "scope", "replaces", "until"], memories::remember),
    route("edit", &["id", "change"], memories::edit),
    route("forget", &["id", "replaced_by", "purge", "dry_run", "plan"], memories::forget),
    route("restore", &["id"], memories::restore),
    route("share", &["id"], sharing::share),
    route("trust", &["version", "enforce", "decline"], sharing::trust),
    route("inbox", &["thorough", "from"], inbox::list),
    route("sessions", &["from"], sessions::list),
    route("effect", &[], sessions::effect),
    route("rules", &["from"], rules::list),
    route("try", &["command"], rules::try_command),
    route("preview", &["prompt"], preview),
    route("doctor", &["fix"], doctor),
];

/// These work while the settings are broken, so that the page can say what is wrong.
const NEED_NO_SETTINGS: &[&str] = &["overview", "doctor"];

pub fn find(name: &str) -> Option<&'static Route> {
    ROUTES.iter().find(|route| route.name == name)
}

pub struct Arguments(Map<String, Value>);

impl Arguments {
    /// An argument that is missing or null is its type's default.
    pub fn take<T: DeserializeOwned + Default>(&mut self, name: &str) -> Result<T> {
        let given = self.0.swap_remove(name).filter(|value| !value.is_null());
        given.map_or_else(|| Ok(T::default()), serde_json::from_value).with_context(|| format!("{name} is not valid"))
    }
}

impl Route {
    pub fn call(&self, home: &Home, folder: &str, body: &[u8]) -> Result<Value> {
        let mut arguments = Arguments(json::parse_leniently(body).context("the body is not a JSON object")?);
        let project = arguments.take("project")?;
        if let Some(name) = arguments.0.keys().find(|name| !self.arguments.contains(&name.as_str())) {
            bail!(
                "{} has no argument {name:?}; it takes {}",
                self.name,
                [self.arguments, &["project"]].concat().join(", ")
            );
        }
        let app = projects::open(home, folder, project)?;
        let options = ops::Options { needs_settings: !NEED_NO_SETTINGS.contains(&self.name), starts_upkeep: true };
        ops::run(&app, options, || (self.run)(&app, &mut arguments))
    }
}

fn preview(app: &App, arguments: &mut Arguments) -> Result<Value> {
    Ok(ops::preview::preview(app, arguments.take::<Option<String>>("prompt")?.as_deref())?.to_json())
}

fn doctor(app: &App, arguments: &mut Arguments) -> Result<Value> {
    Ok(health::to_json(&health::doctor(app, arguments.take("fix")?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The table in the manual is the snapshot.
    #[test]
    fn the_routes_are_those_that_are_documented() {
        let (_, section) = include_str!("../../../../../docs/dashboard.md").split_once("\n## Routes").unwrap();
        let rows = section.lines().filter(|line| line.starts_with("| `"));
        let documented = rows.map(|row| row.split('|').take(3).flat_map(|cell| cell.split('`').skip(1).step_by(2)));
        let documented: Vec<Vec<_>> = documented.map(Iterator::collect).collect();
        assert_eq!(documented, ROUTES.iter().map(|it| [&[it.name], it.arguments].concat()).collect::<Vec<_>>());
    }
}
