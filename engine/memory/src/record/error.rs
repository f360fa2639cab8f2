//! Everything that can go wrong, each with its cause and its mend.

use super::id::Id;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed storage call.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StorageError {
    /// Nothing is at this path.
    #[error("{0} does not exist")]
    NotFound(String),
    /// Any other failure.
    #[error("cannot use {path}: {cause}")]
    Failed {
        /// The file or folder.
        path: String,
        /// The system's own words.
        cause: String,
    },
}

/// Why a call failed. Its message is written for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input was refused, and nothing was changed.
    #[error("{0}")]
    Invalid(String),
    /// No memory has this id.
    #[error("no memory has the id {0:?} in this project or in user scope; recall or list shows the ids")]
    NotFound(String),
    /// The storage failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// A later release wrote this store.
    #[error(
        "this store holds format {0}, from a newer sayonce, so nothing was written; upgrade sayonce \
         (`sayonce doctor` names the file)"
    )]
    NewerFormat(u32),
    /// Other processes kept replacing the files that this one was reading.
    #[error("the store kept changing while it was being read; try again")]
    Busy,
    /// The index is damaged and could not be replaced.
    #[error("the index is damaged; run `sayonce doctor --fix` to rebuild it from the log")]
    DamagedIndex,
}

impl Error {
    pub(crate) fn retired(id: &Id) -> Self {
        Self::Invalid(format!("memory {id} is forgotten or replaced; `sayonce restore {id}` brings it back"))
    }
}

impl From<sayonce_search::Damage> for Error {
    fn from(_: sayonce_search::Damage) -> Self {
        Self::DamagedIndex
    }
}
