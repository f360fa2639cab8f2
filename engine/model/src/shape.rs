//! The sizes of a model, and how it pools.
//!
//! Invariant: a [`Shape`] is checked before anything is sized by it, so arithmetic on its fields cannot overflow.

use serde::{Deserialize, Serialize};

/// How the states of a text's tokens become one vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pooling {
    Mean,
    FirstToken,
}

/// The sizes of a BERT encoder.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Shape {
    pub hidden: usize,
    pub intermediate: usize,
    pub heads: usize,
    pub layers: usize,
    /// Rows of the token embedding table.
    pub vocabulary: usize,
    /// The most tokens of one text, counting the two that mark its ends.
    pub max_tokens: usize,
    pub norm_epsilon: f32,
}

impl Shape {
    pub fn is_runnable(&self) -> bool {
        // The kernel takes its inputs in pairs.
        let is_width = |width: usize, max: usize| (2..=max).contains(&width) && width.is_multiple_of(2);
        is_width(self.hidden, 2048)
            && is_width(self.intermediate, 8192)
            && self.hidden.is_multiple_of(self.heads)
            && (1..=48).contains(&self.layers)
            && (1..=1 << 20).contains(&self.vocabulary)
            && (3..=8192).contains(&self.max_tokens)
            && (0.0..1.0).contains(&self.norm_epsilon)
    }
}
