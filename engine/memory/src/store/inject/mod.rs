//! Chooses what to put before the agent on each occasion, and keeps the reason for all that it leaves out.

pub mod block;
mod call;
pub mod line;
mod pointers;
mod prompt;
mod start;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use sayonce_text::claims;

use self::block::Block;
pub use self::call::Call;
pub use self::start::Start;
use super::Store;
use super::recall::{Caveats, Found};
use crate::record::content::Kind;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::{Tier, Voice};
use crate::record::time::Zone;
use crate::record::usage::Status;

const RELAYED: &str = "What the user has said before, in an agent's wording:";
const POINTER_BYTES: usize = 330;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub start_bytes: usize,
    pub prompt_bytes: usize,
    pub prompt_memories: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { start_bytes: 4000, prompt_bytes: 1500, prompt_memories: 3 }
    }
}

pub type SourceTest<'a> = Box<dyn Fn(&Memory) -> bool + 'a>;

/// Who is about to read the block.
#[derive(Default)]
pub struct Audience<'a> {
    pub budget: Budget,
    /// Memories that are in its context already.
    pub seen: BTreeSet<Id>,
    /// The name of its client.
    pub client: &'a str,
    /// Tells the memories whose source its client could load, and does not here.
    pub passes_over: Option<SourceTest<'a>>,
    /// The session that it is in, whose own notes tell it nothing new.
    pub session: Option<&'a Id>,
    /// Whether it has the tools to open a turn that it is pointed to.
    pub can_open_history: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Omission {
    TooWeak,
    AlreadyShown,
    Twin,
    LoadedByClient,
    Outdated(Id),
    Done,
    Expired,
    Unvouched,
    Dead,
    NoRoom,
}

impl fmt::Display for Omission {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooWeak => write!(formatter, "too little of the prompt matches it"),
            Self::AlreadyShown => write!(formatter, "it is in this session's context already"),
            Self::Twin => write!(formatter, "another memory says the same"),
            Self::LoadedByClient => write!(formatter, "the client reads its source file by itself"),
            Self::Outdated(id) => write!(formatter, "{id} is newer and seems to contradict it"),
            Self::Done => write!(formatter, "the goal is done"),
            Self::Expired => write!(formatter, "it has expired"),
            Self::Unvouched => write!(formatter, "nobody has vouched for it; `sayonce review` can"),
            Self::Dead => write!(formatter, "it was never followed; `sayonce edit --revive` gives it another chance"),
            Self::NoRoom => write!(formatter, "the budget was used up"),
        }
    }
}

pub struct Considered {
    pub memory: Memory,
    /// For a prompt: how it matched.
    pub found: Option<Found>,
    /// The bytes that it takes in the block, or why it is not there.
    pub outcome: Result<usize, Omission>,
}

#[derive(Default)]
pub struct Injection {
    pub text: Option<String>,
    pub considered: Vec<Considered>,
    /// The deeds and earlier sessions that have had their say. They count as seen, like memories.
    pub spent: Vec<Id>,
}

impl Injection {
    pub fn shown(&self) -> impl Iterator<Item = (&Memory, usize)> {
        self.considered.iter().filter_map(|it| Some((&it.memory, *it.outcome.as_ref().ok()?)))
    }
}

/// Sorts memories by the evidence that they matter, the strongest first.
fn rank(memories: &mut [Memory], violated: &BTreeSet<Id>) {
    memories.sort_by_cached_key(|it| {
        let is_users = it.voice() == Voice::User;
        Reverse((it.pinned, is_users, it.repeats, violated.contains(&it.id), it.kind.is_standing(), it.time))
    });
}

/// A memory that may go into a block, and the heading that it would stand under.
struct Offer {
    heading: &'static str,
    memory: Memory,
    found: Option<Found>,
}

/// An offer that nothing speaks against, waiting for its share of the block.
struct Chosen {
    /// Its place among those considered.
    at: usize,
    heading: &'static str,
    caveats: Caveats,
    /// What its line would take uncut.
    full_bytes: usize,
}

struct Composer<'a> {
    store: &'a Store,
    audience: &'a Audience<'a>,
    block: Block,
    considered: Vec<Considered>,
    /// What the chosen memories say. Two machines, or the two scopes, can each hold the same words.
    said: BTreeSet<String>,
}

/// Whether two answers of agents are so alike that one line will do. What the user wrote is never left out for that.
fn speaks_for(shown: &Memory, other: &Memory) -> bool {
    shown.voice() == Voice::Relayed && other.voice() == Voice::Relayed && claims::is_akin(&shown.text, &other.text)
}

fn line_for(
    zone: &Zone,
    memory: &Memory,
    caveats: &Caveats,
    found: Option<&Found>,
    max_bytes: usize,
) -> Option<String> {
    if memory.is_turn() {
        return pointers::line(zone, memory, max_bytes);
    }
    if memory.kind == Kind::Episode {
        return line::pointer(zone, memory, caveats, max_bytes.min(POINTER_BYTES));
    }
    if memory.voice() == Voice::Relayed {
        return line::brief(zone, memory, caveats, max_bytes);
    }
    line::full(zone, memory, caveats, found.map_or(&[], |found| &found.matched), max_bytes)
}

impl<'a> Composer<'a> {
    fn new(store: &'a Store, audience: &'a Audience<'a>, bytes: usize) -> Self {
        Self { store, audience, block: Block::new(bytes), considered: Vec::new(), said: BTreeSet::new() }
    }

    fn is_dead(&self, memory: &Memory) -> Result<bool> {
        // What the user said does not stop mattering by being ignored.
        let is_spared = memory.pinned || memory.quote.is_some() || memory.repeats > 0;
        if is_spared || !matches!(memory.kind, Kind::Lesson | Kind::Fix) {
            return Ok(false);
        }
        Ok(self.store.usage(memory)?.counts.status() == Status::Dead)
    }

    fn objection(&self, memory: &Memory, caveats: &Caveats) -> Result<Option<Omission>> {
        let is_own = self.audience.session.is_some_and(|session| memory.source_id.as_deref() == Some(session.as_str()));
        if is_own || self.audience.seen.contains(&memory.id) {
            return Ok(Some(Omission::AlreadyShown));
        }
        let can_load = memory.loaded_by.iter().flat_map(|it| it.split(' ')).any(|it| it == self.audience.client);
        if can_load && !self.audience.passes_over.as_ref().is_some_and(|passes_over| passes_over(memory)) {
            return Ok(Some(Omission::LoadedByClient));
        }
        if memory.done {
            return Ok(Some(Omission::Done));
        }
        if memory.is_expired(self.store.now()) {
            return Ok(Some(Omission::Expired));
        }
        if memory.kind != Kind::Episode && memory.tier() != Tier::Advice {
            return Ok(Some(Omission::Unvouched));
        }
        // A rule is never dropped on a guess; its line says that it may be outdated.
        if let Some(newer) = &caveats.outdated_by
            && !memory.kind.is_standing()
        {
            return Ok(Some(Omission::Outdated(newer.clone())));
        }
        if self.is_dead(memory)? {
            return Ok(Some(Omission::Dead));
        }
        if self.said.contains(&memory.sentence()) {
            return Ok(Some(Omission::Twin));
        }
        Ok(None)
    }

    fn place(&mut self, heading: &'static str, line: Option<String>) -> Result<usize, Omission> {
        let line = line.ok_or(Omission::NoRoom)?;
        self.block.push(heading, &line);
        Ok(line.len() + 1)
    }

    /// Shares the block among the first few of `offers` that nothing speaks against.
    fn share(mut self, offers: Vec<Offer>) -> Result<Injection> {
        let mut chosen = Vec::new();
        for offer in offers {
            let omission = match self.choose(&offer, &chosen)? {
                Ok(choice) => {
                    self.said.insert(offer.memory.sentence());
                    chosen.push(choice);
                    // Until it is placed.
                    Omission::NoRoom
                }
                Err(omission) => omission,
            };
            self.considered.push(Considered { memory: offer.memory, found: offer.found, outcome: Err(omission) });
        }
        self.place_fairly(&chosen);
        Ok(self.finish())
    }

    /// Whether `offer`, the next to be considered, joins those `chosen` so far.
    fn choose(&self, offer: &Offer, chosen: &[Chosen]) -> Result<Result<Chosen, Omission>> {
        let Offer { heading, memory, found } = offer;
        if found.as_ref().is_some_and(|found| found.evidence < found.needed) {
            return Ok(Err(Omission::TooWeak));
        }
        if chosen.len() == self.audience.budget.prompt_memories {
            return Ok(Err(Omission::NoRoom));
        }
        if found.is_none() && chosen.iter().any(|it| speaks_for(&self.considered[it.at].memory, memory)) {
            return Ok(Err(Omission::Twin));
        }
        let caveats = match found {
            Some(found) => found.caveats.clone(),
            None => self.store.caveats(memory)?,
        };
        if let Some(objection) = self.objection(memory, &caveats)? {
            return Ok(Err(objection));
        }
        let is_relayed = memory.voice() == Voice::Relayed && memory.signature.is_none();
        let heading = if is_relayed { RELAYED } else { heading };
        let full_line = line_for(&self.store.zone, memory, &caveats, None, usize::MAX);
        let full_bytes = full_line.map_or(0, |line| line.len() + 1);
        Ok(Ok(Chosen { at: self.considered.len(), heading, caveats, full_bytes }))
    }

    /// Each line may take all the room that the later ones do not need of their equal shares.
    fn place_fairly(&mut self, chosen: &[Chosen]) {
        for (turn, choice) in chosen.iter().enumerate() {
            let room = self.block.room(choice.heading);
            let fair_share = room / (chosen.len() - turn);
            let kept_for_others: usize = chosen[turn + 1..].iter().map(|later| fair_share.min(later.full_bytes)).sum();
            let Considered { memory, found, .. } = &self.considered[choice.at];
            let line = line_for(&self.store.zone, memory, &choice.caveats, found.as_ref(), room - kept_for_others);
            self.considered[choice.at].outcome = self.place(choice.heading, line);
        }
    }

    fn finish(self) -> Injection {
        Injection { text: self.block.finish(), considered: self.considered, spent: Vec::new() }
    }
}
