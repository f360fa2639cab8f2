//! How far a memory is trusted, which decides whether and when it reaches the agent.
//!
//! Invariant: all of this follows from a memory's fields when it is read, so what an earlier release stored is treated
//! like anything else.

use std::cell::RefCell;

use sayonce_text::prompts::Utterance;

use super::content::{Content, Kind, Origin, cure_in};
use super::time::Time;
use crate::named;

named! {
    pub enum Tier as "a tier" {
        /// Somebody stands behind it, so it is injected.
        Advice = "advice",
        /// The user's raw words, which may have been about one task only. They are found by search, and in `review`.
        Candidate = "candidate",
        /// What happened. It is found by search, and injected only as a pointer.
        History = "history",
    }
}

/// Whose words a memory has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    /// The user wrote, said or confirmed them.
    User,
    /// An agent's, for something that the user said.
    Relayed,
    Agent,
    /// A file's, another tool's or the team's.
    Elsewhere,
    /// sayonce's own account of a session.
    Observed,
}

named! {
    /// The groups in which advice is offered at a session's start, in that order.
    pub enum Precedence as "a precedence" {
        UsersRule = "users-rule",
        UsersNote = "users-note",
        /// What the user said in a session, in an agent's words or more than once.
        Heard = "heard",
        OtherRule = "other-rule",
        OtherNote = "other-note",
    }
}

impl Content {
    pub fn tier(&self) -> Tier {
        match self.kind {
            Kind::Episode => Tier::History,
            _ if self.is_imported_prompt() && !self.has_earned_trust() => Tier::Candidate,
            _ if !self.is_only_learned() => Tier::Advice,
            // It tells what `git log` does.
            Kind::File => Tier::History,
            Kind::Fix if !self.is_repeatable_cure() => Tier::History,
            _ if self.is_unreviewed() && !self.has_earned_trust() => Tier::Candidate,
            _ => Tier::Advice,
        }
    }

    /// Whether an import caught it among the prompts that another tool had logged.
    fn is_imported_prompt(&self) -> bool {
        let is_prompt = self.source_id.as_deref().is_some_and(|id| id.starts_with("claude-mem:user_prompts:"));
        is_prompt && self.voice() == Voice::Elsewhere && !self.pinned
    }

    fn has_earned_trust(&self) -> bool {
        /// How some words read. That is the dearest step of a hook, and a memory's tier is asked several times in a row.
        #[derive(Default)]
        struct Reading {
            text: String,
            is_plainly_standing: bool,
            could_stand: bool,
        }
        thread_local!(static LATEST: RefCell<Reading> = RefCell::default());
        LATEST.with_borrow_mut(|latest| {
            if latest.text != self.text {
                let words = Utterance::read(&self.text);
                let text = self.text.clone();
                *latest = Reading {
                    text,
                    is_plainly_standing: words.is_plainly_standing(),
                    could_stand: words.could_stand(),
                };
            }
            latest.is_plainly_standing || (self.repeats > 0 && latest.could_stand)
        })
    }

    /// A command can be run again. "It passed after editing" helps only by naming a file that the error does not.
    fn is_repeatable_cure(&self) -> bool {
        let is_whole = !self.text.contains("…`");
        let failure = self.text.strip_suffix(cure_in(&self.text)).unwrap_or_default();
        match self.files.as_slice() {
            [] => is_whole,
            [file] => is_whole && !failure.contains(file.rsplit('/').next().unwrap_or(file)),
            _ => false,
        }
    }

    pub fn voice(&self) -> Voice {
        match self.origin {
            _ if self.confirmed || self.is_unreviewed() => Voice::User,
            Origin::User => Voice::User,
            Origin::Agent if self.quote.is_some() => Voice::Relayed,
            Origin::Agent => Voice::Agent,
            Origin::Observed => Voice::Observed,
            Origin::Imported | Origin::Team => Voice::Elsewhere,
        }
    }

    pub fn is_expired(&self, now: Time) -> bool {
        self.until.is_some_and(|until| until < now)
    }

    /// Whether it is advice that has not expired.
    pub fn is_in_force(&self, now: Time) -> bool {
        !self.is_expired(now) && self.tier() == Tier::Advice
    }

    /// `None` for what is never offered at the start, since only its own task, file or error calls for it.
    pub fn precedence(&self) -> Option<Precedence> {
        let has_own_occasion = match self.kind {
            Kind::Goal | Kind::Episode => return None,
            Kind::Rule | Kind::Preference => false,
            Kind::File | Kind::Fix => true,
            // An import can bring facts by the thousand, and nobody has vouched for them.
            Kind::Fact if self.voice() == Voice::Elsewhere => true,
            _ => self.verdict.is_some() || self.signature.is_some() || !self.files.is_empty(),
        };
        if (has_own_occasion && !self.pinned && self.repeats == 0) || self.tier() != Tier::Advice {
            return None;
        }
        Some(match self.voice() {
            Voice::User if self.kind.is_standing() || self.pinned => Precedence::UsersRule,
            Voice::User if self.repeats > 0 && self.is_unreviewed() => Precedence::Heard,
            Voice::User if self.repeats > 0 => Precedence::UsersRule,
            Voice::User => Precedence::UsersNote,
            Voice::Relayed => Precedence::Heard,
            _ if self.kind.is_standing() => Precedence::OtherRule,
            _ => Precedence::OtherNote,
        })
    }
}
