//! Gives each turn its place in history.
//!
//! Invariant: a turn is stored once, whether hooks saw it, an import read it, or both. One that was forgotten or purged
//! does not return.

use std::collections::BTreeSet;

use super::{SAME_MOMENT_MS, recent};
use crate::record::content::{Content, Scope};
use crate::record::error::{Error, Result};
use crate::record::fold::fold;
use crate::record::id::Id;
use crate::record::line::{Header, Subject, Type};
use crate::record::memory::Memory;
use crate::store::Store;

enum Place {
    Free(Id),
    Known(Box<Memory>),
    /// The user has removed it, and nothing is left to compare with.
    Removed,
}

/// Whether two turns of one session that end on the same words are one. People say "go on" many times.
fn is_same_turn(known: &Content, new: &Content) -> bool {
    let (Some(one), Some(other)) = (&known.turn, &new.turn) else { return false };
    if one.began == other.began {
        return true;
    }
    if !one.is_imported && !other.is_imported {
        return false;
    }
    if known.reply() == new.reply() && known.files == new.files && one.commits == other.commits {
        return true;
    }
    if known.reply().is_some() && new.reply().is_some() {
        return one.began < new.time && other.began < known.time;
    }
    one.is_imported != other.is_imported && (one.began.0 - other.began.0).abs() <= SAME_MOMENT_MS
}

/// Whether `known` was stored before the turn was over, or by hooks that missed its start.
fn adds_to(known: &Content, new: &Content) -> bool {
    let work = |turn: &Content| turn.files.len() + turn.commits().len();
    if known.task.is_none() && new.task.is_some() {
        return true;
    }
    known.reply().is_none() && (new.reply().is_some() || work(new) > work(known))
}

impl Store {
    /// Looks among the session's turns that end on `words`. A wrapper's lines, which a hook and an import may treat
    /// differently, come before those.
    fn place_by(&self, words: &str, turn: &Content, taken: &BTreeSet<Id>) -> Result<Place> {
        let last_line = words.lines().next_back().unwrap_or_default().trim();
        let began = turn.turn.as_ref().map_or(turn.time, |details| details.began);
        let mut id = Id::derived(&["turn", turn.episode.as_deref().unwrap_or_default(), last_line]);
        loop {
            if !taken.contains(&id) {
                let records = self.turns.read(|snapshot| snapshot.records(&Subject::Memory(id.clone())))?;
                match fold(&records, Scope::Project) {
                    None if records.is_empty() => return Ok(Place::Free(id)),
                    // What began after the removal is another turn.
                    None if records.iter().any(|marker| marker.at >= began) => return Ok(Place::Removed),
                    Some(known) if is_same_turn(&known, turn) => return Ok(Place::Known(Box::new(known))),
                    _ => {}
                }
            }
            id = Id::derived(&["next", id.as_str()]);
        }
    }

    fn place_of(&self, turn: &Content, taken: &BTreeSet<Id>) -> Result<Place> {
        let place = self.place_by(turn.task.as_ref().unwrap_or(&turn.text), turn, taken)?;
        if !matches!(place, Place::Free(_)) {
            return Ok(place);
        }
        // Hooks that began to listen in the middle of the turn know it by its reply.
        Ok(match self.place_by(&turn.text, turn, taken)? {
            Place::Free(_) => place,
            earlier => earlier,
        })
    }

    /// Stores those of one session's `turns` that history lacks, and returns how many are new. `taken` gathers the ids
    /// that they stand under, so that two turns which are alike do not both pass for one that is known.
    pub(crate) fn keep_turns(&self, turns: Vec<Content>, taken: &mut BTreeSet<Id>) -> Result<usize> {
        let mut records = Vec::new();
        let mut entries = Vec::new();
        for turn in turns {
            let turn = match turn.screened() {
                Err(Error::Invalid(_)) => continue,
                other => other?,
            };
            let (id, known) = match self.place_of(&turn, taken)? {
                Place::Free(id) => (id, None),
                Place::Known(known) => (known.id.clone(), Some(known)),
                Place::Removed => continue,
            };
            taken.insert(id.clone());
            // The record has the turn's own time, by which it expires.
            let mut header = Header::new(Type::Memory, Id::random(self.storage()), Some(&id), turn.time);
            if let Some(known) = known {
                if !known.is_live() || !adds_to(&known, &turn) {
                    continue;
                }
                header.depth = known.lineage.depth.saturating_add(1);
                header.parents = known.lineage.heads;
            }
            records.push(header.with(&turn));
            entries.extend(recent::entry(&id, &turn));
        }
        self.turns.write(&records)?;
        recent::add(self, &entries)?;
        Ok(records.iter().filter(|record| record.parents.is_empty()).count())
    }
}
