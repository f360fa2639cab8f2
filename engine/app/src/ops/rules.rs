//! Every rule, with where it came from and whether it is enforced.

use anyhow::Result;
use sayonce_memory::record::content::{Guard, Origin, Scope};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::tier::Tier;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::Writer;
use sayonce_text::checks::{Example, Judgement};
use sayonce_text::words::one_line;
use serde::Serialize;
use serde_json::{Value, json};

use super::{sharing, write};
use crate::context::app::App;
use crate::context::config::keys;
use crate::context::view;
use crate::features::team::Folder;

/// Whether a rule stops calls. If it does not, the first reason in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Expired,
    /// Its check is from a later release.
    UnreadableCheck,
    NoCheck,
    ExamplesFail,
    GuardOff,
    Overruled,
    /// It waits for the user, and its check came without examples.
    Unverified,
    /// It waits for the user, and [`arm`] takes it.
    NotConfirmed,
    GuardDisabled,
    Enforced,
}

pub struct Rule {
    pub memory: Memory,
    /// The file that it was read from.
    pub file: Option<String>,
    pub state: State,
}

fn is_rule(memory: &Memory) -> bool {
    let guards = || memory.effective_guard() != Guard::Off && memory.effective_check().is_some();
    memory.tier() == Tier::Advice && (memory.kind.is_standing() || memory.check.is_some() || guards())
}

fn state(app: &App, memory: &Memory) -> Result<State> {
    let guard = memory.effective_guard();
    Ok(if memory.is_expired(app.store.now()) {
        State::Expired
    } else if memory.effective_check().is_none() {
        if memory.check.is_some() { State::UnreadableCheck } else { State::NoCheck }
    } else if !memory.failing_examples().is_empty() {
        State::ExamplesFail
    } else if memory.guard == Some(Guard::Off) {
        State::GuardOff
    } else if guard != Guard::Block && app.store.is_overruled(memory)? {
        State::Overruled
    } else if guard == Guard::Off {
        let is_verified = memory.check.is_none() || memory.examples.are_two_sided();
        if is_verified { State::NotConfirmed } else { State::Unverified }
    } else if !app.config.flag(&keys::GUARD) {
        State::GuardDisabled
    } else {
        State::Enforced
    })
}

fn file_of(memory: &Memory, team: &Folder) -> Option<String> {
    // What an instruction file says has the file for its source.
    if memory.origin == Origin::Imported && memory.loaded_by.is_some() {
        return memory.source_id.clone();
    }
    team.files.iter().find(|shared| shared.offer.id == memory.id).map(|shared| shared.path.clone())
}

/// Those of one source stand together, in their file's order or else oldest first.
pub fn list(app: &App) -> Result<Vec<Rule>> {
    let team = sharing::offered(app)?;
    let mut rules = Vec::new();
    for memory in app.store.all(&Key::Live)?.into_iter().filter(is_rule) {
        rules.push(Rule { file: file_of(&memory, &team), state: state(app, &memory)?, memory });
    }
    rules.sort_by_cached_key(|rule| (rule.file.clone(), rule.source(), rule.memory.position, rule.memory.time));
    Ok(rules)
}

/// Any memory, as a rule.
pub fn of(app: &App, memory: Memory) -> Result<Rule> {
    let team = if memory.shared.is_some() { sharing::offered(app)? } else { Folder::default() };
    Ok(Rule { file: file_of(&memory, &team), state: state(app, &memory)?, memory })
}

/// The rules that `command` would break as a session's first call, on the present branch. Each has its evidence.
pub fn broken_by(app: &App, command: &str) -> Result<Vec<(Rule, String)>> {
    let branch = app.store.workspace.as_ref().and_then(|workspace| workspace.branch());
    let example = Example::Session { steps: vec![Example::Command(command.into())], branch, prompt: None };
    let mut broken = Vec::new();
    for rule in list(app)? {
        if let Some(Judgement::Violated(evidence)) = rule.memory.effective_check().map(|check| check.try_on(&example)) {
            broken.push((rule, evidence));
        }
    }
    Ok(broken)
}

/// Confirms the checks of `shown` that wait only for that, and returns their rules. One that has changed since the
/// user saw it is left.
pub fn arm(app: &App, shown: &[Rule]) -> Result<Vec<Memory>> {
    app.store.refresh();
    let mut unchanged = Vec::new();
    for rule in shown.iter().filter(|rule| rule.state == State::NotConfirmed) {
        unchanged.extend(app.store.find(&rule.memory.id)?.filter(|now| *now == rule.memory));
    }
    if unchanged.is_empty() {
        return Ok(unchanged);
    }
    let confirm = |memory| app.store.edit(memory, Writer::User, |content| content.confirm_check());
    write(app, || unchanged.into_iter().map(confirm).collect::<sayonce_memory::Result<_>>())
}

impl Rule {
    /// Its file, or else who gave it.
    pub fn source(&self) -> String {
        let who = match self.memory.origin {
            Origin::User => "the user",
            Origin::Agent => "an agent",
            Origin::Observed => "a prompt",
            Origin::Team => "the team",
            _ => "an import",
        };
        let reach = if self.memory.scope == Scope::User { ", for every project" } else { "" };
        format!("{}{reach}", self.file.as_deref().map_or(who.into(), one_line))
    }

    /// What its check does, in plain words.
    pub fn does(&self) -> Option<String> {
        let does = one_line(&self.memory.effective_check()?.describe());
        let always = if self.memory.guard == Some(Guard::Block) { "always " } else { "" };
        let author = if self.memory.check_by_agent { " (an agent's check)" } else { "" };
        Some(format!("{always}{does}{author}"))
    }

    /// Why it is not enforced, with the mend.
    pub fn why_not(&self) -> Option<String> {
        let id = &self.memory.id;
        Some(match self.state {
            State::Enforced => return None,
            State::Expired => "its last day has passed".into(),
            State::UnreadableCheck => "this release cannot read its check; upgrade sayonce".into(),
            State::NoCheck => "it has no check".into(),
            State::ExamplesFail => format!("its examples fail: {}", self.memory.failing_examples().join("; ")),
            State::GuardOff => format!("its guard is off; `sayonce edit {id} --guard on` turns it on"),
            State::Overruled => "a rule of the user's contradicts it; `sayonce review` settles that".into(),
            State::Unverified => format!("no examples verify its check; `sayonce edit {id} --confirm` arms it anyway"),
            State::NotConfirmed => "it is not confirmed".into(),
            State::GuardDisabled => "the guard is off in the settings (guard.enabled)".into(),
        })
    }

    pub fn to_json(&self) -> Value {
        let mut view = view::memory(&self.memory);
        self.add_to(&mut view);
        view
    }

    /// Adds its standing to a view of its memory.
    pub fn add_to(&self, view: &mut Value) {
        view["source"] = json!(self.source());
        view["does"] = json!(self.does());
        view["enforced"] = json!(self.state == State::Enforced);
        view["state"] = json!(self.state);
        view["why_not"] = json!(self.why_not());
    }
}
