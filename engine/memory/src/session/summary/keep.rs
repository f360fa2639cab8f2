//! Stores what a summary says, as far as the session bears it out.

use std::collections::BTreeSet;

use sayonce_text::claims;
use sayonce_text::words::overlap;

use super::{Story, Summary};
use crate::record::content::{Content, Guard, Kind, Origin, Scope};
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::session::event::Happening;
use crate::shelf::keys::Key;
use crate::store::Store;
use crate::store::recall::Search;

/// A shorter quotation is found in a prompt by chance.
const MIN_QUOTE_BYTES: usize = 8;
/// A note that shares this much with a memory only says it again.
const ECHO_SHARE: f32 = 0.8;

#[derive(Debug, Default)]
pub struct Kept {
    /// `None` if the plain episode stays.
    pub episode: Option<Id>,
    pub notes: Vec<Id>,
}

impl Story {
    /// False once the user has dropped its episode or made it their own.
    pub fn is_open(&self, store: &Store) -> Result<bool> {
        let Some(id) = &self.episode else { return Ok(true) };
        Ok(store.find(id)?.is_some_and(|episode| episode.is_learned()))
    }

    pub fn keep(&self, store: &Store, summary: Summary) -> Result<Kept> {
        let Summary { title, text, facts, decisions, preferences, files } = summary;
        let mut kept = Kept::default();
        // The model took its time, and the user may have purged the episode meanwhile.
        store.refresh();
        // Notes beside an empty summary are what a small model invents to fill the form.
        if text.is_empty() || !self.is_open(store)? {
            return Ok(kept);
        }
        if let Some(id) = &self.episode {
            let plain = store.get(id.as_str())?.content;
            let title = if title.is_empty() { plain.title.clone() } else { Some(title) };
            if store.write_summary(id, Content { title, text, facts, origin: Origin::Agent, ..plain })? {
                kept.episode = Some(id.clone());
            }
        }
        let note = |kind, text: String| Content {
            source_id: Some(self.session.to_string()),
            ..Content::new(kind, text, Origin::Agent, self.time())
        };
        let decisions =
            decisions.into_iter().map(|[text, reason]| Content { reason: Some(reason), ..note(Kind::Decision, text) });
        let preferences =
            preferences.into_iter().filter(|[_, quote]| self.was_typed(quote)).map(|[text, quote]| Content {
                reason: Some(format!("the user said \"{quote}\"")),
                guard: Some(Guard::Off),
                ..note(Kind::Preference, text)
            });
        let shown: Vec<_> =
            self.shown().into_iter().filter_map(|id| store.find(id).transpose()).collect::<Result<_>>()?;
        for content in decisions.chain(preferences) {
            let id = Id::derived(&["summary", &claims::canonical(&content.text)]);
            if !store.has_known(&id)? && !is_said(store, &content, &shown)? {
                kept.notes.push(store.remember_as(id, content, Scope::Project)?.memory.id);
            }
        }
        let written = self.written_files();
        for [file, text] in files.into_iter().filter(|[file, text]| written.contains(file) && !text.is_empty()) {
            let id = Id::derived(&["summary", "file", &file]);
            if store.write_summary(&id, Content { files: vec![file], ..note(Kind::File, text) })? {
                kept.notes.push(id);
            }
        }
        Ok(kept)
    }

    fn was_typed(&self, quote: &str) -> bool {
        let quote = claims::canonical(quote);
        quote.len() >= MIN_QUOTE_BYTES && self.typed().any(|typed| claims::canonical(typed).contains(&quote))
    }

    fn written_files(&self) -> BTreeSet<String> {
        let steps = self.events.iter().filter_map(|event| match &event.what {
            Happening::Did(step) => Some(step.effects()),
            _ => None,
        });
        steps.flat_map(|effects| effects.written().to_vec()).collect()
    }
}

/// Whether the store says this already, or the agent was told it in the session.
fn is_said(store: &Store, content: &Content, shown: &[Memory]) -> Result<bool> {
    let alike: Vec<_> = store.ranked(&Search::alike(&content.text, 5))?.into_iter().map(|found| found.memory).collect();
    let is_echo = |other: &Memory| {
        let (share, shared) = overlap(&content.text, &other.text);
        let is_story = matches!(other.kind, Kind::Episode | Kind::File);
        !is_story && share >= ECHO_SHARE && shared >= 2 && !claims::contradicts(&content.text, &other.text)
    };
    Ok(store.count(&Key::Same(content))? > 0 || alike.iter().chain(shown).any(is_echo))
}
