//! Finds, over many past sessions, what the user keeps asking for and which failures keep coming back.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sayonce_text::claims;
use sayonce_text::prompts::{Utterance, is_chatter};
use sayonce_text::words::one_line;
use serde::Serialize;

use super::correction::same_as;
use crate::record::content::{Content, Kind, Origin, Scope};
use crate::record::error::{Error, Result};
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::record::tier::Tier;
use crate::record::time::Time;
use crate::session::event::Failure;
use crate::session::recurrence::{MAX_REQUESTS, REQUEST_TERMS, is_one_request};
use crate::shelf::keys::Key;
use crate::store::Store;

/// Twice may be one task that was taken up again.
const MIN_SESSIONS: usize = 3;
/// A longer prompt is mostly a template or something pasted, whose lines recur without being anybody's wish.
const MAX_TYPED_LINES: usize = 3;
const HANDFUL: usize = 5;
/// A term in more requests than this is compared in the latest of them only.
const MAX_COMPARED: usize = 500;
/// The day's business. Two requests are one only if they have the same terms beyond these, or [`MIN_OWN_TERMS`] of them.
const ROUTINE: &str = "commit push pull merge rebase git pr request branch main master origin remote upstream create \
    open make new draft change changes everything stage current latest update fix resolve conflict issue comment \
    review address please let lets ok okay yes now go ahead continue left off work implement plan following look \
    good great thanks also just run test try again check done md file these those them then first";
/// Errors that say only that something failed, or that are the client's own.
const UNTELLING: &[&str] =
    &["exited with code", "exit status", "task failed", "CONFLICT (", "expect(received)", "<tool_use_error>"];
const MIN_OWN_TERMS: usize = 2;

/// Words that were said in several sessions, and that now wait in `review`.
#[derive(Debug, Serialize)]
pub struct RepeatedRequest {
    pub id: Id,
    pub text: String,
    pub sessions: usize,
}

#[derive(Debug, Serialize)]
pub struct ReturningFailure {
    pub error: String,
    pub sessions: usize,
    /// The memory that tells what cured it.
    pub fix: Option<Id>,
}

struct Request {
    text: String,
    terms: BTreeSet<String>,
    session: Id,
    time: Time,
}

#[derive(Default)]
pub(super) struct Habits {
    requests: Vec<Request>,
    /// By signature: the error's line, and the sessions that met it.
    failures: BTreeMap<String, (String, BTreeSet<Id>)>,
}

impl Habits {
    pub fn note_prompt(&mut self, prompt: &str, session: &Id, time: Time) {
        if prompt.lines().filter(|line| !line.trim().is_empty()).count() > MAX_TYPED_LINES {
            return;
        }
        let words = Utterance::read(prompt);
        let requests = words.demands().filter(|text| !is_chatter(text)).map(|text| {
            // A file is the same with its ending and without.
            let terms = sayonce_search::terms(&text.replace('.', " ")).into_iter().collect();
            Request { text: one_line(text), terms, session: session.clone(), time }
        });
        self.requests
            .extend(requests.filter(|it| (2..=*REQUEST_TERMS.end()).contains(&it.terms.len())).take(MAX_REQUESTS));
    }

    pub fn note_failure(&mut self, failure: &Failure, session: &Id) {
        if UNTELLING.iter().any(|words| failure.line.contains(words)) {
            return;
        }
        let (line, sessions) = self.failures.entry(failure.signature.clone()).or_default();
        *line = one_line(&failure.line);
        sessions.insert(session.clone());
    }

    /// For each request, the places of those that ask the same, its own among them. None for a routine one.
    fn likenesses(&self) -> Vec<Vec<usize>> {
        let routine: BTreeSet<_> = sayonce_search::terms(ROUTINE).into_iter().collect();
        let mut holders = BTreeMap::<&str, Vec<usize>>::new();
        for (at, request) in self.requests.iter().enumerate() {
            request.terms.iter().for_each(|term| holders.entry(term).or_default().push(at));
        }
        let alike = |request: &Request| {
            let mut own_shared = BTreeMap::<usize, usize>::new();
            for term in request.terms.difference(&routine) {
                for &at in holders[term.as_str()].iter().rev().take(MAX_COMPARED) {
                    *own_shared.entry(at).or_default() += 1;
                }
            }
            own_shared.retain(|&at, own| {
                let other = &self.requests[at].terms;
                if request.terms.difference(&routine).eq(other.difference(&routine)) {
                    return true;
                }
                *own >= MIN_OWN_TERMS
                    && is_one_request(request.terms.intersection(other).count(), request.terms.len(), other.len())
            });
            own_shared.into_keys().collect()
        };
        self.requests.iter().map(alike).collect()
    }

    /// One wording for each request that recurs, with its number of sessions, the most frequent first.
    fn recurring(&self) -> Vec<(&Request, usize)> {
        let sessions =
            |places: &[usize]| places.iter().map(|&at| &self.requests[at].session).collect::<BTreeSet<_>>().len();
        let mut groups: Vec<_> = self.requests.iter().zip(self.likenesses()).collect();
        groups.sort_by_cached_key(|(request, places)| Reverse((sessions(places), request.time)));
        groups.retain(|(_, places)| sessions(places) >= MIN_SESSIONS);
        let mut taken = BTreeSet::new();
        let mut recurring = Vec::new();
        for (request, places) in groups {
            if places.iter().all(|at| !taken.contains(at)) {
                recurring.push((request, sessions(&places)));
                taken.extend(places);
            }
        }
        recurring
    }

    /// Puts the most repeated requests before the user, except those with a `retired` key. The flag marks new memories.
    pub fn keep_requests(&self, store: &Store, retired: &BTreeSet<String>) -> Result<Vec<(RepeatedRequest, bool)>> {
        let mut kept: Vec<(RepeatedRequest, bool)> = Vec::new();
        for (request, sessions) in self.recurring() {
            if kept.len() == HANDFUL {
                break;
            }
            if let Some((memory, is_new)) = keep(store, request, sessions, retired)?
                && kept.iter().all(|(other, _)| other.id != memory.id)
            {
                kept.push((RepeatedRequest { id: memory.id, text: memory.content.text, sessions }, is_new));
            }
        }
        Ok(kept)
    }

    pub fn returning_failures(&self, store: &Store) -> Result<Vec<ReturningFailure>> {
        let mut failures: Vec<_> = self.failures.iter().filter(|(_, (_, met))| met.len() >= MIN_SESSIONS).collect();
        failures.sort_by_key(|(_, (_, met))| Reverse(met.len()));
        let describe = |(signature, (line, met)): (&String, &(String, BTreeSet<Id>))| {
            let fix =
                store.newest(&Key::Fix(signature), 1)?.pop().filter(|fix| fix.tier() == Tier::Advice).map(|fix| fix.id);
            Ok(ReturningFailure { error: line.clone(), sessions: met.len(), fix })
        };
        failures.into_iter().take(HANDFUL).map(describe).collect()
    }
}

/// The memory under which `request` awaits review, and whether it is new. `None` if somebody has dealt with it.
fn keep(
    store: &Store,
    request: &Request,
    sessions: usize,
    retired: &BTreeSet<String>,
) -> Result<Option<(Memory, bool)>> {
    let repeats = sessions as u32 - 1;
    let said = Content::new(Kind::Correction, &request.text, Origin::Observed, request.time);
    let content = Content { repeats, source_id: Some(request.session.to_string()), ..said };
    match same_as(store, &content)? {
        Some(known) if known.is_unreviewed() => {
            return Ok(Some((store.amend(known, |it| it.repeats = it.repeats.max(repeats))?, false)));
        }
        Some(_) => return Ok(None),
        None => {}
    }
    let id = Id::derived(&["repeated", &claims::canonical(&content.text)]);
    if store.has_known(&id)? || retired.contains(&Key::Same(&content).text()) {
        return Ok(None);
    }
    match store.remember_as(id, content, Scope::Project) {
        Ok(written) => Ok(Some((written.memory, written.is_new))),
        Err(Error::Invalid(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
