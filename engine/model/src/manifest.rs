//! The last block of a prepared file: the model's settings and where its parts are, as JSON.
//!
//! Invariant: a [`Shape`] is checked before anything is sized by it, so arithmetic on its fields cannot overflow.

use serde::{Deserialize, Serialize};

use crate::encoder::EncoderLayout;
use crate::error::{ModelError, Result};
use crate::tokenizer::TokenizerLayout;

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// A hash of all the other blocks, so that a hash of the manifest stands for the whole file.
    pub digest: u64,
    pub shape: Shape,
    pub pooling: Pooling,
    pub tokenizer: TokenizerLayout,
    pub encoder: EncoderLayout,
}

impl Manifest {
    pub fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a manifest is plain data")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match serde_json::from_slice::<Self>(bytes) {
            Ok(manifest) if manifest.shape.is_runnable() => Ok(manifest),
            _ => Err(ModelError::damaged("its manifest is not valid")),
        }
    }
}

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
