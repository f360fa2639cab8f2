use anyhow::Result;
use clap::builder::PossibleValuesParser;
use sayonce_text::redact::printable;
use sayonce_text::words::one_line;

use crate::agents::{clients, machine, setup};
use crate::context::app::App;
use crate::features::import::{self, Format, Request};
use crate::front::console::Console;
use crate::ops::{self, disclosure};
use crate::system::home;
use crate::system::reporter::Reporter;

const MAX_NAMED_FILES: usize = 6;
const NEXT_STEPS: &str = "To recall by meaning as well as by keyword, run `sayonce model use minilm`.";
const SEE_RULES: &str = "To see your rules, and choose which are enforced, run `sayonce rules`.";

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
    /// The clients to connect; by default, every one that is installed
    #[arg(value_name = "CLIENT", value_parser = PossibleValuesParser::new(clients::ALL.iter().map(|client| client.name)))]
    clients: Vec<String>,
    /// Show the plan and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Remove sayonce's entries; memories are kept
    #[arg(long)]
    uninstall: bool,
    /// Accept the plan, and let the memory tools run unasked unless --no-allow-tools is given
    #[arg(long, short)]
    yes: bool,
    /// Where sayonce applies [default: user; both with --uninstall]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    /// Let the agent call the memory tools without a permission prompt, so that sayonce can ask it to save things
    #[arg(long, overrides_with = "no_allow_tools", conflicts_with = "uninstall")]
    allow_tools: bool,
    /// Keep, or bring back, the client's permission prompt for memory tools
    #[arg(long, conflicts_with = "uninstall")]
    no_allow_tools: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scope {
    /// Every project
    User,
    /// This project only
    Project,
}

impl Args {
    fn into_request(self) -> setup::Request {
        let scope = self.scope.map(|scope| match scope {
            Scope::User => machine::Scope::User,
            Scope::Project => machine::Scope::Project,
        });
        let allow_tools = if self.no_allow_tools { Some(false) } else { self.allow_tools.then_some(true) };
        let Self { clients, dry_run, uninstall, yes, .. } = self;
        setup::Request { clients, dry_run, uninstall, yes, scope, allow_tools }
    }

    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let user_folder = home::user_folder(app.host())?;
        let confirm = |question: &str| console.confirm(question);
        let outcome = setup::run(&app.site(&user_folder, &confirm), &self.into_request())?;
        console.emit(|| &outcome, || vec![printable(outcome.to_string().trim_end()).into_owned()]);
        if !console.is_json && !outcome.connected().is_empty() {
            if let Some(notice) = disclosure::notice(app) {
                console.advise(vec![notice.into()]);
                // At worst the first session says it again.
                disclosure::mark_told(app).ok();
            }
            for format in outcome.connected().into_iter().filter_map(import::format_named) {
                // The client is connected whatever comes of this.
                if let Err(error) = offer_import(app, console, format) {
                    console.remark(&format!("warning: {error:#}"));
                }
            }
            if let Err(error) = offer_instructions(app, console) {
                console.remark(&format!("warning: {error:#}"));
            }
            console.advise(vec![NEXT_STEPS.into(), SEE_RULES.into()]);
        }
        Ok(())
    }
}

/// Offers to read the project's instruction files, if it has any.
fn offer_instructions(app: &App, console: &Console) -> Result<()> {
    let files = import::instruction_files(app)?;
    if files.is_empty() {
        return Ok(());
    }
    let mut names: Vec<_> = files.iter().take(MAX_NAMED_FILES).map(|file| one_line(&app.file_name(file))).collect();
    if files.len() > MAX_NAMED_FILES {
        names.push(format!("and {} more", files.len() - MAX_NAMED_FILES));
    }
    let names = names.join(", ");
    console.advise(match console.confirm(&format!("Read the rules in {names} now, and follow later edits?")) {
        Some(true) => ops::write_in_bulk(app, || import::run_on_instructions(app, console, &files))?.lines(),
        _ => vec![format!("To read the rules in {names}, run `sayonce import --from markdown`.")],
    });
    Ok(())
}

/// Offers to learn from a client's past sessions, if it has any.
fn offer_import(app: &App, console: &Console, format: &'static Format) -> Result<()> {
    if !app.config.capture().is_on() || format.usual_files(app)?.is_empty() {
        return Ok(());
    }
    let question = format!("Learn from {} now, each for its own project?", format.help);
    console.advise(match console.confirm(&question) {
        Some(true) => import::run(app, console, Request { format: Some(format), ..Request::default() })?.lines(),
        _ => vec![format!("To learn from {}, run `sayonce import --from {}`.", format.help, format.name)],
    });
    Ok(())
}
