//! Connects coding agents to sayonce, by editing their settings, and disconnects them.
//!
//! Invariant: those files are the user's. Setup changes only its own entries, backs each file up first, is harmless
//! twice, and an uninstall gives back the bytes that were there.

mod allowance;
mod command;
mod diagnosis;
mod document;
mod entries;
mod json_text;
mod ledger;
mod outcome;
mod plan;
mod plugin;
mod runtime;
mod script;
pub(super) mod shell;
#[cfg(test)]
mod tests;
mod toml_text;

use anyhow::{Result, bail};

pub use self::allowance::may_remember_unasked;
use self::command::Command;
pub use self::diagnosis::{connected, diagnose};
use self::entries::Target;
use self::ledger::Ledger;
pub use self::outcome::Outcome;
use self::outcome::Status;
use self::plan::{Edit, Goal};
pub use self::plugin::{has_own_server, is_overruled};
use self::runtime::Launcher;
pub use self::runtime::is_from_npm;
use crate::agents::client::Client;
use crate::agents::clients;
use crate::agents::machine::{self, Machine, Scope};
use crate::system::host::Host;
use crate::system::paths::join;

const VERSION: &str = env!("CARGO_PKG_VERSION");

const ALLOW_QUESTION: &str =
    "When you say something lasting, sayonce asks the agent to save it. Unless the memory tools are
allowed, each of those would be a permission prompt, so sayonce would not ask, and would learn less.
Let the agent call sayonce's memory tools without asking each time?";

/// What the user asks of setup.
#[derive(Default)]
pub struct Request {
    /// By name. With none, every client that is installed.
    pub clients: Vec<String>,
    pub dry_run: bool,
    pub uninstall: bool,
    /// Whether the plan is accepted unseen.
    pub yes: bool,
    pub scope: Option<Scope>,
    /// Whether the memory tools may run unasked, if the user has said.
    pub allow_tools: Option<bool>,
}

/// Where setup runs.
pub struct Site<'a> {
    pub host: &'a dyn Host,
    pub user_folder: &'a str,
    pub store_home: &'a str,
    /// Whether the store was chosen by the user, and so must be written into each registration.
    pub custom_home: bool,
    pub project_root: &'a str,
    /// The variable that holds the key of the model's endpoint, if one is in use.
    pub key_variable: Option<String>,
    /// Asks a question, which may have several lines. `None` without a terminal: it never waits.
    pub confirm: &'a dyn Fn(&str) -> Option<bool>,
}

impl<'a> Site<'a> {
    fn machine(&self) -> Machine<'a> {
        Machine { host: self.host, user_folder: self.user_folder, project_root: self.project_root }
    }
}

pub fn run(site: &Site, request: &Request) -> Result<Outcome> {
    let targets = chosen_targets(site, request)?;
    let mut ledger = Ledger::load(site);
    let launcher = (!request.uninstall).then(|| Launcher::choose(site)).transpose()?;
    ledger.programs.extend(launcher.iter().map(|launcher| launcher.program.clone()));
    let mut goal = match &launcher {
        Some(launcher) => connection(site, request, launcher),
        None => Goal::Disconnect,
    };
    let describe = |status, goal: &Goal, edits: &[Edit]| Outcome {
        runtime: launcher.as_ref().and_then(|launcher| Some(launcher.copy.as_ref()?.to.clone())),
        ..Outcome::new(status, goal, edits)
    };

    let planned = plan::make(site.host, &targets, &goal, &ledger)?;
    if request.dry_run {
        let mut outcome = describe(Status::Planned, &goal, &planned);
        outcome.notes.push("This was a dry run: nothing was changed.".into());
        return Ok(outcome);
    }
    if request.clients.is_empty() && !request.yes && planned.iter().any(Edit::is_change) {
        let mut outcome = describe(Status::Planned, &goal, &planned);
        // They speak of the time after setup, and come again with its outcome.
        outcome.clients.iter_mut().for_each(|client| client.notes.clear());
        if (site.confirm)(&format!("{outcome}\nGo ahead?")) == Some(false) {
            let notes = vec!["Nothing was changed.".into()];
            return Ok(Outcome { notes, ..Outcome::new(Status::Declined, &goal, &planned) });
        }
    }
    if let Goal::Connect { allow: allow @ None, .. } = &mut goal
        && planned.iter().any(|edit| edit.is_first && edit.allowed == Some(false))
    {
        // A refusal leaves the other clients' permissions as they are.
        *allow = (site.confirm)(ALLOW_QUESTION).filter(|yes| *yes);
    }

    if let Some(launcher) = &launcher {
        launcher.install(site)?;
    }
    // Planned again, since a running client may have rewritten its files while a question waited.
    let edits = plan::carry_out(site, &targets, &goal, &mut ledger)?;
    let mut outcome = describe(Status::Done, &goal, &edits);
    outcome.notes = closing_notes(site, request, &edits);
    if let Err(error) = runtime::remove_unused_copies(site, &ledger) {
        outcome.notes.push(format!("A copy of an older version was left in place: {error}"));
    }
    Ok(outcome)
}

fn connection(site: &Site, request: &Request, launcher: &Launcher) -> Goal {
    let home = site.custom_home.then(|| machine::absolute(site.host, site.store_home));
    let allow = if request.yes && request.allow_tools.is_none() { Some(true) } else { request.allow_tools };
    let command = Command { program: launcher.program.clone(), home };
    Goal::Connect { command, allow, key_variable: site.key_variable.clone() }
}

fn chosen_targets(site: &Site, request: &Request) -> Result<Vec<Target>> {
    let machine = site.machine();
    let scopes = match request.scope {
        Some(scope) => vec![scope],
        None if request.uninstall => vec![Scope::Project, Scope::User],
        None => vec![Scope::User],
    };
    let is_named = |client: &Client| request.clients.iter().any(|name| name == client.name);
    let is_found = |client: &Client| request.clients.is_empty() && (request.uninstall || client.is_installed(machine));
    let mut targets = Vec::new();
    for client in clients::ALL.iter().filter(|client| is_named(client) || is_found(client)) {
        let own: Vec<Target> = scopes.iter().flat_map(|scope| entries::targets(machine, client, *scope)).collect();
        if own.is_empty() && is_named(client) {
            bail!("{} has no settings for one project; leave out --scope project", client.title);
        }
        targets.extend(own);
    }
    if targets.is_empty() {
        let names = clients::ALL.iter().map(|client| client.name).collect::<Vec<_>>().join(", ");
        bail!("no client was found; name one, as in `sayonce setup claude-code`. The clients are {names}");
    }
    Ok(targets)
}

fn closing_notes(site: &Site, request: &Request, edits: &[Edit]) -> Vec<String> {
    let mut notes = Vec::new();
    if edits.iter().any(|edit| edit.backup.is_some()) {
        notes.push(format!("Backups are in {}.", join(site.store_home, "setup/backups")));
    }
    match (request.uninstall, edits.iter().any(Edit::is_change)) {
        (true, true) => notes.push(format!("Your memories are still in {}.", site.store_home)),
        (true, false) => notes.push("There was nothing of sayonce's to remove.".into()),
        (false, true) => {
            if request.scope == Some(Scope::Project) {
                notes.push("The entries hold this machine's paths, so keep them out of commits.".into());
            }
            notes.push("Start a new session in each client. `sayonce doctor` checks the connection.".into());
        }
        (false, false) => {}
    }
    notes
}
