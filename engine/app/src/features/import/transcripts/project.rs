//! Replays the sessions of one project, oldest first.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::Result;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::time::Time;
use sayonce_memory::session::Session;
use sayonce_memory::session::event::{Event, Happening};
use sayonce_memory::session::learn::{Learner, Replay};
use sayonce_memory::shelf::{Effort, Pace};
use sayonce_memory::store::Store;
use sayonce_text::calls::Place;
use sayonce_text::words::count;

use super::ledger::Ledger;
use super::past::Past;
use super::records::Records;
use super::rehearsal::Rehearsal;
use super::{Recording, Transcript};
use crate::agents::transcript::moment::{Moment, What};
use crate::context::app::App;
use crate::context::project::{Checkout, Project};
use crate::features::import::{Run, database};
use crate::system::paths::is_absolute;

/// A long session is stored in steps, which bounds what is held in memory.
const TURNS_PER_SAVE: usize = 200;

/// In bytes, over all projects.
pub struct Progress {
    done: u64,
    total: u64,
}

impl Progress {
    pub fn of(total: u64) -> Self {
        Self { done: 0, total }
    }

    fn show(&self, run: &Run, more: u64) {
        run.reporter.progress(&|| {
            let [done, total] = [self.done + more, self.total].map(|bytes| bytes.div_ceil(1_000_000));
            let turns = count(run.tally.turns, "turn", "turns");
            format!(
                "Read {done} of {total} MB, and found {turns} and {}…",
                count(run.tally.added, "memory", "memories")
            )
        });
    }
}

/// What the replays of one project's sessions share.
struct Stage<'a> {
    app: &'a App,
    past: &'a Past,
    replay: Replay<'a>,
    ledger: Ledger<'a>,
}

pub fn replay(run: &mut Run, project: Project, recordings: &[Recording], progress: &mut Progress) -> Result<()> {
    let mut app = App::of(run.app.home.clone(), project, &recordings[0].route.folder, Pace::Patient);
    let capture = app.config.capture();
    if !capture.is_on() {
        let these = format!("{} in {}", count(recordings.len(), "session", "sessions"), app.project.checkout.root);
        run.skip_many(recordings.len(), these, "capture is turned off there; `sayonce config` shows where");
        progress.done += recordings.iter().map(Recording::size).sum::<u64>();
        return Ok(());
    }
    let past = Rc::new(Past::new(app.store.workspace.take()));
    if run.tally.dry_run {
        let storage = Rc::new(Rehearsal::new(app.home.host.clone()));
        app.store = Store::open(storage, &app.home.path, &app.project.key, Pace::Patient);
    } else {
        app.register();
    }
    app.store.workspace = Some(past.clone());
    let replay = Replay::new(&app.store, capture)?;
    let ledger = Ledger::read(&app.store, capture);
    let mut stage = Stage { app: &app, past: &past, replay, ledger };
    for recording in recordings {
        let session = Session::new(&app.store, &recording.parts[0].head.session, None);
        if stage.ledger.has(&session.key, recording.size()) {
            run.tally.sessions.get_or_insert_default().unchanged += 1;
        } else {
            run.attempt(&recording.parts[0].path, |run| stage.play(run, recording, session, progress))?;
        }
        progress.done += recording.size();
    }
    stage.sum_up(run)?;
    if !run.tally.dry_run {
        run.reporter.progress(&|| "Indexing the memories and the history…".into());
        app.store.project.upkeep(Effort::Full)?;
        app.store.turns.upkeep(Effort::Full)?;
        if let Some(retention) = app.config.retention() {
            retention.apply(&app.store.turns)?;
        }
    }
    Ok(())
}

/// Visits the moments of one file, with how many of its bytes have been read.
fn each_moment(
    run: &mut Run,
    part: &Transcript,
    mut visit: impl FnMut(&mut Run, Moment, u64) -> Result<()>,
) -> Result<()> {
    let mut reader = (part.format.reader)();
    let mut moments = vec![];
    let mut pass_on = |run: &mut Run, moments: &mut Vec<Moment>, offset| {
        moments.retain(|moment| !part.head.is_delegated || matches!(moment.what, What::Call { .. }));
        moments.drain(..).try_for_each(|moment| visit(run, moment, offset))
    };
    if let Some(query) = &part.query {
        for row in database::query(run.app.host(), &part.path, query)? {
            reader.read(row.into(), &mut moments);
        }
    } else {
        let mut records = Records::open(run.app.host(), &part.path)?;
        while let Some(record) = records.next_record()? {
            match record {
                Ok(record) => reader.read(record, &mut moments),
                Err(cause) => run.skip(format!("{}, line {}", part.path, records.line), cause),
            }
            pass_on(run, &mut moments, records.offset)?;
        }
    }
    reader.end(&mut moments);
    pass_on(run, &mut moments, part.size)
}

/// One session in the middle of its replay.
struct Playing {
    key: Id,
    client: &'static str,
    client_id: String,
    learner: Learner,
    /// What the user typed while the hooks were listening.
    heard_live: BTreeSet<String>,
    new_marks: Vec<Id>,
    /// Whether the present turn is a fork's copy of another session's.
    is_copy: bool,
    /// It stands in for a record's time where that is missing.
    clock: Time,
    turns: usize,
}

fn users_words(happening: &Happening) -> Option<&String> {
    match happening {
        Happening::Prompt { text } | Happening::Feedback { text, .. } => Some(text),
        _ => None,
    }
}

impl Stage<'_> {
    fn play(&mut self, run: &mut Run, of: &Recording, session: Session, progress: &Progress) -> Result<()> {
        let main = &of.parts[0];
        let root = &self.app.project.checkout.root;
        let place = if is_absolute(&of.route.old_root) {
            Place { root: &of.route.old_root, cwd: &main.head.folder }
        } else {
            Place { root, cwd: root }
        };
        // Subagents' calls reach the hooks in between the main agent's.
        let mut others = Vec::new();
        for part in &of.parts[1..] {
            each_moment(run, part, |_, moment, _| {
                others.extend(moment.happenings(&place).into_iter().map(|what| Event { at: moment.at, what }));
                Ok(())
            })?;
        }
        others.sort_by_key(|event| event.at);
        let mut others = others.into_iter().peekable();

        let (_, _, modified) = main.began;
        let mut playing = Playing {
            heard_live: session.events_from(|_| 0)?.0.iter().filter_map(|it| users_words(&it.what)).cloned().collect(),
            learner: Learner::new(session.key.clone()),
            key: session.key,
            client: run.tally.format,
            client_id: main.head.session.clone(),
            new_marks: Vec::new(),
            is_copy: false,
            clock: Time(modified),
            turns: 0,
        };
        self.past.begin_in(&Checkout::around(self.app.host(), &of.route.folder).root);
        playing.note_venue(&self.app.store);
        each_moment(run, main, |run, moment, offset| {
            progress.show(run, offset);
            while let Some(event) = others.next_if(|event| event.at < moment.at) {
                playing.observe_unless_copied(&event);
            }
            self.take(run, &mut playing, &moment, &place)
        })?;
        others.for_each(|event| playing.observe_unless_copied(&event));
        playing.learner.close_turn();
        self.save(run, &mut playing)?;
        run.tally.sessions.get_or_insert_default().read += 1;
        self.ledger.enter(playing.key, of.size(), playing.new_marks)
    }

    fn take(&self, run: &mut Run, playing: &mut Playing, moment: &Moment, place: &Place) -> Result<()> {
        let mark = moment.mark();
        let happenings = moment.happenings(place);
        let speaker = mark.as_ref().and_then(|mark| self.ledger.speaker(mark));
        match &moment.what {
            What::Branch(branch) => {
                self.past.switch_to(branch);
                playing.note_venue(&self.app.store);
            }
            What::Copy => playing.is_copy = true,
            What::Prompt { .. } if !happenings.is_empty() => {
                playing.is_copy = speaker.is_some_and(|session| *session != playing.key);
            }
            _ => {}
        }
        if playing.is_copy {
            return Ok(());
        }
        if speaker.is_none() && !happenings.is_empty() {
            playing.new_marks.extend(mark);
        }
        if moment.at != Time::default() {
            playing.clock = moment.at;
        }
        for what in happenings {
            let was_heard = speaker.is_some() || users_words(&what).is_some_and(|it| playing.heard_live.contains(it));
            let event = Event { at: playing.clock, what };
            if was_heard {
                playing.learner.observe_again(&event);
            } else {
                self.replay.observe(&mut playing.learner, event)?;
            }
        }
        if matches!(moment.what, What::Reply(_)) {
            playing.turns += 1;
            if playing.turns.is_multiple_of(TURNS_PER_SAVE) {
                self.save(run, playing)?;
            }
        }
        Ok(())
    }

    /// Tells what kept coming back, once all sessions have been played.
    fn sum_up(&self, run: &mut Run) -> Result<()> {
        let project = &self.app.project.checkout.root;
        for (request, is_new) in self.replay.save_repeated()? {
            if is_new {
                run.tally.add(sayonce_memory::Kind::Correction, project, 1);
            }
            run.tally.recurring.add_request(project, request);
        }
        run.tally.recurring.add_failures(project, self.replay.returning_failures()?);
        Ok(())
    }

    fn save(&self, run: &mut Run, playing: &mut Playing) -> Result<()> {
        run.tally.turns += self.replay.save_turns(&mut playing.learner)?;
        for learned in self.replay.save(&mut playing.learner)?.iter().filter(|learned| learned.is_new) {
            run.tally.add(learned.kind, &self.app.project.checkout.root, 1);
        }
        Ok(())
    }
}

impl Playing {
    fn note_venue(&mut self, store: &Store) {
        self.learner.observe(&Event { at: self.clock, what: Happening::venue(store, self.client, &self.client_id) });
    }

    fn observe_unless_copied(&mut self, event: &Event) {
        if !self.is_copy {
            self.learner.observe(event);
        }
    }
}
