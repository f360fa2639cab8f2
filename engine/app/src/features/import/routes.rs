//! Decides which project gets what a source files under a name or a folder.
//!
//! Invariant: several projects' memories never meet in one because their folders are gone.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::str::FromStr;

use anyhow::{Result, bail};

use crate::context::app::App;
use crate::context::project::{Checkout, Known};
use crate::system::home;
use crate::system::paths::{self, is_within};

/// Claude Code makes its worktrees here, inside the main checkout, and removes them when their work is done.
const WORKTREES: &str = "/.claude/worktrees/";

/// One `--map`.
#[derive(Clone)]
pub struct Mapping {
    name: String,
    folder: String,
}

impl FromStr for Mapping {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').filter(|(name, folder)| !name.is_empty() && !folder.is_empty());
        let (name, folder) = parts.ok_or("write it as NAME=PATH, such as shop=~/code/shop")?;
        Ok(Self { name: with_slashes(name), folder: folder.to_owned() })
    }
}

#[derive(Clone)]
pub struct Route {
    /// A folder of the project, as it is now.
    pub folder: String,
    /// The project's root as the source knew it, which its paths start from.
    pub old_root: String,
}

pub struct Routes<'a> {
    app: &'a App,
    /// Each with whether it has matched.
    mappings: Vec<(Mapping, Cell<bool>)>,
    is_source_named: bool,
    known: OnceCell<Vec<Known>>,
}

fn with_slashes(path: &str) -> String {
    path.replace('\\', "/").trim_end_matches('/').to_owned()
}

impl<'a> Routes<'a> {
    pub fn new(app: &'a App, given: Vec<Mapping>, is_source_named: bool) -> Result<Self> {
        let mut routes = Self { app, mappings: Vec::new(), is_source_named, known: OnceCell::new() };
        for Mapping { name, folder } in given {
            let name = if name.starts_with("~/") { with_slashes(&home::absolute(app.host(), &name)?) } else { name };
            let real = app.host().real_path(&home::absolute(app.host(), &folder)?).filter(|it| routes.is_folder(it));
            let Some(folder) = real else { bail!("--map {name}: {folder} is no folder; give the project's checkout") };
            routes.mappings.push((Mapping { name, folder }, Cell::new(false)));
        }
        routes.mappings.sort_by_key(|(mapping, _)| std::cmp::Reverse(mapping.name.len()));
        Ok(routes)
    }

    fn is_folder(&self, path: &str) -> bool {
        paths::is_absolute(path) && self.app.host().metadata(path).is_some_and(|found| found.is_folder)
    }

    /// The route that `--map` gives a name or a folder, or one that it lies within.
    pub fn mapped(&self, name: &str) -> Option<Route> {
        let is_last_part = |it: &Mapping| paths::is_absolute(name) && paths::name(name) == it.name;
        let (mapping, is_used) = self.mappings.iter().find(|(it, _)| is_within(name, &it.name) || is_last_part(it))?;
        is_used.set(true);
        let old_root = if is_last_part(mapping) { name } else { &mapping.name };
        Some(Route { folder: mapping.folder.clone(), old_root: old_root.to_owned() })
    }

    pub fn unused(&self) -> Vec<String> {
        self.mappings.iter().filter(|(_, is_used)| !is_used.get()).map(|(it, _)| it.name.clone()).collect()
    }

    /// The project that work done in `folder` belongs to, even if that has moved or was a worktree.
    pub fn of_folder(&self, folder: &str) -> Option<Route> {
        let host = self.app.host();
        if let Some(route) = self.mapped(folder) {
            return Some(route);
        }
        if self.is_folder(folder) {
            return Some(Route { folder: folder.to_owned(), old_root: Checkout::around(host, folder).root });
        }
        let spelled = with_slashes(folder);
        if let Some((main, rest)) = spelled.split_once(WORKTREES) {
            let old_root = format!("{main}{WORKTREES}{}", rest.split('/').next().unwrap_or(rest));
            return self.of_folder(main).map(|route| Route { old_root, ..route });
        }
        // A repository of dotfiles in the user's folder has nothing to do with the projects that stood below it.
        let is_project = |root: &str| home::user_folder(host).is_ok_and(|user| !is_within(&user, root));
        let moved = |known: &Known| {
            let old_root = known.paths().find(|old| is_within(folder, old) && !self.is_folder(old))?.to_owned();
            Some(Route { folder: known.paths().find(|path| self.is_folder(path))?.to_owned(), old_root })
        };
        let around = paths::is_absolute(folder).then(|| Checkout::around(host, folder));
        let around = around.filter(|checkout| checkout.git.is_some() && is_project(&checkout.root));
        (self.known.get_or_init(|| Known::all(&self.app.home)).iter().find_map(moved))
            .or(around.map(|checkout| Route { folder: checkout.root.clone(), old_root: checkout.root }))
    }

    /// This project, if the user named a source that is all about one folder. `folders` are all that it is about.
    pub fn adopted<'f>(&self, folders: impl Iterator<Item = &'f str>) -> Option<Route> {
        let folders: BTreeSet<_> = folders.collect();
        let top = folders.first().filter(|top| folders.iter().all(|folder| is_within(folder, top)))?;
        self.is_source_named.then(|| Route { folder: self.app.folder.clone(), old_root: (*top).to_owned() })
    }
}

/// Why what belongs to `folder` has no project, and the mend.
pub fn gone(folder: &str) -> String {
    let mapping = format!("{folder}=PATH");
    format!("that folder is gone; say where the project is now with --map {mapping:?}")
}
