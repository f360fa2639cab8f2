use anyhow::Result;

use crate::context::app::App;
use crate::front::console::{Console, Style};
use crate::ops::preview::{Preview, preview};

/// Show what a prompt would inject, what was left out, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce preview \"write the release notes for 2.4\"\n  sayonce preview")]
pub struct Args {
    /// Without one, what a session starts with
    prompt: Option<Vec<String>>,
}

fn lines(console: &Console, preview: &Preview) -> Vec<String> {
    let mut lines = vec![match (&preview.injection.text, preview.note) {
        (Some(text), _) => text.clone(),
        (None, Some(why)) => format!("Nothing would be injected: {why}."),
        (None, None) => "Nothing would be injected.".into(),
    }];
    for it in preview.injection.considered.iter().filter(|it| it.found.is_some() || it.outcome.is_err()) {
        lines.push(match &it.outcome {
            Ok(bytes) => console.paint(Style::Green, format!("\ninjected, {bytes} bytes")),
            Err(omission) => console.paint(Style::Yellow, format!("\nleft out: {omission}")),
        });
        lines.extend(console.memory_lines([&it.memory]));
        lines.extend(it.found.iter().map(|found| console.explanation_line(found)));
    }
    lines
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let preview = preview(app, self.prompt.map(|words| words.join(" ")).as_deref())?;
        console.emit(|| preview.to_json(), || lines(console, &preview));
        Ok(())
    }
}
