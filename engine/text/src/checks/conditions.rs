//! The parts that limit a clause: to branches, folders, files, and turns that did not ask.

use super::Glob;
use super::command::{Command, fits};
use super::glob::is_outside;
use super::trail::Witness;
use crate::calls::{Invocation, Run, listed};

/// Files that talk about code, where banned code is only mentioned.
const PROSE_EXTENSIONS: &str = "md mdx mdc markdown txt rst adoc";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Conditions {
    pub within: Vec<Glob>,
    pub except_files: Vec<Glob>,
    pub except_commands: Vec<Command>,
    pub folders: Vec<Glob>,
    pub on_branches: Vec<String>,
    pub off_branches: Vec<String>,
    /// The words that ask for it. With none, the clause's own do.
    pub unless_asked: Option<Vec<String>>,
}

pub(super) fn any_covers(globs: &[Glob], path: &str) -> bool {
    globs.iter().any(|glob| glob.covers(path))
}

pub(super) fn is_prose(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| listed(PROSE_EXTENSIONS, extension))
}

impl Conditions {
    pub fn admit_file(&self, path: &str) -> bool {
        (self.within.is_empty() || any_covers(&self.within, path)) && !any_covers(&self.except_files, path)
    }

    /// Prose counts only where it is named.
    pub fn admit_code(&self, path: &str) -> bool {
        self.admit_file(path) && !(self.within.is_empty() && is_prose(path))
    }

    pub fn admit_folder(&self, run: &Run) -> bool {
        self.folders.is_empty() || run.folder.as_ref().is_some_and(|folder| any_covers(&self.folders, folder))
    }

    pub fn excepts(&self, runs: &[Run], at: usize) -> bool {
        let mut with_launchers = runs[at].launchers.iter().chain([&at]);
        with_launchers.any(|&at| self.except_commands.iter().any(|command| command.covers(&runs[at].call)))
    }

    /// Whether the branch is right for run number `at`, or after the last run if there is no such.
    pub fn admit_branch(&self, runs: &[Run], at: usize, witness: &dyn Witness) -> bool {
        if self.on_branches.is_empty() && self.off_branches.is_empty() {
            return true;
        }
        let Some(branch) = branch_of(runs, at, witness) else { return false };
        let is_among = |names: &[String]| names.iter().any(|name| fits(name, branch));
        (self.on_branches.is_empty() || is_among(&self.on_branches)) && !is_among(&self.off_branches)
    }
}

/// Another checkout has a branch of its own.
fn is_in_this_checkout(run: &Run) -> bool {
    run.folder.as_ref().is_some_and(|folder| !is_outside(folder) && !folder.contains("worktrees/"))
}

/// The branch that a run acts on: the one that a push names, or else the current one.
fn branch_of<'a>(runs: &'a [Run], at: usize, witness: &'a dyn Witness) -> Option<&'a str> {
    if let Some(run) = runs.get(at) {
        if !is_in_this_checkout(run) {
            return None;
        }
        match run.call.operands.as_slice() {
            _ if !run.call.is("git", "push") => {}
            [_, _, .., target] if target != "HEAD" && !target.starts_with('$') => return Some(target),
            [_] | [_, _] if run.call.has("--tags") => return None,
            _ => {}
        }
    }
    branch_after(&runs[..at], || witness.branch())
}

pub(super) fn branch_after<'a>(runs: &'a [Run], before: impl FnOnce() -> Option<&'a str>) -> Option<&'a str> {
    match runs.iter().rev().filter(|run| is_in_this_checkout(run)).find_map(|run| switched_to(&run.call)) {
        Some(name) if name == "-" || name.contains('$') => None,
        Some(name) => Some(name),
        None => before(),
    }
}

fn switched_to(call: &Invocation) -> Option<&str> {
    let is_checkout = call.is("git", "checkout");
    if !is_checkout && !call.is("git", "switch") {
        return None;
    }
    let is_file = |name: &str| {
        let has_extension = name.rsplit_once('.').is_some_and(|(_, end)| end.chars().all(char::is_alphabetic));
        is_checkout && (has_extension || call.has("--"))
    };
    match call.operands.as_slice() {
        [_, name] if !is_file(name) => Some(name),
        _ => created_branch(call),
    }
}

pub(super) fn created_branch(call: &Invocation) -> Option<&str> {
    let has_any = |flags: &str| call.flags.iter().any(|flag| listed(flags, &flag.name));
    let has_only = |flags: &str| call.flags.iter().all(|flag| listed(flags, &flag.name));
    let name = match call.subcommand()? {
        _ if call.program != "git" => None,
        "checkout" if has_any("-b -B --orphan") => call.operands.get(1),
        "switch" if has_any("-c -C --create --force-create --orphan") => call.operands.get(1),
        "worktree" => return call.values("-b").chain(call.values("-B")).next(),
        "branch" if has_any("-m -M --move -c -C --copy") => call.operands[1..].last(),
        "branch" if has_only("--force -t --track --no-track") => call.operands.get(1),
        _ => None,
    };
    name.map(String::as_str)
}
