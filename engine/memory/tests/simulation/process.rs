//! What a simulated process does: one call to the store, told to the model as it goes.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use sayonce_memory::record::content::Content;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::line::Record;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::tier::Tier;
use sayonce_memory::record::usage::{Outcome, Showing, Via};
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::shelf::{Effort, Pace, RollUp};
use sayonce_memory::store::import::{Arrival, Import, Row};
use sayonce_memory::store::recall::Search;
use sayonce_memory::store::{Store, Writer};
use sayonce_memory::{Kind, Origin, Result, Scope};

use crate::disk::Handle;
use crate::model::{CallId, Model, Revision, Story, mark_of, revisions_of};

pub const TOPICS: &[&str] = &["invoice rounding", "cache eviction", "deploy order", "invoice cache"];

pub type Job = fn(&mut Process) -> Result<()>;

/// Each job with its name and its usual weight.
pub const JOBS: &[(&str, Job, u32)] = &[
    ("remember", Process::remember, 5),
    ("replace", Process::replace, 1),
    ("import", Process::import, 2),
    ("edit", Process::edit, 4),
    ("forget", Process::forget, 3),
    ("restore", Process::restore, 2),
    ("purge", Process::purge, 2),
    ("show", Process::show, 1),
    ("list", Process::list, 5),
    ("recall", Process::recall, 1),
    ("pack", |process| process.store.project.upkeep(Effort::Bounded), 3),
    ("index", Process::index, 5),
    ("drop the index", Process::drop_index, 1),
    ("sync", Process::sync, 1),
];

/// What all processes of a run share, besides the disk.
#[derive(Default)]
pub struct World {
    pub model: RefCell<Model>,
    /// An earlier copy of the project's records, as another machine would hold.
    pub remote: RefCell<Vec<Record>>,
}

pub struct Process {
    pub store: Store,
    world: Rc<World>,
    call: CallId,
    rng: Rng,
}

fn scope_of(number: usize) -> Scope {
    if number % 7 == 6 { Scope::User } else { Scope::Project }
}

impl Process {
    pub fn new(handle: Handle, world: Rc<World>, call: CallId, pace: Pace) -> Self {
        let rng = handle.disk.borrow_mut().rng.fork();
        Self { store: Store::open(Rc::new(handle), "/home", &Id::derived(&["project"]), pace), world, call, rng }
    }

    fn tell(&self, mark: &str, change: impl FnOnce(&mut Story, CallId)) {
        change(self.world.model.borrow_mut().story(mark), self.call);
    }

    fn start(&self) -> usize {
        self.world.model.borrow().calls[self.call].start
    }

    /// The same mark always gives the same words, so that an import can be repeated.
    fn draft(&self, mark: &str, number: usize, origin: Origin) -> (Content, Scope) {
        let text = format!("{mark} is about {}", TOPICS[number % TOPICS.len()]);
        let kind = if number % 5 == 1 { Kind::Rule } else { Kind::Episode };
        self.tell(mark, |story, call| story.revisions.push(Revision { name: "r0".into(), call, settles: vec![] }));
        let content = Content { reason: Some("r0".into()), ..Content::new(kind, text, origin, self.store.now()) };
        (content, scope_of(number))
    }

    /// Some memory that exists or once did, with a leaning to the same few.
    fn pick(&mut self) -> Result<Option<Memory>> {
        let ids: Vec<_> = self.world.model.borrow().stories.values().filter_map(|story| story.id.clone()).collect();
        let at = self.rng.usize(..ids.len().max(1)).min(self.rng.usize(..ids.len().max(1)));
        ids.get(at).map_or(Ok(None), |id| self.store.find(id))
    }

    pub fn remember(&mut self) -> Result<()> {
        self.write_new(None)
    }

    fn replace(&mut self) -> Result<()> {
        let Some(old) = self.pick()? else { return Ok(()) };
        let is_candidate = old.tier() == Tier::Candidate;
        // One project's memory does not retire one that holds in all.
        if old.scope == Scope::User && scope_of(self.call) == Scope::Project && !is_candidate {
            return self.write_new(Some(old.id));
        }
        self.tell(mark_of(&old), |story, call| {
            story.forgets.push(call);
            story.is_quoted |= is_candidate;
        });
        self.write_new(Some(old.id))
    }

    fn write_new(&mut self, replaces: Option<Id>) -> Result<()> {
        let mark = format!("mark{}q", self.call);
        let origin = if self.rng.u8(..3) == 0 { Origin::Observed } else { Origin::User };
        let (content, scope) = self.draft(&mark, self.call, origin);
        let journal = format!("{}/sessions/{}.jsonl", self.store.project.folder, self.call);
        // Flushed, because a torn copy is no longer the text, and no purge could know it.
        self.store.storage().publish(&journal, content.text.as_bytes(), sayonce_memory::Durability::Durable)?;
        let written = self.store.remember(Content { replaces, ..content }, scope)?;
        self.tell(&mark, |story, _| story.id = Some(written.memory.id));
        Ok(())
    }

    fn import(&mut self) -> Result<()> {
        let (mut import, mut ids) = (Import::new(&self.store), Vec::new());
        for number in 0..self.rng.usize(1..9) {
            let mark = format!("row{number}q");
            let (content, scope) = self.draft(&mark, number, Origin::Imported);
            let (Arrival::Added(id) | Arrival::Known(id)) = import.add(Row { content, scope, is_retired: false })?;
            ids.push((mark, id));
        }
        import.finish()?;
        ids.into_iter().for_each(|(mark, id)| self.tell(&mark, |story, _| story.id = Some(id)));
        Ok(())
    }

    /// What sayonce observed is rewritten many times over, so that packing drops some revisions.
    fn edit(&mut self) -> Result<()> {
        let Some(mut memory) = self.pick()?.filter(Memory::is_live) else { return Ok(()) };
        for turn in 0..if memory.origin == Origin::Observed { self.rng.u8(1..7) } else { 1 } {
            let (name, settles) = (format!("r{}.{turn}", self.call), revisions_of(&memory));
            self.tell(mark_of(&memory), |it, call| it.revisions.push(Revision { name: name.clone(), call, settles }));
            memory = self.store.edit(memory, Writer::User, |content| content.reason = Some(name))?;
        }
        Ok(())
    }

    fn forget(&mut self) -> Result<()> {
        let Some(memory) = self.pick()? else { return Ok(()) };
        self.tell(mark_of(&memory), |story, call| story.forgets.push(call));
        self.store.forget(&mut [memory], Writer::User)
    }

    fn restore(&mut self) -> Result<()> {
        let Some(memory) = self.pick()? else { return Ok(()) };
        self.tell(mark_of(&memory), |story, call| story.restores.push(call));
        self.store.restore(memory).map(drop)
    }

    pub fn purge(&mut self) -> Result<()> {
        let Some(memory) = self.pick()? else { return Ok(()) };
        self.tell(mark_of(&memory), |story, call| story.purges.push(call));
        self.store.purge(&[memory]).map(drop)
    }

    /// Enough showings at once that two calls lead to a tally.
    fn show(&mut self) -> Result<()> {
        let Some(memory) = self.pick()? else { return Ok(()) };
        let (shelf, count) = (self.store.shelf(memory.scope), self.rng.u32(1..90));
        self.tell(mark_of(&memory), |story, call| story.showings.push((call, count)));
        let showing = |_| Showing {
            id: Id::random(self.store.storage()),
            time: self.store.now(),
            session: memory.id.clone(),
            via: Via::Start,
            bytes: 80,
            outcome: Outcome::Followed,
            evidence: String::new(),
            weak: false,
            stops: 0,
        };
        let roll_up = RollUp::new(shelf);
        shelf.write(&(0..count).map(showing).map(|it| roll_up.record(&memory.id, it)).collect::<Vec<_>>())
    }

    pub fn list(&mut self) -> Result<()> {
        let live = self.store.all(&Key::Live)?;
        self.world.model.borrow().check_all(&live, self.start());
        for memory in &live {
            let shown = self.store.usage(memory)?.counts.shown;
            self.world.model.borrow().check_shown(mark_of(memory), shown, self.start());
        }
        Ok(())
    }

    fn recall(&mut self) -> Result<()> {
        let results = self.store.recall(Search::new(self.rng.choice(TOPICS).unwrap(), 5))?;
        let found: Vec<_> = results.into_iter().map(|found| found.memory).collect();
        self.world.model.borrow().check_some(&found, self.start());
        Ok(())
    }

    pub fn index(&mut self) -> Result<()> {
        self.store.shelves().into_iter().try_for_each(|shelf| shelf.upkeep(Effort::Full))
    }

    pub fn drop_index(&mut self) -> Result<()> {
        self.store.shelves().into_iter().for_each(|shelf| shelf.discard_index());
        Ok(())
    }

    fn sync(&mut self) -> Result<()> {
        let earlier = self.world.remote.take();
        self.store.project.absorb(earlier)?;
        let records = self.store.project.all_records()?;
        self.world.remote.replace(records);
        Ok(())
    }
}
