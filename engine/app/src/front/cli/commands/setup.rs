use anyhow::Result;
use sayonce_text::redact::printable;

use crate::agents::setup;
use crate::context::app::App;
use crate::features::import::{self, Format, Request};
use crate::front::console::Console;
use crate::system::home;
use crate::system::reporter::Reporter;

const NEXT_STEPS: &str = "To recall by meaning as well as by keyword, run `sayonce model use minilm`.";

/// Connect coding agents to sayonce, or disconnect them
#[derive(clap::Args)]
#[group(skip)]
#[command(
    about = "Connect coding agents to sayonce, or disconnect them",
    after_help = "Examples:
  sayonce setup
  sayonce setup claude-code codex --dry-run
  sayonce setup --uninstall"
)]
pub struct Args {
    #[command(flatten)]
    setup: setup::Args,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let user_home = home::user_folder(app.host())?;
        let confirm = |question: &str| console.confirm(question);
        let outcome = setup::run(&app.site(&user_home, &confirm), &self.setup)?;
        console.emit(|| &outcome, || vec![printable(outcome.to_string().trim_end()).into_owned()]);
        if !console.is_json && !outcome.connected().is_empty() {
            for format in outcome.connected().into_iter().filter_map(import::format_named) {
                // The client is connected whatever comes of this.
                if let Err(error) = offer_import(app, console, format) {
                    console.remark(&format!("warning: {error:#}"));
                }
            }
            console.lines(vec![NEXT_STEPS.into()]);
        }
        Ok(())
    }
}

/// Offers to learn from a client's past sessions, if it has any.
fn offer_import(app: &App, console: &Console, format: &'static Format) -> Result<()> {
    if !app.config.capture().is_on() || format.usual_files(app)?.is_empty() {
        return Ok(());
    }
    let question = format!("Learn from {} now, each for its own project?", format.help);
    console.lines(match console.confirm(&question) {
        Some(true) => import::run(app, console, Request { format: Some(format), ..Request::default() })?.lines(),
        _ => vec![format!("To learn from {}, run `sayonce import --from {}`.", format.help, format.name)],
    });
    Ok(())
}
