//! One memory, with all that is known of it.

use anyhow::Result;
use sayonce_memory::Error;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::Step;
use serde_json::{Value, json};

use super::replay::{Replay, replay};
use super::{report, timeline};
use crate::agents::clients;
use crate::context::app::App;
use crate::context::view;

const TURNS_EACH_SIDE: usize = 3;

/// Where a turn stands in its session.
pub struct Setting {
    pub before: Vec<Memory>,
    pub after: Vec<Memory>,
    /// The client's command to take the session up again.
    pub resume: Option<String>,
}

/// `None` unless `memory` is a turn.
pub fn setting(app: &App, memory: &Memory) -> Result<Option<Setting>> {
    let Some(turn) = &memory.turn else { return Ok(None) };
    let mut before = app.store.session_of(memory)?;
    before.retain(|other| other.id != memory.id);
    let mut after = before.split_off(before.partition_point(|other| other.time < memory.time));
    after.truncate(TURNS_EACH_SIDE);
    before.drain(..before.len().saturating_sub(TURNS_EACH_SIDE));
    Ok(Some(Setting { before, after, resume: clients::resume_command(&turn.client, &turn.session) }))
}

/// The memory or turn with `id`, and the project that has it if this one does not.
pub fn locate(app: &App, id: &str) -> Result<(Memory, Option<App>)> {
    let missing = match app.store.get(id) {
        Err(missing @ Error::NotFound(_)) => missing,
        here => return Ok((here?, None)),
    };
    Ok(app.others().find_map(|other| Some((other.store.get(id).ok()?, Some(other)))).ok_or(missing)?)
}

pub struct Details {
    pub memory: Memory,
    pub fields: Value,
    pub history: Vec<Step>,
    pub usage: report::Row,
    pub replay: Option<Replay>,
    pub setting: Option<Setting>,
}

pub fn show(app: &App, id: &str) -> Result<Details> {
    let (memory, elsewhere) = locate(app, id)?;
    let app = elsewhere.as_ref().unwrap_or(app);
    let store = &app.store;
    let mut fields = view::with_caveats(&memory, &store.caveats(&memory)?);
    if elsewhere.is_some() {
        fields["project"] = app.project.name().into();
    }
    Ok(Details {
        fields,
        setting: setting(app, &memory)?,
        history: store.history(&memory)?,
        usage: report::Row::of(&memory, store.usage(&memory)?),
        replay: memory.effective_check().map(|check| replay(app, &check)).transpose()?,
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
        if let Some(Setting { before, after, resume }) = &self.setting {
            view["before"] = before.iter().map(timeline::brief_json).collect();
            view["after"] = after.iter().map(timeline::brief_json).collect();
            view["resume"] = json!(resume);
        }
        view
    }
}
