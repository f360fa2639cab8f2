//! Rounds rows of floats to integers, with one scale for each row.
//!
//! BERT's activations have a few dimensions far larger than the rest, and 8 bits would leave little of the others.
//! So only weights, whose size decides the loading time, get 8 bits; activations get up to 16.

use rten_simd::{Isa, SimdOp};

const MAX_WEIGHT: i16 = i8::MAX as i16;

/// The scale of a row of weights, and its levels as the bytes of `i8`s.
pub fn quantize_weights(row: &[f32]) -> (f32, Vec<u8>) {
    let mut levels = vec![0; row.len()];
    let scale = QuantizeRow { row, levels: &mut levels, max_level: MAX_WEIGHT }.dispatch();
    (scale, levels.into_iter().map(|level| level as u8).collect())
}

/// The input of a matrix product: one row for each token.
#[derive(Default)]
pub struct Activations {
    /// Each holds two 16-bit levels, so that the kernel can repeat a pair across a register with one load.
    pairs: Vec<i32>,
    scales: Vec<f32>,
    width: usize,
}

impl Activations {
    /// Replaces the contents with `values`, in rows of `width`, which is even.
    pub fn fill(&mut self, values: &[f32], width: usize) {
        // The most that a row can hold without its dot product with any row of `i8`s overflowing.
        let max_level = i16::try_from(i32::MAX as usize / (128 * width)).unwrap_or(i16::MAX);
        self.width = width;
        self.pairs.resize(values.len() / 2, 0);
        self.scales.clear();
        let levels = bytemuck::cast_slice_mut(&mut self.pairs);
        for (row, levels) in values.chunks_exact(width).zip(levels.chunks_exact_mut(width)) {
            self.scales.push(QuantizeRow { row, levels, max_level }.dispatch());
        }
    }

    pub fn rows(&self) -> usize {
        self.scales.len()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub(super) fn pairs(&self, row: usize) -> &[i32] {
        &self.pairs[row * self.width / 2..][..self.width / 2]
    }

    pub(super) fn scale(&self, row: usize) -> f32 {
        self.scales[row]
    }
}

/// Plain loops, which the compiler vectorises for each instruction set that `dispatch` chooses among.
struct QuantizeRow<'a> {
    row: &'a [f32],
    levels: &'a mut [i16],
    max_level: i16,
}

impl SimdOp for QuantizeRow<'_> {
    /// The value of one level.
    type Output = f32;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> f32 {
        /// Adding 1.5 × 2²³ leaves the nearest integer in a float's low bits. Unlike `round`, that vectorises.
        const ROUNDER: f32 = 12_582_912.0;
        /// Keeps the division below finite for a row of zeros.
        const SMALLEST_RANGE: f32 = 1e-20;

        // Magnitudes order as their bits do, and an integer maximum vectorises where a float one does not.
        let mut largest = SMALLEST_RANGE.to_bits();
        for value in self.row {
            largest = largest.max(value.abs().to_bits());
        }
        let largest = f32::from_bits(largest);
        let max_level = f32::from(self.max_level);
        let levels_per_unit = max_level / largest;
        for (level, value) in self.levels.iter_mut().zip(self.row) {
            *level = (value * levels_per_unit + ROUNDER).to_bits() as i16;
        }
        largest / max_level
    }
}
