//! claude-mem's database: observations, summaries, and those prompts that correct the agent.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use sayonce_memory::record::content::{Content, Kind};
use sayonce_text::prompts::{self, Setting, Sort, Utterance};
use sayonce_text::redact;
use sayonce_text::words::count;

use super::Run;
use super::database::Database;
use super::fields::Fields;
use super::run::{Batch, row};

/// The project under which claude-mem files the sessions of its own summariser.
pub const OBSERVER: &str = "observer-sessions";
/// Any other type is a fact.
const KINDS: &[(Kind, &[&str])] =
    &[(Kind::Decision, &["decision"]), (Kind::Fix, &["bugfix"]), (Kind::Episode, &["feature", "refactor", "change"])];
const SUMMARY_PARTS: [(&str, &str); 5] = [
    ("completed", "Completed"),
    ("learned", "Learned"),
    ("investigated", "Investigated"),
    ("next_steps", "Next"),
    ("notes", "Notes"),
];
const PROJECT: &[&str] = &["merged_into_project", "project"];
const MEMORY_SESSION: &[&str] = &["memory_session_id", "sdk_session_id"];
const CONTENT_SESSION: &[&str] = &["content_session_id", "claude_session_id"];
const TIME: &[&str] = &["created_at_epoch", "created_at"];

/// `None` is a row that holds nothing to remember.
type Reader = fn(&mut SourceRow) -> Result<Option<Content>>;
const TABLES: [(&str, Reader); 3] =
    [("observations", observation), ("session_summaries", summary), ("user_prompts", prompt)];

/// One row on its way to being a memory.
struct SourceRow {
    fields: Fields,
    /// The columns that should hold a JSON list and do not.
    broken: Vec<&'static str>,
}

/// The project of each session, by its number and by the client's id for it.
#[derive(Default)]
struct Sessions(BTreeMap<String, String>);

impl Sessions {
    fn read(database: &Database) -> Result<Self> {
        let mut sessions = Self::default();
        database.each("sdk_sessions", |number, mut fields| {
            let project = fields.text(PROJECT)?.unwrap_or_default();
            let keys = fields.text(CONTENT_SESSION)?.into_iter().chain([number.to_string()]);
            sessions.0.extend(keys.map(|key| (key, project.clone())));
            Ok(())
        })?;
        Ok(sessions)
    }

    fn project_of(&self, fields: &mut Fields) -> String {
        let mut text = |names| fields.text(names).ok().flatten();
        let own = text(PROJECT);
        let keys = [text(&["session_db_id"]), text(CONTENT_SESSION)];
        own.or_else(|| keys.iter().flatten().find_map(|key| self.0.get(key).cloned())).unwrap_or_default()
    }
}

pub fn read(run: &mut Run, file: &str) -> Result<()> {
    let database = Database::open(run.app.host(), file, "observations")?;
    let sessions = Sessions::read(&database)?;
    let mut sizes = BTreeMap::<String, usize>::new();
    for (table, _) in TABLES {
        database.each(table, |_, mut fields| {
            *sizes.entry(sessions.project_of(&mut fields)).or_default() += 1;
            Ok(())
        })?;
    }
    let mut by_folder = BTreeMap::<String, BTreeSet<&str>>::new();
    let mut unmapped = BTreeMap::<&str, usize>::new();
    for (name, &size) in &sizes {
        let rows = count(size, "row", "rows");
        if name_parts(name).any(|part| part == OBSERVER) {
            run.skip_many(size, format!("{rows} of {name}"), "they are about claude-mem's own summariser");
            continue;
        }
        let route = run.routes.mapped(name);
        if let Some(top) = name_parts(name).next().filter(|top| route.is_none() && *top != run.app.project.name()) {
            *unmapped.entry(top).or_default() += size;
        }
        by_folder.entry(route.map_or_else(|| run.app.folder.clone(), |it| it.folder)).or_default().insert(name);
    }
    for (name, size) in unmapped {
        let rows = count(size, "row", "rows");
        run.warn(format!("this project gets {rows} of the project {name:?}; choose another with --map {name}=PATH"));
    }
    for (folder, names) in by_folder {
        run.write_to(&folder, |batch| fill(batch, &database, &sessions, &names))?;
    }
    Ok(())
}

/// A project is a folder's name, or `parent/worktree`.
fn name_parts(project: &str) -> impl DoubleEndedIterator<Item = &str> {
    project.split('/').filter(|part| !part.is_empty())
}

fn fill(batch: &mut Batch, database: &Database, sessions: &Sessions, projects: &BTreeSet<&str>) -> Result<()> {
    let mut plain_prompts = 0;
    for (table, reader) in TABLES {
        database.each(table, |number, mut fields| {
            let project = sessions.project_of(&mut fields);
            if !projects.contains(project.as_str()) {
                return Ok(());
            }
            let mut source_row = SourceRow { fields, broken: Vec::new() };
            let Some(content) = reader(&mut source_row).transpose() else {
                plain_prompts += 1;
                return Ok(());
            };
            for column in source_row.broken {
                batch.run.warn(format!("{table}.{number}.{column} is not valid JSON; the row is kept without it"));
            }
            let content = content.and_then(|mut content| {
                content.time = source_row.fields.time(TIME)?.unwrap_or(batch.run.now);
                content.episode = source_row.fields.text(MEMORY_SESSION)?;
                content.source_id = Some(format!("claude-mem:{table}:{number}"));
                content.files = inside_project(&content.files, &project, &batch.app.project.checkout.root);
                Ok(row(content))
            });
            batch.add(database.path, format_args!("{table}.{number}"), content)
        })?;
    }
    if plain_prompts > 0 {
        let prompts = count(plain_prompts, "row", "rows");
        batch.run.skip_many(
            plain_prompts,
            format!("{prompts} of user_prompts"),
            "a prompt is kept only if it corrects the agent",
        );
    }
    Ok(())
}

/// Cuts absolute paths at the project's folder, since the checkout may now be elsewhere.
fn inside_project(files: &[String], project: &str, root: &str) -> Vec<String> {
    let mut inside = Vec::new();
    for file in files.iter().map(|file| file.replace('\\', "/")) {
        let is_elsewhere = crate::system::paths::is_absolute(&file) && !crate::system::paths::is_within(&file, root);
        let cut = name_parts(project).rev().find_map(|name| file.split_once(&format!("/{name}/")));
        let file = match cut {
            Some((_, rest)) if is_elsewhere => rest.to_owned(),
            _ => file.to_owned(),
        };
        if !inside.contains(&file) {
            inside.push(file);
        }
    }
    inside
}

impl SourceRow {
    /// Old rows hold one bare entry in place of a JSON list.
    fn list(&mut self, column: &'static str) -> Result<Vec<String>> {
        let Some(text) = self.fields.text(&[column])? else { return Ok(Vec::new()) };
        Ok(match serde_json::from_str::<Option<Vec<String>>>(&text) {
            Ok(list) => list.unwrap_or_default().into_iter().filter(|entry| !entry.trim().is_empty()).collect(),
            Err(_) if !text.trim_start().starts_with(['[', '{']) => vec![text],
            Err(_) => {
                self.broken.push(column);
                Vec::new()
            }
        })
    }
}

fn observation(row: &mut SourceRow) -> Result<Option<Content>> {
    let sort = row.fields.text(&["type"])?.unwrap_or_default().to_lowercase();
    let kind = KINDS.iter().find(|(_, sorts)| sorts.contains(&sort.trim())).map_or(Kind::Fact, |(kind, _)| *kind);
    let mut title = row.fields.text(&["title"])?;
    let mut subtitle = row.fields.text(&["subtitle"])?;
    let mut facts = row.list("facts")?;
    let text = (row.fields.text(&["narrative", "text"])?)
        .or_else(|| subtitle.take())
        .or_else(|| title.take())
        .or_else(|| facts.pop())
        .context("it has no title, text or facts")?;
    facts.splice(..0, subtitle);
    let files = [row.list("files_modified")?, row.list("files_read")?].concat();
    Ok(Some(Content { kind, text, title, facts, files, ..Content::default() }))
}

fn summary(row: &mut SourceRow) -> Result<Option<Content>> {
    let mut title = row.fields.text(&["request"])?;
    let mut parts = Vec::new();
    for (column, label) in SUMMARY_PARTS {
        parts.extend(row.fields.text(&[column])?.map(|words| format!("{label}: {}", words.trim())));
    }
    let text = if parts.is_empty() { title.take().context("all of its parts are empty")? } else { parts.join("\n") };
    let files = [row.list("files_edited")?, row.list("files_read")?].concat();
    Ok(Some(Content { kind: Kind::Episode, text, title, files, ..Content::default() }))
}

fn prompt(row: &mut SourceRow) -> Result<Option<Content>> {
    let prompt = row.fields.text(&["prompt_text"])?.unwrap_or_default();
    let is_after_work = row.fields.number(&["prompt_number"])?.is_some_and(|number| number > 1.0);
    let setting = if is_after_work { Setting::AfterWork } else { Setting::Opening };
    let caught = prompts::typed_text(&prompt).and_then(|it| Utterance::read(&redact::screen(&it)).correction(setting));
    Ok(caught.map(|caught| {
        let kind = match caught.sort {
            Sort::Contextual => Kind::Correction,
            Sort::Rule => Kind::Rule,
            Sort::Preference => Kind::Preference,
            Sort::Reminder => Kind::Correction,
        };
        Content { kind, text: caught.words, ..Content::default() }
    }))
}
