//! What awaits a decision: all that `review`, `cleanup` and `trust` would ask about.

use std::collections::BTreeSet;

use anyhow::Result;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::shelf::keys::Key;
use sayonce_memory::store::review::{Clutter, Question};
use sayonce_memory::store::workspace::Staleness;
use serde_json::{Value, json};

use super::memories::PAGE;
use super::routes::Arguments;
use super::sharing;
use crate::context::app::App;
use crate::context::view;
use crate::ops::review::{self, clutter_json, question_json};

/// Finding stale notes and duplicates reads every memory, so in a larger store it waits to be asked for.
const ALWAYS_THOROUGH_UP_TO: usize = 5000;

enum Item {
    Question((Memory, Question)),
    Clutter((Memory, Clutter)),
}

impl Item {
    fn memory(&self) -> &Memory {
        match self {
            Self::Question((memory, _)) | Self::Clutter((memory, _)) => memory,
        }
    }

    fn to_json(&self, app: &App) -> Result<Value> {
        let mut view = match self {
            Self::Question(question) => question_json(question),
            Self::Clutter(clutter) => clutter_json(clutter),
        };
        match self {
            Self::Question((_, Question::Contradicts(older))) => view["other"] = view::memory(older),
            Self::Clutter((_, Clutter::DuplicateOf(kept))) => {
                view["question"] = "duplicate".into();
                view["other"] = view::memory(&app.store.get(kept.as_str())?);
            }
            Self::Question((_, Question::Stale(staleness))) | Self::Clutter((_, Clutter::Stale(staleness))) => {
                view["question"] = "stale".into();
                if let Staleness::FileGone(file) | Staleness::NeverSeen(file) = staleness {
                    view["missing_file"] = file.as_str().into();
                }
            }
            Self::Clutter((_, Clutter::Unused)) => view["question"] = "unused".into(),
            Self::Question(_) => {}
        }
        Ok(view)
    }
}

pub fn list(app: &App, arguments: &mut Arguments) -> Result<Value> {
    let store = &app.store;
    let is_thorough = arguments.take("thorough")? || store.count(&Key::Live)? <= ALWAYS_THOROUGH_UP_TO;
    let questions = if is_thorough { review::questions(app)? } else { store.undecided()? };
    let clutter = if is_thorough { review::clutter(app)? } else { Vec::new() };
    let mut items: Vec<_> = questions.into_iter().map(Item::Question).collect();
    items.extend(clutter.into_iter().map(Item::Clutter));
    let mut asked = BTreeSet::new();
    items.retain(|item| asked.insert(item.memory().id.clone()));
    let start = arguments.take::<usize>("from")?.min(items.len());
    let memories = items[start..].iter().take(PAGE).map(|item| item.to_json(app)).collect::<Result<Value>>()?;
    let next = Some(start + PAGE).filter(|&next| next < items.len());
    let shared = if start == 0 { sharing::waiting(app)? } else { Vec::new() };
    Ok(json!({ "memories": memories, "shared": shared, "next": next, "total": items.len(), "thorough": is_thorough }))
}
