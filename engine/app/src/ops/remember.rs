//! Adds a memory.

use anyhow::{Result, bail};
use sayonce_memory::record::content::{Content, Guard, Kind, Origin, Scope, Verdict};
use sayonce_memory::store::{Writer, Written};

use super::change::expiry;
use super::write;
use crate::context::app::App;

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

pub fn remember(app: &App, note: Note, writer: Writer) -> Result<Written> {
    let (replaces, kind, scope) = app.store.placement(note.replaces.as_deref(), note.kind, note.scope, writer)?;
    let content = Content {
        kind,
        text: note.text,
        reason: note.reason,
        files: note.files.iter().map(|file| app.file_name(file)).collect(),
        paths: note.paths,
        replaces,
        until: expiry(app, note.until.as_deref().unwrap_or_default())?,
        check: note.check,
        guard: note.guard,
        pinned: note.pinned,
        ..Content::default()
    };
    store(app, content, scope, writer)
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
    store(app, content, Scope::Project, writer)
}

fn store(app: &App, content: Content, scope: Scope, writer: Writer) -> Result<Written> {
    let content = Content { time: app.store.now(), ..content };
    write(app, || match writer {
        Writer::User => app.store.remember(Content { origin: Origin::User, ..content }, scope),
        Writer::Agent => app.store.remember_for_agent(content, scope),
    })
}
