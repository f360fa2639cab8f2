//! A shelf is the memory of one scope: one folder with a log and its index.

pub mod audit;
mod batch;
mod cursor;
mod expiry;
pub mod keys;
mod pack;
mod roll_up;
mod snapshot;
mod tiers;
mod upkeep;
pub mod vectors;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use self::batch::Batch;
pub use self::cursor::Cursor;
pub use self::roll_up::RollUp;
pub use self::snapshot::Snapshot;
use self::snapshot::{Layout, PROMPT_TAIL_BYTES};
pub use self::upkeep::Effort;
pub(crate) use self::upkeep::MAX_PACK_BYTES;
use crate::record::content::Scope;
use crate::record::error::{Error, Result, StorageError};
use crate::record::fold;
use crate::record::id::Id;
use crate::record::line::{self, Header, Record, Subject, Type};
use crate::record::time::Time;
use crate::storage::Storage;
use crate::storage::lease::Lease;
use crate::storage::log::{self, ATTEMPTS};

/// A reader leaves a tail of this size to whoever holds the lease. A larger one it packs, since the holder may be dead.
const WAITING_TAIL_BYTES: u64 = 4 * 1024 * 1024;

/// How long a reader may take when the index is behind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A hook: it does no upkeep, and answers from what it can read at once.
    Prompt,
    /// Everything else: the answer is complete, even if the index must be built first.
    Patient,
}

pub struct Shelf {
    storage: Rc<dyn Storage>,
    pub folder: String,
    pub scope: Scope,
    pace: Pace,
    snapshot: RefCell<Option<Rc<Snapshot>>>,
    /// Cleared, until the next `refresh`, when the index is damaged and cannot be removed.
    trusts_index: Cell<bool>,
    is_behind: Cell<bool>,
}

impl Shelf {
    pub fn new(storage: Rc<dyn Storage>, folder: String, scope: Scope, pace: Pace) -> Self {
        let trusts_index = Cell::new(true);
        let is_behind = Cell::new(false);
        Self { storage, folder, scope, pace, snapshot: RefCell::default(), trusts_index, is_behind }
    }

    /// The same files with a view of their own, so that writing through it leaves this one's view as it is.
    pub(crate) fn reopened(&self) -> Self {
        Self::new(self.storage.clone(), self.folder.clone(), self.scope, self.pace)
    }

    pub fn storage(&self) -> &dyn Storage {
        &*self.storage
    }

    pub(crate) fn shared_storage(&self) -> Rc<dyn Storage> {
        self.storage.clone()
    }

    pub fn log_folder(&self) -> String {
        format!("{}/log", self.folder)
    }

    pub fn index_folder(&self) -> String {
        format!("{}/index", self.folder)
    }

    /// Where damaged lines are set aside.
    pub fn damaged_folder(&self) -> String {
        format!("{}/damaged", self.folder)
    }

    /// Held by whoever is doing upkeep.
    pub fn lease(&self) -> Lease<'_> {
        Lease::new(self.storage(), format!("{}/lease", self.index_folder()))
    }

    /// Whether there is more upkeep to do than a writer takes on.
    pub fn is_behind(&self) -> bool {
        self.is_behind.get()
    }

    /// Makes the next read see what other processes have written since the last.
    pub fn refresh(&self) {
        self.snapshot.take();
        self.trusts_index.set(true);
    }

    /// The view that reads share until the next write or `refresh`.
    pub fn snapshot(&self) -> Result<Rc<Snapshot>> {
        if let Some(snapshot) = &*self.snapshot.borrow() {
            return Ok(snapshot.clone());
        }
        let mut may_index = self.pace == Pace::Patient && self.trusts_index.get();
        for _ in 0..ATTEMPTS {
            let layout = Layout::of(self, self.trusts_index.get())?;
            let is_far_behind = layout.tail_bytes() > PROMPT_TAIL_BYTES;
            if is_far_behind && std::mem::take(&mut may_index) {
                // If this fails, as in a read-only home, the tail is read in full instead.
                self.upkeep(if layout.tail_bytes() > WAITING_TAIL_BYTES { Effort::Full } else { Effort::Bounded }).ok();
                continue;
            }
            self.is_behind.set(self.is_behind.get() || is_far_behind);
            if let Some(snapshot) = Snapshot::read(self, layout)? {
                return Ok(self.snapshot.borrow_mut().insert(Rc::new(snapshot)).clone());
            }
        }
        Err(Error::Busy)
    }

    /// Runs `reading`, and runs it again from the log if the index turns out to be damaged.
    pub fn read<T>(&self, reading: impl Fn(&Snapshot) -> Result<T>) -> Result<T> {
        match self.snapshot().and_then(|snapshot| reading(&snapshot)) {
            Err(Error::DamagedIndex) => {
                self.discard_index();
                reading(&*self.snapshot()?)
            }
            outcome => outcome,
        }
    }

    pub fn discard_index(&self) {
        self.refresh();
        let is_gone = self.remove_from_index(tiers::is_segment).is_ok();
        self.trusts_index.set(is_gone);
    }

    fn remove_from_index(&self, is_unwanted: impl Fn(&str) -> bool) -> Result<()> {
        let folder = self.index_folder();
        for entry in self.storage.list(&folder)?.iter().filter(|entry| is_unwanted(&entry.name)) {
            self.storage.remove(&format!("{folder}/{}", entry.name))?;
        }
        Ok(())
    }

    /// The header of a new record, with a random id and the present time.
    pub fn header(&self, kind: Type, memory: Option<&Id>) -> Header {
        Header::new(kind, Id::random(self.storage()), memory, Time(self.storage.now()))
    }

    /// Fails if a later release has written here.
    pub(crate) fn check_format(&self) -> Result<()> {
        self.read(|snapshot| snapshot.newer_format.map_or(Ok(()), |format| Err(Error::NewerFormat(format))))
    }

    /// Adds records, all or none. Once this returns they are durable, and every later read finds them.
    pub fn write(&self, records: &[Record]) -> Result<()> {
        if records.is_empty() {
            return Ok(());
        }
        self.check_format()?;
        let (files, bytes) = self.read(|snapshot| {
            let tail = &snapshot.tail_files;
            Ok((tail.len(), tail.iter().map(|file| file.size).sum::<u64>()))
        })?;
        let encoded = line::encode(records);
        log::publish(self.storage(), &self.log_folder(), &encoded)?;
        self.refresh();
        // The write stands whether or not upkeep works; `doctor` reports what is left to do.
        if self.revises_purged(records) {
            self.upkeep(Effort::Full).ok();
        } else if self.pace == Pace::Patient && upkeep::is_due(files + 1, bytes + encoded.len() as u64) {
            self.upkeep(Effort::Bounded).ok();
        }
        Ok(())
    }

    /// Writes the records that a request needs. If it needs none, what makes it needless may come from a process that
    /// has not flushed it yet, so that is done here: the request is acknowledged either way.
    pub(crate) fn commit(&self, records: &[Record]) -> Result<()> {
        if records.is_empty() { log::flush(self.storage(), &self.log_folder()) } else { self.write(records) }
    }

    /// Whether a purge came between the reading of a memory and this revision of it, which brings its words back.
    fn revises_purged(&self, records: &[Record]) -> bool {
        let mut revisions = records.iter().filter(|record| record.kind == Type::Memory && !record.parents.is_empty());
        revisions.any(|it| self.read(|snapshot| snapshot.records(&it.subject())).is_ok_and(|all| fold::is_purged(&all)))
    }

    /// Reads the whole log, without the index.
    fn read_log(&self) -> Result<Batch> {
        self.read_log_where(|_| true, |_| true)
    }

    fn read_log_where(&self, wants_file: impl Fn(&str) -> bool, wants_line: impl Fn(&[u8]) -> bool) -> Result<Batch> {
        'attempt: for _ in 0..ATTEMPTS {
            let mut batch = Batch::default();
            for file in log::list(self.storage(), &self.log_folder())?.iter().filter(|file| wants_file(&file.name)) {
                match batch.read(self.storage(), &format!("{}/{}", self.log_folder(), file.name), &wants_line) {
                    Err(StorageError::NotFound(_)) => continue 'attempt,
                    other => other?,
                }
            }
            batch.subjects.values_mut().for_each(line::settle);
            return Ok(batch);
        }
        Err(Error::Busy)
    }

    /// The records that this release can read, from the log itself.
    pub(crate) fn by_subject(&self) -> Result<BTreeMap<Subject, Vec<Record>>> {
        Ok(self.read_log()?.subjects)
    }

    /// The first file that holds a line of a later release. While there is one, nothing is written here.
    pub fn newer_file(&self) -> Result<Option<String>> {
        if self.read(|snapshot| Ok(snapshot.newer_format))?.is_none() {
            return Ok(None);
        }
        Ok(self.read_log()?.newer_file)
    }

    /// Every record, once, read from the log itself. Of a purged memory there is only the marker.
    pub fn all_records(&self) -> Result<Vec<Record>> {
        let batch = self.read_log()?;
        if let Some(format) = batch.newer_format {
            return Err(Error::NewerFormat(format));
        }
        let is_purged =
            |id: &Id| batch.subjects.get(&Subject::Memory(id.clone())).is_some_and(|all| fold::is_purged(all));
        let survives = |record: &&Record| record.kind == Type::Purge || !record.memory.as_ref().is_some_and(is_purged);
        Ok(batch.subjects.values().flatten().filter(survives).cloned().collect())
    }

    /// Adds those of `records` that are new here, and returns how many. Purge markers among them take effect.
    pub fn absorb(&self, mut records: Vec<Record>) -> Result<usize> {
        let known = self.read_log()?.subjects;
        line::settle(&mut records);
        let spent: BTreeMap<_, _> = known.iter().map(|(subject, all)| (subject, pack::spent_among(all))).collect();
        records.retain(|record| {
            let of_memory = record.memory.clone().and_then(|id| known.get(&Subject::Memory(id)));
            let siblings = known.get(&record.subject()).map_or(&[][..], Vec::as_slice);
            let is_known = siblings.iter().any(|it| it.id == record.id && it.precedence(record).is_le());
            let is_spent = spent.get(&record.subject()).is_some_and(|is_spent| is_spent(record));
            !is_known && !is_spent && !of_memory.is_some_and(|all| fold::is_purged(all))
        });
        self.write(&records)?;
        // A purge may have run since `known` was read.
        if !records.is_empty() {
            self.upkeep(Effort::Full)?;
        }
        Ok(records.len())
    }
}
