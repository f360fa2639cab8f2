//! Text analysis, index segments and ranking.
//!
//! [`build`] turns documents into the bytes of an immutable segment, [`Segment`] reads those bytes by range, and
//! [`search`] ranks the documents of several segments as if they were one.
//!
//! Invariant: hits and scores depend only on the visible documents and the query. They do not depend on how documents
//! are split over segments, on hidden documents, or on the target that the crate was compiled for.

mod damage;
mod index;
mod rank;
mod text;
mod vector;

pub use damage::Damage;
pub use index::{Document, FORMAT, Segment, Source, build};
pub use rank::{Calibration, Episodes, Hit, Part, Purpose, Query, Signal, search};
pub use text::{Direction, Zone, commonest_terms, named_period, terms};
pub use vector::{Graph, VectorSearch, quantize};
