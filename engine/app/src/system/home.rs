//! The folder that holds the store.

use std::rc::Rc;

use anyhow::{Context, Error, Result};
use sayonce_memory::Scope;
use sayonce_memory::record::id::Id;
use sayonce_memory::shelf::{Pace, Shelf};
use sayonce_memory::store::project_folder;

use super::host::{Host, Platform};
use super::paths::{is_absolute, join};

#[derive(Clone)]
pub struct Home {
    pub host: Rc<dyn Host>,
    pub path: String,
    /// Whether the user chose it, by flag or variable.
    pub is_custom: bool,
}

impl Home {
    pub fn find(host: Rc<dyn Host>, flag: Option<&str>) -> Result<Self> {
        let chosen = flag.map(String::from).or_else(|| host.variable("SAYONCE_HOME"));
        let path = match chosen.as_deref() {
            None => join(&user_folder(&*host)?, ".sayonce"),
            Some(path) => absolute(&*host, path)?,
        };
        Ok(Self { path: path.trim_end_matches(['/', '\\']).to_owned(), is_custom: chosen.is_some(), host })
    }

    pub fn file(&self, name: &str) -> String {
        join(&self.path, name)
    }

    pub fn project_keys(&self) -> Result<Vec<Id>> {
        let entries = self.host.list(&self.file("projects"))?;
        let mut keys: Vec<Id> =
            entries.into_iter().filter(|it| it.is_folder).flat_map(|it| it.name.try_into()).collect();
        keys.sort();
        Ok(keys)
    }

    pub fn project_shelf(&self, key: &Id, pace: Pace) -> Shelf {
        Shelf::new(self.host.clone(), project_folder(&self.path, key), Scope::Project, pace)
    }

    pub fn history_shelf(&self, key: &Id) -> Shelf {
        sayonce_memory::store::history::shelf_in(self.host.clone(), &project_folder(&self.path, key), Pace::Patient)
    }

    /// Of the projects that have any.
    pub fn history_shelves(&self) -> Result<Vec<Shelf>> {
        let mut shelves: Vec<_> = self.project_keys()?.iter().map(|key| self.history_shelf(key)).collect();
        shelves.retain(|shelf| self.host.metadata(&shelf.folder).is_some());
        Ok(shelves)
    }

    /// The user's shelf, and then every project's.
    pub fn shelves(&self) -> Result<Vec<Shelf>> {
        let user = Shelf::new(self.host.clone(), self.file("user"), Scope::User, Pace::Patient);
        Ok([user]
            .into_iter()
            .chain(self.project_keys()?.iter().map(|key| self.project_shelf(key, Pace::Patient)))
            .collect())
    }
}

pub fn user_folder(host: &dyn Host) -> Result<String> {
    let name = if host.platform() == Platform::Windows { "USERPROFILE" } else { "HOME" };
    host.variable(name).with_context(|| format!("{name} is not set; set it, or set SAYONCE_HOME to the store's folder"))
}

pub fn working_folder(host: &dyn Host) -> Result<String> {
    host.working_folder().map_err(Error::msg).context("cannot find the working folder; change to one that exists")
}

/// Where the working folder of a long-lived process is now, since it may have been moved. If it was removed, it is
/// whatever has taken its place at `started_in`.
pub fn followed_folder(host: &dyn Host, started_in: &str) -> String {
    match host.real_path(".") {
        Some(now) if host.real_path(started_in).as_ref() != Some(&now) => now,
        _ => started_in.to_owned(),
    }
}

/// A path as the user typed it. `~` is expanded too, since a settings file has no shell to do that.
pub fn absolute(host: &dyn Host, path: &str) -> Result<String> {
    Ok(match path.strip_prefix("~/") {
        Some(rest) => join(&user_folder(host)?, rest),
        None if is_absolute(path) => path.to_owned(),
        None => join(&working_folder(host)?, path),
    })
}
