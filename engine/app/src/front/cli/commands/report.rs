use anyhow::Result;
use sayonce_memory::record::usage::{Counts, Status};
use sayonce_text::words::{count, one_line, shorten};
use serde_json::json;

use crate::context::app::App;
use crate::front::console::{Console, Style};
use crate::ops::report::{self, Row};

/// Show which memories are followed, what they cost, and what to reword or delete
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce report\n  sayonce report --json")]
pub struct Args {}

/// A memory's counts, its latest evidence, and the advice.
pub fn details(console: &Console, row: &Row, evidence: usize) -> Vec<String> {
    let Counts { shown, followed, violated, unknown, not_applicable, stops, bytes } = row.counts;
    let verdicts =
        format!("followed {followed}, violated {violated}, unknown {unknown}, not applicable {not_applicable}");
    let stops = count(stops as usize, "call stopped", "calls stopped");
    let mut lines = vec![format!("  shown {shown} ({bytes} bytes): {verdicts}; {stops}")];
    lines.extend(row.evidence.iter().filter(|it| !it.evidence.is_empty()).take(evidence).map(|it| {
        let strength = if it.weak { " (weak evidence)" } else { "" };
        format!("  {} {}{strength}: {}", it.time.date(&console.zone), it.verdict, one_line(&it.evidence))
    }));
    lines.extend(row.advice.iter().map(|advice| format!("  advice: {}", advice.words())));
    lines
}

fn lines(console: &Console, rows: &[Row]) -> Vec<String> {
    let mut lines = Vec::new();
    for row in rows.iter().filter(|row| row.counts.shown > 0 || row.kind.is_standing()) {
        let style = match row.status {
            Status::Useful => Style::Green,
            Status::Dead => Style::Red,
            Status::New | Status::Unverified => Style::Dim,
        };
        let id = console.paint(Style::Cyan, &row.id);
        let status = console.paint(style, format!("{:<10}", row.status));
        lines.push(format!("{id}  {status}  {:<10}  {}", row.kind, shorten(&one_line(&row.text), 100)));
        if row.counts.shown > 0 {
            lines.extend(details(console, row, 2));
        }
    }
    let shown: usize = rows.iter().map(|row| row.counts.shown as usize).sum();
    let bytes: u64 = rows.iter().map(|row| row.counts.bytes).sum();
    lines.push(match shown {
        0 => "Nothing has been shown to an agent yet. Verdicts are given when a turn ends.".into(),
        _ => format!("\n{} in all, costing {bytes} bytes of context.", count(shown, "showing", "showings")),
    });
    lines
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let rows = report::rows(&app.store)?;
        console.emit(|| json!({ "memories": rows }), || lines(console, &rows));
        Ok(())
    }
}
