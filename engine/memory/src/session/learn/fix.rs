//! A command fails, something changes, and it passes: what changed is the cure.

use std::collections::BTreeSet;

use sayonce_text::calls::{Action, Activity, Change, Effects, Run, family, listed};
use sayonce_text::words::{one_line, shorten};
use serde::{Deserialize, Serialize};

use super::edits;
use super::reach::Reach;
use crate::record::content::{CURE_OPENING, Content, Kind, Origin};
use crate::record::id::Id;
use crate::record::time::Time;
use crate::session::event::{Failure, Step};

const MAX_FAILING: usize = 8;
/// After more changes than this, nobody can say which one was the cure.
const MAX_CHANGES: usize = 6;
const QUOTE_BYTES: usize = 120;

const NO_PROGRAM: &[&str] = &["command not found", ": not found", "is not recognized as"];
/// Errors that come and go by themselves.
const TRANSIENT: &[&str] = &["connection", "econn", "timed out", "timeout", "etimedout", "eai_again", "unavailable"];
/// An edit that cures one of those speaks of one of these.
const WIRING: &[&str] =
    &["conn", "host", "port", "url", "http", "time", "retr", "proxy", "mock", "wait", "listen", "conf", "env", "sett"];

/// Something that was done while a command was failing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Attempt {
    description: String,
    files: Vec<String>,
    /// The start of what an edit took out and of what it put in, or the packages that a command installed.
    removed: String,
    added: String,
}

/// A command that failed and has not passed since.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failing {
    reach: Reach,
    command: String,
    failure: Failure,
    attempts: Vec<Attempt>,
    /// The command has gone on to another error, so later changes are about that one.
    is_overtaken: bool,
}

#[derive(Debug, Clone)]
pub struct Cure {
    of: Failing,
    time: Time,
}

fn quote(text: &str) -> String {
    format!("`{}`", shorten(&one_line(text), QUOTE_BYTES))
}

/// Without what only trims its output.
fn quote_command(command: &str) -> String {
    match command.rsplit_once(" 2>&1") {
        Some((bare, rest)) if !rest.contains(['&', ';', '\n']) => quote(bare),
        _ => quote(command),
    }
}

fn start_of(text: &str) -> String {
    text[..text.floor_char_boundary(QUOTE_BYTES)].to_owned()
}

/// The operands of the call's main command, if its subcommand is one of `verbs`.
fn packages(effects: &Effects, verbs: &str) -> String {
    match effects.main_run().and_then(|run| run.call.operands.split_first()) {
        Some((verb, packages)) if listed(verbs, verb) => packages.join(" "),
        _ => String::new(),
    }
}

impl Attempt {
    fn of(action: &Action, effects: &Effects) -> Option<Self> {
        let is_small = |text: &str| !text.is_empty() && text.len() <= QUOTE_BYTES;
        let description = match action {
            Action::Shell { command } => format!("running {}", quote_command(command)),
            Action::Edit { path, added, removed } if is_small(added) && is_small(removed) => {
                format!("changing {} to {} in {path}", quote(removed), quote(added))
            }
            Action::Edit { path, .. } => format!("editing {path}"),
            Action::Delete { path } => format!("deleting {path}"),
            Action::Read { .. } => return None,
        };
        let (removed, added) = match action {
            Action::Edit { added, removed, .. } => (start_of(removed), start_of(added)),
            _ => (packages(effects, "uninstall remove"), packages(effects, "install add")),
        };
        let files = effects.written().iter().take(MAX_CHANGES).cloned().collect();
        Some(Self { description, files, removed, added })
    }

    /// Whether `later`, which has these `effects`, takes this attempt back.
    fn is_undone_by(&self, later: &Self, effects: &Effects) -> bool {
        let has_text = !self.added.is_empty() || !self.removed.is_empty();
        if has_text && self.files == later.files && self.added == later.removed && self.removed == later.added {
            return true;
        }
        let discards_all = effects.runs.iter().any(|run| {
            let stashes = run.call.is("git", "stash") && run.call.operands.len() == 1;
            let checks_out_all = run.call.is("git", "checkout") && run.call.operands.last().is_some_and(|it| it == ".");
            stashes || checks_out_all || (run.call.is("git", "reset") && run.call.has("--hard"))
        });
        let is_discarded = |file: &String| {
            let is_checked_out = |run: &Run| run.call.is("git", "checkout") && run.call.operands.contains(file);
            let is_taken_back = |change: &Change| match change {
                Change::Revert { path } | Change::Remove { path } => path == file || path == "." || path.is_empty(),
                Change::Write { .. } => false,
            };
            discards_all || effects.runs.iter().any(is_checked_out) || effects.changes.iter().any(is_taken_back)
        };
        !self.files.is_empty() && self.files.iter().all(is_discarded)
    }
}

/// Whether `passing` is `failing` with something put before it, or a flag or variable added. A narrower run is no cure.
fn is_amended(failing: &str, passing: &str) -> bool {
    let before: Vec<_> = failing.split_whitespace().collect();
    let after: Vec<_> = passing.split_whitespace().collect();
    let mut added = after.iter().filter(|word| !before.contains(word));
    let is_option = |word: &&str| word.starts_with("--") || word.contains('=');
    after.len() > before.len()
        && before.iter().all(|word| after.contains(word))
        && (after.ends_with(&before) || added.any(is_option))
}

fn mentions(text: &str, phrases: &[&str]) -> bool {
    let lower = text.to_lowercase();
    phrases.iter().any(|phrase| lower.contains(phrase))
}

impl Failing {
    pub fn signature(&self) -> &str {
        &self.failure.signature
    }

    fn note(&mut self, attempt: &Attempt, action: &Action, effects: &Effects) {
        let tried = self.attempts.len();
        self.attempts.retain(|earlier| !earlier.is_undone_by(attempt, effects));
        let is_undoing = self.attempts.len() < tried;
        if !is_undoing && !self.attempts.contains(attempt) && self.may_be_cured_by(action, effects) {
            self.attempts.push(attempt.clone());
        }
    }

    /// Whether `passing` is the same command, with another program in place of one that was not found.
    fn is_respelled_as(&self, passing: &str, reach: &Reach, activity: Activity) -> bool {
        if !mentions(&self.failure.line, NO_PROGRAM) {
            return false;
        }
        let is_named = |word: &&str| self.failure.line.split([' ', ':', '\'']).any(|it| it == *word);
        let missing = self.command.split_whitespace().find(is_named);
        missing.is_some_and(|missing| {
            let (before, after) = self.command.split_once(missing).unwrap_or_default();
            let stand_in = passing.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
            stand_in.is_some_and(|it| {
                let does_the_same =
                    !after.is_empty() && matches!(activity, Activity::Test | Activity::Build | Activity::Install);
                it != missing && (reach.goal == self.reach.goal || it.ends_with(family(missing)) || does_the_same)
            })
        })
    }

    fn may_be_cured_by(&self, action: &Action, effects: &Effects) -> bool {
        let line = &self.failure.line;
        let is_named = |file: &String| line.contains(file.rsplit('/').next().unwrap_or(file));
        let files = effects.written();
        if files.is_empty() || files.iter().any(is_named) {
            return true;
        }
        let is_wiring = |text: &String| {
            let lower = text.to_lowercase().replace("import", "").replace("export", "");
            WIRING.iter().any(|stem| lower.contains(stem))
        };
        let is_beside_the_point = match action {
            Action::Edit { path, added, removed } => {
                mentions(line, TRANSIENT) && ![path, added, removed].into_iter().any(is_wiring)
            }
            _ => false,
        };
        !is_beside_the_point && !files.iter().all(|file| edits::is_prose(file))
    }
}

fn note_failure(failing: &mut Vec<Failing>, command: &str, reach: Reach, failure: &Failure) {
    if failure.line.is_empty() {
        return;
    }
    // The same error again: whatever was tried did not cure it.
    failing.retain(|it| it.reach.goal != reach.goal || it.failure.signature != failure.signature);
    for earlier in failing.iter_mut() {
        if reach.covers(&earlier.reach, &earlier.failure.line) {
            earlier.is_overtaken = true;
        }
    }
    if failure.signature.is_empty() {
        return;
    }
    failing.push(Failing {
        reach,
        command: command.to_owned(),
        failure: failure.clone(),
        attempts: Vec::new(),
        is_overtaken: false,
    });
    failing.drain(..failing.len().saturating_sub(MAX_FAILING));
}

/// Takes one step into account, and returns the cures that it proves.
pub fn follow(failing: &mut Vec<Failing>, step: &Step, effects: &Effects, time: Time) -> Vec<Cure> {
    let command = if let Action::Shell { command } = &step.action { Some(command) } else { None };
    let run = command.and_then(|command| Some((command, Reach::of(effects)?)));
    if let Some(failure) = &step.failure {
        if let Some((command, reach)) = run {
            note_failure(failing, command, reach, failure);
        }
        return Vec::new();
    }
    let mut cures = Vec::new();
    let activity = effects.activity();
    if !step.is_untold
        && let Some((command, reach)) = &run
    {
        let is_respelled = |it: &Failing| it.is_respelled_as(command, reach, activity);
        for mut of in failing.extract_if(.., |it| reach.covers(&it.reach, &it.failure.line) || is_respelled(it)) {
            if (is_amended(&of.command, command) || is_respelled(&of)) && !of.is_overtaken {
                let description = format!("running it as {}", quote_command(command));
                of.attempts.push(Attempt { description, ..Attempt::default() });
            }
            if !of.attempts.is_empty() {
                cures.push(Cure { of, time });
            }
        }
    }
    let is_change = !matches!(activity, Activity::Test | Activity::Commit | Activity::Looking);
    if is_change && let Some(attempt) = Attempt::of(&step.action, effects) {
        // Another run of the same thing, such as one whose ending is untold, changes nothing.
        let is_retry = |it: &Failing| {
            run.as_ref().is_some_and(|(_, reach)| reach.covers(&it.reach, &it.failure.line))
                && effects.written().is_empty()
        };
        for it in failing.iter_mut().filter(|it| !it.is_overtaken && !is_retry(it)) {
            it.note(&attempt, &step.action, effects);
        }
        failing.retain(|it| it.attempts.len() <= MAX_CHANGES);
    }
    cures
}

impl Cure {
    pub fn signature(&self) -> &str {
        self.of.signature()
    }

    pub fn text(&self) -> String {
        let Failing { command, failure, attempts, .. } = &self.of;
        let mut steps: Vec<_> = attempts.iter().map(|attempt| attempt.description.as_str()).collect();
        steps.dedup();
        format!("{} failed with \"{}\". {CURE_OPENING}{}.", quote_command(command), failure.line, steps.join(", "))
    }

    pub fn into_memory(self) -> (Id, Content) {
        let content = Content::new(Kind::Fix, self.text(), Origin::Observed, self.time);
        let Failing { failure, attempts, .. } = self.of;
        let files: BTreeSet<_> = attempts.into_iter().flat_map(|attempt| attempt.files).collect();
        let id = Id::derived(&["fix", &failure.signature]);
        (id, Content { signature: Some(failure.signature), files: files.into_iter().collect(), ..content })
    }
}
