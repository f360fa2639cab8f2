//! The dot product of two vectors, in the widest instructions that the processor has.
//!
//! Invariant: sums are exact for any bytes, so every kernel gives the same number.

/// Vectors are `i8`, kept as the bytes that they are on disk. Their length is a multiple of 16.
type Dot = fn(&[u8], &[u8]) -> i32;

#[derive(Clone, Copy)]
pub(crate) struct Kernel(Dot);

impl Kernel {
    pub fn best() -> Self {
        Self(simd::detect().unwrap_or(scalar))
    }

    #[inline]
    pub fn dot(self, a: &[u8], b: &[u8]) -> i32 {
        self.0(a, b)
    }
}

fn scalar(a: &[u8], b: &[u8]) -> i32 {
    a.iter().zip(b).map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed())).sum()
}

/// Sixteen components of each vector at a time.
#[allow(dead_code, reason = "a target without SIMD has no use for it")]
fn blocks<'a>(a: &'a [u8], b: &'a [u8]) -> impl Iterator<Item = (&'a [u8; 16], &'a [u8; 16])> {
    a.as_chunks().0.iter().zip(b.as_chunks().0)
}

#[cfg(target_arch = "x86_64")]
mod simd {
    use std::arch::x86_64::*;

    use super::{Dot, blocks};

    pub fn detect() -> Option<Dot> {
        // SAFETY: the closure is handed out only if the processor has AVX2.
        is_x86_feature_detected!("avx2").then_some(|a, b| unsafe { avx2(a, b) })
    }

    #[target_feature(enable = "avx2")]
    fn avx2(a: &[u8], b: &[u8]) -> i32 {
        // SAFETY: a block holds the 16 bytes that are read.
        let widen = |block: &[u8; 16]| _mm256_cvtepi8_epi16(unsafe { _mm_loadu_si128(block.as_ptr().cast()) });
        let mut sums = _mm256_setzero_si256();
        for (a, b) in blocks(a, b) {
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(widen(a), widen(b)));
        }
        let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
        let two = _mm_hadd_epi32(four, four);
        _mm_cvtsi128_si32(_mm_hadd_epi32(two, two))
    }
}

#[cfg(target_arch = "aarch64")]
mod simd {
    use std::arch::aarch64::*;

    use super::{Dot, blocks};

    pub fn detect() -> Option<Dot> {
        // SAFETY: the closure is handed out only if the processor has NEON.
        std::arch::is_aarch64_feature_detected!("neon").then_some(|a, b| unsafe { neon(a, b) })
    }

    #[target_feature(enable = "neon")]
    fn neon(a: &[u8], b: &[u8]) -> i32 {
        // SAFETY: a block holds the 16 bytes that are read.
        let load = |block: &[u8; 16]| unsafe { vld1q_s8(block.as_ptr().cast()) };
        let mut sums = vdupq_n_s32(0);
        for (a, b) in blocks(a, b) {
            let a = load(a);
            let b = load(b);
            sums = vpadalq_s16(sums, vmull_s8(vget_low_s8(a), vget_low_s8(b)));
            sums = vpadalq_s16(sums, vmull_high_s8(a, b));
        }
        vaddvq_s32(sums)
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd {
    use std::arch::wasm32::*;

    use super::{Dot, blocks};

    pub fn detect() -> Option<Dot> {
        Some(simd128)
    }

    fn simd128(a: &[u8], b: &[u8]) -> i32 {
        // SAFETY: a block holds the 16 bytes that are read.
        let load = |block: &[u8; 16]| unsafe { v128_load(block.as_ptr().cast()) };
        let mut sums = i32x4_splat(0);
        for (a, b) in blocks(a, b) {
            let a = load(a);
            let b = load(b);
            sums = i32x4_add(sums, i32x4_dot_i16x8(i16x8_extend_low_i8x16(a), i16x8_extend_low_i8x16(b)));
            sums = i32x4_add(sums, i32x4_dot_i16x8(i16x8_extend_high_i8x16(a), i16x8_extend_high_i8x16(b)));
        }
        let low = i32x4_extract_lane::<0>(sums) + i32x4_extract_lane::<1>(sums);
        low + i32x4_extract_lane::<2>(sums) + i32x4_extract_lane::<3>(sums)
    }
}

#[cfg(not(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
mod simd {
    use super::Dot;

    pub fn detect() -> Option<Dot> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_kernel_agrees_with_the_scalar_one() {
        let mut dice = fastrand::Rng::with_seed(1);
        let random = (0..40).map(|_| std::array::from_fn(|_| dice.u8(..)));
        let vectors: Vec<[u8; 384]> = random.chain([0, 127, 128, 129].map(|extreme| [extreme; _])).collect();
        for (a, b) in vectors.iter().flat_map(|a| vectors.iter().map(move |b| (a, b))) {
            assert_eq!(Kernel::best().dot(a, b), scalar(a, b), "{a:?} with {b:?}");
        }
    }
}
