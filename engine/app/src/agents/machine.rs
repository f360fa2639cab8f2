//! Finds each client's files on this machine.
//!
//! Invariant: nothing here writes, and no client is ever started to ask it.

use serde::Serialize;

use super::settings::Client;
use crate::system::host::{Host, Platform};
use crate::system::paths::{is_absolute, join};

/// Whether a registration applies in every project or in one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Every project
    User,
    /// This project only
    Project,
}

#[derive(Debug, Clone, Copy)]
pub enum Folder {
    Project,
    Claude,
    /// Where `.claude.json` is: beside the settings folder, unless that was moved.
    ClaudeState,
    Codex,
    Gemini,
    Cursor,
    Windsurf,
    Zed,
    VsCode,
    OpenCode,
    Continue,
}

#[derive(Debug, Clone, Copy)]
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
    pub user_home: &'a str,
    pub project_root: &'a str,
}

impl Machine<'_> {
    /// The file's path, and the keys under which the settings stand in it.
    pub fn locate(&self, place: Place) -> (String, Vec<String>) {
        let path = |folder, name| portable(self.host, &join(&self.folder(folder), name));
        match place {
            Place::In(folder, name) => (path(folder, name), Vec::new()),
            Place::Either(folder, usual, other) => {
                let found = [usual, other].into_iter().find(|name| self.exists(&path(folder, name)));
                (path(folder, found.unwrap_or(usual)), Vec::new())
            }
            Place::PerProject(folder, name) => {
                (path(folder, name), vec!["projects".into(), portable(self.host, &self.main_checkout())])
            }
        }
    }

    pub fn has(&self, client: &Client) -> bool {
        self.exists(&self.folder(client.folder)) || !on_path(self.host, client.program).is_empty()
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

    fn exists(&self, path: &str) -> bool {
        self.host.metadata(path).is_some()
    }

    pub fn folder(&self, folder: Folder) -> String {
        let home = |name| join(self.user_home, name);
        let moved = |variable| self.host.variable(variable).map(|path| absolute(self.host, &path));
        let xdg = || {
            let chosen = self.host.variable("XDG_CONFIG_HOME").filter(|path| is_absolute(path));
            chosen.unwrap_or_else(|| home(".config"))
        };
        let roaming = || moved("APPDATA").unwrap_or_else(|| home("AppData/Roaming"));
        match (folder, self.host.platform()) {
            (Folder::Project, _) => self.project_root.into(),
            (Folder::Claude, _) => moved("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home(".claude")),
            (Folder::ClaudeState, _) => moved("CLAUDE_CONFIG_DIR").unwrap_or_else(|| self.user_home.into()),
            (Folder::Codex, _) => moved("CODEX_HOME").unwrap_or_else(|| home(".codex")),
            (Folder::Gemini, _) => join(moved("GEMINI_CLI_HOME").as_deref().unwrap_or(self.user_home), ".gemini"),
            (Folder::Cursor, _) => home(".cursor"),
            (Folder::Windsurf, _) => home(".codeium/windsurf"),
            (Folder::Zed, Platform::Linux) => join(&xdg(), "zed"),
            (Folder::Zed, Platform::MacOs) => home(".config/zed"),
            (Folder::Zed, Platform::Windows) => join(&roaming(), "Zed"),
            (Folder::VsCode, Platform::Linux) => join(&xdg(), "Code/User"),
            (Folder::VsCode, Platform::MacOs) => home("Library/Application Support/Code/User"),
            (Folder::VsCode, Platform::Windows) => join(&roaming(), "Code/User"),
            (Folder::OpenCode, _) => join(&xdg(), "opencode"),
            (Folder::Continue, _) => moved("CONTINUE_GLOBAL_DIR").unwrap_or_else(|| home(".continue")),
        }
    }
}

/// Every file on the PATH that `program` could name, in order.
pub fn on_path(host: &dyn Host, program: &str) -> Vec<String> {
    let (separator, endings): (char, &[&str]) =
        if host.platform() == Platform::Windows { (';', &[".exe", ".cmd"]) } else { (':', &[""]) };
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
