//! Notices edits to the instruction files that were imported.
//!
//! Invariant: while a file cannot be read, nothing is known of it, and its scope's memories stay as they are.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use sayonce_memory::Scope;
use sayonce_memory::record::content::Content;
use sayonce_memory::record::id::Id;
use sayonce_memory::store::followed::{Following, Wordings};
use sayonce_memory::store::import::Arrival;
use serde::{Deserialize, Serialize};

use super::{MAX_FILE_BYTES, passages, places};
use crate::context::app::App;
use crate::features::import::{Run, sources};
use crate::system::host::Durability;
use crate::system::paths::resolve;
use crate::system::{json, text_file};

/// What this machine follows in one scope. It holds names and digests only, so a purge has nothing to erase here.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Ledger {
    /// From the project's root where they lie inside it, so that they hold in every worktree.
    files: BTreeSet<String>,
    /// Rule folders that were imported whole, whose new files count too.
    folders: BTreeSet<String>,
    /// Of the files' sizes and times at the last look.
    stamp: Option<Id>,
    wordings: Wordings,
}

/// A passage, or why it is none, with where it stands.
struct Found {
    file: String,
    place: String,
    content: Result<Content>,
}

fn full_path(app: &App, name: &str) -> String {
    resolve(&app.project.checkout.root, name)
}

fn files_in(app: &App, folder: &str) -> Result<Vec<String>> {
    let files = sources::markdown_in(app.host(), &full_path(app, folder))?;
    Ok(files.iter().map(|file| app.file_name(file)).collect())
}

/// A missing file says nothing. A named pipe has no size either, and opening it would wait for ever.
fn text_of(app: &App, path: &str) -> Result<String> {
    if !app.host().metadata(path).is_some_and(|it| !it.is_folder && it.size > 0) {
        return Ok(String::new());
    }
    let text = text_file::read(app.host(), path, MAX_FILE_BYTES)?.0.replace("\r\n", "\n").replace('\r', "\n");
    let has_conflict = ["<<<<<<< ", ">>>>>>> "].iter().all(|mark| text.lines().any(|line| line.starts_with(mark)));
    ensure!(!has_conflict, "{path} has a merge conflict; settle it");
    Ok(text)
}

impl Ledger {
    fn path(app: &App, scope: Scope) -> String {
        let owner = if scope == Scope::User { "user" } else { app.project.key.as_str() };
        app.home.file(&format!("followed/{owner}"))
    }

    fn read(app: &App, scope: Scope) -> Option<Self> {
        serde_json::from_slice(&app.host().read(&Self::path(app, scope)).ok()?).ok()
    }

    fn save(&self, app: &App, scope: Scope) -> Result<()> {
        Ok(app.host().publish(&Self::path(app, scope), json::line(self).as_bytes(), Durability::Durable)?)
    }

    fn names(&self, app: &App) -> Result<BTreeSet<String>> {
        let mut names = self.files.clone();
        for folder in &self.folders {
            names.extend(files_in(app, folder)?);
        }
        Ok(names)
    }

    fn present_stamp(&self, app: &App) -> Result<Id> {
        let facts = |name: &String| {
            let found = app.host().metadata(&full_path(app, name));
            format!("{name} {:?}", found.map(|it| (it.size, it.modified)))
        };
        Ok(Id::derived(&[&self.names(app)?.iter().map(facts).collect::<String>()]))
    }

    fn passages(&self, app: &App) -> Result<Vec<Found>> {
        let mut files: Vec<_> =
            self.names(app)?.into_iter().map(|name| (places::role_of(app, &full_path(app, &name)), name)).collect();
        files.sort_by_key(|(role, _)| role.precedence());
        let mut found = Vec::new();
        for (role, name) in files {
            let path = full_path(app, &name);
            for ((place, content), position) in passages(app, &path, &text_of(app, &path)?, &role).into_iter().zip(1..)
            {
                let content = content.map(|it| Content { source_id: Some(name.clone()), position, ..it });
                found.push(Found { file: path.clone(), place, content });
            }
        }
        Ok(found)
    }
}

/// Brings the memories of imported instruction files up to date with them, if any file has changed.
pub fn follow_files(app: &App) -> Result<()> {
    let outcomes = [Scope::Project, Scope::User].map(|scope| follow_scope(app, scope));
    outcomes.into_iter().collect::<Result<()>>().context("imported rules cannot follow their files")
}

fn follow_scope(app: &App, scope: Scope) -> Result<()> {
    let Some(mut ledger) = Ledger::read(app, scope) else { return Ok(()) };
    let stamp = Some(ledger.present_stamp(app)?);
    if stamp == ledger.stamp {
        return Ok(());
    }
    let passages = ledger.passages(app)?.into_iter().flat_map(|found| found.content).collect();
    let mut following = Following::new(&app.store, scope, std::mem::take(&mut ledger.wordings))?;
    following.compare(passages)?;
    Ledger { stamp, wordings: following.finish()?, ..ledger }.save(app, scope)
}

/// Imports instruction files of one scope, and follows them from now on.
pub fn import(run: &mut Run, scope: Scope, files: &[&String]) -> Result<()> {
    let app = run.app;
    let mut ledger = Ledger::read(app, scope).unwrap_or_default();
    let mut named = BTreeSet::new();
    for file in files {
        run.attempt(file, |_| {
            text_of(app, file)?;
            named.insert(app.file_name(file));
            Ok(())
        })?;
    }
    if named.is_empty() {
        return Ok(());
    }
    ledger.files.extend(named.iter().cloned());
    for folder in places::rule_folders() {
        let inside = files_in(app, folder)?;
        if !inside.is_empty() && inside.iter().all(|file| named.contains(file)) {
            ledger.folders.insert(folder.to_owned());
        }
    }
    let stamp = Some(ledger.present_stamp(app)?);
    let mut following = Following::new(&app.store, scope, std::mem::take(&mut ledger.wordings))?;
    let found = ledger.passages(app)?;
    let arrivals = following.compare(found.iter().flat_map(|it| &it.content).cloned().collect())?;
    let mut arrivals = arrivals.into_iter();
    let owner = if scope == Scope::User { "user" } else { &app.project.checkout.root };
    for Found { file, place, content } in found {
        let outcome = content.and_then(|it| Ok((it.kind, arrivals.next().context("it was not compared")??)));
        match outcome {
            Ok((kind, Arrival::Added(_))) => run.tally.add(kind, owner, 1),
            _ if !named.contains(&app.file_name(&file)) => {}
            Ok((_, Arrival::Known(_))) => run.tally.known += 1,
            Err(error) => run.skip(run.at(&file, place), format!("{error:#}")),
        }
    }
    if run.tally.dry_run {
        return Ok(());
    }
    if scope == Scope::Project {
        app.register();
    }
    Ledger { stamp, wordings: following.finish()?, ..ledger }.save(app, scope)
}
