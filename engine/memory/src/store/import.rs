//! Adds memories in bulk.
//!
//! Invariant: ids come from a row's source and content, so a second import, on any machine, adds nothing and revives
//! nothing.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use sayonce_text::claims;

use super::Store;
use crate::record::content::{Content, Scope, Verdict};
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::line::{Header, Record, Subject, Type};
use crate::shelf::keys::Key;
use crate::shelf::{Effort, MAX_PACK_BYTES};

pub struct Row {
    pub content: Content,
    pub scope: Scope,
    /// It was retired where it came from, and arrives retired.
    pub is_retired: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Arrival {
    Added(Id),
    /// The store has it, or had it and forgot it.
    Known(Id),
}

/// Rows are added one by one, and written together by `finish`. Dropping it instead is a dry run.
pub struct Import<'a> {
    store: &'a Store,
    /// For each scope that a row had.
    records: BTreeMap<Scope, Vec<Record>>,
    waiting_bytes: u64,
    added: BTreeSet<Id>,
    /// For each scope in which a row without an id of its own has needed them.
    retired_sayings: BTreeMap<Scope, BTreeSet<String>>,
}

/// Leaves out the time, which some sources lack, and whatever a later release may read differently.
fn derived_id(content: &Content) -> Id {
    let fields = [&content.source_id, &content.task, &content.draft, &content.title, &content.episode];
    let text = claims::canonical(&content.text);
    let mut parts = vec!["import", &text];
    parts.extend(fields.map(|field| field.as_deref().unwrap_or("")));
    parts.extend(content.files.iter().chain(&content.paths).map(String::as_str));
    parts.extend(content.verdict.map(Verdict::name));
    Id::derived(&parts)
}

impl Store {
    /// The `Key::Same` of each retired memory, which the index does not hold.
    pub(crate) fn retired_sayings(&self, scope: Scope) -> Result<BTreeSet<String>> {
        let retired = self.shelf(scope).read(|snapshot| snapshot.newest(&Key::Retired, usize::MAX))?;
        Ok(retired.iter().map(|memory| Key::Same(memory).text()).collect())
    }
}

impl<'a> Import<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self {
            store,
            records: Default::default(),
            waiting_bytes: 0,
            added: BTreeSet::new(),
            retired_sayings: BTreeMap::new(),
        }
    }

    /// `Error::Invalid` costs this row only.
    pub fn add(&mut self, row: Row) -> Result<Arrival> {
        self.add_from(row, None)
    }

    /// `file` becomes the row's `source_id`, but is no part of what makes it the same row.
    pub(super) fn add_from(&mut self, row: Row, file: Option<String>) -> Result<Arrival> {
        let store = self.store;
        let scope = row.scope;
        let content = store.admit(row.content)?;
        content.check_paths()?;
        let id = derived_id(&content);
        let records = self.records.entry(scope).or_default();
        let is_known = |id: &Id| store.records(scope, &Subject::Memory(id.clone())).map(|found| !found.is_empty());
        if self.added.contains(&id) || is_known(&id)? {
            return Ok(Arrival::Known(id));
        }
        // An export of this very store names its memories by their own ids.
        if let Some(own) = content.source_id.clone().and_then(|id| Id::try_from(id).ok())
            && is_known(&own)?
        {
            return Ok(Arrival::Known(own));
        }
        if content.source_id.is_none()
            && let Some(same) = store.shelf(scope).read(|snapshot| snapshot.newest(&Key::Same(&content), 1))?.pop()
        {
            return Ok(Arrival::Known(same.id));
        }
        // A row that an earlier import found already said left no id behind, and those words may be forgotten now.
        if content.source_id.is_none() {
            let retired = match self.retired_sayings.entry(scope) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(vacant) => vacant.insert(store.retired_sayings(scope)?),
            };
            if !retired.is_empty() && retired.contains(&Key::Same(&content).text()) {
                return Ok(Arrival::Known(id));
            }
        }
        let content = Content { source_id: file.or(content.source_id), ..content };
        let header = |kind, role| Header::new(kind, Id::derived(&[role, id.as_str()]), Some(&id), store.now());
        let written = Header { at: content.time, ..header(Type::Memory, "written") }.with(&content);
        self.waiting_bytes += written.line().len() as u64;
        records.push(written);
        if row.is_retired {
            records.push(header(Type::Forget, "retired").with(&()));
        }
        self.added.insert(id.clone());
        Ok(Arrival::Added(id))
    }

    /// Writes the rows so far if they are as many as should be held in memory. Later rows are still compared with the
    /// store as it was at the start.
    pub fn write_if_full(&mut self) -> Result<()> {
        if self.waiting_bytes >= MAX_PACK_BYTES { self.write() } else { Ok(()) }
    }

    fn write(&mut self) -> Result<()> {
        self.waiting_bytes = 0;
        for (scope, records) in std::mem::take(&mut self.records) {
            let shelf = self.store.shelf(scope).reopened();
            shelf.commit(&records)?;
            if !records.is_empty() {
                drop(records);
                shelf.upkeep(Effort::Full)?;
            }
        }
        Ok(())
    }

    pub(super) fn into_records(self) -> impl Iterator<Item = Record> + use<> {
        self.records.into_values().flatten()
    }

    pub fn finish(mut self) -> Result<()> {
        let outcome = self.write();
        self.store.refresh();
        outcome
    }
}
