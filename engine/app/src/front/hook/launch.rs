//! Keeps a session with the project that it began in, wherever in that checkout the agent goes.
//!
//! Invariant: a note of where a session began may be lost at any time. The working folder then decides.

use sayonce_memory::session::key_of;

use crate::context::project::{Checkout, Project};
use crate::system::home::Home;
use crate::system::host::Durability;

/// Sessions share files by the start of their key, so there are at most 1,024 and none needs pruning.
const SLOT_LETTERS: usize = 2;

/// The project of a session that is now in `folder`.
pub fn project_of(home: &Home, session: &str, folder: &str) -> Project {
    let launched = home.host.variable("CLAUDE_PROJECT_DIR").or_else(|| first_folder(home, session, folder));
    Project::of(home, Checkout::reached_from(&*home.host, launched.as_deref().unwrap_or(folder), folder))
}

/// Where the session was first seen. If that is now, `folder` is noted.
fn first_folder(home: &Home, session: &str, folder: &str) -> Option<String> {
    if session.is_empty() {
        return None;
    }
    let key = key_of(session);
    let file = home.file(&format!("launches/{}", &key.as_str()[..SLOT_LETTERS]));
    let note = home.host.read(&file).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let first = note.and_then(|note| Some(note.strip_prefix(key.as_str())?.strip_prefix(' ')?.to_owned()));
    if first.is_none() {
        home.host.publish(&file, format!("{key} {folder}").as_bytes(), Durability::Disposable).ok();
    }
    first
}
