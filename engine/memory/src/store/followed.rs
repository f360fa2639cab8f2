//! Keeps imported memories in step with the instruction files that they came from.
//!
//! Invariant: a file changes only what came from one and is still in its words, and never brings back what the user
//! forgot. A wording that returns, as when branches are switched, is as the user left it.

use std::collections::{BTreeMap, BTreeSet};

use sayonce_text::claims::{self, Likeness};
use sayonce_text::{checks, words};

use super::Store;
use super::import::{Arrival, Import, Row};
use super::shared::{Withdrawal, is_withdrawal, revisions};
use crate::record::content::{Content, Origin, Scope};
use crate::record::error::{Error, Result};
use crate::record::fold::fold;
use crate::record::id::Id;
use crate::record::line::{Header, Record, Subject, Type};
use crate::record::memory::Memory;

/// The share of its terms that a new wording has in common with the old.
const MIN_SHARE: f32 = 0.5;
/// Past so many pairs of new and missing passages, the files were rewritten rather than reworded.
const MAX_PAIRS: usize = 10_000;

/// The memory of each wording that the files have had, by the wording's digest.
pub type Wordings = BTreeMap<Id, Id>;

fn digest(content: &Content) -> Id {
    let text = claims::canonical(&content.text);
    Id::derived(&[&text].into_iter().chain(&content.paths).map(String::as_str).collect::<Vec<_>>())
}

/// A memory that follows the files.
struct Follower {
    memory: Memory,
    records: Vec<Record>,
}

impl Follower {
    /// `None` if it is the user's own, by origin, by rewording, or by being restored after its passage went.
    fn of(records: Vec<Record>, scope: Scope) -> Option<Self> {
        let memory = fold(&records, scope)?;
        let is_from_file = revisions(&records).any(|it| it.origin == Origin::Imported && it.loaded_by.is_some());
        let undoes_withdrawal = |restore: &Record| {
            records.iter().any(|forget| restore.parents.contains(&forget.id) && is_withdrawal(forget))
        };
        let is_kept = records.iter().any(|it| it.kind == Type::Restore && !is_withdrawal(it) && undoes_withdrawal(it));
        (is_from_file && !is_kept && memory.origin != Origin::User).then_some(Self { memory, records })
    }

    fn withdrawals(&self) -> Vec<Id> {
        let standing = self.records.iter().filter(|it| self.memory.lineage.forgets.contains(&it.id));
        standing.filter(|it| is_withdrawal(it)).map(|it| it.id.clone()).collect()
    }

    /// What it holds once its passage reads as `passage` does.
    fn content_for(&self, passage: &Content) -> Content {
        let wanted = digest(passage);
        let all = revisions(&self.records).chain([self.memory.content.clone()]);
        match all.rev().find(|it| digest(it) == wanted) {
            Some(earlier) => moved(earlier, passage),
            None => reworded(&self.memory, passage),
        }
    }
}

fn moved(before: Content, passage: &Content) -> Content {
    let Content { kind, text, title, paths, source_id, loaded_by, .. } = passage.clone();
    let kind = if before.kind.is_standing() { before.kind } else { kind };
    Content { kind, text, title, paths, source_id, loaded_by, ..before }
}

/// The user armed a check, so the arming lasts as long as that check does. One that was written for the old words
/// holds for the new only if they say the same.
fn reworded(before: &Content, passage: &Content) -> Content {
    let kept = Content { time: passage.time, ..moved(before.clone(), passage) };
    let says_the_same = || {
        claims::likeness(&kept.text, &before.text) == Likeness::Same
            && claims::likeness(&before.text, &kept.text) == Likeness::Same
            && checks::derive(&kept.text) == checks::derive(&before.text)
    };
    let has_same_check = before.effective_check().is_some_and(|check| Some(check) == kept.effective_check());
    if has_same_check && (before.check.is_none() || says_the_same()) {
        return kept;
    }
    Content { kind: kept.kind, pinned: kept.pinned, reason: kept.reason, until: kept.until, ..passage.clone() }
}

/// One comparison of a scope's files with its memories. Dropping it without `finish` is a dry run.
pub struct Following<'a> {
    store: &'a Store,
    scope: Scope,
    wordings: Wordings,
    /// Those for which no passage has been found yet.
    unmatched: BTreeMap<Id, Follower>,
    matched: BTreeMap<Id, Follower>,
    import: Import<'a>,
    records: Vec<Record>,
}

impl<'a> Following<'a> {
    pub fn new(store: &'a Store, scope: Scope, wordings: Wordings) -> Result<Self> {
        let ids: BTreeSet<_> = wordings.values().cloned().collect();
        let mut following = Self {
            store,
            scope,
            wordings,
            unmatched: BTreeMap::new(),
            matched: BTreeMap::new(),
            import: Import::new(store),
            records: Vec::new(),
        };
        ids.iter().try_for_each(|id| following.load(id))?;
        Ok(following)
    }

    fn records_of(&self, id: &Id) -> Result<Vec<Record>> {
        self.store.records(self.scope, &Subject::Memory(id.clone()))
    }

    fn load(&mut self, id: &Id) -> Result<()> {
        if !self.matched.contains_key(id)
            && let Some(follower) = Follower::of(self.records_of(id)?, self.scope)
        {
            self.unmatched.insert(id.clone(), follower);
        }
        Ok(())
    }

    /// Takes all that the files now say, each passage with its file as `source_id`, and tells what became of each.
    /// `Error::Invalid` costs that passage only.
    pub fn compare(&mut self, passages: Vec<Content>) -> Result<Vec<Result<Arrival>>> {
        let mut distinct = BTreeMap::new();
        let digests: Vec<_> = passages.into_iter().map(|passage| self.gather(passage, &mut distinct)).collect();
        self.match_unchanged(&mut distinct);
        let returning: Vec<_> = distinct.keys().filter(|it| self.wordings.contains_key(*it)).cloned().collect();
        for (wording, passage) in returning.iter().filter_map(|it| distinct.remove_entry(it)).collect::<Vec<_>>() {
            self.attach(&self.wordings[&wording].clone(), &passage)?;
        }
        self.match_reworded(&mut distinct)?;
        let mut arrivals = Vec::new();
        for wording in digests {
            arrivals.push(match wording {
                Ok(wording) => Ok(match distinct.remove(&wording) {
                    Some(passage) => self.add(passage)?,
                    None => Arrival::Known(self.wordings[&wording].clone()),
                }),
                Err(error) => Err(error),
            });
        }
        Ok(arrivals)
    }

    /// What several files say is one memory, of the first file, which the clients of all of them load.
    fn gather(&self, passage: Content, distinct: &mut BTreeMap<Id, Content>) -> Result<Id, Error> {
        let passage = Content { origin: Origin::Imported, ..self.store.admit(passage)? };
        passage.check_paths()?;
        let wording = digest(&passage);
        let clients = passage.loaded_by.clone().unwrap_or_default();
        let known = distinct.entry(wording.clone()).or_insert(passage).loaded_by.get_or_insert_default();
        for client in clients.split(' ') {
            if !known.split(' ').any(|it| it == client) {
                known.extend([" ", client]);
            }
        }
        Ok(wording)
    }

    fn match_unchanged(&mut self, passages: &mut BTreeMap<Id, Content>) {
        let present: Vec<_> = self.unmatched.iter().map(|(id, it)| (digest(&it.memory), id.clone())).collect();
        for (wording, id) in present {
            if let Some(passage) = passages.remove(&wording) {
                self.align(&id, &passage);
                self.wordings.insert(wording, id);
            }
        }
    }

    /// Pairs new passages with those that have just left the same file, the most alike first.
    fn match_reworded(&mut self, passages: &mut BTreeMap<Id, Content>) -> Result<()> {
        let missing: Vec<_> = self.unmatched.values().filter(|it| it.withdrawals().is_empty()).collect();
        if missing.len() * passages.len() > MAX_PAIRS {
            return Ok(());
        }
        let mut pairs = Vec::new();
        for (wording, passage) in passages.iter() {
            for Follower { memory, .. } in missing.iter().filter(|it| it.memory.source_id == passage.source_id) {
                let (share, shared) = words::overlap(&passage.text, &memory.text);
                if share >= MIN_SHARE {
                    pairs.push((share, shared, wording.clone(), memory.id.clone()));
                }
            }
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        for (_, _, wording, id) in pairs {
            if self.unmatched.contains_key(&id)
                && let Some(passage) = passages.remove(&wording)
            {
                self.attach(&id, &passage)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, passage: Content) -> Result<Arrival> {
        let content = Content { source_id: None, ..passage.clone() };
        let row = Row { content, scope: self.scope, is_retired: false };
        let arrival = self.import.add_from(row, passage.source_id.clone())?;
        match &arrival {
            Arrival::Added(id) => drop(self.wordings.insert(digest(&passage), id.clone())),
            Arrival::Known(id) => {
                self.load(id)?;
                self.attach(id, &passage)?;
            }
        }
        Ok(arrival)
    }

    /// Makes `id` the memory of `passage`. If it is another passage's by now, as when a merge keeps both of its
    /// wordings, this one gets a memory of its own.
    fn attach(&mut self, id: &Id, passage: &Content) -> Result<()> {
        let wording = digest(passage);
        let Some(taken) = self.matched.get(id) else {
            self.align(id, passage);
            self.wordings.insert(wording, id.clone());
            return Ok(());
        };
        let twin = Id::derived(&["twin", id.as_str(), wording.as_str()]);
        let is_forgotten = taken.memory.lineage.forgets.len() > taken.withdrawals().len();
        if !is_forgotten && self.records_of(&twin)?.is_empty() {
            let header = self.store.project.header(Type::Memory, Some(&twin));
            self.records.push(header.with(&taken.content_for(passage)));
        }
        self.wordings.insert(wording, twin);
        Ok(())
    }

    fn align(&mut self, id: &Id, passage: &Content) {
        let Some(follower) = self.unmatched.remove(id) else { return };
        let content = follower.content_for(passage);
        if content != follower.memory.content {
            self.records.push(self.store.revise(&mut follower.memory.clone(), content));
        }
        let parents = follower.withdrawals();
        if !parents.is_empty() {
            let header = Header { parents, ..self.store.project.header(Type::Restore, Some(id)) };
            self.records.push(header.with(&Withdrawal { withdrawn: true }));
        }
        self.matched.insert(id.clone(), follower);
    }

    /// Withdraws what no passage stands for, writes all of it, and returns what the next comparison starts from.
    pub fn finish(mut self) -> Result<Wordings> {
        for (id, _) in self.unmatched.iter().filter(|(_, it)| it.withdrawals().is_empty()) {
            let header = self.store.project.header(Type::Forget, Some(id));
            self.records.push(header.with(&Withdrawal { withdrawn: true }));
        }
        self.records.extend(self.import.into_records());
        self.store.shelf(self.scope).write(&self.records)?;
        Ok(self.wordings)
    }
}
