//! Packs the tail, with the smaller tiers, into one log file and one segment.
//!
//! Invariant: it may stop at any step, or run in many processes at once, and no record is lost.

use std::collections::BTreeSet;

use memchr::memmem::Finder;
use serde_json::json;

use super::batch::Batch;
use super::pack::Pack;
use super::snapshot::Layout;
use super::tiers::{self, Cover, Tier};
use super::{RollUp, Shelf};
use crate::record::error::{Error, Result, StorageError};
use crate::record::id::Id;
use crate::record::line::{self, Type};
use crate::record::time::HOUR;
use crate::storage::log::{self, ATTEMPTS};
use crate::storage::{Durability, Entry};

/// Every reader pays for the tail, so it is packed early.
const TAIL_FILES: usize = 8;
const TAIL_BYTES: u64 = 16 * 1024;
/// A tier is packed along when it is at most this many times the size of all above it.
const TIER_RATIO: u64 = 4;
/// The most that a writer packs on its own time: some tens of milliseconds.
const BOUNDED_BYTES: u64 = 256 * 1024;
/// Packing takes several times a log's size in memory, so tiers are not merged past this.
pub const MAX_PACK_BYTES: u64 = 96 * 1024 * 1024;
const BOUNDED_LEASE_MS: u32 = 5000;
const FULL_LEASE_MS: u32 = 120_000;
/// With this many tiers nobody is doing the larger merges, so a writer does.
const MAX_TIERS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// What a writer can do without being noticed, unless someone else is at it. Each of those who pack at once leaves
    /// a copy of the tail for the next to pack, so under load only one may.
    Bounded,
    /// Whatever is needed for the index to cover the log, and for purged bytes to be gone.
    Full,
}

pub fn is_due(tail_files: usize, tail_bytes: u64) -> bool {
    tail_files >= TAIL_FILES || tail_bytes >= TAIL_BYTES
}

/// How many tiers stay as they are when at most `budget` bytes may be packed.
fn tiers_to_keep(layout: &Layout, budget: u64) -> usize {
    let mut sizes: Vec<u64> = layout.tiers.iter().map(|tier| tier.cover.log_size).collect();
    let mut packed = if layout.tail_files.is_empty() { sizes.pop().unwrap_or(0) } else { layout.tail_bytes() };
    while let Some(size) = sizes.pop_if(|size| *size <= packed * TIER_RATIO && packed + *size <= budget) {
        packed += size;
    }
    sizes.len()
}

enum Round {
    Done,
    Again,
}

impl Shelf {
    /// Bounded upkeep if the tail has grown, for those who write at `Pace::Prompt` and have time now.
    pub fn upkeep_if_due(&self) -> Result<()> {
        let layout = Layout::of(self, true)?;
        if is_due(layout.tail_files.len(), layout.tail_bytes()) { self.upkeep(Effort::Bounded) } else { Ok(()) }
    }

    pub fn upkeep(&self, effort: Effort) -> Result<()> {
        if effort == Effort::Bounded && !self.lease().take(BOUNDED_LEASE_MS) {
            return Ok(());
        }
        self.refresh();
        let mut effort = effort;
        let mut outcome = Err(Error::Busy);
        for _ in 0..ATTEMPTS {
            match self.round(&mut effort) {
                Ok(Round::Again) | Err(Error::Storage(StorageError::NotFound(_))) => {}
                Err(Error::DamagedIndex) if self.trusts_index.get() => self.discard_index(),
                end => {
                    outcome = end.map(drop);
                    break;
                }
            }
        }
        self.lease().release();
        outcome?;
        if effort == Effort::Full {
            self.prune_vectors()?;
        }
        Ok(())
    }

    fn round(&self, effort: &mut Effort) -> Result<Round> {
        let layout = Layout::of(self, self.trusts_index.get())?;
        let is_patient = self.pace == super::Pace::Patient;
        let is_overdue = layout.tiers.len() >= MAX_TIERS || layout.tail_bytes() > BOUNDED_BYTES;
        let is_bounded = *effort == Effort::Bounded && !(is_patient && is_overdue);
        let mut keep = tiers_to_keep(&layout, if is_bounded { BOUNDED_BYTES } else { MAX_PACK_BYTES });
        let is_too_much = is_bounded && layout.tail_bytes() > BOUNDED_BYTES;
        self.is_behind.set(is_too_much || keep > tiers_to_keep(&layout, MAX_PACK_BYTES));
        if is_too_much {
            return Ok(Round::Done);
        }
        if layout.tail_files.is_empty() && keep + 1 >= layout.tiers.len() {
            self.sweep(*effort)?;
            return Ok(Round::Done);
        }
        if !is_bounded {
            self.lease().extend(FULL_LEASE_MS);
        }
        loop {
            let (kept, merged) = layout.tiers.split_at(keep);
            let merged = merged.iter().map(|tier| &tier.cover.log);
            let absorbed: Vec<_> = merged.chain(layout.tail_files.iter().map(|file| &file.name)).collect();
            let mut batch = self.read_for_packing(&absorbed)?;
            let damaged = std::mem::take(&mut batch.damaged);
            let mut pack = Pack::of(batch, kept, &RollUp::new(self))?;
            if let Some(level) = pack.tainted_level {
                if is_bounded && !is_patient {
                    self.is_behind.set(true);
                    return Ok(Round::Done);
                }
                keep = level;
                continue;
            }
            pack.differs |= !damaged.is_empty();
            self.set_aside(&damaged)?;
            let held = std::mem::take(&mut pack.held);
            let published = self.publish_pack(pack, kept, &absorbed, &layout.tail_files)?;
            if self.was_purged_meanwhile(&layout, &published, &held)? {
                *effort = Effort::Full;
                return Ok(Round::Again);
            }
            self.sweep(*effort)?;
            return Ok(Round::Done);
        }
    }

    fn read_for_packing(&self, files: &[&String]) -> Result<Batch> {
        let mut batch = Batch::default();
        for name in files {
            batch.read(self.storage(), &format!("{}/{name}", self.log_folder()), |_| true)?;
        }
        if let Some(format) = batch.newer_format {
            return Err(Error::NewerFormat(format));
        }
        Ok(batch)
    }

    pub(super) fn set_aside(&self, damaged: &[Vec<u8>]) -> Result<()> {
        if !damaged.is_empty() {
            let bytes: Vec<u8> = damaged.iter().flat_map(|line| line.iter().chain(b"\n")).copied().collect();
            let path = format!("{}/{}.txt", self.damaged_folder(), Id::derived(&[&String::from_utf8_lossy(&bytes)]));
            self.storage.publish(&path, &bytes, Durability::Durable)?;
            // A purge may have cleaned this folder already, so the markers are read after publishing.
            let purged = self.purged_in(|_| true)?;
            let ids: Vec<_> = purged.iter().map(|id| Finder::new(id.as_str())).collect();
            log::blank_out(self.storage(), &self.damaged_folder(), &ids)?;
        }
        Ok(())
    }

    /// Returns the name of the log file that now holds the records.
    fn publish_pack(&self, pack: Pack, kept: &[Tier], absorbed: &[&String], tail: &[Entry]) -> Result<String> {
        let (log, log_size, bytes) = match tail {
            [only] if absorbed.len() == 1 && !pack.differs => {
                drop(pack.log);
                (only.name.clone(), only.size, None)
            }
            _ => {
                let first_line = line::encode([&self.header(Type::Pack, None).with(&json!({ "absorbed": absorbed }))]);
                let mut bytes = pack.log;
                bytes.splice(..0, first_line);
                (log::new_name(self.storage()), bytes.len() as u64, Some(bytes))
            }
        };
        let cover = Cover { log, log_size, parent: kept.last().map(|tier| tier.name.clone()), hides: pack.hides };
        let segment = sayonce_search::build(pack.documents, &serde_json::to_vec(&cover).unwrap_or_default());
        // Another packer may have been quicker, and a second copy of its work would only have to be packed again.
        absorbed.iter().try_for_each(|name| self.storage.open(&format!("{}/{name}", self.log_folder())).map(drop))?;
        // The segment goes first, so that no reader meets a large log file without one.
        let path = format!("{}/{}", self.index_folder(), tiers::new_name(self.storage()));
        self.storage.publish(&path, &segment, Durability::Disposable)?;
        if let Some(bytes) = bytes {
            let published =
                self.storage.publish(&format!("{}/{}", self.log_folder(), cover.log), &bytes, Durability::Durable);
            published.inspect_err(|_| drop(self.storage.remove(&path)))?;
            log::remove(self.storage(), &self.log_folder(), absorbed)?;
        }
        Ok(cover.log)
    }

    /// Whether a purge marker has appeared since `before` for a memory that the files just published hold.
    fn was_purged_meanwhile(&self, before: &Layout, published: &str, held: &BTreeSet<Id>) -> Result<bool> {
        let tiers = before.tiers.iter().map(|tier| tier.cover.log.as_str());
        let tail = before.tail_files.iter().map(|file| file.name.as_str());
        let known: BTreeSet<_> = tiers.chain(tail).chain([published]).collect();
        Ok(self.purged_in(|name| !known.contains(name))?.iter().any(|id| held.contains(id)))
    }

    /// The memories that some of the log's files have a purge marker for.
    fn purged_in(&self, wants_file: impl Fn(&str) -> bool) -> Result<Vec<Id>> {
        let marker = Finder::new(r#""purge""#);
        let records = self.read_log_where(wants_file, |line| marker.find(line).is_some())?.subjects.into_values();
        Ok(records.flatten().filter(|record| record.kind == Type::Purge).filter_map(|record| record.memory).collect())
    }

    /// Removes segments outside the chain, with the files derived from them, and what crashed writers left.
    fn sweep(&self, effort: Effort) -> Result<()> {
        // Listed before the chain is chosen, so that a segment published in between is left alone.
        let entries = self.storage.list(&self.index_folder())?;
        let chain = Layout::of(self, true)?.tiers;
        let is_unwanted = |name: &str| {
            let segment = name.split_inclusive(".idx").next().unwrap_or(name);
            tiers::is_segment(segment) && !name.ends_with(".tmp") && !chain.iter().any(|tier| tier.name == segment)
        };
        for entry in entries.iter().filter(|entry| is_unwanted(&entry.name)) {
            let removed = self.storage.remove(&format!("{}/{}", self.index_folder(), entry.name));
            // Windows may refuse while a reader has it open. A writer leaves it to the next sweep; a purge must know.
            if effort == Effort::Full {
                removed?;
            }
        }
        self.remove_temporary_files(self.storage.now() - HOUR)
    }

    /// Once a purge marker is written: takes its memory's bytes out of every file, for good.
    pub(crate) fn erase_purged(&self) -> Result<()> {
        self.remove_temporary_files(i64::MAX)?;
        self.upkeep(Effort::Full)?;
        log::flush(self.storage(), &self.log_folder())?;
        log::flush(self.storage(), &self.index_folder())
    }

    /// Removes temporary files last written before `time`. A writer that loses one starts again.
    fn remove_temporary_files(&self, time: i64) -> Result<()> {
        for folder in [self.log_folder(), self.index_folder(), self.damaged_folder()] {
            for entry in self.storage.list(&folder)? {
                if entry.name.ends_with(".tmp") && entry.modified < time {
                    self.storage.remove(&format!("{folder}/{}", entry.name))?;
                }
            }
        }
        Ok(())
    }
}
