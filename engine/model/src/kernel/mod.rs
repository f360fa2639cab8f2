//! The integer matrix product in which nearly all of the time goes: 8-bit weights by 16-bit activations.
//!
//! General matrix libraries repack weights for the processor at every start, which takes as long as embedding a
//! prompt. Here one layout, the *panel*, suits every instruction set, so weights are used as they come from the file:
//!
//! ```text
//! panel = scale: [f32; 32]  bias: [f32; 32]  for each pair of inputs: for each of 32 outputs: weights: [i8; 2]
//! ```
//!
//! Invariant: sums are exact and cannot overflow, so every instruction set gives the same bits.

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(all(target_arch = "wasm32", target_feature = "simd128"))))]
mod portable;
mod quantize;
#[cfg(test)]
mod tests;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use quantize::{Activations, quantize_weights};

use crate::blocks::{decode_floats, encode_floats};

/// The outputs that one panel computes.
pub const PANEL_OUTPUTS: usize = 32;
const FLOATS_BYTES: usize = PANEL_OUTPUTS * size_of::<f32>();
/// The weights of one panel for one pair of inputs.
type PairWeights = [u8; PANEL_OUTPUTS * 2];

pub const fn panel_bytes(inputs: usize) -> usize {
    2 * FLOATS_BYTES + inputs * PANEL_OUTPUTS
}

/// Lays out `weights`, a row of `inputs` values for each entry of `bias`, as panels. The last is padded with zeros.
pub fn pack(weights: &[f32], bias: &[f32], inputs: usize) -> Vec<u8> {
    let mut panels = Vec::new();
    for (rows, bias) in weights.chunks(PANEL_OUTPUTS * inputs).zip(bias.chunks(PANEL_OUTPUTS)) {
        let mut scales = [0.0; PANEL_OUTPUTS];
        let mut biases = [0.0; PANEL_OUTPUTS];
        biases[..bias.len()].copy_from_slice(bias);
        let mut pairs: Vec<PairWeights> = vec![[0; _]; inputs / 2];
        for (output, row) in rows.chunks_exact(inputs).enumerate() {
            let (scale, levels) = quantize_weights(row);
            scales[output] = scale;
            for (pair, levels) in pairs.iter_mut().zip(levels.chunks_exact(2)) {
                pair[2 * output..][..2].copy_from_slice(levels);
            }
        }
        panels.extend(encode_floats(&scales).chain(encode_floats(&biases)));
        panels.extend(pairs.as_flattened());
    }
    panels
}

/// The product of some activations with a run of panels.
pub struct Product<'a> {
    pub input: &'a Activations,
    pub panels: &'a [u8],
    /// One row of `outputs` values for each row of `input`.
    pub output: &'a mut [f32],
    pub outputs: usize,
    /// The column of `output` that the first panel starts at.
    pub first_output: usize,
}

/// A register's worth of one instruction set. Holding a value proves that the processor has that set.
trait Lanes: Copy {
    /// The outputs that one register covers. Twice this divides [`PANEL_OUTPUTS`].
    const OUTPUTS: usize;
    /// Whether there are registers enough for the sums of eight rows, rather than four.
    const EIGHT_ROWS: bool = false;
    /// A pair of 16-bit values for each output.
    type Pairs: Copy;
    type Sums: Copy;

    fn zero(self) -> Self::Sums;
    /// Sign-extends the first `2 * OUTPUTS` weights.
    fn widen(self, weights: &[u8]) -> Self::Pairs;
    /// Repeats a pair of 16-bit values for every output.
    fn repeat(self, pair: i32) -> Self::Pairs;
    /// Adds each output's dot product of two pairs to its sum.
    fn accumulate(self, sums: Self::Sums, weights: Self::Pairs, inputs: Self::Pairs) -> Self::Sums;
    /// Writes the first `OUTPUTS` values of `target`.
    fn store(self, sums: Self::Sums, target: &mut [i32]);
}

impl Product<'_> {
    /// Computes the product with the best instructions that the processor has.
    pub fn run(self) {
        cfg_select! {
            target_arch = "x86_64" => match (x86::Avx512::detect(), x86::Avx2::detect()) {
                (Some(lanes), _) => lanes.run(self),
                (None, Some(lanes)) => lanes.run(self),
                (None, None) => self.run_with(portable::Portable),
            },
            target_arch = "aarch64" => match neon::Neon::detect() {
                Some(lanes) => self.run_with(lanes),
                None => self.run_with(portable::Portable),
            },
            all(target_arch = "wasm32", target_feature = "simd128") => self.run_with(wasm::Simd128),
            _ => self.run_with(portable::Portable),
        }
    }

    // Everything from here down is inlined so that it is compiled with the caller's target features.
    #[inline(always)]
    fn run_with<L: Lanes>(mut self, lanes: L) {
        let mut row = 0;
        while row < self.input.rows() {
            row += match self.input.rows() - row {
                8.. if L::EIGHT_ROWS => self.run_rows::<L, 8>(lanes, row),
                4.. => self.run_rows::<L, 4>(lanes, row),
                2.. => self.run_rows::<L, 2>(lanes, row),
                _ => self.run_rows::<L, 1>(lanes, row),
            };
        }
    }

    /// Computes `ROWS` rows of the output, and returns that number.
    // A wasm engine switches to optimised code only between calls, so there the calls must be short.
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn run_rows<L: Lanes, const ROWS: usize>(&mut self, lanes: L, first_row: usize) -> usize {
        let rows: [&[i32]; ROWS] = std::array::from_fn(|row| self.input.pairs(first_row + row));
        for (index, panel) in self.panels.chunks_exact(panel_bytes(self.input.width())).enumerate() {
            let (scales, rest) = panel.split_at(FLOATS_BYTES);
            let (biases, weights) = rest.split_at(FLOATS_BYTES);
            let sums = panel_sums(lanes, rows, weights.as_chunks().0);

            let column = self.first_output + index * PANEL_OUTPUTS;
            let columns = PANEL_OUTPUTS.min(self.outputs - column);
            for (row, sums) in (first_row..).zip(&sums) {
                let row_scale = self.input.scale(row);
                let output = &mut self.output[row * self.outputs + column..][..columns];
                let factors = decode_floats(scales).zip(decode_floats(biases));
                for ((output, &sum), (scale, bias)) in output.iter_mut().zip(sums).zip(factors) {
                    *output = sum as f32 * row_scale * scale + bias;
                }
            }
        }
        ROWS
    }
}

#[inline(always)]
fn panel_sums<L: Lanes, const ROWS: usize>(
    lanes: L,
    mut rows: [&[i32]; ROWS],
    weights: &[PairWeights],
) -> [[i32; PANEL_OUTPUTS]; ROWS] {
    // Equal lengths let the compiler drop the bounds checks from the inner loop.
    for row in &mut rows {
        *row = &row[..weights.len()];
    }
    let mut totals = [[0; PANEL_OUTPUTS]; ROWS];
    for strip in 0..PANEL_OUTPUTS / (2 * L::OUTPUTS) {
        let left = 2 * strip * L::OUTPUTS;
        let right = (2 * strip + 1) * L::OUTPUTS;
        let mut sums = [[lanes.zero(); 2]; ROWS];
        for pair in 0..weights.len() {
            let wide = [lanes.widen(&weights[pair][2 * left..]), lanes.widen(&weights[pair][2 * right..])];
            for row in 0..ROWS {
                let inputs = lanes.repeat(rows[row][pair]);
                sums[row][0] = lanes.accumulate(sums[row][0], wide[0], inputs);
                sums[row][1] = lanes.accumulate(sums[row][1], wide[1], inputs);
            }
        }
        for (sums, totals) in sums.into_iter().zip(&mut totals) {
            lanes.store(sums[0], &mut totals[left..]);
            lanes.store(sums[1], &mut totals[right..]);
        }
    }
    totals
}
