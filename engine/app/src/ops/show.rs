//! One memory, with all that is known of it.

use anyhow::Result;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::session::Session;
use sayonce_memory::session::event::Happening;
use sayonce_memory::store::Step;
use sayonce_text::checks::Judgement;
use serde::Serialize;
use serde_json::{Value, json};

use super::report;
use crate::context::app::App;
use crate::context::view;

const REPLAYED_SESSIONS: usize = 200;
const VIOLATIONS_SHOWN: usize = 20;

/// What a check makes of the calls in recent sessions' journals.
#[derive(Default, Serialize)]
pub struct Replay {
    pub calls: usize,
    pub followed: usize,
    pub violated: usize,
    /// The latest few.
    pub violations: Vec<Violation>,
}

#[derive(Serialize)]
pub struct Violation {
    pub time: Time,
    pub evidence: String,
}

fn replay(app: &App, memory: &Memory) -> Result<Option<Replay>> {
    let Some(check) = memory.effective_check() else { return Ok(None) };
    let mut replay = Replay::default();
    for session in Session::latest(&app.store)?.iter().take(REPLAYED_SESSIONS) {
        for event in session.events_from(|_| 0)?.0.into_iter().rev() {
            let Happening::Did(step) = event.what else { continue };
            replay.calls += 1;
            match check.judge(&step.effects()) {
                Judgement::Violated(evidence) => replay.violations.push(Violation { time: event.at, evidence }),
                Judgement::Followed(_) => replay.followed += 1,
                Judgement::NotApplicable => {}
            }
        }
    }
    replay.violated = replay.violations.len();
    replay.violations.truncate(VIOLATIONS_SHOWN);
    Ok(Some(replay))
}

pub struct Details {
    pub memory: Memory,
    pub fields: Value,
    pub history: Vec<Step>,
    pub usage: report::Row,
    pub replay: Option<Replay>,
}

pub fn show(app: &App, id: &str) -> Result<Details> {
    let store = &app.store;
    let memory = store.get(id)?;
    Ok(Details {
        fields: view::with_caveats(&memory, &store.caveats(&memory)?),
        history: store.history(&memory)?,
        usage: report::Row::of(&memory, store.usage(&memory)?),
        replay: replay(app, &memory)?,
        memory,
    })
}

impl Details {
    pub fn to_json(&self) -> Value {
        let step = |it: &Step| json!({ "time": it.at, "change": it.change, "content": it.content.as_ref().map(view::content) });
        let mut view = self.fields.clone();
        view["history"] = self.history.iter().map(step).collect();
        view["usage"] = self.usage.usage_json();
        if let Some(replay) = &self.replay {
            view["replay"] = json!(replay);
        }
        view
    }
}
