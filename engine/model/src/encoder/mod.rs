//! The BERT encoder, run over weights as they stream from the prepared file.
//!
//! The tokens of a batch lie end to end, a row each, with no padding. Invariant: only attention and pooling combine
//! rows, and they stay within one text.
//!
//! Each part's module both writes and reads its blocks. A layer's blocks lie in the order in which they are used.

mod attention;
pub mod embeddings;
pub mod linear;
pub mod norm;

use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;
use serde::{Deserialize, Serialize};

use crate::blocks::{BlockFile, Cursor};
use crate::error::{ModelError, Result};
use crate::kernel::Activations;
use crate::shape::{Pooling, Shape};
use attention::Attention;

/// The offsets at which the encoder's runs of blocks start.
#[derive(Debug, Serialize, Deserialize)]
pub struct EncoderLayout {
    pub tokens: u64,
    pub positions: u64,
    /// The normalisation of the embeddings, and then every layer.
    pub layers: u64,
}

pub struct Encoder {
    pub shape: Shape,
    pub pooling: Pooling,
    pub layout: EncoderLayout,
}

/// Buffers that are reused from layer to layer and from batch to batch.
#[derive(Default)]
pub struct Workspace {
    states: Vec<f32>,
    /// Queries, keys and values; later the feed-forward expansion.
    wide: Vec<f32>,
    /// What attention gathered; later what is to be added to the states.
    narrow: Vec<f32>,
    input: Activations,
    attention: Attention,
}

impl Encoder {
    /// A unit vector for each text, which is given as 1 to `max_tokens` token ids.
    pub fn encode(&self, file: &BlockFile, texts: &[Vec<u32>], workspace: &mut Workspace) -> Result<Vec<Vec<f32>>> {
        embeddings::look_up(file, &self.layout, self.shape.hidden, texts, &mut workspace.states)?;
        let mut weights = file.cursor(self.layout.layers);
        norm::apply(&mut weights, &self.shape, &mut workspace.states)?;
        for _ in 0..self.shape.layers {
            self.run_layer(&mut weights, texts, workspace)?;
        }

        let mut states = workspace.states.chunks_exact(self.shape.hidden);
        texts.iter().map(|text| self.pool(states.by_ref().take(text.len()))).collect()
    }

    fn run_layer(&self, weights: &mut Cursor, texts: &[Vec<u32>], workspace: &mut Workspace) -> Result<()> {
        let Shape { hidden, intermediate, .. } = self.shape;
        let Workspace { states, wide, narrow, input, attention } = workspace;

        input.fill(states, hidden);
        linear::apply(weights, input, 3 * hidden, wide)?;
        narrow.resize(states.len(), 0.0);
        let mut first = 0;
        for text in texts {
            let start = first * hidden;
            let end = (first + text.len()) * hidden;
            attention.run(&self.shape, &wide[3 * start..3 * end], &mut narrow[start..end]);
            first += text.len();
        }
        input.fill(narrow, hidden);
        linear::apply(weights, input, hidden, narrow)?;
        add(states, narrow);
        norm::apply(weights, &self.shape, states)?;

        input.fill(states, hidden);
        linear::apply(weights, input, intermediate, wide)?;
        wide.chunks_exact_mut(intermediate).for_each(|row| Gelu {}.map_mut(row));
        input.fill(wide, intermediate);
        linear::apply(weights, input, hidden, narrow)?;
        add(states, narrow);
        norm::apply(weights, &self.shape, states)
    }

    fn pool<'a>(&self, states: impl Iterator<Item = &'a [f32]>) -> Result<Vec<f32>> {
        // A sum points the same way as the mean.
        let mut vector = vec![0.0; self.shape.hidden];
        for (position, state) in states.enumerate() {
            if position == 0 || self.pooling == Pooling::Mean {
                add(&mut vector, state);
            }
        }
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(ModelError::damaged("its weights give a vector with no direction"));
        }
        vector.iter_mut().for_each(|value| *value /= length);
        Ok(vector)
    }
}

fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
