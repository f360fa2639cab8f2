//! Keeps a session with the project that it began in, wherever in that checkout the agent goes.
//!
//! Invariant: a note of where a session began may be lost at any time. The working folder then decides.

use sayonce_memory::session::key_of;

use crate::context::project::{Checkout, Project};
use crate::system::home::Home;
use crate::system::host::Durability;
use crate::system::paths;

/// Sessions share files by the start of their key, so there are at most 1,024 and none needs pruning.
const SLOT_LETTERS: usize = 2;

/// The project of a session that is now in `folder`.
pub fn project_of(home: &Home, session: &str, folder: &str) -> Project {
    let launched = home.host.variable("CLAUDE_PROJECT_DIR").or_else(|| first_folder(home, session, folder));
    Project::of(
        home,
        Checkout::reached_from(&*home.host, paths::without_uri_slash(launched.as_deref().unwrap_or(folder)), folder),
    )
}

/// Where the session was first seen. If that is now, `folder` is noted.
fn first_folder(home: &Home, session: &str, folder: &str) -> Option<String> {
    if session.is_empty() {
        return None;
    }
    let key = key_of(session);
    let file = home.file(&format!("launches/{}", &key.as_str()[..SLOT_LETTERS]));
    let note = String::from_utf8(home.host.read(&file).unwrap_or_default()).unwrap_or_default();
    if let Some(first) = note.strip_prefix(&format!("{key} ")) {
        return Some(first.to_owned());
    }
    home.host.publish(&file, format!("{key} {folder}").as_bytes(), Durability::Disposable).ok();
    None
}
