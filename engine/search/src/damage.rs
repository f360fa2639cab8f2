//! The one way in which reading an index fails.

/// A segment that cannot be read. Segments are derived, so the mend is always to build it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an index file is damaged ({0}); rebuild the index")]
pub struct Damage(pub &'static str);
