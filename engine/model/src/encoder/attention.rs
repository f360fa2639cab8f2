//! Multi-head self-attention over one text, in floats.
//!
//! Each head's matrices are copied out and padded with zeros, so the product needs no code for remainders.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use rten_vecmath::Softmax;

use crate::shape::Shape;

/// The queries that are answered together.
const ROWS: usize = 4;
/// Two of the widest registers, and so a multiple of two of any.
const COLUMNS: usize = 32;

/// Buffers for one head.
#[derive(Default)]
pub struct Attention {
    /// A column for each token.
    keys: Vec<f32>,
    /// A row for each token.
    values: Vec<f32>,
    scores: Vec<f32>,
    gathered: Vec<f32>,
}

impl Attention {
    /// Each row of `projected` is a token's query, key and value. Writes a row of `output` for each.
    pub fn run(&mut self, shape: &Shape, projected: &[f32], output: &mut [f32]) {
        let hidden = shape.hidden;
        let width = shape.hidden / shape.heads;
        let tokens = output.len() / hidden;
        let padded_tokens = tokens.next_multiple_of(COLUMNS);
        let padded_width = width.next_multiple_of(COLUMNS);
        zero(&mut self.keys, width * padded_tokens);
        zero(&mut self.values, tokens * padded_width);
        zero(&mut self.scores, ROWS * padded_tokens);
        zero(&mut self.gathered, ROWS * padded_width);
        let scale = (width as f32).sqrt().recip();

        for head in (0..hidden).step_by(width) {
            let [query, key, value] =
                [0, 1, 2].map(|part| move |token: usize| &projected[(3 * token + part) * hidden + head..][..width]);
            for token in 0..tokens {
                for (row, key) in self.keys.chunks_exact_mut(padded_tokens).zip(key(token)) {
                    row[token] = key * scale;
                }
                self.values[token * padded_width..][..width].copy_from_slice(value(token));
            }
            for first in (0..tokens).step_by(ROWS) {
                // Rows past the end repeat the last token, and their results are dropped.
                let queries = std::array::from_fn(|row| query((first + row).min(tokens - 1)));
                Product { left: queries, right: &self.keys, output: &mut self.scores }.dispatch();
                for scores in self.scores.chunks_exact_mut(padded_tokens) {
                    Softmax::new_mut(&mut scores[..tokens]).dispatch();
                }
                let shares = std::array::from_fn(|row| &self.scores[row * padded_tokens..][..tokens]);
                Product { left: shares, right: &self.values, output: &mut self.gathered }.dispatch();
                for (token, gathered) in (first..tokens).zip(self.gathered.chunks_exact(padded_width)) {
                    output[token * hidden + head..][..width].copy_from_slice(&gathered[..width]);
                }
            }
        }
    }
}

fn zero(buffer: &mut Vec<f32>, len: usize) {
    buffer.clear();
    buffer.resize(len, 0.0);
}

/// `output = left × right`, where the rows of `right` and `output` are a multiple of [`COLUMNS`] long.
struct Product<'a> {
    left: [&'a [f32]; ROWS],
    right: &'a [f32],
    output: &'a mut [f32],
}

impl SimdOp for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let ops = isa.f32();
        let columns = self.output.len() / ROWS;
        let depth = self.left[0].len();
        let left = self.left.map(|row| &row[..depth]);
        for column in (0..columns).step_by(2 * ops.len()) {
            let mut sums = [[ops.zero(); 2]; ROWS];
            for step in 0..depth {
                let right = ops.load_many::<2>(&self.right[step * columns + column..]);
                for (sums, left) in sums.iter_mut().zip(left) {
                    let factor = ops.splat(left[step]);
                    *sums = [ops.mul_add(factor, right[0], sums[0]), ops.mul_add(factor, right[1], sums[1])];
                }
            }
            for (row, sums) in sums.into_iter().enumerate() {
                let output = &mut self.output[row * columns + column..];
                ops.store(sums[0], output);
                ops.store(sums[1], &mut output[ops.len()..]);
            }
        }
    }
}
