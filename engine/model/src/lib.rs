//! Sentence embeddings from BERT-family models, quick enough to load in a hook.
//!
//! [`prepare`] converts a model as Hugging Face publishes it into one file, once. [`Model`] then runs the encoder over
//! byte ranges of that file: opening parses almost nothing, only the vocabulary pages and embedding rows that a text
//! needs are read, and the layers stream through one small buffer.
//!
//! Invariant: the crate does no IO of its own and starts no threads. Every byte comes through a [`Source`] and is
//! checked against a checksum before use, so damage gives an error and never a wrong vector.
//!
//! For wasm32, compile with `-C target-feature=+simd128`; without it the scalar fallbacks run.

mod blocks;
mod encoder;
mod error;
mod kernel;
mod manifest;
mod model;
mod prepare;
mod shape;
mod source;
#[cfg(test)]
mod tests;
mod tokenizer;

pub use error::ModelError;
pub use model::Model;
pub use prepare::{Files, prepare};
pub use source::Source;
