//! How each memory has fared, and what to do about it.

use anyhow::Result;
use sayonce_memory::record::content::Kind;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Time;
use sayonce_memory::record::usage::{Counts, Outcome, Status, Usage};
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::Store;
use serde::Serialize;
use serde_json::{Value, json};

const EVIDENCE_KEPT: usize = 5;
/// Shown this often without ever applying, a memory mostly costs context.
const IDLE_AFTER: u32 = 20;

#[derive(Serialize)]
pub struct Row {
    pub id: Id,
    pub kind: Kind,
    pub text: String,
    #[serde(flatten)]
    pub counts: Counts,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
    /// The latest violations, and then the latest other showings that counted.
    pub evidence: Vec<Evidence>,
}

#[derive(Serialize)]
pub struct Evidence {
    pub showing: Id,
    pub time: Time,
    pub verdict: Outcome,
    pub evidence: String,
    /// It rests on words in common, not on a check.
    pub weak: bool,
}

/// In JSON it is its words.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Advice {
    Keep(&'static str),
    Act(String),
}

impl Advice {
    pub fn words(&self) -> &str {
        match self {
            Self::Keep(words) => words,
            Self::Act(words) => words,
        }
    }
}

fn advice(memory: &Memory, counts: &Counts) -> Option<Advice> {
    let id = &memory.id;
    let is_advice = memory.kind.is_standing() || matches!(memory.kind, Kind::Correction | Kind::Lesson);
    let action = match counts.status() {
        Status::Useful => return Some(Advice::Keep("keep")),
        Status::Dead if matches!(memory.kind, Kind::Lesson | Kind::Fix) && !memory.pinned => {
            format!("no longer injected: delete it, or reword it and run `sayonce edit {id} --revive`")
        }
        _ if counts.stops > 0 && counts.stops >= counts.violated => {
            return Some(Advice::Keep("keep: the guard is enforcing it"));
        }
        Status::Dead if memory.effective_check().is_none() => {
            format!("never followed: reword it, or give it a check with `sayonce edit {id} --check`")
        }
        Status::Dead => format!("never followed: reword it, or enforce it with `sayonce edit {id} --guard block`"),
        _ if counts.violated > counts.followed.max(1) => "broken more often than followed: reword it".into(),
        _ if is_advice && counts.not_applicable >= IDLE_AFTER && counts.not_applicable == counts.shown => {
            "has never applied: delete it, unless it is there for a rare case".into()
        }
        _ => return None,
    };
    Some(Advice::Act(action))
}

impl Row {
    pub fn of(memory: &Memory, Usage { counts, showings }: Usage) -> Self {
        let latest = |verdicts: &[Outcome]| {
            let those = showings.iter().rev().filter(|it| verdicts.contains(&it.outcome));
            those.take(EVIDENCE_KEPT).cloned().collect::<Vec<_>>()
        };
        let counted =
            [latest(&[Outcome::Violated]), latest(&[Outcome::Followed, Outcome::Unknown])].into_iter().flatten();
        let evidence = counted.map(|it| Evidence {
            showing: it.id,
            time: it.time,
            verdict: it.outcome,
            evidence: it.evidence,
            weak: it.weak,
        });
        Self {
            id: memory.id.clone(),
            kind: memory.kind,
            text: memory.text.clone(),
            status: counts.status(),
            advice: advice(memory, &counts),
            evidence: evidence.collect(),
            counts,
        }
    }

    /// The `usage` of a memory that is shown in full.
    pub fn usage_json(&self) -> Value {
        let mut view = json!(self.counts);
        view["status"] = json!(self.status);
        view["evidence"] = json!(self.evidence);
        view
    }
}

/// Every live memory, the most shown first.
pub fn rows(store: &Store) -> Result<Vec<Row>> {
    let row = |memory: &Memory| Ok(Row::of(memory, store.usage(memory)?));
    let mut rows = store.all(&Key::Live)?.iter().map(row).collect::<Result<Vec<_>>>()?;
    rows.sort_by_key(|row| std::cmp::Reverse(row.counts.shown));
    Ok(rows)
}
