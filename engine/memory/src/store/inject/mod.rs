//! Chooses what to put before the agent on each occasion, and keeps the reason for all that it leaves out.

pub mod block;
mod call;
pub mod line;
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

/// Who is about to read the block.
#[derive(Default)]
pub struct Audience<'a> {
    pub budget: Budget,
    /// Memories that are in its context already.
    pub seen: BTreeSet<Id>,
    /// The name of its client.
    pub client: &'a str,
    /// The session that it is in, whose own notes tell it nothing new.
    pub session: Option<&'a Id>,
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
    /// The deeds that have had their say. They count as seen, like memories.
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
        Ok(match &caveats.outdated_by {
            _ if is_own || self.audience.seen.contains(&memory.id) => Some(Omission::AlreadyShown),
            _ if memory.loaded_by.iter().flat_map(|it| it.split(' ')).any(|it| it == self.audience.client) => {
                Some(Omission::LoadedByClient)
            }
            _ if memory.done => Some(Omission::Done),
            _ if memory.is_expired(self.store.now()) => Some(Omission::Expired),
            _ if memory.kind != Kind::Episode && memory.tier() != Tier::Advice => Some(Omission::Unvouched),
            // A rule is never dropped on a guess; its line says that it may be outdated.
            Some(newer) if !memory.kind.is_standing() => Some(Omission::Outdated(newer.clone())),
            _ if self.is_dead(memory)? => Some(Omission::Dead),
            _ if self.said.contains(&memory.sentence()) => Some(Omission::Twin),
            _ => None,
        })
    }

    fn place(&mut self, heading: &'static str, line: Option<String>) -> Result<usize, Omission> {
        let line = line.ok_or(Omission::NoRoom)?;
        self.block.push(heading, &line);
        Ok(line.len() + 1)
    }

    /// Shares the block among the first few of `offers` that nothing speaks against.
    fn share(mut self, offers: Vec<Offer>) -> Result<Injection> {
        let mut chosen: Vec<(usize, &str, Caveats, usize)> = Vec::new();
        for Offer { heading, memory, found } in offers {
            let heading =
                if memory.voice() == Voice::Relayed && memory.signature.is_none() { RELAYED } else { heading };
            let omission = if found.as_ref().is_some_and(|found| found.evidence < found.needed) {
                Omission::TooWeak
            } else if chosen.len() == self.audience.budget.prompt_memories {
                Omission::NoRoom
            } else if found.is_none() && chosen.iter().any(|(at, ..)| speaks_for(&self.considered[*at].memory, &memory))
            {
                Omission::Twin
            } else {
                let caveats = match &found {
                    Some(found) => found.caveats.clone(),
                    None => self.store.caveats(&memory)?,
                };
                self.objection(&memory, &caveats)?.unwrap_or_else(|| {
                    let length = line_for(&self.store.zone, &memory, &caveats, None, usize::MAX)
                        .map_or(0, |line| line.len() + 1);
                    self.said.insert(memory.sentence());
                    chosen.push((self.considered.len(), heading, caveats, length));
                    Omission::NoRoom
                })
            };
            self.considered.push(Considered { memory, found, outcome: Err(omission) });
        }
        for (turn, (at, heading, caveats, _)) in chosen.iter().enumerate() {
            let room = self.block.room(heading);
            let fair_share = room / (chosen.len() - turn);
            let kept_for_others: usize = chosen[turn + 1..].iter().map(|(.., length)| fair_share.min(*length)).sum();
            let Considered { memory, found, .. } = &self.considered[*at];
            let line = line_for(&self.store.zone, memory, caveats, found.as_ref(), room - kept_for_others);
            self.considered[*at].outcome = self.place(heading, line);
        }
        Ok(self.finish())
    }

    fn finish(self) -> Injection {
        Injection { text: self.block.finish(), considered: self.considered, spent: Vec::new() }
    }
}
