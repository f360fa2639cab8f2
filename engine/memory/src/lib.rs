//! Long-term memory for coding agents, with no IO of its own: a host supplies a [`Storage`].
//! Start at [`Library`].
//!
//! Only what this page documents is kept from release to release. The hidden modules serve sayonce's own crates.

mod error;
mod in_memory;
mod library;
mod names;
mod storage;

#[doc(hidden)]
pub mod content;
#[doc(hidden)]
pub mod context;
#[doc(hidden)]
pub mod guard;
#[doc(hidden)]
pub mod id;
#[doc(hidden)]
pub mod learn;
#[doc(hidden)]
pub mod lease;
#[doc(hidden)]
pub mod log;
#[doc(hidden)]
pub mod meaning;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
pub mod shelf;
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod summary;
#[doc(hidden)]
pub mod tier;
#[doc(hidden)]
pub mod time;
#[doc(hidden)]
pub mod usage;
#[doc(hidden)]
pub mod workspace;

pub use content::{Kind, Origin, Scope};
pub use error::{Error, Result};
pub use in_memory::InMemoryStorage;
pub use library::{Context, Found, Library, Listing, Memory, Note, Prompt, Query};
pub use storage::{Durability, Entry, File, Storage, StorageError};
