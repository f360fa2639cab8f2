use anyhow::Result;
use sayonce_memory::record::content::{Guard, Kind, MAX_TEXT_BYTES, Scope};
use sayonce_memory::record::examples::{self, Examples};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::Writer;
use serde_json::Value;

use crate::context::app::App;
use crate::context::view;
use crate::front::cli::choice;
use crate::front::console::Console;
use crate::ops::remember::{Note, remember};
use crate::system::text_file;

/// Store a memory
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sayonce remember \"The staging database is reset every Monday\"
  sayonce remember --kind rule \"Use pnpm, never npm\"
  sayonce remember --kind decision \"Prices are kept in cents\" --reason \"floats lost money\" --file src/price.ts
  sayonce remember --kind rule \"Never deploy during the audit\" --until 2027-01-31
  sayonce remember \"The port is 9090\" --replaces 7k2m9x4q1b8d")]
pub struct Args {
    /// The words to remember; - reads them from standard input
    text: String,
    /// [default: fact, or the kind of the memory that it replaces]
    #[arg(long, value_parser = choice::<Kind>(Kind::NAMES), ignore_case = true)]
    kind: Option<Kind>,
    /// Why it is so
    #[arg(long)]
    reason: Option<String>,
    /// A file that it is about; may be repeated
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// A memory that this one retires
    #[arg(long, value_name = "ID")]
    replaces: Option<String>,
    /// Apply it in every project
    #[arg(long)]
    user: bool,
    /// Put it first when rules do not all fit, and never clean it up
    #[arg(long)]
    pin: bool,
    /// Limit a rule to files that match, from the project's root; may be repeated
    #[arg(long = "path", value_name = "GLOB")]
    paths: Vec<String>,
    /// The last day on which it holds; after that it is not injected and stops nothing
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// What to enforce, in place of the check that the words imply: "ban npm, use pnpm"
    #[arg(long)]
    check: Option<String>,
    /// A call that the check must stop: a command, or JSON as in `sayonce rules --reference`; may be repeated
    #[arg(long, value_name = "CALL", value_parser = examples::typed)]
    must_stop: Vec<Value>,
    /// A call that the check must let pass; may be repeated
    #[arg(long, value_name = "CALL", value_parser = examples::typed)]
    must_pass: Vec<Value>,
    /// What a violation of the check leads to
    #[arg(long, value_parser = choice::<Guard>(Guard::NAMES), ignore_case = true)]
    guard: Option<Guard>,
}

/// How to settle a contradiction against `old`.
pub fn forgetting(old: &Memory) -> String {
    format!("If so: sayonce forget {}", old.id)
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let Self { text, kind, reason, files, replaces, user, pin, paths, until, check, must_stop, must_pass, guard } =
            self;
        // UTF-16 takes twice the bytes; the text's own limit is applied after decoding.
        let text = if text == "-" { text_file::read_input(app.host(), 2 * MAX_TEXT_BYTES + 2)? } else { text };
        let scope = user.then_some(Scope::User);
        let examples = Examples { must_stop, must_pass };
        let note =
            Note { text, kind, scope, reason, files, paths, replaces, until, check, examples, guard, pinned: pin };
        let remembered = remember(app, note, Writer::User)?;
        console.emit(|| view::memory(&remembered.written.memory), || remembered.notes(app, forgetting));
        Ok(())
    }
}
