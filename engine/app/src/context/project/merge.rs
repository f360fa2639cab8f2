//! Makes two projects one.
//!
//! Invariant: a log file is removed only after its records are in the other log, so a crash leaves at worst a copy.

use anyhow::{Result, bail};
use sayonce_memory::record::id::Id;
use sayonce_memory::shelf::{Effort, Pace, Shelf};
use sayonce_memory::storage::log;
use sayonce_memory::store::Store;

use super::aliases::{self, Alias, Known};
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
    merge_history(home, from, into)?;
    move_shelf(host, &old, &new)?;
    move_files(host, &join(&old.folder, "sessions"), Some(&join(&new.folder, "sessions")))?;
    remove_remains(host, &old);
    move_files(host, &home.file("places"), None)
}

/// Finishes the merges that left a history behind, as those of release 0.1.0 do.
pub fn adopt_histories(home: &Home) -> Result<()> {
    for known in Known::all(home) {
        for alias in known.each() {
            let Alias::Key { value: from } = alias else { continue };
            let old = home.project_shelf(from, Pace::Patient);
            if old.log_bytes()? == 0 && home.history_shelf(from).log_bytes()? > 0 {
                merge_history(home, from, &known.key)?;
                remove_remains(&*home.host, &old);
            }
        }
    }
    Ok(())
}

fn merge_history(home: &Home, from: &Id, into: &Id) -> Result<()> {
    let old = home.history_shelf(from);
    if home.host.metadata(&old.folder).is_none() {
        return Ok(());
    }
    let new = Store::open(home.host.clone(), &home.path, into, Pace::Patient);
    move_shelf(&*home.host, &old, &new.turns)?;
    remove_remains(&*home.host, &old);
    Ok(new.digest_turns()?)
}

fn move_shelf(host: &dyn Host, old: &Shelf, new: &Shelf) -> Result<()> {
    // This sets damaged lines aside, which then move with the rest.
    old.upkeep(Effort::Full)?;
    for _ in 0..ROUNDS {
        let files = log::list(host, &old.log_folder())?;
        if files.is_empty() {
            move_files(host, &old.damaged_folder(), Some(&new.damaged_folder()))?;
            return move_files(host, &old.index_folder(), None);
        }
        new.absorb(old.all_records()?)?;
        files.iter().try_for_each(|file| host.remove(&join(&old.log_folder(), &file.name)))?;
    }
    bail!("{} keeps being written to; close that project's sessions and try again", old.folder)
}

fn remove_remains(host: &dyn Host, old: &Shelf) {
    for name in ["log/.stamp", "log", "home", "recent", ""] {
        // This fails if a late writer has put a record there, which then stays.
        host.remove(&join(&old.folder, name)).ok();
    }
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
