//! Syncs around sessions, in a detached process.
//!
//! Invariant: a hook only starts that process. A run of failures is told to the user once.

use anyhow::{Result, bail};
use sayonce_memory::session::event::scrub;
use sayonce_memory::storage::lease::Lease;
use serde::{Deserialize, Serialize};

use crate::context::app::App;
use crate::context::background::{self, TIME_LIMIT_MS};
use crate::context::config::keys;
use crate::system::home::Home;
use crate::system::host::Durability;
use crate::system::json;

/// Held while a sync runs.
const RUNNING: &str = "sync.lease";
/// Held from a sync's start until the end of a turn may start the next.
const RESTING: &str = "sync.rest";
const REST_MS: u32 = 10 * 60 * 1000;
const FAILURE: &str = "sync.failure";
const CAUSE_BYTES: usize = 600;

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    /// A session starts or ends.
    Session,
    /// A turn ends. Many sessions are never ended.
    Turn,
}

#[derive(Serialize, Deserialize)]
struct Failure {
    cause: String,
    is_told: bool,
}

impl Failure {
    fn read(home: &Home) -> Option<Self> {
        serde_json::from_slice(&home.host.read(&home.file(FAILURE)).ok()?).ok()
    }

    fn save(&self, home: &Home) -> Result<()> {
        Ok(home.host.publish(&home.file(FAILURE), json::line(self).as_bytes(), Durability::Disposable)?)
    }
}

fn lease<'a>(home: &'a Home, name: &str) -> Lease<'a> {
    Lease::new(&*home.host, home.file(name))
}

pub fn start_if_due(app: &App, occasion: Occasion) -> Result<()> {
    let home = &app.home;
    if !app.config.flag(&keys::SYNC_AUTOMATIC) || !super::is_in_use(home) {
        return Ok(());
    }
    let is_resting = occasion == Occasion::Turn && lease(home, RESTING).is_held();
    if is_resting || !lease(home, RUNNING).take(TIME_LIMIT_MS) {
        return Ok(());
    }
    lease(home, RESTING).extend(REST_MS);
    background::start(app, &["sync", "--detached"])
}

/// What the detached process does.
pub fn run(app: &App) -> Result<()> {
    let home = &app.home;
    let is_told = Failure::read(home).is_some_and(|earlier| earlier.is_told);
    app.host().exit_after(TIME_LIMIT_MS);
    let outcome = super::sync(app, None).and_then(|outcome| match outcome.problems.first() {
        Some(problem) => bail!("{problem}"),
        None => Ok(()),
    });
    let noted = match outcome {
        Ok(()) => Ok(()),
        Err(error) => Failure { cause: scrub(&format!("{error:#}"), CAUSE_BYTES), is_told }.save(home),
    };
    lease(home, RUNNING).release();
    noted
}

pub(super) fn note_success(home: &Home) {
    home.host.remove(&home.file(FAILURE)).ok();
}

fn sentence(failure: &Failure) -> String {
    format!("syncing in the background fails: {}", failure.cause.trim_end_matches('.'))
}

pub(super) fn failure(home: &Home) -> Option<String> {
    Failure::read(home).as_ref().map(sentence)
}

pub fn take_notice(app: &App) -> Option<String> {
    if !app.config.flag(&keys::SYNC_AUTOMATIC) {
        return None;
    }
    let failure = Failure::read(&app.home).filter(|failure| !failure.is_told)?;
    let notice = format!("sayonce: {}. Nothing is lost; `sayonce sync` tries now.", sentence(&failure));
    Failure { is_told: true, ..failure }.save(&app.home).ok()?;
    Some(notice)
}
