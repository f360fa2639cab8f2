//! The embedding model that recall by meaning uses: a prepared file on this machine, or an endpoint.
//!
//! Invariant: a search never fails because of the model. It goes on with keywords, and the fault is noted for `doctor`.

mod card;
mod hub;
mod local;
mod remote;

use anyhow::{Error, Result, ensure};
use sayonce_memory::record::id::Id;
use sayonce_memory::store::similarity::Embedder;
use sayonce_search::{Calibration, Purpose};
use sayonce_text::redact;

pub use self::card::{Card, Choice, NONE, Prefixes, discard_unused};
use super::config::{Config, keys};
use crate::system::endpoint::{Endpoint, Patience};
use crate::system::faults;
use crate::system::home::Home;
use crate::system::reporter::Reporter;

/// A prompt's cost grows with its tokens, and its start says what it is about.
const PROMPT_TOKENS: u32 = 64;
/// Far more than any local model reads, and few enough to screen in no time.
const MAX_TEXT_BYTES: usize = 8 * 1024;
/// How long a command or a tool waits for an endpoint before it goes on with keywords.
pub const QUERY_WAIT_MS: u32 = 10_000;

pub struct Model {
    home: Home,
    pub choice: Choice,
    pub card: Card,
    pub endpoint: Option<Endpoint>,
    hook_wait_ms: u32,
}

impl Model {
    /// The model that the settings name, if any. It reads one small file.
    pub fn load(home: &Home, config: &Config) -> Result<Option<Self>> {
        let Some(choice) = Choice::of(config) else { return Ok(None) };
        let card = Card::read(home, &choice)?;
        let key_variable = config.text(&keys::MODEL_KEY);
        let hook_wait_ms = config.number(&keys::MODEL_WAIT) as u32;
        Ok(Some(Self { hook_wait_ms, ..Self::new(home, choice, card, &key_variable) }))
    }

    fn new(home: &Home, choice: Choice, card: Card, key_variable: &str) -> Self {
        let endpoint = choice.url.as_ref().map(|url| Endpoint::new(home.host.clone(), url, key_variable));
        Self { home: home.clone(), choice, card, endpoint, hook_wait_ms: 0 }
    }

    /// Downloads and prepares what `choice` needs, measures the model, and keeps its card.
    pub fn install(home: &Home, choice: Choice, key_variable: &str, reporter: &dyn Reporter) -> Result<Self> {
        let (identity, prefixes) = match &choice.url {
            Some(url) => (format!("{url} {}", choice.name), Prefixes::by_name(&choice.name)),
            None => local::prepare(home, &choice, reporter)?,
        };
        let mut model = Self::new(home, choice, Card::unmeasured(prefixes), key_variable);
        let probes = model.embed(&Calibration::PROBES, &model.card.prefixes.memory, u32::MAX, Patience::BATCH)?;
        model.card.measure(&identity, &probes);
        model.card.write(home, &model.choice)?;
        Ok(model)
    }

    fn embed(&self, texts: &[&str], prefix: &str, max_tokens: u32, patience: Patience) -> Result<Vec<Vec<f32>>> {
        let prefixed = |text: &&str| format!("{prefix}{}", &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]);
        let texts: Vec<String> = texts.iter().map(prefixed).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let vectors = match &self.endpoint {
            Some(endpoint) => remote::embed(endpoint, &self.choice.name, &texts, patience)?,
            None => (self.home.host.embed(&self.choice.prepared_path(&self.home), &texts, max_tokens))
                .map_err(Error::msg)?,
        };
        let expected = self.card.dimensions.unwrap_or(vectors.first().map_or(0, Vec::len));
        ensure!(
            vectors.iter().all(|vector| vector.len() == expected),
            "the model's vectors no longer have {expected} dimensions; run `{}` again",
            self.choice.command()
        );
        Ok(vectors)
    }

    pub fn embed_memories(&self, texts: &[&str], patience: Patience) -> Result<Vec<Vec<f32>>> {
        self.embed(texts, &self.card.prefixes.memory, u32::MAX, patience)
    }

    pub fn note(&self, error: &Error) {
        faults::note(&self.home, "model", &format!("the model failed, so recall uses keywords: {error:#}"));
    }
}

impl Embedder for Model {
    fn id(&self) -> &Id {
        &self.card.id
    }

    fn calibration(&self) -> Calibration {
        Calibration { unrelated: self.card.unrelated, multilingual: self.card.multilingual }
    }

    fn embed_query(&self, text: &str, purpose: Purpose) -> Option<Vec<f32>> {
        let (max_tokens, wait_ms) = match purpose {
            Purpose::Inject => (PROMPT_TOKENS, self.hook_wait_ms),
            _ => (u32::MAX, QUERY_WAIT_MS),
        };
        // Memories were screened when they were written. A query is screened whole, since a cut could hide a secret.
        let text = if self.endpoint.is_some() { redact::screen(text) } else { text.into() };
        if text.trim().is_empty() || self.endpoint.is_some() && wait_ms == 0 {
            return None;
        }
        let vectors = self.embed(&[&text], &self.card.prefixes.query, max_tokens, Patience::once(wait_ms));
        vectors.inspect_err(|error| self.note(error)).ok()?.pop()
    }
}
