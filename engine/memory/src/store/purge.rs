//! Erases memories' bytes from the home.
//!
//! Invariant: the marker is published before the log is touched. From then on the memory is gone for every reader,
//! and any packer that meets its records drops them, so an interrupted purge is finished by the next upkeep.

use std::collections::{BTreeMap, BTreeSet};

use memchr::memmem::Finder;
use serde_json::Value;

use super::Store;
use super::recall::Search;
use crate::content::{Content, Kind, Origin, Scope};
use crate::error::{Error, Result};
use crate::id::Id;
use crate::log::record::{Header, Record, Subject, Type};
use crate::log::{blank_lines, blank_out, scrub};
use crate::memory::Memory;
use crate::reading::Topic;
use crate::shelf::Shelf;
use crate::shelf::keys::Key;
use crate::storage::StorageError;
use crate::text::one_line;
use crate::time::HOUR;
use crate::usage::Showing;

/// Scratch holds shortened copies, so a text is recognised by its start.
const FRAGMENT_BYTES: usize = 48;
/// Shorter than this, a text turns up in others by chance.
const MIN_QUOTE_BYTES: usize = 12;
/// Looking for quotations costs a search for each memory.
const MAX_SEARCHED: usize = 100;

#[derive(Debug, Default)]
pub struct Purged {
    /// What sayonce had learned that quoted the text, and was erased with it.
    pub erased_too: Vec<Id>,
    /// Memories that somebody wrote, and that quote the text. They are left for the user to decide.
    pub still_quoting: Vec<Id>,
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(FRAGMENT_BYTES)]
}

/// What finds `wordings` in a line of JSON.
fn needles<'a>(wordings: impl IntoIterator<Item = &'a String>) -> Vec<Finder<'static>> {
    let spellings = wordings.into_iter().flat_map(|text| [text.clone(), one_line(text)]);
    let starts: BTreeSet<_> = spellings.map(|text| in_json(start_of(text.trim_end_matches('.')))).collect();
    starts.iter().filter(|start| !start.is_empty()).map(|start| Finder::new(start).into_owned()).collect()
}

/// The evidence for any memory's verdict may quote the words. Such a showing is written again with a space for its
/// evidence: that line sorts first, so it is the one that stays, here and wherever the record is synced.
fn blank_out_evidence(shelf: &Shelf, needles: &[Finder], is_telling: impl Fn(&str) -> bool) -> Result<()> {
    let field = |text: &str| format!(r#""evidence":"{}""#, in_json(text));
    let blanked = |record: &Record| {
        let evidence =
            record.body::<Showing>().map(|it| it.evidence).filter(|it| !it.trim().is_empty() && is_telling(it))?;
        Record::parse(record.line().replace(&field(&evidence), &field(" ")).as_bytes())
    };
    let records: Vec<_> = shelf.grep(Type::Showing, needles)?.iter().filter_map(blanked).collect();
    if records.is_empty() { Ok(()) } else { shelf.write(&records).and_then(|()| shelf.mend()) }
}

/// The texts in a line of JSON, without their keys and escapes. A broken line is taken as it is.
fn words_in(line: &[u8]) -> String {
    fn texts(value: &Value) -> Vec<&str> {
        match value {
            Value::Array(items) => items.iter().flat_map(texts).collect(),
            Value::Object(fields) => fields.values().flat_map(texts).collect(),
            other => Vec::from_iter(other.as_str()),
        }
    }
    serde_json::from_slice(line).map_or_else(|_| String::from_utf8_lossy(line).into(), |it| texts(&it).join("\n"))
}

/// The wordings in a revision. Its task and facts are left out: many memories share those.
fn words_of(revision: &Content) -> impl Iterator<Item = &String> {
    let others = [&revision.title, &revision.reason, &revision.draft, &revision.corrected_text, &revision.quote];
    [&revision.text].into_iter().chain(others.into_iter().flatten())
}

fn quotes_of(revision: &Content) -> impl Iterator<Item = &String> {
    words_of(revision).filter(|words| words.len() >= MIN_QUOTE_BYTES)
}

fn revisions_in<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<Content> {
    records.into_iter().filter(|record| record.kind == Type::Memory).filter_map(Record::body).collect()
}

/// Whether `other`, if it has the words of `revision`, has them from it. Automatic notes are made of stock phrases, such
/// as "The tests pass.", so theirs count only within one piece of work.
fn may_quote(other: &Content, revision: &Content) -> bool {
    let is_automatic =
        revision.origin == Origin::Observed && matches!(revision.kind, Kind::Episode | Kind::File | Kind::Fix);
    let is_same_work = match (&other.source_id, &revision.source_id) {
        (Some(one), Some(another)) => one == another,
        _ => (other.time.0 - revision.time.0).abs() < HOUR,
    };
    !is_automatic || (is_same_work && other.kind != revision.kind)
}

impl Store {
    fn revisions_of(&self, memories: &[Memory]) -> Result<Vec<Content>> {
        let records = memories.iter().map(|memory| self.records(memory.scope, &Subject::Memory(memory.id.clone())));
        Ok(revisions_in(records.collect::<Result<Vec<_>>>()?.iter().flatten()))
    }

    /// What a purge of `memories` would erase with them.
    pub fn erased_with(&self, memories: &[Memory]) -> Result<Vec<Memory>> {
        let mut quoting = self.quoting(&self.revisions_of(memories)?)?;
        quoting.retain(|other| other.is_only_learned() && memories.iter().all(|memory| memory.id != other.id));
        Ok(quoting)
    }

    pub fn purge(&self, memories: &[Memory]) -> Result<Purged> {
        memories.iter().try_for_each(|memory| self.shelf(memory.scope).check_format())?;
        let doomed = memories.iter().map(|memory| (memory.scope, memory.id.clone())).collect();
        self.erase(doomed, &self.revisions_of(memories)?)
    }

    /// Purges the memories of `revisions`, which may be another home's, and their words wherever they are here.
    pub fn purge_revisions(&self, scope: Scope, revisions: &[&Record]) -> Result<Purged> {
        self.shelf(scope).check_format()?;
        let doomed = revisions.iter().filter_map(|record| Some((scope, record.memory.clone()?))).collect();
        self.erase(doomed, &revisions_in(revisions.iter().copied()))
    }

    /// Takes `topic` out of this project's journals and the evidence for verdicts, which hold more than any memory does.
    pub fn purge_topic(&self, topic: &Topic) -> Result<()> {
        let any_evidence = [Finder::new(r#""evidence":""#)];
        for shelf in self.shelves() {
            blank_out_evidence(shelf, &any_evidence, |evidence| topic.has_trace_in(evidence))?;
        }
        let folder = format!("{}/sessions", self.project.folder);
        scrub(self.storage(), &folder, &|bytes| blank_lines(bytes, |line| topic.has_trace_in(&words_in(line))))
    }

    /// The memories, live or retired, that quote any of `revisions`.
    fn quoting(&self, revisions: &[Content]) -> Result<Vec<Memory>> {
        let quotes = revisions.iter().flat_map(|revision| quotes_of(revision).map(move |quote| (quote, revision)));
        let quotes: Vec<_> = quotes.take(MAX_SEARCHED).collect();
        let mut candidates = self.all(&Key::Retired)?;
        candidates.extend(self.all(&Key::Origin(Origin::Observed))?);
        for quote in quotes.iter().map(|(quote, _)| start_of(quote)).collect::<BTreeSet<_>>() {
            candidates.extend(self.ranked(&Search::alike(quote, 20))?.into_iter().map(|found| found.memory));
        }
        let spelled: Vec<_> = quotes.iter().map(|(quote, of)| (in_json(quote.trim_end_matches('.')), of)).collect();
        let mut quoting = BTreeMap::new();
        for other in candidates {
            let lines = self.records(other.scope, &Subject::Memory(other.id.clone()))?;
            if spelled
                .iter()
                .any(|(quote, of)| may_quote(&other, of) && lines.iter().any(|it| it.line().contains(quote)))
            {
                quoting.insert(other.id.clone(), other);
            }
        }
        Ok(quoting.into_values().collect())
    }

    fn erase(&self, mut doomed: BTreeSet<(Scope, Id)>, revisions: &[Content]) -> Result<Purged> {
        let wordings: BTreeSet<_> = revisions.iter().flat_map(words_of).cloned().collect();
        let mut purged = Purged::default();
        for other in self.quoting(revisions)? {
            if doomed.contains(&(other.scope, other.id.clone())) {
                continue;
            }
            if other.is_only_learned() {
                doomed.insert((other.scope, other.id.clone()));
                purged.erased_too.push(other.id);
            } else {
                purged.still_quoting.push(other.id);
            }
        }

        // Evidence and scratch are found by the words, which nobody knows once the log has lost them. So they are
        // cleaned now, in case this is interrupted, and scratch again at the end for what was written meanwhile.
        let quoted = needles(revisions.iter().flat_map(quotes_of).take(MAX_SEARCHED));
        self.shelves().into_iter().try_for_each(|shelf| blank_out_evidence(shelf, &quoted, |_| true))?;
        let clean_scratch = || self.blank_out_everywhere(&wordings, doomed.iter().map(|(_, id)| id));
        clean_scratch()?;
        let mut marked = Vec::new();
        for shelf in self.shelves() {
            let marker = |id: &Id| Header::new(Type::Purge, Id::derived(&["purge", id.as_str()]), Some(id), self.now());
            let markers: Vec<_> =
                doomed.iter().filter(|it| it.0 == shelf.scope).map(|(_, id)| marker(id).with(&())).collect();
            shelf.write(&markers)?;
            marked.extend((!markers.is_empty()).then_some(shelf));
        }
        marked.into_iter().try_for_each(Shelf::erase_purged).map_err(unfinished)?;
        clean_scratch()?;
        Ok(purged)
    }

    /// Scratch and set-aside lines, in every project: a user's memory is shown in all of them.
    fn blank_out_everywhere<'a>(&self, wordings: &BTreeSet<String>, ids: impl Iterator<Item = &'a Id>) -> Result<()> {
        let mut needles = needles(wordings);
        needles.extend(ids.map(|id| Finder::new(id.as_str()).into_owned()));
        let projects = self.storage().list(&format!("{}/projects", self.home))?;
        let folders = projects.iter().filter(|it| it.is_folder).map(|it| format!("{}/projects/{}", self.home, it.name));
        for folder in folders.chain([self.user.folder.clone()]) {
            blank_out(self.storage(), &format!("{folder}/sessions"), &needles)?;
            blank_out(self.storage(), &format!("{folder}/damaged"), &needles)?;
        }
        Ok(())
    }
}

/// The id is unknown from here on, so the user must be told how to finish.
fn unfinished(error: Error) -> Error {
    let Error::Storage(StorageError::Failed { path, cause }) = error else { return error };
    let mend = "the memory is gone, but its bytes may remain until `sayonce index` has run";
    StorageError::Failed { path, cause: format!("{cause}; {mend}") }.into()
}

/// `text` as it is spelled inside a JSON string.
fn in_json(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
