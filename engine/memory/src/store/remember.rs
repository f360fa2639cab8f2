//! Adds a memory, unless the store already says the same.

use sayonce_text::checks::Check;
use sayonce_text::redact;

use super::{Store, Writer, compiling, workspace};
use crate::record::content::{Content, Kind, Origin, Scope, cure_in};
use crate::record::error::{Error, Result};
use crate::record::fold::{fold, is_purged};
use crate::record::id::Id;
use crate::record::line::{Header, Record, Subject, Type};
use crate::record::memory::{Memory, summary_record};
use crate::record::tier::{Tier, Voice};
use crate::record::time::Time;
use crate::shelf::keys::Key;

#[derive(Debug)]
pub struct Written {
    pub memory: Memory,
    /// False if the store already said this.
    pub is_new: bool,
    /// Whether a `<private>` span was left out of its text.
    pub had_private: bool,
    /// It was counted as a repeat of this memory, which has other words.
    pub is_merged: bool,
    /// Older memories that it seems to contradict, for the writer to confirm with `replaces`.
    pub contradicted: Vec<Memory>,
}

/// Folds what a repeat adds into the memory that already says it. Nobody but the user changes what the user gave.
pub(super) fn enrich(known: &mut Content, repeat: Content) {
    let is_by_user = repeat.origin == Origin::User;
    let is_demotion = repeat.kind == Kind::Fact || (known.kind.is_standing() && !repeat.kind.is_standing());
    if is_by_user {
        known.quote = None;
    }
    let is_settled = known.kind.is_standing() || known.confirmed;
    if !is_demotion && (is_by_user || (!is_settled && repeat.origin != Origin::Observed)) {
        known.kind = repeat.kind;
    }
    // Giving a rule a check leaves it its writer's, and so does not arm it.
    let is_compiled = known.check_by_agent || repeat.check.is_some();
    let brings_verified_check =
        repeat.origin == Origin::Agent && repeat.check.is_some() && repeat.examples.are_two_sided();
    let is_adopted = repeat.origin == Origin::Agent && known.origin == Origin::Imported && !known.confirmed;
    if is_by_user || (is_adopted && !is_compiled) {
        known.origin = repeat.origin;
        known.loaded_by = None;
    }
    if is_by_user || (known.origin == repeat.origin && !known.confirmed) {
        known.reason = repeat.reason.or(known.reason.take());
        if repeat.check.is_some() {
            known.check_by_agent = repeat.check_by_agent;
        }
        if !repeat.examples.is_empty() {
            known.examples = repeat.examples;
        }
        known.check = repeat.check.or(known.check.take());
        known.guard = repeat.guard.or(known.guard);
        known.until = repeat.until.or(known.until.filter(|until| *until >= repeat.time));
    } else if brings_verified_check && compiling::is_open_to_a_check(known) {
        known.check = repeat.check;
        known.examples = repeat.examples;
        known.check_by_agent = true;
    } else if known.is_only_learned() {
        // Words that were only overheard may be completed, but not overruled, and a reason would pass for the user's.
        if known.voice() != Voice::User {
            known.reason = known.reason.take().or(repeat.reason);
        }
        if known.effective_check().is_none() {
            known.check_by_agent = repeat.check.is_some();
            known.check = repeat.check;
        }
    }
    known.replaces = repeat.replaces.or(known.replaces.take());
    known.pinned |= repeat.pinned;
    known.done &= repeat.done;
    let new_files: Vec<_> = repeat.files.into_iter().filter(|file| !known.files.contains(file)).collect();
    if repeat.origin != Origin::Agent || known.is_open_to_agents() {
        known.files.extend(new_files);
    }
    // Saying it again vouches for it against the files as they are now.
    known.fingerprints.extend(repeat.fingerprints.into_iter().filter(|(file, _)| known.files.contains(file)));
    known.nesting.extend(repeat.nesting.into_iter().filter(|(file, _)| known.files.contains(file)));
    known.symbols = repeat.symbols;
    if !repeat.contradicts.is_empty() {
        known.contradicts = repeat.contradicts;
        known.time = repeat.time;
    }
}

/// Keeps what the user said, and how often, in the memory that takes a candidate's place.
fn take_evidence(successor: &mut Content, candidate: &Content) {
    successor.quote.get_or_insert_with(|| candidate.text.clone());
    successor.repeats = successor.repeats.max(candidate.repeats);
}

impl Store {
    /// Screens `content`, and checks and spells its explicit check.
    pub(crate) fn admit(&self, content: Content) -> Result<Content> {
        let mut content = content.screened()?;
        if let Some(check) = &content.check {
            let parsed: Check = check.parse().map_err(|error| Error::Invalid(format!("{error}")))?;
            content.check = Some(parsed.to_string());
        }
        Ok(content)
    }

    pub(super) fn anchor(&self, content: &mut Content, scope: Scope) {
        if scope == Scope::Project
            && let Some(workspace) = self.workspace.as_deref()
        {
            workspace::anchor(content, workspace);
        }
    }

    /// What a new memory replaces, and its kind and scope. Where its writer names neither, it takes the old one's, so
    /// that rewording a rule does not demote it. An agent must name the scope to replace a memory for every project.
    pub fn placement(
        &self,
        replaces: Option<&str>,
        kind: Option<Kind>,
        scope: Option<Scope>,
        writer: Writer,
    ) -> Result<(Option<Id>, Kind, Scope)> {
        let Some(id) = replaces else {
            return Ok((None, kind.unwrap_or_default(), scope.unwrap_or_default()));
        };
        let old = self.get(id)?;
        if writer == Writer::Agent && old.scope == Scope::User && scope != Some(Scope::User) {
            return Err(Error::Invalid(format!(
                "{} is for every project; to change it in all of them give scope: \"user\", and for this project \
                 alone leave out replaces",
                old.id
            )));
        }
        Ok((Some(old.id.clone()), kind.unwrap_or(old.kind), scope.unwrap_or(old.scope)))
    }

    /// Stores `content` under a new random id. If it names one in `replaces`, that one is retired.
    pub fn remember(&self, content: Content, scope: Scope) -> Result<Written> {
        self.remember_as(Id::random(self.storage()), content, scope)
    }

    pub(crate) fn remember_as(&self, id: Id, content: Content, scope: Scope) -> Result<Written> {
        let had_private = [&content.text].into_iter().chain(&content.reason).any(|it| redact::has_private_span(it));
        let mut content = self.admit(content)?;
        content.check_paths()?;
        content.verify_check()?;
        self.anchor(&mut content, scope);
        let writer = Writer::of(content.origin);
        let mut replaced = content.replaces.as_ref().map(|id| self.get(id.as_str())).transpose()?;
        if let Some(old) = &replaced {
            super::change::refuse_turn(old)?;
            self.check_may_weaken(old, writer)?;
        }
        let mut same = self.shelf(scope).read(|snapshot| snapshot.newest(&Key::Same(&content), 1))?.into_iter().next();
        let candidate = replaced.clone().filter(|old| old.is_live() && old.tier() == Tier::Candidate);
        if let Some(candidate) = &candidate {
            content.quote = None;
            take_evidence(&mut content, candidate);
            // In the very same words too it takes the candidate's place, or it would stay one.
            same.take_if(|same| same.id == candidate.id);
        }
        let is_other = |memory: &Memory| [&same, &replaced].into_iter().flatten().all(|it| it.id != memory.id);
        let mut contradicted = self.find_rivals(&content)?;
        contradicted.retain(is_other);
        // An agent can only set its words against another's. The user settles it in `review`.
        // And one project's memory can only stand in, here, for one that holds in all.
        let is_anothers = |old: &Memory| writer == Writer::Agent && !old.is_open_to_agents();
        let is_wider =
            |old: &Memory| (old.scope, scope) == (Scope::User, Scope::Project) && old.tier() != Tier::Candidate;
        let challenged = replaced.take_if(|old| old.is_live() && (is_anothers(old) || is_wider(old)));
        if let Some(old) = challenged {
            content.replaces = None;
            if same.as_ref().is_none_or(|same| same.id != old.id) {
                contradicted.insert(0, old);
            }
        }
        content.contradicts = contradicted.iter().map(|memory| memory.id.clone()).collect();

        let is_new = same.is_none();
        let (memory, mut records) = match same {
            Some(mut known) => {
                content.replaces.take_if(|id| *id == known.id);
                let mut enriched = known.content.clone();
                enrich(&mut enriched, content);
                if let Some(candidate) = &candidate
                    && (writer == Writer::User || known.is_open_to_agents())
                {
                    take_evidence(&mut enriched, candidate);
                }
                if enriched.effective_check() != known.effective_check() || enriched.examples != known.examples {
                    self.check_may_weaken(&known, writer)?;
                    enriched.verify_check()?;
                }
                let revision = (enriched != known.content).then(|| self.revise(&mut known, enriched));
                (known, Vec::from_iter(revision))
            }
            None => {
                let record = self.first_revision(&id, &content);
                (fold(std::slice::from_ref(&record), scope).ok_or(Error::NotFound(id.to_string()))?, vec![record])
            }
        };
        let retirement =
            replaced.filter(|old| old.id != memory.id).map(|old| (old.scope, self.retirement(&old, Some(&memory.id))));
        match retirement {
            // Two logs cannot change as one; the new memory goes first, so that a crash loses nothing.
            Some((old_scope, record)) if old_scope != scope => {
                self.shelf(scope).commit(&records)?;
                self.shelf(old_scope).write(&[record])?;
            }
            _ => {
                records.extend(retirement.map(|(_, record)| record));
                self.shelf(scope).commit(&records)?;
            }
        }
        Ok(Written { memory, is_new, had_private, is_merged: false, contradicted })
    }

    pub(super) fn first_revision(&self, id: &Id, content: &Content) -> Record {
        self.project.header(Type::Memory, Some(id)).with(content)
    }

    /// Whether this id was ever used in the project, even if its memory is now retired or purged.
    pub(crate) fn has_known(&self, id: &Id) -> Result<bool> {
        self.has_known_in(Scope::Project, id)
    }

    pub(crate) fn has_known_in(&self, scope: Scope, id: &Id) -> Result<bool> {
        Ok(!self.records(scope, &Subject::Memory(id.clone()))?.is_empty())
    }

    /// Stores a model's wording of a memory, unless somebody has dropped it or made it their own. Says whether it did.
    pub(crate) fn write_summary(&self, id: &Id, content: Content) -> Result<bool> {
        let mut content = self.admit(content)?;
        if content.kind != Kind::Episode {
            self.anchor(&mut content, Scope::Project);
        }
        let (parents, depth) = match self.find(id)? {
            None if !self.has_known(id)? => (Vec::new(), 0),
            Some(known) if known.is_learned() && self.order(content.time, known.time).is_ge() => {
                (known.lineage.heads, known.lineage.depth.saturating_add(1))
            }
            _ => return Ok(false),
        };
        let header = Header::new(Type::Memory, summary_record(id, depth), Some(id), self.now());
        self.project.write(&[Header { parents, depth, ..header }.with(&content)]).map(|()| true)
    }

    /// When somebody dropped a learned memory or made it their own, if that still holds.
    pub(crate) fn taken_over(&self, id: &Id) -> Result<Option<Time>> {
        let records = self.records(Scope::Project, &Subject::Memory(id.clone()))?;
        if fold(&records, Scope::Project).is_some_and(|known| known.is_learned()) {
            return Ok(None);
        }
        let is_theirs = |record: &&Record| {
            let is_summary = record.id == summary_record(id, record.depth);
            let is_learned = |it: Content| (it.origin == Origin::Observed || is_summary) && !it.confirmed && !it.pinned;
            record.kind != Type::Memory || !record.body().is_some_and(is_learned)
        };
        Ok(records.iter().filter(is_theirs).map(|record| record.at).min())
    }

    /// The record that brings a learned memory up to date, if one is needed, and that memory's id. What the user has
    /// made their own is left alone, and a model's summary gives way only to later work. A fix or a file's note that
    /// was dropped is followed, under the next id, only by one that is later and says something else.
    pub(crate) fn learned_revision(&self, id: &Id, content: Content) -> Result<Option<(Id, Record)>> {
        let mut content = self.admit(content)?;
        self.anchor(&mut content, Scope::Project);
        let mut id = id.clone();
        let mut live = None;
        loop {
            let records = self.records(Scope::Project, &Subject::Memory(id.clone()))?;
            let known = fold(&records, Scope::Project);
            if known.is_none() && !is_purged(&records) {
                break;
            }
            if known.as_ref().is_some_and(Memory::is_live) {
                live = known;
            } else {
                let is_later = records.iter().all(|record| self.order(content.time, record.at).is_gt());
                let is_same = known.is_some_and(|it| {
                    cure_in(&it.text) == cure_in(&content.text) && it.fingerprints == content.fingerprints
                });
                if content.kind == Kind::Episode || !is_later || is_same {
                    return Ok(None);
                }
            }
            id = Id::derived(&["next", id.as_str()]);
        }
        let Some(mut known) = live else {
            let record = self.first_revision(&id, &content);
            return Ok(Some((id, record)));
        };
        let order = self.order(content.time, known.time);
        let is_ours = known.is_learned() && (known.origin == Origin::Observed || order.is_gt());
        let files_differ = content.fingerprints != known.fingerprints || content.nesting != known.nesting;
        let says_more = content.sentence() != known.sentence() || files_differ;
        Ok((is_ours && says_more && order.is_ge()).then(|| (known.id.clone(), self.revise(&mut known, content))))
    }
}
