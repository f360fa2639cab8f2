//! Whether sayonce is helping: what it stopped, what had to be said again anyway, and what it cost.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use sayonce_memory::record::time::{DAY, Time};
use sayonce_memory::session::Session;
use sayonce_memory::session::event::{Event, Happening};
use serde::Serialize;

use crate::context::app::App;

/// As long as journals are kept.
const DAYS: i64 = 30;

#[derive(Default, Serialize)]
pub struct Counts {
    pub sessions: u32,
    pub prompts: u32,
    /// Calls that were stopped, and turns that were sent back.
    pub stopped: u32,
    /// The user made a point that a memory already made.
    pub repeated: u32,
    /// Those of them for which the agent had that memory before it.
    pub repeated_though_shown: u32,
    /// Of memories' lines and of asks.
    pub bytes: u64,
}

/// The counts of each of the user's days that has any. A session counts on its first.
pub fn by_day(app: &App) -> Result<BTreeMap<String, Counts>> {
    let zone = &app.store.zone;
    let first_day = Time(app.store.now().0 - (DAYS - 1) * DAY).date(zone);
    let mut days = BTreeMap::<String, Counts>::new();
    for session in Session::latest(&app.store)? {
        let mut shown = BTreeSet::new();
        let mut is_counted = false;
        for Event { at, what } in session.events_from(|_| 0)?.0 {
            let date = at.date(zone);
            let mut too_old = Counts::default();
            let day = if date < first_day { &mut too_old } else { days.entry(date.to_string()).or_default() };
            if !is_counted && date >= first_day {
                is_counted = true;
                day.sessions += 1;
            }
            match what {
                Happening::Prompt { .. } => {
                    day.prompts += 1;
                }
                Happening::Stopped { .. } => day.stopped += 1,
                Happening::Asked(ask) => day.bytes += ask.block().len() as u64,
                Happening::Shown { memory, bytes, .. } => {
                    day.bytes += u64::from(bytes);
                    shown.insert(memory);
                }
                Happening::Repeated { memory } => {
                    day.repeated += 1;
                    day.repeated_though_shown += u32::from(shown.contains(&memory));
                }
                _ => {}
            }
        }
    }
    Ok(days)
}
