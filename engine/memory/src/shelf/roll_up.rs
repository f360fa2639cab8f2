//! Writes what came of showings, and sums the older ones.

use std::cell::OnceCell;

use super::Shelf;
use crate::record::id::Id;
use crate::record::line::{Record, Type};
use crate::record::time::{DAY, Time};
use crate::record::usage::{Counts, Noted, Showing, Tally, tallies, untallied};
use crate::storage::Durability;

/// Packing keeps this many of a replica's latest showings with their evidence, and sums the rest.
const SHOWINGS_KEPT: usize = 40;

/// Writes showings and tallies in the name of this replica.
pub struct RollUp<'a> {
    shelf: &'a Shelf,
    replica: OnceCell<Id>,
}

impl<'a> RollUp<'a> {
    pub fn new(shelf: &'a Shelf) -> Self {
        Self { shelf, replica: OnceCell::new() }
    }

    /// The name under which this home counts. If the file is lost, counting goes on under a new name.
    fn replica(&self) -> &Id {
        self.replica.get_or_init(|| {
            let storage = self.shelf.storage();
            let path = format!("{}/home", self.shelf.folder);
            if let Ok(bytes) = storage.read(&path)
                && let Ok(text) = String::from_utf8(bytes)
                && let Ok(known) = text.parse()
            {
                return known;
            }
            let replica = Id::random(storage);
            storage.publish(&path, replica.as_str().as_bytes(), Durability::Disposable).ok();
            replica
        })
    }

    pub fn record(&self, memory: &Id, showing: Showing) -> Record {
        self.shelf.header(Type::Showing, Some(memory)).with(&Noted { replica: self.replica().clone(), showing })
    }

    /// A new tally, once this replica has twice as many showings among `records` as are kept.
    pub fn tally(&self, records: &[Record]) -> Option<Record> {
        if records.iter().filter(|record| record.kind == Type::Showing).count() < 2 * SHOWINGS_KEPT {
            return None;
        }
        let own = untallied(records).into_iter().filter(|noted| noted.replica == *self.replica());
        let mut own: Vec<_> = own.map(|noted| noted.showing).collect();
        let oldest_kept = own.get(own.len().checked_sub(SHOWINGS_KEPT)?)?;
        // A showing of the last day may still get another outcome.
        let until = oldest_kept.time.min(Time(self.shelf.storage().now() - DAY));
        own.retain(|showing| showing.time < until);
        let earlier = tallies(records).remove(self.replica()).map(|(tally, _)| tally);
        let since = earlier.as_ref().map_or(own.first()?.time, |tally| tally.since);
        let counts =
            own.iter().map(Counts::of).chain(earlier.map(|it| it.counts)).fold(Counts::default(), Counts::plus);
        let tally = Tally { replica: self.replica().clone(), since, until, counts };
        Some(self.shelf.header(Type::Tally, records[0].memory.as_ref()).with(&tally))
    }
}
