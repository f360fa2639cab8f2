//! Every instruction set that this processor has, against the product in floats and against each other.

use super::*;
use crate::tests::Noise;

#[track_caller]
fn check(input: &[f32], weights: &[f32], bias: &[f32]) {
    let outputs = bias.len();
    let inputs = weights.len() / bias.len();
    let panels = pack(weights, bias, inputs);
    let mut activations = Activations::default();
    activations.fill(input, inputs);
    let compute = |run: &dyn Fn(Product)| {
        let mut output = vec![f32::NAN; activations.rows() * outputs];
        run(Product { input: &activations, panels: &panels, output: &mut output, outputs, first_output: 0 });
        output
    };

    let portable = compute(&|product| product.run_with(portable::Portable));
    for (row, output) in input.chunks(inputs).zip(portable.chunks(outputs)) {
        for ((weights, bias), actual) in weights.chunks(inputs).zip(bias).zip(output) {
            let expected = bias + row.iter().zip(weights).map(|(a, b)| a * b).sum::<f32>();
            assert!((actual - expected).abs() < 0.01 * (inputs as f32).sqrt(), "{actual} is not near {expected}");
        }
    }
    assert_eq!(compute(&|product| product.run()), portable);
    #[cfg(target_arch = "x86_64")]
    if let Some(lanes) = x86::Avx2::detect() {
        assert_eq!(compute(&|product| lanes.run(product)), portable);
    }
}

#[test]
fn every_remainder_of_rows_and_outputs_is_computed() {
    let mut noise = Noise::default();
    for rows in 1..=17 {
        for (inputs, outputs) in [(2, 1), (6, 31), (64, 32), (50, 70)] {
            check(&noise.take(rows * inputs), &noise.take(outputs * inputs), &noise.take(outputs));
        }
    }
}

#[test]
fn the_largest_sums_do_not_overflow() {
    for inputs in [512, 514, 1536, 8192] {
        check(&vec![1.0; inputs], &[vec![1.0; inputs], vec![-1.0; inputs]].concat(), &[0.0, 0.0]);
    }
}

#[test]
fn zeros_give_the_bias() {
    check(&[0.0; 4], &[0.0; 4], &[0.5]);
}
