//! Which rules have stopped a call that the user has not had a say on yet.

use super::marks::Marks;
use crate::error::Result;
use crate::id::Id;
use crate::store::Store;
use crate::time::DAY;

fn marks(store: &Store) -> Marks<'_> {
    Marks::new(store, "stops")
}

pub fn open(store: &Store, memory: &Id, session: &Id) -> Result<()> {
    marks(store).set(&format!("{memory}.{session}"))
}

pub fn open_memories(store: &Store) -> Vec<Id> {
    let recent = marks(store).all().unwrap_or_default().into_iter().filter(|mark| mark.age < DAY);
    recent.filter_map(|mark| mark.name.split_once('.')?.0.parse().ok()).collect()
}

pub fn is_open(store: &Store, memory: &Id) -> bool {
    open_memories(store).contains(memory)
}

/// Closes the stops of `session`, in which the user has spoken, and any that have expired.
pub fn close(store: &Store, session: Option<&Id>) -> Result<()> {
    marks(store).clear_where(|mark| session.is_some_and(|key| mark.name.ends_with(key.as_str())) || mark.age >= DAY)
}
