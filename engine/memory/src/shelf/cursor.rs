use serde::{Deserialize, Serialize};

use crate::record::memory::Memory;

/// A place in the order of time, position and id, which is also the order of documents in an index.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cursor(i64, u32, String);

impl Cursor {
    /// Below every memory of that time.
    pub(crate) fn before(time: i64) -> Self {
        Self(time, 0, String::new())
    }

    pub fn at(memory: &Memory) -> Self {
        Self(memory.time.0, memory.position, memory.id.to_string())
    }
}
