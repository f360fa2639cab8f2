//! Past sessions, from the history and from the journals, which say more and are kept for less long.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::session::Session;
use sayonce_memory::session::event::Event;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::recall::Filter;

use crate::context::app::App;

/// A journal's last event starts within this of its end.
const LAST_EVENT_REACH: u64 = 16 * 1024;

/// Either list may be empty. Both are oldest first.
pub struct Past {
    pub key: Id,
    pub turns: Vec<Memory>,
    pub events: Vec<Event>,
}

/// The keys of the `wanted` sessions that were at work last, latest first.
pub fn latest(app: &App, wanted: usize) -> Result<Vec<Id>> {
    let mut ends = BTreeMap::<Id, Time>::new();
    let mut limit = 16 * wanted;
    loop {
        let turns = app.store.newest_turns(&Key::Live, &Filter::default(), limit)?;
        for turn in &turns {
            if let Some(key) = turn.episode.as_ref().and_then(|key| key.parse().ok()) {
                ends.entry(key).or_insert(turn.time);
            }
        }
        if ends.len() >= wanted || turns.len() < limit {
            break;
        }
        limit *= 4;
    }
    for session in Session::latest(&app.store)?.into_iter().take(wanted) {
        let (events, _) = session.events_from(|size| size.saturating_sub(LAST_EVENT_REACH))?;
        ends.extend(events.last().map(|last| (session.key, last.at)));
    }
    let mut ends = Vec::from_iter(ends);
    ends.sort_by_key(|(_, end)| Reverse(*end));
    Ok(ends.into_iter().take(wanted).map(|(key, _)| key).collect())
}

pub fn read(app: &App, key: Id) -> Result<Past> {
    let mut turns = app.store.newest_turns(&Key::Episode(key.as_str()), &Filter::default(), usize::MAX)?;
    turns.reverse();
    let (events, _) = Session::with_key(&app.store, key.clone()).events_from(|_| 0)?;
    Ok(Past { key, turns, events })
}
