//! One consistent view of a log: its index, and the tail of files that the index does not cover yet.
//!
//! Invariant: it answers the same however the records are split between tiers and tail.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use memchr::memmem::Finder;
use sayonce_search::{Document, Segment};

use super::batch::Batch;
use super::keys::{self, Key};
use super::tiers::{self, Position, Tier};
use super::{Cursor, Pace, Shelf};
use crate::record::content::Scope;
use crate::record::error::{Error, Result, StorageError};
use crate::record::fold::fold;
use crate::record::id::Id;
use crate::record::line::{self, Record, Subject};
use crate::record::memory::Memory;
use crate::record::usage;
use crate::storage::{Entry, log};

/// How much of the tail a hook reads in full.
pub const PROMPT_TAIL_BYTES: u64 = 256 * 1024;
/// Past that it skims for lines with these marks, so that rules still hold, nothing retired returns, and the first
/// line of a pack tells its format.
const SKIMMED_FOR: [&str; 6] = [
    r#""type":"pack""#,
    r#""kind":"rule""#,
    r#""kind":"preference""#,
    r#""type":"forget""#,
    r#""type":"purge""#,
    r#""parents":"#,
];

pub struct Snapshot {
    pub scope: Scope,
    pub tiers: Vec<Tier>,
    pub tail_files: Vec<Entry>,
    pub newer_format: Option<u32>,
    /// Every record of each memory that the tail touches; for other subjects, the tail's own.
    tail: BTreeMap<Subject, Vec<Record>>,
    /// By tier, sorted.
    hidden: Vec<Vec<u32>>,
    tail_documents: OnceCell<Vec<Document>>,
    plain_tail_documents: OnceCell<Vec<Document>>,
    tail_segment: OnceCell<Segment>,
}

/// The files of a log, split by whether the index covers them.
pub struct Layout {
    pub tiers: Vec<Tier>,
    pub tail_files: Vec<Entry>,
}

impl Layout {
    pub fn of(shelf: &Shelf, use_index: bool) -> Result<Self> {
        let mut files = log::list(shelf.storage(), &shelf.log_folder())?;
        let use_index = use_index && !files.is_empty();
        let tiers = if use_index { tiers::best_chain(shelf.storage(), &shelf.index_folder(), &files) } else { vec![] };
        files.retain(|file| !tiers.iter().any(|tier| tier.cover.log == file.name));
        Ok(Self { tiers, tail_files: files })
    }

    pub fn tail_bytes(&self) -> u64 {
        self.tail_files.iter().map(|file| file.size).sum()
    }
}

impl Snapshot {
    /// `None` if a file was packed away meanwhile.
    pub fn read(shelf: &Shelf, layout: Layout) -> Result<Option<Self>> {
        let Layout { tiers, tail_files } = layout;
        let mut batch = Batch::default();
        let mut bytes_read = 0;
        for file in tail_files.iter().rev() {
            let path = format!("{}/{}", shelf.log_folder(), file.name);
            let outcome = if shelf.pace == Pace::Patient || bytes_read + file.size <= PROMPT_TAIL_BYTES {
                bytes_read += file.size;
                batch.read(shelf.storage(), &path, |_| true)
            } else {
                let marks = SKIMMED_FOR.map(Finder::new);
                batch.read(shelf.storage(), &path, |line| marks.iter().any(|mark| mark.find(line).is_some()))
            };
            match outcome {
                Err(StorageError::NotFound(_)) => return Ok(None),
                other => other?,
            }
        }
        let mut hides: Vec<Position> = tiers.iter().flat_map(|tier| tier.cover.hides.iter().copied()).collect();
        for (subject, records) in &mut batch.subjects {
            if matches!(subject, Subject::Memory(_)) {
                for (position, indexed) in tiers::find(&tiers, subject, false)? {
                    hides.push(position);
                    records.extend(indexed);
                }
                line::settle(records);
            }
        }
        hides.sort_unstable();
        hides.dedup();
        let mut hidden = vec![Vec::new(); tiers.len()];
        for (level, doc) in hides {
            hidden.get_mut(level).ok_or(Error::DamagedIndex)?.push(doc);
        }
        Ok(Some(Self {
            scope: shelf.scope,
            tiers,
            tail_files,
            newer_format: batch.newer_format,
            tail: batch.subjects,
            hidden,
            tail_documents: OnceCell::new(),
            plain_tail_documents: OnceCell::new(),
            tail_segment: OnceCell::new(),
        }))
    }

    /// Every record of `subject`, oldest first.
    pub fn records(&self, subject: &Subject) -> Result<Vec<Record>> {
        let is_memory = matches!(subject, Subject::Memory(_));
        let mut records = self.tail.get(subject).cloned().unwrap_or_default();
        if !is_memory || records.is_empty() {
            records.extend(tiers::find(&self.tiers, subject, !is_memory)?.into_iter().flat_map(|(_, found)| found));
            line::settle(&mut records);
        }
        Ok(records)
    }

    /// The ids that begin with `prefix`, those of purged memories among them.
    pub fn ids_starting_with(&self, prefix: &str) -> Result<Vec<Id>> {
        let mut ids = Vec::new();
        for subject in self.tail.keys() {
            if let Subject::Memory(id) = subject
                && id.as_str().starts_with(prefix)
            {
                ids.push(id.clone());
            }
        }
        for tier in &self.tiers {
            tier.segment.for_each_id(|_, name| {
                if let Some(id) = keys::memory_id_in(name)
                    && id.starts_with(prefix.as_bytes())
                {
                    ids.extend(Id::try_from(String::from_utf8_lossy(id).into_owned()));
                }
            })?;
        }
        Ok(ids)
    }

    fn documents_of_tail(&self, document: fn(&Subject, &[Record]) -> Document) -> Vec<Document> {
        let memories = self.tail.iter().filter(|(subject, _)| matches!(subject, Subject::Memory(_)));
        memories.map(|(subject, records)| document(subject, records)).collect()
    }

    fn tail_matches(&self, key: &Key) -> impl Iterator<Item = &Document> + use<'_> {
        let documents = if key.is_derived() || self.tail_documents.get().is_some() {
            self.tail_documents.get_or_init(|| self.documents_of_tail(keys::document))
        } else {
            self.plain_tail_documents.get_or_init(|| self.documents_of_tail(keys::plain_document))
        };
        let key = key.text();
        documents.iter().filter(move |document| document.keys.contains(&key))
    }

    fn visible(&self, level: usize, key: &Key) -> Result<Vec<u32>> {
        let mut docs = self.tiers[level].segment.lookup(&key.text())?;
        docs.retain(|doc| self.hidden[level].binary_search(doc).is_err());
        Ok(docs)
    }

    pub fn count(&self, key: &Key) -> Result<usize> {
        let indexed = (0..self.tiers.len()).map(|level| Ok(self.visible(level, key)?.len()));
        Ok(indexed.sum::<Result<usize>>()? + self.tail_matches(key).count())
    }

    /// Memories with `key`, in no order. The newest `limit` of them are among these.
    pub fn newest(&self, key: &Key, limit: usize) -> Result<Vec<Memory>> {
        let mut memories: Vec<_> = self.tail_matches(key).filter_map(|doc| self.memory_in(&doc.payload)).collect();
        for (level, tier) in self.tiers.iter().enumerate() {
            let docs = self.visible(level, key)?;
            // In chunks, so that raw records and memories are not all held at once.
            for chunk in docs[docs.len().saturating_sub(limit)..].chunks(4096) {
                memories.extend(tier.segment.payloads(chunk)?.iter().filter_map(|payload| self.memory_in(payload)));
            }
        }
        Ok(memories)
    }

    /// The memories whose recent showings hold a violation.
    pub fn violated(&self) -> Result<Vec<Id>> {
        let in_tail = self.tail.values().flatten().filter(|record| usage::shows_violation(record));
        let mut ids: Vec<Id> = in_tail.filter_map(|record| record.memory.clone()).collect();
        for tier in &self.tiers {
            for payload in tier.segment.payloads(&tier.segment.lookup(&Key::Violated.text())?)? {
                let first_line = payload.split(|&byte| byte == b'\n').next().unwrap_or_default();
                ids.extend(Record::parse(first_line).and_then(|record| record.memory));
            }
        }
        Ok(ids)
    }

    /// Like `newest`, among the memories that come before `end`.
    pub fn newest_before(&self, key: &Key, end: &Cursor, limit: usize) -> Result<Vec<Memory>> {
        let mut memories: Vec<_> = self.tail_matches(key).filter_map(|doc| self.memory_in(&doc.payload)).collect();
        memories.retain(|memory| Cursor::at(memory) < *end);
        for (level, tier) in self.tiers.iter().enumerate() {
            let docs = self.visible(level, key)?;
            let mut is_damaged = false;
            let before = docs.partition_point(|&doc| {
                let memory = tier.segment.payload(doc).ok().and_then(|payload| self.memory_in(&payload));
                is_damaged |= memory.is_none();
                memory.is_some_and(|memory| Cursor::at(&memory) < *end)
            });
            if is_damaged {
                return Err(Error::DamagedIndex);
            }
            let payloads = tier.segment.payloads(&docs[before.saturating_sub(limit)..before])?;
            memories.extend(payloads.iter().filter_map(|payload| self.memory_in(payload)));
        }
        Ok(memories)
    }

    pub fn memory_in(&self, payload: &[u8]) -> Option<Memory> {
        fold(&line::decode(payload), self.scope)
    }

    /// Each searchable segment with its hidden documents. Tiers come first, in order, and then the tail.
    pub fn segments(&self) -> Result<Vec<(&Segment, &[u32])>> {
        let mut segments: Vec<_> =
            self.tiers.iter().zip(&self.hidden).map(|(tier, hidden)| (&tier.segment, hidden.as_slice())).collect();
        if self.tail_segment.get().is_none() && self.tail.keys().any(|subject| matches!(subject, Subject::Memory(_))) {
            let segment =
                Segment::open(Box::new(sayonce_search::build(self.documents_of_tail(keys::plain_document), &[])))?;
            self.tail_segment.get_or_init(|| segment);
        }
        segments.extend(self.tail_segment.get().map(|segment| (segment, [].as_slice())));
        Ok(segments)
    }
}
