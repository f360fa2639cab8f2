//! Tells which project a folder belongs to. A project is a repository, not a path: its subfolders, worktrees and clones
//! share it.
//!
//! Invariant: `places/` only saves work. Without it the alias records lead to the same project, and a new project's key
//! is derived from what it is known by, so processes that meet it at once agree.

mod aliases;
mod checkout;
mod commits;
mod files;
mod merge;

use std::cell::Cell;
use std::collections::BTreeSet;

use anyhow::Result;
use sayonce_memory::record::id::Id;
use sayonce_memory::shelf::Pace;
use serde::{Deserialize, Serialize};

pub use self::aliases::{Alias, Known, write as write_aliases};
pub use self::checkout::Checkout;
use self::checkout::Remote;
pub use self::commits::GitCommit;
pub use self::files::Files;
pub use self::merge::{adopt_histories, merge};
use crate::system::home::Home;
use crate::system::host::{Durability, Host};
use crate::system::{json, paths};

/// How far a clone of a clone on this disk is followed.
const MAX_LOCAL_CLONES: usize = 4;

/// What can be seen of a checkout without running git.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Marks {
    path: String,
    birth: i64,
    remote: Option<String>,
    has_history: bool,
}

/// A file in `places/`.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Place {
    project: Id,
    marks: Marks,
    root_commit: Option<String>,
    apart: bool,
}

pub struct Project {
    pub key: Id,
    pub checkout: Checkout,
    place: Place,
    is_registered: Cell<bool>,
}

fn place_file(home: &Home, path: &str) -> String {
    home.file(&format!("places/{}", Id::derived(&[path])))
}

/// The checkout whose remote and history identify this one, and that remote. A clone of a working tree on this disk is
/// whatever that tree is.
fn source_of(host: &dyn Host, checkout: &Checkout) -> (Checkout, Option<String>) {
    let mut source = checkout.clone();
    for _ in 0..MAX_LOCAL_CLONES {
        match source.remote(host) {
            None => break,
            Some(Remote::Address(address)) => return (source, Some(address)),
            Some(Remote::Folder(folder)) => {
                let tree = folder.strip_suffix("/.git").unwrap_or(&folder);
                if host.metadata(&paths::join(tree, ".git")).is_none() {
                    // If the folder is gone, only the history tells what it was.
                    return (source, host.metadata(&folder).map(|_| folder));
                }
                source = Checkout::around(host, tree);
            }
        }
    }
    (source, None)
}

impl Place {
    fn read(home: &Home, path: &str) -> Option<Self> {
        let bytes = home.host.read(&place_file(home, path)).ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    fn aliases(&self) -> Vec<Alias> {
        let Marks { path, birth, remote, .. } = self.marks.clone();
        let mut aliases = Vec::new();
        if !self.apart {
            aliases.extend(remote.map(|value| Alias::Remote { value }));
            aliases.extend(self.root_commit.clone().map(|value| Alias::RootCommit { value }));
        }
        aliases.push(Alias::Path { value: path, birth, apart: self.apart });
        aliases
    }

    fn as_known(&self) -> Known {
        Known {
            key: self.project.clone(),
            aliases: self.aliases().into_iter().map(|it| (Default::default(), it)).collect(),
        }
    }

    /// The key of a new project.
    fn derived_key(&self) -> Id {
        match (&self.marks.remote, &self.root_commit) {
            (Some(remote), _) => Id::derived(&["remote", remote]),
            (None, Some(commit)) => Id::derived(&["root commit", commit]),
            (None, None) => Id::derived(&["path", &self.marks.path, &self.marks.birth.to_string()]),
        }
    }

    /// The project that this place belongs to, by the strongest evidence, and whether the user split it off.
    fn owner<'a>(&self, host: &dyn Host, projects: &'a [Known]) -> Option<(&'a Known, bool)> {
        if let Some(owner) = self.owner_by_place(host, projects) {
            return Some(owner);
        }
        self.owner_by_repository(projects).map(|known| (known, false))
    }

    /// The project that was last seen in this very folder, wherever that lay then.
    fn owner_by_place<'a>(&self, host: &dyn Host, projects: &'a [Known]) -> Option<(&'a Known, bool)> {
        let mut sightings = Vec::new();
        for known in projects {
            for (time, alias) in &known.aliases {
                if let Alias::Path { apart, .. } = alias
                    && self.is_same_folder(host, known, alias)
                {
                    sightings.push((time, known, *apart));
                }
            }
        }
        let (_, known, apart) = sightings.into_iter().max_by_key(|(time, ..)| *time)?;
        Some((known, apart))
    }

    /// `alias` is one of `known`'s.
    fn is_same_folder(&self, host: &dyn Host, known: &Known, alias: &Alias) -> bool {
        let Alias::Path { value: path, birth, apart } = alias else { return false };
        if self.marks.birth == 0 {
            return *apart && *path == self.marks.path;
        }
        if *birth != self.marks.birth {
            return false;
        }
        if *path == self.marks.path {
            return true;
        }
        if host.metadata(path).is_some() {
            return false;
        }
        // It seems to have moved, but repositories that were unpacked together can share a birth time.
        let is_other =
            self.root_commit.is_some() && known.has_root_commit() && !self.as_known().is_same_repository(known);
        !is_other
    }

    fn owner_by_repository<'a>(&self, projects: &'a [Known]) -> Option<&'a Known> {
        let own = self.as_known();
        let mut same = projects.iter().filter(|known| own.is_same_repository(known));
        if own.has_remote()
            && let Some(known) = same.clone().find(|known| known.has_remote())
        {
            return Some(known);
        }
        if let Some(known) = same.next() {
            return Some(known);
        }
        // A folder that has since become a repository.
        projects.iter().find(|known| {
            known.paths().any(|it| it == self.marks.path)
                && known.each().all(|it| matches!(it, Alias::Path { .. } | Alias::Key { .. }))
        })
    }
}

impl Project {
    /// A project that the store does not know yet is not written to it until `register`.
    pub fn find(home: &Home, folder: &str) -> Self {
        Self::of(home, Checkout::around(&*home.host, folder))
    }

    pub fn of(home: &Home, checkout: Checkout) -> Self {
        let host = &*home.host;
        let (source, remote) = source_of(host, &checkout);
        let path = checkout.location(host);
        let birth = checkout.birth(host);
        let marks = Marks { path, birth, remote, has_history: source.has_whole_history(host) };
        let cached = Place::read(home, &marks.path);
        if let Some(place) = cached.clone().filter(|place| place.marks == marks) {
            return Self::at(checkout, place, true);
        }

        let earlier = cached.filter(|place| place.marks.birth == birth && birth != 0);
        let mut root_commit = earlier.as_ref().and_then(|place| place.root_commit.clone());
        if root_commit.is_none() && marks.has_history {
            root_commit = source.root_commit(host);
        }
        let mut place = Place { project: Id::derived(&[]), marks, root_commit, apart: false };
        place.project = place.derived_key();
        let projects = Known::all(home);
        let Some((owner, apart)) = place.owner(host, &projects) else { return Self::at(checkout, place, false) };
        place.project = owner.key.clone();
        place.apart = apart;
        // Its first remote may show it to be a clone of another project here.
        let remote = place.marks.remote.clone().map(|value| Alias::Remote { value });
        if !apart
            && !owner.has_remote()
            && let Some(remote) = remote
            && let Some(other) = projects.iter().find(|known| known.has(&remote))
            && merge(home, &owner.key, &other.key).is_ok()
        {
            place.project = other.key.clone();
        }
        let project = Self::at(checkout, place, false);
        project.register(home);
        project
    }

    /// A project whose folder is gone, or on another machine. Its own folder in the store stands in for the checkout.
    pub fn without_checkout(home: &Home, known: &Known) -> Self {
        let root = home.project_shelf(&known.key, Pace::Prompt).folder;
        let marks = Marks { path: known.name().to_owned(), birth: 0, remote: None, has_history: false };
        let place = Place { project: known.key.clone(), marks, root_commit: None, apart: false };
        Self::at(Checkout { root, git: None }, place, true)
    }

    fn at(checkout: Checkout, place: Place, is_registered: bool) -> Self {
        Self { key: place.project.clone(), checkout, place, is_registered: Cell::new(is_registered) }
    }

    /// If this fails, the write that follows reports why.
    pub fn register(&self, home: &Home) {
        if !self.is_registered.replace(true) {
            self.save(home).ok();
        }
    }

    fn save(&self, home: &Home) -> Result<()> {
        let known = Known::read(home, &self.key)?;
        let news = self.place.aliases().into_iter().filter(|alias| !known.has(alias));
        aliases::write(&home.project_shelf(&self.key, Pace::Prompt), news)?;
        let file = place_file(home, &self.place.marks.path);
        Ok(home.host.publish(&file, json::line(&self.place).as_bytes(), Durability::Disposable)?)
    }

    pub fn name(&self) -> &str {
        paths::name(&self.place.marks.path)
    }

    /// The different remotes of this project's checkouts on this machine. Those of a linked project are meant to differ.
    pub fn remotes_in_use(&self, home: &Home) -> BTreeSet<String> {
        let known = Known::read(home, &self.key).ok();
        let unlinked = known.iter().filter(|known| !known.each().any(|alias| matches!(alias, Alias::Key { .. })));
        let folders = unlinked.flat_map(Known::paths).filter(|path| home.host.metadata(path).is_some());
        let checkouts = folders.map(|folder| Self::find(home, folder)).filter(|project| project.key == self.key);
        checkouts.filter_map(|project| project.place.marks.remote).collect()
    }

    /// Gives this checkout a new, empty project of its own.
    pub fn split(&self, home: &Home) -> Result<Self> {
        let place = Place { project: Id::random(&*home.host), apart: true, ..self.place.clone() };
        let project = Self::at(self.checkout.clone(), place, true);
        project.save(home).map(|()| project)
    }
}
