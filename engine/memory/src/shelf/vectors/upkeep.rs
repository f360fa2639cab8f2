//! Finds the memories that lack a vector, files new vectors, and drops those of words that are gone.
//!
//! Invariant: whoever publishes vectors reads the log again afterwards, so a purge in between leaves none behind.

use std::collections::{BTreeMap, BTreeSet};

use super::file::{self, VectorFile};
use super::label::{Label, Labels};
use crate::record::error::{Error, Result};
use crate::record::id::Id;
use crate::shelf::{Shelf, Snapshot};
use crate::storage::log::ATTEMPTS;

/// Every search opens each file, so with this many the smaller ones are merged.
const MAX_FILES: usize = 6;
/// A file is merged along when it is at most this many times the size of all that are smaller.
const MERGE_RATIO: usize = 4;

/// How many live memories have a vector of one model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Coverage {
    pub with_vector: usize,
    pub without: usize,
}

/// A memory that has no vector yet.
pub struct Wanted {
    pub label: Label,
    pub text: String,
}

/// Each live memory's label, segment and document, oldest first.
fn live(snapshot: &Snapshot) -> Result<Vec<(Label, usize, u32)>> {
    let mut live = Vec::new();
    for (at, (segment, hidden)) in snapshot.segments()?.into_iter().enumerate() {
        Label::for_each_in(segment, |doc, label| {
            if hidden.binary_search(&doc).is_err() {
                live.push((label, at, doc));
            }
        })?;
    }
    Ok(live)
}

/// The files of one model that should become one.
fn to_merge<'a>(mut files: Vec<&'a VectorFile>, live: &Labels) -> Vec<&'a VectorFile> {
    files.sort_by_key(|file| file.labels.len());
    let is_crowded = files.len() >= MAX_FILES;
    let mut smaller = 0;
    let is_small = |(at, file): &(usize, &&VectorFile)| {
        let is_small = is_crowded && (*at < 2 || file.labels.len() <= smaller * MERGE_RATIO);
        smaller += file.labels.len();
        is_small
    };
    let small = files.iter().enumerate().take_while(is_small).count();
    let is_outdated = |file: &VectorFile| file.labels.iter().any(|label| !live.contains(label));
    files.into_iter().enumerate().filter(|(at, file)| *at < small || is_outdated(file)).map(|it| it.1).collect()
}

impl Shelf {
    fn labels_of(&self, model: &Id) -> Result<Labels> {
        Ok(self.vector_files(Some(model))?.into_iter().flat_map(|file| file.labels).collect())
    }

    pub fn coverage(&self, model: &Id) -> Result<Coverage> {
        let known = self.labels_of(model)?;
        let live = self.read(live)?;
        let with_vector = live.iter().filter(|(label, ..)| known.contains(label)).count();
        Ok(Coverage { with_vector, without: live.len() - with_vector })
    }

    /// The newest `limit` of the memories that lack a vector.
    pub fn wanting_vectors(&self, model: &Id, limit: usize) -> Result<Vec<Wanted>> {
        let known = self.labels_of(model)?;
        self.read(|snapshot| {
            let segments = snapshot.segments()?;
            let lacking = live(snapshot)?.into_iter().rev().filter(|(label, ..)| !known.contains(label));
            let wanted = |(label, at, doc): (Label, usize, u32)| {
                let memory = snapshot.memory_in(&segments[at].0.payload(doc)?).ok_or(Error::DamagedIndex)?;
                Ok(Wanted { label, text: memory.searchable() })
            };
            lacking.take(limit).map(wanted).collect()
        })
    }

    /// `vectors` are of unit length.
    pub fn add_vectors(&self, model: &Id, vectors: impl IntoIterator<Item = (Label, Vec<f32>)>) -> Result<()> {
        let rounded: Vec<_> = vectors.into_iter().map(|(label, vector)| (label, file::round(&vector))).collect();
        VectorFile::publish(self.storage(), &self.index_folder(), model, &rounded)?;
        self.prune_vectors()
    }

    /// Reads every vector of `model`, and removes the files that are damaged.
    pub fn verify_vectors(&self, model: &Id) -> Result<()> {
        self.remove_vectors_if(|file| file.model == *model && file.for_each(|_, _| ()).is_none())
    }

    pub fn keep_vectors_of(&self, models: &[Id]) -> Result<()> {
        self.remove_vectors_if(|file| !models.contains(&file.model))
    }

    fn remove_vectors_if(&self, is_unwanted: impl Fn(&VectorFile) -> bool) -> Result<()> {
        let files = self.vector_files(None)?;
        files.iter().filter(|file| is_unwanted(file)).try_for_each(|file| Ok(self.storage().remove(&file.path)?))
    }

    /// Leaves only the vectors of live memories as they are worded now, in a few files for each model.
    pub(crate) fn prune_vectors(&self) -> Result<()> {
        for _ in 0..ATTEMPTS {
            // Listed before the log is read, so that the vector of a memory written in between is left alone.
            let files = self.vector_files(None)?;
            if files.is_empty() {
                return Ok(());
            }
            self.refresh();
            let live: Labels = self.read(live)?.into_iter().map(|(label, ..)| label).collect();
            let models: BTreeSet<_> = files.iter().map(|file| &file.model).collect();
            let mut has_changed = false;
            for model in models {
                let merged = to_merge(files.iter().filter(|file| file.model == *model).collect(), &live);
                has_changed |= !merged.is_empty();
                self.merge(model, &merged, &live)?;
            }
            if !has_changed {
                return Ok(());
            }
        }
        Err(Error::Busy)
    }

    fn merge(&self, model: &Id, files: &[&VectorFile], live: &Labels) -> Result<()> {
        let mut kept = BTreeMap::new();
        for file in files {
            // What lies past any damage is computed again.
            file.for_each(|label, vector| {
                if live.contains(&label) {
                    kept.insert(label, vector.to_vec());
                }
            });
        }
        VectorFile::publish(self.storage(), &self.index_folder(), model, &Vec::from_iter(kept))?;
        files.iter().try_for_each(|file| Ok(self.storage().remove(&file.path)?))
    }
}
