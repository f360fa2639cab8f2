//! Embeddings from an OpenAI-compatible endpoint.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;

use crate::system::endpoint::{Endpoint, Patience, Refusal};

/// OpenAI takes 2,048 texts and 300,000 tokens in a request, and 8,192 tokens in a text. Local servers take less.
const BATCH: usize = 32;
const TEXT_BYTES: usize = 2000;
/// A text that is refused as too long is halved, down to this.
const MIN_TEXT_BYTES: usize = 200;
const MAX_DIMENSIONS: usize = 8192;

#[derive(Deserialize)]
struct Reply {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

/// One vector of unit length for each text.
pub fn embed(endpoint: &Endpoint, model: &str, texts: &[&str], patience: Patience) -> Result<Vec<Vec<f32>>> {
    let texts: Vec<_> = texts.iter().map(|text| start_of(text, TEXT_BYTES)).collect();
    let batches = texts.chunks(BATCH).map(|batch| embed_batch(endpoint, model, batch, patience));
    Ok(batches.collect::<Result<Vec<_>>>()?.concat())
}

fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

fn embed_batch(endpoint: &Endpoint, model: &str, texts: &[&str], patience: Patience) -> Result<Vec<Vec<f32>>> {
    let body = json!({ "model": model, "input": texts, "encoding_format": "float" });
    let again = |texts: &[&str]| embed_batch(endpoint, model, texts, patience);
    let reply = match endpoint.post("/embeddings", &body, patience) {
        Ok(reply) => reply,
        Err(error) if patience.retries > 0 && error.downcast_ref().is_some_and(|it: &Refusal| it.is_too_long) => {
            return match texts {
                [text] if text.len() > MIN_TEXT_BYTES => again(&[start_of(text, text.len() / 2)]),
                [_] => Err(error),
                _ => Ok([again(&texts[..texts.len() / 2])?, again(&texts[texts.len() / 2..])?].concat()),
            };
        }
        Err(error) => return Err(error),
    };
    let mut items = serde_json::from_value(reply).map(|reply: Reply| reply.data).unwrap_or_default();
    items.sort_by_key(|item| item.index);
    let vectors: Option<Vec<_>> = items.into_iter().map(|item| of_unit_length(item.embedding)).collect();
    vectors.filter(|vectors| vectors.len() == texts.len()).with_context(|| {
        format!("the endpoint did not answer with a vector for each text; check that {model} is an embedding model")
    })
}

fn of_unit_length(vector: Vec<f32>) -> Option<Vec<f32>> {
    let length = vector.iter().map(|it| it * it).sum::<f32>().sqrt();
    (length.is_normal() && vector.len() <= MAX_DIMENSIONS).then(|| vector.iter().map(|it| it / length).collect())
}
