//! Gives each showing in a session its outcome.

use sayonce_text::calls::Action;
use serde::{Deserialize, Serialize};

use crate::record::content::Scope;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::time::Time;
use crate::record::usage::{Outcome, Showing, Via};
use crate::session::event::{Event, Happening, Step};
use crate::session::judge::{Deed, Finding, judge};
use crate::shelf::RollUp;
use crate::store::Store;

/// A session that has been shown more than this no longer has the oldest in mind.
const MAX_OPEN: usize = 200;
/// Ends the deeds of a showing that no other has followed yet.
const NO_END: usize = usize::MAX;

/// The showings that a later turn can still bear on: the latest one of each memory.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Outcomes(Vec<(Id, Showing)>);

struct Open {
    memory: Id,
    showing: Showing,
    /// The deeds that came after it, and before the next showing of the same memory.
    deeds: std::ops::Range<usize>,
    is_changed: bool,
}

impl Open {
    fn weigh(&mut self, finding: Finding) {
        if finding.outcome > self.showing.outcome {
            self.showing.outcome = finding.outcome;
            self.showing.evidence = finding.evidence;
            self.showing.weak = finding.weak;
            self.is_changed = true;
        }
    }
}

/// What some events of a session showed, and what the agent did meanwhile.
struct Walk<'a> {
    session: &'a Id,
    open: Vec<Open>,
    steps: Vec<Step>,
    reply: &'a str,
    /// The change that a coming write of a whole file will make.
    overwriting: Option<&'a Action>,
}

impl<'a> Walk<'a> {
    fn follow(&mut self, event: &'a Event) {
        match &event.what {
            Happening::Shown { showing, memory, via, bytes } => {
                self.begin(memory, showing.clone(), event.at, *via, *bytes);
            }
            Happening::Stopped { memory, evidence, .. } => {
                self.note_violation(memory, event.at, Via::Guard, format!("stopped by the guard: {evidence}"));
            }
            Happening::Repeated { memory } => {
                self.note_violation(memory, event.at, Via::User, "the user had to say it again".to_owned());
            }
            Happening::Overwriting { edit } => self.overwriting = Some(edit),
            Happening::Did(step) => self.steps.push(as_judged(step, &mut self.overwriting)),
            Happening::Reply { text, .. } => self.reply = text,
            _ => {}
        }
    }

    /// Opens a showing, which takes all later deeds from the earlier ones of the same memory.
    fn begin(&mut self, memory: &Id, id: Id, time: Time, via: Via, bytes: u32) {
        let next_deed = self.steps.len();
        for earlier in self.open.iter_mut().filter(|it| it.memory == *memory) {
            earlier.deeds.end = earlier.deeds.end.min(next_deed);
        }
        let showing = Showing {
            id,
            time,
            session: self.session.clone(),
            via,
            bytes,
            outcome: Outcome::default(),
            evidence: String::new(),
            weak: false,
            stops: 0,
        };
        self.open.push(Open { memory: memory.clone(), showing, deeds: next_deed..NO_END, is_changed: true });
    }

    /// A memory that was never shown gets a showing for this.
    fn note_violation(&mut self, memory: &Id, time: Time, via: Via, evidence: String) {
        if self.open.iter().all(|it| it.memory != *memory) {
            let id = Id::derived(&["showing", self.session.as_str(), memory.as_str()]);
            self.begin(memory, id, time, via, 0);
        }
        let Some(latest) = self.open.iter_mut().rfind(|it| it.memory == *memory) else { return };
        latest.weigh(Finding { outcome: Outcome::Violated, evidence, weak: false });
        if via == Via::Guard {
            latest.showing.stops += 1;
            latest.is_changed = true;
        }
    }
}

/// A write of a whole file is judged by what it changed, if that was noted before it ran.
fn as_judged(step: &Step, overwriting: &mut Option<&Action>) -> Step {
    let is_this_file = |noted: &mut &Action| match (&step.action, noted) {
        (Action::Edit { path, .. }, Action::Edit { path: noted, .. }) => path == noted,
        _ => false,
    };
    let action = overwriting.take_if(is_this_file).unwrap_or(&step.action);
    Step { action: action.clone(), ..step.clone() }
}

impl Outcomes {
    /// Judges by `events`, stores each outcome that is new or has changed, and returns the memories shown.
    pub fn update(&mut self, store: &Store, session: &Id, events: &[Event]) -> Result<Vec<Memory>> {
        let carried =
            self.0.drain(..).map(|(memory, showing)| Open { memory, showing, deeds: 0..NO_END, is_changed: false });
        let mut walk = Walk { session, open: carried.collect(), steps: Vec::new(), reply: "", overwriting: None };
        for event in events {
            walk.follow(event);
        }
        if walk.open.is_empty() {
            return Ok(Vec::new());
        }

        let deeds: Vec<_> = walk.steps.iter().map(|step| Deed::new(&step.action, step.effects())).collect();
        let roll_ups = store.shelves().map(RollUp::new);
        let mut records = [Vec::new(), Vec::new()];
        let mut shown = Vec::new();
        for mut open in walk.open {
            let Some(memory) = store.find(&open.memory)? else { continue };
            let own_deeds = &deeds[open.deeds.start..open.deeds.end.min(deeds.len())];
            open.weigh(judge(&memory, open.showing.via, own_deeds, walk.reply));
            if open.is_changed {
                let scope = memory.scope as usize;
                records[scope].push(roll_ups[scope].record(&open.memory, open.showing.clone()));
            }
            if open.deeds.end == NO_END && memory.is_live() {
                self.0.push((open.memory, open.showing));
                shown.push(memory);
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MAX_OPEN));
        for &scope in Scope::ALL {
            store.shelf(scope).write(&records[scope as usize])?;
        }
        Ok(shown)
    }
}
