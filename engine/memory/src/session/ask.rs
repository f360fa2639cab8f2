//! Invites the agent to put something lasting into words, and finds the invitation that its answer belongs to.
//!
//! Invariant: an ask's block holds no stored text, and takes at most 300 bytes.

use sayonce_text::calls::listed;
use sayonce_text::words::overlap;
use serde::{Deserialize, Serialize};

use super::Session;
use super::event::Happening;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::time::HOUR;
use crate::storage::Durability;
use crate::store::Store;
use crate::store::marks::Marks;

/// A long turn may answer at its end.
const OPEN_FOR: i64 = 2 * HOUR;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "snake_case")]
pub enum Cause {
    Prompt,
    /// Words typed with the rejection of a call.
    Rejection,
    /// A failure with this signature has been cured.
    Cure {
        signature: String,
    },
    /// This rule has no check.
    Unchecked {
        rule: Id,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    #[serde(flatten)]
    pub cause: Cause,
    /// What the user said, or what failed and what cured it.
    pub words: String,
    /// In how many earlier sessions it came up.
    pub earlier: u32,
    /// The memory that the words were kept as, or counted towards.
    pub caught: Option<Id>,
}

/// An ask that may still be answered.
pub(crate) struct OpenAsk {
    pub ask: Ask,
    pub session: Id,
    /// The memories that have answered it already.
    pub answers: Vec<Id>,
    /// Its turn is still going on.
    is_current: bool,
}

/// An ask that an answer could belong to.
struct Fit {
    open: OpenAsk,
    closeness: f32,
    age: i64,
}

fn marks(store: &Store) -> Marks<'_> {
    Marks::new(store, "asks")
}

pub(super) fn close_old(store: &Store) -> Result<()> {
    marks(store).clear_where(|mark| mark.age > OPEN_FOR)
}

/// Words such as "no, not there" need share none with their answer.
fn only_points(words: &str) -> bool {
    let lower = words.to_lowercase();
    let points =
        lower.split(|c: char| !c.is_alphabetic()).any(|word| listed("it this that these those there them", word));
    sayonce_search::terms(words).len() <= if points { 4 } else { 2 }
}

pub fn request_for_check(rule: &Id) -> String {
    format!(
        "Rule {rule} has no check. If a tool call could plainly break it, read sayonce's check_reference tool, then \
         call update_memory with its id, a check, must_stop and must_pass. If not, do nothing."
    )
}

impl Ask {
    /// Whether it is answered by a new memory.
    fn is_for_words(&self) -> bool {
        !matches!(self.cause, Cause::Unchecked { .. })
    }

    pub fn block(&self) -> String {
        let sessions = self.earlier.saturating_add(1).min(999);
        let save = "save it with sayonce's remember tool as one self-contained sentence";
        let text = match &self.cause {
            Cause::Cure { .. } => format!(
                "The failure you just cured has come up in {sessions} sessions. If its cause and cure would help next \
                 time, {save} (kind lesson). If it was a one-off slip, do nothing. Don't mention this."
            ),
            Cause::Unchecked { rule } => request_for_check(rule) + " Don't mention this.",
            _ if self.earlier > 0 => format!(
                "The user has now said much the same in {sessions} sessions. If it holds a standing wish or fact (how, \
                 where, what to avoid), {save}. If it's just a routine task, do nothing. Don't mention this."
            ),
            Cause::Rejection => format!(
                "If what the user said when rejecting your call will hold in later, unrelated tasks, {save}. If it's \
                 only about this task, do nothing. Don't mention this."
            ),
            Cause::Prompt => format!(
                "If the user just said something that will hold in later, unrelated tasks (a rule, preference or fact \
                 you had wrong), {save}. If it's only about this task, do nothing. Don't mention this."
            ),
        };
        format!("<sayonce-ask>{text}</sayonce-ask>")
    }
}

impl Session<'_> {
    /// Opens `ask`, and returns what the journal must say of it.
    pub fn open_ask(&self, ask: Ask) -> Result<Happening> {
        match &ask.cause {
            Cause::Unchecked { rule } => self.store.note_asked_for_check(&self.store.get(rule.as_str())?)?,
            _ => marks(self.store).set(self.key.as_str())?,
        }
        Ok(Happening::Asked(ask))
    }

    /// Keeps an ask for the next prompt, since a turn's end can tell the agent nothing without prolonging it.
    pub fn postpone_ask(&self, ask: &Ask) -> Result<()> {
        let line = serde_json::to_vec(ask).unwrap_or_default();
        Ok(self.store.storage().publish(&self.path("ask"), &line, Durability::Disposable)?)
    }

    pub fn take_postponed_ask(&self) -> Option<Ask> {
        let line = self.store.storage().read(&self.path("ask")).ok()?;
        self.store.storage().remove(&self.path("ask")).ok()?;
        let ask: Ask = serde_json::from_slice(&line).ok()?;
        // Another session may have seen to it since.
        if let Cause::Unchecked { rule } = &ask.cause
            && !self.store.wants_check(&self.store.find(rule).ok()??)
        {
            return None;
        }
        Some(ask)
    }

    /// Has the first prompt ask for one rule's check, unless it has a better ask. Call it once, as a session begins.
    pub fn plan_ask_for_check(&self) -> Result<()> {
        let Some(rule) = self.store.rule_wanting_check()? else { return Ok(()) };
        let cause = Cause::Unchecked { rule: rule.id };
        self.postpone_ask(&Ask { cause, words: String::new(), earlier: 0, caught: None })
    }

    fn open_asks(&self) -> Result<Vec<OpenAsk>> {
        let mut open: Vec<OpenAsk> = Vec::new();
        let since = self.store.now().0 - OPEN_FOR;
        for event in self.recent_events()? {
            match event.what {
                Happening::Asked(ask) if event.at.0 >= since && ask.is_for_words() => {
                    open.push(OpenAsk { ask, session: self.key.clone(), answers: Vec::new(), is_current: true });
                }
                Happening::Answered { memory, words } => {
                    if let Some(answered) = open.iter_mut().rfind(|it| Id::derived(&[&it.ask.words]) == words) {
                        answered.answers.push(memory);
                    }
                }
                Happening::Prompt { .. } | Happening::Reply { .. } => {
                    open.iter_mut().for_each(|it| it.is_current = false)
                }
                _ => {}
            }
        }
        Ok(open)
    }
}

impl OpenAsk {
    /// The ask that `answer` is closest to in words, unless it seems to answer none.
    pub fn closest(store: &Store, answer: &str) -> Result<Option<Self>> {
        let mut fitting = Vec::new();
        for mark in marks(store).all()?.into_iter().filter(|mark| mark.age <= OPEN_FOR) {
            let Ok(key) = mark.name.parse() else { continue };
            for open in Session::with_key(store, key).open_asks()? {
                if let Some(closeness) = open.closeness_to(answer) {
                    fitting.push(Fit { open, closeness, age: mark.age });
                }
            }
        }
        let best = fitting.into_iter().max_by(|a, b| a.closeness.total_cmp(&b.closeness).then(b.age.cmp(&a.age)));
        Ok(best.map(|fit| fit.open))
    }

    /// `None` if `answer` does not fit it at all.
    fn closeness_to(&self, answer: &str) -> Option<f32> {
        let (share, shared) = overlap(answer, &self.ask.words);
        let is_fresh = self.is_current && self.answers.is_empty();
        let fits = if is_fresh { shared > 0 || only_points(&self.ask.words) } else { shared >= 2 && share >= 0.3 };
        if !fits {
            return None;
        }
        // The ask that is being waited on wins a near tie.
        let head_start = if is_fresh { 1.5 } else { 0.0 };
        Some(shared as f32 + share + head_start)
    }

    /// What the journal must say once `memory` has answered it.
    pub fn answered_by(&self, memory: &Id) -> Happening {
        Happening::Answered { memory: memory.clone(), words: Id::derived(&[&self.ask.words]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_fits() {
        let unchecked = Cause::Unchecked { rule: Id::derived(&[]) };
        for cause in [Cause::Prompt, Cause::Rejection, Cause::Cure { signature: String::new() }, unchecked] {
            for earlier in [0, u32::MAX] {
                let block = Ask { cause: cause.clone(), words: String::new(), earlier, caught: None }.block();
                assert!(block.len() <= 300, "{} bytes: {block}", block.len());
            }
        }
    }
}
