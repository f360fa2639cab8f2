//! Learns from what happens in a session, with no LLM: corrections, episodes, fixes and notes on files.
//!
//! Invariant: what is learned has an id derived from its source, so a live session and a replay of its transcript
//! meet in the same memories, and neither revives what the user dropped.

mod answer;
mod chronicle;
mod correction;
mod edits;
mod episode;
mod fix;
mod habits;
mod hearing;
mod live;
mod notice;
mod outcomes;
mod reach;
mod replay;

use std::collections::BTreeMap;

use sayonce_text::prompts::{self, Setting, Utterance};
use serde::{Deserialize, Serialize};

use self::chronicle::Chronicle;
use self::correction::{Said, without_quoted_memories};
use self::episode::{Turn, Work};
use self::fix::{Cure, Failing};
pub use self::habits::{RepeatedRequest, ReturningFailure};
pub use self::hearing::Heard;
pub use self::live::Closing;
pub use self::notice::News;
pub use self::replay::Replay;
use super::event::{Event, Happening};
use crate::record::content::{Content, Kind, Origin};
use crate::record::error::{Error, Result};
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::time::{DAY, Time};
use crate::shelf::keys::Key;
use crate::store::Store;
use crate::store::workspace::FileState;

/// Which kinds may be learned.
#[derive(Debug, Clone, Copy)]
pub struct Capture {
    pub corrections: bool,
    pub episodes: bool,
    pub fixes: bool,
    pub files: bool,
    pub history: bool,
}

impl Capture {
    pub const ALL: Self = Self { corrections: true, episodes: true, fixes: true, files: true, history: true };
    pub const NONE: Self = Self { corrections: false, episodes: false, fixes: false, files: false, history: false };

    pub fn is_on(self) -> bool {
        self.corrections || self.episodes || self.fixes || self.files || self.history
    }
}

/// Follows one session, event by event. It is saved between turns, so a journal is read only once.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Learner {
    session: Id,
    /// The last thing that the user asked for, which a correction would be about.
    task: Option<String>,
    /// What the user's next words will follow.
    #[serde(default)]
    setting: Setting,
    turn: Turn,
    work: Option<Work>,
    /// The rest of `work`, since the user dropped its episode or made it their own.
    sequel: Option<Work>,
    pieces_of_work: u32,
    failing: Vec<Failing>,
    #[serde(default)]
    chronicle: Chronicle,
    #[serde(skip)]
    harvest: Harvest,
}

/// What has been learned and not yet stored.
#[derive(Debug, Clone, Default)]
struct Harvest {
    said: Vec<Said>,
    works: BTreeMap<Id, Grown>,
    cures: Vec<Cure>,
    /// By file: what changed and why, and when.
    changes: BTreeMap<String, (episode::Change, Time)>,
}

/// A piece of work, and the turns that it has gained.
#[derive(Debug, Clone)]
struct Grown {
    work: Work,
    sequel: Option<Work>,
    turns: Vec<Turn>,
}

impl Grown {
    /// The episode to store. Turns that came after the user took one over go into the next.
    fn latest(self, store: &Store) -> Result<Work> {
        let mut latest = self.sequel.unwrap_or(self.work);
        while let Some(since) = store.taken_over(&latest.id)? {
            latest = Work::new(Id::derived(&["sequel", latest.id.as_str()]), since);
            self.turns.iter().filter(|turn| turn.time > since).for_each(|turn| latest.add(turn.clone()));
        }
        Ok(latest)
    }
}

/// A memory that one saving stored or changed.
#[derive(Debug)]
pub struct Learned {
    pub id: Id,
    pub kind: Kind,
    pub is_new: bool,
}

fn is_folder(store: &Store, path: &str) -> bool {
    let is_unread = || store.workspace.as_ref().is_some_and(|it| matches!(it.file(path), FileState::Unread));
    !edits::has_extension(path) && is_unread()
}

impl Learner {
    /// `session` is the key of a `Session`.
    pub fn new(session: Id) -> Self {
        Self {
            session,
            task: None,
            setting: Setting::Opening,
            turn: Turn::default(),
            work: None,
            sequel: None,
            pieces_of_work: 0,
            failing: Vec::new(),
            chronicle: Chronicle::default(),
            harvest: Harvest::default(),
        }
    }

    pub fn observe(&mut self, event: &Event) {
        match &event.what {
            Happening::Venue(venue) => self.chronicle.venue = venue.clone(),
            Happening::Prompt { text } => self.hear(text, event.at),
            Happening::Feedback { text, call } => {
                self.chronicle.hear(text, event.at);
                self.harvest.said.push(Said::feedback(text, call, self.task.as_deref(), event.at));
            }
            Happening::Did(step) => {
                let effects = step.effects();
                self.setting = Setting::AfterWork;
                self.chronicle.follow(step, &effects, event.at);
                self.turn.add(step, &effects, event.at);
                self.harvest.cures.extend(fix::follow(&mut self.failing, step, &effects, event.at));
            }
            Happening::Reply { text, asks } => {
                self.setting = if *asks { Setting::AfterQuestion } else { Setting::AfterWork };
                self.chronicle.conclude(text, event.at);
                self.turn.reply = text.clone();
                self.turn.has_ended = true;
                self.turn.time = event.at;
                self.close_turn();
            }
            _ => {}
        }
    }

    fn hear(&mut self, text: &str, at: Time) {
        // An interrupted turn gets no Stop, but its work counts.
        self.close_turn();
        self.chronicle.hear(text, at);
        let caught = Utterance::read(&without_quoted_memories(text)).correction(self.setting);
        let said = caught.as_ref().map(|caught| Said::prompt(caught, self.task.as_deref(), at));
        let new_work = caught.and_then(|caught| caught.request);
        let stands_alone = new_work.is_some();
        if stands_alone || (said.is_none() && !prompts::is_chatter(text)) {
            self.task = Some(new_work.unwrap_or_else(|| text.to_owned()));
        }
        let request = match &self.task {
            Some(task) => task.clone(),
            None if said.is_some() => text.to_owned(),
            None => String::new(),
        };
        self.turn = Turn::new(request, stands_alone, at);
        self.harvest.said.extend(said);
    }

    /// Ends the turn in progress, as the end of a transcript does.
    pub fn close_turn(&mut self) {
        self.chronicle.end("");
        let next = Turn::new(self.turn.request.clone(), false, self.turn.time);
        let turn = std::mem::replace(&mut self.turn, next);
        let continued = self.work.as_ref().is_some_and(|work| work.is_continued_by(&turn));
        if !(turn.is_meaningful() || (continued && turn.has_run())) {
            return;
        }
        if !continued {
            self.pieces_of_work += 1;
            let id = Id::derived(&["episode", self.session.as_str(), &self.pieces_of_work.to_string()]);
            self.work = Some(Work::new(id, turn.time));
            self.sequel = None;
        }
        self.harvest.changes.extend(turn.changes().map(|(file, change)| (file, (change, turn.time))));
        if let Some(work) = &mut self.work {
            work.add(turn.clone());
            if let Some(sequel) = &mut self.sequel {
                sequel.add(turn.clone());
            }
            let mut turns = self.harvest.works.remove(&work.id).map_or_else(Vec::new, |grown| grown.turns);
            turns.push(turn);
            let grown = Grown { work: work.clone(), sequel: self.sequel.clone(), turns };
            self.harvest.works.insert(work.id.clone(), grown);
        }
    }

    /// The episode that this session is growing.
    pub fn episode(&self) -> Option<&Id> {
        self.sequel.as_ref().filter(|it| it.has_story()).or(self.work.as_ref()).map(|work| &work.id)
    }

    /// The episode that has grown since the last call, for a replay that stores nothing.
    pub(crate) fn take_grown(&mut self) -> Option<Id> {
        std::mem::take(&mut self.harvest).works.into_keys().next()
    }

    /// Stores the episodes, fixes and notes learned since the last call. `shown` is what the agent was told, which it may echo.
    pub fn save(&mut self, store: &Store, capture: Capture, shown: &[Memory]) -> Result<Vec<Learned>> {
        let Harvest { works, cures, changes, .. } = std::mem::take(&mut self.harvest);
        let mut notes: BTreeMap<Id, Content> = BTreeMap::new();
        if capture.episodes {
            notes.extend(self.episodes(store, works, shown)?);
        }
        if capture.files {
            for (file, (change, time)) in changes {
                if !is_folder(store, &file) {
                    notes.insert(Id::derived(&["file", &file]), change.content(file, time));
                }
            }
        }
        if capture.fixes {
            notes.extend(cures.into_iter().map(Cure::into_memory));
        }
        self.write(store, notes)
    }

    /// The episodes of `works`, by id. Where the user has taken over the present one, the learner goes on with its sequel.
    fn episodes(&mut self, store: &Store, works: BTreeMap<Id, Grown>, shown: &[Memory]) -> Result<Vec<(Id, Content)>> {
        let Some(began) = works.values().map(|grown| grown.work.began).min() else { return Ok(Vec::new()) };
        let mut recorded = store.newest(&Key::Origin(Origin::Agent), 10)?;
        recorded.retain(|memory| memory.time.0 >= began.0 - DAY);
        let known: Vec<_> = recorded.iter().chain(shown).map(|memory| memory.searchable()).collect();
        let mut episodes = Vec::new();
        for (id, grown) in works {
            let latest = grown.latest(store)?;
            if latest.has_story() {
                episodes.push((latest.id.clone(), latest.content(&known)));
            }
            let is_present = self.work.as_ref().is_some_and(|work| work.id == id);
            if is_present && latest.id != id {
                self.sequel = Some(latest);
            }
        }
        Ok(episodes)
    }

    fn write(&self, store: &Store, notes: BTreeMap<Id, Content>) -> Result<Vec<Learned>> {
        let mut learned = Vec::new();
        let mut records = Vec::new();
        for (id, mut content) in notes {
            let kind = content.kind;
            // A fix helps even in the session that learned it.
            content.source_id = if kind == Kind::Fix { None } else { Some(self.session.to_string()) };
            match store.learned_revision(&id, content) {
                Ok(Some((id, record))) => {
                    learned.push(Learned { id, kind, is_new: record.parents.is_empty() });
                    records.push(record);
                }
                Ok(None) | Err(Error::Invalid(_)) => {}
                Err(error) => return Err(error),
            }
        }
        store.project.write(&records)?;
        Ok(learned)
    }
}
