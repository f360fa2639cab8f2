//! The tools that write. All that they store is marked as the agent's.

use anyhow::{Result, bail};
use sayonce_memory::record::content::{Content, Kind, Scope, Verdict};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::session::learn::News;
use sayonce_memory::store::Writer;

use super::arguments::Arguments;
use crate::context::app::App;
use crate::context::view;
use crate::ops::change::{Change, expiry};

/// A model may give a verdict in the past tense.
const VERDICTS: &[(&str, Verdict)] =
    &[("approved", Verdict::Approve), ("edited", Verdict::Edit), ("rejected", Verdict::Reject)];

fn store(app: &App, content: Content, scope: Option<Scope>) -> Result<String> {
    let content = Content { time: app.store.now(), ..content };
    let written = app.store.remember_for_agent(content, scope.unwrap_or_default())?;
    let confirming = |old: &Memory| format!("If so, call remember with the same text and replaces: \"{}\".", old.id);
    Ok(view::receipt(&app.store.zone, &written, confirming).join("\n"))
}

fn note(kind: Kind, field: &str, arguments: &Arguments) -> Content {
    let (text, reason, check) = (arguments.required(field), arguments.text("reason"), arguments.text("check"));
    Content { kind, text, reason, check, ..Content::default() }
}

pub fn record_lesson(app: &App, arguments: &Arguments) -> Result<String> {
    store(app, note(Kind::Lesson, "lesson", arguments), None)
}

pub fn add_rule(app: &App, arguments: &Arguments) -> Result<String> {
    let until = expiry(app, &arguments.required("until"))?;
    store(app, Content { until, ..note(Kind::Rule, "rule", arguments) }, arguments.choice("scope"))
}

pub fn remember(app: &App, arguments: &Arguments) -> Result<String> {
    let (old, kind, scope) = (arguments.text("replaces"), arguments.choice("kind"), arguments.choice("scope"));
    let replaced = old.as_deref().map(|id| app.store.get(id)).transpose()?;
    if let Some(Memory { id, .. }) = replaced.filter(|it| it.scope == Scope::User && scope != Some(Scope::User)) {
        bail!(
            "{id} is for every project; to change it in all of them give scope: \"user\", and for this project alone \
             leave out replaces"
        );
    }
    let (replaces, kind, scope) = app.store.placement(old.as_deref(), kind, scope)?;
    let files = arguments.texts("files").into_iter().map(|file| app.file_name(file)).collect();
    let until = expiry(app, &arguments.required("until"))?;
    store(app, Content { files, replaces, until, ..note(kind, "text", arguments) }, Some(scope))
}

pub fn record_decision(app: &App, arguments: &Arguments) -> Result<String> {
    let (task, decision) = (arguments.required("task"), arguments.required("decision"));
    let past_tense = VERDICTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(decision.trim())).map(|it| it.1);
    let [draft, corrected_text, reason] = ["draft", "corrected_text", "reason"].map(|name| arguments.text(name));
    let content = match decision.parse().ok().or(past_tense) {
        Some(Verdict::Edit) if corrected_text.is_none() && reason.is_none() => {
            bail!("an edit teaches nothing without corrected_text or reason; give what the user changed it to")
        }
        Some(verdict) => Content::verdict(task, verdict, [draft, corrected_text, reason]),
        None => Content { title: Some(task), draft, corrected_text, ..note(Kind::Decision, "decision", arguments) },
    };
    store(app, content, None)
}

pub fn update_memory(app: &App, arguments: &Arguments) -> Result<String> {
    let change = Change {
        text: arguments.text("text"),
        reason: arguments.text("reason"),
        until: arguments.text("until"),
        done: arguments.flag("done"),
        pinned: arguments.flag("pin"),
        ..Change::default()
    };
    if change == Change::default() {
        bail!("say what to change: text, reason, until, done or pin");
    }
    let is_about_words = change.text.is_some() || change.reason.is_some() || change.until.is_some();
    let memory = change.apply(app, app.store.get(&arguments.required("id"))?, Writer::Agent)?;
    if is_about_words && memory.proposal.is_some() {
        app.store.tell_user_of(&memory, News::Proposed);
        let Memory { id, .. } = &memory;
        return Ok(format!(
            "Proposed. {id} is not an agent's, so it holds as it is until the user decides in `sayonce review`."
        ));
    }
    let lines = [format!("Updated {} {}.", memory.kind, memory.id)].into_iter().chain(view::check_sentence(&memory));
    let forgetting = |old: &Memory| format!("If so, call forget with id: \"{}\".", old.id);
    let rivals = view::contradictions(&memory, &app.store.contradicted_by(&memory)?, forgetting);
    Ok(lines.chain(rivals).collect::<Vec<_>>().join("\n"))
}

pub fn forget(app: &App, arguments: &Arguments) -> Result<String> {
    let Memory { id, content, .. } = app.store.forget_for_agent(app.store.get(&arguments.required("id"))?)?;
    Ok(format!("Forgot {} {id}. The user can undo it with `sayonce restore {id}`.", content.kind))
}
