//! PMB's workspaces.
//!
//! Invariant: only the table `events` is read. Others hold deleted and unredacted text.

use anyhow::Result;
use sayonce_memory::record::content::{Content, Kind, Scope};
use sayonce_memory::record::time::Time;
use sayonce_memory::store::import::Row;

use super::database::Database;
use super::fields::Fields;
use super::{Run, routes};
use crate::system::json;
use crate::system::paths::{join, parent};

const MAX_META_BYTES: u64 = 1024 * 1024;
const PINNED_IMPORTANCE: f64 = 0.99;
/// Any other kind is a fact, or an episode if it is an activity.
const KINDS: &[(Kind, &[&str])] = &[
    (Kind::Lesson, &["lesson", "failure"]),
    (Kind::Decision, &["decision"]),
    (Kind::Goal, &["goal", "plan"]),
    (Kind::Preference, &["preference"]),
    (Kind::Episode, &["summary", "activity"]),
];
const CLOSED: &[&str] = &["done", "completed", "cancelled", "canceled", "abandoned"];

/// The project's folder, which `meta.yaml` beside the database names.
fn root_of(run: &Run, file: &str) -> Result<Option<String>> {
    let Some(folder) = parent(file) else { return Ok(None) };
    let meta = join(folder, "meta.yaml");
    if run.app.host().metadata(&meta).is_none() {
        return Ok(None);
    }
    Fields::of_front_matter(&run.text(&meta, MAX_META_BYTES)?).text(&["root"])
}

pub fn read(run: &mut Run, files: &[String]) -> Result<()> {
    let roots: Vec<_> = files.iter().filter_map(|file| root_of(run, file).ok()?).collect();
    let adopted = run.routes.adopted(roots.iter().map(String::as_str));
    for file in files {
        run.attempt(file, |run| {
            let Some(root) = root_of(run, file)? else { return workspace(run, file, &run.app.folder) };
            match (run.routes.of_folder(&root), &adopted) {
                (Some(route), _) => return workspace(run, file, &route.folder),
                (None, Some(route)) => {
                    run.warn(format!("{root} is gone, so this project gets its memories"));
                    return workspace(run, file, &route.folder);
                }
                (None, None) => run.skip(format!("the workspace of {root}"), routes::gone(&root)),
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn workspace(run: &mut Run, file: &str, folder: &str) -> Result<()> {
    let database = Database::open(run.app.host(), file, "events")?;
    run.write_to(folder, |batch| {
        database.each("events", |number, mut event| {
            let metadata = event.text(&["metadata_json"])?.map_or(Ok(None), |it| json::parse_leniently(it.as_bytes()));
            let metadata: Option<serde_json::Map<_, _>> = metadata.unwrap_or_else(|_| {
                let place = batch.run.at(file, format_args!("events.{number}.metadata_json"));
                batch.run.warn(format!("{place} is not a JSON object; the row is kept without it"));
                None
            });
            let row = row(event, metadata.unwrap_or_default().into(), batch.run.now);
            batch.add(file, format_args!("events.{number}"), row)
        })
    })
}

fn row(mut event: Fields, mut metadata: Fields, now: Time) -> Result<Row> {
    // Agents fill the metadata freely, so an odd value there costs only itself.
    let mut noted = |names| metadata.text(names).ok().flatten();
    let id = event.text(&["ulid"])?;
    let correction = noted(&["correction_text"]);
    let sorts = [noted(&["kind", "activity_kind"]), event.text(&["event_type"])?];
    let kind_of = |sort: &String| KINDS.iter().find(|(_, sorts)| sorts.contains(&sort.to_lowercase().as_str()));
    let kind = sorts.iter().flatten().find_map(kind_of).map_or(Kind::Fact, |(kind, _)| *kind);
    let is_superseded = noted(&["superseded_by"]).is_some_and(|successor| Some(&successor) != id.as_ref());
    let is_closed = noted(&["goal_status"]).is_some_and(|status| CLOSED.contains(&status.to_lowercase().as_str()));
    let title = noted(&["query"]);
    let parent = noted(&["parent_ulid", "goal_ulid"]);
    // What adds to a goal or a fact shares an episode with it, so that each is shown beside the other.
    let is_parent = kind == Kind::Goal || metadata.flag(&["has_subfacts"]).unwrap_or(false);
    let own_episode = if is_parent { id.clone() } else { None };
    let content = Content {
        kind: if correction.is_some() { Kind::Correction } else { kind },
        text: correction.map_or_else(|| event.required(&["content"]), Ok)?,
        time: event.time(&["timestamp"])?.unwrap_or(now),
        pinned: event.number(&["importance"])?.is_some_and(|importance| importance >= PINNED_IMPORTANCE),
        done: kind == Kind::Goal && is_closed,
        files: metadata.list(&["files", "file_path"]).unwrap_or_default(),
        episode: parent.or(own_episode).or(event.text(&["source_session_id"])?),
        source_id: id,
        title,
        ..Content::default()
    };
    Ok(Row { content, scope: Scope::Project, is_retired: is_superseded || event.take(&["archived_at"]).is_some() })
}
