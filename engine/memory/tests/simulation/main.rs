//! Runs writers, readers, packers, indexers and purges against one another, step by step, over a disk that fails.
//!
//! A seed replays a whole run. `SAYONCE_SEEDS=0..100000` chooses the seeds, and a single one, such as
//! `SAYONCE_SEEDS=42`, prints each event too.

mod disk;
mod model;
mod process;

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::panic::catch_unwind;
use std::rc::Rc;

use corosensei::{Coroutine, CoroutineResult, Yielder};
use fastrand::Rng;
use sayonce_memory::record::time::DAY;
use sayonce_memory::shelf::Pace;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::recall::Search;
use sayonce_memory::{Error, Result};

use self::disk::{Bug, Disk, Handle};
use self::model::CallId;
use self::process::{JOBS, Job, Process, TOPICS, World};

const USUAL_SEEDS: Range<u64> = 0..300;

struct Running {
    call: CallId,
    body: Coroutine<(), (), Result<()>>,
    has_failed: Rc<Cell<bool>>,
    /// Others finish whole calls between any two of its steps.
    is_slow: bool,
}

struct Run {
    rng: Rng,
    disk: Rc<RefCell<Disk>>,
    world: Rc<World>,
    /// Each job as often as its weight. A run leaves some out, so that the others meet more often.
    jobs: Vec<(&'static str, Job)>,
    running: Vec<Running>,
    is_traced: bool,
}

impl Run {
    fn new(seed: u64, bug: Option<Bug>, is_traced: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let chosen = JOBS.iter().enumerate().filter(|(at, _)| *at == 0 || rng.u8(..4) > 0);
        let jobs = chosen.flat_map(|(_, &(name, job, weight))| (0..weight).map(move |_| (name, job))).collect();
        let disk = Rc::new(RefCell::new(Disk::new(rng.fork(), bug)));
        Self { rng, disk, world: Rc::default(), jobs, running: Vec::new(), is_traced }
    }

    fn trace(&self, event: std::fmt::Arguments) {
        if self.is_traced {
            println!("{event}");
        }
    }

    fn spawn(&mut self) {
        let (name, job) = *self.rng.choice(&self.jobs).unwrap();
        let pace = if self.rng.u8(..4) == 0 { Pace::Prompt } else { Pace::Patient };
        let (call, has_failed) = (self.world.model.borrow_mut().begin(), Rc::new(Cell::new(false)));
        self.trace(format_args!("{call} starts: {name}, {pace:?}"));
        let (disk, world, failed) = (self.disk.clone(), self.world.clone(), has_failed.clone());
        let body = Coroutine::new(move |yielder: &Yielder<(), ()>, ()| {
            let yielder = std::ptr::from_ref(yielder);
            // SAFETY: only this process's store holds the closure, and it is dropped before the coroutine ends.
            let pause = Rc::new(move || unsafe { (*yielder).suspend(()) });
            job(&mut Process::new(Handle { disk, pause, has_failed: failed }, world, call, pace))
        });
        self.running.push(Running { call, body, has_failed, is_slow: self.rng.u8(..4) == 0 });
    }

    /// Lets one process take a few steps, or very many while the others stand still.
    fn advance(&mut self, at: usize) {
        let longest = if self.running[at].is_slow { 1 } else { *self.rng.choice(&[1, 3, 10, 300, 300]).unwrap() };
        for _ in 0..self.rng.u32(1..=longest) {
            if let CoroutineResult::Return(outcome) = self.running[at].body.resume(()) {
                let Running { call, has_failed, .. } = self.running.swap_remove(at);
                self.trace(format_args!("{call} ends: {outcome:?}, failed by the disk: {}", has_failed.get()));
                let is_excused = has_failed.get() || matches!(outcome, Ok(()) | Err(Error::NotFound(_)));
                assert!(is_excused, "call {call} failed on a sound disk: {outcome:?}");
                return self.world.model.borrow_mut().end(call, outcome.is_ok(), has_failed.get());
            }
        }
    }

    fn kill(&mut self, at: usize) {
        let call = self.running.swap_remove(at).call;
        self.trace(format_args!("{call} is killed"));
        self.world.model.borrow_mut().end(call, false, true);
    }

    fn cut_power(&mut self) {
        while !self.running.is_empty() {
            self.kill(0);
        }
        self.trace(format_args!("the power fails"));
        self.disk.borrow_mut().cut_power();
        self.world.model.borrow_mut().note_power_cut();
        // Its records might bring back a write that was never acknowledged, long after the model has settled it.
        self.world.remote.take();
    }

    /// Some calls, a few at a time, under one mix of troubles.
    fn busy_spell(&mut self) {
        let mut sometimes = |odds: Range<u32>| (self.rng.u8(..4) == 0).then(|| self.rng.u32(odds));
        let (kills, cuts, fails, room) = (sometimes(5..40), sometimes(8..60), sometimes(15..200), sometimes(0..6000));
        let used = self.disk.borrow().used();
        self.disk.borrow_mut().fails_one_in = fails;
        self.disk.borrow_mut().capacity = room.map(|room| used + room as usize);
        let (mut calls_left, at_once) = (self.rng.u32(4..16), self.rng.usize(1..=4));
        while calls_left > 0 || !self.running.is_empty() {
            if calls_left > 0 && self.running.len() < at_once {
                calls_left -= 1;
                self.spawn();
                continue;
            }
            let at = self.rng.usize(..self.running.len());
            let mut strikes = |odds: Option<u32>| odds.is_some_and(|odds| self.rng.u32(..odds) == 0);
            match (strikes(cuts), strikes(kills)) {
                (true, _) => self.cut_power(),
                (_, true) => self.kill(at),
                _ => self.advance(at),
            }
        }
        let disk = &mut *self.disk.borrow_mut();
        (disk.fails_one_in, disk.capacity) = (None, None);
    }

    /// Runs `work` with nothing else going on.
    fn alone<T>(&self, pace: Pace, work: impl FnOnce(&mut Process) -> Result<T>) -> T {
        let call = self.world.model.borrow_mut().begin();
        let handle = Handle { disk: self.disk.clone(), pause: Rc::new(|| ()), has_failed: Rc::default() };
        let outcome = work(&mut Process::new(handle, self.world.clone(), call, pace));
        self.world.model.borrow_mut().end(call, true, false);
        outcome.expect("a call that runs alone on a sound disk succeeds")
    }

    fn check_erased(&self, is_after_upkeep: bool) {
        for mark in self.world.model.borrow().erased(is_after_upkeep) {
            assert_eq!(self.disk.borrow().paths_holding(mark), [""; 0], "{mark} was purged, and its bytes remain");
        }
    }

    /// All that a user can ask of the store.
    fn answers(&self) -> Vec<String> {
        self.alone(Pace::Prompt, |process| {
            let (store, mut answers) = (&process.store, Vec::new());
            for memory in [store.all(&Key::Live)?, store.all(&Key::Retired)?].concat() {
                let counts = store.usage(&memory)?.counts;
                answers.push(format!("{} {counts:?}", serde_json::to_string(&memory).unwrap()));
            }
            for topic in &TOPICS[2..] {
                answers
                    .extend(store.recall(Search::new(topic, 5))?.iter().map(|it| format!("{topic}: {}", it.memory.id)));
            }
            Ok(answers)
        })
    }

    fn play(mut self) {
        for _ in 0..self.rng.u8(2..=3) {
            self.busy_spell();
            self.check_erased(false);
            if self.rng.u8(..3) == 0 {
                self.cut_power();
                self.check_erased(false);
            }
            self.alone(Pace::Prompt, Process::list);
            self.disk.borrow_mut().now += 2 * DAY;
        }
        let answers = self.answers();
        self.alone(Pace::Patient, Process::index);
        self.check_erased(true);
        assert_eq!(self.answers(), answers, "upkeep changed an answer");
        self.alone(Pace::Patient, Process::drop_index);
        self.alone(Pace::Patient, Process::index);
        assert_eq!(self.answers(), answers, "the rebuilt index answers differently");
        let audit = self.alone(Pace::Patient, |process| process.store.project.audit());
        assert_eq!((audit.mismatched, audit.damaged_lines, audit.unfinished_purges), (0, 0, 0), "{audit:?}");
        assert!(audit.set_aside.is_empty() && !audit.is_index_damaged, "{audit:?}");
    }
}

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("SAYONCE_SEEDS") else { return USUAL_SEEDS };
    let number = |text: &str| text.parse::<u64>().expect("SAYONCE_SEEDS is a seed or a range, as in 42 or 0..1000");
    text.split_once("..").map_or_else(|| number(&text)..number(&text) + 1, |(from, to)| number(from)..number(to))
}

fn complaint(seed: u64, bug: Option<Bug>, is_traced: bool) -> Option<String> {
    let panic = catch_unwind(|| Run::new(seed, bug, is_traced).play()).err()?;
    Some(panic.downcast_ref::<String>().cloned().unwrap_or_default())
}

#[test]
fn planted_bugs_are_caught() {
    let cases = [
        (Bug::NoFlush, "is lost"),
        (Bug::NoStamp, "is lost"),
        (Bug::NoSweep, "its bytes remain"),
        (Bug::DroppedForget, "has returned"),
    ];
    for (bug, words) in cases {
        let is_caught = |seed| complaint(seed, Some(bug), false).is_some_and(|text| text.contains(words));
        // The race that the stamp prevents is rare, and any change to the store's steps moves it to other seeds.
        let seed = (0..10_000).find(|&seed| is_caught(seed)).unwrap_or_else(|| panic!("no seed caught {bug:?}"));
        println!("seed {seed} caught {bug:?}");
    }
}

/// Seeds meet this about once in 100,000: the second purge finds clean what the first never flushed.
#[test]
fn a_purge_that_follows_a_failed_one_outlives_a_power_cut() {
    for (failing_step, seed) in (0..40).flat_map(|step| (0..4).map(move |seed| (step, seed))) {
        let mut run = Run::new(seed, None, false);
        run.alone(Pace::Patient, Process::remember);

        let (disk, steps) = (run.disk.clone(), Cell::new(0));
        let pause =
            move || disk.borrow_mut().fails_one_in = (steps.replace(steps.get() + 1) >= failing_step).then_some(1);
        let handle = Handle { disk: run.disk.clone(), pause: Rc::new(pause), has_failed: Rc::default() };
        let call = run.world.model.borrow_mut().begin();
        Process::new(handle, run.world.clone(), call, Pace::Patient).purge().ok();
        run.world.model.borrow_mut().end(call, false, true);
        run.disk.borrow_mut().fails_one_in = None;

        run.alone(Pace::Patient, Process::purge);
        run.cut_power();
        run.check_erased(true);
    }
}

#[test]
fn nothing_acknowledged_is_lost_and_nothing_forgotten_returns() {
    let is_traced = seeds().count() == 1;
    let failed: Vec<_> = seeds().filter(|&seed| complaint(seed, None, is_traced).is_some()).collect();
    assert!(failed.is_empty(), "{} seeds failed; replay one with SAYONCE_SEEDS: {failed:?}", failed.len());
}
