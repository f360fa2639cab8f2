//! The index of one log: a chain of immutable segments, each covering one log file.
//!
//! Invariant: a memory's topmost document holds all its records from the covered files, and hides its lower ones.

use std::collections::BTreeMap;

use sayonce_search::{Segment, Source};
use serde::{Deserialize, Serialize};

use super::keys::{self, Key};
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::line::{self, Record, Subject};
use crate::storage::{Entry, File, Storage};

const EXTENSION: &str = ".idx";

/// What a segment says about its place in the chain.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Cover {
    pub log: String,
    pub log_size: u64,
    pub parent: Option<String>,
    /// Documents of lower tiers that this one supersedes.
    pub hides: Vec<Position>,
}

/// A tier, counted from the bottom, and a document in it.
pub type Position = (usize, u32);

pub struct Tier {
    pub name: String,
    pub segment: Segment,
    pub cover: Cover,
}

struct FileSource(Box<dyn File>);

impl Source for FileSource {
    fn len(&self) -> u64 {
        self.0.size()
    }

    fn read(&self, offset: u64, len: usize) -> Option<Vec<u8>> {
        self.0.read(offset, len).ok()
    }
}

/// The log's format is in it, so that no segment hides a newer release's records from this one.
fn suffix() -> String {
    format!(".v{}{}k{}{EXTENSION}", line::FORMAT, sayonce_search::FORMAT, keys::VERSION)
}

pub fn new_name(storage: &dyn Storage) -> String {
    format!("{}{}", Id::random(storage), suffix())
}

pub fn is_segment(name: &str) -> bool {
    name.ends_with(EXTENSION)
}

fn open(storage: &dyn Storage, folder: &str, name: &str) -> Option<Tier> {
    let file = storage.open(&format!("{folder}/{name}")).ok()?;
    let segment = Segment::open(Box::new(FileSource(file))).ok()?;
    let cover = serde_json::from_slice(segment.meta()).ok()?;
    Some(Tier { name: name.to_owned(), segment, cover })
}

/// The chain that covers most of `log`, bottom first. Damaged, unfamiliar and outdated segments are passed over.
pub fn best_chain(storage: &dyn Storage, folder: &str, log: &[Entry]) -> Vec<Tier> {
    let suffix = suffix();
    let entries = storage.list(folder).unwrap_or_default();
    let mut usable: BTreeMap<String, Tier> = (entries.iter())
        .filter(|entry| entry.name.ends_with(&suffix))
        .filter_map(|entry| open(storage, folder, &entry.name))
        .filter(|tier| log.iter().any(|file| file.name == tier.cover.log && file.size == tier.cover.log_size))
        .map(|tier| (tier.name.clone(), tier))
        .collect();
    let chain_under = |top: &String| {
        let mut names = Vec::new();
        let mut bytes = 0;
        let mut next = Some(top);
        while let Some(name) = next {
            // A chain with more links than there are tiers runs in a circle.
            if names.len() >= usable.len() {
                return None;
            }
            let tier = usable.get(name)?;
            names.push(name.clone());
            bytes += tier.cover.log_size;
            next = tier.cover.parent.as_ref();
        }
        Some((bytes, names))
    };
    let (_, names) = usable.keys().filter_map(chain_under).max().unwrap_or_default();
    names.iter().rev().filter_map(|name| usable.remove(name)).collect()
}

/// The documents of `subject`, topmost first, with their records. A memory needs only its topmost one.
pub fn find(tiers: &[Tier], subject: &Subject, all: bool) -> Result<Vec<(Position, Vec<Record>)>> {
    let key = Key::Subject(subject).text();
    let mut found = Vec::new();
    for (level, tier) in tiers.iter().enumerate().rev() {
        for doc in tier.segment.lookup(&key)? {
            let mut records = line::decode(&tier.segment.payload(doc)?);
            records.retain(|record| record.subject() == *subject);
            found.push(((level, doc), records));
        }
        if !all && !found.is_empty() {
            break;
        }
    }
    Ok(found)
}
