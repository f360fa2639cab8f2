//! Who may give a rule its check, and which rules an agent is asked to give one.
//!
//! Invariant: an agent never changes a check that a person gave or that guards a person's rule, unless an agent wrote
//! it and nobody has confirmed it since.

use sayonce_text::checks::names_something_visible;

use super::marks::Marks;
use super::{Store, Writer};
use crate::record::content::{Content, Guard, Origin, Scope};
use crate::record::error::{Error, Result};
use crate::record::memory::Memory;
use crate::record::tier::{Precedence, Voice};
use crate::shelf::keys::Key;

/// How many of the newest rules of each precedence a session's start looks at.
const CONSIDERED: usize = 32;

fn is_agents_own(content: &Content) -> bool {
    content.origin == Origin::Agent && !content.confirmed
}

/// Whether an agent may give a verified check to a memory that is another's.
pub(super) fn is_open_to_a_check(content: &Content) -> bool {
    let is_idle_guess = content.check.is_none() && content.voice() == Voice::Elsewhere;
    content.kind.is_standing() && (content.check_by_agent || is_idle_guess || content.effective_check().is_none())
}

/// Refuses an edit of the check that its writer may not make or that fails its examples, and notes who wrote it.
pub(super) fn settle_check(edited: &mut Content, before: &Memory, writer: Writer) -> Result<()> {
    let is_changed = edited.check != before.check || edited.examples != before.examples;
    if writer == Writer::Agent && is_changed && !is_agents_own(before) {
        let id = &before.id;
        if !is_open_to_a_check(before) {
            let cause = if before.kind.is_standing() { "has a check that is not an agent's" } else { "is no rule" };
            return Err(Error::Invalid(format!(
                "{id} {cause}, so only the user can set its check, with `sayonce edit {id} --check`"
            )));
        }
        if !edited.examples.are_two_sided() {
            return Err(Error::Invalid(format!(
                "{id} is not an agent's rule, so its check must be verified; give examples in must_stop and must_pass"
            )));
        }
        edited.check_by_agent = true;
    }
    let is_armed = edited.effective_guard() != Guard::Off && before.effective_guard() == Guard::Off;
    if is_changed || is_armed || edited.text != before.text {
        edited.verify_check()?;
    }
    Ok(())
}

/// A rule's mark lies beside its shelf, so that one for every project is asked about in only one.
fn asked(store: &Store, scope: Scope) -> Marks<'_> {
    Marks::of_scope(store, scope, "asked-for-checks")
}

impl Store {
    /// Whether it is a rule that could have a check and has none, and no agent has been asked for one.
    pub fn wants_check(&self, memory: &Memory) -> bool {
        let is_unchecked_rule = memory.kind.is_standing() && memory.check.is_none() && memory.guard.is_none();
        is_unchecked_rule
            && memory.is_live()
            && memory.is_in_force(self.now())
            && names_something_visible(&memory.text, &memory.paths)
            && !asked(self, memory.scope).has(memory.id.as_str())
            && memory.effective_check().is_none()
    }

    pub fn note_asked_for_check(&self, memory: &Memory) -> Result<()> {
        asked(self, memory.scope).set(memory.id.as_str())
    }

    /// The user's own come first.
    pub(crate) fn rule_wanting_check(&self) -> Result<Option<Memory>> {
        for precedence in [Precedence::UsersRule, Precedence::Heard, Precedence::OtherRule] {
            let rules = self.newest(&Key::Start(precedence), CONSIDERED)?;
            if let Some(rule) = rules.into_iter().find(|rule| self.wants_check(rule)) {
                return Ok(Some(rule));
            }
        }
        Ok(None)
    }
}
