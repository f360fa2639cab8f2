//! Finds each client's files on this machine.
//!
//! Invariant: nothing here writes, and no client is ever started to ask it.

use crate::system::host::{Host, Platform};
use crate::system::paths::{is_absolute, join};

/// Whether a registration applies in every project or in one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    User,
    Project,
}

/// Finds a folder on a machine.
pub type Folder = fn(Machine) -> String;

pub fn project_root(machine: Machine) -> String {
    machine.project_root.into()
}

#[derive(Clone, Copy)]
pub enum Place {
    In(Folder, &'static str),
    /// The first name, unless only the second exists.
    Either(Folder, &'static str, &'static str),
    /// One file for all projects, with this project's settings under `projects.<root>`.
    PerProject(Folder, &'static str),
}

#[derive(Clone, Copy)]
pub struct Machine<'a> {
    pub host: &'a dyn Host,
    pub user_folder: &'a str,
    pub project_root: &'a str,
}

impl Machine<'_> {
    /// The file's path, and the keys under which the settings stand in it.
    pub fn locate(&self, place: Place) -> (String, Vec<String>) {
        match place {
            Place::In(folder, name) => (self.file(folder, name), Vec::new()),
            Place::Either(folder, usual, other) => {
                let usual = self.file(folder, usual);
                let other = self.file(folder, other);
                let path = if !self.exists(&usual) && self.exists(&other) { other } else { usual };
                (path, Vec::new())
            }
            Place::PerProject(folder, name) => {
                (self.file(folder, name), vec!["projects".into(), portable(self.host, &self.main_checkout())])
            }
        }
    }

    fn file(&self, folder: Folder, name: &str) -> String {
        portable(self.host, &join(&folder(*self), name))
    }

    /// Claude Code files the settings of a linked worktree under the checkout that it was made from.
    fn main_checkout(&self) -> String {
        let pointer = self.host.read(&join(self.project_root, ".git")).unwrap_or_default();
        let pointer = String::from_utf8_lossy(&pointer);
        let linked = pointer.strip_prefix("gitdir: ").and_then(|folder| folder.rsplit_once("/.git/worktrees/"));
        match linked {
            Some((main, _)) if is_absolute(main) => main.into(),
            Some((main, _)) => self.host.real_path(&join(self.project_root, main)).unwrap_or_else(|| main.into()),
            None => self.project_root.into(),
        }
    }

    pub fn exists(&self, path: &str) -> bool {
        self.host.metadata(path).is_some()
    }

    pub fn in_user_folder(&self, name: &str) -> String {
        join(self.user_folder, name)
    }

    /// The folder that `variable` names, if it is set.
    pub fn moved_by(&self, variable: &str) -> Option<String> {
        self.host.variable(variable).map(|path| absolute(self.host, &path))
    }

    pub fn in_xdg_config(&self, name: &str) -> String {
        match self.host.variable("XDG_CONFIG_HOME") {
            Some(chosen) if is_absolute(&chosen) => join(&chosen, name),
            _ => join(&self.in_user_folder(".config"), name),
        }
    }

    pub fn in_app_data(&self, name: &str) -> String {
        let roaming = self.moved_by("APPDATA").unwrap_or_else(|| self.in_user_folder("AppData/Roaming"));
        join(&roaming, name)
    }
}

/// Every file on the PATH that `program` could name, in order.
pub fn on_path(host: &dyn Host, program: &str) -> Vec<String> {
    let is_windows = host.platform() == Platform::Windows;
    let separator = if is_windows { ';' } else { ':' };
    let endings: &[&str] = if is_windows { &[".exe", ".cmd"] } else { &[""] };
    let search_path = host.variable("PATH").unwrap_or_default();
    (search_path.split(separator).filter(|folder| is_absolute(folder)))
        .flat_map(|folder| endings.iter().map(move |ending| join(folder, &format!("{program}{ending}"))))
        .filter(|path| host.metadata(path).is_some_and(|found| !found.is_folder))
        .collect()
}

pub fn absolute(host: &dyn Host, path: &str) -> String {
    let path = portable(host, path);
    match host.working_folder() {
        Ok(folder) if !is_absolute(&path) => portable(host, &join(&folder, &path)),
        _ => path,
    }
}

/// Spells a Windows path with forward slashes, which no shell takes for escapes.
pub fn portable(host: &dyn Host, path: &str) -> String {
    if host.platform() != Platform::Windows {
        return path.into();
    }
    let path = path.replace('\\', "/");
    match path.strip_prefix("//?/UNC/") {
        Some(share) => format!("//{share}"),
        None => path.strip_prefix("//?/").unwrap_or(&path).into(),
    }
}
