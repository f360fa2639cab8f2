//! The complete export: every record of every log, one a line, after a line that counts them.
//!
//! Invariant: restoring is a union, as sync is. It takes nothing away, and brings back nothing forgotten or purged.

use anyhow::{Context, Result, bail};
use sayonce_memory::record::content::Content;
use sayonce_memory::record::fold::{fold, is_purged};
use sayonce_memory::record::line::{FORMAT, Header, Record, Seal, Subject, Type};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::record::vetting::vet;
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

/// Every log, as it was just before `end` if there is one.
pub fn logs(home: &Home, end: Option<Time>) -> Result<Logs> {
    let owners = [Owner::User].into_iter().chain(home.project_keys()?.into_iter().map(Owner::Project));
    let read = |owner: Owner| {
        let records = owner.shelf(home).all_records()?.into_iter().filter(|record| super::was_written(record, end));
        Ok((owner, union::distil(records)))
    };
    owners.map(read).collect()
}

pub fn lines(logs: &Logs) -> impl Iterator<Item = Value> {
    let line = |owner: &Owner, record: &Record| {
        let record: Value = serde_json::from_str(record.line()).unwrap_or_default();
        json!({ "log": owner.to_string(), "record": record })
    };
    let heading = json!({ MARK: FORMAT, "records": logs.values().map(Vec::len).sum::<usize>() });
    let records = logs.iter().flat_map(move |(owner, records)| records.iter().map(move |record| line(owner, record)));
    [heading].into_iter().chain(records)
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
}

pub fn restore(app: &App, mut logs: Logs, is_dry_run: bool) -> Result<Vec<Restored>> {
    let mut restored = Vec::new();
    for group in union::repositories(&app.home, &logs)?.iter().filter(|group| !group.there.is_empty()) {
        let theirs: Vec<_> =
            group.there.iter().filter_map(|key| logs.remove(&Owner::Project(key.clone()))).flatten().collect();
        let here: Vec<_> = group.here.iter().cloned().map(Owner::Project).collect();
        restored.push(compare(app, place_of(&group.known), &here, &theirs)?);
        if !is_dry_run {
            take_in(app, &union::unite(app, group)?, theirs)?;
        }
    }
    let theirs = logs.remove(&Owner::User).unwrap_or_default();
    restored.push(compare(app, Owner::User.to_string(), &[Owner::User], &theirs)?);
    if !is_dry_run {
        take_in(app, &Owner::User, theirs)?;
    }
    Ok(restored)
}

fn take_in(app: &App, owner: &Owner, theirs: Vec<Record>) -> Result<()> {
    let vetted = vet(&owner.shelf(&app.home).all_records()?, theirs);
    union::receive(app, owner, &vetted.trusted, &mut Default::default())
}

fn place_of(known: &Known) -> String {
    known.paths().next().unwrap_or(known.key.as_str()).to_owned()
}

fn compare(app: &App, place: String, here: &[Owner], theirs: &[Record]) -> Result<Restored> {
    let shelves: Vec<_> = here.iter().map(|owner| owner.shelf(&app.home)).collect();
    let mut restored = Restored { place, added: Vec::new(), known: 0 };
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
