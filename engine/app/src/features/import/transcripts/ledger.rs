//! Which of a project's sessions have been replayed, so that an import resumes and knows a fork's copied turns.
//!
//! Invariant: a session is entered only after what it taught is stored. The file holds only hashes and sizes.

use std::collections::BTreeMap;

use anyhow::Result;
use sayonce_memory::record::id::Id;
use sayonce_memory::session::learn::Capture;
use sayonce_memory::store::Store;

pub struct Ledger<'a> {
    store: &'a Store,
    path: String,
    /// By session: how many bytes it had.
    sizes: BTreeMap<Id, u64>,
    /// By the mark of something that the user said: the session that it was first met in.
    speakers: BTreeMap<Id, Id>,
}

impl<'a> Ledger<'a> {
    /// Each choice of what to capture has its own, so that a kind which is turned on later is still found.
    pub fn read(store: &'a Store, capture: Capture) -> Self {
        let flags = [capture.corrections, capture.episodes, capture.fixes, capture.files, capture.history];
        let name: String = flags.iter().map(|&is_on| if is_on { '1' } else { '0' }).collect();
        let path = format!("{}/sessions/replayed/{name}", store.project.folder);
        let bytes = store.storage().read(&path).unwrap_or_default();
        let mut ledger = Self { store, path, sizes: BTreeMap::new(), speakers: BTreeMap::new() };
        for line in bytes.split(|&byte| byte == b'\n') {
            if let Ok((session, size, marks)) = serde_json::from_slice::<(Id, u64, Vec<Id>)>(line) {
                ledger.take(session, size, marks);
            }
        }
        ledger
    }

    fn take(&mut self, session: Id, size: u64, marks: Vec<Id>) {
        self.speakers.extend(marks.into_iter().map(|mark| (mark, session.clone())));
        self.sizes.insert(session, size);
    }

    pub fn has(&self, session: &Id, size: u64) -> bool {
        self.sizes.get(session) == Some(&size)
    }

    pub fn speaker(&self, mark: &Id) -> Option<&Id> {
        self.speakers.get(mark)
    }

    pub fn enter(&mut self, session: Id, size: u64, new_marks: Vec<Id>) -> Result<()> {
        // A line that a crash left unfinished must not swallow this one.
        let line = format!("\n{}", serde_json::to_string(&(&session, size, &new_marks))?);
        self.store.storage().append(&self.path, line.as_bytes()).map_err(sayonce_memory::Error::from)?;
        self.take(session, size, new_marks);
        Ok(())
    }
}
