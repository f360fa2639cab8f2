//! The few calls that an embedder needs, over the store that the `sayonce` executable uses.
//!
//! Invariant: nothing is kept between calls, so each one sees what other processes have written and holds no file open.

mod records;

use std::rc::Rc;

pub use self::records::{Context, Found, Listing, Memory, Note, Prompt, Query};
use crate::record::content::Content;
use crate::record::error::{Error, Result};
use crate::record::id::Id;
use crate::shelf::Pace;
use crate::storage::Storage;
use crate::store::inject::{Audience, Budget};
use crate::store::recall::{Filter, Search};
use crate::store::{Store, Writer};

/// The memory of one project, together with the user's own.
///
/// A library stays on the thread that opened it. Opening is free, and any number of libraries, in any number of
/// processes, may use one home at once.
///
/// ```
/// use sayonce_memory::{InMemoryStorage, Kind, Library, Note};
///
/// let storage = InMemoryStorage::new(7, || 1_800_000_000_000);
/// let library = Library::open(storage, "/home", "shop")?;
///
/// let mut note = Note::from("Invoices are rounded per line, never on the total");
/// note.kind = Some(Kind::Decision);
/// let memory = library.remember(note)?;
///
/// assert_eq!(library.recall("how do we round invoices?")?[0].memory, memory);
/// library.forget(&memory.id)?;
/// assert!(library.recall("how do we round invoices?")?.is_empty());
/// # Ok::<(), sayonce_memory::Error>(())
/// ```
pub struct Library {
    store: Store,
}

impl Library {
    /// Opens a project in the folder `home` of `storage`. Nothing is read or created yet.
    ///
    /// `project` is a key as `sayonce project` shows it (twelve lower-case letters and digits), or any other name,
    /// which always leads to the same key.
    pub fn open(storage: impl Storage + 'static, home: &str, project: &str) -> Result<Self> {
        if home.trim().is_empty() {
            return Err(Error::Invalid("the home is blank; give the folder that holds the store".into()));
        }
        if project.trim().is_empty() {
            return Err(Error::Invalid("the project is blank; give its key or a name for it".into()));
        }
        let key = Id::try_from(project.to_owned()).unwrap_or_else(|_| Id::derived(&["named project", project]));
        Ok(Self::from_store(Store::open(Rc::new(storage), home.trim_end_matches('/'), &key, Pace::Patient)))
    }

    #[doc(hidden)]
    pub fn from_store(mut store: Store) -> Self {
        store.graphs.get_or_insert_default();
        Self { store }
    }

    /// Stores a memory, durably, without its secrets and `<private>` spans. If a live memory already says the same,
    /// that one is returned.
    pub fn remember(&self, note: impl Into<Note>) -> Result<Memory> {
        let Note { text, kind, reason, files, replaces, scope, origin } = note.into();
        self.call(|store| {
            let (replaces, kind, scope) = store.placement(replaces.as_deref(), kind, scope, Writer::of(origin))?;
            let content = Content { reason, files, replaces, ..Content::new(kind, text, origin, store.now()) };
            describe(store, &store.remember(content, scope)?.memory)
        })
    }

    /// Searches the live memories. The best match comes first.
    pub fn recall(&self, query: impl Into<Query>) -> Result<Vec<Found>> {
        let Query { text, limit, kinds, scope } = query.into();
        let filter = Filter { scope, ..Filter::default() };
        let results = self.call(|store| store.recall(Search { kinds: &kinds, filter, ..Search::new(&text, limit) }))?;
        Ok(results
            .iter()
            .map(|found| Found { memory: Memory::of(&found.memory, &found.caveats), score: found.score })
            .collect())
    }

    /// What to put before an agent along with a prompt: only memories that clearly bear on it, and often none.
    pub fn context(&self, prompt: impl Into<Prompt>) -> Result<Context> {
        let Prompt { text, seen, max_bytes, max_memories } = prompt.into();
        // Every memory takes bytes, so a larger number than this means the same.
        let budget =
            Budget { prompt_bytes: max_bytes, prompt_memories: max_memories.min(1 << 20), ..Budget::default() };
        let seen = seen.iter().map(|id| id.parse()).collect::<Result<_>>()?;
        let audience = Audience { budget, seen, ..Audience::default() };
        self.call(|store| {
            let injection = store.context_for_prompt(&text, &audience)?;
            let memories = injection.shown().map(|(memory, _)| describe(store, memory)).collect::<Result<_>>()?;
            Ok(Context { text: injection.text.unwrap_or_default(), memories })
        })
    }

    /// Retires a memory and returns it. `sayonce restore` brings it back. Forgetting it again changes nothing.
    pub fn forget(&self, id: &str) -> Result<Memory> {
        self.call(|store| {
            let mut memories = [store.get(id)?];
            store.forget(&mut memories, Writer::User)?;
            describe(store, &memories[0])
        })
    }

    /// The live memories, newest first.
    pub fn list(&self, listing: Listing) -> Result<Vec<Memory>> {
        let Listing { limit, kinds, scope, file } = listing;
        let filter = Filter { scope, file, ..Filter::default() };
        self.call(|store| {
            let memories = store.list(&kinds, &filter, limit.unwrap_or(usize::MAX))?;
            memories.iter().map(|memory| describe(store, memory)).collect()
        })
    }

    fn call<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.store.refresh();
        let outcome = work(&self.store);
        self.store.refresh();
        outcome
    }
}

fn describe(store: &Store, memory: &crate::record::memory::Memory) -> Result<Memory> {
    Ok(Memory::of(memory, &store.caveats(memory)?))
}

#[cfg(test)]
mod tests;
