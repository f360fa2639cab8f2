//! What awaits the user's decision, and what can go.

use anyhow::Result;
use sayonce_memory::record::content::Guard;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::tier::Tier;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::Writer;
use sayonce_memory::store::review::{Clutter, Question};
use serde_json::{Value, json};

use super::write;
use crate::context::app::App;
use crate::context::view;

/// What was repeated most comes first. The user answers each with `edit`, `replace` or `forget`.
pub fn questions(app: &App) -> Result<Vec<(Memory, Question)>> {
    let mut questions = app.store.questions()?;
    questions.sort_by_key(|(memory, question)| match question {
        Question::SuggestedRule => std::cmp::Reverse(memory.repeats),
        _ => std::cmp::Reverse(0),
    });
    Ok(questions)
}

/// The user's raw words that an agent may put into better ones: the most repeated first, and then the newest.
pub fn candidates(app: &App, limit: usize) -> Result<Vec<Memory>> {
    let mut candidates = app.store.all(&Key::Tier(Tier::Candidate))?;
    candidates.sort_by_key(|memory| std::cmp::Reverse(memory.repeats));
    candidates.truncate(limit);
    Ok(candidates)
}

/// What `cleanup` would retire.
pub fn clutter(app: &App) -> Result<Vec<(Memory, Clutter)>> {
    Ok(app.store.clutter()?)
}

/// Retires the clutter that the user has agreed to.
pub fn cleanup(app: &App, clutter: &[(Memory, Clutter)]) -> Result<()> {
    // The memory that a duplicate gives way to may have gone while the user was deciding.
    app.store.refresh();
    write(app, || {
        let mut others = Vec::new();
        for (memory, why) in clutter {
            match why {
                Clutter::DuplicateOf(kept) => app.store.replace(memory, kept)?,
                _ => others.push(memory.clone()),
            }
        }
        app.store.forget(&mut others, Writer::User)
    })
}

/// A memory with why it awaits the user.
pub fn question_json((memory, question): &(Memory, Question)) -> Value {
    let mut view = view::memory(memory);
    view["question"] = json!(match question {
        Question::Caught | Question::Candidate => "caught",
        Question::SuggestedRule => "suggested_rule",
        Question::Proposal => "proposal",
        Question::Conflict => "conflict",
        Question::Contradicts(_) => "contradiction",
        Question::Stale(_) => "stale",
    });
    view["why"] = question.to_string().into();
    if memory.guard.is_none() && memory.effective_guard() == Guard::Off {
        view["would_arm"] = json!(memory.effective_check().map(|check| check.describe()));
    }
    view
}

pub fn clutter_json((memory, why): &(Memory, Clutter)) -> Value {
    let mut view = view::memory(memory);
    view["why"] = why.to_string().into();
    view
}
