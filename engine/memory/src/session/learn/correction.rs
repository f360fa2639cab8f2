//! Keeps the user's words when they correct the agent, and notices when they have had to say them before.

use sayonce_text::claims::{self, Likeness};
use sayonce_text::prompts::{self, Caught, Setting, Sort, Utterance};
use sayonce_text::words::{one_line, shorten};

use crate::record::content::{Content, Kind, Origin, Scope};
use crate::record::error::{Error, Result};
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::{Tier, Voice};
use crate::record::time::Time;
use crate::session::event::Happening;
use crate::shelf::keys::Key;
use crate::store::Store;

const TASK_BYTES: usize = 240;

#[derive(Debug, Clone)]
pub(super) struct Said(pub(super) Content);

/// A correction that was kept, or recognised.
#[derive(Debug)]
pub struct Catch {
    pub memory: Memory,
    pub is_new: bool,
    /// These words have made it advice, so that it reaches later sessions.
    pub is_promoted: bool,
}

/// `prompt` without lines of our own block, pasted back without its tags.
pub(super) fn without_quoted_memories(prompt: &str) -> String {
    let is_quoted_memory = |line: &str| {
        let id = line.trim_start_matches(['-', ' ']).strip_prefix('[').and_then(|rest| rest.split_once("] "));
        id.is_some_and(|(id, _)| Id::try_from(id.to_owned()).is_ok())
    };
    prompt.lines().filter(|line| !is_quoted_memory(line)).collect::<Vec<_>>().join("\n")
}

impl Said {
    fn new(words: &str, sort: Sort, task: Option<&str>, time: Time) -> Self {
        let (kind, task) = match sort {
            Sort::Contextual => (Kind::Correction, task),
            _ if !Utterance::read(words).is_plainly_standing() => (Kind::Correction, None),
            Sort::Rule => (Kind::Rule, None),
            Sort::Preference => (Kind::Preference, None),
            Sort::Reminder => (Kind::Correction, None),
        };
        let task = task.map(|task| shorten(&one_line(task), TASK_BYTES).into_owned());
        Self(Content { task, ..Content::new(kind, words, Origin::Observed, time) })
    }

    pub fn prompt(caught: &Caught, task: Option<&str>, time: Time) -> Self {
        Self::new(&caught.words, caught.sort, task, time)
    }

    /// Words typed with a rejection correct the agent, however they are put.
    pub fn feedback(text: &str, call: &str, task: Option<&str>, time: Time) -> Self {
        let sort = Utterance::read(text).correction(Setting::AfterWork).map_or(Sort::Contextual, |caught| caught.sort);
        let mut said = Self::new(text, sort, task, time);
        if sort == Sort::Contextual {
            said.0.draft = Some(call.to_owned());
        }
        said
    }

    pub(super) fn keep(self, store: &Store, session: &Id) -> Result<Option<Catch>> {
        let content = Content { source_id: Some(session.to_string()), ..self.0 };
        if prompts::is_chatter(&content.text) {
            return Ok(None);
        }
        let known = same_as(store, &content)?;
        let is_plain = content.tier() == Tier::Advice;
        let is_general = is_plain && prompts::is_for_every_project(&content.text, true);
        let scope = if is_general { Scope::User } else { Scope::Project };
        let known = known.filter(|known| known.scope == Scope::User || !is_general);
        // A standing wish in the user's own words is worth more than a candidate or an agent's wording of it.
        let stands_for_it = |known: &Memory| {
            let is_theirs = known.voice() == Voice::User && known.tier() == Tier::Advice && known.kind.is_standing();
            !is_plain || is_theirs || Key::Same(known).text() == Key::Same(&content).text()
        };
        if let Some(known) = known.filter(stands_for_it) {
            return count_again(store, known, &content);
        }
        let id = Id::derived(&["caught", session.as_str(), &claims::canonical(&content.text)]);
        if store.has_known(&id)? || store.has_known_in(scope, &id)? {
            return Ok(None);
        }
        match store.remember_as(id, content, scope) {
            Ok(written) => Ok(Some(Catch { memory: written.memory, is_new: written.is_new, is_promoted: is_plain })),
            Err(Error::Invalid(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// The memory that has the same words, or else makes the same point.
pub(super) fn same_as(store: &Store, said: &Content) -> Result<Option<Memory>> {
    if let Some(same) = store.newest(&Key::Same(said), 1)?.pop() {
        return Ok(Some(same));
    }
    let mut alike = store.same_points(said)?.into_iter();
    Ok(alike.find(|(_, likeness)| *likeness == Likeness::Same).map(|(known, _)| known))
}

fn count_again(store: &Store, known: Memory, said: &Content) -> Result<Option<Catch>> {
    // A replayed transcript holds nothing that was said after the memory was made.
    if store.order(said.time, known.time).is_le() {
        return Ok(None);
    }
    let was_candidate = known.tier() == Tier::Candidate;
    // Within one session, words that come again are still about the task at hand.
    if was_candidate && known.source_id == said.source_id {
        return Ok(None);
    }
    let memory = store.amend(known, |it| {
        it.repeats = it.repeats.saturating_add(1);
        if it.is_unreviewed() {
            it.time = said.time;
            it.source_id = said.source_id.clone();
        }
    })?;
    let is_promoted = was_candidate && memory.tier() == Tier::Advice;
    Ok(Some(Catch { memory, is_new: false, is_promoted }))
}

impl Catch {
    /// What the journal should say of it.
    pub fn happening(&self) -> Happening {
        let memory = self.memory.id.clone();
        if self.is_new { Happening::Learned { memory } } else { Happening::Repeated { memory } }
    }
}
