//! What was done, by day and session.

use anyhow::Result;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::shelf::keys::Key;
use sayonce_text::prompts::{deed_in, excerpt, headline};
use serde_json::{Value, json};

use super::selection::Selection;
use crate::context::app::App;

pub const USUAL_TURNS: usize = 50;
const OUTCOME_BYTES: usize = 200;

/// Everything in it is oldest first.
pub struct Timeline {
    pub days: Vec<Day>,
    /// The period has earlier turns than these.
    pub is_cut: bool,
}

pub struct Day {
    /// In the user's zone.
    pub date: String,
    pub weekday: String,
    /// Each session's turns of that day. None is empty.
    pub sessions: Vec<Vec<Memory>>,
}

/// `turns` keep their order.
pub(super) fn by_session(turns: impl IntoIterator<Item = Memory>) -> Vec<Vec<Memory>> {
    let mut sessions: Vec<Vec<Memory>> = Vec::new();
    for turn in turns {
        match sessions.iter_mut().rfind(|session| session[0].episode == turn.episode) {
            Some(session) => session.push(turn),
            None => sessions.push(vec![turn]),
        }
    }
    sessions
}

/// The newest `limit` turns of the selection.
pub fn timeline(app: &App, selection: &Selection, limit: usize) -> Result<Timeline> {
    let mut turns = app.store.newest_turns(&Key::Live, &selection.filter(app)?, limit.saturating_add(1))?;
    let is_cut = turns.len() > limit;
    turns.truncate(limit);
    turns.reverse();
    let date = |turn: &Memory| turn.time.date(&app.store.zone);
    let day = |turns: &[Memory]| Day {
        date: date(&turns[0]).to_string(),
        weekday: date(&turns[0]).strftime("%A").to_string(),
        sessions: by_session(turns.iter().cloned()),
    };
    Ok(Timeline { days: turns.chunk_by(|a, b| date(a) == date(b)).map(day).collect(), is_cut })
}

/// What a turn was asked to do, in a few words.
pub fn request(turn: &Memory) -> String {
    headline(turn.task.as_deref().unwrap_or_default())
}

/// What came of a turn, in a sentence or two.
pub fn outcome(turn: &Memory) -> String {
    let reply = turn.reply().unwrap_or_default();
    deed_in(reply).unwrap_or_else(|| excerpt(reply, &[], OUTCOME_BYTES))
}

pub fn brief_json(turn: &Memory) -> Value {
    json!({
        "id": turn.id,
        "kind": turn.kind,
        "time": turn.time,
        "request": request(turn),
        "outcome": outcome(turn),
        "files": turn.files,
        "commits": turn.commits(),
    })
}

fn session_json(turns: &[Memory]) -> Value {
    let details = turns[0].turn.as_ref();
    json!({
        "client": details.map(|it| &it.client),
        "session": details.map(|it| &it.session),
        "branch": turns[0].branch,
        "turns": turns.iter().map(brief_json).collect::<Value>(),
    })
}

impl Timeline {
    pub fn to_json(&self) -> Value {
        let sessions = |day: &Day| day.sessions.iter().map(|turns| session_json(turns)).collect::<Value>();
        let days: Value = self.days.iter().map(|day| json!({ "date": day.date, "sessions": sessions(day) })).collect();
        json!({ "days": days, "cut": self.is_cut })
    }
}
