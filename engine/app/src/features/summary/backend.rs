//! Asks an LLM for a summary: through the Anthropic Messages API, an OpenAI-compatible endpoint or a command.

use anyhow::{Context, Result, anyhow, bail, ensure};
use sayonce_memory::session::event::scrub;
use sayonce_memory::session::summary::{INSTRUCTIONS, Summary};
use sayonce_text::words::one_line;
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::config::{Key, keys};
use crate::system::endpoint::{Endpoint, Patience, Refusal};
use crate::system::host::{Host, Process, Stream};
use crate::system::{home, text_file};

const ANTHROPIC_URL: &str = "https://api.anthropic.com";
/// Several times what a summary takes, since a reasoning model counts its thoughts too.
const MAX_TOKENS: u32 = 4096;
const CUT_OFF: &str = "the reply ran out of room; choose a model with a longer context, or lower summary.max_bytes";
const REFUSED: &str = "the model refused to summarize the session";

/// Fewer characters than this make a token of a story, in any language that is common.
const MAX_CHARACTERS_PER_TOKEN: u64 = 6;
/// No server's context is smaller, so a lower count is no sign of a cut.
const MIN_CONTEXT_TOKENS: u64 = 2000;

/// The model's context did not hold the story.
#[derive(Debug)]
struct Overflow;

impl std::fmt::Display for Overflow {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("the server read only part of the session; give the model a longer context")
    }
}

pub fn is_too_long(error: &anyhow::Error) -> bool {
    error.is::<Overflow>() || error.downcast_ref().is_some_and(|it: &Refusal| it.is_too_long)
}

enum Way {
    Anthropic { endpoint: Endpoint, model: String },
    OpenAi { endpoint: Endpoint, model: String },
    Command { words: Vec<String>, folder: String },
}

pub struct Backend<'a> {
    host: &'a dyn Host,
    way: Way,
    pub timeout_ms: u32,
}

impl<'a> Backend<'a> {
    /// `None` if summaries are off.
    pub fn of(app: &'a App) -> Result<Option<Self>> {
        let host = app.host();
        let name = app.config.text(&keys::SUMMARY);
        let setting = |key: &Key| {
            let value = Some(app.config.text(key)).filter(|value| !value.is_empty());
            value.with_context(|| {
                format!("the {name} back end needs a setting; run `sayonce config set {} VALUE`", key.name)
            })
        };
        let endpoint = |url: &str| Endpoint::new(app.home.host.clone(), url, &app.config.text(&keys::SUMMARY_KEY));
        let way = match name.as_str() {
            "anthropic" => {
                let mut endpoint = endpoint(setting(&keys::SUMMARY_URL).as_deref().unwrap_or(ANTHROPIC_URL));
                endpoint.key_header = ("x-api-key", "");
                endpoint.headers = &[("anthropic-version", "2023-06-01")];
                Way::Anthropic { endpoint, model: setting(&keys::SUMMARY_MODEL)? }
            }
            "openai" => {
                Way::OpenAi { endpoint: endpoint(&setting(&keys::SUMMARY_URL)?), model: setting(&keys::SUMMARY_MODEL)? }
            }
            "command" => {
                let words = shlex::split(&setting(&keys::SUMMARY_COMMAND)?).filter(|words| !words.is_empty());
                let words = words.context("summary.command is not a command line; check its quotes")?;
                let expand = |word: String| if word.starts_with("~/") { home::absolute(host, &word) } else { Ok(word) };
                Way::Command {
                    words: words.into_iter().map(expand).collect::<Result<_>>()?,
                    folder: app.home.file(super::FOLDER),
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(Self { host, way, timeout_ms: app.config.number(&keys::SUMMARY_SECONDS) as u32 * 1000 }))
    }

    /// The model's reply, as it gave it.
    pub fn ask(&self, story: &str) -> Result<String> {
        let deadline = self.host.now() + i64::from(self.timeout_ms);
        let patience = || Patience { timeout_ms: (deadline - self.host.now()).max(1) as u32, ..Patience::BATCH };
        match &self.way {
            Way::Anthropic { endpoint, model } => {
                let messages = json!([{ "role": "user", "content": story }]);
                let body =
                    json!({ "model": model, "max_tokens": MAX_TOKENS, "system": INSTRUCTIONS, "messages": messages });
                message_text(&endpoint.post("/messages", &body, patience())?)
            }
            Way::OpenAi { endpoint, model } => {
                let messages =
                    json!([{ "role": "system", "content": INSTRUCTIONS }, { "role": "user", "content": story }]);
                let schema = json!({ "name": "summary", "strict": true, "schema": Summary::schema() });
                let present = json!({ "model": model, "messages": messages, "max_completion_tokens": MAX_TOKENS,
                    "response_format": { "type": "json_schema", "json_schema": schema } });
                // Some servers know only the older form of the API.
                let older = json!({ "model": model, "messages": messages, "max_tokens": MAX_TOKENS });
                let post = |body: &Value| endpoint.post("/chat/completions", body, patience());
                let is_misunderstood = |it: &Refusal| matches!(it.status, 400 | 422);
                let retry = |error: anyhow::Error| {
                    if error.downcast_ref().is_some_and(is_misunderstood) { post(&older) } else { Err(error) }
                };
                let completion = post(&present).or_else(retry)?;
                ensure!(!was_cut(story, &completion), Overflow);
                completion_text(&completion)
            }
            Way::Command { words, folder } => self.run(words, folder, story),
        }
    }

    /// It runs outside the project and with sayonce's hooks off, so an agent that it starts leaves no trace here.
    fn run(&self, words: &[String], folder: &str, story: &str) -> Result<String> {
        let process = Process {
            command: words.to_vec(),
            folder: Some(folder.to_owned()),
            environment: vec![("SAYONCE_HOOKS".into(), Some("off".into()))],
            input: format!("{INSTRUCTIONS}\n\n{story}").into_bytes(),
            timeout_ms: self.timeout_ms,
            is_group: !self.host.is_terminal(Stream::Input),
        };
        let program = &words[0];
        let finished = self
            .host
            .run(&process)
            .map_err(|cause| anyhow!("cannot start {program} ({cause}); check summary.command"))?;
        let (output, _) = text_file::decode("the reply", finished.output)?;
        let errors = String::from_utf8_lossy(&finished.errors);
        match finished.code {
            None => bail!(
                "{program} was stopped after {} s; raise summary.seconds if it needs longer",
                self.timeout_ms / 1000
            ),
            Some(0) if !output.trim().is_empty() || errors.trim().is_empty() => Ok(output),
            Some(code) => {
                let said = one_line(&scrub(&format!("{errors} {output}"), 160));
                bail!("{program} gave no summary ({said:?}, exit code {code}); check that it runs and is logged in")
            }
        }
    }
}

fn message_text(message: &Value) -> Result<String> {
    let blocks = message["content"].as_array().context("the answer is no message; check summary.url")?;
    match message["stop_reason"].as_str() {
        Some("refusal") => bail!(REFUSED),
        Some("max_tokens" | "model_context_window_exceeded") => bail!(CUT_OFF),
        _ => Ok(blocks
            .iter()
            .filter(|block| block["type"] == "text")
            .filter_map(|block| block["text"].as_str())
            .collect()),
    }
}

/// Ollama cuts a prompt to its context and says nothing. Then the count of tokens is too low for the text, or is the
/// size of a context, which is a power of two give or take the few tokens that are kept.
fn was_cut(story: &str, completion: &Value) -> bool {
    let Some(tokens) = completion["usage"]["prompt_tokens"].as_u64() else { return false };
    let characters = (INSTRUCTIONS.chars().count() + story.chars().count()) as u64;
    if !(MIN_CONTEXT_TOKENS..characters).contains(&tokens) {
        return false;
    }
    let fills_a_context = (tokens - 4..=tokens + 4).any(u64::is_power_of_two);
    fills_a_context || characters / MAX_CHARACTERS_PER_TOKEN > tokens
}

fn completion_text(completion: &Value) -> Result<String> {
    let choice = &completion["choices"][0];
    let is_refusal = choice["message"]["refusal"].as_str().is_some_and(|words| !words.is_empty());
    ensure!(!is_refusal && choice["finish_reason"] != "content_filter", REFUSED);
    ensure!(choice["finish_reason"] != "length", CUT_OFF);
    Ok(choice["message"]["content"].as_str().context("the answer is no chat completion; check summary.url")?.to_owned())
}
