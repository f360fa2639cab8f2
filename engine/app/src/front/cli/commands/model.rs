use anyhow::Result;
use sayonce_text::words::{count, one_line};
use serde_json::json;

use crate::context::app::App;
use crate::context::config::{self, Config, keys, spell};
use crate::context::model::{self, Choice, Model, NONE};
use crate::features::vectors;
use crate::front::console::Console;
use crate::system::reporter::Reporter;

/// Show or choose the language model that lets recall go by meaning as well as by keyword
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce model use minilm
  sayonce model use multilingual
  sayonce model use nomic-embed-text --url http://localhost:11434
  sayonce model use text-embedding-3-small --url https://api.openai.com/v1 --key-variable OPENAI_API_KEY
  sayonce model use none")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Download a model if need be, switch to it, and compute the memories' vectors
    Use(Use),
}

#[derive(clap::Args)]
struct Use {
    /// minilm (English, 91 MB), multilingual (480 MB), a Hugging Face name, a folder, or none
    name: String,
    /// An OpenAI-compatible endpoint that serves the model; memories and prompts are sent to it
    #[arg(long)]
    url: Option<String>,
    /// The environment variable that holds the endpoint's key [default: SAYONCE_MODEL_KEY]
    #[arg(long, value_name = "NAME", requires = "url")]
    key_variable: Option<String>,
    /// For this project only
    #[arg(long)]
    project: bool,
}

impl Use {
    fn run(self, app: &App, console: &Console) -> Result<()> {
        let name = spell(&keys::MODEL.parse(&self.name)?);
        let url = self.url.map(|url| keys::MODEL_URL.parse(&url)).transpose()?.as_ref().map(spell);
        let choice = match url.filter(|url| !url.is_empty()) {
            _ if name.eq_ignore_ascii_case(NONE) => None,
            Some(url) => Some(Choice { name, url: Some(url) }),
            None => Some(Choice::local(app.host(), &name)?),
        };
        let url = choice.as_ref().and_then(|choice| choice.url.as_deref());
        // A key that was named for one endpoint must not follow to another.
        let is_same_endpoint = url == Some(&app.config.text(&keys::MODEL_URL));
        let kept = if is_same_endpoint { app.config.text(&keys::MODEL_KEY) } else { keys::MODEL_KEY.default.into() };
        let key_variable = spell(&keys::MODEL_KEY.parse(&self.key_variable.unwrap_or(kept))?);
        if let Some(choice) = &choice {
            Model::install(&app.home, choice.clone(), &key_variable, console)?;
        }
        let project = self.project.then(|| &app.register().project.key);
        let name = choice.as_ref().map_or(NONE, |choice| &choice.name);
        for (key, value) in
            [(keys::MODEL_KEY, key_variable.as_str()), (keys::MODEL_URL, url.unwrap_or_default()), (keys::MODEL, name)]
        {
            // A project states all three, so that it inherits no part of another model.
            config::set(&app.home, project, &key, Some(value).filter(|it| self.project || *it != key.default))?;
        }
        if Choice::of(&Config::load(&app.home, &app.project.key)) != choice {
            console.remark("This project has a model of its own; add --project to change it.");
        }
        if url.is_some() && app.host().variable(&key_variable).is_some() {
            console.remark(&format!(
                "Codex and Gemini CLI keep {key_variable} from the memory tools; for those, run `sayonce setup`."
            ));
        }
        model::discard_unused(&app.home)?;
        vectors::fill_all(app, console)
    }
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        if let Some(Action::Use(action)) = self.action {
            action.run(app, console)?;
        }
        let Some(model) = Model::load(&app.home, &Config::load(&app.home, &app.project.key))? else {
            let line = "No model is in use: recall goes by keyword. `sayonce model use minilm` adds meaning.";
            console.emit(|| json!({ "name": NONE }), || vec![line.into()]);
            return Ok(());
        };
        let Model { choice, card, .. } = &model;
        let coverage = vectors::coverage(app, &model)?;
        let memories = coverage.with_vector + coverage.without;
        let place = choice.url.as_ref().map_or("on this machine".into(), |url| format!("at {url}"));
        let languages = if card.multilingual { "many languages" } else { "English; other languages go by keyword" };
        console.emit(
            || {
                json!({ "name": choice.name, "url": choice.url, "dimensions": card.dimensions,
                    "multilingual": card.multilingual, "memories": memories, "vectors": coverage.with_vector })
            },
            || {
                vec![
                    one_line(&format!(
                        "Recall goes by meaning too, with {} {place}. It reads {languages}.",
                        choice.name
                    )),
                    format!("Vectors: {} of {}.", coverage.with_vector, count(memories, "memory", "memories")),
                ]
            },
        );
        Ok(())
    }
}
