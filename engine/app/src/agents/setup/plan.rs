//! Works out every edit before making any.
//!
//! Invariant: a run changes all of its files or none. A fault in any file stops the plan, and a failed write puts
//! back what was already written. A file is replaced only while it holds what the plan read.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail, ensure};

use super::Site;
use super::command::{Command, Program};
use super::document::Document;
use super::entries::{Target, may_be_ours};
use super::ledger::{Ledger, Origin};
use crate::agents::client::Syntax;
use crate::system::host::Host;
use crate::system::paths::parent;
use crate::system::text_file::Encoding;

const MAX_TRIES: usize = 3;

pub enum Goal {
    Connect { command: Command, allow: Option<bool>, key_variable: Option<String> },
    Disconnect,
}

/// A file before and after; `None` where it does not exist.
pub struct Edit<'t> {
    pub target: &'t Target,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// Whether the file had none of our entries before.
    pub is_first: bool,
    /// Whether the tools may run unasked afterwards, if that is set in this file.
    pub allowed: Option<bool>,
    pub line_refused_by_client: Option<usize>,
    pub backup: Option<String>,
}

impl Edit<'_> {
    pub fn is_change(&self) -> bool {
        self.before != self.after
    }
}

/// Another program wrote this file after it was read.
#[derive(Debug)]
struct Overtaken(String);

impl std::fmt::Display for Overtaken {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "another program changed {} meanwhile", self.0)
    }
}

/// Plans and applies the edits, and again if a running client has rewritten one of its files in between.
pub fn carry_out<'t>(site: &Site, targets: &'t [Target], goal: &Goal, ledger: &mut Ledger) -> Result<Vec<Edit<'t>>> {
    let planned_ledger = ledger.clone();
    let mut tries = 1;
    loop {
        let mut edits = make(site.host, targets, goal, ledger)?;
        match apply(site, &mut edits, goal, ledger) {
            Err(error) if error.is::<Overtaken>() && tries < MAX_TRIES => ledger.clone_from(&planned_ledger),
            Err(error) if error.is::<Overtaken>() => {
                bail!("{error}; nothing was changed, so close that program and run `sayonce setup` again")
            }
            outcome => return outcome.map(|()| edits),
        }
        tries += 1;
    }
}

pub fn make<'t>(host: &dyn Host, targets: &'t [Target], goal: &Goal, ledger: &Ledger) -> Result<Vec<Edit<'t>>> {
    let identity = |target: &Target| host.real_path(&target.path).unwrap_or_else(|| target.path.clone());
    let known = &ledger.programs;
    let mut edits: Vec<Edit> = Vec::new();
    for target in targets {
        // Two scopes, or two clients through a link, can share a file.
        let before = match edits.iter().rfind(|earlier| identity(earlier.target) == identity(target)) {
            Some(earlier) => earlier.after.clone(),
            None => target.read(host)?,
        };
        if matches!(goal, Goal::Disconnect) && !before.as_ref().is_some_and(|bytes| may_be_ours(bytes, known)) {
            continue;
        }
        let (old, encoding) = target.parse(before.as_deref())?;
        let mut new = old.clone();
        let after = match goal {
            Goal::Connect { command, allow, key_variable } => {
                target.add(&mut new, command, *allow, known).map_err(|fault| target.blame(fault))?;
                if let Some(name) = key_variable {
                    target.pass_variable(&mut new, name).map_err(|fault| target.blame(fault))?;
                }
                Some(encoding.encode(new.text()))
            }
            Goal::Disconnect => {
                let original = original(host, target, ledger);
                // An allowance is the user's own if it was there before us, or stands where we never were.
                let keeps_allowance = match &original {
                    Some(bytes) => target.parse(bytes.as_deref()).is_ok_and(|it| target.allowed(&it.0) == Some(true)),
                    None => !target.holds_ours(&old, known),
                };
                target.remove(&mut new, keeps_allowance, known).map_err(|fault| target.blame(fault))?;
                if new.text() == old.text() {
                    continue;
                }
                if let Some(original) = original
                    && let Ok((undone, its_encoding)) =
                        undone(target, original.as_deref(), target.allowed(&old), keeps_allowance, known)
                    && undone.text() == new.text()
                    && (original.is_none() || its_encoding == encoding)
                {
                    original
                } else if target.syntax == Syntax::Script {
                    None
                } else {
                    Some(encoding.encode(new.text()))
                }
            }
        };
        edits.push(Edit {
            target,
            before,
            after,
            is_first: !target.holds_ours(&old, known),
            allowed: target.allowed(&new),
            line_refused_by_client: new.line_refused_by_client(),
            backup: None,
        });
    }
    Ok(edits)
}

/// The file as it was before our entries were added, if that is known. The inner `None` is a missing file.
fn original(host: &dyn Host, target: &Target, ledger: &Ledger) -> Option<Option<Vec<u8>>> {
    match ledger.origin(target)? {
        Origin::Absent => Some(None),
        Origin::Backup(path) => host.read(path).ok().map(Some),
        Origin::Unknown => None,
    }
}

/// What removing our entries would give if nobody had touched the file since they were added.
///
/// Removal alone cannot tell an empty `hooks` or an empty file of the user's from one that it has just emptied. When
/// the real removal gives this same text, nothing of the user's has changed, and the original can be put back whole.
fn undone(
    target: &Target,
    original: Option<&[u8]>,
    allowed: Option<bool>,
    keeps_allowance: bool,
    known: &BTreeSet<Program>,
) -> Result<(Document, Encoding)> {
    let (mut document, encoding) = target.parse(original)?;
    target.add(&mut document, &Command { program: vec!["sayonce".into()], home: None }, allowed, known)?;
    target.remove(&mut document, keeps_allowance, known)?;
    Ok((document, encoding))
}

fn apply(site: &Site, edits: &mut [Edit], goal: &Goal, ledger: &mut Ledger) -> Result<()> {
    let host = site.host;
    let earlier_ledger = Ledger::load(site);
    for edit in edits.iter_mut() {
        if edit.is_change()
            && let Some(bytes) = &edit.before
        {
            edit.backup = Some(ledger.back_up(site, edit.target.client.name, &edit.target.path, bytes)?);
        }
        match goal {
            Goal::Connect { .. } if edit.is_first => {
                ledger.record(edit.target, edit.backup.clone().map_or(Origin::Absent, Origin::Backup));
                let missing = folders_above(&edit.target.path).take_while(|folder| host.metadata(folder).is_none());
                ledger.folders.extend(missing.map(String::from));
            }
            Goal::Connect { .. } if ledger.origin(edit.target).is_none() => ledger.record(edit.target, Origin::Unknown),
            Goal::Connect { .. } => {}
            Goal::Disconnect => ledger.forget(edit.target),
        }
    }
    // Before the edits, so that a store that cannot be written stops the run while nothing has changed.
    ledger.save(site)?;

    let changes: Vec<&Edit> = edits.iter().filter(|edit| edit.is_change()).collect();
    for (done, edit) in changes.iter().enumerate() {
        let Err(cause) = put(host, edit.target, &edit.before, &edit.after) else { continue };
        let stuck: Vec<&str> = (changes[..done].iter().rev())
            .filter(|edit| put(host, edit.target, &edit.after, &edit.before).is_err())
            .map(|edit| edit.target.path.as_str())
            .collect();
        remove_empty_folders(host, &changes, ledger);
        if !stuck.is_empty() {
            let backups = crate::system::paths::join(site.store_home, "setup/backups");
            return Err(anyhow!("{cause}; {} could not be put back, so restore from {backups}", stuck.join(", ")));
        }
        earlier_ledger.save(site)?;
        if cause.is::<Overtaken>() {
            return Err(cause);
        }
        return Err(anyhow!("{cause}; nothing was changed, so make it writable and run `sayonce setup` again"));
    }
    remove_empty_folders(host, &changes, ledger);
    ledger.save(site)
}

fn put(host: &dyn Host, target: &Target, old: &Option<Vec<u8>>, new: &Option<Vec<u8>>) -> Result<()> {
    let path = &target.path;
    ensure!(target.read(host)? == *old, Overtaken(path.clone()));
    let Some(bytes) = new else {
        // A link is the user's, even if setup made the file that it leads to.
        return Ok(host.remove(host.real_path(path).as_deref().unwrap_or(path))?);
    };
    ensure!(host.write_file_if(path, old.as_deref().unwrap_or_default(), bytes)?, Overtaken(path.clone()));
    Ok(())
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(parent(path), |folder| parent(folder))
}

fn remove_empty_folders(host: &dyn Host, edits: &[&Edit], ledger: &mut Ledger) {
    for folder in edits.iter().flat_map(|edit| folders_above(&edit.target.path)) {
        let is_empty = || host.list(folder).is_ok_and(|entries| entries.is_empty());
        if ledger.folders.contains(folder) && is_empty() && host.remove(folder).is_ok() {
            ledger.folders.remove(folder);
        }
    }
}
