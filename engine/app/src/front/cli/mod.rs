//! The command line: each command is defined here once, for parsing, help and completions.

mod commands;
mod selection;

use std::rc::Rc;
use std::str::FromStr;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use sayonce_memory::shelf::Pace;
use sayonce_text::redact::printable;

use self::commands::*;
use super::console::Console;
use super::hints::Hints;
use super::mcp;
use crate::context::app::App;
use crate::system::VERSION;
use crate::system::home::{self, Home};
use crate::system::host::{Host, Stream};
use crate::system::reporter::Reporter;
use crate::{Next, ops};

const FAILURE: u8 = 1;
const USAGE: u8 = 2;

/// Long-term memory for coding agents: tell your agent once.
#[derive(Parser)]
#[command(name = "sayonce", version = VERSION, arg_required_else_help = true)]
#[command(after_help = "Start here:
  sayonce setup                                        connect your coding agents
  sayonce remember --kind rule \"Use pnpm, never npm\"   tell them once
  sayonce doctor                                       check that it all works")]
struct Cli {
    /// Print the result as one JSON value
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// The store's folder [default: $SAYONCE_HOME, or ~/.sayonce]
    #[arg(long, global = true, value_name = "FOLDER", display_order = 100)]
    home: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Remember(remember::Args),
    #[command(visible_alias = "search")]
    Recall(recall::Args),
    Why(why::Args),
    Timeline(timeline::Args),
    List(list::Args),
    Rules(rules::Args),
    Show(show::Args),
    Edit(edit::Args),
    Forget(forget::Args),
    Restore(restore::Args),
    Review(review::Args),
    Cleanup(cleanup::Args),
    Report(report::Args),
    Preview(preview::Args),
    Ui(ui::Args),
    Import(import::Args),
    Export(export::Args),
    Sync(sync::Args),
    Share(share::Args),
    Trust(trust::Args),
    Check(check::Args),
    Setup(setup::Args),
    Status(status::Args),
    Doctor(doctor::Args),
    Project(project::Args),
    Config(config::Args),
    Model(model::Args),
    Summarize(summarize::Args),
    Index(index::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  sayonce completions bash > ~/.local/share/bash-completion/completions/sayonce")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Answer one hook payload from standard input; clients run this
    #[command(after_help = "Example:\n  echo '{\"hook_event_name\":\"SessionStart\"}' | sayonce hook")]
    Hook {
        /// The dialect: claude-code, codex, gemini or cursor [default: claude-code]
        #[arg(long, value_name = "NAME")]
        client: Option<String>,
    },
    /// Serve the memory tools over MCP on standard input and output; clients run this
    #[command(after_help = "Example:\n  claude mcp add sayonce -- sayonce mcp")]
    Mcp {
        #[arg(long, hide = true)]
        plugin: bool,
        /// The project's folder, where the client starts the server in another
        #[arg(long, value_name = "DIR")]
        folder: Option<String>,
    },
}

/// Parses one of an enum's names, and lists them in help and completions.
pub fn choice<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = sayonce_memory::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

pub fn command_names() -> Vec<String> {
    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}

/// A failure that the command's own output has explained.
#[derive(Debug)]
pub struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("see above")
    }
}

pub fn run(host: Rc<dyn Host>, arguments: &[String]) -> Next {
    let cli = match Cli::try_parse_from(["sayonce"].into_iter().chain(arguments.iter().map(String::as_str))) {
        Ok(cli) => cli,
        Err(error) => {
            let (stream, code) = if error.use_stderr() { (Stream::Errors, USAGE) } else { (Stream::Output, 0) };
            host.print(stream, &printable(&Hints::spelled(&*host, &error.to_string())));
            return Next::Exit(code);
        }
    };
    let console = Console::new(host.clone(), cli.json);
    dispatch(host, cli, &console).unwrap_or_else(|error| {
        if !error.is::<Reported>() {
            console.remark(&format!("error: {error:#}"));
        }
        Next::Exit(FAILURE)
    })
}

fn dispatch(host: Rc<dyn Host>, cli: Cli, console: &Console) -> Result<Next> {
    if let Command::Completions { shell } = cli.command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "sayonce", &mut script);
        console.write(&String::from_utf8_lossy(&script));
        return Ok(Next::Exit(0));
    }
    if let Command::Check(args) = cli.command {
        return Ok(Next::Exit(args.run(&*host, console)));
    }
    let folder = home::working_folder(&*host)?;
    let home = Home::find(host, cli.home.as_deref())?;
    if let Command::Mcp { plugin, folder: named } = cli.command {
        // With no folder open, a client leaves its placeholder as it is.
        let named = named.and_then(|it| home.host.real_path(&home::absolute(&*home.host, &it).ok()?));
        return Ok(Next::ServeMcp(mcp::Server::new(home, folder, named, plugin)));
    }
    if let Command::Ui(args) = cli.command {
        return Ok(Next::ServeUi(args.dashboard(home, folder, console)));
    }
    let app = &App::open(home, &folder, Pace::Patient);
    let can_mend_settings = matches!(cli.command, Command::Doctor(_) | Command::Config(_) | Command::Setup(_));
    let options = ops::Options { needs_settings: !can_mend_settings, starts_upkeep: false };
    ops::run(app, options, || run_command(app, cli.command, console))?;
    Ok(Next::Exit(0))
}

fn run_command(app: &App, command: Command, console: &Console) -> Result<()> {
    match command {
        Command::Remember(args) => args.run(app, console),
        Command::Recall(args) => args.run(app, console),
        Command::Why(args) => args.run(app, console),
        Command::Timeline(args) => args.run(app, console),
        Command::List(args) => args.run(app, console),
        Command::Rules(args) => args.run(app, console),
        Command::Show(args) => args.run(app, console),
        Command::Edit(args) => args.run(app, console),
        Command::Forget(args) => args.run(app, console),
        Command::Restore(args) => args.run(app, console),
        Command::Review(args) => args.run(app, console),
        Command::Cleanup(args) => args.run(app, console),
        Command::Report(args) => args.run(app, console),
        Command::Preview(args) => args.run(app, console),
        Command::Import(args) => ops::write_in_bulk(app, || args.run(app, console)),
        Command::Export(args) => args.run(app, console),
        Command::Sync(args) => ops::write_in_bulk(app, || args.run(app, console)),
        Command::Share(args) => args.run(app, console),
        Command::Trust(args) => args.run(app, console),
        Command::Setup(args) => args.run(app, console),
        Command::Status(args) => args.run(app, console),
        Command::Doctor(args) => args.run(app, console),
        Command::Project(args) => args.run(app, console),
        Command::Config(args) => args.run(app, console),
        Command::Model(args) => args.run(app, console),
        Command::Summarize(args) => ops::write_in_bulk(app, || args.run(app, console)),
        Command::Index(args) => args.run(app, console),
        Command::Completions { .. }
        | Command::Hook { .. }
        | Command::Mcp { .. }
        | Command::Ui(_)
        | Command::Check(_) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_in_the_help_parses() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().unwrap_or_else(|| panic!("{command} has no example")).to_string();
            for example in help.lines().filter_map(|line| line.strip_prefix("  sayonce ")) {
                let words =
                    shlex::split(example).unwrap().into_iter().take_while(|word| ![">", "<", "|"].contains(&&**word));
                Cli::try_parse_from(["sayonce".to_owned()].into_iter().chain(words))
                    .map_err(|it| it.to_string())
                    .unwrap();
            }
        }
    }
}
