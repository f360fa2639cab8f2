//! Compares a query with the vectors of memories, where an embedding model is in use.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use sayonce_search::{Calibration, Purpose, Segment};

use super::Store;
use super::recall::Search;
use crate::record::error::Result;
use crate::record::id::Id;
use crate::shelf::Shelf;
use crate::shelf::vectors::{Label, Probe, Unhashed};

/// An embedding model, as a search sees it.
pub trait Embedder {
    /// Vectors are comparable only if their models' ids are equal.
    fn id(&self) -> &Id;

    fn calibration(&self) -> Calibration;

    /// A vector of unit length. `None` leaves the search to keywords; reporting why is the embedder's job.
    fn embed_query(&self, text: &str, purpose: Purpose) -> Option<Vec<f32>>;
}

/// A query's cosine with each memory that has a vector.
#[derive(Default)]
pub(crate) struct Similarities {
    pub calibration: Calibration,
    cosines: HashMap<u64, f32, Unhashed>,
}

impl Similarities {
    /// By document, with NaN where there is no vector; `None` if the model has no say in this search.
    pub fn of(&self, segment: &Segment) -> Result<Option<Vec<f32>>> {
        if self.cosines.is_empty() {
            return Ok(None);
        }
        let mut cosines = vec![f32::NAN; segment.len() as usize];
        Label::for_each_in(segment, |doc, label| {
            cosines[doc as usize] = self.cosines.get(&label.0).copied().unwrap_or(f32::NAN);
        })?;
        Ok(Some(cosines))
    }
}

impl Store {
    /// The model is not run unless there are vectors to compare with.
    pub(crate) fn similarities(&self, search: &Search) -> Similarities {
        let mut found = Similarities::default();
        if !search.by_meaning {
            return found;
        }
        let Some(embedder) = self.embedder.as_deref() else { return found };
        let open = |shelf: &Shelf| shelf.vector_files(Some(embedder.id())).unwrap_or_default();
        let files: Vec<_> = self.shelves_for(search).into_iter().map(open).collect();
        let count: usize = files.iter().flatten().map(|file| file.labels.len()).sum();
        if count == 0 {
            return found;
        }
        let Some(query) = embedder.embed_query(search.text, search.purpose) else { return found };
        let probe = Probe::new(&query);
        found.calibration = embedder.calibration();
        found.cosines.reserve(count);
        for file in files.iter().flatten() {
            let scan =
                file.for_each(|label, vector| found.cosines.extend(probe.cosine(vector).map(|it| (label.0, it))));
            if scan.is_none() {
                self.storage().remove(&file.path).ok();
            }
        }
        found
    }
}
