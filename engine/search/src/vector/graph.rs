//! An HNSW graph over the vectors of one segment, for approximate search in a process that lives long enough to load it.
//!
//! Invariant: a graph only proposes documents. Their cosines are exact, and the same as a flat scan gives.

use instant_distance::{Builder, HnswMap, Search};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use super::{Kernel, cosine};
use crate::Damage;

/// Seeds the checksum. Raise it when the layout changes, as with a new version of `instant-distance`.
const VERSION: u64 = 1;
/// How many documents a search keeps in view, and so how many it proposes.
const BREADTH: usize = 200;
const BREADTH_WHEN_BUILDING: usize = 100;
/// The size of segment from which a graph clearly beats a scan; docs/benchmarks.md has the figures.
const FASTER_FROM: u32 = 50_000;
const MAX_DECODED_BYTES: usize = i32::MAX as usize;
const CODING: bincode::config::Configuration<
    bincode::config::LittleEndian,
    bincode::config::Fixint,
    bincode::config::Limit<MAX_DECODED_BYTES>,
> = bincode::config::standard().with_fixed_int_encoding().with_limit();

/// Whether vectors are scanned or searched through a graph, where there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VectorSearch {
    /// Through a graph in segments so large that it is faster.
    #[default]
    Auto,
    Flat,
    /// Through a graph, unless that would visit the whole segment anyway.
    Hnsw,
}

impl VectorSearch {
    pub fn uses_graph(self, documents: u32) -> bool {
        match self {
            Self::Auto => documents >= FASTER_FROM,
            Self::Flat => false,
            Self::Hnsw => documents as usize > BREADTH,
        }
    }
}

/// Components in blocks of 16, which decode many times faster than single bytes.
#[derive(Clone, Serialize, Deserialize)]
struct Point(Box<[u128]>);

impl Point {
    fn new(vector: &[u8]) -> Self {
        let block = |bytes: &[u8]| u128::from_le_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
        Self(vector.chunks(16).map(block).collect())
    }
}

impl instant_distance::Point for Point {
    fn distance(&self, other: &Self) -> f32 {
        -cosine(Kernel::best().dot(bytemuck::cast_slice(&self.0), bytemuck::cast_slice(&other.0)))
    }
}

pub struct Graph(HnswMap<Point, u32>);

impl Graph {
    /// The bytes of a graph over documents and their [`quantize`](super::quantize)d vectors.
    pub fn build<'a>(vectors: impl Iterator<Item = (u32, &'a [u8])>) -> Vec<u8> {
        let (docs, points) = vectors.map(|(doc, vector)| (doc, Point::new(vector))).unzip();
        let builder = Builder::default().seed(VERSION).ef_search(BREADTH).ef_construction(BREADTH_WHEN_BUILDING);
        // The neighbour heuristic takes several times as long to build, and these graphs find enough without it.
        let graph: HnswMap<Point, u32> = builder.select_heuristic(None).build(points, docs);
        let mut bytes = bincode::serde::encode_to_vec(&graph, CODING).unwrap_or_default();
        bytes.extend(xxh64(&bytes, VERSION).to_le_bytes());
        bytes
    }

    pub fn open(bytes: &[u8]) -> Result<Self, Damage> {
        let content = match bytes.split_last_chunk() {
            Some((content, sum)) if xxh64(content, VERSION).to_le_bytes() == *sum => content,
            _ => return Err(Damage("a graph's checksum does not match")),
        };
        let decoded = bincode::serde::decode_from_slice(content, CODING);
        decoded.map(|(graph, _)| Self(graph)).map_err(|_| Damage("a graph cannot be decoded"))
    }

    /// The documents that are probably the closest, with their cosines, closest first.
    pub fn nearest(&self, query: &[u8]) -> Vec<(u32, f32)> {
        let mut search = Search::default();
        self.0.search(&Point::new(query), &mut search).map(|item| (*item.value, -item.distance)).collect()
    }
}

/// `instant-distance` draws a default seed before it is given ours, and plain wasm has nothing to draw it from.
#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
mod unused_seed {
    fn zeros(bytes: &mut [u8]) -> Result<(), getrandom::Error> {
        bytes.fill(0);
        Ok(())
    }

    getrandom::register_custom_getrandom!(zeros);
}
