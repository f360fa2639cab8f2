//! The tools that write. All that they store is marked as the agent's.

use anyhow::Result;
use sayonce_memory::record::content::{Kind, Verdict};
use sayonce_memory::record::examples::Examples;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::{Writer, Written};

use super::arguments::Arguments;
use crate::context::app::App;
use crate::context::view;
use crate::ops::change::{self, Change, Edited};
use crate::ops::remember::{self, Decision, Note, Ruling};
use crate::ops::removal;
use crate::ops::replay::Replay;

/// A model may give a verdict in the past tense.
const VERDICTS: &[(&str, Verdict)] =
    &[("approved", Verdict::Approve), ("edited", Verdict::Edit), ("rejected", Verdict::Reject)];

fn confirming(old: &Memory) -> String {
    format!("If so, call remember with the same text and replaces: \"{}\".", old.id)
}

fn receipt(app: &App, written: &Written) -> String {
    view::receipt(&app.store.zone, written, confirming).join("\n")
}

/// `field` is the argument that holds the words. One that the tool does not take is never given.
fn add_note(app: &App, kind: Option<Kind>, field: &str, arguments: &Arguments) -> Result<String> {
    let note = Note {
        text: arguments.required(field),
        kind,
        scope: arguments.choice("scope"),
        reason: arguments.text("reason"),
        files: arguments.texts("files").into_iter().map(String::from).collect(),
        replaces: arguments.text("replaces"),
        until: arguments.text("until"),
        check: arguments.text("check"),
        examples: Examples {
            must_stop: arguments.examples("must_stop")?.unwrap_or_default(),
            must_pass: arguments.examples("must_pass")?.unwrap_or_default(),
        },
        ..Note::default()
    };
    let remembered = remember::remember(app, note, Writer::Agent)?;
    let mut lines = remembered.notes(app, confirming);
    if remembered.is_check_declined {
        lines.push("Your check was left out: another's rule takes one only if it has none, and with examples.".into());
    }
    lines.extend(remember::ask_for_check(app, &remembered.written.memory));
    Ok(lines.join("\n"))
}

pub fn record_lesson(app: &App, arguments: &Arguments) -> Result<String> {
    add_note(app, Some(Kind::Lesson), "lesson", arguments)
}

pub fn add_rule(app: &App, arguments: &Arguments) -> Result<String> {
    add_note(app, Some(Kind::Rule), "rule", arguments)
}

pub fn remember(app: &App, arguments: &Arguments) -> Result<String> {
    add_note(app, arguments.choice("kind"), "text", arguments)
}

fn ruling(decision: String) -> Ruling {
    if let Ok(verdict) = decision.parse() {
        return Ruling::Verdict(verdict);
    }
    match VERDICTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(decision.trim())) {
        Some(&(_, verdict)) => Ruling::Verdict(verdict),
        None => Ruling::Choice(decision),
    }
}

pub fn record_decision(app: &App, arguments: &Arguments) -> Result<String> {
    let decision = Decision {
        task: arguments.required("task"),
        ruling: ruling(arguments.required("decision")),
        draft: arguments.text("draft"),
        corrected_text: arguments.text("corrected_text"),
        reason: arguments.text("reason"),
    };
    Ok(receipt(app, &remember::record_decision(app, decision, Writer::Agent)?))
}

pub fn update_memory(app: &App, arguments: &Arguments) -> Result<String> {
    let change = Change {
        text: arguments.text("text"),
        reason: arguments.text("reason"),
        until: arguments.text("until"),
        check: arguments.text("check"),
        must_stop: arguments.examples("must_stop")?,
        must_pass: arguments.examples("must_pass")?,
        done: arguments.flag("done"),
        pinned: arguments.flag("pin"),
        ..Change::default()
    };
    let edited = change::edit(app, &arguments.required("id"), change, Writer::Agent)?;
    let Edited { memory, replay, .. } = &edited;
    if edited.is_proposal {
        let Memory { id, .. } = memory;
        let mut lines = vec![format!(
            "Proposed. {id} is not an agent's, so it holds as it is until the user decides in `sayonce review`."
        )];
        if replay.is_some() {
            lines.extend(view::check_sentence(memory).into_iter().chain(replay.as_ref().and_then(Replay::warning)));
        }
        return Ok(lines.join("\n"));
    }
    let forgetting = |old: &Memory| format!("If so, call forget with id: \"{}\".", old.id);
    Ok([vec![format!("Updated {} {}.", memory.kind, memory.id)], edited.notes(app, forgetting)].concat().join("\n"))
}

pub fn forget(app: &App, arguments: &Arguments) -> Result<String> {
    let memory = app.store.get(&arguments.required("id"))?;
    let Memory { id, content, .. } = removal::forget(app, vec![memory], Writer::Agent)?.remove(0);
    Ok(format!("Forgot {} {id}. The user can undo it with `sayonce restore {id}`.", content.kind))
}
