//! Memories that seem to contradict each other.
//!
//! Invariant: a memory names its rivals as they read when it was last said. Either may have been said or worded again
//! since, so a name counts only while `still_contradicts` holds.

use sayonce_text::claims::{self, Likeness};

use super::Store;
use super::recall::Search;
use crate::record::content::{Content, Kind, Origin};
use crate::record::error::Result;
use crate::record::memory::Memory;
use crate::shelf::keys::Key;

/// Longer texts say several things, so one differing detail does not outdate them.
const MAX_CLAIM_BYTES: usize = 600;
/// The kinds that state something which a later memory can overturn.
const CLAIMS: &[Kind] = &[Kind::Rule, Kind::Preference, Kind::Correction, Kind::Lesson, Kind::Decision, Kind::Fact];
/// How many of the memories that contradict one are looked at.
const MAX_RIVALS: usize = 4;

fn is_claim(content: &Content) -> bool {
    CLAIMS.contains(&content.kind) && content.verdict.is_none() && content.text.len() <= MAX_CLAIM_BYTES
}

/// Whether `memory` still stands against a rival that it names.
fn still_contradicts(memory: &Memory, rival: &Memory) -> bool {
    // Confirming a memory clears the names in it.
    let has_answered = rival.contradicts.contains(&memory.id) || (rival.confirmed && rival.scope == memory.scope);
    rival.time <= memory.time || (!has_answered && claims::contradicts(&memory.text, &rival.text))
}

impl Store {
    /// Searches for the live memories that `content` seems to contradict.
    pub(super) fn find_rivals(&self, content: &Content) -> Result<Vec<Memory>> {
        if !is_claim(content) {
            return Ok(Vec::new());
        }
        let similar = self.ranked(&Search { kinds: CLAIMS, ..Search::alike(&content.text, 5) })?;
        let older = similar.into_iter().map(|found| found.memory);
        // What a replay finds may be older than what the store says.
        let older = older.filter(|it| content.origin != Origin::Observed || self.order(it.time, content.time).is_le());
        Ok(older.filter(|it| is_claim(it) && claims::contradicts(&content.text, &it.text)).collect())
    }

    /// The live memories that already make the point of `content`, and how that stands to each. Advice comes first.
    pub(crate) fn same_points(&self, content: &Content) -> Result<Vec<(Memory, Likeness)>> {
        let mut alike = Vec::new();
        for found in self.ranked(&Search { kinds: CLAIMS, ..Search::alike(&content.text, 8) })? {
            let known = found.memory;
            let likeness = claims::likeness(&content.text, &known.text);
            let is_comparable = known.verdict.is_none() && known.paths == content.paths;
            if likeness != Likeness::Different && is_comparable && !known.is_expired(self.now()) {
                alike.push((known, likeness));
            }
        }
        alike.sort_by_cached_key(|(known, _)| known.tier());
        Ok(alike)
    }

    /// The live memories that `memory` was written against, and still stands against.
    pub fn contradicted_by(&self, memory: &Memory) -> Result<Vec<Memory>> {
        let named = memory.contradicts.iter().map(|id| self.find(id)).collect::<Result<Vec<_>>>()?;
        Ok(named.into_iter().flatten().filter(|rival| rival.is_live() && still_contradicts(memory, rival)).collect())
    }

    /// The newest live memory that was written against `memory` and takes its place.
    pub fn contradiction_of(&self, memory: &Memory) -> Result<Option<Memory>> {
        let prevails = |newer: &Memory| {
            still_contradicts(newer, memory)
                && newer.is_in_force(self.now())
                && !memory.outranks(newer)
                && (newer.branch == memory.branch || !self.is_unmerged(newer))
        };
        Ok(self.newest(&Key::Contradicts(&memory.id), MAX_RIVALS)?.into_iter().find(prevails))
    }

    /// Whether it was made on another branch that still exists. One that is gone has most often been merged.
    fn is_unmerged(&self, memory: &Memory) -> bool {
        let Some(workspace) = self.workspace.as_deref() else { return false };
        let Some(made_on) = &memory.branch else { return false };
        workspace.branch().as_ref() != Some(made_on) && workspace.has_branch(made_on)
    }

    /// Sets a restored memory against what was written while it was retired, and returns those rivals.
    pub fn meet_rivals(&self, restored: &Memory) -> Result<Vec<Memory>> {
        // As of now, since a learned memory is otherwise compared only with earlier ones.
        let mut rivals = self.find_rivals(&Content { time: self.now(), ..restored.content.clone() })?;
        rivals.retain(|rival| rival.id != restored.id && rival.time > restored.time);
        for rival in rivals.iter_mut().filter(|rival| !rival.contradicts.contains(&restored.id)) {
            let mut content = rival.content.clone();
            content.contradicts.push(restored.id.clone());
            self.shelf(rival.scope).commit(&[self.revise(rival, content)])?;
        }
        Ok(rivals)
    }
}
