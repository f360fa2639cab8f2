//! What was asked of the store and what it acknowledged, and from that, what a reader may and must see.
//!
//! The model knows nothing of files. A call that failed or was killed may or may not have taken effect.

use std::collections::BTreeMap;

use sayonce_memory::Origin;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;

pub type Tick = usize;
/// An index into `Model::calls`.
pub type CallId = usize;

#[derive(Debug)]
pub struct Call {
    pub start: Tick,
    /// `Tick::MAX` while it runs.
    pub end: Tick,
    pub is_acknowledged: bool,
    /// It was killed, or the disk failed it.
    pub is_disturbed: bool,
}

#[derive(Debug)]
pub struct Revision {
    pub name: String,
    pub call: CallId,
    /// The revisions that its writer had read.
    pub settles: Vec<String>,
}

/// The calls that concerned one memory.
#[derive(Debug, Default)]
pub struct Story {
    pub id: Option<Id>,
    pub revisions: Vec<Revision>,
    pub forgets: Vec<CallId>,
    pub restores: Vec<CallId>,
    pub purges: Vec<CallId>,
    pub showings: Vec<(CallId, u32)>,
    /// It was a candidate, and its successor keeps its words as evidence. A purge names that one and leaves it.
    pub is_quoted: bool,
}

#[derive(Default)]
pub struct Model {
    clock: Tick,
    pub calls: Vec<Call>,
    /// By mark: a word that only this memory holds.
    pub stories: BTreeMap<String, Story>,
    last_power_cut: Tick,
}

pub fn mark_of(memory: &Memory) -> &str {
    memory.text.split(' ').next().unwrap()
}

/// The name of the present revision, and of those in conflict with it.
pub fn revisions_of(memory: &Memory) -> Vec<String> {
    [&memory.content].into_iter().chain(&memory.conflicts).map(|it| it.reason.clone().unwrap()).collect()
}

impl Model {
    pub fn tick(&mut self) -> Tick {
        self.clock += 1;
        self.clock
    }

    pub fn begin(&mut self) -> CallId {
        let start = self.tick();
        self.calls.push(Call { start, end: Tick::MAX, is_acknowledged: false, is_disturbed: false });
        self.calls.len() - 1
    }

    pub fn end(&mut self, call: CallId, is_acknowledged: bool, is_disturbed: bool) {
        self.calls[call] = Call { end: self.tick(), is_acknowledged, is_disturbed, ..self.calls[call] };
    }

    pub fn note_power_cut(&mut self) {
        self.last_power_cut = self.tick();
    }

    pub fn story(&mut self, mark: &str) -> &mut Story {
        self.stories.entry(mark.to_owned()).or_default()
    }

    fn is_done(&self, call: CallId, by: Tick) -> bool {
        self.calls[call].is_acknowledged && self.calls[call].end < by
    }

    fn follows(&self, later: CallId, earlier: CallId) -> bool {
        self.calls[later].start > self.calls[earlier].end
    }

    fn must_be_gone(&self, story: &Story, since: Tick) -> bool {
        let stands = |&forget: &CallId| story.restores.iter().all(|&restore| self.follows(forget, restore));
        story.purges.iter().any(|&purge| self.is_done(purge, since))
            || story.forgets.iter().any(|forget| self.is_done(*forget, since) && stands(forget))
    }

    fn must_be_live(&self, story: &Story, since: Tick) -> bool {
        let is_undone =
            |&forget: &CallId| story.restores.iter().any(|&it| self.is_done(it, since) && self.follows(it, forget));
        story.revisions.iter().any(|revision| self.is_done(revision.call, since))
            && story.purges.is_empty()
            && story.forgets.iter().all(is_undone)
    }

    /// Checks some of the live memories, as a read that began at `since` gave them.
    pub fn check_some(&self, live: &[Memory], since: Tick) {
        for memory in live {
            let (mark, shown) = (mark_of(memory), revisions_of(memory));
            let story = &self.stories[mark];
            assert!(!self.must_be_gone(story, since), "{mark} was forgotten or purged, and has returned: {story:?}");
            assert_eq!(live.iter().filter(|other| mark_of(other) == mark).count(), 1, "{mark} is there twice");
            for Revision { name, call, .. } in &story.revisions {
                let mut later = story.revisions.iter().filter(|other| other.settles.contains(name));
                if shown.contains(name) {
                    assert!(!later.any(|it| self.is_done(it.call, since)), "{mark} shows the old {name}: {story:?}");
                } else if self.is_done(*call, since) && memory.origin != Origin::Observed {
                    assert!(later.next().is_some(), "the acknowledged {name} of {mark} is lost: {story:?}");
                }
            }
        }
    }

    /// Checks all the live memories.
    pub fn check_all(&self, live: &[Memory], since: Tick) {
        self.check_some(live, since);
        for (mark, story) in self.stories.iter().filter(|(_, story)| self.must_be_live(story, since)) {
            assert!(live.iter().any(|it| mark_of(it) == mark), "{mark} was acknowledged, and is lost: {story:?}");
        }
    }

    pub fn check_shown(&self, mark: &str, shown: u32, since: Tick) {
        let story = &self.stories[mark];
        let most: u32 = story.showings.iter().map(|(_, count)| count).sum();
        let sure = story.showings.iter().filter(|(call, _)| self.is_done(*call, since) && story.purges.is_empty());
        let least: u32 = sure.map(|(_, count)| count).sum();
        assert!((least..=most).contains(&shown), "{mark} was shown {least} to {most} times, not {shown}");
    }

    /// The marks that no file may hold while nothing runs. A process that raced the purge takes back what it wrote,
    /// unless it is disturbed or the power fails; that is left to the next upkeep.
    pub fn erased(&self, is_after_upkeep: bool) -> impl Iterator<Item = &String> {
        let is_finished = move |&purge: &CallId| {
            let is_power_kept = self.last_power_cut < self.calls[purge].start;
            let mut racing =
                (0..self.calls.len()).filter(|&it| it != purge && !self.follows(it, purge) && !self.follows(purge, it));
            self.calls[purge].is_acknowledged
                && (is_after_upkeep || racing.all(|it| is_power_kept && !self.calls[it].is_disturbed))
        };
        let is_erased = move |story: &Story| !story.is_quoted && story.purges.iter().any(is_finished);
        self.stories.iter().filter(move |(_, story)| is_erased(story)).map(|(mark, _)| mark)
    }
}
