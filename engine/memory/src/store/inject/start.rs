//! What a session or a subagent starts with.

use std::collections::BTreeSet;

use sayonce_text::words::count;

use super::{Audience, Composer, Considered, Injection, Omission, POINTER_BYTES, RELAYED, line, rank, speaks_for};
use crate::record::content::Kind;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::{Precedence, Voice};
use crate::shelf::keys::Key;
use crate::store::recall::Caveats;
use crate::store::{Store, workspace};

const RULE_BYTES: usize = 1000;
const NOTE_BYTES: usize = 350;
/// Kept free for the line that says how many rules did not fit.
const OVERFLOW_NOTE_BYTES: usize = 90;
/// With less room than this no line fits, so the rest need not be looked into.
const MIN_LINE_BYTES: usize = 30;
const GOALS: usize = 5;

pub enum Start {
    /// What says how to work, and no more.
    Subagent,
    /// Advice, goals, and the latest work in this worktree and on this branch.
    Session,
    /// The same, but with this session's own episode, if it has one.
    AfterCompaction(Option<Id>),
}

struct Group {
    key: Key<'static>,
    /// The percentage of the budget that it may take. What is left out waits for its occasion, or for a prompt.
    share: usize,
    /// How many of the newest are weighed.
    reach: usize,
    is_for_subagents: bool,
}

/// In order. An agent or a file can pin too, so pinning alone earns only a share before the user's own rules.
const GROUPS: &[Group] = &[
    Group { key: Key::Pinned, share: 50, reach: 100, is_for_subagents: true },
    Group { key: Key::Start(Precedence::UsersRule), share: 100, reach: 2000, is_for_subagents: true },
    Group { key: Key::Start(Precedence::UsersNote), share: 20, reach: 8, is_for_subagents: false },
    Group { key: Key::Start(Precedence::Heard), share: 42, reach: 300, is_for_subagents: true },
    Group { key: Key::Start(Precedence::OtherRule), share: 100, reach: 2000, is_for_subagents: true },
    Group { key: Key::Start(Precedence::OtherNote), share: 12, reach: 6, is_for_subagents: false },
];

fn heading(memory: &Memory) -> &'static str {
    if memory.kind == Kind::Goal {
        return "Open goals:";
    }
    match memory.voice() {
        Voice::User if memory.kind.is_standing() => {
            "The user's standing rules and preferences. Follow them without being reminded."
        }
        Voice::User => "The user's notes and corrections:",
        Voice::Relayed => RELAYED,
        Voice::Agent => "Saved by an agent; the user has not confirmed these:",
        Voice::Elsewhere | Voice::Observed => "From imported files, other tools or the team:",
    }
}

impl Composer<'_> {
    /// Adds a line of at most `room` bytes. A memory of ordinary length comes whole or not at all.
    fn offer(&mut self, memory: &Memory, room: usize) -> Result<Result<usize, Omission>> {
        let heading = heading(memory);
        let room = room.min(self.block.room(heading).saturating_sub(OVERFLOW_NOTE_BYTES));
        let max_bytes = if memory.kind.is_standing() || memory.quote.is_some() { RULE_BYTES } else { NOTE_BYTES };
        let may_fit = room >= max_bytes.min(memory.text.len() + MIN_LINE_BYTES / 2);
        let caveats = if may_fit { self.store.caveats(memory)? } else { Caveats::default() };
        if let Some(omission) = self.objection(memory, &caveats)? {
            return Ok(Err(omission));
        }
        if !may_fit {
            return Ok(Err(Omission::NoRoom));
        }
        let line = line::brief(&self.store.zone, memory, &caveats, max_bytes).filter(|line| line.len() <= room);
        if line.is_some() {
            self.said.insert(memory.sentence());
        }
        Ok(self.place(heading, line))
    }

    /// Returns how many rules were beyond the group's reach.
    fn group(&mut self, group: &Group, violated: &mut Option<BTreeSet<Id>>) -> Result<usize> {
        let mut memories = self.store.newest(&group.key, group.reach)?;
        let is_cut = memories.len() == group.reach && group.share == 100;
        let unread = if is_cut { self.store.count(&group.key)? - group.reach } else { 0 };
        memories.retain(|memory| !memory.pinned || self.considered.iter().all(|it| it.memory.id != memory.id));
        if memories.len() > 1 {
            let violated = match violated {
                Some(known) => known,
                None => violated.insert(self.store.violated()?),
            };
            rank(&mut memories, violated);
        }
        let mut room = self.audience.budget.start_bytes * group.share / 100;
        let is_crowded = memories.iter().map(|memory| memory.text.len()).sum::<usize>() > room;
        for memory in memories {
            let is_spoken_for = |it: &Considered| it.outcome.is_ok() && speaks_for(&it.memory, &memory);
            let is_twin = is_crowded && memory.text.len() < room && self.considered.iter().any(is_spoken_for);
            let outcome = if is_twin { Err(Omission::Twin) } else { self.offer(&memory, room)? };
            room = room.saturating_sub(*outcome.as_ref().unwrap_or(&0));
            // One that is pinned comes up again with its own group.
            if outcome.is_ok() || !matches!(group.key, Key::Pinned) {
                self.considered.push(Considered { memory, found: None, outcome });
            }
        }
        Ok(unread)
    }

    fn advice(&mut self, start: &Start) -> Result<()> {
        let mut violated = None;
        let mut left_out = 0;
        for group in GROUPS.iter().filter(|group| group.is_for_subagents || !matches!(start, Start::Subagent)) {
            left_out += self.group(group, &mut violated)?;
        }
        let is_missed = |it: &&Considered| it.outcome == Err(Omission::NoRoom) && it.memory.kind.is_standing();
        left_out += self.considered.iter().filter(is_missed).count();
        if left_out > 0 {
            let rules = count(left_out, "more rule", "more rules");
            self.block.push("", &format!("{rules} did not fit; list_memory with kind \"rule\" has them all."));
        }
        Ok(())
    }

    fn goals(&mut self) -> Result<()> {
        for memory in self.store.newest(&Key::OpenGoal, GOALS)? {
            let outcome = self.offer(&memory, NOTE_BYTES)?;
            self.considered.push(Considered { memory, found: None, outcome });
        }
        Ok(())
    }

    fn last_work(&mut self, memory: Memory) -> Result<()> {
        const HEADING: &str = "Where work last stopped here, for background:";
        let caveats = Caveats::default();
        let outcome = match self.objection(&memory, &caveats)? {
            Some(omission) => Err(omission),
            None => {
                let room = self.block.room(HEADING).min(POINTER_BYTES);
                let line = line::pointer(&self.store.zone, &memory, &caveats, room);
                self.place(HEADING, line)
            }
        };
        self.considered.push(Considered { memory, found: None, outcome });
        Ok(())
    }
}

impl Store {
    fn violated(&self) -> Result<BTreeSet<Id>> {
        let mut ids = BTreeSet::new();
        for shelf in self.shelves() {
            ids.extend(shelf.read(|snapshot| snapshot.violated())?);
        }
        Ok(ids)
    }

    /// The latest episode on this branch that was in this worktree, or names none. One that a wrong clock dated
    /// in the future gives way to any other.
    fn latest_work_here(&self) -> Result<Option<Memory>> {
        let workspace = self.workspace.as_deref();
        let branch = workspace.and_then(workspace::named_branch);
        let worktree = workspace.and_then(|it| it.worktree());
        let now = self.now();
        let mut episodes = Vec::new();
        for worktree in [worktree.as_deref(), None] {
            let key = Key::Thread { worktree, branch: branch.as_deref() };
            episodes.extend(self.newest(&key, 1)?);
            if episodes.last().is_some_and(|episode| episode.time > now) {
                episodes.extend(self.newest_where(&key, 1, |episode| episode.time <= now)?);
            }
        }
        Ok(episodes.into_iter().max_by_key(|episode| (episode.time <= now, episode.time)))
    }

    pub fn context_for_start(&self, start: &Start, audience: &Audience) -> Result<Injection> {
        let mut composer = Composer::new(self, audience, audience.budget.start_bytes);
        composer.advice(start)?;
        let episode = match start {
            Start::Subagent => return Ok(composer.finish()),
            Start::Session => self.latest_work_here()?,
            Start::AfterCompaction(Some(id)) => self.find(id)?.filter(Memory::is_live),
            Start::AfterCompaction(None) => None,
        };
        composer.goals()?;
        if let Some(episode) = episode {
            composer.last_work(episode)?;
        }
        Ok(composer.finish())
    }
}
