//! Reads a model's configuration files, and refuses every setting that the encoder does not implement.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Files, parse_json};
use crate::error::{ModelError, Result};
use crate::shape::{Pooling, Shape};

const CONFIG: &str = "config.json";

pub struct Config {
    pub shape: Shape,
    pub pooling: Pooling,
    pub lowercase_first: bool,
}

/// Read before the sizes, which other architectures name differently.
#[derive(Deserialize)]
struct Architecture {
    model_type: Option<String>,
    architectures: Option<Vec<String>>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
    is_decoder: Option<bool>,
}

#[derive(Deserialize)]
struct Sizes {
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    vocab_size: usize,
    max_position_embeddings: usize,
    layer_norm_eps: Option<f32>,
}

#[derive(Default, Deserialize)]
struct SentenceConfig {
    max_seq_length: Option<usize>,
    do_lower_case: Option<bool>,
}

#[derive(Deserialize)]
struct Module {
    #[serde(rename = "type")]
    class: String,
}

impl Config {
    pub fn parse(files: &Files) -> Result<Self> {
        check_architecture(parse_json(CONFIG, files.config)?)?;
        files.modules.map(check_modules).transpose()?;
        let sizes: Sizes = parse_json(CONFIG, files.config)?;
        let sentence = files.sentence_config.map(|bytes| parse_json("sentence_bert_config.json", bytes));
        let sentence: SentenceConfig = sentence.transpose()?.unwrap_or_default();

        let shape = Shape {
            hidden: sizes.hidden_size,
            intermediate: sizes.intermediate_size,
            heads: sizes.num_attention_heads,
            layers: sizes.num_hidden_layers,
            vocabulary: sizes.vocab_size,
            max_tokens: sizes.max_position_embeddings.min(sentence.max_seq_length.unwrap_or(usize::MAX)),
            norm_epsilon: sizes.layer_norm_eps.unwrap_or(1e-12),
        };
        if !shape.is_runnable() {
            let Shape { hidden, intermediate, heads, layers, vocabulary, max_tokens, .. } = shape;
            return Err(ModelError::unsupported(format!(
                "{layers} layers of widths {hidden} and {intermediate} with {heads} heads, {vocabulary} tokens and \
                 {max_tokens} positions"
            )));
        }
        let pooling = files.pooling.map_or(Ok(Pooling::Mean), parse_pooling)?;
        Ok(Self { shape, pooling, lowercase_first: sentence.do_lower_case.unwrap_or(false) })
    }
}

fn check_architecture(config: Architecture) -> Result<()> {
    let settings = [
        ("architecture", config.model_type, "bert"),
        ("activation", config.hidden_act, "gelu"),
        ("position embedding", config.position_embedding_type, "absolute"),
    ];
    for (setting, value, supported) in settings {
        if let Some(value) = value.filter(|value| value != supported) {
            return Err(ModelError::unsupported(format!("the `{value}` {setting}")));
        }
    }
    if config.is_decoder == Some(true) {
        return Err(ModelError::unsupported("a decoder"));
    }
    // A reranker or a tagger would run, but its states are not trained to be compared.
    match config.architectures.iter().flatten().find(|class| class.ends_with("Classification")) {
        Some(class) => Err(ModelError::unsupported(format!("a classifier (`{class}`) in place of embeddings"))),
        None => Ok(()),
    }
}

fn check_modules(bytes: &[u8]) -> Result<()> {
    for Module { class } in parse_json::<Vec<Module>>("modules.json", bytes)? {
        if !matches!(class.rsplit('.').next(), Some("Transformer" | "Pooling" | "Normalize")) {
            return Err(ModelError::unsupported(format!("a `{class}` step")));
        }
    }
    Ok(())
}

fn parse_pooling(bytes: &[u8]) -> Result<Pooling> {
    let config: BTreeMap<String, Value> = parse_json("1_Pooling/config.json", bytes)?;
    // The mode is given either by name or as one flag for each.
    let flags = config.iter().filter(|(_, on)| **on == true).filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
    let modes: Vec<&str> = match config.get("pooling_mode").and_then(Value::as_str) {
        Some(mode) => vec![mode],
        None => flags.collect(),
    };
    match modes[..] {
        // Dividing by the root of the length changes only the vector's length.
        ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::FirstToken),
        [] => Err(ModelError::invalid("1_Pooling/config.json", "it names no pooling mode")),
        _ => Err(ModelError::unsupported(format!("`{}` pooling", modes.join("` and `")))),
    }
}
