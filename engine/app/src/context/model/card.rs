//! Which model the settings name, and what `model use` found out about it. Both are kept under `models/`.

use anyhow::{Context, Result};
use sayonce_memory::record::id::Id;
use sayonce_search::Calibration;
use serde::{Deserialize, Serialize};

use crate::context::config::{Config, keys};
use crate::system::home::Home;
use crate::system::host::Durability;
use crate::system::json;

pub const NONE: &str = "none";
const FOLDER: &str = "models";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choice {
    /// A short name, a Hugging Face name or an absolute folder; with `url`, the endpoint's name for the model.
    pub name: String,
    pub url: Option<String>,
}

impl Choice {
    pub fn of(config: &Config) -> Option<Self> {
        let name = config.text(&keys::MODEL);
        let url = config.text(&keys::MODEL_URL);
        let is_off = name.is_empty() || name.eq_ignore_ascii_case(NONE);
        if is_off {
            return None;
        }
        let url = if url.is_empty() { None } else { Some(url) };
        Some(Self { name, url })
    }

    fn stem(&self) -> Id {
        Id::derived(&[&self.name, self.url.as_deref().unwrap_or_default()])
    }

    pub fn prepared_path(&self, home: &Home) -> String {
        home.file(&format!("{FOLDER}/{}.model", self.stem()))
    }

    fn card_path(&self, home: &Home) -> String {
        home.file(&format!("{FOLDER}/{}.json", self.stem()))
    }

    /// What sets this model up.
    pub fn command(&self) -> String {
        let words = [self.name.as_str()].into_iter().chain(self.url.iter().flat_map(|url| ["--url", url]));
        format!("sayonce model use {}", shlex::try_join(words).unwrap_or_default())
    }
}

/// What some models were trained to read before each text.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Prefixes {
    pub query: String,
    pub memory: String,
}

/// Families whose files do not state their prefixes: a word of the name, and what goes before a query and a memory.
const FAMILIES: &[(&str, &str, &str)] =
    &[("e5", "query: ", "passage: "), ("nomic", "search_query: ", "search_document: ")];

impl Prefixes {
    pub fn by_name(name: &str) -> Self {
        let has = |word: &str| {
            crate::system::paths::name(name).split(['-', '_', ':', '.']).any(|part| part.eq_ignore_ascii_case(word))
        };
        let family = FAMILIES.iter().find(|(word, ..)| has(word));
        family.map(|&(_, query, memory)| Self { query: query.into(), memory: memory.into() }).unwrap_or_default()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Card {
    /// What its vectors are filed under.
    pub id: Id,
    /// `None` until it is measured.
    pub dimensions: Option<usize>,
    pub unrelated: f32,
    pub multilingual: bool,
    pub prefixes: Prefixes,
}

impl Card {
    pub fn unmeasured(prefixes: Prefixes) -> Self {
        Self { id: Id::derived(&[]), dimensions: None, unrelated: 0.0, multilingual: false, prefixes }
    }

    /// `probes` are the model's vectors of [`Calibration::PROBES`].
    pub fn measure(&mut self, identity: &str, probes: &[Vec<f32>]) {
        Calibration { unrelated: self.unrelated, multilingual: self.multilingual } = Calibration::of(probes);
        self.dimensions = probes.first().map(Vec::len);
        self.id = Id::derived(&[identity, &self.prefixes.memory, &self.dimensions.unwrap_or_default().to_string()]);
    }

    pub fn read(home: &Home, choice: &Choice) -> Result<Self> {
        let card = home.host.read(&choice.card_path(home)).ok().and_then(|it| serde_json::from_slice(&it).ok());
        card.with_context(|| format!("the model {} is not set up; run `{}`", choice.name, choice.command()))
    }

    pub fn write(&self, home: &Home, choice: &Choice) -> Result<()> {
        Ok(home.host.publish(&choice.card_path(home), json::line(self).as_bytes(), Durability::Durable)?)
    }
}

/// Removes the prepared files and the vectors of models that no setting names any more.
pub fn discard_unused(home: &Home) -> Result<()> {
    // A key that no project has gives the settings that hold without overrides.
    let projects = home.project_keys()?.into_iter().chain([Id::derived(&[])]);
    let configs: Vec<_> = projects.map(|key| Config::load(home, &key)).collect();
    if configs.iter().any(|config| config.fault.is_some()) {
        return Ok(());
    }
    let choices: Vec<_> = configs.iter().filter_map(Choice::of).collect();
    for entry in home.host.list(&home.file(FOLDER))? {
        if !choices.iter().any(|choice| entry.name.starts_with(choice.stem().as_str())) {
            home.host.remove(&home.file(&format!("{FOLDER}/{}", entry.name)))?;
        }
    }
    let models: Vec<_> = choices.iter().flat_map(|choice| Card::read(home, choice)).map(|card| card.id).collect();
    home.shelves()?.iter().chain(&home.history_shelves()?).try_for_each(|shelf| Ok(shelf.keep_vectors_of(&models)?))
}
