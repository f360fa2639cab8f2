//! Tells the Claude Code plugin whether `setup` has connected Claude Code too.
//!
//! Invariant: the plugin stands back only for a registration that can run. On any doubt the answer is no, since
//! hearing a memory twice is better than not at all.

use std::collections::BTreeSet;

use super::command::Command;
use super::document::Document;
use super::entries::{Target, targets};
use crate::agents::machine::{Machine, Scope};
use crate::agents::settings::{CLAUDE_CODE, Client};
use crate::system::host::Host;
use crate::system::paths::{is_absolute, join};

/// Whether Claude Code's settings run sayonce's hooks in this project, apart from the plugin's.
pub fn has_own_hooks(host: &dyn Host, user_home: &str, project_root: &str) -> bool {
    let known = BTreeSet::new();
    settings(Machine { host, user_home, project_root }).any(|(target, document)| {
        target.handlers(&document, &known).iter().any(|handler| can_run(host, &handler.command))
    })
}

/// Whether Claude Code starts sayonce's server in this project, apart from the plugin's.
pub fn has_own_server(host: &dyn Host, user_home: &str, project_root: &str) -> bool {
    let files = files(Machine { host, user_home, project_root });
    files.filter(|target| target.server.is_some()).any(|target| {
        let document = target.load_if_ours(host, &BTreeSet::new()).ok().flatten();
        document.and_then(|document| target.server_command(&document)).is_some_and(|command| can_run(host, &command))
    })
}

pub fn is_enabled(machine: Machine) -> bool {
    settings(machine).any(|(_, document)| {
        let plugins = document.get(&["enabledPlugins"]).and_then(|plugins| plugins.as_object());
        plugins.into_iter().flatten().any(|(name, enabled)| name.starts_with("sayonce@") && *enabled == true)
    })
}

/// The project's committed settings, if `client` keeps them apart from the file that setup writes.
pub fn shared_settings(machine: Machine, client: &Client) -> Option<(String, Document)> {
    let target = shared_file(machine).filter(|target| target.client.name == client.name)?;
    let (document, _) = target.parse(target.read(machine.host).ok()?.as_deref()).ok()?;
    Some((target.path, document))
}

pub(super) fn shared_file(machine: Machine) -> Option<Target> {
    let local = targets(machine, &CLAUDE_CODE, Scope::Project).into_iter().next()?;
    Some(Target { path: join(machine.project_root, ".claude/settings.json"), ..local })
}

fn files(machine: Machine) -> impl Iterator<Item = Target> {
    let written = [Scope::User, Scope::Project].map(|scope| targets(machine, &CLAUDE_CODE, scope));
    written.into_iter().flatten().chain(shared_file(machine))
}

/// The hook settings that mention sayonce, among those that Claude Code can read.
fn settings(machine: Machine) -> impl Iterator<Item = (Target, Document)> {
    files(machine).filter(|target| target.hooks.is_some()).filter_map(move |target| {
        let document = target.load_if_ours(machine.host, &BTreeSet::new()).ok()??;
        document.line_refused_by_client().is_none().then_some((target, document))
    })
}

fn can_run(host: &dyn Host, command: &Command) -> bool {
    command.program.iter().all(|word| !is_absolute(word) || host.metadata(word).is_some())
}
