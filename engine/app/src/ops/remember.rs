//! Adds a memory.

use anyhow::{Result, bail};
use sayonce_memory::record::content::{Content, Guard, Kind, Origin, Scope, Verdict};
use sayonce_memory::record::examples::Examples;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::session::ask::request_for_check;
use sayonce_memory::store::{Writer, Written};
use sayonce_text::checks::Check;
use sayonce_text::claims;
use sayonce_text::prompts::{Utterance, is_for_every_project};

use super::change::{expiry, tell_of_check};
use super::replay::{Replay, rehearse};
use super::write;
use crate::context::app::App;
use crate::context::config::keys;
use crate::context::view;
use crate::features::team;

#[derive(Default)]
pub struct Note {
    pub text: String,
    /// By default that of the memory that it replaces, as is the scope.
    pub kind: Option<Kind>,
    pub scope: Option<Scope>,
    pub reason: Option<String>,
    pub files: Vec<String>,
    pub paths: Vec<String>,
    pub replaces: Option<String>,
    /// A date, as `expiry` reads it.
    pub until: Option<String>,
    pub check: Option<String>,
    pub examples: Examples,
    pub guard: Option<Guard>,
    pub pinned: bool,
}

/// What the user made of a draft, or a choice that was settled.
pub struct Decision {
    pub task: String,
    pub ruling: Ruling,
    pub draft: Option<String>,
    pub corrected_text: Option<String>,
    pub reason: Option<String>,
}

pub enum Ruling {
    Verdict(Verdict),
    Choice(String),
}

impl Note {
    /// The scope that is given, or that its words name.
    fn named_scope(&self) -> Option<Scope> {
        let is_wish = self.kind.is_some_and(Kind::is_standing) || Utterance::read(&self.text).is_plainly_standing();
        self.scope.or_else(|| is_for_every_project(&self.text, is_wish).then_some(Scope::User))
    }
}

pub struct Remembered {
    pub written: Written,
    /// Of the check, if one was given and taken.
    pub replay: Option<Replay>,
    /// An agent's check was left out, since the memory was there already and is another's.
    pub is_check_declined: bool,
}

impl Remembered {
    /// All that whoever asked should be told. `settling` says how to settle a contradiction.
    pub fn notes(&self, app: &App, settling: impl Fn(&Memory) -> String) -> Vec<String> {
        let mut notes = view::receipt(&app.store.zone, &self.written, settling);
        notes.extend(self.replay.as_ref().and_then(Replay::warning));
        notes.extend(team::outdated_file(app, &self.written.memory));
        notes
    }
}

pub fn remember(app: &App, note: Note, writer: Writer) -> Result<Remembered> {
    let given = note.check.as_deref().and_then(|text| text.parse::<Check>().ok());
    let mut replay = rehearse(app, note.check.as_deref(), &note.text, writer)?;
    let written = add(app, note, writer)?;
    let is_given_again = writer == Writer::Agent && !written.is_new && given.is_some();
    let is_check_declined = is_given_again && written.memory.effective_check() != given;
    if is_check_declined {
        replay = None;
    } else if is_given_again && (written.memory.check_by_agent || written.memory.is_open_to_agents()) {
        tell_of_check(app, &written.memory);
    }
    Ok(Remembered { written, replay, is_check_declined })
}

fn add(app: &App, note: Note, writer: Writer) -> Result<Written> {
    let named = note.named_scope();
    let (replaces, kind, placed) = app.store.placement(note.replaces.as_deref(), note.kind, named, writer)?;
    let scope = if placed == Scope::User { Some(placed) } else { named };
    let old = replaces.as_ref().map(|id| app.store.get(id.as_str())).transpose()?;
    let mut content = Content {
        kind,
        text: note.text,
        reason: note.reason,
        files: note.files.iter().map(|file| app.file_name(file)).collect(),
        paths: note.paths,
        replaces,
        until: expiry(app, note.until.as_deref().unwrap_or_default())?,
        check: note.check,
        examples: note.examples,
        guard: note.guard,
        pinned: note.pinned,
        ..Content::default()
    };
    if let Some(old) = old.filter(|old| writer == Writer::User || old.is_open_to_agents()) {
        inherit(&mut content, &old);
    }
    store(app, content, scope, writer)
}

/// A replacement is new words for the same place, so it keeps what it does not state itself.
fn inherit(new: &mut Content, old: &Content) {
    new.pinned |= old.pinned;
    new.guard = new.guard.or(old.guard);
    if new.paths.is_empty() {
        new.paths.clone_from(&old.paths);
    }
    // The old check would enforce the opposite of a reversal.
    if new.check.is_none() && old.check.is_some() && !claims::contradicts(&new.text, &old.text) {
        new.check.clone_from(&old.check);
        new.check_by_agent = old.check_by_agent;
        if new.examples.is_empty() {
            new.examples = old.examples.clone();
        }
    }
}

/// The one request for the check of a rule that an agent has just saved, if it could have one.
pub fn ask_for_check(app: &App, memory: &Memory) -> Option<String> {
    if !app.config.flag(&keys::ASK) || !app.store.wants_check(memory) {
        return None;
    }
    app.store.note_asked_for_check(memory).ok()?;
    Some(request_for_check(&memory.id))
}

pub fn record_decision(app: &App, decision: Decision, writer: Writer) -> Result<Written> {
    let Decision { task, ruling, draft, corrected_text, reason } = decision;
    let content = match ruling {
        Ruling::Verdict(Verdict::Edit) if corrected_text.is_none() && reason.is_none() => {
            bail!("an edit teaches nothing without corrected_text or reason; give what the user changed it to")
        }
        Ruling::Verdict(verdict) => Content::verdict(task, verdict, [draft, corrected_text, reason]),
        Ruling::Choice(text) => Content {
            kind: Kind::Decision,
            text,
            title: Some(task),
            draft,
            corrected_text,
            reason,
            ..Content::default()
        },
    };
    store(app, content, Some(Scope::Project), writer)
}

fn store(app: &App, content: Content, scope: Option<Scope>, writer: Writer) -> Result<Written> {
    let content = Content { time: app.store.now(), ..content };
    write(app, || match writer {
        Writer::User => app.store.remember(Content { origin: Origin::User, ..content }, scope.unwrap_or_default()),
        Writer::Agent => app.store.remember_for_agent(content, scope),
    })
}
