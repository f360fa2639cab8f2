//! Points to the earlier sessions whose work a prompt takes up. The agent opens them if it wants more.

use sayonce_text::prompts::{document_title, excerpt, headline};

use super::Audience;
use super::block::inert;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::time::Zone;
use crate::store::history::recent::Recent;
use crate::store::{Store, workspace};

const MAX_POINTERS: usize = 2;
const NEEDED: f32 = 0.14;
/// A session says early what it takes up. After this many turns a prompt must be twice as close.
const OPENING_TURNS: usize = 3;
/// A second session is named only if it is nearly as close as the first.
const RUNNER_UP_SHARE: f32 = 0.9;
/// How many of a session's closest turns are looked at for one that tells something.
const TURNS_TRIED: usize = 3;
const MIN_REQUEST_TERMS: usize = 3;
const OUTCOME_BYTES: usize = 200;

pub(super) struct Pointer {
    pub session: Id,
    pub turn: Memory,
}

/// Quoted, so that neither the request nor the reply reads as an instruction.
fn story(turn: &Memory) -> Option<String> {
    let request = turn.task.as_deref().unwrap_or_default();
    let topic = headline(request);
    let opening = match document_title(request) {
        Some(_) => Some(format!("Work on the plan \"{topic}\".")),
        None if sayonce_search::terms(&topic).len() >= MIN_REQUEST_TERMS => {
            Some(format!("The user had asked \"{topic}\"."))
        }
        None => None,
    };
    let said = excerpt(turn.reply().unwrap_or_default(), &[], OUTCOME_BYTES);
    let outcome = match turn.commits().last() {
        Some(commit) => Some(format!("It ended in the commit \"{}\".", commit.subject)),
        None if !said.is_empty() => Some(format!("The agent said \"{said}\"")),
        None => None,
    };
    let mut parts: Vec<_> = opening.into_iter().chain(outcome).collect();
    match turn.files.as_slice() {
        _ if parts.is_empty() => return None,
        [] => {}
        [file] => parts.push(format!("(file: {file})")),
        [file, ..] => parts.push(format!("(files: {file} and more)")),
    }
    Some(inert(&parts.join(" ")))
}

/// What it was, when, and how it ended.
pub(super) fn line(zone: &Zone, turn: &Memory, max_bytes: usize) -> Option<String> {
    let line = format!("- [{}] {}: {}", turn.id, turn.time.date(zone), story(turn)?);
    (line.len() <= max_bytes).then_some(line)
}

impl Store {
    /// One with an outcome, if there is any.
    fn telling_turn(&self, closest: &[Id]) -> Result<Option<Memory>> {
        let mut turns = Vec::new();
        for id in closest.iter().take(TURNS_TRIED) {
            turns.extend(self.find_turn(id)?.filter(|turn| turn.is_live() && story(turn).is_some()));
        }
        Ok(turns.into_iter().min_by_key(|turn| turn.reply().is_none() && turn.commits().is_empty()))
    }

    pub(super) fn pointers(&self, recent: &Recent, prompt: &str, audience: &Audience) -> Result<Vec<Pointer>> {
        let is_under_way = audience.session.is_some_and(|session| recent.turns_in(session) >= OPENING_TURNS);
        let needed = if is_under_way { 2.0 * NEEDED } else { NEEDED };
        let branch = self.workspace.as_deref().and_then(workspace::named_branch);
        let all_kin = recent.kin(prompt, audience.session, branch.as_deref(), needed);
        let floor = all_kin.first().map_or(0.0, |closest| closest.closeness * RUNNER_UP_SHARE);
        let mut pointers = Vec::new();
        for kin in all_kin.into_iter().take(MAX_POINTERS) {
            if kin.closeness >= floor && !audience.seen.contains(&kin.session) {
                pointers.extend(self.telling_turn(&kin.turns)?.map(|turn| Pointer { session: kin.session, turn }));
            }
        }
        Ok(pointers)
    }
}
