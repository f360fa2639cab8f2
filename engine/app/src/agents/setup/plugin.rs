//! Tells the Claude Code plugin, and a hook that another client has borrowed, whether `setup` has connected it too.
//!
//! Invariant: the plugin stands back only for a registration that can run. On any doubt the answer is no, since
//! hearing a memory twice is better than not at all.

use std::collections::BTreeSet;

use super::command::Command;
use super::document::Document;
use super::entries::{Target, shared_file, targets};
use crate::agents::clients::{IMITATED, Speaker};
use crate::agents::dialect::Precedence;
use crate::agents::machine::{Machine, Scope};
use crate::system::host::Host;
use crate::system::paths::is_absolute;

/// Whether another registration gets the events of `sender` too, so that a plugin's or a borrowed hook must stand back.
pub fn is_overruled(machine: Machine, sender: Speaker, registered: Speaker, is_plugin: bool) -> bool {
    let own_hooks_win = match sender.dialect.own_hooks {
        Precedence::Never => false,
        Precedence::OverPlugin => is_plugin,
        Precedence::Always => true,
    };
    if own_hooks_win && is_named_in_own_hooks(machine, sender) {
        return true;
    }
    if let Some(sibling) = sender.dialect.runs_hooks_of.and_then(Speaker::named)
        && sibling.client.name != registered.client.name
        && is_named_in_own_hooks(machine, sibling)
    {
        return true;
    }
    is_plugin && sender.dialect.runs_claude_settings && has_own_hooks(machine)
}

/// A search and no parse, since a borrowed hook asks this on every event.
fn is_named_in_own_hooks(machine: Machine, sender: Speaker) -> bool {
    let Some(hooks) = &sender.client.hooks else { return false };
    let mark = format!("hook --client {}", sender.client.name);
    [hooks.files.user].into_iter().chain(hooks.files.project).any(|place| {
        let (path, _) = machine.locate(place);
        let settings = machine.host.read(&path).unwrap_or_default();
        memchr::memmem::find(&settings, mark.as_bytes()).is_some()
    })
}

/// Whether Claude Code's settings run sayonce's hooks in this project, apart from the plugin's.
pub(super) fn has_own_hooks(machine: Machine) -> bool {
    let known = BTreeSet::new();
    settings(machine).any(|(target, document)| {
        target.handlers(&document, &known).iter().any(|handler| can_run(machine.host, &handler.command))
    })
}

/// Whether Claude Code starts sayonce's server in this project, apart from the plugin's.
pub fn has_own_server(host: &dyn Host, user_folder: &str, project_root: &str) -> bool {
    let files = files(Machine { host, user_folder, project_root });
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

fn files(machine: Machine) -> impl Iterator<Item = Target> {
    let written = [Scope::User, Scope::Project].map(|scope| targets(machine, IMITATED, scope));
    written.into_iter().flatten().chain(shared_file(machine, IMITATED))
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
