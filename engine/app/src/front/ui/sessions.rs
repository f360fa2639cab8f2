//! Sessions, retold: what each prompt was given, what that cost, and what came of it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::Result;
use sayonce_memory::record::content::Content;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::tier::Tier;
use sayonce_memory::record::time::Time;
use sayonce_memory::record::usage::{Showing, Via};
use sayonce_memory::session::event::{Event, Happening};
use sayonce_memory::store::{Step, Store};
use sayonce_text::prompts::{headline, is_chatter};
use sayonce_text::words::shorten;
use serde::Serialize;
use serde_json::{Value, json};

use super::routes::Arguments;
use crate::context::app::App;
use crate::ops::sessions::{self, Past};
use crate::ops::{effect, timeline};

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
    /// In the history.
    id: Option<Id>,
    outcome: Option<String>,
}

struct Known {
    memory: Memory,
    history: Vec<Step>,
    showings: Vec<Showing>,
}

/// The memories that journals name, each read once.
struct Mentioned<'a> {
    store: &'a Store,
    known: BTreeMap<Id, Known>,
}

fn brief(content: &Content) -> String {
    let request = content.turn.as_ref().and(content.task.as_ref()).filter(|task| !task.is_empty());
    shorten(request.or(content.title.as_ref()).unwrap_or(&content.text), TEXT_BYTES).into_owned()
}

impl Mentioned<'_> {
    /// It has the memory as it read at that time, and lacks it if it was purged.
    fn event(&mut self, name: &str, id: Id, at: Time, showing: Option<&Id>) -> Result<Value> {
        let Known { memory, history, showings } = match self.known.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let found = self.store.find(place.key())?.or(self.store.find_turn(place.key())?);
                let Some(memory) = found else { return Ok(json!({ "event": name })) };
                let history = self.store.history(&memory)?;
                place.insert(Known { showings: self.store.usage(&memory)?.showings, history, memory })
            }
        };
        let revisions = || history.iter().filter_map(|step| Some((step, step.content.as_ref()?)));
        let then = revisions().rfind(|(step, _)| step.at <= at);
        // What is being learned is stored a moment after its event, and old revisions of automatic notes are dropped.
        let then = then.or_else(|| revisions().find(|(step, _)| step.change == "written"));
        let text = brief(then.map_or(&memory.content, |(_, content)| content));
        Ok(json!({
            "event": name,
            "memory": { "id": memory.id, "kind": memory.kind, "text": text },
            "wording": match then {
                None => "lost",
                Some((_, content)) if content.text != memory.text => "changed",
                Some(_) => "same",
            },
            "verdict": showings.iter().find(|it| Some(&it.id) == showing).map(|it| it.outcome),
        }))
    }
}

/// The journal's turns, and the bytes that were injected in all.
fn journalled(events: Vec<Event>, mentioned: &mut Mentioned) -> Result<(Vec<Turn>, u64)> {
    let mut turns = Vec::<Turn>::new();
    let mut total_bytes = 0;
    for Event { at, what } in events {
        let is_new_turn = matches!(what, Happening::Prompt { .. })
            || match turns.last() {
                None => true,
                Some(turn) => matches!(what, Happening::Shown { via: Via::Start, .. }) && turn.prompt.is_some(),
            };
        if is_new_turn {
            turns.push(Turn { time: at, ..Turn::default() });
        }
        let Some(turn) = turns.last_mut() else { continue };
        match what {
            Happening::Prompt { text } => turn.prompt = Some(text),
            Happening::Did(_) => turn.calls += 1,
            Happening::Shown { showing, memory, via, bytes } => {
                let mut event = mentioned.event("injected", memory, at, Some(&showing))?;
                event["via"] = json!(via);
                event["bytes"] = bytes.into();
                turn.events.push(event);
                total_bytes += u64::from(bytes);
            }
            Happening::Stopped { memory, evidence, .. } => {
                let mut event = mentioned.event("stopped", memory, at, None)?;
                event["evidence"] = evidence.into();
                turn.events.push(event);
            }
            Happening::Repeated { memory } => turn.events.push(mentioned.event("repeated", memory, at, None)?),
            Happening::Learned { memory } | Happening::Answered { memory, .. } => {
                let event = mentioned.event("learned", memory.clone(), at, None)?;
                // The turn itself tells what its episode and its notes on files do.
                if mentioned.known.get(&memory).is_none_or(|known| known.memory.tier() != Tier::History) {
                    turn.events.push(event);
                }
            }
            Happening::Asked(ask) => {
                let block = ask.block();
                total_bytes += block.len() as u64;
                turn.events.push(json!({ "event": "asked", "bytes": block.len(), "evidence": block }));
            }
            _ => {}
        }
    }
    Ok((turns, total_bytes))
}

/// Ties each turn of the history to the journal's, or adds it where the journal has none.
fn add_history(turns: &mut Vec<Turn>, history: &[Memory]) {
    for kept in history {
        let request = timeline::request(kept);
        let is_same = |turn: &&mut Turn| {
            turn.id.is_none()
                && turn.time <= kept.time
                && turn.prompt.as_deref().is_some_and(|it| headline(it) == request)
        };
        let (id, outcome) = (Some(kept.id.clone()), Some(timeline::outcome(kept)));
        match turns.iter_mut().rfind(is_same) {
            Some(turn) => *turn = Turn { id, outcome, ..std::mem::take(turn) },
            None => {
                let prompt = Some(kept.task.clone().unwrap_or_default());
                turns.push(Turn { time: kept.time, prompt, id, outcome, ..Turn::default() });
            }
        }
    }
    turns.sort_by_key(|turn| turn.time);
}

/// The first request that says something, or else the first outcome.
fn title(turns: &[Turn]) -> Option<String> {
    let mut prompts = turns.iter().filter_map(|turn| turn.prompt.as_deref());
    let request = prompts.find(|prompt| !prompt.is_empty() && !is_chatter(prompt)).map(headline);
    request.or_else(|| turns.iter().find_map(|turn| turn.outcome.clone().filter(|outcome| !outcome.is_empty())))
}

fn retell(past: Past, mentioned: &mut Mentioned) -> Result<Value> {
    let Past { key, turns: history, events } = past;
    let has_journal = !events.is_empty();
    let ended = events.last().map(|it| it.at).max(history.last().map(|it| it.time));
    let (mut turns, bytes) = journalled(events, mentioned)?;
    add_history(&mut turns, &history);
    let earlier = turns.len().saturating_sub(MAX_TURNS);
    Ok(json!({
        "key": key,
        "title": title(&turns),
        "client": history.first().and_then(|first| Some(&first.turn.as_ref()?.client)),
        "branch": history.first().and_then(|first| first.branch.as_ref()),
        "started": turns.first().map(|turn| turn.time),
        "ended": ended,
        "has_journal": has_journal,
        "bytes": bytes,
        "prompts": turns.iter().filter(|turn| turn.prompt.is_some()).count(),
        "earlier_turns": earlier,
        "turns": turns[earlier..],
    }))
}

pub fn list(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let start = arguments.take::<u32>("from")?.min(1_000_000) as usize;
    let keys = sessions::latest(app, start + PAGE + 1)?;
    let next = (keys.len() > start + PAGE).then_some(start + PAGE);
    let mut mentioned = Mentioned { store: &app.store, known: BTreeMap::new() };
    let page = keys.into_iter().skip(start).take(PAGE).map(|key| retell(sessions::read(app, key)?, &mut mentioned));
    Ok(json!({ "sessions": page.collect::<Result<Value>>()?, "next": next }))
}

pub fn effect(app: &App, _: &mut Arguments) -> Result<Value> {
    Ok(json!({ "days": effect::by_day(app)? }))
}
