//! Memories as they are given out: the fields that programs may rely on, and the words that tell a writer what happened.

use sayonce_memory::record::content::{Content, Guard, Kind, Origin};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Zone;
use sayonce_memory::store::Written;
use sayonce_memory::store::recall::{Caveats, Found};
use sayonce_text::words::{one_line, shorten};
use serde::Serialize;
use serde_json::{Map, Value, json};

/// In this order. What else a record holds is the engine's own business.
const PUBLIC_FIELDS: &[&str] = &[
    "id",
    "kind",
    "text",
    "time",
    "scope",
    "origin",
    "reason",
    "files",
    "paths",
    "pinned",
    "done",
    "confirmed",
    "episode",
    "title",
    "facts",
    "task",
    "verdict",
    "draft",
    "corrected_text",
    "quote",
    "repeats",
    "until",
    "proposal",
    "check",
    "must_stop",
    "must_pass",
    "check_by_agent",
    "guard",
    "signature",
    "branch",
    "replaces",
    "contradicts",
    "source_id",
    "retired",
];

fn public_part(value: &impl Serialize) -> Value {
    let Ok(Value::Object(mut all)) = serde_json::to_value(value) else { return Value::Null };
    PUBLIC_FIELDS.iter().filter_map(|name| all.swap_remove_entry(*name)).collect::<Map<_, _>>().into()
}

pub fn content(content: &Content) -> Value {
    public_part(content)
}

/// What was stored and its tier, without a derived check, so that an import makes the same memory.
pub fn stored(memory: &Memory) -> Value {
    let mut view = public_part(memory);
    view["tier"] = memory.tier().name().into();
    if let Some(turn) = &memory.turn {
        view["turn"] = json!({ "client": turn.client, "session": turn.session, "commits": turn.commits });
    }
    view
}

pub fn memory(memory: &Memory) -> Value {
    let mut view = stored(memory);
    if let Some(check) = memory.effective_check() {
        view["check"] = check.to_string().into();
        view["guard"] = memory.effective_guard().name().into();
    }
    if !memory.conflicts.is_empty() {
        view["conflicts"] = memory.conflicts.iter().map(content).collect();
    }
    view
}

pub fn memories<'a>(memories: impl IntoIterator<Item = &'a Memory>) -> Value {
    memories.into_iter().map(memory).collect()
}

pub fn ids<'a>(memories: impl IntoIterator<Item = &'a Memory>) -> Vec<&'a str> {
    memories.into_iter().map(|memory| memory.id.as_str()).collect()
}

pub fn with_caveats(memory: &Memory, caveats: &Caveats) -> Value {
    let mut view = self::memory(memory);
    let phrases = caveats.phrases();
    if !phrases.is_empty() {
        view["caveats"] = phrases.into();
    }
    if caveats.is_stale() {
        view["stale"] = true.into();
    }
    view
}

/// A view of `memory` for reading, with its times as the user's clocks showed them. JSON keeps UTC.
pub fn in_zone(zone: &Zone, memory: &Memory, mut view: Value) -> Value {
    // A reader has the caveat, which says more.
    if let Some(fields) = view.as_object_mut() {
        fields.shift_remove("stale");
    }
    view["time"] = memory.time.spelled_in(zone).into();
    if let Some(until) = memory.until {
        view["until"] = until.spelled_in(zone).into();
    }
    if let Some(retired) = &memory.retired {
        view["retired"]["time"] = retired.time.spelled_in(zone).into();
    }
    view
}

/// Four decimals say all that a score means.
pub fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1e4).round() / 1e4
}

pub fn explanation(found: &Found) -> Value {
    let signals: Map<_, _> =
        found.signals.iter().map(|(name, part)| (name.to_string(), rounded(*part).into())).collect();
    json!({ "signals": signals, "matched": found.matched, "evidence": rounded(found.evidence), "needed": rounded(found.needed) })
}

pub fn found(found: &Found, explain: bool) -> Value {
    let mut view = with_caveats(&found.memory, &found.caveats);
    view["score"] = rounded(found.score).into();
    if explain {
        view["explain"] = explanation(found);
    }
    view
}

/// What the memory's check does, for one that has or could have a check.
pub fn check_sentence(memory: &Memory) -> Option<String> {
    let Some(check) = memory.effective_check() else {
        let is_meant_to_stop = memory.kind == Kind::Rule || memory.guard.is_some_and(|guard| guard != Guard::Off);
        if !is_meant_to_stop {
            return None;
        }
        return Some(format!(
            "No check follows from these words, so the {} is injected but stops nothing.",
            memory.kind
        ));
    };
    let does = one_line(&check.describe());
    Some(match memory.effective_guard() {
        Guard::On => format!("Check: {does}."),
        Guard::Block => format!("Check: always {does}."),
        Guard::Off if memory.check_by_agent && memory.guard != Some(Guard::Off) => {
            format!("Check (waits for the user's `sayonce rules --arm`): {does}.")
        }
        Guard::Off => format!("Check (scores only, since its guard is off): {does}."),
    })
}

/// How the memory would read if the user accepted an agent's proposal.
pub fn proposed(zone: &Zone, memory: &Memory) -> Option<String> {
    let mut content = memory.content.clone();
    content.proposal.take()?.apply_to(&mut content);
    let expiry = match content.until {
        until if until == memory.until => String::new(),
        Some(until) => format!(" (until {})", until.date(zone)),
        None => " (with no last day)".to_owned(),
    };
    Some(format!("proposed: {}{expiry}", content.sentence()))
}

/// A memory's id, with enough of its words to know it by.
pub fn mention(memory: &Memory) -> String {
    format!("{} (\"{}\")", memory.id, shorten(&one_line(&memory.text), 120))
}

/// A line for each memory that `memory` seems to contradict. Retiring one is offered only within a scope.
pub fn contradictions(memory: &Memory, contradicted: &[Memory], confirming: impl Fn(&Memory) -> String) -> Vec<String> {
    let advice = |old: &Memory| match memory.is_exception_to(old) {
        true if old.outranks(memory) => format!(
            "That one is for every project, and holds here too until the user runs `sayonce edit {} --confirm`.",
            memory.id
        ),
        true => "That one is for every project, and goes on holding in the others.".to_owned(),
        false if old.scope != memory.scope => "That one is for this project only.".to_owned(),
        false if memory.origin == Origin::Agent && !old.is_open_to_agents() => {
            "An agent cannot replace that one; the user decides in `sayonce review`.".to_owned()
        }
        false => confirming(old),
    };
    contradicted.iter().map(|old| format!("It seems to contradict {}. {}", mention(old), advice(old))).collect()
}

/// What the screen took out of a writer's words.
pub fn screening(memory: &Memory, had_private: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if memory.searchable().contains("[redacted") {
        lines.push("A secret in it was redacted.".to_owned());
    }
    if had_private {
        lines.push("What was marked private was left out; an unclosed tag runs to the end.".to_owned());
    }
    lines
}

/// What a writer is told. `confirming` says how to replace the memory with a given id.
pub fn receipt(zone: &Zone, written: &Written, confirming: impl Fn(&Memory) -> String) -> Vec<String> {
    let Written { memory, is_new, had_private, is_merged, contradicted } = written;
    let did = if *is_new { "Remembered" } else { "Already remembered:" };
    let scope = if memory.scope == sayonce_memory::Scope::User { ", for every project" } else { "" };
    let replacing = memory.replaces.as_ref().map_or(String::new(), |old| format!(", replacing {old}"));
    let mut lines = vec![format!("{did} {} {}{scope}{replacing}.", memory.kind, memory.id)];
    if *is_merged {
        let words = one_line(&memory.text);
        lines.push(format!("It says: \"{words}\" If yours is another point, call remember with it once more."));
    }
    lines.extend(memory.until.map(|until| format!("It holds until the end of {}.", until.date(zone))));
    lines.extend(screening(memory, *had_private));
    lines.extend(check_sentence(memory));
    lines.extend(contradictions(memory, contradicted, confirming));
    lines
}
