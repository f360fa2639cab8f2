//! Sets records from elsewhere against this home's, before they are joined.
//!
//! Invariant: a line that no checksum vouches for never takes the place of a record that says something else here.

use std::collections::{BTreeMap, BTreeSet};

use sayonce_text::claims::canonical;

use super::content::Content;
use super::id::Id;
use super::line::{Header, Record, Seal, Type};
use super::memory::summary_record;

#[derive(Default)]
pub struct Vetted {
    /// What may be joined, with the records that settle any doubt.
    pub trusted: Vec<Record>,
    /// This home's records of which the other side had an altered copy.
    pub upheld: Vec<Record>,
    /// The same, where neither line has a checksum to tell which was altered. Both wordings are kept, as a conflict.
    pub disputed: Vec<Record>,
}

/// Whether two homes may have written these under one id, each in good faith.
fn are_twins(own: &Record, other: &Record) -> bool {
    if (own.kind, &own.memory, &own.parents) != (other.kind, &other.memory, &other.parents) {
        return false;
    }
    let body = |record: &Record| record.body::<serde_json::Value>();
    if body(own) == body(other) {
        return true;
    }
    match (own.kind, &own.memory) {
        (Type::Showing, _) => [(own, other), (other, own)]
            .into_iter()
            .any(|(whole, blanked)| whole.without_evidence().is_some_and(|it| body(&it) == body(blanked))),
        (Type::Memory, Some(memory)) => {
            let Some(mine) = own.body::<Content>() else { return false };
            let Some(theirs) = other.body::<Content>() else { return false };
            let has_source = mine.shared.is_some() || own.id == Id::derived(&["written", memory.as_str()]);
            own.id == summary_record(memory, own.depth)
                || (has_source && canonical(&mine.text) == canonical(&theirs.text))
        }
        _ => false,
    }
}

/// Two edits of `own`, one with each side's words. The deeper one, this home's, is the present until the user decides.
fn conflict(own: &Record, other: &Record) -> Vec<Record> {
    let edit = |(side, depth): (&Record, u32)| {
        let id = Id::derived(&["disputed", side.line()]);
        let header = Header::new(Type::Memory, id, own.memory.as_ref(), own.at);
        let depth = own.depth.saturating_add(depth);
        Some(Header { parents: vec![own.id.clone()], depth, ..header }.with(&side.body::<Content>()?))
    };
    [(other, 1), (own, 2)].into_iter().filter_map(edit).collect()
}

pub fn vet(own: &[Record], theirs: Vec<Record>) -> Vetted {
    let sound = own.iter().filter(|record| record.seal() != Seal::Broken);
    let by_id: BTreeMap<_, _> = sound.map(|record| (&record.id, record)).collect();
    let superseded: BTreeSet<_> = own.iter().chain(&theirs).flat_map(|record| record.parents.clone()).collect();
    let mut vetted = Vetted::default();
    for other in theirs {
        let mine = by_id.get(&other.id).copied().filter(|mine| mine.line() != other.line());
        match (mine, other.seal()) {
            (None, Seal::Broken) => {}
            (None, _) | (_, Seal::Intact) => vetted.trusted.push(other),
            (Some(mine), Seal::Absent) if are_twins(mine, &other) => vetted.trusted.push(other),
            (Some(mine), Seal::Absent) if mine.seal() == Seal::Absent => {
                // Sealed, this home's line prevails wherever it arrives.
                vetted.trusted.push(mine.sealed());
                if mine.kind == Type::Memory && !superseded.contains(&mine.id) {
                    vetted.trusted.extend(conflict(mine, &other));
                    vetted.disputed.push(mine.clone());
                } else {
                    vetted.upheld.push(mine.clone());
                }
            }
            (Some(mine), _) => vetted.upheld.push(mine.clone()),
        }
    }
    vetted
}
