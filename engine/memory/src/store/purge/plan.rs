//! Works out all that a purge would change. It writes nothing.
//!
//! Invariant: each place that can hold a copy of a memory's words is a field of the plan, so a front end can show it.

use std::collections::{BTreeMap, BTreeSet};

use sayonce_text::words::Topic;

use super::scratch::Scratch;
use super::wordings::{Wordings, words_in};
use crate::record::content::{Content, Kind, Scope};
use crate::record::error::Result;
use crate::record::fold::fold;
use crate::record::id::Id;
use crate::record::line::{Record, Subject, Type};
use crate::record::memory::Memory;
use crate::record::time::HOUR;
use crate::record::usage::Showing;
use crate::store::Store;

#[derive(Default)]
pub struct PurgePlan {
    pub chosen: Vec<Memory>,
    /// What sayonce learned by itself that quotes the chosen, and goes with them.
    pub erased_too: Vec<Memory>,
    /// Other memories that quote them. They are left for the user to decide.
    pub still_quoting: Vec<Memory>,
    pub evidence: Vec<Evidence>,
    /// Whether some text is too short to be looked for inside others.
    pub has_short_text: bool,
    pub(super) scratch: Scratch,
    /// The folder of the project, for each turn that is in another's history.
    pub(super) elsewhere: BTreeMap<Id, String>,
}

/// A memory that stays, and loses the evidence for some of its outcomes.
pub struct Evidence {
    pub memory: Memory,
    pub showings: Vec<Record>,
}

impl PurgePlan {
    pub fn erased(&self) -> impl Iterator<Item = &Memory> {
        self.chosen.iter().chain(&self.erased_too)
    }

    /// The same for two plans that change the same memories in the same way.
    pub fn version(&self) -> Id {
        let showings = self.evidence.iter().flat_map(|it| &it.showings).map(|record| &record.id);
        let ids: BTreeSet<_> = self.erased().map(|memory| &memory.id).chain(showings).map(Id::as_str).collect();
        Id::derived(&Vec::from_iter(ids))
    }
}

fn revisions_in<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<Content> {
    records.into_iter().filter(|record| record.kind == Type::Memory).filter_map(Record::body).collect()
}

fn is_same_work(one: &Content, other: &Content) -> bool {
    match (&one.source_id, &other.source_id) {
        (Some(one), Some(other)) => one == other,
        _ => (one.time.0 - other.time.0).abs() < HOUR,
    }
}

/// Whether `other`, if it has the words of `revision`, has them from it. Automatic notes are made of stock phrases, such
/// as "The tests pass.", so theirs count only within one piece of work.
fn may_quote(other: &Content, revision: &Content) -> bool {
    let is_other_sort = other.kind != revision.kind || other.is_turn() != revision.is_turn();
    !revision.is_automatic_note() || (is_same_work(other, revision) && is_other_sort)
}

/// Whether `note` is what sayonce noted on a file for the very request that `episode` tells of.
fn is_note_of(note: &Content, episode: &Content) -> bool {
    let names_request = |title: &String| note.text.contains(&format!("\"{title}\""));
    (note.kind, episode.kind) == (Kind::File, Kind::Episode)
        && episode.is_automatic_note()
        && is_same_work(note, episode)
        && note.files.iter().any(|file| episode.files.contains(file))
        && episode.title.as_ref().is_some_and(names_request)
}

/// Whether `note` is what sayonce made of `turn`, and so may hold any part of it.
fn is_made_of(note: &Content, turn: &Content) -> bool {
    turn.is_turn()
        && !note.is_turn()
        && note.is_automatic_note()
        && note.source_id == turn.source_id
        && note.files.iter().any(|file| turn.files.contains(file))
}

impl Store {
    /// Every other project's folder.
    pub(super) fn other_projects(&self) -> Result<Vec<String>> {
        let projects = format!("{}/projects", self.home);
        let entries = self.storage().list(&projects)?.into_iter().filter(|entry| entry.is_folder);
        Ok(entries.map(|entry| format!("{projects}/{}", entry.name)).filter(|it| *it != self.project.folder).collect())
    }

    /// With a `topic`, its words also leave the journals and the evidence, which hold more than any memory does.
    pub fn plan_purge(&self, memories: &[Memory], topic: Option<Topic>) -> Result<PurgePlan> {
        let mut revisions = Vec::new();
        for memory in memories {
            revisions.extend(revisions_in(&self.records_of(memory)?));
        }
        self.plan(memories.to_vec(), &revisions, topic, |other| other.is_only_learned())
    }

    /// For the `revisions` of memories that a plan made elsewhere has marked. Nobody saw a preview of this home, so no
    /// other memory goes. The turns that quote them do, like the journals that they were made from.
    pub fn plan_marked(&self, scope: Scope, revisions: &[&Record]) -> Result<PurgePlan> {
        let mut histories: BTreeMap<Subject, Vec<Record>> = BTreeMap::new();
        for &record in revisions {
            histories.entry(record.subject()).or_default().push(record.clone());
        }
        let marked = histories.values().filter_map(|records| fold(records, scope)).collect();
        self.plan(marked, &revisions_in(revisions.iter().copied()), None, |other| other.is_turn())
    }

    /// How many lines of session scratch the plan would blank now.
    pub fn lines_blanked_by(&self, plan: &PurgePlan) -> Result<usize> {
        plan.scratch.count(self.storage())
    }

    fn plan(
        &self,
        chosen: Vec<Memory>,
        revisions: &[Content],
        topic: Option<Topic>,
        goes_along: fn(&Memory) -> bool,
    ) -> Result<PurgePlan> {
        let wordings = Wordings::of(revisions);
        let mut erased: BTreeSet<_> = chosen.iter().map(|memory| memory.id.clone()).collect();
        let mut plan = PurgePlan { chosen, ..PurgePlan::default() };
        plan.has_short_text = topic.is_none() && wordings.has_short_text();
        let mut showings = Vec::new();
        let episodes: Vec<_> = revisions.iter().filter(|revision| revision.kind == Kind::Episode).collect();
        let is_everywhere = plan.chosen.iter().any(|memory| memory.scope == Scope::User);
        let projects = if is_everywhere { self.other_projects()? } else { Vec::new() };
        let histories: Vec<_> = projects.iter().map(|project| self.history_in(project)).collect();
        let own = self.shelves_and_history().map(|shelf| (shelf, None));
        for (shelf, project) in own.into_iter().chain(histories.iter().zip(projects.iter().map(Some))) {
            for (subject, records) in shelf.by_subject()? {
                match subject {
                    Subject::Memory(id) if !erased.contains(&id) => {
                        let Some(other) = fold(&records, shelf.scope) else { continue };
                        let texts = records.iter().filter(|it| it.kind == Type::Memory).map(Record::line);
                        let mut quoted = texts.flat_map(|line| wordings.quoted_in(&words_in(line.as_bytes())));
                        let is_quoting = quoted.any(|at| may_quote(&other, &revisions[at]))
                            || episodes
                                .iter()
                                .any(|episode| is_note_of(&other, episode) || is_made_of(&other, episode));
                        if is_quoting && goes_along(&other) {
                            plan.elsewhere.extend(project.map(|project| (id, project.clone())));
                            plan.erased_too.push(other);
                        } else if is_quoting {
                            plan.still_quoting.push(other);
                        }
                    }
                    Subject::Usage(id) => showings.push((id, quoting_showings(records, &wordings, topic.as_ref()))),
                    _ => {}
                }
            }
        }
        erased.extend(plan.erased_too.iter().map(|memory| memory.id.clone()));
        for (id, showings) in showings {
            if !showings.is_empty() && !erased.contains(&id) {
                plan.evidence.extend(self.find(&id)?.map(|memory| Evidence { memory, showings }));
            }
        }
        plan.scratch = Scratch::new(self, &projects, erased, wordings, topic);
        Ok(plan)
    }
}

fn quoting_showings(mut records: Vec<Record>, wordings: &Wordings, topic: Option<&Topic>) -> Vec<Record> {
    records.retain(|record| {
        let Some(Showing { evidence, .. }) = record.body() else { return false };
        wordings.is_quoted_in(&sayonce_text::words::one_line(&evidence))
            || topic.is_some_and(|it| it.has_trace_in(&evidence))
    });
    records
}
