//! Answers one hook payload.
//!
//! Invariant: hooks fail open. Whatever is wrong, arguments included, the output is valid or absent, the exit code is
//! 0, and the fault is noted for `doctor`.

mod asking;
mod calls;
mod compaction;
mod launch;
mod start;
mod turns;

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context, Result};
use sayonce_memory::record::time::Time;
use sayonce_memory::record::usage::Via;
use sayonce_memory::session::Session;
use sayonce_memory::session::event::Happening;
use sayonce_memory::shelf::Pace;
use sayonce_memory::store::inject::{Audience, Injection};
use serde_json::{Value, json};

use super::hints::Hints;
use crate::agents::client::Client;
use crate::agents::clients::{self, Speaker};
use crate::agents::dialect::{Dialect, Moment};
use crate::agents::machine::Machine;
use crate::agents::payload::Payload;
use crate::agents::setup;
use crate::context::app::App;
use crate::context::config::switch;
use crate::features::import;
use crate::system::home::{self, Home};
use crate::system::host::{Host, Stream};
use crate::system::{VERSION, faults, json};

/// The host ends a hook after this long. It is below the shortest time that setup registers, so that the client never
/// has to kill one.
pub const TIME_LIMIT_MS: u32 = 4500;
/// For reading journals. Judging and storing what was read can take as long again, and more.
const READING_MS: i64 = 1000;

/// Read by hand: a parser's usage error exits 2, which would block the user's prompt.
#[derive(Default)]
pub struct Options {
    pub home: Option<String>,
    client: Option<String>,
    is_plugin: bool,
    unknown: Vec<String>,
}

impl Options {
    /// `None` unless `arguments` start a hook.
    pub fn parse(arguments: &[String]) -> Option<Self> {
        let mut options = Self::default();
        let mut is_hook = false;
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            let (flag, attached) = match word.split_once('=') {
                Some((flag, value)) => (flag, Some(value)),
                None => (word.as_str(), None),
            };
            let mut value = || attached.map(String::from).or_else(|| words.next().cloned());
            match flag {
                "--help" | "-h" => return None,
                "hook" => is_hook = true,
                "--home" => options.home = value(),
                "--client" => options.client = value(),
                "--plugin" => options.is_plugin = true,
                "--json" => {}
                _ if is_hook || flag.starts_with('-') && flag != "--" => options.unknown.push(word.clone()),
                _ => return None,
            }
        }
        is_hook.then_some(options)
    }
}

pub fn run(host: Rc<dyn Host>, options: &Options) {
    if host.is_terminal(Stream::Input) {
        return host
            .print(Stream::Errors, "sayonce hook reads a client's payload; to try a prompt, use `sayonce preview`\n");
    }
    // Read before anything can fail, so that the client's write does not meet a closed pipe.
    let payload = Payload::read(&*host);
    let Ok(home) = Home::find(host.clone(), options.home.as_deref()) else { return };
    if !options.unknown.is_empty() {
        faults::note_quietly(&home, "hook", &format!("unknown arguments: {}", options.unknown.join(" ")));
    }
    match payload.and_then(|payload| answer(&home, options, &payload)) {
        Ok(Some(output)) => {
            if let Err(cause) = host.write_output(&json::line(&output)) {
                faults::note(&home, "hook", &format!("cannot write the output: {cause}"));
            }
        }
        Ok(None) => {}
        Err(error) => faults::note_quietly(&home, "hook", &format!("{error:#}")),
    }
}

fn answer(home: &Home, options: &Options, payload: &Payload) -> Result<Option<Value>> {
    let host = &*home.host;
    let name = options.client.as_deref().unwrap_or(clients::IMITATED.name);
    let registered =
        Speaker::named(name).with_context(|| format!("{name:?} is no client with hooks; run `sayonce setup`"))?;
    let moment = match clients::moment_of(payload.event()) {
        Some(Moment::Probe) => {
            return Ok(Some(json!({ "sayonce": VERSION, "home": home.path, "runtime": host.runtime().title() })));
        }
        Some(moment) if switch(host, "SAYONCE_HOOKS") != Some(false) => moment,
        _ => return Ok(None),
    };
    let folder = match payload.folder() {
        Some(folder) => folder,
        None => home::working_folder(host)?,
    };
    let project = launch::project_of(home, payload.session(), &folder);
    let sender = registered.sender_of(host, payload);
    let Speaker { client, dialect } = sender;
    let is_borrowed = client.name != registered.client.name;
    if (options.is_plugin || is_borrowed) && is_overruled(host, sender, registered, options, &project.checkout.root) {
        return Ok(None);
    }
    let app = App::of(home.clone(), project, &folder, Pace::Prompt);
    let session = Session::new(&app.register().store, payload.session(), payload.text(&["agent_id"]));
    let hook =
        Hook { app: &app, payload, client, dialect, session, is_plugin: options.is_plugin, fault: RefCell::default() };
    let mut answer = match moment {
        Moment::SessionStart => hook.session_start(),
        Moment::SubagentStart => hook.subagent_start(),
        Moment::Prompt => hook.prompt(),
        Moment::BeforeTool => hook.before_tool(),
        Moment::AfterTool | Moment::ToolFailed => hook.after_tool(moment),
        Moment::Compaction => hook.compaction(),
        Moment::Remark => hook.remark(),
        Moment::Stop | Moment::SessionEnd | Moment::Probe => hook.stop(moment),
    };
    // A session's start tells the user of its own fault at once.
    let note = if moment == Moment::SessionStart { faults::note_quietly } else { faults::note };
    if let Some(cause) = hook.fault.take() {
        note(home, payload.event(), &cause);
    }
    answer.notices.iter_mut().for_each(|notice| *notice = Hints::spelled(host, notice));
    Ok(dialect.spell(payload.event(), answer))
}

/// Whether another registration gets this event too, so that this one must stand back.
fn is_overruled(host: &dyn Host, sender: Speaker, registered: Speaker, options: &Options, project_root: &str) -> bool {
    let Ok(user_folder) = home::user_folder(host) else { return false };
    setup::is_overruled(
        Machine { host, user_folder: &user_folder, project_root },
        sender,
        registered,
        options.is_plugin,
    )
}

/// One event in one session.
struct Hook<'a> {
    app: &'a App,
    payload: &'a Payload,
    client: &'static Client,
    dialect: &'static Dialect,
    session: Session<'a>,
    is_plugin: bool,
    /// The first thing that went wrong.
    fault: RefCell<Option<String>>,
}

impl Hook<'_> {
    /// One step's failure does not stop the others: a store that cannot be written can still be read.
    fn attempt<T>(&self, step: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
        match step {
            Ok(value) => Some(value),
            Err(error) => {
                let error: anyhow::Error = error.into();
                self.fault.borrow_mut().get_or_insert(format!("{error:#}"));
                None
            }
        }
    }

    fn reading_deadline(&self) -> Time {
        Time(self.app.store.now().0 + READING_MS)
    }

    fn audience(&self) -> Audience<'_> {
        let budget = self.app.config.budget();
        let seen = self.session.seen();
        Audience {
            budget,
            seen,
            client: self.client.name,
            passes_over: import::passed_over_by(self.app, self.client.name),
            session: Some(&self.session.key),
            can_open_history: true,
        }
    }

    /// Journals `happenings` and then the showings of `injection`, and returns its text.
    fn deliver(&self, injection: Option<Injection>, via: Via, mut happenings: Vec<Happening>) -> Option<String> {
        let injection = injection.unwrap_or_default();
        happenings.extend(self.attempt(self.session.show(&injection, via)).unwrap_or_default());
        self.attempt(self.session.note(happenings));
        injection.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_hook_command_is_a_hook() {
        let cases =
            [("hook", true), ("--home a hook --nonsense", true), ("remember hook", false), ("--home hook list", false)];
        for (line, is_hook) in cases {
            let arguments: Vec<_> = line.split(' ').map(String::from).collect();
            assert_eq!(Options::parse(&arguments).is_some(), is_hook, "{line}");
        }
    }
}
