use anyhow::{Result, bail};
use sayonce_text::redact::printable;
use sayonce_text::words::count;
use serde_json::json;

use crate::context::app::App;
use crate::context::config::keys;
use crate::features::summary::{self, Outcome};
use crate::front::cli::Reported;
use crate::front::console::Console;
use crate::system::faults;
use crate::system::reporter::Reporter;

/// Have a language model rewrite recent episodes, and draw out decisions, preferences and notes on files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce config set summary.backend command
  sayonce config set summary.command \"ollama run qwen3\"
  sayonce summarize --dry-run
  sayonce summarize")]
pub struct Args {
    /// Print what would be sent, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Started by a hook: nobody is watching, and it must end by itself
    #[arg(long, hide = true, conflicts_with = "dry_run")]
    detached: bool,
}

fn nothing_waits(app: &App) -> String {
    let least = app.config.number(&keys::SUMMARY_STEPS);
    format!("No session of {least} or more steps (summary.min_steps) is waiting for a summary.")
}

fn show_waiting(app: &App, console: &Console) -> Result<()> {
    let texts: Vec<_> = summary::waiting(app)?.iter().map(|story| summary::text_of(app, story)).collect();
    let lines = || match texts.is_empty() {
        true => vec![nothing_waits(app)],
        false => texts.iter().map(|text| printable(text).into_owned()).collect(),
    };
    console.emit(|| json!({ "waiting": texts }), lines);
    Ok(())
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        if self.dry_run {
            return show_waiting(app, console);
        }
        if self.detached {
            let note = |error: &anyhow::Error| faults::note(&app.home, "summarize", &format!("{error:#}"));
            return summary::run_detached(app, console).inspect_err(note);
        }
        let Outcome { kept, failures, left, is_capped } = summary::run_by_hand(app, console)?;
        let episodes: Vec<_> = kept.iter().flat_map(|it| &it.episode).collect();
        let notes: Vec<_> = kept.iter().flat_map(|it| &it.notes).collect();
        let line = match kept.len() + failures.len() + left {
            0 => nothing_waits(app),
            _ => format!(
                "Rewrote {} and kept {}.",
                count(episodes.len(), "episode", "episodes"),
                count(notes.len(), "note", "notes")
            ),
        };
        console.emit(
            || json!({ "episodes": episodes, "notes": notes, "failed": failures.len(), "left": left }),
            || vec![line],
        );
        failures.iter().for_each(|cause| console.remark(&format!("error: {cause}")));
        if is_capped {
            console.remark(&format!(
                "Today's calls are used up, with {left} left to do; raise summary.daily_cap to go on."
            ));
        }
        if failures.is_empty() { Ok(()) } else { bail!(Reported) }
    }
}
