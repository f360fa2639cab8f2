//! The memory that one project sees: its own shelf, the user's, and its history.

mod change;
mod compiling;
pub mod followed;
mod graphs;
pub mod history;
pub mod import;
pub mod inject;
pub(crate) mod marks;
mod moving;
mod naming;
pub mod page;
mod purge;
pub mod recall;
mod remember;
pub mod review;
mod rivals;
pub mod shared;
pub mod similarity;
pub mod stops;
pub mod workspace;

use std::cmp::{Ordering, Reverse};
use std::rc::Rc;

use sayonce_search::VectorSearch;
use serde::Serialize;

pub use self::change::Writer;
pub use self::graphs::Graphs;
pub use self::purge::{Evidence, PurgePlan};
pub use self::remember::Written;
use self::similarity::Embedder;
use self::workspace::Workspace;
use crate::record::content::{Content, Scope};
use crate::record::error::Result;
use crate::record::fold::{Forgetting, fold};
use crate::record::id::Id;
use crate::record::line::{Record, Subject, Type};
use crate::record::memory::Memory;
use crate::record::time::{HOUR, Time, Zone};
use crate::record::usage::Usage;
use crate::shelf::keys::Key;
use crate::shelf::{Pace, Shelf};
use crate::storage::Storage;

pub struct Store {
    pub project: Shelf,
    pub user: Shelf,
    /// The project's history, which only what asks for it reads.
    pub turns: Shelf,
    pub home: String,
    pub zone: Zone,
    /// Without one, memories are not tied to files or branches.
    pub workspace: Option<Rc<dyn Workspace>>,
    pub vector_search: VectorSearch,
    /// Without one, searches go by keyword alone.
    pub embedder: Option<Rc<dyn Embedder>>,
    /// Set by a process that lives long enough for loading graphs to pay.
    pub graphs: Option<Graphs>,
}

/// One step in a memory's history.
#[derive(Debug, Serialize)]
pub struct Step {
    pub at: Time,
    pub change: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<Content>,
}

pub fn project_folder(home: &str, project: &Id) -> String {
    format!("{home}/projects/{project}")
}

pub fn zone_of(storage: Rc<dyn Storage>) -> Zone {
    Zone::new(move |time| storage.utc_offset(time))
}

impl Store {
    /// Reads nothing yet. Reads share one view of the files until a write or `refresh`.
    pub fn open(storage: Rc<dyn Storage>, home: &str, project: &Id, pace: Pace) -> Self {
        Self {
            zone: zone_of(storage.clone()),
            project: Shelf::new(storage.clone(), project_folder(home, project), Scope::Project, pace),
            turns: history::shelf_in(storage.clone(), &project_folder(home, project), pace),
            user: Shelf::new(storage, format!("{home}/user"), Scope::User, pace),
            home: home.to_owned(),
            workspace: None,
            vector_search: VectorSearch::default(),
            embedder: None,
            graphs: None,
        }
    }

    pub fn storage(&self) -> &dyn Storage {
        self.project.storage()
    }

    /// Where sessions keep their scratch.
    pub(crate) fn sessions_folder(&self) -> String {
        format!("{}/sessions", self.project.folder)
    }

    pub fn now(&self) -> Time {
        Time(self.storage().now())
    }

    /// Which of two things came later. A time in the future is from a wrong clock, and counts as a short while ago:
    /// what happens now comes after it, and what an old transcript holds does not.
    pub(crate) fn order(&self, one: Time, other: Time) -> Ordering {
        let now = self.now();
        let believed = |time: Time| if time > now { Time(now.0 - HOUR) } else { time };
        believed(one).cmp(&believed(other))
    }

    pub fn shelves(&self) -> [&Shelf; 2] {
        [&self.project, &self.user]
    }

    pub fn shelf(&self, scope: Scope) -> &Shelf {
        self.shelves()[scope as usize]
    }

    pub fn shelves_and_history(&self) -> [&Shelf; 3] {
        [&self.project, &self.user, &self.turns]
    }

    pub fn shelf_of(&self, memory: &Memory) -> &Shelf {
        if memory.is_turn() { &self.turns } else { self.shelf(memory.scope) }
    }

    fn records_of(&self, memory: &Memory) -> Result<Vec<Record>> {
        self.shelf_of(memory).read(|snapshot| snapshot.records(&Subject::Memory(memory.id.clone())))
    }

    pub fn refresh(&self) {
        self.shelves_and_history().into_iter().for_each(Shelf::refresh);
    }

    fn records(&self, scope: Scope, subject: &Subject) -> Result<Vec<Record>> {
        self.shelf(scope).read(|snapshot| snapshot.records(subject))
    }

    /// Live or retired.
    pub fn find(&self, id: &Id) -> Result<Option<Memory>> {
        for &scope in Scope::ALL {
            if let Some(memory) = fold(&self.records(scope, &Subject::Memory(id.clone()))?, scope) {
                return Ok(Some(memory));
            }
        }
        Ok(None)
    }

    /// The newest `limit` memories with `key`, newest first.
    pub fn newest(&self, key: &Key, limit: usize) -> Result<Vec<Memory>> {
        let mut memories = Vec::new();
        for shelf in self.shelves() {
            memories.extend(shelf.read(|snapshot| snapshot.newest(key, limit))?);
        }
        memories.sort_by(|a, b| (b.time, b.position, &b.id).cmp(&(a.time, a.position, &a.id)));
        memories.truncate(limit);
        Ok(memories)
    }

    pub fn all(&self, key: &Key) -> Result<Vec<Memory>> {
        self.newest(key, usize::MAX)
    }

    /// The newest `limit` memories with `key` that `wanted` accepts. It reads little more than it must.
    pub fn newest_where(&self, key: &Key, limit: usize, wanted: impl Fn(&Memory) -> bool) -> Result<Vec<Memory>> {
        let mut reach = limit.max(1);
        loop {
            let mut memories = self.newest(key, reach)?;
            let is_everything = memories.len() < reach;
            memories.retain(&wanted);
            if is_everything || memories.len() >= limit {
                memories.truncate(limit);
                return Ok(memories);
            }
            reach = reach.saturating_mul(8);
        }
    }

    pub fn count(&self, key: &Key) -> Result<usize> {
        self.shelves().into_iter().map(|shelf| shelf.read(|snapshot| snapshot.count(key))).sum()
    }

    /// Oldest first.
    pub fn history(&self, memory: &Memory) -> Result<Vec<Step>> {
        let step = |record: &Record| {
            let change = match record.kind {
                Type::Memory if record.parents.is_empty() => "written",
                Type::Memory => "edited",
                Type::Forget if record.body().is_some_and(|it: Forgetting| it.replaced_by.is_some()) => "replaced",
                Type::Forget => "forgotten",
                Type::Restore => "restored",
                _ => return None,
            };
            let content = if record.kind == Type::Memory { record.body() } else { None };
            Some(Step { at: record.at, change, content })
        };
        Ok(self.records_of(memory)?.iter().filter_map(step).collect())
    }

    /// The live memories just before and after this one: in its episode if it has one, and otherwise in time.
    pub fn neighbours(&self, memory: &Memory) -> Result<Vec<Memory>> {
        const EACH_SIDE: usize = 2;
        /// Further back than this, finding neighbours in time would mean reading much of the store.
        const REACH: usize = 2000;
        let key = memory.episode.as_deref().map_or(Key::Live, Key::Episode);
        let mut others = if memory.is_turn() {
            self.newest_turns(&key, &Default::default(), REACH)?
        } else {
            self.newest(&key, REACH)?
        };
        let is_everything = others.len() < REACH;
        others.retain(|other| other.id != memory.id);
        let place = |it: &Memory| Reverse((it.time, it.position, it.id.clone()));
        let at = others.partition_point(|other| place(other) < place(memory));
        let end = (at + EACH_SIDE).min(others.len());
        let start = if at < others.len() || is_everything { at.saturating_sub(EACH_SIDE) } else { end };
        Ok(others.drain(start..end).rev().collect())
    }

    pub fn usage(&self, memory: &Memory) -> Result<Usage> {
        Ok(Usage::of(&self.records(memory.scope, &Subject::Usage(memory.id.clone()))?, memory.revived))
    }
}
