//! Folds the records of one memory into its present state.
//!
//! Invariant: the result depends on which records exist, never on their order, their clocks or how often one repeats.
//! Merging two stores is therefore a set union.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::content::{Content, Origin, Scope};
use super::id::Id;
use super::line::{Record, Type};
use super::memory::{Lineage, Memory, Retirement};

/// Episodes and file notes are rewritten all day; packing keeps this many of their revisions.
const OBSERVED_REVISIONS_KEPT: u32 = 5;

/// The body of a `forget` record.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Forgetting {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced_by: Option<Id>,
}

pub fn is_purged(records: &[Record]) -> bool {
    records.iter().any(|record| record.kind == Type::Purge)
}

/// `records` are one memory's, after `line::settle`. `None` if it was purged or has no readable revision.
pub fn fold(records: &[Record], scope: Scope) -> Option<Memory> {
    if is_purged(records) {
        return None;
    }
    let of_type = |kind| records.iter().filter(move |record| record.kind == kind);
    let parents_of = |kind| of_type(kind).flat_map(|record| &record.parents).collect::<BTreeSet<_>>();

    let superseded = parents_of(Type::Memory);
    let mut heads: Vec<(&Record, Content)> = of_type(Type::Memory)
        .filter(|record| !superseded.contains(&record.id))
        .filter_map(|record| Some((record, record.body()?)))
        .collect();
    heads.sort_by_key(|(record, content)| (content.origin == Origin::Observed, Reverse(record.depth), &record.id));

    let undone = parents_of(Type::Restore);
    let forgets: Vec<_> = of_type(Type::Forget).filter(|record| !undone.contains(&record.id)).collect();
    let retired = forgets.first().map(|first| Retirement {
        time: first.at,
        replaced_by: forgets.iter().find_map(|forget| forget.body::<Forgetting>()?.replaced_by),
    });

    let id = heads.first()?.0.memory.clone()?;
    let lineage = Lineage {
        heads: heads.iter().map(|(record, _)| record.id.clone()).collect(),
        depth: heads.iter().map(|(record, _)| record.depth).max()?,
        forgets: forgets.iter().map(|record| record.id.clone()).collect(),
    };
    let mut contents = heads.into_iter().map(|(_, content)| content);
    let content = contents.next()?;
    let conflicts = contents.filter(|other| other.origin != Origin::Observed && *other != content).collect();
    Some(Memory { id, content, scope, retired, conflicts, lineage })
}

/// Tells which records packing may drop, given all the records of their memory. If one comes back through sync, it
/// loses to the deeper revisions again.
pub fn spent_among(all: &[Record]) -> impl Fn(&Record) -> bool + use<> {
    let deepest_spent = deepest_spent(all);
    move |record| record.kind == Type::Memory && Some(record.depth) <= deepest_spent
}

/// The depth up to which revisions can go. All stay if any was more than learned.
fn deepest_spent(all: &[Record]) -> Option<u32> {
    let mut revisions = all.iter().filter(|record| record.kind == Type::Memory);
    let deepest = revisions.clone().map(|record| record.depth).max()?;
    let spent = deepest.checked_sub(OBSERVED_REVISIONS_KEPT)?;
    let is_machine_made = revisions.all(|record| record.body().is_some_and(|it: Content| it.is_only_learned()));
    is_machine_made.then_some(spent)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::line::{Header, settle};
    use crate::record::time::Time;

    /// "a" is a first revision, "b<a" an edit of it, "forget f", "restore r<f", "purge p".
    fn record(step: &str) -> Record {
        let (kind, rest) = match step.split_once(' ') {
            Some(("forget", rest)) => (Type::Forget, rest),
            Some(("restore", rest)) => (Type::Restore, rest),
            Some((_, rest)) => (Type::Purge, rest),
            None => (Type::Memory, step),
        };
        let mut names = rest.split('<');
        let name = names.next().unwrap();
        let header = Header::new(kind, Id::derived(&[name]), Some(&Id::derived(&["m"])), Time(0));
        let parents = names.map(|parent| Id::derived(&[parent])).collect();
        Header { parents, ..header }.with(&Content { text: name.into(), ..Content::default() })
    }

    fn live_texts<'a>(steps: impl Iterator<Item = &'a &'a str>) -> Vec<String> {
        let mut records = steps.map(|step| record(step)).collect();
        settle(&mut records);
        let memory = fold(&records, Scope::Project).filter(Memory::is_live);
        let contents = memory.into_iter().flat_map(|memory| [memory.content].into_iter().chain(memory.conflicts));
        contents.map(|content| content.text).collect()
    }

    #[track_caller]
    fn check(log: &[&str], live: &[&str]) {
        let mut texts = live_texts(log.iter());
        assert_eq!(live_texts(log.iter().rev()), texts, "order changed the result");
        assert_eq!(live_texts(log.iter().chain(log)), texts, "repeats changed the result");
        texts.sort();
        assert_eq!(texts, live);
    }

    #[test]
    fn concurrent_edits_both_survive_until_one_names_them() {
        check(&["a", "b<a"], &["b"]);
        check(&["a", "b<a", "c<a"], &["b", "c"]);
        check(&["a", "b<a", "c<a", "d<b<c"], &["d"]);
    }

    #[test]
    fn forget_beats_an_edit_and_purge_beats_all() {
        check(&["a", "b<a", "forget f"], &[]);
        check(&["a", "b<a", "forget f", "restore r<f"], &["b"]);
        check(&["a", "forget f", "forget g", "restore r<f"], &[]);
        check(&["a", "forget f", "restore r<f", "purge p"], &[]);
    }
}
