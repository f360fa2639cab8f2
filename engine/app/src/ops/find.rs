//! Searches and lists memories.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use anyhow::Result;
use sayonce_memory::record::content::{Kind, Scope};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::recall::{Caveats, Filter, Found, Search};
use sayonce_search::{Direction, named_period};
use sayonce_text::prompts::{Passage, Sought, recap_date};
use serde_json::{Value, json};

use super::selection::Selection;
use super::timeline::by_session;
use crate::context::app::App;
use crate::context::view;

const PASSAGE_BYTES: usize = 600;
/// Of a period with more turns, the newest are chosen from.
const MAX_RECAP_TURNS: usize = 2000;
/// From this length on, the ranking itself finds the longer words that one begins.
const RANKED_PREFIX_LETTERS: usize = 4;
const MAX_SCANNED: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    ThisProject,
    AllProjects,
}

/// A result, as it is shown.
pub struct Hit {
    pub found: Found,
    /// A turn has one.
    pub passage: Option<Passage>,
    /// Named in a search of all projects, unless the memory is for every one.
    pub project: Option<String>,
}

impl Hit {
    pub fn to_json(&self, explain: bool) -> Value {
        let mut view = view::found(&self.found, explain);
        if let Some(passage) = &self.passage {
            view["passage"] = json!(passage);
        }
        if let Some(project) = &self.project {
            view["project"] = json!(project);
        }
        view
    }
}

pub(super) fn passage(sought: &Sought, turn: &Memory, max_bytes: usize) -> Passage {
    sought.passage(turn.task.as_deref().unwrap_or_default(), turn.reply().unwrap_or_default(), max_bytes)
}

/// The period, if `query` only asks what was done in one.
fn period_asked(app: &App, query: &str) -> Option<Range<Time>> {
    let date = recap_date(query)?;
    let span = named_period(&date, Direction::Past, app.store.now().0, &app.store.zone)?;
    let is_open = date.split(' ').any(|word| word == "since");
    Some(Time(span.start)..Time(if is_open { i64::MAX } else { span.end }))
}

/// The turns of a period, oldest first. If they are too many, every session gives its first before any its second.
fn recap(app: &App, kinds: &[Kind], filter: &Filter, limit: usize) -> Result<Vec<Found>> {
    let mut turns = app.store.newest_turns(&Key::Live, filter, MAX_RECAP_TURNS)?;
    turns.retain(|turn| filter.accepts(kinds, turn));
    let sessions = by_session(turns.into_iter().rev());
    let mut turns: Vec<_> = sessions.into_iter().flat_map(|turns| turns.into_iter().enumerate()).collect();
    turns.sort_by_key(|(place, turn)| (*place, Reverse(turn.time)));
    turns.truncate(limit);
    turns.sort_by_key(|(_, turn)| turn.time);
    let found = |(_, memory)| Found {
        memory,
        score: 1.0,
        signals: vec![("date", 1.0)],
        matched: Vec::new(),
        evidence: 0.0,
        needed: 1.0,
        caveats: Caveats::default(),
    };
    Ok(turns.into_iter().map(found).collect())
}

/// Among memories and turns. The best match comes first.
pub fn recall(app: &App, query: &str, selection: &Selection, limit: usize) -> Result<Vec<Found>> {
    let search = Search { kinds: &selection.kinds, filter: selection.filter(app)?, ..Search::new(query, limit) };
    let Some(period) = period_asked(app, query) else {
        return Ok(app.store.recall(Search { with_history: true, ..search })?);
    };
    let since = search.filter.since.max(Some(period.start));
    let until = Some(search.filter.until.map_or(period.end, |until| until.min(period.end)));
    let filter = Filter { since, until, ..search.filter };
    let mut results = recap(app, &selection.kinds, &filter, limit)?;
    // An episode says less than its turns do.
    let has_turns = !results.is_empty();
    let memories = app.store.recall(Search { filter, ..search })?;
    results.extend(memories.into_iter().filter(|found| found.memory.kind != Kind::Episode || !has_turns));
    results.truncate(limit);
    Ok(results)
}

/// Like `recall`, with each turn's passage. Every project's results keep their order.
pub fn search(app: &App, query: &str, selection: &Selection, limit: usize, reach: Reach) -> Result<Vec<Hit>> {
    let ranking = |app: &App| -> Result<(String, VecDeque<Found>)> {
        Ok((app.project.name().to_owned(), recall(app, query, selection, limit)?.into()))
    };
    let mut rankings = vec![ranking(app)?];
    if reach == Reach::AllProjects {
        for other in app.others() {
            rankings.push(ranking(&other)?);
        }
    }
    let sought = Sought::new(if period_asked(app, query).is_some() { "" } else { query });
    let next_score = |(_, results): &(String, VecDeque<Found>)| results.front().map_or(f32::MIN, |it| it.score);
    let mut seen = BTreeSet::new();
    let mut hits = Vec::new();
    while hits.len() < limit
        && let Some((name, results)) = rankings.iter_mut().rev().max_by(|a, b| next_score(a).total_cmp(&next_score(b)))
        && let Some(found) = results.pop_front()
    {
        let memory = &found.memory;
        if memory.scope == Scope::User && !seen.insert(memory.id.clone()) {
            continue;
        }
        let passage = memory.is_turn().then(|| passage(&sought, memory, PASSAGE_BYTES));
        let is_named = reach == Reach::AllProjects && memory.scope == Scope::Project;
        hits.push(Hit { found, passage, project: is_named.then(|| name.clone()) });
    }
    Ok(hits)
}

/// For a word that is still too short to rank by: the newest memories with a word that begins as each of the query's.
pub fn by_beginnings(app: &App, query: &str, selection: &Selection, limit: usize) -> Result<Vec<Memory>> {
    let words_of = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let beginnings = words_of(query);
    if beginnings.last().is_none_or(|last| last.chars().count() >= RANKED_PREFIX_LETTERS) {
        return Ok(Vec::new());
    }
    let mut memories = list(app, selection, MAX_SCANNED)?;
    memories.retain(|memory| {
        let words = words_of(&memory.searchable());
        beginnings.iter().all(|beginning| words.iter().any(|word| word.starts_with(beginning)))
    });
    memories.truncate(limit);
    Ok(memories)
}

/// The live memories, newest first.
pub fn list(app: &App, selection: &Selection, limit: usize) -> Result<Vec<Memory>> {
    Ok(app.store.list(&selection.kinds, &selection.filter(app)?, limit)?)
}

/// The forgotten and replaced memories, newest first.
pub fn list_retired(app: &App, selection: &Selection, limit: usize) -> Result<Vec<Memory>> {
    let filter = selection.filter(app)?;
    Ok(app.store.newest_where(&Key::Retired, limit, |memory| filter.accepts(&selection.kinds, memory))?)
}

/// The rules in force, the weightiest first.
pub fn standing(app: &App) -> Result<Vec<Memory>> {
    let mut rules = [app.store.all(&Key::Kind(Kind::Rule))?, app.store.all(&Key::Kind(Kind::Preference))?].concat();
    rules.retain(|rule| rule.is_in_force(app.store.now()));
    rules.sort_by_key(|rule| Reverse((rule.pinned, rule.is_users_rule(), rule.repeats)));
    Ok(rules)
}
