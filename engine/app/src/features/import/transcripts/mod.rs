//! Replays a client's past sessions through the learning that its hooks feed.
//!
//! Invariant: a session has the key, and its records make the happenings, that its hooks would have had. What was
//! learned live is therefore not learned twice.

mod ledger;
mod past;
mod project;
mod records;
mod rehearsal;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use sayonce_memory::record::time::Time;
use sayonce_text::words::count;
use serde_json::Value;

use self::records::Records;
use super::routes::{self, Route};
use super::{Run, claude_mem, database};
use crate::agents::transcript::{Head, Keeping, Schema, Transcripts, moment};
use crate::context::project::{Checkout, Project};
use crate::system::host::Host;
use crate::system::paths;

/// A transcript names its session long before this.
const MAX_HEAD_RECORDS: usize = 1000;

struct Transcript {
    path: String,
    format: &'static Transcripts,
    /// What selects its records, if the file is a database.
    query: Option<String>,
    head: Head,
    size: u64,
    /// A fork starts with a copy of its parent, so the file's own age breaks that tie.
    began: (Time, i64, i64),
}

/// The files of one session, the main one first.
struct Recording {
    parts: Vec<Transcript>,
    route: Route,
}

impl Recording {
    fn size(&self) -> u64 {
        self.parts.iter().map(|part| part.size).sum()
    }
}

/// The sessions in one file.
fn open(host: &dyn Host, format: &'static Transcripts, path: &str) -> Result<Vec<Transcript>> {
    let head = match format.keeping {
        Keeping::Files { head, .. } => head,
        Keeping::Database { schemas, .. } => return in_database(host, format, schemas, path),
    };
    let mut records = Records::open(host, path)?;
    for _ in 0..MAX_HEAD_RECORDS {
        let Some(record) = records.next_record()? else { break };
        let Ok(record) = record else { continue };
        if let Some(head) = head(host, path, &record)
            && let Some(file) = host.metadata(path)
        {
            let began = (moment::time_of(&record), file.created, file.modified);
            return Ok(vec![Transcript { path: path.to_owned(), format, query: None, head, size: file.size, began }]);
        }
    }
    Ok(Vec::new())
}

fn in_database(
    host: &dyn Host,
    format: &'static Transcripts,
    schemas: &[Schema],
    path: &str,
) -> Result<Vec<Transcript>> {
    let tables = database::tables(host, path)?;
    let mut found = BTreeMap::new();
    for schema in schemas.iter().filter(|schema| tables.iter().any(|table| table == schema.table)) {
        for row in database::query(host, path, schema.sessions)?.into_iter().map(Value::Object) {
            let (Some(number), Some(size @ 1..)) = (row["row"].as_i64(), row["size"].as_u64()) else { continue };
            let id = moment::text_at(&row["id"]);
            let parent = row["parent"].as_str();
            let session = parent.unwrap_or(&id).to_owned();
            let head = Head { session, folder: moment::text_at(&row["folder"]), is_delegated: parent.is_some() };
            let query = Some(schema.records.replace('?', &number.to_string()));
            let time = row["began"].as_i64().unwrap_or_default();
            let began = (Time(time), time, time);
            found.entry(id).or_insert(Transcript { path: path.to_owned(), format, query, head, size, began });
        }
    }
    Ok(found.into_values().collect())
}

/// The files of each session, oldest session first.
fn sessions(run: &mut Run, format: &'static Transcripts, files: &[String]) -> Result<Vec<Vec<Transcript>>> {
    let mut by_session = BTreeMap::<String, Vec<Transcript>>::new();
    let mut silent = Vec::new();
    for (done, file) in files.iter().enumerate() {
        run.reporter.progress(&|| format!("Looked at {done} of {} transcripts…", files.len()));
        run.attempt(file, |run| {
            let found = open(run.app.host(), format, file)?;
            if found.is_empty() {
                silent.push(file);
            }
            for part in found {
                by_session.entry(part.head.session.clone()).or_default().push(part);
            }
            Ok(())
        })?;
    }
    if let [first, others @ ..] = &silent[..] {
        let others = if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
        run.skip_many(silent.len(), format!("{first}{others}"), "there is no conversation of this client in it");
    }
    let mut sessions: Vec<_> = by_session.into_values().collect();
    for parts in &mut sessions {
        parts.sort_by_key(|part| (part.head.is_delegated, Reverse(part.size)));
        // A client leaves a copy behind when a session moves to another folder.
        let mut names = BTreeSet::new();
        parts.retain(|part| names.insert((paths::name(&part.path).to_owned(), part.query.clone())));
    }
    sessions.sort_by_key(|parts| parts[0].began);
    Ok(sessions)
}

/// A session that was named by its file has its subagents in a folder beside it.
fn with_subagents(host: &dyn Host, files: &[String]) -> Vec<String> {
    let [file] = files else { return files.to_vec() };
    let folder = paths::join(file.trim_end_matches(".jsonl"), "subagents");
    let entries = host.list(&folder).unwrap_or_default().into_iter().filter(|entry| entry.name.ends_with(".jsonl"));
    entries.map(|entry| paths::join(&folder, &entry.name)).chain([file.clone()]).collect()
}

/// The route of each folder that has one. The others are reported.
fn routes_of(run: &mut Run, sessions: &[Vec<Transcript>]) -> BTreeMap<String, Route> {
    let mut sizes = BTreeMap::<&str, usize>::new();
    let mut found = BTreeMap::new();
    for parts in sessions {
        *sizes.entry(&parts[0].head.folder).or_default() += 1;
    }
    let adopted = run.routes.adopted(sizes.keys().copied());
    for (folder, size) in sizes {
        let these = format!("{} in {folder}", count(size, "session", "sessions"));
        match (run.routes.of_folder(folder), &adopted) {
            _ if paths::name(folder) == claude_mem::OBSERVER => {
                run.skip_many(size, these, "claude-mem's summariser ran there")
            }
            _ if crate::system::paths::is_within(folder, &run.app.home.path) => {
                run.skip_many(size, these, "sayonce's summariser ran there")
            }
            (Some(route), _) => {
                found.insert(folder.to_owned(), route);
            }
            (None, Some(route)) => {
                run.warn(format!("this project gets {these}, since that folder is not on this machine"));
                found.insert(folder.to_owned(), route.clone());
            }
            (None, None) => run.skip_many(size, these, routes::gone(folder)),
        }
    }
    found
}

pub fn read(run: &mut Run, format: &'static Transcripts, files: &[String]) -> Result<()> {
    let sessions = sessions(run, format, &with_subagents(run.app.host(), files))?;
    let routes = routes_of(run, &sessions);
    let mut by_checkout = BTreeMap::<String, Vec<Recording>>::new();
    let locate = |route: &Route| Checkout::around(run.app.host(), &route.folder).location(run.app.host());
    let locations: BTreeMap<_, _> = routes.iter().map(|(folder, route)| (folder, locate(route))).collect();
    for parts in sessions {
        let folder = &parts[0].head.folder;
        if let Some(route) = routes.get(folder)
            && let Some(location) = locations.get(folder)
        {
            by_checkout.entry(location.clone()).or_default().push(Recording { route: route.clone(), parts });
        }
    }
    let mut progress = project::Progress::of(by_checkout.values().flatten().map(Recording::size).sum());
    // Each new project is registered before the next is looked up, so that two clones of it meet.
    for recordings in by_checkout.values() {
        let project = Project::find(&run.app.home, &recordings[0].route.folder);
        project::replay(run, project, recordings, &mut progress)?;
    }
    Ok(())
}
