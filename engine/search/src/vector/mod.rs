//! Hashed keyword embeddings: a text's stems and their runs of letters, hashed with a sign into one small vector.
//!
//! Invariant: a document's vector depends on its text alone. What the collection knows about a word weighs the query.

mod graph;
mod kernel;

use xxhash_rust::xxh64::xxh64;

pub use graph::{Graph, VectorSearch};
pub(crate) use kernel::Kernel;

pub(crate) const DIMENSIONS: usize = 512;
/// The length of a vector once it is rounded. Few components are over half of that, and those are clipped.
const LENGTH: f32 = 254.0;
/// A stem takes this many places besides those of its letters, so that no one collision can pass for a match.
const PLACES_OF_A_STEM: u64 = 6;
const GRAM_LENGTHS: [usize; 2] = [3, 4];

/// Components are `i8`, kept as the bytes that they are on disk.
pub(crate) type Vector = [u8; DIMENSIONS];

pub(crate) fn cosine(dot_product: i32) -> f32 {
    dot_product as f32 / (LENGTH * LENGTH)
}

/// A vector of unit length, from any embedder, in the form that a [`Graph`] takes.
pub fn quantize(unit: &[f32]) -> Vec<u8> {
    unit.iter().map(|component| round(component * LENGTH)).collect()
}

fn round(component: f32) -> u8 {
    ((component + 0.5f32.copysign(component)) as i8).max(-127) as u8
}

/// The places that one stem adds to, counting those that it subtracts from as a second run of dimensions.
#[derive(Default)]
pub(crate) struct Features(Box<[u16]>);

impl Features {
    pub fn of(stem: &str) -> Self {
        let padded = [b"<", stem.as_bytes(), b">"].concat();
        // Numbers that share digits have nothing in common.
        let has_grams = stem.bytes().all(|b| b.is_ascii_lowercase());
        let lengths: &[usize] = if has_grams { &GRAM_LENGTHS[..] } else { &[] };
        let grams = lengths.iter().flat_map(|&length| padded.windows(length));
        let hashes = (1..=PLACES_OF_A_STEM).map(|seed| xxh64(&padded, seed)).chain(grams.map(|gram| xxh64(gram, 0)));
        Self(hashes.map(|hash| (hash % (2 * DIMENSIONS as u64)) as u16).collect())
    }
}

pub(crate) struct Sum([f32; 2 * DIMENSIONS]);

impl Sum {
    pub fn new() -> Self {
        Self([0.0; 2 * DIMENSIONS])
    }

    pub fn add(&mut self, features: &Features, weight: f32) {
        let share = weight / libm::sqrtf(features.0.len() as f32);
        for &place in &features.0 {
            self.0[usize::from(place) % (2 * DIMENSIONS)] += share;
        }
    }

    pub fn finish(self) -> Vector {
        let sums: [f32; DIMENSIONS] = std::array::from_fn(|at| self.0[at] - self.0[DIMENSIONS + at]);
        let scale = LENGTH / libm::sqrtf(sums.iter().map(|sum| sum * sum).sum()).max(f32::EPSILON);
        sums.map(|sum| round(sum * scale))
    }
}
