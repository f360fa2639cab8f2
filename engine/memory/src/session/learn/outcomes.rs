//! Gives each showing in a session its outcome.

use sayonce_text::calls::Action;
use serde::{Deserialize, Serialize};

use crate::record::content::Scope;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::usage::{Outcome, Showing, Via};
use crate::session::event::{Event, Happening, Step};
use crate::session::judge::{Deed, Finding, judge};
use crate::shelf::RollUp;
use crate::store::Store;

/// A session that has been shown more than this no longer has the oldest in mind.
const MAX_OPEN: usize = 200;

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
            let Finding { outcome, evidence, weak } = finding;
            (self.showing.outcome, self.showing.evidence, self.showing.weak, self.is_changed) =
                (outcome, evidence, weak, true);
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
            self.0.drain(..).map(|(memory, showing)| Open { memory, showing, deeds: 0..usize::MAX, is_changed: false });
        let (mut open, mut steps, mut reply) = (carried.collect::<Vec<_>>(), Vec::new(), "");
        let mut overwriting = None;
        for event in events {
            let begin = |open: &mut Vec<Open>, memory: &Id, id: Id, via, bytes| {
                open.iter_mut()
                    .filter(|it| it.memory == *memory)
                    .for_each(|it| it.deeds.end = it.deeds.end.min(steps.len()));
                let (outcome, evidence, weak, stops) = Default::default();
                let showing = Showing {
                    id,
                    time: event.at,
                    session: session.clone(),
                    via,
                    bytes,
                    outcome,
                    evidence,
                    weak,
                    stops,
                };
                open.push(Open { memory: memory.clone(), showing, deeds: steps.len()..usize::MAX, is_changed: true });
            };
            let (memory, via, evidence) = match &event.what {
                Happening::Stopped { memory, evidence, .. } => {
                    (memory, Via::Guard, format!("stopped by the guard: {evidence}"))
                }
                Happening::Repeated { memory } => (memory, Via::User, "the user had to say it again".to_owned()),
                other => {
                    match other {
                        Happening::Shown { showing, memory, via, bytes } => {
                            begin(&mut open, memory, showing.clone(), *via, *bytes)
                        }
                        Happening::Overwriting { edit } => overwriting = Some(edit),
                        Happening::Did(step) => steps.push(as_judged(step, &mut overwriting)),
                        Happening::Reply { text, .. } => reply = text,
                        _ => {}
                    }
                    continue;
                }
            };
            if open.iter().all(|it| it.memory != *memory) {
                begin(&mut open, memory, Id::derived(&["showing", session.as_str(), memory.as_str()]), via, 0);
            }
            if let Some(latest) = open.iter_mut().rfind(|it| it.memory == *memory) {
                latest.weigh(Finding { outcome: Outcome::Violated, evidence, weak: false });
                latest.showing.stops += u32::from(via == Via::Guard);
                latest.is_changed |= via == Via::Guard;
            }
        }
        if open.is_empty() {
            return Ok(Vec::new());
        }

        let deeds: Vec<_> = steps.iter().map(|step| Deed::new(&step.action, step.effects())).collect();
        let roll_ups = store.shelves().map(RollUp::new);
        let (mut records, mut shown) = ([Vec::new(), Vec::new()], Vec::new());
        for mut it in open {
            let Some(memory) = store.find(&it.memory)? else { continue };
            it.weigh(judge(&memory, it.showing.via, &deeds[it.deeds.start..it.deeds.end.min(deeds.len())], reply));
            if it.is_changed {
                records[memory.scope as usize]
                    .push(roll_ups[memory.scope as usize].record(&it.memory, it.showing.clone()));
            }
            if it.deeds.end == usize::MAX && memory.is_live() {
                self.0.push((it.memory, it.showing));
                shown.push(memory);
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MAX_OPEN));
        Scope::ALL.iter().zip(&records).try_for_each(|(&scope, records)| store.shelf(scope).write(records))?;
        Ok(shown)
    }
}
