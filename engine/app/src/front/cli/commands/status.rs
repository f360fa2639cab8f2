use anyhow::Result;
use sayonce_text::words::{count, one_line};

use crate::context::app::App;
use crate::front::console::Console;
use crate::ops::status::{self, Memories, Status};

/// Show at a glance what is connected, known and waiting
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce status\n  sayonce status --json")]
pub struct Args {}

fn joined_or(parts: &[String], nothing: &str) -> String {
    if parts.is_empty() { nothing.to_owned() } else { parts.join(", ") }
}

fn lines(status: &Status) -> Vec<String> {
    let Memories { advice, candidate, history, user } = status.memories;
    let clients: Vec<_> = status.clients.iter().map(ToString::to_string).collect();
    let candidates = count(candidate, "candidate", "candidates");
    let queues = [(status.waiting.review, "`sayonce review`"), (status.waiting.team, "`sayonce trust`")];
    let waiting: Vec<_> =
        queues.iter().filter(|(n, _)| *n > 0).map(|(n, command)| format!("{n} in {command}")).collect();
    let history_hint = if status.turns == 0 { "; `sayonce import --from CLIENT` reads past sessions" } else { "" };
    vec![
        format!("Project    {}", one_line(&status.root)),
        format!("Connected  {}", joined_or(&clients, "nothing; run `sayonce setup`")),
        format!("Memories   {advice} advice, {candidates}, {history} on past work ({user} for every project)"),
        format!("History    {}{history_hint}", count(status.turns, "turn", "turns")),
        format!("Waiting    {}", joined_or(&waiting, "nothing")),
    ]
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let status = status::status(app)?;
        console.emit(|| &status, || lines(&status));
        Ok(())
    }
}
