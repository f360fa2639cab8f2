//! Tells the user, in one line, of each thing that will reach later sessions and that they did not store themselves.

use crate::content::Guard;
use crate::error::Result;
use crate::id::Id;
use crate::memory::Memory;
use crate::session::Session;
use crate::session::marks::Marks;
use crate::store::Store;
use crate::text::{one_line, shorten};
use crate::tier::{Tier, Voice};
use crate::time::HOUR;

const WORDS_BYTES: usize = 200;
const MAX_NOTICES: usize = 5;

fn marks(store: &Store) -> Marks<'_> {
    Marks::new(store, "untold")
}

pub fn notice(memory: &Memory) -> String {
    let Memory { id, .. } = memory;
    let did = match memory.voice() {
        Voice::User if memory.repeats > 0 => "you have said this before, so later sessions will get it".to_owned(),
        Voice::User => format!("kept a {}", memory.kind),
        _ => format!("the agent saved a {}", memory.kind),
    };
    let words = shorten(&one_line(&memory.text), WORDS_BYTES).into_owned();
    let guards = match memory.effective_check() {
        Some(check) if memory.effective_guard() != Guard::Off => {
            format!(" It now guards: {}.", one_line(&check.describe()))
        }
        _ => String::new(),
    };
    format!("sayonce: {did}: \"{words}\"{guards} Undo: sayonce forget {id}")
}

/// Leaves a notice for the hooks of `session`, or of any session if that is not known. A tool cannot reach the user.
pub(super) fn tell_later(store: &Store, memory: &Id, session: Option<&Id>) -> Result<()> {
    marks(store).set(&format!("{memory}.{}", session.map_or("any", Id::as_str)))
}

impl Session<'_> {
    /// The notices that are this session's to give, or that their own has left for long.
    pub fn take_notices(&self) -> Result<Vec<String>> {
        let marks = marks(self.store);
        let mut memories = Vec::new();
        for mark in marks.all()? {
            let Some((memory, session)) = mark.name.split_once('.') else { continue };
            if session == self.key.as_str() || session == "any" || mark.age > HOUR {
                marks.clear(&mark.name)?;
                memories.extend(self.store.get(memory).ok().filter(|it| it.is_live() && it.tier() == Tier::Advice));
            }
        }
        memories.sort_by_key(|memory| memory.time);
        let mut notices: Vec<_> = memories.iter().take(MAX_NOTICES).map(notice).collect();
        if memories.len() > MAX_NOTICES {
            let more = memories.len() - MAX_NOTICES;
            notices.push(format!("sayonce: the agent saved {more} more. `sayonce list` shows them."));
        }
        Ok(notices)
    }
}
