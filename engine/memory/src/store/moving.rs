//! Moves a memory between the project and the user.
//!
//! Invariant: an id lives on one shelf, which every release relies on. So the memory gets a new id, and the old one is
//! retired in its favour only once that is durable. A move that was cut short is finished by doing it again.

use super::remember::enrich;
use super::{Store, Writer};
use crate::record::content::{Content, Kind, Origin, Scope};
use crate::record::error::{Error, Result};
use crate::record::id::Id;
use crate::record::memory::Memory;
use crate::shelf::keys::Key;

impl Store {
    pub fn check_may_move(&self, memory: &Memory, scope: Scope, writer: Writer) -> Result<()> {
        let id = &memory.id;
        if memory.scope == scope {
            return Ok(());
        }
        if !memory.is_live() {
            return Err(Error::retired(id));
        }
        if memory.kind == Kind::Episode || memory.origin == Origin::Team {
            return Err(Error::Invalid(format!(
                "{id} is this project's history or its team's, so it stays; remember what it teaches with --user"
            )));
        }
        self.check_may_weaken(memory, writer)
    }

    /// Returns the memory as it stands in `scope`.
    pub fn move_to(&self, memory: Memory, scope: Scope, writer: Writer) -> Result<Memory> {
        self.check_may_move(&memory, scope, writer)?;
        if memory.scope == scope {
            return Ok(memory);
        }
        // What ties it to one checkout stays behind.
        let mut content = Content {
            fingerprints: Default::default(),
            nesting: Default::default(),
            symbols: Vec::new(),
            branch: None,
            shared: None,
            loaded_by: None,
            replaces: None,
            ..memory.content.clone()
        };
        self.anchor(&mut content, scope);
        let same = self.shelf(scope).read(|snapshot| snapshot.newest(&Key::Same(&content), 1))?.pop();
        let (id, record) = match same {
            Some(mut known) => {
                let mut enriched = known.content.clone();
                enriched.repeats = enriched.repeats.max(content.repeats);
                enrich(&mut enriched, content);
                (known.id.clone(), self.revise(&mut known, enriched))
            }
            None => {
                let id = Id::random(self.storage());
                let record = self.first_revision(&id, &content);
                (id, record)
            }
        };
        self.shelf(scope).write(&[record])?;
        self.make_way(&memory, &id)?;
        self.get(id.as_str())
    }
}
