//! The complete export: every record of every log, one a line, after a line that counts them.
//!
//! Invariant: restoring is a union, as sync is. It takes nothing away, and brings back nothing forgotten or purged.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use sayonce_memory::record::content::Content;
use sayonce_memory::record::fold::{fold, is_purged};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::line::{FORMAT, Header, Record, Seal, Subject, Type};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::record::vetting::vet;
use sayonce_memory::shelf::Shelf;
use sayonce_memory::store::Store;
use sayonce_text::redact;
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::project::Known;
use crate::features::sync::union::{self, Logs, Owner};
use crate::system::home::Home;

/// The key of the first line, whose value is the format.
pub const MARK: &str = "sayonce_backup";
/// The fields of records and their bodies that hold whole numbers.
const NUMBERS: &str = "v depth birth position repeats bytes stops shown followed violated unknown not_applicable";

/// It ends the name of a project's log of turns. Release 0.1.0 skips such a log, so it cannot come to sync them.
const HISTORY: &str = "/history";

#[derive(Default)]
pub struct Backup {
    logs: Logs,
    /// Each project's turns.
    histories: BTreeMap<Id, Vec<Record>>,
}

impl Backup {
    /// Every log, as it was just before `end` if there is one.
    pub fn of(home: &Home, end: Option<Time>) -> Result<Self> {
        let read = |shelf: Shelf| -> Result<_> {
            Ok(union::distil(shelf.all_records()?.into_iter().filter(|record| super::was_written(record, end))))
        };
        let mut backup = Self::default();
        backup.logs.insert(Owner::User, read(Owner::User.shelf(home))?);
        for key in home.project_keys()? {
            backup.histories.insert(key.clone(), read(home.history_shelf(&key))?);
            backup.logs.insert(Owner::Project(key.clone()), read(Owner::Project(key).shelf(home))?);
        }
        Ok(backup)
    }

    /// Adds `record` to the log that a line names.
    pub fn add(&mut self, log: &str, record: Record) -> Result<()> {
        let owner: Owner = log.trim_end_matches(HISTORY).parse()?;
        let is_turn = log.ends_with(HISTORY) || record.body::<Content>().is_some_and(|it| it.is_turn());
        let records = self.logs.entry(owner.clone()).or_default();
        match owner {
            _ if !is_turn => records.push(record),
            Owner::Project(key) => self.histories.entry(key).or_default().push(record),
            Owner::User => bail!("only a project has turns"),
        }
        Ok(())
    }

    pub fn lines(&self) -> impl Iterator<Item = Value> {
        let memories = self.logs.iter().map(|(owner, records)| (owner.to_string(), records));
        let turns = self.histories.iter().map(|(key, records)| (format!("projects/{key}{HISTORY}"), records));
        let logs: Vec<_> = memories.chain(turns).collect();
        let line = |log: &str, record: &Record| {
            let record: Value = serde_json::from_str(record.line()).unwrap_or_default();
            json!({ "log": log, "record": record })
        };
        let heading = json!({ MARK: FORMAT, "records": logs.iter().map(|(_, records)| records.len()).sum::<usize>() });
        let lines = logs.into_iter().flat_map(move |(log, records)| records.iter().map(move |it| line(&log, it)));
        [heading].into_iter().chain(lines)
    }
}

/// Some tools write every number as text, or with a point.
fn mend_numbers(object: &mut Value) {
    let fields = object.as_object_mut().into_iter().flatten();
    for (_, field) in fields.filter(|(name, _)| NUMBERS.split(' ').any(|number| number == *name)) {
        if let Ok(number) = field.to_string().trim_matches('"').trim_end_matches(".0").parse::<u64>() {
            *field = number.into();
        }
    }
}

/// The record that a line holds, once it has been screened: the file may have been edited.
pub fn record(mut value: Value) -> Result<Record> {
    if let Some(Value::String(evidence)) = value.pointer_mut("/body/evidence") {
        *evidence = redact::screen(evidence).into_owned();
    }
    if let Some(Value::String(kind)) = value.get_mut("type") {
        *kind = kind.trim().to_ascii_lowercase();
    }
    mend_numbers(&mut value);
    value.get_mut("body").into_iter().for_each(mend_numbers);
    let line = value.to_string();
    if let Some(format) = Record::format_of(line.as_bytes()).filter(|&format| format > FORMAT) {
        bail!("it is of format {format}, from a newer sayonce; upgrade sayonce");
    }
    let record = Record::parse(line.as_bytes()).context("its record lacks a valid v, type, id or at")?;
    // An edit of the file is taken, but does not pass for what was written.
    let record = if record.seal() == Seal::Broken { record.unsealed() } else { record };
    if record.kind != Type::Memory {
        return Ok(record);
    }
    let content: Content = serde_json::from_value(value["body"].take())?;
    let screened = content.clone().screened()?;
    if screened == content {
        return Ok(record);
    }
    let Record { kind, id, memory, at, parents, depth, .. } = record;
    Ok(Header { kind, id, memory, at, parents, depth }.with(&screened).unsealed())
}

/// What one log of a backup comes to.
pub struct Restored {
    /// The project's latest folder, or `user`.
    pub place: String,
    /// The memories, live or retired, that the store did not have.
    pub added: Vec<Memory>,
    pub known: usize,
    /// How many turns its history gains.
    pub turns: usize,
}

pub fn restore(app: &App, backup: Backup, is_dry_run: bool) -> Result<Vec<Restored>> {
    let Backup { mut logs, mut histories } = backup;
    let mut restored = Vec::new();
    for group in union::repositories(&app.home, &logs)?.iter().filter(|group| !group.there.is_empty()) {
        let theirs: Vec<_> =
            group.there.iter().filter_map(|key| logs.remove(&Owner::Project(key.clone()))).flatten().collect();
        let turns: Vec<_> = group.there.iter().filter_map(|key| histories.remove(key)).flatten().collect();
        let place = place_of(&group.known);
        let shelves: Vec<_> = group.here.iter().map(|key| app.home.history_shelf(key)).collect();
        let history = compare(&place, &shelves, &turns)?;
        let shelves: Vec<_> = group.here.iter().map(|key| Owner::Project(key.clone()).shelf(&app.home)).collect();
        let memories = compare(&place, &shelves, &theirs)?;
        restored.push(Restored { turns: history.added.len(), known: memories.known + history.known, ..memories });
        if !is_dry_run {
            let owner = union::unite(app, group)?;
            take_in(app, &owner, theirs)?;
            take_in_turns(&owner.store(app), turns)?;
        }
    }
    let theirs = logs.remove(&Owner::User).unwrap_or_default();
    restored.push(compare(&Owner::User.to_string(), &[Owner::User.shelf(&app.home)], &theirs)?);
    if !is_dry_run {
        take_in(app, &Owner::User, theirs)?;
    }
    Ok(restored)
}

fn take_in(app: &App, owner: &Owner, theirs: Vec<Record>) -> Result<()> {
    let vetted = vet(&owner.shelf(&app.home).all_records()?, theirs);
    union::receive(app, owner, &vetted.trusted, &mut Default::default())
}

fn take_in_turns(store: &Store, theirs: Vec<Record>) -> Result<()> {
    if theirs.is_empty() {
        return Ok(());
    }
    store.turns.absorb(vet(&store.turns.all_records()?, theirs).trusted)?;
    Ok(store.digest_turns()?)
}

fn place_of(known: &Known) -> String {
    known.paths().next().unwrap_or(known.key.as_str()).to_owned()
}

fn compare(place: &str, shelves: &[Shelf], theirs: &[Record]) -> Result<Restored> {
    let mut restored = Restored { place: place.to_owned(), added: Vec::new(), known: 0, turns: 0 };
    for (id, records) in super::histories(theirs.iter().cloned()) {
        let subject = Subject::Memory(id);
        let own = shelves.iter().map(|shelf| shelf.read(|snapshot| snapshot.records(&subject)));
        match fold(&records, Default::default()) {
            Some(memory) if own.collect::<Result<Vec<_>, _>>()?.iter().all(Vec::is_empty) => {
                restored.added.push(memory)
            }
            None if !is_purged(&records) => {}
            _ => restored.known += 1,
        }
    }
    Ok(restored)
}
