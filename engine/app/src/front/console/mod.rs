//! Talks to the person or the script that ran a command.
//!
//! Invariant: with `--json` standard output holds one JSON value, and without a terminal nothing waits for an answer.

mod listing;

use std::cell::Cell;
use std::rc::Rc;

use sayonce_memory::record::time::Zone;
use sayonce_memory::store::zone_of;
use sayonce_text::redact::printable;
use serde::Serialize;

use super::hints::Hints;
use crate::system::host::{Host, Stream};
use crate::system::json;
use crate::system::reporter::Reporter;

/// Work that ends sooner than this shows no progress at all.
const PROGRESS_EVERY_MS: i64 = 200;
/// Where standard error is no terminal, each report is a line that stays.
const LOGGED_EVERY_MS: i64 = 10_000;
const ERASE_LINE: &str = "\r\x1b[K";

#[derive(Clone, Copy)]
pub enum Style {
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Cyan = 36,
}

pub struct Console {
    host: Rc<dyn Host>,
    pub is_json: bool,
    pub zone: Zone,
    has_colour: bool,
    progress_due: Cell<i64>,
    shows_progress: Cell<bool>,
    /// A letter answers at once, but many people follow it with Enter, which must not answer the next question.
    may_get_enter: Cell<bool>,
}

fn progress_interval(host: &dyn Host) -> i64 {
    if host.is_terminal(Stream::Errors) { PROGRESS_EVERY_MS } else { LOGGED_EVERY_MS }
}

impl Console {
    pub fn new(host: Rc<dyn Host>, is_json: bool) -> Self {
        let is_plain = host.variable("NO_COLOR").is_some() || host.variable("TERM").as_deref() == Some("dumb");
        let has_colour = !is_plain && host.is_terminal(Stream::Output);
        let progress_due = Cell::new(host.now() + progress_interval(&*host));
        let zone = zone_of(host.clone());
        Self {
            host,
            is_json,
            zone,
            has_colour,
            progress_due,
            shows_progress: Cell::new(false),
            may_get_enter: Cell::new(false),
        }
    }

    /// `text` must be ours, or have been through `one_line` or `printable`.
    pub fn paint(&self, style: Style, text: impl std::fmt::Display) -> String {
        if self.has_colour { format!("\x1b[{}m{text}\x1b[0m", style as u8) } else { text.to_string() }
    }

    /// Writes to standard output as it is.
    pub fn write(&self, text: &str) {
        self.end_progress();
        self.host.print(Stream::Output, text);
    }

    /// The result of a command: `value` with `--json`, and otherwise `lines`.
    pub fn emit<T: Serialize>(&self, value: impl FnOnce() -> T, lines: impl FnOnce() -> Vec<String>) {
        if self.is_json {
            return self.write(&json::line(&value()));
        }
        let Some(hints) = Hints::under_npx(&*self.host) else { return self.lines(lines()) };
        let hints = hints.sparing(&serde_json::to_value(value()).unwrap_or_default());
        self.lines(lines().iter().map(|line| hints.spell(line)).collect());
    }

    /// Lines of our own, which may offer a command.
    pub fn advise(&self, lines: Vec<String>) {
        self.lines(lines.iter().map(|line| Hints::spelled(&*self.host, line)).collect());
    }

    pub fn lines(&self, lines: Vec<String>) {
        self.write(&lines.iter().flat_map(|line| [line, "\n"]).collect::<String>());
    }

    fn end_progress(&self) {
        if self.shows_progress.take() {
            self.host.print(Stream::Errors, ERASE_LINE);
        }
    }

    pub fn is_interactive(&self) -> bool {
        !self.is_json && self.host.is_terminal(Stream::Input) && self.host.is_terminal(Stream::Errors)
    }

    /// One of `keys`, in lower case; `None` if the user gave up.
    pub fn choose(&self, question: &str, keys: &str) -> Option<char> {
        self.end_progress();
        self.host.print(Stream::Errors, &format!("{} ", printable(question)));
        let mut presses = std::iter::from_fn(|| self.host.read_key()).map(|key| key.to_ascii_lowercase());
        let key = presses.find(|&key| {
            let ends_last_answer = key == '\n' && self.may_get_enter.take();
            keys.contains(key) && !ends_last_answer
        });
        self.may_get_enter.set(key.is_some_and(|key| key != '\n'));
        self.host.print(Stream::Errors, &format!("{}\n", key.filter(|key| !key.is_control()).unwrap_or(' ')));
        key
    }

    /// `None` without a terminal.
    pub fn confirm(&self, question: &str) -> Option<bool> {
        self.is_interactive().then(|| self.choose(&format!("{question} [y/N]"), "yn\r\n") == Some('y'))
    }

    pub fn read_line(&self, question: &str) -> String {
        self.host.print(Stream::Errors, question);
        String::from_utf8_lossy(&self.host.read_input()).trim().to_owned()
    }
}

/// All of it goes to standard error.
impl Reporter for Console {
    fn remark(&self, text: &str) {
        self.end_progress();
        self.host.print(Stream::Errors, &format!("{}\n", printable(&Hints::spelled(&*self.host, text))));
    }

    fn progress(&self, text: &dyn Fn() -> String) {
        let now = self.host.now();
        if now >= self.progress_due.get() {
            self.progress_due.set(now + progress_interval(&*self.host));
            if self.host.is_terminal(Stream::Errors) { self.announce(&text()) } else { self.remark(&text()) }
        }
    }

    fn announce(&self, text: &str) {
        if self.host.is_terminal(Stream::Errors) {
            self.shows_progress.set(true);
            self.host.print(Stream::Errors, &format!("{ERASE_LINE}{}", printable(text)));
        }
    }
}
