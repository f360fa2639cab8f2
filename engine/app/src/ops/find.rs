//! Searches and lists memories.

use std::cmp::Reverse;

use anyhow::Result;
use sayonce_memory::record::content::Kind;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::recall::{Found, Search};

use super::selection::Selection;
use crate::context::app::App;

/// Among memories and turns. The best match comes first.
pub fn recall(app: &App, query: &str, selection: &Selection, limit: usize) -> Result<Vec<Found>> {
    let filter = selection.filter(app)?;
    Ok(app.store.recall(Search { kinds: &selection.kinds, filter, with_history: true, ..Search::new(query, limit) })?)
}

/// The live memories, newest first.
pub fn list(app: &App, selection: &Selection, limit: usize) -> Result<Vec<Memory>> {
    Ok(app.store.list(&selection.kinds, &selection.filter(app)?, limit)?)
}

/// The forgotten and replaced memories, newest first.
pub fn list_retired(app: &App, selection: &Selection, limit: usize) -> Result<Vec<Memory>> {
    let filter = selection.filter(app)?;
    Ok(app.store.newest_where(&Key::Retired, limit, |memory| filter.accepts(&selection.kinds, memory))?)
}

/// The rules in force, the weightiest first.
pub fn standing(app: &App) -> Result<Vec<Memory>> {
    let mut rules = [app.store.all(&Key::Kind(Kind::Rule))?, app.store.all(&Key::Kind(Kind::Preference))?].concat();
    rules.retain(|rule| rule.is_in_force(app.store.now()));
    rules.sort_by_key(|rule| Reverse((rule.pinned, rule.is_users_rule(), rule.repeats)));
    Ok(rules)
}
