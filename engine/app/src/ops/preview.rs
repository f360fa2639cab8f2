//! What a prompt would be given, and why.

use anyhow::Result;
use sayonce_memory::store::inject::{Audience, Considered, Injection, Start};
use sayonce_text::prompts;
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::view;
use crate::features::import;

pub struct Preview {
    pub injection: Injection,
    /// Why nothing was even weighed.
    pub note: Option<&'static str>,
}

/// What a new session would get for `prompt`, or without one at its start. It leaves no trace.
pub fn preview(app: &App, prompt: Option<&str>) -> Result<Preview> {
    let audience = Audience {
        budget: app.config.budget(),
        client: "claude-code",
        passes_over: import::passed_over_by(app, "claude-code"),
        can_open_history: true,
        ..Audience::default()
    };
    let (injection, note) = match prompt.map(prompts::typed_text) {
        None => (app.store.context_for_start(&Start::Session, &audience)?, "there are no rules, goals or recent work"),
        Some(None) => (Injection::default(), "the prompt is blank, or text from a machine"),
        Some(Some(typed)) if prompts::is_chatter(&typed) => (Injection::default(), "the prompt is only chatter"),
        Some(Some(typed)) => (app.store.context_for_prompt(&typed, &audience)?, "no memory matches the prompt"),
    };
    let note = if injection.considered.is_empty() { Some(note) } else { None };
    Ok(Preview { injection, note })
}

fn considered_json(considered: &Considered) -> Value {
    let mut view = match &considered.found {
        Some(found) => view::found(found, true),
        None => view::memory(&considered.memory),
    };
    match &considered.outcome {
        Ok(bytes) => view["bytes"] = json!(bytes),
        Err(omission) => view["why"] = omission.to_string().into(),
    }
    view
}

impl Preview {
    pub fn to_json(&self) -> Value {
        let considered = &self.injection.considered;
        let injected: Value = considered.iter().filter(|it| it.outcome.is_ok()).map(considered_json).collect();
        let left_out: Value = considered.iter().filter(|it| it.outcome.is_err()).map(considered_json).collect();
        let context = self.injection.text.as_deref().unwrap_or_default();
        json!({ "context": context, "injected": injected, "left_out": left_out, "note": self.note })
    }
}
