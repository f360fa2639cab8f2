//! Finds what somebody means by an id, or by the start of one.

use std::collections::BTreeSet;

use sayonce_text::words::{one_line, shorten};

use super::Store;
use crate::record::error::{Error, Result};
use crate::record::id::{self, Id};
use crate::record::memory::Memory;

const MAX_LISTED: usize = 8;
const LISTED_BYTES: usize = 60;

fn ambiguity(prefix: &str, matches: &[Memory]) -> Error {
    let describe = |it: &Memory| format!("{} \"{}\"", it.id, shorten(&one_line(&it.text), LISTED_BYTES));
    let listed: Vec<_> = matches.iter().take(MAX_LISTED).map(describe).collect();
    let more = if matches.len() > MAX_LISTED { ", and more" } else { "" };
    Error::Invalid(format!(
        "several ids begin with {prefix}; give more of the one you mean: {}{more}",
        listed.join(", ")
    ))
}

impl Store {
    /// A memory or a turn, live or retired, by an id as someone typed it, or by a prefix that no other id has.
    pub fn get(&self, typed: &str) -> Result<Memory> {
        let prefix = id::bare(typed);
        let mut matches = Vec::new();
        for id in self.ids_starting_with(&prefix)? {
            matches.extend(self.find_memory_or_turn(&id)?);
            if matches.len() > MAX_LISTED {
                break;
            }
        }
        if matches.len() > 1 {
            return Err(ambiguity(&prefix, &matches));
        }
        matches.pop().ok_or_else(|| Error::NotFound(prefix.chars().take(40).collect()))
    }

    fn find_memory_or_turn(&self, id: &Id) -> Result<Option<Memory>> {
        match self.find(id)? {
            None => self.find_turn(id),
            found => Ok(found),
        }
    }

    fn ids_starting_with(&self, prefix: &str) -> Result<BTreeSet<Id>> {
        if prefix.is_empty() || prefix.len() >= id::LENGTH {
            return Ok(prefix.parse::<Id>().into_iter().collect());
        }
        let mut ids = BTreeSet::new();
        for shelf in self.shelves_and_history() {
            ids.extend(shelf.read(|snapshot| snapshot.ids_starting_with(prefix))?);
        }
        Ok(ids)
    }
}
