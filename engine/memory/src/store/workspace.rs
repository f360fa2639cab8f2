//! The project's own files, and whether a memory still matches them.

use std::fmt;

use sayonce_text::{redact, source};

use crate::record::content::{Content, Kind, Origin};

/// Fingerprinting reads each file, so a memory that lists a whole tree is tied to its first few.
const MAX_FINGERPRINTS: usize = 8;
/// Work on these is where every other branch starts from, so it needs no label.
pub(crate) const TRUNKS: &[&str] = &["main", "master", "trunk"];

pub enum FileState {
    Missing,
    /// A folder, a file too large to read, or a path outside the project.
    Unread,
    Holds(Vec<u8>),
}

pub trait Workspace {
    /// `path` is relative to the project's root.
    fn file(&self, path: &str) -> FileState;

    fn branch(&self) -> Option<String>;

    /// The name of the checkout's folder.
    fn worktree(&self) -> Option<String>;

    fn has_branch(&self, _name: &str) -> bool {
        true
    }

    /// Whether it was last seen on the remote, as another machine's branch is.
    fn has_remote_branch(&self, _name: &str) -> bool {
        false
    }
}

/// A reason to trust a memory less.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Staleness {
    FileGone(String),
    SymbolGone(String),
    FileChanged(String),
    NeverSeen(String),
}

impl fmt::Display for Staleness {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::FileGone(file) => write!(formatter, "stale: {file} is gone"),
            Self::SymbolGone(symbol) => write!(formatter, "stale: {symbol} is gone"),
            Self::FileChanged(file) => write!(formatter, "may be stale: {file} has changed since"),
            Self::NeverSeen(file) => write!(formatter, "unverified: {file} does not exist"),
        }
    }
}

/// Words of `text` that are shaped like a relative file name.
fn path_like(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "./_-@".contains(c)));
    words.map(|word| word.trim_end_matches('.').trim_start_matches("./")).filter(|word| {
        let extension = word.rsplit_once('.').map_or("", |(_, extension)| extension);
        !word.starts_with('/') && extension.starts_with(|c: char| c.is_ascii_alphabetic()) && !extension.contains('/')
    })
}

/// `src/net/retry.py`, but not `Node.js`, `React/Next.js` or `example.com/a.html`.
fn is_surely_path(word: &str) -> bool {
    let is_folder = |name: &str| name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.contains(['.', '@']);
    word.split_once('/').is_some_and(|(first, _)| is_folder(first.strip_prefix('.').unwrap_or(first)))
}

/// The branch as memories name it.
pub fn named_branch(workspace: &dyn Workspace) -> Option<String> {
    // A name with a secret taken out would match no branch.
    workspace.branch().filter(|name| !TRUNKS.contains(&name.as_str()) && redact::screen(name) == *name)
}

/// Ties `content` to the branch, and to the files that it lists or names, as they are now.
pub fn anchor(content: &mut Content, workspace: &dyn Workspace) {
    // What the user wishes holds on every branch, whatever becomes of the files that it mentions.
    if content.kind.is_standing() || (content.quote.is_some() && content.files.is_empty()) {
        return;
    }
    content.branch = named_branch(workspace);
    if content.kind == Kind::Episode {
        content.worktree = workspace.worktree().map(|name| redact::screen(&name).into_owned());
    }
    // These tell what happened, which stays true when the files change.
    if matches!(content.kind, Kind::Episode | Kind::Fix | Kind::Goal | Kind::Correction) {
        return;
    }
    if content.files.is_empty() {
        add_named_files(content, workspace);
    }
    take_fingerprints(content, workspace);
}

fn add_named_files(content: &mut Content, workspace: &dyn Workspace) {
    for name in path_like(&content.text).take(MAX_FINGERPRINTS) {
        let is_meant = match workspace.file(name) {
            FileState::Holds(_) => true,
            // What is imported may speak of any project, and what is confirmed holds without the file.
            FileState::Missing => is_surely_path(name) && content.origin != Origin::Imported && !content.confirmed,
            FileState::Unread => false,
        };
        if is_meant && !content.files.iter().any(|file| file == name) {
            content.files.push(name.to_owned());
        }
    }
}

fn take_fingerprints(content: &mut Content, workspace: &dyn Workspace) {
    let named = if content.files.is_empty() { Vec::new() } else { source::named_symbols(&content.text) };
    content.fingerprints.clear();
    content.nesting.clear();
    content.symbols.clear();
    for file in content.files.iter().take(MAX_FINGERPRINTS) {
        let fingerprint = match workspace.file(file) {
            FileState::Unread => continue,
            FileState::Missing => String::new(),
            FileState::Holds(bytes) => {
                let text = String::from_utf8_lossy(&bytes);
                content.symbols.extend(named.iter().filter(|symbol| source::has_symbol(&text, symbol)).cloned());
                let fingerprint = source::fingerprint(&bytes);
                if let Some(nesting) = source::nesting(file, &text) {
                    content.nesting.insert(file.clone(), format!("{fingerprint}:{nesting}"));
                }
                fingerprint
            }
        };
        content.fingerprints.insert(file.clone(), fingerprint);
    }
    content.symbols.sort();
    content.symbols.dedup();
}

/// A release that knows no nesting renews the fingerprint and carries the old nesting along, which then does not count.
fn is_nested_differently(content: &Content, file: &str, text: &str) -> bool {
    let Some((fingerprint, then)) = content.nesting.get(file).and_then(|it| it.split_once(':')) else { return false };
    content.fingerprints.get(file).is_some_and(|it| it == fingerprint)
        && source::nesting(file, text).is_some_and(|now| now != then)
}

/// The gravest way in which the files have moved on.
pub fn staleness(content: &Content, workspace: &dyn Workspace) -> Option<Staleness> {
    let mut changed = None;
    let mut unseen_symbols = content.symbols.iter().collect::<Vec<_>>();
    for (file, fingerprint) in content.fingerprints.iter().take(MAX_FINGERPRINTS) {
        match workspace.file(file) {
            FileState::Unread => unseen_symbols.clear(),
            FileState::Missing if fingerprint.is_empty() => return Some(Staleness::NeverSeen(file.clone())),
            FileState::Missing => return Some(Staleness::FileGone(file.clone())),
            FileState::Holds(bytes) => {
                let bytes = source::as_fingerprinted(&bytes, fingerprint);
                let text = String::from_utf8_lossy(&bytes);
                unseen_symbols.retain(|symbol| !source::has_symbol(&text, symbol));
                let is_rewritten = !fingerprint.is_empty() && *fingerprint != source::fingerprint(&bytes);
                if is_rewritten || is_nested_differently(content, file, &text) {
                    changed.get_or_insert(file);
                }
            }
        }
    }
    let changed = changed?;
    match unseen_symbols.first() {
        Some(&symbol) => Some(Staleness::SymbolGone(symbol.clone())),
        None => Some(Staleness::FileChanged(changed.clone())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct OneFile(&'static str);

    impl Workspace for OneFile {
        fn file(&self, _: &str) -> FileState {
            FileState::Holds(self.0.into())
        }

        fn branch(&self) -> Option<String> {
            None
        }

        fn worktree(&self) -> Option<String> {
            None
        }
    }

    #[test]
    fn a_fingerprint_from_a_release_without_nesting_is_compared_alone() {
        let mut note = Content { files: vec!["a.py".into()], ..Content::default() };
        anchor(&mut note, &OneFile("if a:\n  b\n  c"));
        let outdented = OneFile("if a:\n  b\nc");
        assert_eq!(staleness(&note, &outdented), Some(Staleness::FileChanged("a.py".into())));
        assert_eq!(staleness(&Content { nesting: Default::default(), ..note.clone() }, &outdented), None);

        note.fingerprints.insert("a.py".into(), source::fingerprint(b"renewed"));
        assert_eq!(staleness(&note, &OneFile("renewed")), None);
    }
}
