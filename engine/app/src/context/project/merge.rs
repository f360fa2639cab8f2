//! Makes two projects one.
//!
//! Invariant: a log file is removed only after its records are in the other log, so a crash leaves at worst a copy.

use anyhow::{Result, bail};
use sayonce_memory::record::id::Id;
use sayonce_memory::shelf::{Effort, Pace};
use sayonce_memory::storage::log;

use super::aliases::{self, Alias};
use crate::system::home::Home;
use crate::system::host::Host;
use crate::system::paths::join;

/// Each round takes what other processes wrote during the last.
const ROUNDS: usize = 20;

/// Moves everything of the project `from` into the project `into`.
pub fn merge(home: &Home, from: &Id, into: &Id) -> Result<()> {
    let host = &*home.host;
    let old = home.project_shelf(from, Pace::Patient);
    let new = home.project_shelf(into, Pace::Patient);
    aliases::write(&new, [Alias::Key { value: from.clone() }])?;
    // This sets damaged lines aside, which then move with the rest.
    old.upkeep(Effort::Full)?;
    for _ in 0..ROUNDS {
        let files = log::list(host, &old.log_folder())?;
        if files.is_empty() {
            move_files(host, &old.damaged_folder(), Some(&new.damaged_folder()))?;
            move_files(host, &join(&old.folder, "sessions"), Some(&join(&new.folder, "sessions")))?;
            move_files(host, &old.index_folder(), None)?;
            merge_history(home, from, into)?;
            for name in ["log/.stamp", "log", "home", ""] {
                // This fails if a late writer has put a record there, which then stays.
                host.remove(&join(&old.folder, name)).ok();
            }
            return move_files(host, &home.file("places"), None);
        }
        new.absorb(old.all_records()?)?;
        files.iter().try_for_each(|file| host.remove(&join(&old.log_folder(), &file.name)))?;
    }
    bail!("project {from} keeps being written to; close its sessions and try again")
}

fn merge_history(home: &Home, from: &Id, into: &Id) -> Result<()> {
    let old = home.history_shelf(from);
    let new = home.history_shelf(into);
    new.absorb(old.all_records()?)?;
    move_files(&*home.host, &old.log_folder(), None)?;
    move_files(&*home.host, &old.index_folder(), None)?;
    move_files(&*home.host, &old.folder, Some(&new.folder))
}

/// Empties and removes `folder`. Without a `destination` its files are dropped.
fn move_files(host: &dyn Host, folder: &str, destination: Option<&str>) -> Result<()> {
    for entry in host.list(folder)? {
        let path = join(folder, &entry.name);
        let target = destination.map(|it| join(it, &entry.name));
        if entry.is_folder {
            move_files(host, &path, target.as_deref())?;
            continue;
        }
        if let Some(target) = target.filter(|target| host.metadata(target).is_none()) {
            host.append(&target, &host.read(&path)?)?;
        }
        host.remove(&path)?;
    }
    host.remove(folder).ok();
    Ok(())
}
