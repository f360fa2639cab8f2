//! Writes a session down as turns of history, whether or not anything was edited.

use std::collections::BTreeSet;

use sayonce_text::calls::Effects;
use sayonce_text::prompts::{headline, is_chatter};
use sayonce_text::words::shorten;
use serde::{Deserialize, Serialize};

use super::{Capture, edits};
use crate::record::content::{Content, Kind, Origin};
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::time::Time;
use crate::record::turn::{Commit, TurnDetails};
use crate::session::event::{Step, Venue};
use crate::store::Store;

const MAX_FILES: usize = 200;
const MAX_COMMITS: usize = 50;
/// Of a request together with what the user typed when rejecting calls.
const REQUEST_BYTES: usize = 12_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Hooks,
    Transcript,
}

/// The turn that is under way.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Draft {
    request: String,
    began: Time,
    latest: Time,
    files: BTreeSet<String>,
    commits: Vec<Commit>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Chronicle {
    pub venue: Venue,
    draft: Option<Draft>,
    /// The turns that have ended and are not stored yet.
    #[serde(skip)]
    ended: Vec<Content>,
    /// When each ended turn began, with its words. A client may write a part of its transcript again.
    #[serde(skip)]
    seen: BTreeSet<(Time, Id)>,
    /// The ids under which this process has found or stored turns.
    #[serde(skip)]
    taken: BTreeSet<Id>,
    /// The turns that were concluded before this have been stored. A purge may have left only part of one to read again.
    #[serde(default)]
    pub stored_until: Time,
}

impl Chronicle {
    /// A turn may begin with no words of the user's, as when a background task wakes the agent.
    fn draft(&mut self, at: Time) -> &mut Draft {
        let draft = self.draft.get_or_insert_with(|| Draft { began: at, ..Draft::default() });
        draft.latest = at;
        draft
    }

    /// Adds to what the user has said in this turn.
    pub fn hear(&mut self, words: &str, at: Time) {
        let draft = self.draft(at);
        draft.request = shorten(format!("{}\n\n{words}", draft.request).trim(), REQUEST_BYTES).into_owned();
    }

    pub fn follow(&mut self, step: &Step, effects: &Effects, at: Time) {
        let draft = self.draft(at);
        if step.failure.is_some() {
            return;
        }
        let files = edits::authored(&step.action, effects).chain(edits::deleted(effects));
        draft.files.extend(files.take(MAX_FILES.saturating_sub(draft.files.len())).map(String::from));
        if let Some(message) = effects.commit_message()
            && draft.commits.len() < MAX_COMMITS
        {
            let subject = headline(message.trim_start().lines().next().unwrap_or_default());
            draft.commits.push(Commit { hash: step.commit.clone(), subject });
        }
    }

    pub fn conclude(&mut self, reply: &str, at: Time) {
        if at < self.stored_until {
            self.draft = None;
            return;
        }
        self.draft(at);
        self.end(reply);
    }

    /// Ends the turn that is under way, if there is one.
    pub fn end(&mut self, reply: &str) {
        let Some(Draft { request, began, latest, files, commits }) = self.draft.take() else { return };
        if is_chatter(&request) && is_chatter(reply) && files.is_empty() && commits.is_empty() {
            return;
        }
        if !self.seen.insert((began, Id::derived(&[&request, reply]))) {
            return;
        }
        let text = if reply.is_empty() { request.as_str() } else { reply };
        let Venue { client, session, branch } = self.venue.clone();
        let mut turn = Content::new(Kind::Episode, text, Origin::Observed, latest);
        turn.task = Some(request);
        turn.files = files.into_iter().collect();
        turn.branch = branch;
        turn.turn = Some(Box::new(TurnDetails { client, session, began, commits, is_imported: false }));
        self.ended.push(turn);
    }

    /// Stores the turns that have ended since the last call, and returns how many are new.
    pub fn save(&mut self, store: &Store, capture: Capture, session: &Id, source: Source) -> Result<usize> {
        let mut turns = std::mem::take(&mut self.ended);
        if !capture.history {
            return Ok(0);
        }
        for turn in &mut turns {
            turn.episode = Some(session.to_string());
            turn.source_id = Some(session.to_string());
            turn.turn.iter_mut().for_each(|details| details.is_imported = source == Source::Transcript);
        }
        store.keep_turns(turns, &mut self.taken)
    }
}
