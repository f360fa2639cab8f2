//! Runs a check over the calls in recent sessions' journals.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use sayonce_memory::record::time::Time;
use sayonce_memory::session::Session;
use sayonce_memory::session::event::{Event, Happening};
use sayonce_memory::store::Writer;
use sayonce_memory::store::inject::block::inert;
use sayonce_text::checks::{self, Check, Judgement, Trail};
use sayonce_text::words::{count, shorten};
use serde::Serialize;

use crate::context::app::App;

const REPLAYED_SESSIONS: usize = 200;
const VIOLATIONS_KEPT: usize = 20;
const VIOLATIONS_QUOTED: usize = 3;
const QUOTE_BYTES: usize = 160;
/// Fewer calls than this say nothing about what is ordinary.
const ENOUGH_CALLS: usize = 20;
/// An agent's check may stop one past call in this many.
const TOLERATED_ONE_IN: usize = 4;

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

pub fn replay(app: &App, check: &Check) -> Result<Replay> {
    let mut replay = Replay::default();
    for session in Session::latest(&app.store)?.iter().take(REPLAYED_SESSIONS) {
        replay.add_session(check, &session.events_from(|_| 0)?.0);
    }
    replay.violated = replay.violations.len();
    replay.violations.reverse();
    replay.violations.sort_by_key(|violation| Reverse(violation.time));
    replay.violations.truncate(VIOLATIONS_KEPT);
    Ok(replay)
}

/// Replays a check that is about to be stored for a rule with these `words`, and refuses an agent's that is too broad.
/// `None` if no check is given, or one that the store will refuse.
pub(super) fn rehearse(app: &App, given: Option<&str>, words: &str, writer: Writer) -> Result<Option<Replay>> {
    let Some(check) = given.and_then(|text| text.parse::<Check>().ok()) else { return Ok(None) };
    let replay = replay(app, &check)?;
    let is_broad = replay.calls >= ENOUGH_CALLS && replay.violated * TOLERATED_ONE_IN > replay.calls;
    // The words would have had that very check by themselves.
    if writer == Writer::Agent && is_broad && checks::derive(words) != Some(check) {
        bail!(
            "the check would have stopped {}. That is too many, so nothing was stored; narrow it, or leave it to the \
             user's `sayonce edit ID --check`",
            replay.tally()
        );
    }
    Ok(Some(replay))
}

impl Replay {
    fn add_session(&mut self, check: &Check, events: &[Event]) {
        let mut trail = Trail::new(None);
        for event in events {
            if let Happening::Did(step) = &event.what {
                self.add_call(event.at, check.judge_in(&step.effects(), &trail));
            }
            event.extend(&mut trail);
        }
    }

    fn add_call(&mut self, time: Time, judgement: Judgement) {
        self.calls += 1;
        match judgement {
            Judgement::Violated(evidence) => self.violations.push(Violation { time, evidence }),
            Judgement::Followed(_) => self.followed += 1,
            Judgement::NotApplicable => {}
        }
    }

    fn tally(&self) -> String {
        let mut quotes = Vec::new();
        for violation in &self.violations {
            let quote = shorten(&inert(&violation.evidence), QUOTE_BYTES).into_owned();
            if quotes.len() < VIOLATIONS_QUOTED && !quotes.contains(&quote) {
                quotes.push(quote);
            }
        }
        let calls = count(self.calls, "recorded call", "recorded calls");
        format!("{} of {calls}, such as: {}", self.violated, quotes.join(" · "))
    }

    /// What the check's writer should look at, if anything.
    pub fn warning(&self) -> Option<String> {
        let advice = "If one of those was innocent, mend the check.";
        (self.violated > 0).then(|| format!("It would have stopped {}. {advice}", self.tally()))
    }
}
