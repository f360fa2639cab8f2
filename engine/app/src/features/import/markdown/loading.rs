//! Whether a client really loads a memory's file, which can change after the import.

use std::cell::RefCell;
use std::collections::BTreeMap;

use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::inject::SourceTest;

use super::MAX_FILE_BYTES;
use super::places::AGENTS_FILE;
use crate::agents::clients::claude_code;
use crate::context::app::App;
use crate::system::paths::{join, name, parent, resolve};
use crate::system::text_file;

const CLAUDE_FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

/// Tells the memories whose file `client` could load, and passes over in this project.
pub fn passed_over_by<'a>(app: &'a App, client: &str) -> Option<SourceTest<'a>> {
    if client != claude_code::CLIENT.name {
        return None;
    }
    let answers = RefCell::new(BTreeMap::new());
    Some(Box::new(move |memory| {
        let Some(file) = agents_file_of(memory) else { return false };
        *answers.borrow_mut().entry(file.to_owned()).or_insert_with(|| !claude_code_loads(app, file))
    }))
}

/// Earlier releases did not record the file, and named these clients for this one alone.
fn agents_file_of(memory: &Memory) -> Option<&str> {
    match &memory.source_id {
        Some(file) => name(file).eq_ignore_ascii_case(AGENTS_FILE).then_some(file),
        None => (memory.loaded_by.as_deref() == Some("claude-code codex cursor")).then_some(AGENTS_FILE),
    }
}

/// Claude Code reads `AGENTS.md` where it finds no file of its own, or one that includes it or links to it.
fn claude_code_loads(app: &App, agents_file: &str) -> bool {
    let host = app.host();
    let root = app.project.checkout.root.as_str();
    let path = resolve(root, agents_file);
    let Some(real) = host.real_path(&path) else { return false };
    let is_it = |path: &str| host.real_path(path).as_ref() == Some(&real);
    let includes_it = |own: &str| {
        let has_text = host.metadata(own).is_some_and(|it| it.size > 0);
        let text = has_text.then(|| text_file::read(host, own, MAX_FILE_BYTES).ok()).flatten();
        let text = text.map(|(text, _)| text).unwrap_or_default();
        let mut included = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
        included.any(|file| is_it(&resolve(parent(own).unwrap_or(root), file)))
    };
    let folders = [root, parent(&path).unwrap_or(root)];
    let places = folders.iter().flat_map(|folder| CLAUDE_FILES.map(|file| join(folder, file)));
    let own: Vec<_> = places.filter(|file| host.metadata(file).is_some()).collect();
    own.is_empty() || own.iter().any(|file| is_it(file) || includes_it(file))
}
