//! Finds a model's files, in a folder or on the hub, and has the host prepare them.

use anyhow::{Context, Error, Result, bail};
use serde_json::Value;

use super::hub::Repository;
use super::{Choice, Prefixes};
use crate::system::home::Home;
use crate::system::host::{Host, ModelFiles};
use crate::system::paths::{is_absolute, join};
use crate::system::reporter::Reporter;
use crate::system::text_file;

const WEIGHTS: &str = "model.safetensors";
const MAX_CONFIG_BYTES: u64 = 1024 * 1024;

/// A model with a short name. It is pinned, so every user gets the weights that were measured.
struct Known {
    name: &'static str,
    repository: &'static str,
    commit: &'static str,
    weights_sha256: &'static str,
}

const KNOWN: &[Known] = &[
    Known {
        name: "minilm",
        repository: "sentence-transformers/all-MiniLM-L6-v2",
        commit: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        weights_sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    Known {
        name: "multilingual",
        repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        commit: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        weights_sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
];

impl Choice {
    /// The local model that the user means by `typed`. A folder that exists goes before a name on the hub.
    pub fn local(host: &dyn Host, typed: &str) -> Result<Self> {
        let folder = host.real_path(&crate::system::home::absolute(host, typed)?);
        let name = match KNOWN.iter().find(|known| known.name.eq_ignore_ascii_case(typed)) {
            Some(known) => known.name.to_owned(),
            None => match folder
                .filter(|folder| !typed.is_empty() && host.metadata(folder).is_some_and(|it| it.is_folder))
            {
                Some(folder) => folder,
                None if Repository::is_name(typed) => typed.to_owned(),
                None => bail!(
                    "{:?} is no model; give minilm, multilingual, none, a Hugging Face name such as \
                     intfloat/e5-small-v2, or a folder that exists. For a model on a server, add --url",
                    sayonce_text::words::shorten(typed, 100)
                ),
            },
        };
        Ok(Self { name, url: None })
    }
}

/// Returns what identifies the prepared model, and its prefixes.
pub fn prepare(home: &Home, choice: &Choice, reporter: &dyn Reporter) -> Result<(String, Prefixes)> {
    let host = &*home.host;
    let name = choice.name.as_str();
    let known = KNOWN.iter().find(|known| known.name == name);
    let repository = match known {
        Some(known) => Some(Repository::at(host, reporter, known.repository, known.commit)?),
        None if is_absolute(name) => None,
        None => Some(Repository::latest(host, reporter, name)?),
    };
    let optional = |file: &str| match &repository {
        Some(repository) if file == WEIGHTS => repository.file(file, known.map(|it| it.weights_sha256)),
        Some(repository) => repository.file(file, None),
        None => Ok(Some(join(name, file)).filter(|path| host.metadata(path).is_some())),
    };
    let required = |file: &str| {
        optional(file)?.with_context(|| {
            format!("{name} has no {file}; choose a BERT sentence-transformer with safetensors weights, such as minilm")
        })
    };
    let read_json =
        |path: &str| serde_json::from_str::<Value>(&text_file::read(host, path, MAX_CONFIG_BYTES).ok()?.0).ok();
    let config = required("config.json")?;
    // Preparing would refuse it too, but only after the download.
    if let Some(kind) = read_json(&config).as_ref().and_then(|it| it["model_type"].as_str()).filter(|it| *it != "bert")
    {
        bail!(
            "{name} is a model of type {kind:?}, which sayonce cannot run; choose a BERT one, or serve it and add --url"
        );
    }
    let stated = optional("config_sentence_transformers.json")?.and_then(|path| stated_prefixes(&read_json(&path)?));
    let files = ModelFiles {
        config,
        pooling: optional("1_Pooling/config.json")?,
        sentence_config: optional("sentence_bert_config.json")?,
        modules: optional("modules.json")?,
        tokenizer: required("tokenizer.json")?,
        weights: required(WEIGHTS)?,
    };
    reporter.announce("Preparing the model…");
    let path = choice.prepared_path(home);
    let fingerprint = host.prepare_model(&files, &path).and_then(|()| host.verify_model(&path)).map_err(Error::msg)?;
    Ok((fingerprint, stated.unwrap_or_else(|| Prefixes::by_name(name))))
}

fn stated_prefixes(config: &Value) -> Option<Prefixes> {
    let prompt =
        |names: &[&str]| names.iter().find_map(|name| config["prompts"][name].as_str().filter(|it| !it.is_empty()));
    let query = prompt(&["query"])?;
    let memory = prompt(&["document", "passage", "corpus"]).unwrap_or_default();
    Some(Prefixes { query: query.into(), memory: memory.into() })
}
