//! An embedding model's vectors of memories, kept beside the index as derived files.
//!
//! Invariant: a vector is filed under a [`Label`] and a model, and knows nothing of segments. So it outlives packing
//! and a rebuilt index, and an edited memory is never judged by the vector of its old words.

mod file;
mod label;
mod upkeep;

pub(crate) use self::file::{Probe, VectorFile};
pub use self::label::Label;
pub(crate) use self::label::Unhashed;
pub use self::upkeep::{Coverage, Wanted};
use super::Shelf;
use crate::record::error::Result;
use crate::record::id::Id;

impl Shelf {
    /// The vectors of one model, or of all. A damaged file is removed, so that its vectors are computed again.
    pub(crate) fn vector_files(&self, model: Option<&Id>) -> Result<Vec<VectorFile>> {
        VectorFile::all_in(self.storage(), &self.index_folder(), model)
    }
}
