//! Tells the user, in one line, of each thing that will reach later sessions and that they did not store themselves.

use sayonce_text::words::{one_line, shorten};

use crate::named;
use crate::record::content::{Guard, Scope};
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::{Tier, Voice};
use crate::record::time::HOUR;
use crate::session::Session;
use crate::store::Store;
use crate::store::marks::Marks;

const WORDS_BYTES: usize = 200;
const MAX_NOTICES: usize = 5;

named! {
    /// What an agent did to a memory.
    pub enum News as "news" {
        Saved = "saved",
        Proposed = "proposed",
        Checked = "checked",
        Forgotten = "forgotten",
    }
}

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
    let reach = if memory.scope == Scope::User { " for every project" } else { "" };
    format!("sayonce: {did}{reach}: \"{words}\"{guards} Undo: sayonce forget {id}")
}

fn tell(memory: &Memory, news: News) -> Option<String> {
    let Memory { id, .. } = memory;
    let whose = format!("the {} \"{}\"", memory.kind, shorten(&one_line(&memory.text), WORDS_BYTES));
    match news {
        News::Saved if memory.is_live() && memory.tier() == Tier::Advice => Some(notice(memory)),
        News::Proposed if memory.is_live() && memory.proposal.is_some() => {
            Some(format!("sayonce: the agent proposes a change to {whose}. Decide with: sayonce review"))
        }
        News::Checked if memory.is_live() && memory.check_by_agent => {
            let does = one_line(&memory.effective_check()?.describe());
            let effect = match memory.effective_guard() {
                Guard::Off => format!("It {does}, once you arm it. See: sayonce rules"),
                _ => format!("It now guards: {does}. Undo: sayonce edit {id} --check \"\""),
            };
            Some(format!("sayonce: the agent gave a check to {whose}. {effect}"))
        }
        News::Forgotten if !memory.is_live() => {
            Some(format!("sayonce: the agent forgot {whose}. Undo: sayonce restore {id}"))
        }
        _ => None,
    }
}

/// Leaves a notice for the hooks of `session`, or of any session if that is not known. A tool cannot reach the user.
pub(super) fn tell_later(store: &Store, memory: &Id, news: News, session: Option<&Id>) -> Result<()> {
    // No hook has run in a project without a folder, and a notice must not make one.
    if store.storage().list(&store.project.folder)?.is_empty() {
        return Ok(());
    }
    marks(store).set(&format!("{memory}.{news}.{}", session.map_or("any", Id::as_str)))
}

impl Session<'_> {
    /// The notices that are this session's to give, or that their own has left for long.
    pub fn take_notices(&self) -> Result<Vec<String>> {
        let marks = marks(self.store);
        let mut dated = Vec::new();
        for mark in marks.all()? {
            let [memory, news, session] = mark.name.split('.').collect::<Vec<_>>()[..] else { continue };
            if session != self.key.as_str() && session != "any" && mark.age <= HOUR {
                continue;
            }
            marks.clear(&mark.name)?;
            if let (Ok(memory), Ok(news)) = (self.store.get(memory), news.parse()) {
                dated.extend(tell(&memory, news).map(|notice| (memory.time, notice)));
            }
        }
        dated.sort();
        dated.dedup();
        let more = dated.len().saturating_sub(MAX_NOTICES);
        let mut notices: Vec<_> = dated.into_iter().take(MAX_NOTICES).map(|(_, notice)| notice).collect();
        if more > 0 {
            notices.push(format!("sayonce: the agent changed {more} more. `sayonce list` shows what stands."));
        }
        Ok(notices)
    }
}
