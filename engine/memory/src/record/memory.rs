//! A memory as it stands now.

use sayonce_text::checks::{self, Check};
use serde::Serialize;

use super::content::{Content, Guard, Kind, Origin, Scope};
use super::id::Id;
use super::tier::{Tier, Voice};
use super::time::Time;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Memory {
    pub id: Id,
    #[serde(flatten)]
    pub content: Content,
    pub scope: Scope,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retired: Option<Retirement>,
    /// Edits made at the same time as the current one. The next edit settles them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<Content>,
    #[serde(skip)]
    pub(crate) lineage: Lineage,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Retirement {
    pub time: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced_by: Option<Id>,
}

/// The records that the next change must name.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Lineage {
    pub heads: Vec<Id>,
    pub depth: u32,
    pub forgets: Vec<Id>,
}

/// The id of a revision that a summary wrote, which tells it from an agent's own edit.
pub(crate) fn summary_record(memory: &Id, depth: u32) -> Id {
    Id::derived(&["summary", memory.as_str(), &depth.to_string()])
}

impl Memory {
    pub fn is_live(&self) -> bool {
        self.retired.is_none()
    }

    /// Whether, in contradicting `other`, it only sets this project apart: `other` goes on holding in the rest.
    pub fn is_exception_to(&self, other: &Self) -> bool {
        (self.scope, other.scope) == (Scope::Project, Scope::User)
    }

    /// Whether it is still as sayonce learned it, or as a summary left it.
    pub(crate) fn is_learned(&self) -> bool {
        let is_summary = self.lineage.heads == [summary_record(&self.id, self.lineage.depth)];
        self.is_live() && (self.origin == Origin::Observed || is_summary) && !self.confirmed && !self.pinned
    }
}

impl std::ops::Deref for Memory {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl Content {
    /// Whether sayonce caught it in the user's words, and the user has not looked at it yet.
    pub fn is_unreviewed(&self) -> bool {
        let is_caught = self.kind.is_standing() || self.kind == Kind::Correction;
        self.origin == Origin::Observed && is_caught && !self.confirmed
    }

    /// Whether it is sayonce's own account of some work.
    pub(crate) fn is_automatic_note(&self) -> bool {
        self.origin == Origin::Observed && matches!(self.kind, Kind::Episode | Kind::File | Kind::Fix)
    }

    /// Whether nobody wrote it or vouched for it.
    pub fn is_only_learned(&self) -> bool {
        self.origin == Origin::Observed && !self.confirmed && !self.pinned
    }

    /// Whether it is a rule or preference that the user gave or confirmed.
    pub fn is_users_rule(&self) -> bool {
        self.kind.is_standing() && self.voice() == Voice::User && self.tier() == Tier::Advice
    }

    /// Whether an agent may change its words. What a person wrote or vouched for, it can only propose to change.
    pub fn is_open_to_agents(&self) -> bool {
        match self.voice() {
            Voice::Agent | Voice::Relayed | Voice::Observed => true,
            Voice::User | Voice::Elsewhere => self.tier() == Tier::Candidate,
        }
    }

    /// An agent's or the team's word does not overturn a rule of the user's.
    pub fn outranks(&self, newer: &Self) -> bool {
        self.is_users_rule() && matches!(newer.origin, Origin::Agent | Origin::Team) && !newer.confirmed
    }

    /// The check given for it, or else the one that its own words imply.
    pub fn effective_check(&self) -> Option<Check> {
        match (&self.check, self.kind) {
            (Some(given), _) => given.parse().ok(),
            // A corrected draft is wording, and a rule for some paths is conditional.
            _ if self.verdict.is_some() || checks::is_limiting(&self.paths) => None,
            (None, Kind::Rule | Kind::Preference | Kind::Correction | Kind::Lesson) => checks::derive(&self.text),
            _ => None,
        }
    }

    /// The user vouches for it and for its check, whoever wrote that.
    pub fn confirm_check(&mut self) {
        self.confirmed = true;
        self.check_by_agent = false;
    }

    /// What a violation of its check leads to. Only what the user stands behind stops a call unasked.
    pub fn effective_guard(&self) -> Guard {
        let is_from_elsewhere = matches!(self.origin, Origin::Imported | Origin::Team);
        if is_from_elsewhere && self.check_by_agent {
            return Guard::Off;
        }
        let is_meant = self.kind.is_standing() || self.check.is_some();
        let guards =
            if self.confirmed { is_meant || self.kind == Kind::Correction } else { is_meant && !is_from_elsewhere };
        match self.guard {
            Some(guard) if self.confirmed || !is_from_elsewhere => guard,
            _ if guards && self.tier() == Tier::Advice => Guard::On,
            _ => Guard::Off,
        }
    }
}
