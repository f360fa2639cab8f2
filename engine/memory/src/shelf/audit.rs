//! Compares a log with its index, for `doctor`.

use super::keys::Key;
use super::snapshot::{Layout, PROMPT_TAIL_BYTES};
use super::{Pace, Shelf};
use crate::record::content::Content;
use crate::record::error::{Error, Result};
use crate::record::fold::{fold, is_purged};
use crate::record::id::Id;
use crate::record::line::{Seal, Subject, Type};
use crate::record::memory::Memory;

#[derive(Debug, Default)]
pub struct Audit {
    /// Live memories, by the log.
    pub live: usize,
    /// Memories on which the index and the log disagree.
    pub mismatched: usize,
    pub is_index_damaged: bool,
    /// The index covers so little that hooks see only part of the memory.
    pub is_index_behind: bool,
    /// Lines in the log that are no record.
    pub damaged_lines: usize,
    /// Memories with a revision that this release cannot read: a later one wrote it, or it was changed by hand.
    pub unreadable: Vec<Id>,
    /// Files of damaged lines that were set aside.
    pub set_aside: Vec<String>,
    /// Purged memories whose bytes are still in the log.
    pub unfinished_purges: usize,
    pub newer_format: Option<u32>,
    pub newer_file: Option<String>,
    /// Records whose lines do not match their checksums.
    pub altered: Vec<Id>,
}

impl Shelf {
    /// Reads everything and changes nothing.
    pub fn audit(&self) -> Result<Audit> {
        // A writer may come between the reading of the log and of the index, so a mismatch must show twice.
        let audit = self.audit_once()?;
        if audit.mismatched > 0 { self.audit_once() } else { Ok(audit) }
    }

    /// Builds the index afresh from the log, which sets damaged lines aside and finishes any purge.
    pub fn mend(&self) -> Result<()> {
        // A newer release's index is not this one's to discard.
        self.check_format()?;
        self.discard_index();
        self.erase_purged()
    }

    fn audit_once(&self) -> Result<Audit> {
        let layout = Layout::of(self, true)?;
        let log = self.read_log()?;
        let memories = log.subjects.iter().filter(|(subject, _)| matches!(subject, Subject::Memory(_)));
        let folded = memories.clone().filter_map(|(_, records)| fold(records, self.scope));
        let live: Vec<Memory> = folded.filter(Memory::is_live).collect();
        let has_text = |records: &[_]| records.iter().any(|it: &super::Record| it.kind != Type::Purge);
        let is_unreadable = |it: &&super::Record| it.kind == Type::Memory && it.body::<Content>().is_none();
        let unreadable = memories.clone().filter_map(|(_, all)| all.iter().find(is_unreadable)?.memory.clone());
        let altered = log.subjects.values().flatten().filter(|record| record.seal() == Seal::Broken);
        let mut set_aside = self.storage.list(&self.damaged_folder())?;
        set_aside.retain(|file| !file.name.ends_with(".tmp"));
        let mut audit = Audit {
            live: live.len(),
            is_index_damaged: layout.tiers.iter().any(|tier| tier.segment.verify().is_err()),
            is_index_behind: layout.tail_bytes() > PROMPT_TAIL_BYTES,
            damaged_lines: log.damaged.len(),
            unreadable: unreadable.collect(),
            set_aside: set_aside.iter().map(|file| format!("{}/{}", self.damaged_folder(), file.name)).collect(),
            unfinished_purges: memories.filter(|(_, records)| is_purged(records) && has_text(records)).count(),
            newer_format: log.newer_format,
            newer_file: log.newer_file.clone(),
            altered: altered.map(|record| record.id.clone()).collect(),
            mismatched: 0,
        };
        if !audit.is_index_damaged && !audit.is_index_behind {
            let as_hooks_see_it = Shelf::new(self.storage.clone(), self.folder.clone(), self.scope, Pace::Prompt);
            match as_hooks_see_it.snapshot().and_then(|snapshot| snapshot.newest(&Key::Live, usize::MAX)) {
                Ok(indexed) => audit.mismatched = mismatches(&live, &indexed),
                Err(Error::DamagedIndex) => audit.is_index_damaged = true,
                Err(error) => return Err(error),
            }
        }
        Ok(audit)
    }
}

/// `logged` is sorted by id.
fn mismatches(logged: &[Memory], indexed: &[Memory]) -> usize {
    let agrees = |memory: &&Memory| {
        logged.binary_search_by(|it| it.id.cmp(&memory.id)).is_ok_and(|at| logged[at].content == memory.content)
    };
    logged.len().max(indexed.len()) - indexed.iter().filter(agrees).count().min(logged.len())
}
