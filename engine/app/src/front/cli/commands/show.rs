use anyhow::Result;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::Step;
use sayonce_text::redact::printable;
use sayonce_text::words::{count, one_line, shorten};

use crate::context::app::App;
use crate::context::view;
use crate::front::console::{Console, Style};
use crate::front::history::whole_turn;
use crate::ops::replay::Replay;
use crate::ops::show::{Details, show};

/// These stand in the heading, or get lines of their own.
const NOT_LISTED: &[&str] = &["id", "kind", "text", "history", "usage", "replay", "conflicts", "retired"];

/// Show a memory with its history, its use and what its check would have stopped, or a turn with those around it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sayonce show 7k2m9x4q1b8d")]
pub struct Args {
    id: String,
}

fn heading(console: &Console, text: &str) -> String {
    format!("\n{}", console.paint(Style::Bold, text))
}

fn retirement_line(console: &Console, memory: &Memory) -> Option<String> {
    let retired = memory.retired.as_ref()?;
    let how = retired.replaced_by.as_ref().map_or("forgotten".into(), |id| format!("replaced by {id}"));
    let date = retired.time.date(&console.zone);
    Some(console.paint(Style::Yellow, format!("{how} on {date}; `sayonce restore {}` brings it back", memory.id)))
}

fn field_lines(console: &Console, details: &Details) -> Vec<String> {
    let fields = view::in_zone(&console.zone, &details.memory, details.fields.clone());
    let mut lines = Vec::new();
    for (name, value) in fields.as_object().into_iter().flatten() {
        if NOT_LISTED.contains(&name.as_str()) {
            continue;
        }
        let label = console.paint(Style::Dim, format!("{:<14}", name.replace('_', " ")));
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            lines.push(format!("{label} {}", value.as_str().map_or(value.to_string(), one_line)));
        }
    }
    lines
}

fn history_line(console: &Console, step: &Step) -> String {
    let words = step.content.as_ref().map_or(String::new(), |it| shorten(&it.sentence(), 200).into());
    format!("  {}  {:<9}  {words}", step.at.date(&console.zone), step.change)
}

fn lines(console: &Console, details: &Details) -> Vec<String> {
    let Details { memory, usage, history, replay, .. } = details;
    if let Some(setting) = &details.setting {
        return whole_turn(console, memory, setting, details.fields["project"].as_str());
    }
    let mut lines = vec![format!("{} {}", memory.kind, console.paint(Style::Cyan, &memory.id))];
    lines.extend(retirement_line(console, memory));
    lines.push(format!("\n{}\n", printable(&memory.text)));
    lines.extend(field_lines(console, details));
    if !memory.conflicts.is_empty() {
        lines.push(heading(console, "Edits made at the same time; the next edit settles them"));
        lines.extend(memory.conflicts.iter().map(|other| format!("  {}", other.sentence())));
    }
    if history.len() > 1 {
        lines.push(heading(console, "History"));
        lines.extend(history.iter().map(|step| history_line(console, step)));
    }
    if usage.counts.shown > 0 {
        lines.push(heading(console, "Use"));
        lines.extend(super::report::details(console, usage, usize::MAX));
    }
    if let Some(Replay { calls, violated, violations, .. }) = replay {
        lines.push(heading(console, &view::check_sentence(memory).unwrap_or_default()));
        let calls = count(*calls, "call", "calls");
        lines.push(format!("  It matches {violated} of {calls} that ran in recent sessions."));
        for violation in violations {
            lines.push(format!("  {}  {}", violation.time.date(&console.zone), one_line(&violation.evidence)));
        }
    }
    lines
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let details = show(app, &self.id)?;
        console.emit(|| details.to_json(), || lines(console, &details));
        Ok(())
    }
}
