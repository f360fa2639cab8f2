//! How a memory has fared: each showing with its outcome, and what those add up to.
//!
//! Invariant: a replica's tally stands for exactly that replica's showings before its `until`, so counts come out the same
//! whether or not those showings are still in the log.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::id::Id;
use super::line::{Record, Type};
use super::time::Time;
use crate::named;

const USEFUL_AFTER: u32 = 2;
const DEAD_AFTER: u32 = 5;

named! {
    /// What came of a showing. A later turn can only move it down this list.
    #[derive(Default)]
    pub enum Outcome as "a verdict" {
        #[default]
        NotApplicable = "not_applicable",
        Unknown = "unknown",
        Followed = "followed",
        Violated = "violated",
    }
}

named! {
    /// What put a memory before the agent.
    pub enum Via as "an occasion" {
        Start = "start",
        Prompt = "prompt",
        File = "file",
        Error = "error",
        Call = "call",
        Guard = "guard",
        User = "user",
    }
}

named! {
    pub enum Status as "a status" {
        New = "new",
        Unverified = "unverified",
        Useful = "useful",
        Dead = "dead",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Showing {
    pub id: Id,
    pub time: Time,
    pub session: Id,
    pub via: Via,
    /// What it cost in context.
    pub bytes: u32,
    #[serde(default, rename = "verdict")]
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub evidence: String,
    /// The outcome rests on words in common, not on a check.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub weak: bool,
    /// Calls that the guard stopped.
    #[serde(default)]
    pub stops: u32,
}

/// The body of a `showing` record.
#[derive(Serialize, Deserialize)]
pub(crate) struct Noted {
    #[serde(rename = "home")]
    pub replica: Id,
    #[serde(flatten)]
    pub showing: Showing,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub shown: u32,
    pub followed: u32,
    pub violated: u32,
    pub unknown: u32,
    pub not_applicable: u32,
    pub stops: u32,
    pub bytes: u64,
}

impl Counts {
    pub(crate) fn of(showing: &Showing) -> Self {
        let is = |outcome| u32::from(showing.outcome == outcome);
        Self {
            shown: 1,
            followed: is(Outcome::Followed),
            violated: is(Outcome::Violated),
            unknown: is(Outcome::Unknown),
            not_applicable: is(Outcome::NotApplicable),
            stops: showing.stops,
            bytes: showing.bytes.into(),
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            shown: self.shown.saturating_add(other.shown),
            followed: self.followed.saturating_add(other.followed),
            violated: self.violated.saturating_add(other.violated),
            unknown: self.unknown.saturating_add(other.unknown),
            not_applicable: self.not_applicable.saturating_add(other.not_applicable),
            stops: self.stops.saturating_add(other.stops),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }

    pub fn status(&self) -> Status {
        match (self.followed, self.violated) {
            (followed, violated) if followed >= USEFUL_AFTER && followed > violated => Status::Useful,
            (0, DEAD_AFTER..) => Status::Dead,
            _ if self.shown == 0 => Status::New,
            _ => Status::Unverified,
        }
    }
}

/// The body of a `tally` record.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Tally {
    #[serde(rename = "home")]
    pub replica: Id,
    pub since: Time,
    pub until: Time,
    #[serde(flatten)]
    pub counts: Counts,
}

/// Whether a record has a violation that rests on more than words in common.
pub fn shows_violation(record: &Record) -> bool {
    // Nearly every showing has another outcome, and need not be parsed.
    record.kind == Type::Showing
        && record.line().contains(r#""verdict":"violated""#)
        && record.body().is_some_and(|it: Showing| it.outcome == Outcome::Violated && !it.weak)
}

/// The tally that stands for each replica, with its record's id.
pub(crate) fn tallies(records: &[Record]) -> BTreeMap<Id, (Tally, &Id)> {
    let of_type = records.iter().filter(|record| record.kind == Type::Tally);
    let mut all: Vec<(Tally, &Id)> = of_type.filter_map(|record| Some((record.body()?, &record.id))).collect();
    all.sort_by_key(|(tally, id)| (tally.until, tally.counts.shown, *id));
    all.into_iter().map(|entry| (entry.0.replica.clone(), entry)).collect()
}

/// The showings that no tally stands for, oldest first, each with its final outcome.
pub(crate) fn untallied(records: &[Record]) -> Vec<Noted> {
    let tallies = tallies(records);
    let mut all: Vec<Noted> = records.iter().filter(|it| it.kind == Type::Showing).filter_map(Record::body).collect();
    all.retain(|it| tallies.get(&it.replica).is_none_or(|(tally, _)| it.showing.time >= tally.until));
    all.sort_by(|Noted { showing: a, .. }, Noted { showing: b, .. }| {
        (a.time, &a.id, b.outcome, b.stops).cmp(&(b.time, &b.id, a.outcome, a.stops))
    });
    all.dedup_by(|weaker, kept| weaker.showing.id == kept.showing.id);
    all
}

/// Tells which records a tally among `all` already stands for.
pub fn spent_among(all: &[Record]) -> impl Fn(&Record) -> bool + use<> {
    let tallies: BTreeMap<_, _> =
        tallies(all).into_iter().map(|(replica, (it, id))| (replica, (it, id.clone()))).collect();
    move |record| match record.kind {
        Type::Showing if !tallies.is_empty() => record.body().is_some_and(|noted: Noted| {
            tallies.get(&noted.replica).is_some_and(|(tally, _)| noted.showing.time < tally.until)
        }),
        Type::Tally => record.body().is_some_and(|it: Tally| {
            tallies.get(&it.replica).is_some_and(|(tally, id)| {
                (tally.until, tally.counts.shown, id) > (it.until, it.counts.shown, &record.id)
            })
        }),
        _ => false,
    }
}

#[derive(Debug, Clone, Default)]
pub struct Usage {
    pub counts: Counts,
    /// The latest showings, oldest first.
    pub showings: Vec<Showing>,
}

impl Usage {
    /// From one memory's usage records, leaving out all before `since`.
    pub fn of(records: &[Record], since: Option<Time>) -> Self {
        let mut showings: Vec<_> = untallied(records).into_iter().map(|noted| noted.showing).collect();
        showings.retain(|showing| Some(showing.time) >= since);
        let tallied = tallies(records).into_values().filter(|(it, _)| Some(it.since) >= since).map(|(it, _)| it.counts);
        Self { counts: showings.iter().map(Counts::of).chain(tallied).fold(Counts::default(), Counts::plus), showings }
    }
}
