use anyhow::{Result, bail};
use sayonce_text::words::one_line;
use serde_json::{Value, json};

use crate::context::app::App;
use crate::context::config::{self, Config, Key, Source, keys, spell};
use crate::front::console::{Console, Style};
use crate::system::reporter::Reporter;

/// Show or change settings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce config
  sayonce config set inject.prompt_memories 5
  sayonce config set capture.enabled false --project")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the value that holds here
    Get { name: String },
    /// Change a setting
    Set {
        name: String,
        value: String,
        /// For this project only
        #[arg(long)]
        project: bool,
    },
    /// Go back to the default
    Unset {
        name: String,
        /// For this project only
        #[arg(long)]
        project: bool,
    },
}

fn setting_json(config: &Config, key: &Key) -> Value {
    let (value, source) = config.get(key);
    let value =
        value.as_bool().map(Value::from).or(value.as_integer().map(Value::from)).unwrap_or(spell(&value).into());
    json!({ "name": key.name, "value": value, "source": source })
}

fn setting_line(console: &Console, config: &Config, key: &Key) -> String {
    let (value, source) = config.get(key);
    let note = match source {
        Source::Default | Source::User => "",
        Source::Project => " (set for this project)",
        Source::Environment => " (set by the environment)",
    };
    let setting = format!("{} = {}", key.name, one_line(&spell(&value)));
    format!("{setting:<34} {}", console.paint(Style::Dim, format!("# {}{note}", key.help)))
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let (name, change) = match self.action {
            None => (None, None),
            Some(Action::Get { name }) => (Some(name), None),
            Some(Action::Set { name, value, project }) => (Some(name), Some((Some(value), project))),
            Some(Action::Unset { name, project }) => (Some(name), Some((None, project))),
        };
        let key = name.map(|name| Key::named(&name)).transpose()?;
        if let Some((key, (value, for_project))) = key.zip(change.as_ref()) {
            config::set(&app.home, for_project.then(|| &app.register().project.key), key, value.as_deref())?;
        }
        let config = Config::load(&app.home, &app.project.key);
        if let Some(fault) = &config.fault {
            bail!("{fault}");
        }
        config
            .unknown
            .iter()
            .for_each(|name| console.remark(&format!("warning: {name} is no setting, and is ignored")));
        match key {
            Some(key) if change.is_some() => {
                console.emit(|| setting_json(&config, key), || vec![setting_line(console, &config, key)])
            }
            Some(key) => console.emit(|| setting_json(&config, key), || vec![one_line(&config.text(key))]),
            None => console.emit(
                || json!({ "settings": keys::ALL.iter().map(|key| setting_json(&config, key)).collect::<Value>() }),
                || keys::ALL.iter().map(|key| setting_line(console, &config, key)).collect(),
            ),
        }
        Ok(())
    }
}
