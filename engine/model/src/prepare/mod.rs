//! Converts a model as Hugging Face publishes it into a prepared file.
//!
//! Invariant: the same files give the same bytes on every platform, and whatever would make the vectors differ from
//! the reference's is refused here. Weights are read a piece at a time, so memory holds little but the result.

mod config;
mod tensors;
mod tokenizer;

use serde::de::DeserializeOwned;

use crate::blocks::BlockWriter;
use crate::encoder::{EncoderLayout, embeddings, linear, norm};
use crate::error::{ModelError, Result};
use crate::manifest::Manifest;
use crate::shape::Shape;
use crate::source::Source;
use config::Config;
use tensors::Tensors;

/// Rows of the token embedding table that are converted at a time.
const ROWS_PER_READ: usize = 1024;

/// The files of a sentence-transformers model. A plain BERT model lacks the optional ones.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    /// `config.json`.
    pub config: &'a [u8],
    /// `tokenizer.json`.
    pub tokenizer: &'a [u8],
    /// `1_Pooling/config.json`. Without it, pooling takes the mean.
    pub pooling: Option<&'a [u8]>,
    /// `sentence_bert_config.json`. Without it, a text may use every position that the model has.
    pub sentence_config: Option<&'a [u8]>,
    /// `modules.json`. It shows whether the model has further steps after pooling, which are refused.
    pub modules: Option<&'a [u8]>,
    /// `model.safetensors`.
    pub weights: &'a dyn Source,
}

/// The bytes of the file that [`Model::open`](crate::Model::open) reads: about a quarter the size of the weights.
pub fn prepare(files: &Files) -> std::result::Result<Vec<u8>, ModelError> {
    let Config { shape, pooling, lowercase_first } = Config::parse(files)?;
    let tensors = Tensors::open(files.weights)?;
    // A damaged config must not reserve more than the weights could fill.
    let capacity = size_bound(&shape, files).min(files.weights.len()).min(1 << 30);
    let mut writer = BlockWriter::with_capacity(capacity as usize);
    let tokenizer = tokenizer::write(&mut writer, files.tokenizer, shape.vocabulary, lowercase_first)?;
    let encoder = write_encoder(&mut writer, &tensors, &shape)?;
    let manifest = Manifest { digest: writer.digest(), shape, pooling, tokenizer, encoder };
    Ok(writer.finish(&manifest.encode()))
}

/// A little over the size of the result. Growing by doubling would need three times its memory, which wasm never
/// gives back.
fn size_bound(shape: &Shape, files: &Files) -> u64 {
    let tokens = shape.vocabulary as u64 * embeddings::token_block_bytes(shape.hidden);
    let positions = (shape.max_tokens * shape.hidden * size_of::<f32>()) as u64;
    let layers = shape.layers as u64 * (shape.hidden * (4 * shape.hidden + 2 * shape.intermediate)) as u64;
    tokens + (positions + layers) * 9 / 8 + 2 * files.tokenizer.len() as u64
}

fn write_encoder(writer: &mut BlockWriter, tensors: &Tensors, shape: &Shape) -> Result<EncoderLayout> {
    let Shape { hidden, intermediate, .. } = *shape;

    let tokens = writer.offset();
    for first in (0..shape.vocabulary).step_by(ROWS_PER_READ) {
        let rows = first..shape.vocabulary.min(first + ROWS_PER_READ);
        for row in tensors.rows("embeddings.word_embeddings.weight", rows, hidden)?.chunks_exact(hidden) {
            embeddings::write_token(writer, row);
        }
    }

    let positions = writer.offset();
    let segment = tensors.rows("embeddings.token_type_embeddings.weight", 0..1, hidden)?;
    let table = tensors.rows("embeddings.position_embeddings.weight", 0..shape.max_tokens, hidden)?;
    for row in table.chunks_exact(hidden) {
        embeddings::write_position(writer, row, &segment);
    }

    let layers = writer.offset();
    write_norm(writer, tensors, "embeddings", hidden)?;
    for layer in 0..shape.layers {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        let projections = ["attention.self.query", "attention.self.key", "attention.self.value"].map(name);
        write_linear(writer, tensors, &projections, [hidden, hidden])?;
        write_linear(writer, tensors, &[name("attention.output.dense")], [hidden, hidden])?;
        write_norm(writer, tensors, &name("attention.output"), hidden)?;
        write_linear(writer, tensors, &[name("intermediate.dense")], [intermediate, hidden])?;
        write_linear(writer, tensors, &[name("output.dense")], [hidden, intermediate])?;
        write_norm(writer, tensors, &name("output"), hidden)?;
    }
    Ok(EncoderLayout { tokens, positions, layers })
}

/// Writes dense layers that share an input as one, with their outputs side by side.
fn write_linear(writer: &mut BlockWriter, tensors: &Tensors, names: &[String], shape: [usize; 2]) -> Result<()> {
    let mut weights = Vec::new();
    let mut bias = Vec::new();
    for name in names {
        weights.extend(tensors.whole(&format!("{name}.weight"), &shape)?);
        bias.extend(tensors.whole(&format!("{name}.bias"), &shape[..1])?);
    }
    linear::write(writer, &weights, &bias);
    Ok(())
}

fn write_norm(writer: &mut BlockWriter, tensors: &Tensors, owner: &str, hidden: usize) -> Result<()> {
    let gain = tensors.whole(&format!("{owner}.LayerNorm.weight"), &[hidden])?;
    let bias = tensors.whole(&format!("{owner}.LayerNorm.bias"), &[hidden])?;
    norm::write(writer, &gain, &bias);
    Ok(())
}

/// A file that was edited by hand may have gained a byte order mark, or have become UTF-16.
fn parse_json<T: DeserializeOwned>(file: &'static str, bytes: &[u8]) -> Result<T> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(ModelError::invalid(file, format!("it is not {} text; save it as UTF-8", encoding.name())));
    }
    if text.contains('\0') {
        return Err(ModelError::invalid(file, "it seems to be UTF-16 without a byte order mark; save it as UTF-8"));
    }
    serde_json::from_str(&text).map_err(|error| ModelError::invalid(file, error))
}
