//! HNSW graphs: derived files beside large segments, for a process that answers many recalls.
//!
//! Invariant: only [`Shelf::build_graphs`] builds one. A recall loads what is there, and scans where nothing is.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use sayonce_search::{Graph, VectorSearch};

use super::Store;
use crate::record::error::Result;
use crate::shelf::Shelf;
use crate::storage::Durability;

/// The graphs that a process has loaded, by path. Clones share them.
#[derive(Clone, Default)]
pub struct Graphs(Rc<RefCell<BTreeMap<String, Rc<Graph>>>>);

impl Shelf {
    /// A file named after its segment is swept away with it.
    fn graph_path(&self, segment: &str) -> String {
        format!("{}/{segment}.hnsw", self.index_folder())
    }

    fn load_graph(&self, path: &str) -> Option<Graph> {
        Graph::open(&self.storage().read(path).ok()?).ok()
    }

    /// Builds the graphs that `choice` would use and that are missing or damaged. `starting` is told each one's size.
    pub fn build_graphs(&self, choice: VectorSearch, starting: impl Fn(u32)) -> Result<()> {
        self.read(|snapshot| {
            for tier in snapshot.tiers.iter().filter(|tier| choice.uses_graph(tier.segment.len())) {
                let path = self.graph_path(&tier.name);
                if self.load_graph(&path).is_none() {
                    starting(tier.segment.len());
                    self.storage().publish(&path, &tier.segment.build_graph()?, Durability::Disposable)?;
                    // A purge may have removed the segment meanwhile, and nothing derived from it may stay.
                    if self.storage().open(&format!("{}/{}", self.index_folder(), tier.name)).is_err() {
                        self.storage().remove(&path)?;
                    }
                }
            }
            Ok(())
        })
    }
}

impl Store {
    /// Gives each segment its graph, and lets go of those whose segments are gone.
    pub(super) fn attach_graphs(&self) -> Result<()> {
        let Some(Graphs(loaded)) = &self.graphs else { return Ok(()) };
        let mut before = loaded.take();
        for shelf in self.shelves() {
            for tier in shelf.snapshot()?.tiers.iter().filter(|it| self.vector_search.uses_graph(it.segment.len())) {
                let path = shelf.graph_path(&tier.name);
                if let Some(graph) = before.remove(&path).or_else(|| shelf.load_graph(&path).map(Rc::new)) {
                    tier.segment.attach(graph.clone());
                    loaded.borrow_mut().insert(path, graph);
                }
            }
        }
        Ok(())
    }
}
