//! One line of the log.
//!
//! Invariant: a record is copied byte for byte, so fields and types that this release does not know survive it.

use std::cmp::Ordering;
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::id::Id;
pub use super::seal::Seal;
use super::seal::{self, NO_EVIDENCE};
use super::time::Time;
use super::usage::Showing;

/// The newest format that this release can write beside.
pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    /// A revision of a memory.
    Memory,
    Forget,
    /// Undoes the forgets that are its parents.
    Restore,
    Purge,
    /// A memory was put before an agent, and what came of it.
    Showing,
    /// The sum of one home's older showings of a memory.
    Tally,
    /// Something by which the project is known.
    Alias,
    /// The first line of a packed file; names the files that it absorbed.
    Pack,
    #[serde(other)]
    Unknown,
}

/// What a record is about. Records are indexed and folded by subject.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Memory(Id),
    /// How a memory has fared. It is kept apart, so that fetching a much-shown rule stays cheap.
    Usage(Id),
    /// Records that name no memory.
    Shelf,
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    v: u32,
    #[serde(rename = "type")]
    kind: Type,
    id: Id,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    memory: Option<Id>,
    at: Time,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parents: Vec<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
    #[serde(borrow, default, skip_serializing_if = "Option::is_none")]
    body: Option<&'a RawValue>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    pub format: u32,
    pub kind: Type,
    pub id: Id,
    pub memory: Option<Id>,
    /// When it was written. It orders history for people and decides nothing.
    pub at: Time,
    pub parents: Vec<Id>,
    /// How many revisions came before this one.
    pub depth: u32,
    line: String,
    body: Range<usize>,
}

/// The fields of a record that is about to be written.
pub struct Header {
    pub kind: Type,
    pub id: Id,
    pub memory: Option<Id>,
    pub at: Time,
    pub parents: Vec<Id>,
    pub depth: u32,
}

impl Header {
    pub fn new(kind: Type, id: Id, memory: Option<&Id>, at: Time) -> Self {
        Self { kind, id, memory: memory.cloned(), at, parents: Vec::new(), depth: 0 }
    }

    /// The record with this body. A body that is written as `null` is left out.
    pub fn with(self, body: &impl Serialize) -> Record {
        let Self { kind, id, memory, at, parents, depth } = self;
        let body = serde_json::value::to_raw_value(body).expect("bodies have only text keys");
        let body = Some(&*body).filter(|body| body.get() != "null");
        let depth = Some(depth).filter(|&depth| depth > 0);
        let envelope = Envelope { v: FORMAT, kind, id, memory, at, parents, depth, body };
        let line = seal::add(&serde_json::to_string(&envelope).expect("envelopes have only text keys"));
        let end = line.len() - 1;
        Record::assemble(end - body.map_or(0, |body| body.get().len())..end, envelope, line)
    }
}

impl Record {
    /// `None` for a damaged line.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = std::str::from_utf8(line).ok()?;
        let envelope: Envelope = serde_json::from_str(line).ok()?;
        let body = envelope.body.map_or(0..0, |body| {
            let start = body.get().as_ptr().addr() - line.as_ptr().addr();
            start..start + body.get().len()
        });
        Some(Self::assemble(body, envelope, line.to_owned()))
    }

    /// The format that a line claims, even if its shape is new to this release.
    pub fn format_of(line: &[u8]) -> Option<u32> {
        #[derive(Deserialize)]
        struct Versioned {
            v: u32,
        }
        serde_json::from_slice::<Versioned>(line).ok().map(|line| line.v)
    }

    fn assemble(body: Range<usize>, envelope: Envelope, line: String) -> Self {
        let Envelope { v: format, kind, id, memory, at, parents, depth, .. } = envelope;
        Self { format, kind, id, memory, at, parents, depth: depth.unwrap_or(0), line, body }
    }

    pub fn line(&self) -> &str {
        &self.line
    }

    pub fn seal(&self) -> Seal {
        seal::of(&self.line)
    }

    /// With a checksum of the line as it now is.
    pub fn sealed(&self) -> Self {
        self.respelled(&seal::add(&seal::remove(&self.line)))
    }

    /// Without a checksum, so that it gives way to any copy that has one.
    pub fn unsealed(&self) -> Self {
        self.respelled(&seal::remove(&self.line))
    }

    fn respelled(&self, line: &str) -> Self {
        Self::parse(line.as_bytes()).unwrap_or_else(|| self.clone())
    }

    /// The showing with its evidence blanked, which takes this one's place here and wherever it is synced.
    pub(crate) fn without_evidence(&self) -> Option<Self> {
        let evidence = serde_json::Value::from(self.body::<Showing>()?.evidence);
        Some(self.respelled(&self.line.replace(&format!(r#""evidence":{evidence}"#), NO_EVIDENCE)))
    }

    /// Orders two records with one id; the first is the one that counts.
    pub(crate) fn precedence(&self, other: &Self) -> Ordering {
        if self.line == other.line {
            return Ordering::Equal;
        }
        (self.seal(), &self.line).cmp(&(other.seal(), &other.line))
    }

    pub fn body<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(&self.line[self.body.clone()]).ok()
    }

    pub fn subject(&self) -> Subject {
        match (self.memory.clone(), self.kind) {
            (Some(id), Type::Showing | Type::Tally) => Subject::Usage(id),
            (Some(id), _) => Subject::Memory(id),
            (None, _) => Subject::Shelf,
        }
    }
}

/// Sorts records and drops repeats. Of two with one id, as two machines derive from one source, the same one stays
/// everywhere, and an altered one never does.
pub fn settle(records: &mut Vec<Record>) {
    records.sort_by(|a, b| a.id.cmp(&b.id).then_with(|| a.precedence(b)));
    records.dedup_by(|later, earlier| later.id == earlier.id);
    records.sort_by(|a, b| (a.at, a.depth, &a.id).cmp(&(b.at, b.depth, &b.id)));
}

pub fn encode<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for record in records {
        bytes.extend_from_slice(record.line.as_bytes());
        bytes.push(b'\n');
    }
    bytes
}

pub fn decode(bytes: &[u8]) -> Vec<Record> {
    bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).filter_map(Record::parse).collect()
}
