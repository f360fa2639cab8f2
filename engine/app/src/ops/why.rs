//! The requests, decisions and commits behind a file or a line.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use sayonce_memory::record::content::Kind;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::{HOUR, Time};
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::recall::{Caveats, Filter};
use sayonce_memory::store::workspace::FileState;
use sayonce_text::prompts::{Passage, Sought, headline};
use serde::Serialize;
use serde_json::{Value, json};

use super::find;
use crate::context::app::App;
use crate::context::project::GitCommit;
use crate::context::view;
use crate::system::paths;

pub const USUAL_COMMITS: usize = 5;
const EDITS_PER_COMMIT: usize = 3;
const MAX_MEMORIES: usize = 20;
const MAX_TURNS_READ: usize = 500;
const MAX_SESSIONS_READ: usize = 50;
const PASSAGE_BYTES: usize = 400;
/// A turn ends within this long of a commit that it makes.
const LONGEST_TURN_MS: i64 = 6 * HOUR;
/// Git rounds its times down to the second.
const ROUNDING_MS: i64 = 999;

/// How a turn is known to be behind a change, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Link {
    Hash,
    Subject,
    Edit,
}

pub struct Cause {
    pub turn: Memory,
    pub link: Link,
    pub passage: Passage,
}

pub struct Change {
    /// `None` for edits that no commit is known to hold.
    pub commit: Option<GitCommit>,
    /// Oldest first.
    pub causes: Vec<Cause>,
}

pub struct Why {
    pub file: String,
    pub line: Option<usize>,
    pub line_text: Option<String>,
    /// Newest first.
    pub changes: Vec<Change>,
    /// There are earlier changes than these.
    pub is_cut: bool,
    pub memories: Vec<(Memory, Caveats)>,
}

/// `PATH`, `PATH:LINE`, or `PATH:LINE:COLUMN` as compilers print it. A drive's colon has no number after it.
fn split_place(place: &str) -> (&str, Option<&str>) {
    fn numbered(text: &str) -> Option<(&str, &str)> {
        text.rsplit_once(':').filter(|(_, end)| !end.is_empty() && end.bytes().all(|it| it.is_ascii_digit()))
    }
    let Some(last) = numbered(place) else { return (place, None) };
    let (path, line) = numbered(last.0).unwrap_or(last);
    (path, Some(line))
}

fn text_of_line(app: &App, file: &str, line: usize) -> Result<Option<String>> {
    let Some(FileState::Holds(bytes)) = app.store.workspace.as_ref().map(|it| it.file(file)) else { return Ok(None) };
    let text = String::from_utf8_lossy(&bytes);
    let beyond = || format!("{file:?} ends at line {}; name a line that it has, or none", text.lines().count());
    Ok(Some(text.lines().nth(line - 1).with_context(beyond)?.trim_start_matches('\u{feff}').trim().to_owned()))
}

/// The subjects under which a commit may first have been made. A squash lists them, and a forge adds "(#12)".
fn subjects(commit: &GitCommit) -> BTreeSet<String> {
    let unnumbered = commit.subject.rsplit_once(" (#").map(|(subject, _)| subject);
    let listed = commit.body.lines().map(|line| line.trim_start_matches(['*', '-', ' ']));
    listed.chain([commit.subject.as_str()]).chain(unnumbered).map(headline).filter(|it| !it.is_empty()).collect()
}

fn began(turn: &Memory) -> Time {
    turn.turn.as_ref().map_or(turn.time, |details| details.began)
}

/// What git and history know of one file.
struct Trail {
    log: Vec<GitCommit>,
    /// The turns that edited it under any of its names, newest first.
    edits: Vec<Memory>,
    /// The turns of their sessions that made a commit.
    committers: Vec<Memory>,
}

impl Trail {
    fn of(app: &App, file: &str) -> Result<Self> {
        let log = app.project.checkout.commits_of_file(app.host(), file);
        let names: BTreeSet<_> = log.iter().filter_map(|it| it.file.as_deref()).chain([file]).collect();
        let mut edits = Vec::new();
        for name in names {
            edits.extend(app.store.newest_turns(&Key::File(name), &Filter::default(), MAX_TURNS_READ)?);
        }
        edits.sort_by(|a, b| (b.time, &b.id).cmp(&(a.time, &a.id)));
        edits.dedup_by(|a, b| a.id == b.id);
        let mut sessions = BTreeSet::new();
        let mut committers = Vec::new();
        for edit in edits.iter().filter(|edit| sessions.insert(&edit.episode)).take(MAX_SESSIONS_READ) {
            committers.extend(app.store.session_of(edit)?.into_iter().filter(|turn| !turn.commits().is_empty()));
        }
        Ok(Self { log, edits, committers })
    }

    /// The turns that made `commit`, or what was rebased or squashed into it.
    fn makers(&self, app: &App, commit: &GitCommit) -> Result<Vec<(Memory, Link)>> {
        let until = Some(Time(commit.time.0 + LONGEST_TURN_MS));
        let soon_after = Filter { since: Some(commit.time), until, ..Filter::default() };
        let nearby = app.store.newest_turns(&Key::Live, &soon_after, MAX_TURNS_READ)?;
        let has_hash = |turn: &&Memory| {
            turn.commits().iter().filter_map(|it| it.hash.as_ref()).any(|hash| commit.hash.starts_with(hash))
        };
        if let Some(turn) = self.committers.iter().chain(&nearby).find(has_hash) {
            return Ok(vec![(turn.clone(), Link::Hash)]);
        }
        let mut makers = Vec::new();
        for subject in subjects(commit) {
            // Subjects recur. A commit that the log still has under its own hash was not rewritten into this one.
            let could_have = |turn: &&Memory| {
                began(turn).0 <= commit.committed.0 + ROUNDING_MS
                    && turn.commits().iter().any(|made| made.subject == subject && !self.has_commit(made.hash.as_ref()))
            };
            let candidates = self.committers.iter().chain(&nearby).filter(could_have);
            let nearest = candidates.min_by_key(|turn| turn.time.0.abs_diff(commit.time.0));
            makers.extend(nearest.map(|turn| (turn.clone(), Link::Subject)));
        }
        Ok(makers)
    }

    fn has_commit(&self, hash: Option<&String>) -> bool {
        hash.is_some_and(|hash| self.log.iter().any(|commit| commit.hash.starts_with(hash)))
    }

    /// The turns that edited the file up to `end`, since its commit before `time`.
    fn edits_before(&self, time: Time, end: Time) -> impl Iterator<Item = &Memory> {
        let start = self.log.iter().map(|commit| commit.time).filter(|&other| other < time).max().unwrap_or_default();
        self.edits.iter().filter(move |turn| (start..=end).contains(&began(turn)))
    }

    fn behind(&self, app: &App, commit: &GitCommit) -> Result<Vec<(Memory, Link)>> {
        let mut turns = self.makers(app, commit)?;
        let end = turns.iter().map(|(turn, _)| turn.time).fold(Time(commit.time.0 + ROUNDING_MS), Time::max);
        let mut edits: Vec<_> = self.edits_before(commit.time, end).collect();
        // Other sessions may have worked on other branches meanwhile.
        let is_makers = |edit: &&Memory| turns.iter().any(|(turn, _)| turn.episode == edit.episode);
        if edits.iter().any(is_makers) {
            edits.retain(is_makers);
        }
        turns.extend(edits.into_iter().take(EDITS_PER_COMMIT).map(|turn| (turn.clone(), Link::Edit)));
        Ok(turns)
    }
}

fn change(commit: Option<GitCommit>, mut turns: Vec<(Memory, Link)>, topic: &str) -> Change {
    turns.sort_by_key(|(turn, _)| (turn.time, turn.id.clone()));
    turns.dedup_by(|a, b| a.0.id == b.0.id);
    let sought = Sought::new(&format!("{topic} {}", commit.as_ref().map_or("", |it| &it.subject)));
    let cause = |(turn, link)| Cause { passage: find::passage(&sought, &turn, PASSAGE_BYTES), turn, link };
    Change { commit, causes: turns.into_iter().map(cause).collect() }
}

fn memories_about(app: &App, file: &str, has_turns: bool) -> Result<Vec<(Memory, Caveats)>> {
    // An episode says less than its turns do.
    let kinds: Vec<_> = Kind::ALL.iter().copied().filter(|&kind| kind != Kind::Episode || !has_turns).collect();
    let filter = Filter { file: Some(file.to_owned()), ..Filter::default() };
    let with_caveats = |memory: Memory| Ok((memory.clone(), app.store.caveats(&memory)?));
    app.store.list(&kinds, &filter, MAX_MEMORIES)?.into_iter().map(with_caveats).collect()
}

/// Gives the newest `limit` commits, and as many turns that came after them.
pub fn why(app: &App, place: &str, limit: usize) -> Result<Why> {
    let host = app.host();
    let metadata = |path: &str| host.metadata(&paths::resolve(&app.folder, path));
    let (path, line) = if metadata(place).is_some() { (place, None) } else { split_place(place) };
    ensure!(!metadata(path).is_some_and(|it| it.is_folder), "{path:?} is a folder; name a file in it");
    let line = line.map(|digits| digits.parse().ok().filter(|&line| line > 0).context("lines are numbered from 1"));
    let line: Option<usize> = line.transpose()?;
    let file = app.file_name(path);
    let line_text = line.map(|line| text_of_line(app, &file, line)).transpose()?.flatten();
    let topic = format!("{} {}", paths::name(&file), line_text.as_deref().unwrap_or_default());

    let trail = Trail::of(app, &file)?;
    let of_line = line.and_then(|line| app.project.checkout.commits_of_line(host, &file, line));
    let commits = of_line.as_ref().unwrap_or(&trail.log);
    let mut is_cut = commits.len() > limit;
    let mut changes = Vec::new();
    for commit in commits.iter().take(limit) {
        changes.push(change(Some(commit.clone()), trail.behind(app, commit)?, &topic));
    }
    let is_line_committed = of_line.as_ref().is_some_and(|commits| !commits.is_empty());
    if !is_line_committed {
        let is_told = |turn: &Memory| changes.iter().flat_map(|it| &it.causes).any(|cause| cause.turn.id == turn.id);
        let later = trail.edits_before(Time(i64::MAX), Time(i64::MAX)).filter(|turn| !is_told(turn));
        let mut later: Vec<_> = later.map(|turn| (turn.clone(), Link::Edit)).collect();
        is_cut |= later.len() > limit;
        later.truncate(limit);
        if !later.is_empty() || of_line.is_some() {
            changes.insert(0, change(None, later, &topic));
        }
    }
    let memories = memories_about(app, &file, !trail.edits.is_empty())?;
    let is_known = metadata(path).is_some() || is_cut || !changes.is_empty() || !memories.is_empty();
    ensure!(is_known, "there is no file {path:?}, and none is on record; give its path from the working folder");
    Ok(Why { file, line, line_text, changes, is_cut, memories })
}

impl Why {
    pub fn to_json(&self) -> Value {
        let cause = |cause: &Cause| {
            let mut view = view::memory(&cause.turn);
            view["link"] = json!(cause.link);
            view["passage"] = json!(cause.passage);
            view
        };
        let change = |change: &Change| {
            let commit =
                change.commit.as_ref().map(|it| json!({ "hash": it.hash, "time": it.time, "subject": it.subject }));
            json!({ "commit": commit, "turns": change.causes.iter().map(cause).collect::<Value>() })
        };
        json!({
            "file": self.file,
            "line": self.line,
            "changes": self.changes.iter().map(change).collect::<Value>(),
            "cut": self.is_cut,
            "memories": self.memories.iter().map(|(it, caveats)| view::with_caveats(it, caveats)).collect::<Value>(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_after_a_colon_is_a_line() {
        assert_eq!(split_place("src/a.rs:12:5"), ("src/a.rs", Some("12")));
        assert_eq!(split_place(r"C:\shop\a.rs:12"), (r"C:\shop\a.rs", Some("12")));
        assert_eq!(split_place(r"C:\shop\a.rs"), (r"C:\shop\a.rs", None));
        assert_eq!(split_place("a:b.rs"), ("a:b.rs", None));
    }
}
