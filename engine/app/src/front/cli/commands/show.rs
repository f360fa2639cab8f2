use anyhow::Result;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::session::Session;
use sayonce_memory::session::event::Happening;
use sayonce_memory::store::Step;
use sayonce_text::checks::Judgement;
use sayonce_text::redact::printable;
use sayonce_text::words::{count, one_line, shorten};
use serde::Serialize;
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::view;
use crate::front::console::{Console, Style};
use crate::ops::report;

const REPLAYED_SESSIONS: usize = 200;
const VIOLATIONS_SHOWN: usize = 20;
/// These stand in the heading, or get lines of their own.
const NOT_LISTED: &[&str] = &["id", "kind", "text", "history", "usage", "replay", "conflicts", "retired"];

/// Show a memory in full, with its history, its use, and what its check would have stopped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sayonce show 7k2m9x4q1b8d")]
pub struct Args {
    id: String,
}

/// What a check makes of the calls in recent sessions' journals.
#[derive(Default, Serialize)]
struct Replay {
    calls: usize,
    followed: usize,
    violated: usize,
    /// The latest few.
    violations: Vec<Violation>,
}

#[derive(Serialize)]
struct Violation {
    time: Time,
    evidence: String,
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

/// A memory with all that is known of it.
pub struct Details {
    pub memory: Memory,
    fields: Value,
    history: Vec<Step>,
    usage: report::Row,
    replay: Option<Replay>,
}

impl Details {
    pub fn of(app: &App, id: &str) -> Result<Self> {
        let (store, memory) = (&app.store, app.store.get(id)?);
        Ok(Self {
            fields: view::with_caveats(&memory, &store.caveats(&memory)?),
            history: store.history(&memory)?,
            usage: report::Row::of(&memory, store.usage(&memory)?),
            replay: replay(app, &memory)?,
            memory,
        })
    }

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

    fn lines(&self, console: &Console) -> Vec<String> {
        let Self { memory, usage, .. } = self;
        let heading = |text: &str| format!("\n{}", console.paint(Style::Bold, text));
        let mut lines = vec![format!("{} {}", memory.kind, console.paint(Style::Cyan, &memory.id))];
        lines.extend(memory.retired.iter().map(|retired| {
            let how = retired.replaced_by.as_ref().map_or("forgotten".into(), |id| format!("replaced by {id}"));
            console.paint(
                Style::Yellow,
                format!(
                    "{how} on {}; `sayonce restore {}` brings it back",
                    retired.time.date(&console.zone),
                    memory.id
                ),
            )
        }));
        lines.push(format!("\n{}\n", printable(&memory.text)));
        let fields = view::in_zone(&console.zone, memory, self.fields.clone());
        for (name, value) in
            fields.as_object().into_iter().flatten().filter(|(it, _)| !NOT_LISTED.contains(&it.as_str()))
        {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            for value in values.iter().map(|it| it.as_str().map_or(it.to_string(), one_line)) {
                lines.push(format!("{} {value}", console.paint(Style::Dim, format!("{:<14}", name.replace('_', " ")))));
            }
        }
        if !memory.conflicts.is_empty() {
            lines.push(heading("Edits made at the same time; the next edit settles them"));
            lines.extend(memory.conflicts.iter().map(|other| format!("  {}", other.sentence())));
        }
        if self.history.len() > 1 {
            lines.push(heading("History"));
            let words =
                |step: &Step| step.content.as_ref().map_or(String::new(), |it| shorten(&it.sentence(), 200).into());
            lines.extend(
                self.history
                    .iter()
                    .map(|step| format!("  {}  {:<9}  {}", step.at.date(&console.zone), step.change, words(step))),
            );
        }
        if usage.counts.shown > 0 {
            lines.push(heading("Use"));
            lines.extend(super::report::details(console, usage, usize::MAX));
        }
        if let Some(Replay { calls, violated, violations, .. }) = &self.replay {
            lines.push(heading(&view::check_sentence(memory).unwrap_or_default()));
            lines.push(format!(
                "  It matches {violated} of {} that ran in recent sessions.",
                count(*calls, "call", "calls")
            ));
            lines.extend(
                violations.iter().map(|it| format!("  {}  {}", it.time.date(&console.zone), one_line(&it.evidence))),
            );
        }
        lines
    }
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let details = Details::of(app, &self.id)?;
        console.emit(|| details.to_json(), || details.lines(console));
        Ok(())
    }
}
