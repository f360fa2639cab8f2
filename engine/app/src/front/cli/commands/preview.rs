use anyhow::Result;
use sayonce_memory::store::inject::{Audience, Considered, Injection, Start};
use sayonce_text::prompts;
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::view;
use crate::front::console::{Console, Style};

/// Show what a prompt would inject, what was left out, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce preview \"write the release notes for 2.4\"\n  sayonce preview")]
pub struct Args {
    /// Without one, what a session starts with
    prompt: Option<Vec<String>>,
}

/// What a new session would get. It leaves no trace.
pub struct Preview {
    injection: Injection,
    /// Why nothing was even weighed.
    note: Option<&'static str>,
}

impl Preview {
    pub fn of(app: &App, prompt: Option<&str>) -> Result<Self> {
        let audience = Audience { budget: app.config.budget(), client: "claude-code", ..Audience::default() };
        let (injection, note) = match prompt.map(prompts::typed_text) {
            None => {
                (app.store.context_for_start(&Start::Session, &audience)?, "there are no rules, goals or recent work")
            }
            Some(None) => (Injection::default(), "the prompt is blank, or text from a machine"),
            Some(Some(typed)) if prompts::is_chatter(&typed) => (Injection::default(), "the prompt is only chatter"),
            Some(Some(typed)) => (app.store.context_for_prompt(&typed, &audience)?, "no memory matches the prompt"),
        };
        Ok(Self { note: injection.considered.is_empty().then_some(note), injection })
    }

    pub fn to_json(&self) -> Value {
        let entry = |it: &Considered| {
            let mut view = it.found.as_ref().map_or_else(|| view::memory(&it.memory), |found| view::found(found, true));
            match &it.outcome {
                Ok(bytes) => view["bytes"] = json!(bytes),
                Err(omission) => view["why"] = omission.to_string().into(),
            }
            view
        };
        let those =
            |is_shown| self.injection.considered.iter().filter(move |it| it.outcome.is_ok() == is_shown).map(entry);
        let [injected, left_out] = [true, false].map(|is_shown| those(is_shown).collect::<Value>());
        let context = self.injection.text.as_deref().unwrap_or_default();
        json!({ "context": context, "injected": injected, "left_out": left_out, "note": self.note })
    }

    fn lines(&self, console: &Console) -> Vec<String> {
        let nothing = || {
            self.note.map_or("Nothing would be injected.".into(), |why| format!("Nothing would be injected: {why}."))
        };
        let mut lines = vec![self.injection.text.clone().unwrap_or_else(nothing)];
        for it in self.injection.considered.iter().filter(|it| it.found.is_some() || it.outcome.is_err()) {
            lines.push(match &it.outcome {
                Ok(bytes) => console.paint(Style::Green, format!("\ninjected, {bytes} bytes")),
                Err(omission) => console.paint(Style::Yellow, format!("\nleft out: {omission}")),
            });
            lines.extend(console.memory_lines([&it.memory]));
            lines.extend(it.found.iter().map(|found| console.explanation_line(found)));
        }
        lines
    }
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let preview = Preview::of(app, self.prompt.map(|words| words.join(" ")).as_deref())?;
        console.emit(|| preview.to_json(), || preview.lines(console));
        Ok(())
    }
}
