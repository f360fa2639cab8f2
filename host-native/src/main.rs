//! The `sayonce` executable.

mod http;
mod machine;
mod mcp;
mod mcp_transport;
mod model;
mod process;
mod sqlite;
mod ui;

use std::process::ExitCode;
use std::rc::Rc;

use sayonce_app::Next;

use self::machine::Machine;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let arguments: Vec<_> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    if sayonce_app::is_hook(&arguments) {
        fail_open(arguments.clone());
        keep_time(arguments.clone());
    } else if let Some(word) = words.iter().find(|word| word.to_str().is_none()) {
        eprintln!("error: the argument {word:?} is not UTF-8; set the terminal's encoding to UTF-8");
        return ExitCode::from(2);
    }
    match sayonce_app::run(Rc::new(Machine), &arguments) {
        Next::Exit(code) => ExitCode::from(code),
        Next::ServeMcp(server) => mcp::serve(server),
        Next::ServeUi(dashboard) => ui::serve(dashboard),
    }
}

fn keep_time(arguments: Vec<String>) {
    /// The disk that takes the note may be what hangs.
    const NOTING_MS: u32 = 250;
    process::exit_after(sayonce_app::HOOK_TIME_LIMIT_MS, move || {
        process::exit_after(NOTING_MS, || {});
        sayonce_app::note_timeout(Rc::new(Machine), &arguments);
    });
}

/// Even a bug of ours must not get in the agent's way.
fn fail_open(arguments: Vec<String>) {
    std::panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        sayonce_app::note_crash(Rc::new(Machine), &arguments, &place);
        std::process::exit(0);
    }));
}
