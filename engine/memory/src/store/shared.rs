//! Keeps memories in step with the files that a team shares.
//!
//! Invariant: a file changes only a memory that was shared, never another that has its id, and never brings back one
//! that the user forgot. What was accepted is read from the log, so it holds on all of the user's machines.

use serde::{Deserialize, Serialize};

use super::Store;
use crate::record::content::{Content, Origin, Scope};
use crate::record::error::Result;
use crate::record::fold::fold;
use crate::record::id::Id;
use crate::record::line::{Header, Record, Subject, Type};
use crate::record::memory::Memory;
use crate::shelf::keys::Key;

/// What a shared file says, once it has been screened.
#[derive(Debug, Clone)]
pub struct Offer {
    /// The memory that it stands for in this store.
    pub id: Id,
    /// Changes whenever what it says does.
    pub version: Id,
    pub content: Content,
    pub acceptance: Acceptance,
    records: Vec<Record>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Acceptance {
    New,
    /// Only other versions of it have been accepted.
    Changed,
    Accepted,
    /// The user forgot or purged it.
    Declined,
}

/// The body of a `forget` record that the file's return undoes.
#[derive(Serialize, Deserialize)]
pub(super) struct Withdrawal {
    pub withdrawn: bool,
}

pub(super) fn is_withdrawal(record: &Record) -> bool {
    record.body().is_some_and(|it: Withdrawal| it.withdrawn)
}

/// Oldest first.
pub(super) fn revisions(records: &[Record]) -> impl DoubleEndedIterator<Item = Content> {
    records.iter().filter(|record| record.kind == Type::Memory).filter_map(Record::body)
}

fn acceptance(records: &[Record], version: &Id) -> Acceptance {
    let Some(memory) = fold(records, Scope::Project) else {
        return if records.is_empty() { Acceptance::New } else { Acceptance::Declined };
    };
    let mut forgets = records.iter().filter(|record| memory.lineage.forgets.contains(&record.id));
    if !forgets.all(is_withdrawal) {
        Acceptance::Declined
    } else if revisions(records).any(|it| it.shared.as_ref() == Some(version)) {
        Acceptance::Accepted
    } else {
        Acceptance::Changed
    }
}

impl Offer {
    pub fn is_waiting(&self) -> bool {
        matches!(self.acceptance, Acceptance::New | Acceptance::Changed)
    }

    /// The memory as it is here, live or not.
    pub fn memory(&self) -> Option<Memory> {
        fold(&self.records, Scope::Project)
    }
}

impl Store {
    /// Screens what the file with this id says, and finds out what the user has made of it.
    pub fn offer(&self, file: &Id, content: Content) -> Result<Offer> {
        let content = Content { origin: Origin::Team, ..self.admit(content)? };
        content.check_paths()?;
        let undated = Content { time: Default::default(), ..content.clone() };
        let version = Id::derived(&[file.as_str(), &serde_json::to_string(&undated).unwrap_or_default()]);
        let records_of = |scope, id: &Id| self.records(scope, &Subject::Memory(id.clone()));
        let mut id = file.clone();
        let mut records = records_of(Scope::Project, file)?;
        let is_private = revisions(&records).next().is_some() && revisions(&records).all(|it| it.shared.is_none());
        if is_private || !records_of(Scope::User, file)?.is_empty() {
            id = Id::derived(&["team", file.as_str()]);
            records = records_of(Scope::Project, &id)?;
        }
        Ok(Offer { id, acceptance: acceptance(&records, &version), version, content, records })
    }

    /// Makes the project's shared memories those of `offers`, which are all that the checkout holds. One that is
    /// waiting is taken only if `accepts` it.
    pub fn follow(&self, offers: &[&Offer], accepts: impl Fn(&Offer) -> bool) -> Result<()> {
        let mut records = Vec::new();
        for offer in
            offers.iter().filter(|it| it.acceptance == Acceptance::Accepted || (it.is_waiting() && accepts(it)))
        {
            records.extend(self.adoption(offer));
        }
        let mut gone = self.project.read(|snapshot| snapshot.newest(&Key::Origin(Origin::Team), usize::MAX))?;
        gone.retain(|memory| memory.shared.is_some() && offers.iter().all(|offer| offer.id != memory.id));
        let withdrawal = |it: &Memory| self.project.header(Type::Forget, Some(&it.id));
        records.extend(gone.iter().map(|memory| withdrawal(memory).with(&Withdrawal { withdrawn: true })));
        self.project.write(&records)?;
        offers.iter().filter(|it| it.is_waiting() && accepts(it)).try_for_each(|offer| self.set_against_own(&offer.id))
    }

    /// Names, in a memory that was just accepted, the user's own that it contradicts, so that `review` asks.
    fn set_against_own(&self, id: &Id) -> Result<()> {
        let Some(mut memory) = self.find(id)? else { return Ok(()) };
        let mut rivals = self.find_rivals(&memory)?;
        rivals.retain(|rival| rival.origin != Origin::Team && rival.id != *id);
        if rivals.is_empty() {
            return Ok(());
        }
        let contradicts = rivals.into_iter().map(|rival| rival.id).collect();
        let content = Content { contradicts, ..memory.content.clone() };
        self.project.write(&[self.revise(&mut memory, content)])
    }

    /// Stops a file from waiting, and takes nothing from it. A new one is stored as forgotten, so that it can be
    /// restored. A changed one keeps the wording that was accepted.
    pub fn decline(&self, offer: &Offer) -> Result<()> {
        if let Some(mut known) = offer.memory().filter(|known| known.is_live() && offer.is_waiting()) {
            let content = Content { shared: Some(offer.version.clone()), ..known.content.clone() };
            return self.project.write(&[self.revise(&mut known, content)]);
        }
        let mut records = self.adoption(offer);
        records.push(self.project.header(Type::Forget, Some(&offer.id)).with(&Withdrawal { withdrawn: false }));
        self.project.write(&records)
    }

    /// Record ids are derived, so that two machines which accept one file write one revision.
    fn adoption(&self, offer: &Offer) -> Vec<Record> {
        let memory = offer.memory();
        let mut records = Vec::new();
        let is_this_version = |content: &Content| content.shared.as_ref() == Some(&offer.version);
        if !memory.as_deref().is_some_and(is_this_version) {
            // A version that returns, as when branches are switched, is as the user left it.
            let content = revisions(&offer.records).rfind(is_this_version).unwrap_or_else(|| {
                let mut content = Content { shared: Some(offer.version.clone()), ..offer.content.clone() };
                self.anchor(&mut content, Scope::Project);
                Content { branch: None, ..content }
            });
            let parents = memory.as_ref().map_or_else(Vec::new, |it| it.lineage.heads.clone());
            let depth = memory.as_ref().map_or(0, |it| it.lineage.depth.saturating_add(1));
            let parts: Vec<_> = [&offer.id, &offer.version].into_iter().chain(&parents).map(Id::as_str).collect();
            let header = Header::new(Type::Memory, Id::derived(&parts), Some(&offer.id), self.now());
            records.push(Header { parents, depth, ..header }.with(&content));
        }
        if let Some(withdrawn) = memory.filter(|memory| !memory.is_live()) {
            let header = self.project.header(Type::Restore, Some(&offer.id));
            records.push(Header { parents: withdrawn.lineage.forgets, ..header }.with(&()));
        }
        records
    }
}
