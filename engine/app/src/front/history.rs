//! History as text, which a person in a terminal and an agent read alike.

use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Zone;
use sayonce_memory::record::turn::Commit;
use sayonce_memory::store::inject::block::inert;
use sayonce_memory::store::recall::Caveats;
use sayonce_text::prompts::{Passage, Side};
use sayonce_text::redact::printable;
use sayonce_text::words::{count, shorten};

use crate::ops::find::Hit;
use crate::ops::show::Setting;
use crate::ops::timeline::{self, Timeline};
use crate::ops::why::{Change, Link, Why};

const SHORT_ID_BYTES: usize = 8;
const CODE_BYTES: usize = 200;

/// What differs between the readers.
pub trait Reader {
    fn zone(&self) -> &Zone;

    /// The id, as it begins a line.
    fn id(&self, memory: &Memory) -> String;

    fn heading(&self, text: String) -> String;

    fn memory(&self, memory: &Memory, caveats: &Caveats) -> String;
}

fn short(id: &str) -> String {
    inert(&id[..id.floor_char_boundary(SHORT_ID_BYTES)])
}

fn session(turn: &Memory) -> String {
    turn.turn.as_ref().map_or(String::new(), |it| format!("{} session {}", inert(&it.client), short(&it.session)))
}

fn commit(commit: &Commit) -> String {
    inert(&format!("{} {}", commit.hash.as_deref().unwrap_or_default(), commit.subject))
}

/// What was asked, and the passage.
fn exchange(turn: &Memory, passage: &Passage) -> Vec<String> {
    let request = timeline::request(turn);
    let (request, reply) = match passage.from {
        // A passage from deep in a request needs its title.
        Side::Request if passage.text.starts_with('…') => {
            (format!("{request} {}", passage.text), passage.answer.as_ref())
        }
        Side::Request => (passage.text.clone(), passage.answer.as_ref()),
        Side::Reply => (request, Some(&passage.text)),
    };
    let request = (!request.is_empty()).then(|| format!("    request: {}", inert(&request)));
    request.into_iter().chain(reply.map(|reply| format!("    reply: {}", inert(reply)))).collect()
}

fn turn_line(reader: &dyn Reader, turn: &Memory) -> String {
    format!("{} {}  turn  {}", reader.id(turn), turn.time.date(reader.zone()), session(turn))
}

pub fn hit(reader: &dyn Reader, hit: &Hit) -> Vec<String> {
    let memory = &hit.found.memory;
    let project = hit.project.as_ref().map_or(String::new(), |name| format!(" [project {}]", inert(name)));
    match &hit.passage {
        Some(passage) => [vec![turn_line(reader, memory) + &project], exchange(memory, passage)].concat(),
        None => vec![reader.memory(memory, &hit.found.caveats) + &project],
    }
}

/// A turn on one line.
fn brief(reader: &dyn Reader, turn: &Memory) -> String {
    let time = turn.time.spelled_in(reader.zone());
    let clock = time.split_once('T').and_then(|(_, clock)| clock.get(..5)).unwrap_or_default();
    let words: Vec<_> =
        [timeline::request(turn), timeline::outcome(turn)].into_iter().filter(|it| !it.is_empty()).collect();
    let files = (!turn.files.is_empty()).then(|| count(turn.files.len(), "file", "files"));
    let notes: Vec<_> =
        files.into_iter().chain(turn.commits().iter().map(|it| format!("commit {}", commit(it)))).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" [{}]", notes.join("; ")) };
    format!("{} {clock}  {}{notes}", reader.id(turn), inert(&words.join(" → ")))
}

pub fn timeline(reader: &dyn Reader, timeline: &Timeline) -> Vec<String> {
    let mut lines = Vec::new();
    if timeline.is_cut {
        lines.push("Earlier turns are left out; raise the limit, or end the period sooner.".to_owned());
    }
    for day in &timeline.days {
        lines.push(reader.heading(format!("{} {}", day.weekday, day.date)));
        for turns in &day.sessions {
            let branch = turns[0].branch.as_ref().map_or(String::new(), |branch| format!(" on {}", inert(branch)));
            lines.push(format!("  {}{branch}", session(&turns[0])));
            lines.extend(turns.iter().map(|turn| format!("    {}", brief(reader, turn))));
        }
    }
    lines
}

fn change_lines(reader: &dyn Reader, change: &Change) -> Vec<String> {
    let heading = change.commit.as_ref().map_or("Not in a commit here".to_owned(), |commit| {
        format!("Commit {}  {}  {}", short(&commit.hash), commit.time.date(reader.zone()), inert(&commit.subject))
    });
    let mut lines = vec![reader.heading(heading)];
    for cause in &change.causes {
        let link = match (cause.link, &change.commit) {
            (Link::Hash, _) => "made the commit",
            (Link::Subject, _) => "made a commit with its subject",
            (Link::Edit, Some(_)) => "edited the file before it",
            (Link::Edit, None) => "edited the file",
        };
        lines.push(format!("  {}, {link}", turn_line(reader, &cause.turn)));
        lines.extend(exchange(&cause.turn, &cause.passage));
    }
    if change.causes.is_empty() {
        lines.push("  No turn is on record for it.".to_owned());
    }
    lines
}

pub fn why(reader: &dyn Reader, why: &Why) -> Vec<String> {
    let line = why.line.map_or(String::new(), |line| format!(":{line}"));
    let code = why.line_text.as_ref().map_or(String::new(), |text| format!("  {}", inert(&shorten(text, CODE_BYTES))));
    let mut lines = vec![format!("{}{line}{code}", inert(&why.file))];
    if !why.memories.is_empty() {
        lines.push(reader.heading("Memories about the file".to_owned()));
        lines.extend(why.memories.iter().map(|(memory, caveats)| format!("  {}", reader.memory(memory, caveats))));
    }
    lines.extend(why.changes.iter().flat_map(|change| change_lines(reader, change)));
    if why.is_cut {
        lines.push("Earlier changes are left out; raise the limit for more.".to_owned());
    } else if lines.len() == 1 {
        lines.push("No commit, turn or memory is on record for it.".to_owned());
    }
    lines
}

/// Indented, so that stored text cannot pose as a heading or a field.
fn quoted(reader: &dyn Reader, heading: &str, text: &str) -> Vec<String> {
    if text.is_empty() {
        return Vec::new();
    }
    let text = printable(text);
    [reader.heading(heading.to_owned())].into_iter().chain(text.lines().map(|line| format!("  {line}"))).collect()
}

pub fn whole_turn(reader: &dyn Reader, turn: &Memory, setting: &Setting, project: Option<&str>) -> Vec<String> {
    let details = turn.turn.as_deref().cloned().unwrap_or_default();
    let mut fields = vec![("time", turn.time.spelled_in(reader.zone()))];
    fields.extend(turn.retired.as_ref().map(|it| ("forgotten", it.time.date(reader.zone()).to_string())));
    fields.extend(project.map(|name| ("project", inert(name))));
    fields.extend([("client", inert(&details.client)), ("session", inert(&details.session))]);
    fields.extend(turn.branch.as_deref().map(|branch| ("branch", inert(branch))));
    fields.extend(turn.commits().iter().map(|it| ("commit", commit(it))));
    fields.extend((!turn.files.is_empty()).then(|| ("files", inert(&turn.files.join(", ")))));
    fields.extend(setting.resume.clone().map(|command| ("resume", command)));
    let mut lines = vec![format!("{} turn", reader.id(turn))];
    lines.extend(fields.iter().map(|(name, value)| format!("{name}: {value}")));
    lines.extend(quoted(reader, "Request", turn.task.as_deref().unwrap_or_default()));
    lines.extend(quoted(reader, "Reply", turn.reply().unwrap_or_default()));
    for (heading, turns) in [("Before it", &setting.before), ("After it", &setting.after)] {
        lines.extend((!turns.is_empty()).then(|| reader.heading(heading.to_owned())));
        lines.extend(turns.iter().map(|turn| format!("  {}", brief(reader, turn))));
    }
    lines
}
