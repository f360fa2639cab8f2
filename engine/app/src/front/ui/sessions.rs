//! Sessions, retold from their journals: what each prompt was given, what that cost, and what was learned.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::Result;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::time::Time;
use sayonce_memory::record::usage::{Showing, Via};
use sayonce_memory::session::Session;
use sayonce_memory::session::event::{Event, Happening};
use sayonce_memory::store::Store;
use sayonce_text::words::shorten;
use serde::Serialize;
use serde_json::{Value, json};

use super::routes::Arguments;
use crate::context::app::App;

const PAGE: usize = 10;
/// Of a longer session, the latest. Its cost still covers all of it.
const MAX_TURNS: usize = 100;
const TEXT_BYTES: usize = 300;

/// A prompt and all that followed it. What a session starts with is a turn without a prompt.
#[derive(Default, Serialize)]
struct Turn {
    time: Time,
    prompt: Option<String>,
    calls: usize,
    events: Vec<Value>,
}

/// The memories that journals name, each read once.
struct Mentioned<'a> {
    store: &'a Store,
    known: BTreeMap<Id, (Value, Vec<Showing>)>,
}

impl Mentioned<'_> {
    /// It lacks `memory` if that was purged.
    fn event(&mut self, name: &str, id: Id, showing: Option<&Id>) -> Result<Value> {
        let (memory, showings) = match self.known.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let found = self.store.find(place.key())?.or(self.store.find_turn(place.key())?);
                let Some(memory) = found else { return Ok(json!({ "event": name })) };
                let request = memory.turn.as_ref().and(memory.task.as_ref()).filter(|task| !task.is_empty());
                let text = shorten(request.or(memory.title.as_ref()).unwrap_or(&memory.text), TEXT_BYTES);
                let brief = json!({ "id": memory.id, "kind": memory.kind, "text": text });
                place.insert((brief, self.store.usage(&memory)?.showings))
            }
        };
        let verdict = showings.iter().find(|it| Some(&it.id) == showing).map(|it| it.outcome);
        Ok(json!({ "event": name, "memory": memory, "verdict": verdict }))
    }
}

fn retell(session: &Session, mentioned: &mut Mentioned) -> Result<Value> {
    let (events, _) = session.events_from(|_| 0)?;
    let started = events.first().map(|it| it.at);
    let ended = events.last().map(|it| it.at);
    let mut turns = Vec::<Turn>::new();
    let mut total_bytes = 0;
    for Event { at, what } in events {
        let is_new_turn = match (&what, turns.last()) {
            (Happening::Prompt { .. }, _) | (_, None) => true,
            (Happening::Shown { via: Via::Start, .. }, Some(turn)) => turn.prompt.is_some(),
            _ => false,
        };
        if is_new_turn {
            turns.push(Turn { time: at, ..Turn::default() });
        }
        let Some(turn) = turns.last_mut() else { continue };
        match what {
            Happening::Prompt { text } => turn.prompt = Some(text),
            Happening::Did(_) => turn.calls += 1,
            Happening::Shown { showing, memory, via, bytes } => {
                let mut event = mentioned.event("injected", memory, Some(&showing))?;
                event["via"] = json!(via);
                event["bytes"] = bytes.into();
                turn.events.push(event);
                total_bytes += u64::from(bytes);
            }
            Happening::Stopped { memory, evidence, .. } => {
                let mut event = mentioned.event("stopped", memory, None)?;
                event["evidence"] = evidence.into();
                turn.events.push(event);
            }
            Happening::Repeated { memory } => turn.events.push(mentioned.event("repeated", memory, None)?),
            Happening::Learned { memory } | Happening::Answered { memory, .. } => {
                turn.events.push(mentioned.event("learned", memory, None)?);
            }
            Happening::Asked(ask) => total_bytes += ask.block().len() as u64,
            Happening::Feedback { .. }
            | Happening::Reply { .. }
            | Happening::Overwriting { .. }
            | Happening::Venue(_)
            | Happening::Invoked
            | Happening::Remark { .. }
            | Happening::Looked(_) => {}
        }
    }
    let earlier = turns.len().saturating_sub(MAX_TURNS);
    Ok(json!({
        "key": session.key,
        "started": started,
        "ended": ended,
        "bytes": total_bytes,
        "earlier_turns": earlier,
        "turns": turns[earlier..],
    }))
}

pub fn list(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let all = Session::latest(&app.store)?;
    let start = arguments.take::<usize>("from")?.min(all.len());
    let mut mentioned = Mentioned { store: &app.store, known: BTreeMap::new() };
    let sessions = all[start..].iter().take(PAGE).map(|it| retell(it, &mut mentioned)).collect::<Result<Value>>()?;
    Ok(json!({ "sessions": sessions, "next": Some(start + PAGE).filter(|&next| next < all.len()) }))
}
