//! Erases memories' bytes from the home, as a plan says.
//!
//! Invariant: the marker is published before the log is touched. From then on the memory is gone for every reader,
//! and any packer that meets its records drops them, so an interrupted purge is finished by the next upkeep.

mod plan;
mod scratch;
mod wordings;

use std::collections::BTreeSet;

pub use self::plan::{Evidence, PurgePlan};
use super::Store;
use crate::record::error::{Error, Result, StorageError};
use crate::record::id::Id;
use crate::record::line::{Header, Record, Type};
use crate::record::memory::Memory;
use crate::shelf::Shelf;

impl Store {
    /// Plans and carries out a purge, for a caller with nobody to ask.
    pub fn purge(&self, memories: &[Memory]) -> Result<PurgePlan> {
        let plan = self.plan_purge(memories, None)?;
        self.carry_out(&plan)?;
        Ok(plan)
    }

    /// Changes the memories that `plan` lists, and no other.
    pub fn carry_out(&self, plan: &PurgePlan) -> Result<()> {
        plan.erased().try_for_each(|memory| self.shelf_of(memory).check_format())?;
        // Evidence and scratch are found by the words, which nobody knows once the log has lost them. So they are
        // cleaned now, in case this is interrupted, and scratch again at the end for what was written meanwhile.
        for shelf in self.shelves() {
            blank_evidence(shelf, &plan.evidence)?;
        }
        plan.scratch.blank(self.storage())?;
        let mut marked = Vec::new();
        let projects: BTreeSet<_> = plan.elsewhere.values().collect();
        let histories: Vec<_> = projects.into_iter().map(|project| self.history_in(project)).collect();
        for shelf in self.shelves_and_history().into_iter().chain(&histories) {
            let erased = plan.erased().filter(|memory| self.folder_holding(plan, memory) == shelf.folder);
            let markers: Vec<_> = erased.map(|memory| self.marker(&memory.id)).collect();
            shelf.write(&markers)?;
            if !markers.is_empty() {
                marked.push(shelf);
            }
        }
        marked.into_iter().try_for_each(Shelf::erase_purged).map_err(unfinished)?;
        plan.scratch.blank(self.storage())
    }

    fn folder_holding(&self, plan: &PurgePlan, memory: &Memory) -> String {
        match plan.elsewhere.get(&memory.id) {
            Some(project) => self.history_in(project).folder,
            None => self.shelf_of(memory).folder.clone(),
        }
    }

    fn marker(&self, id: &Id) -> Record {
        Header::new(Type::Purge, Id::derived(&["purge", id.as_str()]), Some(id), self.now()).with(&())
    }
}

fn blank_evidence(shelf: &Shelf, evidence: &[Evidence]) -> Result<()> {
    let own = evidence.iter().filter(|it| it.memory.scope == shelf.scope);
    let records: Vec<_> = own.flat_map(|it| &it.showings).filter_map(Record::without_evidence).collect();
    if records.is_empty() {
        return Ok(());
    }
    shelf.write(&records)?;
    shelf.mend()
}

/// The id is unknown from here on, so the user must be told how to finish.
fn unfinished(error: Error) -> Error {
    let Error::Storage(StorageError::Failed { path, cause }) = error else { return error };
    let mend = "the memory is gone, but its bytes may remain until `sayonce index` has run";
    StorageError::Failed { path, cause: format!("{cause}; {mend}") }.into()
}
