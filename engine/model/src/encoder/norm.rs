//! Layer normalisation. Its block holds the gains and then the biases, as floats.

use rten_simd::SimdOp;
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use crate::blocks::{BlockWriter, Cursor, decode_floats, encode_floats};
use crate::error::Result;
use crate::shape::Shape;

pub fn write(writer: &mut BlockWriter, gain: &[f32], bias: &[f32]) {
    writer.push(&encode_floats(gain).chain(encode_floats(bias)).collect::<Vec<u8>>());
}

/// Applies the normalisation that comes next in `weights` to each row of `states`.
pub fn apply(weights: &mut Cursor, shape: &Shape, states: &mut [f32]) -> Result<()> {
    let parameters: Vec<f32> = decode_floats(weights.next(2 * shape.hidden * size_of::<f32>())?).collect();
    let (gain, bias) = parameters.split_at(shape.hidden);
    for row in states.chunks_exact_mut(shape.hidden) {
        let mean = Sum::new(row).dispatch() / shape.hidden as f32;
        let variance = SumSquareSub::new(row, mean).dispatch() / shape.hidden as f32;
        let options = NormalizeOptions {
            pre_scale_bias: mean,
            scale: (variance + shape.norm_epsilon).sqrt().recip(),
            element_scale: Some(gain),
            bias: 0.0,
            element_bias: Some(bias),
        };
        Normalize::new_mut(row, options).dispatch();
    }
    Ok(())
}
