//! Stops a tool call that violates a rule.
//!
//! Invariant: it only ever objects. A call that it lets through still meets the client's own permissions.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use sayonce_text::calls::{Action, Effects, Key as CallKey};
use sayonce_text::checks::{Check, Judgement};
use sayonce_text::prompts::REMINDER_OPENING;
use sayonce_text::words::{overlap, shorten};

use super::Session;
use super::event::{Happening, scrub};
use super::witness::Live;
use crate::record::content::Guard;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::Voice;
use crate::shelf::keys::Key;
use crate::store::inject::block::inert;
use crate::store::{Store, stops};

const MAX_REMINDERS: usize = 5;

#[derive(Debug, PartialEq, Eq)]
pub enum Objection {
    Deny(String),
    /// The agent insists, so the user decides.
    Ask(String),
}

/// When the same call was last stopped.
#[derive(PartialEq)]
enum Precedent {
    None,
    ThisTurn,
    /// The user has spoken once since.
    LastTurn,
}

/// What the client and the settings let the guard do.
#[derive(Debug, Clone, Copy)]
pub struct Powers {
    /// The client can put a call to the user.
    pub can_ask: bool,
    /// The journal records the session, and may quote the call.
    pub may_quote: bool,
}

/// Whether `command` runs our own command line so as to lift `rule`.
fn would_lift(command: &str, rule: &Memory) -> bool {
    // Words that come from a pipe, a file or a variable could be any.
    let may_restate = || overlap(command, &rule.text).1 > 0 || command.contains(['$', '<', '|']);
    command.match_indices("sayonce").any(|(at, _)| {
        let rest = command[at..].split([';', '|', '&']).next().unwrap_or_default();
        let words: Vec<_> = rest.split([' ', '\t', '\n', '=']).map(|word| word.trim_matches(['"', '\''])).collect();
        let has = |listed: &[&str]| words.iter().any(|word| listed.contains(word));
        let begins_id = |word: &&str| {
            let word = crate::record::id::bare(&word.replace(['"', '\'', '\\', '`', ')'], ""));
            !word.is_empty() && rule.id.as_str().starts_with(&word)
        };
        let names_it =
            rest.to_lowercase().contains(rule.id.as_str()) || words.iter().any(begins_id) || rest.contains('$');
        let changes_it = has(&["forget", "edit", "--replaces"]) && names_it;
        let is_in_bulk = has(&["forget", "cleanup"]) && has(&["--yes", "-y"]);
        let restates_it = has(&["remember"]) && has(&["--guard", "--check", "--until", "--kind"]) && may_restate();
        let switches_off = (has(&["set"]) && rest.contains("guard.")) || has(&["--uninstall"]);
        changes_it || is_in_bulk || restates_it || switches_off
    })
}

/// A rule that is broken, and what shows it.
struct Violation {
    rule: Memory,
    evidence: String,
}

impl Store {
    /// Whether a rule of the user's says otherwise: a newer one, or any at all if this one is the agent's.
    pub fn is_overruled(&self, memory: &Memory) -> Result<bool> {
        if self.contradicted_by(memory)?.iter().any(|older| older.outranks(memory)) {
            return Ok(true);
        }
        Ok(self.contradiction_of(memory)?.is_some_and(|newer| newer.is_users_rule()))
    }

    /// The guarding memories with one of `keys` whose check `judge` finds violated. Those that always block come first.
    fn violations(&self, keys: BTreeSet<String>, judge: impl Fn(&Check) -> Vec<Judgement>) -> Result<Vec<Violation>> {
        let mut judged = BTreeSet::new();
        let mut violations = Vec::new();
        for key in &keys {
            for rule in self.all(&Key::Check(key))? {
                if !judged.insert(rule.id.clone())
                    || rule.effective_guard() == Guard::Off
                    || rule.is_expired(self.now())
                {
                    continue;
                }
                let judgements = rule.effective_check().map(|check| judge(&check)).unwrap_or_default();
                let violated = judgements.into_iter().find(|it| matches!(it, Judgement::Violated(_)));
                let Some(Judgement::Violated(evidence)) = violated else { continue };
                if !rule.failing_examples().is_empty() {
                    continue;
                }
                if rule.effective_guard() == Guard::Block || !self.is_overruled(&rule)? {
                    violations.push(Violation { rule, evidence });
                }
            }
        }
        violations.sort_by_key(|it| Reverse((it.rule.effective_guard(), it.rule.time)));
        Ok(violations)
    }

    /// Whether some check must know of reads and listings.
    pub fn watches_looks(&self) -> Result<bool> {
        Ok(self.count(&Key::Check(&CallKey::Looks.text()))? > 0)
    }
}

impl Session<'_> {
    fn precedent(&self, rule: &Id, call: &Id) -> Precedent {
        let mut prompts = 0;
        for event in self.recent_events().unwrap_or_default().iter().rev() {
            match &event.what {
                // The user's answer was to say the rule again.
                Happening::Repeated { memory } if memory == rule => break,
                Happening::Prompt { .. } if prompts == 1 => break,
                Happening::Prompt { .. } => prompts += 1,
                Happening::Stopped { call: stopped, .. } if stopped == call => {
                    return if prompts == 0 { Precedent::ThisTurn } else { Precedent::LastTurn };
                }
                _ => {}
            }
        }
        Precedent::None
    }

    /// The rule that a shell command would change through our own command line, just after being stopped by it.
    fn evasion(&self, actions: &[Action]) -> Option<Id> {
        let Some(Action::Shell { command }) = actions.first() else { return None };
        if !command.contains("sayonce") {
            return None;
        }
        let mut rules = stops::open_memories(self.store).into_iter().filter_map(|id| self.store.find(&id).ok()?);
        rules.find(|rule| would_lift(command, rule)).map(|rule| rule.id)
    }

    /// `effects` are those of `actions`.
    pub fn guard(&self, actions: &[Action], effects: &[Effects], powers: Powers) -> Result<Option<Objection>> {
        let Powers { can_ask, may_quote } = powers;
        if let Some(id) = self.evasion(actions) {
            return Ok(Some(Objection::Deny(format!(
                "Rule {id} has just stopped a call, so only the user may change it."
            ))));
        }
        let witness = Live::new(self, may_quote);
        let keys = effects.iter().flat_map(Effects::keys).collect();
        let judge = |check: &Check| effects.iter().map(|effects| check.judge_in(effects, &witness)).collect();
        let gravest = self.store.violations(keys, judge)?.into_iter().next();
        let Some(Violation { rule: memory, evidence }) = gravest else { return Ok(None) };
        let tool = effects.iter().find_map(|effects| effects.tool.as_deref());
        let call = Id::derived(&[memory.id.as_str(), &serde_json::to_string(&(tool, actions)).unwrap_or_default()]);
        let is_absolute = memory.effective_guard() == Guard::Block;
        let precedent = if is_absolute { Precedent::None } else { self.precedent(&memory.id, &call) };
        if precedent == Precedent::LastTurn && !can_ask {
            return Ok(None);
        }
        let evidence = scrub(&evidence, 160);
        let quoted = if may_quote { evidence.clone() } else { "a call".to_owned() };
        let stopped = Happening::Stopped { memory: memory.id.clone(), call, evidence: quoted };
        // The rule holds even where its scratch cannot be written.
        if self.note([stopped]).is_ok() {
            stops::open(self.store, &memory.id).ok();
        }
        Ok(Some(self.objection(&memory, &evidence, precedent, can_ask)))
    }

    fn was_reminded(&self, end: &Id) -> Result<bool> {
        let events = self.recent_events()?;
        let mut turn =
            events.iter().rev().take_while(|it| !matches!(it.what, Happening::Prompt { .. } | Happening::Invoked));
        Ok(turn.any(|event| matches!(&event.what, Happening::Stopped { call, .. } if call == end)))
    }

    /// What the agent still owes before its turn ends. It is said once in a turn, however the agent answers.
    pub fn reminder(&self) -> Result<Option<String>> {
        let witness = Live::new(self, true);
        let keys = BTreeSet::from([CallKey::TurnEnd.text()]);
        let mut unmet = self.store.violations(keys, |check| vec![check.judge_at_end(&witness)])?;
        let end = Id::derived(&["end of turn"]);
        if unmet.is_empty() || self.was_reminded(&end)? {
            return Ok(None);
        }
        unmet.truncate(MAX_REMINDERS);
        let mut lines = vec![format!("{REMINDER_OPENING} Before you finish, do this or tell the user why not.")];
        let mut stops = Vec::new();
        for Violation { rule, evidence } in unmet {
            let evidence = scrub(&evidence, 160);
            lines.push(format!("- [{}] {} ({})", rule.id, shorten(&inert(&rule.sentence()), 600), inert(&evidence)));
            stops.push(Happening::Stopped { memory: rule.id, call: end.clone(), evidence });
        }
        // A reminder that was not noted could be given for ever.
        self.note(stops)?;
        Ok(Some(lines.join("\n")))
    }

    fn objection(&self, memory: &Memory, evidence: &str, precedent: Precedent, can_ask: bool) -> Objection {
        let id = &memory.id;
        let date = memory.time.date(&self.store.zone);
        let rule = format!("[{id}] of {date}: {}", shorten(&inert(&memory.sentence()), 1000));
        if can_ask && precedent != Precedent::None {
            return Objection::Ask(format!("The agent wants an exception to your sayonce rule {rule}"));
        }
        let whose = match memory.voice() {
            Voice::User => "The user's rule",
            Voice::Relayed => "The user's rule, in an agent's wording,",
            Voice::Agent => "An agent saved the rule",
            Voice::Elsewhere | Voice::Observed => "The rule",
        };
        let advice = if memory.effective_guard() == Guard::Block {
            "This rule always blocks. Find a way that follows it."
        } else if can_ask {
            "Follow the rule. If this is a real exception, repeat the call and the user will be asked."
        } else {
            "Follow the rule. If this is a real exception, ask the user; the same call can run after they answer."
        };
        let author = if memory.check_by_agent { "An agent wrote its check. " } else { "" };
        Objection::Deny(format!("sayonce stopped this call ({}). {whose} {rule}\n{author}{advice}", inert(evidence)))
    }
}
