//! Which rules have stopped a call that the user has not had a say on yet.

use super::Store;
use super::marks::Marks;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::time::DAY;

fn marks(store: &Store) -> Marks<'_> {
    Marks::new(store, "stops")
}

pub fn open(store: &Store, memory: &Id) -> Result<()> {
    marks(store).set(memory.as_str())
}

pub fn open_memories(store: &Store) -> Vec<Id> {
    let recent = marks(store).all().unwrap_or_default().into_iter().filter(|mark| mark.age < DAY);
    recent.filter_map(|mark| mark.name.parse().ok()).collect()
}

pub fn is_open(store: &Store, memory: &Id) -> bool {
    open_memories(store).contains(memory)
}

/// The user has spoken. It may be in any session, since the one that was stopped may be over.
pub fn close_all(store: &Store) -> Result<()> {
    marks(store).clear_where(|_| true)
}
