//! Turns a session's turns into episodes and notes on files.

use std::collections::BTreeMap;

use sayonce_text::calls::{Action, Activity, Effects};
use sayonce_text::prompts::{self, TITLE_BYTES, Utterance, deed_in, excerpt, headline};
use sayonce_text::words::overlap;
use serde::{Deserialize, Serialize};

use super::edits;
use crate::record::content::{Content, Kind, Origin};
use crate::record::id::Id;
use crate::record::time::Time;
use crate::session::event::Step;

const MAX_FILES: usize = 40;
const MAX_FACTS: usize = 12;
const MAX_SYMBOLS: usize = 8;
/// The first turn says what the work is, and the latest ones where it stands.
const MAX_TURNS: usize = 4;
const EXCERPT_BYTES: usize = 420;
/// A request this short leans on what came before it: "now make it async".
const DEPENDENT_TERMS: usize = 2;

/// One request and what the agent did about it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Turn {
    pub request: String,
    pub reply: String,
    /// The agent has ended it, with words or without.
    #[serde(default)]
    pub has_ended: bool,
    pub time: Time,
    /// The request was set apart from a correction, so it is new work however short it is.
    #[serde(default)]
    stands_alone: bool,
    /// The files written, with what each now defines.
    files: BTreeMap<String, Vec<String>>,
    /// Commits, installs and deletions, as sentences.
    deeds: Vec<String>,
    /// The subject of its first commit.
    #[serde(default)]
    commit: Option<String>,
    /// The latest test or build command and whether it passed, unless a file has changed since or it did not tell.
    #[serde(default)]
    last_run: Option<(String, bool)>,
    #[serde(default)]
    has_run: bool,
}

/// A file's latest change.
#[derive(Debug, Clone)]
pub struct Change {
    request: String,
    symbols: Vec<String>,
}

/// One piece of work, over one or more turns.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Work {
    pub id: Id,
    pub began: Time,
    /// Requests with their replies.
    exchanges: Vec<(String, String)>,
    whole: Turn,
}

fn listed(symbols: &[String]) -> String {
    symbols.iter().map(|symbol| format!("`{symbol}`")).collect::<Vec<_>>().join(", ")
}

impl Turn {
    pub fn new(request: String, stands_alone: bool, time: Time) -> Self {
        Self { request, stands_alone, time, ..Self::default() }
    }

    fn note_file(&mut self, file: &str, symbols: &[String]) {
        if self.files.len() < MAX_FILES || self.files.contains_key(file) {
            let known = self.files.entry(file.to_owned()).or_default();
            let new: Vec<_> = symbols.iter().filter(|symbol| !known.contains(symbol)).cloned().collect();
            known.extend(new);
            known.truncate(MAX_SYMBOLS);
        }
    }

    fn note_deed(&mut self, deed: String) {
        if !self.deeds.contains(&deed) {
            self.deeds.push(deed);
            self.deeds.drain(..self.deeds.len().saturating_sub(MAX_FACTS / 2));
        }
    }

    pub fn add(&mut self, step: &Step, effects: &Effects, time: Time) {
        self.time = time;
        let passed = step.failure.is_none();
        let is_run = matches!(effects.activity(), Activity::Test | Activity::Build);
        if passed && !is_run {
            if edits::authored(&step.action, effects).chain(edits::deleted(effects)).any(|it| !edits::is_prose(it)) {
                self.last_run = None;
            }
            edits::authored(&step.action, effects).for_each(|file| self.note_file(file, &step.symbols));
            for file in edits::deleted(effects) {
                // A file that came and went within the turn was scratch.
                if self.files.remove(file).is_none() {
                    self.note_deed(format!("Removed {file}."));
                }
            }
        }
        let Action::Shell { command } = &step.action else { return };
        if passed && let Some(message) = effects.commit_message() {
            let subject = headline(message.trim_start().lines().next().unwrap_or_default());
            self.note_deed(format!("Committed \"{subject}\"."));
            self.commit.get_or_insert(subject);
        } else if effects.activity() == Activity::Install && passed && command.split_whitespace().count() > 2 {
            self.note_deed(format!("Ran `{}`.", headline(command)));
        }
        if is_run && let Some(run) = effects.main_run() {
            self.has_run = true;
            // In `lint && test`, a failure may be either's.
            let is_clear = !step.is_untold && (passed || !command.contains("&&") || command.starts_with("cd "));
            self.last_run = is_clear.then(|| (headline(&run.shown), passed));
        }
    }

    pub fn is_meaningful(&self) -> bool {
        !self.files.is_empty() || !self.deeds.is_empty()
    }

    pub fn has_run(&self) -> bool {
        self.has_run
    }

    pub fn changes(&self) -> impl Iterator<Item = (String, Change)> {
        let change = |symbols: &Vec<String>| Change { request: self.request.clone(), symbols: symbols.clone() };
        self.files.iter().map(move |(file, symbols)| (file.clone(), change(symbols)))
    }
}

impl Change {
    pub fn content(self, file: String, time: Time) -> Content {
        let purpose =
            if self.request.is_empty() { String::new() } else { format!(" for \"{}\"", headline(&self.request)) };
        let touched = if self.symbols.is_empty() { String::new() } else { format!(" ({})", listed(&self.symbols)) };
        let text = format!("{file} was last changed{purpose}{touched}.");
        Content { files: vec![file], ..Content::new(Kind::File, text, Origin::Observed, time) }
    }
}

impl Work {
    pub fn new(id: Id, began: Time) -> Self {
        Self { id, began, exchanges: Vec::new(), whole: Turn::default() }
    }

    pub fn has_story(&self) -> bool {
        !self.exchanges.is_empty()
    }

    pub fn is_continued_by(&self, turn: &Turn) -> bool {
        let story: Vec<_> = self.exchanges.iter().flat_map(|(request, reply)| [request.as_str(), reply]).collect();
        let (share, shared) = overlap(&turn.request, &story.join("\n"));
        let is_same_request = self.exchanges.iter().any(|(request, _)| *request == turn.request);
        let only_wraps_up = turn.files.is_empty();
        is_same_request
            || only_wraps_up
            || turn.files.keys().any(|file| self.whole.files.contains_key(file))
            || (share >= 0.34 && shared >= 2)
            || (!turn.stands_alone && sayonce_search::terms(&turn.request).len() <= DEPENDENT_TERMS)
    }

    pub fn add(&mut self, turn: Turn) {
        if turn.has_run || turn.files.keys().any(|file| !edits::is_prose(file)) {
            self.whole.last_run = turn.last_run.clone();
        }
        self.whole.has_ended = turn.has_ended;
        self.whole.commit = self.whole.commit.take().or(turn.commit.clone());
        if turn.is_meaningful() {
            self.exchanges.push((turn.request, turn.reply));
            if self.exchanges.len() > MAX_TURNS {
                self.exchanges.remove(1);
            }
        }
        turn.files.iter().for_each(|(file, symbols)| self.whole.note_file(file, symbols));
        turn.deeds.into_iter().for_each(|deed| self.whole.note_deed(deed));
        self.whole.time = turn.time;
    }

    /// What was done, from the surest source that tells it. A request does only if it names the work by itself.
    fn title(&self) -> Option<String> {
        let title = self.told_title().filter(|title| !title.is_empty());
        title.or_else(|| self.title_from_files())
    }

    fn told_title(&self) -> Option<String> {
        if let Some(subject) = &self.whole.commit {
            return Some(subject.clone());
        }
        let mut requests = self.exchanges.iter().map(|(request, _)| request);
        if let Some(plan) = requests.clone().find(|request| prompts::document_title(request).is_some()) {
            return Some(headline(plan));
        }
        if let Some(deed) = self.exchanges.iter().find_map(|(_, reply)| deed_in(reply)) {
            return Some(deed);
        }
        let is_whole = |task: &&str| task.len() <= TITLE_BYTES && task.matches('"').count().is_multiple_of(2);
        let task = requests.find_map(|it| Utterance::read(it).new_work().filter(is_whole))?;
        Some(headline(task))
    }

    fn title_from_files(&self) -> Option<String> {
        let (first, _) = self.whole.files.first_key_value()?;
        let others = if self.whole.files.len() > 1 { " and other files" } else { "" };
        Some(format!("Changed {}{others}", first.rsplit('/').next().unwrap_or(first)))
    }

    pub fn content(&self, known: &[String]) -> Content {
        let Turn { files, deeds, last_run, time, .. } = &self.whole;
        let title = self.title();
        let mut parts = Vec::new();
        for (_, reply) in &self.exchanges {
            let excerpt = excerpt(reply, known, EXCERPT_BYTES / self.exchanges.len().min(2));
            if !excerpt.is_empty() && !parts.contains(&excerpt) {
                parts.push(excerpt);
            }
        }
        let mut deeds = deeds.iter().cloned();
        if parts.is_empty() && files.is_empty() {
            parts.extend(deeds.next());
        } else if parts.is_empty() {
            parts.push(format!("Changed {}.", sayonce_text::words::count(files.len(), "file", "files")));
        }
        let definitions = files.iter().filter(|(_, symbols)| !symbols.is_empty()).take(MAX_FACTS / 2);
        let mut facts: Vec<_> = definitions.map(|(file, symbols)| format!("{file} has {}.", listed(symbols))).collect();
        facts.extend(deeds);
        facts.truncate(MAX_FACTS - 1);
        // Last, since a pointer gives the last fact as where the work stands.
        if let Some((run, passed)) = last_run {
            facts.push(format!("The last run, `{run}`, {}.", if *passed { "passed" } else { "failed" }));
        } else if !self.whole.has_ended {
            facts.push("The turn had not ended, so the work may be unfinished.".to_owned());
        }
        let asked = self.exchanges.iter().map(|(request, _)| headline(request)).filter(|it| Some(it) != title.as_ref());
        let mut asked: Vec<_> = asked.filter(|it| !prompts::is_chatter(it)).map(|it| format!("\"{it}\"")).collect();
        asked.dedup();
        if !asked.is_empty() {
            let opening = if asked.len() == 1 { "The request was" } else { "The requests were" };
            parts.push(format!("{opening} {}.", asked.join(", ")));
        }
        let files = files.keys().cloned().collect();
        Content { title, facts, files, ..Content::new(Kind::Episode, parts.join(" "), Origin::Observed, *time) }
    }
}
