//! Long-term memory for coding agents, with no IO of its own: a host supplies a [`Storage`].
//! Start at [`Library`].
//!
//! Only what this page documents is kept from release to release. The hidden modules serve sayonce's own crates.

mod library;
#[doc(hidden)]
pub mod record;
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
pub mod shelf;
#[doc(hidden)]
pub mod storage;
#[doc(hidden)]
pub mod store;

pub use library::{Context, Found, Library, Listing, Memory, Note, Prompt, Query};
pub use record::content::{Kind, Origin, Scope};
pub use record::error::{Error, Result, StorageError};
pub use storage::in_memory::InMemoryStorage;
pub use storage::{Durability, Entry, File, Storage};
