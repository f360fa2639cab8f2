//! The tools that read.

use anyhow::{Result, bail};
use sayonce_memory::record::content::Kind;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Zone;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::inject::block::inert;
use sayonce_memory::store::inject::line;
use sayonce_memory::store::recall::Caveats;
use sayonce_text::checks::REFERENCE;
use sayonce_text::redact::printable;
use sayonce_text::words::{count, shorten};

use super::arguments::Arguments;
use super::size::{RESULT_BYTES, bounded};
use crate::context::app::App;
use crate::context::view;
use crate::front::history::{self, Reader};
use crate::ops::find::{self, Reach, standing};
use crate::ops::rules::{Rule, State};
use crate::ops::selection::Selection;
use crate::ops::{self, show};

const LINE_BYTES: usize = 400;
/// A rule or a verdict is acted on as it stands, so more of it is given.
const ADVICE_BYTES: usize = 1500;
const MAX_LIMIT: usize = 1000;
const MAX_IDS: usize = 50;

fn line_with(zone: &Zone, memory: &Memory, caveats: &Caveats, max_bytes: usize) -> String {
    // Long caveats may leave no room within the usual size.
    [max_bytes, usize::MAX].into_iter().find_map(|max| line::full(zone, memory, caveats, &[], max)).unwrap_or_default()
}

fn line(app: &App, memory: &Memory, max_bytes: usize) -> Result<String> {
    Ok(line_with(&app.store.zone, memory, &app.store.caveats(memory)?, max_bytes))
}

struct Agent<'a>(&'a Zone);

impl Reader for Agent<'_> {
    fn zone(&self) -> &Zone {
        self.0
    }

    fn id(&self, memory: &Memory) -> String {
        format!("- [{}]", memory.id)
    }

    fn heading(&self, text: String) -> String {
        text + ":"
    }

    fn memory(&self, memory: &Memory, caveats: &Caveats) -> String {
        line_with(self.0, memory, caveats, LINE_BYTES)
    }
}

fn section(heading: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { lines } else { [vec![heading.to_owned()], lines].concat() }
}

fn or_else(lines: Vec<String>, nothing: &str, max_bytes: usize) -> String {
    if lines.is_empty() { nothing.to_owned() } else { bounded(&lines, max_bytes) }
}

pub fn recall(app: &App, arguments: &Arguments) -> Result<String> {
    let [file, since, until] = ["file", "since", "until"].map(|name| arguments.text(name));
    let selection = Selection { kinds: Vec::from_iter(arguments.choice("kind")), file, since, until, scope: None };
    let query = arguments.required("query");
    let limit = arguments.count("limit", 10, MAX_LIMIT)?;
    let reach = if arguments.flag("all_projects") == Some(true) { Reach::AllProjects } else { Reach::ThisProject };
    let hits = find::search(app, &query, &selection, limit, reach)?;
    let entries = hits.iter().map(|hit| history::hit(&Agent(&app.store.zone), hit).join("\n")).collect();
    Ok(or_else(entries, "No memory matches.", RESULT_BYTES))
}

pub fn why(app: &App, arguments: &Arguments) -> Result<String> {
    let limit = arguments.count("limit", ops::why::USUAL_COMMITS, MAX_LIMIT)?;
    let why = ops::why::why(app, &arguments.required("path"), limit)?;
    Ok(bounded(&history::why(&Agent(&app.store.zone), &why), RESULT_BYTES))
}

pub fn timeline(app: &App, arguments: &Arguments) -> Result<String> {
    let selection =
        Selection { since: arguments.text("since"), until: arguments.text("until"), ..Selection::default() };
    let limit = arguments.count("limit", ops::timeline::USUAL_TURNS, MAX_LIMIT)?;
    let lines = history::timeline(&Agent(&app.store.zone), &ops::timeline::timeline(app, &selection, limit)?);
    Ok(or_else(lines, "No turn is on record for that time.", RESULT_BYTES))
}

pub fn recall_corrections(app: &App, arguments: &Arguments) -> Result<String> {
    let task = arguments.required("task");
    let limit = arguments.count("limit", 5, MAX_LIMIT)?;
    let verdicts = find::recall(app, &task, &Selection::of_kinds([Kind::Correction]), limit)?;
    let rules: Vec<_> = standing(app)?.iter().map(|rule| line(app, rule, ADVICE_BYTES)).collect::<Result<_>>()?;
    let verdicts = verdicts.iter().map(|it| line(app, &it.memory, ADVICE_BYTES)).collect::<Result<_>>()?;
    let rules = section("Standing rules:", rules);
    let verdicts = section("Verdicts on similar tasks, closest first:", verdicts);
    // Each has half of the room, and what the other leaves.
    let for_rules = rules.iter().map(|rule| rule.len() + 1).sum::<usize>().clamp(100, RESULT_BYTES / 2);
    let verdicts = or_else(verdicts, "No similar task has a verdict.", RESULT_BYTES - for_rules - 1);
    let rules = or_else(rules, "There are no standing rules.", RESULT_BYTES - verdicts.len() - 1);
    Ok(format!("{rules}\n{verdicts}"))
}

fn list_candidates(app: &App, arguments: &Arguments) -> Result<String> {
    let candidates = crate::ops::review::candidates(app, arguments.count("recent", 50, MAX_LIMIT)?)?;
    let lines = candidates.iter().map(|it| line(app, it, LINE_BYTES)).collect::<Result<_>>()?;
    Ok(or_else(section("Candidates, the most repeated first:", lines), "There are no candidates.", RESULT_BYTES))
}

pub fn check_reference(_: &App, _: &Arguments) -> Result<String> {
    Ok(format!(
        "{}\n\nGive the check to add_rule, remember or update_memory, with examples in must_stop and must_pass: shell \
         commands, or the other forms as JSON. A check that gets one wrong is refused.",
        REFERENCE.trim_end()
    ))
}

/// Each rule with what its check does. Those that lack one come first, so that a list that is cut can be worked off.
fn list_checks(app: &App) -> Result<String> {
    let mut rules = ops::rules::list(app)?;
    rules.sort_by_key(|rule| rule.state != State::NoCheck);
    let entry = |rule: &Rule| {
        let verdict = rule.why_not().map_or("enforced".into(), |why| format!("not enforced: {why}"));
        let facts: Vec<_> =
            [Some(format!("from {}", rule.source())), rule.does(), Some(verdict)].into_iter().flatten().collect();
        Ok(format!("{} [{}]", line(app, &rule.memory, ADVICE_BYTES)?, inert(&facts.join("; "))))
    };
    Ok(or_else(rules.iter().map(entry).collect::<Result<_>>()?, "There are no rules.", RESULT_BYTES))
}

pub fn list_memory(app: &App, arguments: &Arguments) -> Result<String> {
    if arguments.flag("checks") == Some(true) {
        return list_checks(app);
    }
    if arguments.flag("candidates") == Some(true) {
        return list_candidates(app, arguments);
    }
    let store = &app.store;
    let kind = arguments.choice::<Kind>("kind");
    let recent =
        arguments.count("recent", if kind.is_some_and(Kind::is_standing) { MAX_LIMIT } else { 10 }, MAX_LIMIT)?;
    let with_status = |memories: Vec<Memory>| -> Result<Vec<String>> {
        let line = |it: &Memory| Ok(format!("{} [{}]", line(app, it, LINE_BYTES)?, store.usage(it)?.counts.status()));
        memories.iter().map(line).collect()
    };
    let lines = match kind {
        Some(kind) => with_status(find::list(app, &Selection::of_kinds([kind]), recent)?)?,
        None => {
            let others = Selection::of_kinds(Kind::ALL.iter().copied().filter(|kind| !kind.is_standing()));
            let newest = with_status(find::list(app, &others, recent)?)?;
            [section("Standing rules:", with_status(standing(app)?)?), section("Newest first:", newest)].concat()
        }
    };
    let nothing = match store.count(&Key::Live)? {
        0 => "Nothing is remembered yet.",
        _ if recent == 0 => "Nothing is listed, since recent is 0.",
        _ => "No memory is of that kind.",
    };
    Ok(or_else(lines, nothing, RESULT_BYTES))
}

fn in_full(app: &App, id: &str) -> Result<String> {
    let (memory, elsewhere) = &show::locate(app, id)?;
    let app = elsewhere.as_ref().unwrap_or(app);
    let project = elsewhere.as_ref().map(|other| other.project.name());
    if let Some(setting) = show::setting(app, memory)? {
        return Ok(history::whole_turn(&Agent(&app.store.zone), memory, &setting, project).join("\n") + "\n");
    }
    let fields = view::in_zone(&app.store.zone, memory, view::with_caveats(memory, &app.store.caveats(memory)?));
    let mut lines = Vec::new();
    for (name, value) in fields.as_object().into_iter().flatten() {
        // Later lines are indented, so stored text cannot pose as another field.
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        lines.push(format!("{name}: {}", printable(&text).replace('\n', "\n  ")));
    }
    lines.extend(project.map(|name| format!("project: {}", inert(name))));
    let history = app.store.history(memory)?;
    let counts = app.store.usage(memory)?.counts;
    lines.push(format!("status: {}, shown {}", counts.status(), count(counts.shown as usize, "time", "times")));
    let step = |it: &sayonce_memory::store::Step| {
        let words =
            it.content.as_ref().map_or(String::new(), |it| format!(": {}", shorten(&inert(&it.text), LINE_BYTES)));
        format!("- {} {}{words}", it.at.date(&app.store.zone), it.change)
    };
    if history.len() > 1 {
        lines.extend(section("history:", history.iter().map(step).collect()));
    }
    let neighbours = app.store.neighbours(memory)?.iter().map(|it| line(app, it, 200)).collect::<Result<_>>()?;
    lines.extend(section("neighbours in time:", neighbours));
    Ok(lines.join("\n") + "\n")
}

pub fn get_memory(app: &App, arguments: &Arguments) -> Result<String> {
    let ids = arguments.texts("ids");
    if !(1..=MAX_IDS).contains(&ids.len()) {
        bail!("give from 1 to {MAX_IDS} ids; recall and list_memory show them");
    }
    let memories: Vec<_> = ids.iter().map(|id| in_full(app, id)).collect::<Result<_>>()?;
    Ok(bounded(&memories, RESULT_BYTES))
}
