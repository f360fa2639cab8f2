use anyhow::Result;
use sayonce_memory::record::content::{Guard, Kind};
use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::Writer;
use sayonce_memory::store::review::Question;
use sayonce_text::words::one_line;
use serde_json::json;

use crate::context::app::App;
use crate::context::view;
use crate::front::console::{Console, Style};
use crate::ops::change::{self, Change};
use crate::ops::removal;
use crate::ops::review::{self, question_json};

/// Go through what was caught, suggested, in conflict or stale, one key each
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce review\n  sayonce review --json")]
pub struct Args {}

fn describe(console: &Console, (memory, question): &(Memory, Question)) -> Vec<String> {
    let mut lines = console.memory_lines([memory]);
    let rivals = memory.conflicts.iter().map(|other| format!("the other edit: {}", other.sentence()));
    let notes =
        [one_line(&question.to_string())].into_iter().chain(rivals).chain(view::proposed(&console.zone, memory));
    let when = if memory.effective_guard() == Guard::Off { "once confirmed, it" } else { "it" };
    let check = memory.effective_check().map(|check| format!("{when} {}", one_line(&check.describe())));
    lines.extend(notes.chain(check).map(|note| console.paint(Style::Dim, format!("    {note}"))));
    lines
}

/// Asks about one memory and acts on the answer. False when the user wants to stop.
fn decide(app: &App, console: &Console, memory: Memory, question: &Question) -> Result<bool> {
    let (choices, keys) = match question {
        Question::Contradicts(_) => ("[c]onfirm, retiring the older  keep [b]oth", "cb"),
        Question::Proposal => ("[a]ccept  [c]onfirm it as it is", "ac"),
        _ if memory.kind == Kind::Rule => ("[c]onfirm", "c"),
        _ => ("[c]onfirm  make a [r]ule", "cr"),
    };
    let confirm = Change { confirm: true, ..Change::default() };
    let change = match console.choose(&format!("{choices}  [e]dit  [d]rop  [s]kip  [q]uit:"), &format!("{keys}edsq")) {
        None | Some('q') => return Ok(false),
        Some('c') => {
            if let Question::Contradicts(older) = question {
                removal::replace(app, older, &memory.id)?;
            }
            confirm
        }
        Some('a') => Change { accept: true, ..Change::default() },
        Some('b') => confirm,
        Some('r') => Change { kind: Some(Kind::Rule), ..confirm },
        Some('e') => match console.read_line("New words (Enter alone skips it): ") {
            text if text.is_empty() => return Ok(true),
            text => Change { text: Some(text), ..confirm },
        },
        Some('d') => {
            removal::forget(app, vec![memory], Writer::User)?;
            return Ok(true);
        }
        Some(_) => return Ok(true),
    };
    let memory = change::edit(app, memory.id.as_str(), change, Writer::User)?.memory;
    console.lines(Vec::from_iter(view::check_sentence(&memory)));
    Ok(true)
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        let questions = review::questions(app)?;
        if !console.is_interactive() || questions.is_empty() {
            let closing = match questions.is_empty() {
                true => "Nothing awaits your review.",
                false => {
                    "Decide with `sayonce edit ID` and --confirm, --accept or --kind rule, or with `sayonce forget ID`."
                }
            };
            console.emit(
                || json!({ "memories": questions.iter().map(question_json).collect::<Vec<_>>() }),
                || questions.iter().flat_map(|it| describe(console, it)).chain([closing.into()]).collect(),
            );
            return Ok(());
        }
        for (at, (memory, question)) in questions.iter().enumerate() {
            // An earlier answer, or another process, may have changed it since.
            app.store.refresh();
            let Some(memory) = app.store.find(&memory.id)?.filter(Memory::is_live) else { continue };
            let heading = format!("\n{}", console.paint(Style::Bold, format!("{} of {}", at + 1, questions.len())));
            console.lines([vec![heading], describe(console, &(memory.clone(), question.clone()))].concat());
            if !decide(app, console, memory, question)? {
                break;
            }
        }
        Ok(())
    }
}
