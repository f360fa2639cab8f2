//! The last block of a prepared file: the model's settings and where its parts are, as JSON.

use serde::{Deserialize, Serialize};

use crate::encoder::EncoderLayout;
use crate::error::{ModelError, Result};
use crate::shape::{Pooling, Shape};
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
