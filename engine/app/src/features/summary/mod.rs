//! Summaries by an LLM, for those who turn them on.
//!
//! Invariant: every call counts against the daily cap before it is made, and one that fails leaves the plain episode.

mod backend;
pub mod queue;

use anyhow::{Context, Result, bail};
use sayonce_memory::record::time::{DAY, MINUTE};
use sayonce_memory::session::Session;
use sayonce_memory::session::summary::{Kept, Story, Summary};
use sayonce_memory::storage::lease::Lease;

use self::backend::Backend;
use self::queue::Ledger;
use super::vectors;
use crate::context::app::App;
use crate::context::config::keys;
use crate::system::faults;
use crate::system::finding::{Finding, Health};
use crate::system::reporter::Reporter;

/// Holds the count of today's calls and the lease, and is where a command runs.
const FOLDER: &str = "summaries";
/// A detached run starts no call after this long.
const RUN_MS: i64 = 10 * MINUTE;
/// For storing a reply, beyond the time that the call may take.
const SPARE_MS: u32 = 30_000;
/// So many failures in a row say that the back end is at fault, and end the run.
const MAX_FAILURES: usize = 3;
/// A story that the model cannot hold is halved while it is longer than this.
const MIN_STORY_BYTES: usize = 2000;

#[derive(Default)]
pub struct Outcome {
    pub kept: Vec<Kept>,
    pub failures: Vec<String>,
    /// Stories that were not tried.
    pub left: usize,
    pub is_capped: bool,
}

fn lease(app: &App) -> Lease<'_> {
    Lease::new(app.host(), app.home.file("summaries/lease"))
}

/// One byte for each call, in a file for each day (UTC), so that processes count together without a lock.
struct Calls<'a> {
    app: &'a App,
    name: String,
}

impl<'a> Calls<'a> {
    fn today(app: &'a App) -> Self {
        Self { app, name: format!("{}.calls", app.store.now().0 / DAY) }
    }

    fn path(&self, name: &str) -> String {
        self.app.home.file(&format!("{FOLDER}/{name}"))
    }

    fn made(&self) -> usize {
        self.app.host().metadata(&self.path(&self.name)).map_or(0, |file| file.size as usize)
    }

    fn is_capped(&self) -> bool {
        self.made() >= self.app.config.number(&keys::SUMMARY_CAP)
    }

    /// Says whether one more call may be made.
    fn count_one(&self) -> Result<bool> {
        if self.is_capped() {
            return Ok(false);
        }
        let host = self.app.host();
        host.append(&self.path(&self.name), b".")?;
        for old in host
            .list(&self.app.home.file(FOLDER))?
            .iter()
            .filter(|it| it.name.ends_with(".calls") && it.name < self.name)
        {
            host.remove(&self.path(&old.name))?;
        }
        Ok(self.made() <= self.app.config.number(&keys::SUMMARY_CAP))
    }
}

/// What the model is sent about `story`.
pub fn text_of(app: &App, story: &Story) -> String {
    story.text(app.config.number(&keys::SUMMARY_BYTES))
}

/// Everything in this project's journals that has no summary yet, whether or not it has failed before.
pub fn waiting(app: &App) -> Result<Vec<Story>> {
    queue::stories(app, &Session::latest(&app.store)?, u32::MAX)
}

pub fn run_by_hand(app: &App, reporter: &dyn Reporter) -> Result<Outcome> {
    let backend = Backend::of(app)?.context(
        "summaries are off; choose a back end with `sayonce config set summary.backend`: anthropic, openai or command",
    )?;
    if !lease(app).take(SPARE_MS) {
        bail!("summaries are being written by another process; try again in a few minutes");
    }
    let outcome = waiting(app).and_then(|stories| run(app, &backend, &stories, i64::MAX, reporter));
    lease(app).release();
    outcome.inspect(|it| it.failures.iter().for_each(|cause| faults::note_quietly(&app.home, "summarize", cause)))
}

pub fn run_detached(app: &App, reporter: &dyn Reporter) -> Result<()> {
    let Some(backend) = Backend::of(app)? else { return Ok(()) };
    if !lease(app).take(SPARE_MS) {
        return Ok(());
    }
    let deadline = app.store.now().0 + RUN_MS;
    app.host().exit_after(RUN_MS as u32 + backend.timeout_ms + SPARE_MS);
    // Sessions that end meanwhile start no run of their own, so the queue is read again after each round.
    let drain = || {
        while let stories = queue::due(app)?
            && !stories.is_empty()
        {
            let outcome = run(app, &backend, &stories, deadline, reporter)?;
            outcome.failures.iter().for_each(|cause| faults::note(&app.home, "summarize", cause));
            if outcome.left > 0 || !outcome.failures.is_empty() {
                break;
            }
        }
        Ok(())
    };
    let outcome = drain();
    lease(app).release();
    outcome
}

fn run(app: &App, backend: &Backend, stories: &[Story], deadline: i64, reporter: &dyn Reporter) -> Result<Outcome> {
    let mut outcome = Outcome { left: stories.len(), ..Outcome::default() };
    let mut failures_in_a_row = 0;
    for (at, story) in stories.iter().enumerate() {
        if failures_in_a_row == MAX_FAILURES || app.store.now().0 > deadline {
            break;
        }
        if !Calls::today(app).count_one()? {
            outcome.is_capped = true;
            break;
        }
        reporter.announce(&format!("Summarizing {} of {}…", at + 1, stories.len()));
        // Noted first, so that a story which gets this process killed is not tried for ever.
        Ledger::note_try(app, story)?;
        outcome.left -= 1;
        match ask(app, backend, story, reporter).and_then(|reply| Ok(Summary::parse(&reply)?)) {
            Ok(summary) => {
                outcome.kept.push(story.keep(&app.store, summary)?);
                Ledger::note_done(app, story)?;
                vectors::top_up(app);
                failures_in_a_row = 0;
            }
            Err(error) => {
                outcome.failures.push(format!("a summary failed, and the plain episode is kept: {error:#}"));
                failures_in_a_row += 1;
            }
        }
    }
    Ok(outcome)
}

/// Asks for a summary, and again with less of the story while the model cannot hold it.
fn ask(app: &App, backend: &Backend, story: &Story, reporter: &dyn Reporter) -> Result<String> {
    let mut text = text_of(app, story);
    loop {
        lease(app).extend(backend.timeout_ms + SPARE_MS);
        let reply = backend.ask(&text);
        let may_fit_halved = reply.as_ref().is_err_and(backend::is_too_long) && text.len() > MIN_STORY_BYTES;
        if !may_fit_halved || !Calls::today(app).count_one()? {
            return reply;
        }
        let max_bytes = text.len() / 2;
        reporter.remark(&format!(
            "The model cannot hold this session, so it gets {max_bytes} bytes of it; give it a longer context, or \
             lower summary.max_bytes."
        ));
        text = story.text(max_bytes);
    }
}

/// For `doctor`. It makes no call, since one costs money; calls that failed are among the faults.
pub fn finding(app: &App) -> Option<Finding> {
    let (health, detail) = match Backend::of(app).transpose()? {
        Err(error) => (Health::Failed, format!("{error:#}")),
        Ok(_) => {
            let calls = Calls::today(app);
            let cap = app.config.number(&keys::SUMMARY_CAP);
            let usage =
                format!("{} back end, {} of {cap} calls today", app.config.text(&keys::SUMMARY), calls.made().min(cap));
            match calls.is_capped() {
                true => (Health::Warning, format!("{usage}; the rest wait for tomorrow, or raise summary.daily_cap")),
                false => (Health::Ok, usage),
            }
        }
    };
    Some(Finding { name: "summaries".into(), health, detail })
}
