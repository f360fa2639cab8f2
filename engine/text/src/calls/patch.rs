//! Reads the patch format of Codex's `apply_patch`.
//!
//! Invariant: only a header at the start of a line names a file, so a patch's content cannot pose as one.

use super::Action;

/// The edits and deletions in a patch. A move deletes the old path and edits the new one.
pub fn from_patch(patch: &str) -> Vec<Action> {
    let mut actions = Vec::new();
    for line in patch.lines() {
        let header = line.strip_prefix("*** ").and_then(|header| header.split_once(": "));
        match (header.map(|(verb, path)| (verb, path.trim().to_owned())), actions.last_mut()) {
            (Some(("Add File" | "Update File", path)), _) => actions.push(empty_edit(path)),
            (Some(("Delete File", path)), _) => actions.push(Action::Delete { path }),
            (Some(("Move to", target)), Some(Action::Edit { path, .. })) => {
                let path = std::mem::replace(path, target);
                actions.insert(actions.len() - 1, Action::Delete { path });
            }
            (None, Some(Action::Edit { added, removed, .. })) => {
                let (side, text) = match line.split_at_checked(1) {
                    Some(("+", text)) => (added, text),
                    Some(("-", text)) => (removed, text),
                    _ => continue,
                };
                side.push_str(text);
                side.push('\n');
            }
            _ => {}
        }
    }
    actions
}

fn empty_edit(path: String) -> Action {
    Action::Edit { path, added: String::new(), removed: String::new() }
}
