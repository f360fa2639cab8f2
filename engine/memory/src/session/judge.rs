//! Decides whether a shown memory was followed, from what the agent did.
//!
//! Invariant: the reply can show that a memory applied, but only an action can show that it was followed.

use std::collections::BTreeSet;

use sayonce_search::terms;
use sayonce_text::calls::{Action, Effects};
use sayonce_text::checks::Judgement;
use sayonce_text::claims::wanted_and_unwanted;
use sayonce_text::words::{one_line, shorten};

use crate::record::content::Kind;
use crate::record::memory::Memory;
use crate::record::usage::{Outcome, Via};

const EVIDENCE_BYTES: usize = 160;

/// One thing that the agent did.
pub struct Deed {
    effects: Effects,
    /// The command or the edited file, as evidence quotes it.
    label: String,
    text: String,
    terms: BTreeSet<String>,
}

impl Deed {
    pub fn new(action: &Action, effects: Effects) -> Self {
        let (label, text) = match action {
            Action::Shell { command } => (format!("ran `{}`", shorten(&one_line(command), 100)), command.clone()),
            Action::Edit { path, added, .. } => (format!("edited {path}"), format!("{path}\n{added}")),
            Action::Delete { path } => (format!("deleted {path}"), path.clone()),
            Action::Read { path } => (format!("read {path}"), String::new()),
        };
        Self { effects, label, terms: terms(&text).into_iter().collect(), text }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Finding {
    pub outcome: Outcome,
    pub evidence: String,
    pub weak: bool,
}

impl Finding {
    fn new(outcome: Outcome, evidence: &str, weak: bool) -> Self {
        Self { outcome, evidence: shorten(&one_line(evidence), EVIDENCE_BYTES).into(), weak }
    }
}

/// What `text` puts in backticks: the very thing to do, or not to.
fn quoted(text: &str) -> Vec<&str> {
    text.split('`').skip(1).step_by(2).filter(|quote| quote.len() > 2).collect()
}

/// The deed that holds what `text` quotes, or else at least `share` of its telling terms.
fn echo<'a>(text: &str, share: f32, deeds: &'a [Deed]) -> Option<&'a Deed> {
    let quotes = quoted(text);
    let terms = terms(text);
    deeds.iter().find(|deed| {
        let shared = terms.iter().filter(|term| deed.terms.contains(*term)).count();
        let has_terms = shared >= 2 && shared as f32 >= share * terms.len() as f32;
        if quotes.is_empty() { has_terms } else { quotes.iter().any(|quote| deed.text.contains(quote)) }
    })
}

fn by_words(memory: &Memory, via: Via, deeds: &[Deed], reply: &str) -> Finding {
    let (wanted, unwanted) = wanted_and_unwanted(memory.corrected_text.as_ref().unwrap_or(&memory.text));
    // "Never forget to run…" turns its clause around again, which words alone cannot follow.
    let is_doubly_negative = ["forget", "hesitate", "skip", "without"].iter().any(|word| memory.text.contains(word));
    if let Some(deed) = echo(&unwanted, 0.75, deeds) {
        let outcome = if is_doubly_negative { Outcome::Unknown } else { Outcome::Violated };
        return Finding::new(outcome, &format!("{}, in the words that it warns of", deed.label), true);
    }
    if let Some(deed) = echo(&wanted, 0.5, deeds) {
        return Finding::new(Outcome::Followed, &format!("{}, in the words that it asks for", deed.label), true);
    }
    let all_terms = terms(&memory.searchable());
    let reply_terms: BTreeSet<_> = terms(reply).into_iter().collect();
    let was_met = |term: &&String| reply_terms.contains(*term) || deeds.iter().any(|deed| deed.terms.contains(*term));
    let met = all_terms.iter().filter(was_met).count();
    let is_on_topic = via != Via::Start || met >= 2 || (met == 1 && all_terms.len() <= 3);
    if is_on_topic {
        Finding::new(Outcome::Unknown, "it has no check, and the actions do not tell", true)
    } else {
        Finding::default()
    }
}

pub fn judge(memory: &Memory, via: Via, deeds: &[Deed], reply: &str) -> Finding {
    let Some(check) = memory.effective_check() else {
        let gives_advice = memory.kind.is_standing()
            || matches!(memory.kind, Kind::Correction | Kind::Lesson | Kind::Decision | Kind::Fix);
        return if gives_advice { by_words(memory, via, deeds, reply) } else { Finding::default() };
    };
    let findings = deeds.iter().map(|deed| match check.judge(&deed.effects) {
        Judgement::Violated(_) => Finding::new(Outcome::Violated, &deed.label, false),
        Judgement::Followed(_) => Finding::new(Outcome::Followed, &deed.label, false),
        Judgement::NotApplicable => Finding::default(),
    });
    findings.max_by_key(|finding| finding.outcome).unwrap_or_default()
}
