//! Joins logs from elsewhere, a remote or a backup, with this home's.
//!
//! Invariant: a project keeps the key that it has here, so its settings and open sessions are not disturbed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Error, Result};
use sayonce_memory::Scope;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::line::{self, Record, Subject, Type};
use sayonce_memory::record::{fold, usage};
use sayonce_memory::shelf::{Pace, Shelf};
use sayonce_memory::store::Store;

use super::groups::{Group, groups};
use crate::context::app::App;
use crate::context::project::{self, Alias, Known};
use crate::features::team;
use crate::system::home::Home;

/// Whose log it is. It is spelled as the log's folder in a home.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    User,
    Project(Id),
}

pub type Logs = BTreeMap<Owner, Vec<Record>>;

impl std::fmt::Display for Owner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::User => formatter.write_str("user"),
            Self::Project(key) => write!(formatter, "projects/{key}"),
        }
    }
}

impl std::str::FromStr for Owner {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text == "user" {
            return Ok(Self::User);
        }
        let key = text.strip_prefix("projects/").and_then(|key| key.to_owned().try_into().ok());
        key.map(Self::Project).context("the log is neither user nor projects/KEY")
    }
}

impl Owner {
    pub fn scope(&self) -> Scope {
        if *self == Self::User { Scope::User } else { Scope::Project }
    }

    pub fn shelf(&self, home: &Home) -> Shelf {
        Shelf::new(home.host.clone(), home.file(&self.to_string()), self.scope(), Pace::Patient)
    }

    pub fn store(&self, app: &App) -> Store {
        let key = if let Self::Project(key) = self { key } else { &app.project.key };
        Store::open(app.home.host.clone(), &app.home.path, key, Pace::Patient)
    }
}

/// The projects of this home and of `logs`, by repository.
pub fn repositories(home: &Home, logs: &Logs) -> Result<Vec<Group>> {
    let here = home.project_keys()?.iter().map(|key| Known::read(home, key)).collect::<Result<_>>()?;
    let there = logs.iter().filter_map(|(owner, records)| match owner {
        Owner::Project(key) => Some(Known::from_records(key.clone(), records)),
        Owner::User => None,
    });
    Ok(groups(here, there.collect()))
}

/// Makes the group one project here, which is known by all of its keys.
pub fn unite(app: &App, group: &Group) -> Result<Owner> {
    let current = group.here.get(&app.project.key);
    let key = current.or(group.here.first()).or(group.there.first()).unwrap_or(&group.known.key);
    group.here.iter().filter(|other| *other != key).try_for_each(|other| project::merge(&app.home, other, key))?;
    let members = &group.here | &group.there;
    let known = Known::read(&app.home, key)?;
    if members.len() > 1 {
        let aliases = members.into_iter().map(|value| Alias::Key { value }).filter(|alias| !known.has(alias));
        project::write_aliases(&app.home.project_shelf(key, Pace::Patient), aliases)?;
    }
    Ok(Owner::Project(key.clone()))
}

/// The union of `records`, settled, without what was purged or what packing drops.
pub fn distil(records: impl IntoIterator<Item = Record>) -> Vec<Record> {
    let mut subjects: BTreeMap<Subject, Vec<Record>> = BTreeMap::new();
    records.into_iter().for_each(|record| subjects.entry(record.subject()).or_default().push(record));
    let purged = purged(subjects.values().flatten());
    let mut kept = Vec::new();
    for mut all in subjects.into_values() {
        line::settle(&mut all);
        let is_old = fold::spent_among(&all);
        let is_tallied = usage::spent_among(&all);
        let is_purged =
            |it: &Record| it.kind != Type::Purge && it.memory.as_ref().is_some_and(|id| purged.contains(id));
        kept.extend(all.into_iter().filter(|it| !is_purged(it) && !is_old(it) && !is_tallied(it)));
    }
    line::settle(&mut kept);
    kept
}

pub fn purged<'a>(records: impl IntoIterator<Item = &'a Record>) -> BTreeSet<Id> {
    records.into_iter().filter(|it| it.kind == Type::Purge).filter_map(|it| it.memory.clone()).collect()
}

/// The memories of which `records` tell something that `known` does not.
pub fn news(records: &[Record], known: &[Record]) -> BTreeSet<Id> {
    let known: BTreeSet<_> = known.iter().map(|record| &record.id).collect();
    let news = records.iter().filter(|it| matches!(it.subject(), Subject::Memory(_)) && !known.contains(&it.id));
    news.filter_map(|record| record.memory.clone()).collect()
}

/// What records from elsewhere did here.
#[derive(Default)]
pub struct Arrivals {
    pub changed: BTreeSet<Id>,
    /// Memories that a purge made elsewhere has erased.
    pub erased: BTreeSet<Id>,
    /// Memories that quote a purged one, and that its plan did not mark.
    pub still_quoting: BTreeSet<Id>,
}

/// Erases here what `theirs` has purged, and takes nothing else.
pub fn obey_purges(app: &App, owner: &Owner, own: &[Record], theirs: &[Record], arrivals: &mut Arrivals) -> Result<()> {
    let erased = purge(app, owner, &purged(theirs), own, arrivals)?;
    arrivals.erased.extend(erased);
    Ok(())
}

/// Erases the `marked` memories that `records` tell of, with the copies of their words in scratch and evidence.
fn purge(
    app: &App,
    owner: &Owner,
    marked: &BTreeSet<Id>,
    records: &[Record],
    arrivals: &mut Arrivals,
) -> Result<Vec<Id>> {
    let is_marked = |it: &&Record| it.kind == Type::Memory && it.memory.as_ref().is_some_and(|id| marked.contains(id));
    let revisions: Vec<_> = records.iter().filter(is_marked).collect();
    if revisions.is_empty() {
        return Ok(Vec::new());
    }
    let store = owner.store(app);
    let plan = store.plan_marked(owner.scope(), &revisions)?;
    store.carry_out(&plan)?;
    arrivals.still_quoting.extend(plan.still_quoting.iter().map(|memory| memory.id.clone()));
    Ok(plan.erased().map(|memory| memory.id.clone()).collect())
}

/// Adds `theirs`, which must have been vetted, to the owner's log.
pub fn receive(app: &App, owner: &Owner, theirs: &[Record], arrivals: &mut Arrivals) -> Result<()> {
    let shelf = owner.shelf(&app.home);
    let own = shelf.all_records()?;
    // Before the markers arrive, while the words that find the other copies are still known.
    obey_purges(app, owner, &own, theirs, arrivals)?;
    let lines: BTreeSet<_> = own.iter().map(Record::line).collect();
    let mut arriving = distil(own.iter().chain(theirs).cloned());
    arriving.retain(|record| !lines.contains(record.line()));
    arrivals.changed.extend(news(&arriving, &own));
    let showings = own.iter().filter(|it| it.kind == Type::Showing);
    let showings: BTreeSet<_> = showings.map(|record| &record.id).collect();
    let has_blanked_evidence = arriving.iter().any(|record| showings.contains(&record.id));
    if !arriving.is_empty() {
        shelf.absorb(arriving)?;
        if let Owner::Project(key) = owner {
            team::look_again(&app.home, key)?;
        }
    }
    if has_blanked_evidence {
        shelf.mend()?;
    }
    // What has just arrived may quote a memory that was purged here.
    purge(app, owner, &purged(&own), theirs, arrivals).map(drop)
}
