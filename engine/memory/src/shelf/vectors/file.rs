//! An immutable file of vectors, named `MODEL.RANDOM.v1.vec`.
//!
//! It holds the number of vectors and of dimensions (`u32`), a label for each vector (`u64`) and a checksum; then the
//! vectors in blocks, each with a checksum. A vector is a scale (`f32`) and a signed byte for each dimension.

use xxhash_rust::xxh64::xxh64;

use super::Label;
use crate::record::error::{Error, Result, StorageError};
use crate::record::id::Id;
use crate::storage::log::ATTEMPTS;
use crate::storage::{Durability, File, Storage};

const EXTENSION: &str = ".vec";
const SUFFIX: &str = ".v1.vec";
const COUNTS: usize = 8;
const CHECKSUM: usize = 8;
const SCALE: usize = 4;
/// So many vectors are read at a time, which keeps them in cache from the read to their use.
const BLOCK: usize = 128;

pub struct VectorFile {
    pub path: String,
    pub model: Id,
    pub labels: Vec<Label>,
    dimensions: usize,
    file: Box<dyn File>,
}

/// A vector as it is stored.
pub fn round(vector: &[f32]) -> Vec<u8> {
    let scale = vector.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs())) / 127.0;
    let levels = vector.iter().map(|it| (it / scale + 0.5f32.copysign(*it)) as i8 as u8);
    scale.to_le_bytes().into_iter().chain(levels).collect()
}

/// A query, made ready to be compared with stored vectors.
pub struct Probe {
    scale: f32,
    levels: Vec<i16>,
}

impl Probe {
    /// For a vector of unit length the sums stay far inside an `i32`, at any number of dimensions that models have.
    pub fn new(query: &[f32]) -> Self {
        const LEVELS: f32 = 16384.0;
        Self { scale: 1.0 / LEVELS, levels: query.iter().map(|it| (it * LEVELS) as i16).collect() }
    }

    /// `None` if the dimensions differ.
    pub fn cosine(&self, stored: &[u8]) -> Option<f32> {
        let (scale, levels) = stored.split_first_chunk().filter(|(_, levels)| levels.len() == self.levels.len())?;
        let products = levels.iter().zip(&self.levels).map(|(&a, &b)| i32::from(a.cast_signed()) * i32::from(b));
        Some(products.fold(0, i32::wrapping_add) as f32 * self.scale * f32::from_le_bytes(*scale))
    }
}

fn checked(bytes: &[u8], offset: u64) -> Option<&[u8]> {
    let (content, sum) = bytes.split_last_chunk()?;
    (xxh64(content, offset).to_le_bytes() == *sum).then_some(content)
}

/// The offset seeds the checksum, so a block in the wrong place is damage too.
fn seal(bytes: &mut Vec<u8>, start: usize) {
    let sum = xxh64(&bytes[start..], start as u64);
    bytes.extend(sum.to_le_bytes());
}

impl VectorFile {
    /// `vectors` come from [`round`], and are all of one length.
    pub fn publish(storage: &dyn Storage, folder: &str, model: &Id, vectors: &[(Label, Vec<u8>)]) -> Result<()> {
        let Some((_, first)) = vectors.first() else { return Ok(()) };
        if vectors.iter().any(|(_, vector)| vector.len() != first.len()) {
            return Err(Error::Invalid("the model's vectors differ in length; choose another model".into()));
        }
        let mut bytes: Vec<u8> =
            [vectors.len(), first.len() - SCALE].into_iter().flat_map(|count| (count as u32).to_le_bytes()).collect();
        bytes.extend(vectors.iter().flat_map(|(label, _)| label.0.to_le_bytes()));
        seal(&mut bytes, 0);
        for block in vectors.chunks(BLOCK) {
            let start = bytes.len();
            block.iter().for_each(|(_, vector)| bytes.extend(vector));
            seal(&mut bytes, start);
        }
        let path = format!("{folder}/{model}.{}{SUFFIX}", Id::random(storage));
        Ok(storage.publish(&path, &bytes, Durability::Disposable)?)
    }

    /// Damaged files are removed. So are those of another format when every model is asked for: they cannot be purged.
    pub fn all_in(storage: &dyn Storage, folder: &str, model: Option<&Id>) -> Result<Vec<Self>> {
        let is_wanted = |name: &str| match model {
            Some(model) => name.starts_with(model.as_str()) && name.ends_with(SUFFIX),
            None => name.ends_with(EXTENSION),
        };
        'attempt: for _ in 0..ATTEMPTS {
            let mut files = Vec::new();
            for entry in storage.list(folder)?.iter().filter(|entry| is_wanted(&entry.name)) {
                let path = format!("{folder}/{}", entry.name);
                let file = match storage.open(&path) {
                    Err(StorageError::NotFound(_)) => continue 'attempt,
                    other => other?,
                };
                match Self::read(&path, &entry.name, file) {
                    Some(file) => files.push(file),
                    None => storage.remove(&path)?,
                }
            }
            return Ok(files);
        }
        Err(Error::Busy)
    }

    fn read(path: &str, name: &str, file: Box<dyn File>) -> Option<Self> {
        let model = name.strip_suffix(SUFFIX)?.split('.').next()?.parse().ok()?;
        let counts = file.read(0, COUNTS).ok()?;
        let [count, dimensions] = [0, 1].map(|at| u64::from(u32::from_le_bytes(counts.as_chunks().0[at])));
        let head = (COUNTS + CHECKSUM) as u64 + 8 * count;
        let blocks = count.checked_mul(SCALE as u64 + dimensions)?;
        if blocks.checked_add(head + count.div_ceil(BLOCK as u64) * CHECKSUM as u64)? != file.size() {
            return None;
        }
        let head = file.read(0, head.try_into().ok()?).ok()?;
        let labels = checked(&head, 0)?[COUNTS..].as_chunks().0.iter().map(|it| Label(u64::from_le_bytes(*it)));
        Some(Self { path: path.to_owned(), model, labels: labels.collect(), dimensions: dimensions as usize, file })
    }

    /// Visits each vector as it is stored. `None` if it meets damage, which is never visited.
    pub fn for_each(&self, mut visit: impl FnMut(Label, &[u8])) -> Option<()> {
        let width = SCALE + self.dimensions;
        let mut offset = (COUNTS + 8 * self.labels.len() + CHECKSUM) as u64;
        for labels in self.labels.chunks(BLOCK) {
            let bytes = self.file.read(offset, labels.len() * width + CHECKSUM).ok()?;
            let vectors = checked(&bytes, offset)?.chunks_exact(width);
            labels.iter().zip(vectors).for_each(|(label, vector)| visit(*label, vector));
            offset += bytes.len() as u64;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_the_cosine() {
        let mut dice = fastrand::Rng::with_seed(1);
        for dimensions in [3, 384, 8192] {
            let [a, b] = [(); 2].map(|()| {
                let vector: Vec<f32> = (0..dimensions).map(|_| dice.f32() - 0.3).collect();
                let length = vector.iter().map(|it| it * it).sum::<f32>().sqrt();
                vector.iter().map(|it| it / length).collect::<Vec<_>>()
            });
            let exact: f32 = a.iter().zip(&b).map(|(a, b)| a * b).sum();
            assert!((Probe::new(&a).cosine(&round(&b)).unwrap() - exact).abs() < 0.005);
        }
    }
}
