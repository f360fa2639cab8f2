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
mod shell;
#[cfg(test)]
mod tests;
mod toml_text;

use anyhow::{Result, bail};
use clap::builder::PossibleValuesParser;

pub use self::allowance::may_remember_unasked;
use self::command::Command;
pub use self::diagnosis::diagnose;
use self::entries::Target;
use self::ledger::Ledger;
pub use self::outcome::Outcome;
use self::outcome::Status;
use self::plan::{Edit, Goal};
pub use self::plugin::{has_own_hooks, has_own_server};
use self::runtime::Launcher;
use crate::agents::machine::{self, Scope};
pub use crate::agents::machine::{Folder, Machine};
use crate::agents::settings::{self as clients, Client};
use crate::system::host::Host;
use crate::system::paths::join;

const VERSION: &str = env!("CARGO_PKG_VERSION");

const ALLOW_QUESTION: &str =
    "When you say something lasting, sayonce asks the agent to save it. Unless the memory tools are
allowed, each of those would be a permission prompt, so sayonce would not ask, and would learn less.
Let the agent call sayonce's memory tools without asking each time?";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The clients to connect; by default, every one that is installed
    #[arg(value_name = "CLIENT", value_parser = PossibleValuesParser::new(clients::ALL.map(|client| client.name)))]
    clients: Vec<String>,
    /// Show the plan and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Remove sayonce's entries; memories are kept
    #[arg(long)]
    uninstall: bool,
    /// Accept the plan, and let the memory tools run unasked unless --no-allow-tools is given
    #[arg(long, short)]
    yes: bool,
    /// Where sayonce applies [default: user; both with --uninstall]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    /// Let the agent call the memory tools without a permission prompt, so that sayonce can ask it to save things
    #[arg(long, overrides_with = "no_allow_tools", conflicts_with = "uninstall")]
    allow_tools: bool,
    /// Keep, or bring back, the client's permission prompt for memory tools
    #[arg(long, conflicts_with = "uninstall")]
    no_allow_tools: bool,
}

/// Where setup runs.
pub struct Site<'a> {
    pub host: &'a dyn Host,
    pub user_home: &'a str,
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
        Machine { host: self.host, user_home: self.user_home, project_root: self.project_root }
    }
}

pub fn run(site: &Site, args: &Args) -> Result<Outcome> {
    let targets = chosen_targets(site, args)?;
    let mut ledger = Ledger::load(site);
    let launcher = (!args.uninstall).then(|| Launcher::choose(site)).transpose()?;
    ledger.programs.extend(launcher.iter().map(|launcher| launcher.program.clone()));
    let mut goal = launcher.as_ref().map_or(Goal::Disconnect, |launcher| {
        let home = site.custom_home.then(|| machine::absolute(site.host, site.store_home));
        let allow = (args.allow_tools || args.no_allow_tools || args.yes).then_some(!args.no_allow_tools);
        let key_variable = site.key_variable.clone();
        Goal::Connect { command: Command { program: launcher.program.clone(), home }, allow, key_variable }
    });
    let describe = |status, goal: &Goal, edits: &[Edit]| Outcome {
        runtime: launcher.as_ref().and_then(|launcher| Some(launcher.copy.as_ref()?.to.clone())),
        ..Outcome::new(status, goal, edits)
    };

    let planned = plan::make(site.host, &targets, &goal, &ledger)?;
    if args.dry_run {
        let mut outcome = describe(Status::Planned, &goal, &planned);
        outcome.notes.push("This was a dry run: nothing was changed.".into());
        return Ok(outcome);
    }
    if args.clients.is_empty() && !args.yes && planned.iter().any(Edit::is_change) {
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
    outcome.notes = closing_notes(site, args, &edits);
    if let Err(error) = runtime::remove_unused_copies(site, &ledger) {
        outcome.notes.push(format!("A copy of an older version was left in place: {error}"));
    }
    Ok(outcome)
}

fn chosen_targets(site: &Site, args: &Args) -> Result<Vec<Target>> {
    let machine = site.machine();
    let scopes = match args.scope {
        Some(scope) => vec![scope],
        None if args.uninstall => vec![Scope::Project, Scope::User],
        None => vec![Scope::User],
    };
    let is_named = |client: &Client| args.clients.iter().any(|name| name == client.name);
    let is_found = |client: &Client| args.clients.is_empty() && (args.uninstall || machine.has(client));
    let mut targets = Vec::new();
    for client in clients::ALL.into_iter().filter(|client| is_named(client) || is_found(client)) {
        let own: Vec<Target> = scopes.iter().flat_map(|scope| entries::targets(machine, client, *scope)).collect();
        if own.is_empty() && is_named(client) {
            bail!("{} has no settings for one project; leave out --scope project", client.title);
        }
        targets.extend(own);
    }
    if targets.is_empty() {
        let names = clients::ALL.map(|client| client.name).join(", ");
        bail!("no client was found; name one, as in `sayonce setup claude-code`. The clients are {names}");
    }
    Ok(targets)
}

fn closing_notes(site: &Site, args: &Args, edits: &[Edit]) -> Vec<String> {
    let mut notes = Vec::new();
    if edits.iter().any(|edit| edit.backup.is_some()) {
        notes.push(format!("Backups are in {}.", join(site.store_home, "setup/backups")));
    }
    match (args.uninstall, edits.iter().any(Edit::is_change)) {
        (true, true) => notes.push(format!("Your memories are still in {}.", site.store_home)),
        (true, false) => notes.push("There was nothing of sayonce's to remove.".into()),
        (false, true) => {
            if args.scope == Some(Scope::Project) {
                notes.push("The entries hold this machine's paths, so keep them out of commits.".into());
            }
            notes.push("Start a new session in each client. `sayonce doctor` checks the connection.".into());
        }
        (false, false) => {}
    }
    notes
}
