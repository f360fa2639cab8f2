//! Which stories wait for a summary.
//!
//! Invariant: only sessions that ran while automatic summaries were on are queued, so turning them on sends no backlog.

use std::collections::BTreeMap;

use anyhow::Result;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::time::MINUTE;
use sayonce_memory::session::Session;
use sayonce_memory::session::summary::Story;
use serde::{Deserialize, Serialize};

use super::{Calls, lease};
use crate::context::app::App;
use crate::context::background;
use crate::context::config::keys;
use crate::system::host::Durability;
use crate::system::json;

/// A session that has been quiet for this long is taken to be over, since some clients never say so.
const IDLE_MS: i64 = 30 * MINUTE;
/// After so many failures a story is left to `sayonce summarize`.
const MAX_TRIES: u32 = 3;

/// How far each story of one session has got, by its episode.
#[derive(Default, Serialize, Deserialize)]
pub struct Ledger(BTreeMap<String, Attempts>);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Attempts {
    /// How long the story was when it was last summarized.
    steps: usize,
    tries: u32,
}

fn name_of(story: &Story) -> String {
    story.episode.as_ref().map(Id::to_string).unwrap_or_default()
}

impl Ledger {
    fn path(app: &App, session: &Id) -> String {
        Session::with_key(&app.store, session.clone()).path("summaries")
    }

    fn read(app: &App, session: &Id) -> Self {
        let bytes = app.host().read(&Self::path(app, session)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn change(app: &App, story: &Story, change: impl FnOnce(&mut Attempts)) -> Result<()> {
        let mut ledger = Self::read(app, &story.session);
        change(ledger.0.entry(name_of(story)).or_default());
        let path = Self::path(app, &story.session);
        let line = json::line(&ledger);
        Ok(app.host().publish(&path, line.as_bytes(), Durability::Disposable)?)
    }

    pub fn note_try(app: &App, story: &Story) -> Result<()> {
        Self::change(app, story, |attempts| attempts.tries = attempts.tries.saturating_add(1))
    }

    pub fn note_done(app: &App, story: &Story) -> Result<()> {
        Self::change(app, story, |attempts| *attempts = Attempts { steps: story.steps(), tries: 0 })
    }
}

/// The stories of `sessions` that have grown since their last summary. Those that have failed come last.
pub fn stories(app: &App, sessions: &[Session], max_tries: u32) -> Result<Vec<Story>> {
    let mut waiting = Vec::new();
    for session in sessions {
        let stories = Story::split(&session.key, session.events_from(|_| 0)?.0);
        let all_steps: usize = stories.iter().map(Story::steps).sum();
        if all_steps < app.config.number(&keys::SUMMARY_STEPS) {
            continue;
        }
        let ledger = Ledger::read(app, &session.key);
        for story in stories {
            let Attempts { steps, tries } = ledger.0.get(&name_of(&story)).copied().unwrap_or_default();
            if story.steps() > steps && tries < max_tries && story.is_open(&app.store)? {
                waiting.push((tries, story));
            }
        }
    }
    waiting.sort_by_key(|(tries, _)| *tries);
    Ok(waiting.into_iter().map(|(_, story)| story).collect())
}

/// Holds a file for each queued session, with the time at which it is due.
fn folder(app: &App) -> String {
    format!("{}/sessions/unsummarized", app.store.project.folder)
}

fn is_automatic(app: &App) -> bool {
    app.config.text(&keys::SUMMARY) != keys::SUMMARY.default
        && app.config.flag(&keys::SUMMARY_AUTOMATIC)
        && app.config.capture().episodes
}

fn due_time(app: &App, session: &Id) -> Option<i64> {
    let bytes = app.host().read(&format!("{}/{session}", folder(app))).ok()?;
    serde_json::from_slice(&bytes).ok()
}

fn due_sessions(app: &App) -> Result<Vec<Session<'_>>> {
    let is_due = |key: &Id| due_time(app, key).is_some_and(|time| time <= app.store.now().0);
    let keys = app.host().list(&folder(app))?.into_iter().flat_map(|entry| Id::try_from(entry.name));
    Ok(keys.filter(is_due).map(|key| Session::with_key(&app.store, key)).collect())
}

/// The stories of queued sessions that are over. A session with none left is taken off the queue.
pub fn due(app: &App) -> Result<Vec<Story>> {
    app.store.refresh();
    let sessions = due_sessions(app)?;
    let stories = stories(app, &sessions, MAX_TRIES)?;
    for session in sessions.iter().filter(|session| stories.iter().all(|story| story.session != session.key)) {
        app.host().remove(&format!("{}/{}", folder(app), session.key))?;
    }
    Ok(stories)
}

/// Queues a session at the end of one of its turns, or at its own.
pub fn add(app: &App, session: &Session, has_ended: bool) -> Result<()> {
    if is_automatic(app) {
        let due = (app.store.now().0 + if has_ended { 0 } else { IDLE_MS }).to_string();
        app.host().publish(&format!("{}/{}", folder(app), session.key), due.as_bytes(), Durability::Disposable)?;
    }
    Ok(())
}

/// Starts `summarize` if a session is due, calls are left and nobody is at it.
pub fn start_if_due(app: &App) -> Result<()> {
    let is_wanted =
        is_automatic(app) && !Calls::today(app).is_capped() && !lease(app).is_held() && !due_sessions(app)?.is_empty();
    if is_wanted { background::start(app, &["summarize", "--detached"]) } else { Ok(()) }
}
