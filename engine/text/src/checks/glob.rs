//! The files that a check names.
//!
//! Invariant: patterns read as in `.gitignore`. One without a `/` applies at any depth, one with a `/` from the
//! project's root, and a folder covers what is in it. Files outside the project match only `/…` and `~/…`. The only
//! wildcards are `*`, `**` and `?`: brackets are common in file names. Braces list alternatives.

use std::fmt;

use super::braces;
use crate::calls::Key;

const HOMES: [&str; 5] = ["~", "/root", "/home/*", "/Users/*", "?:/Users/*"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Glob {
    written: String,
    patterns: Vec<Pattern>,
}

/// One alternative of a glob.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Pattern(String);

pub(super) fn matches(pattern: &str, path: &str) -> bool {
    let mut escaped = String::with_capacity(pattern.len());
    for c in pattern.chars() {
        if "[]{}!\\".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    fast_glob::glob_match(escaped, path)
}

impl Glob {
    pub fn new(glob: &str) -> Option<Self> {
        let written = glob.replace('\\', "/");
        let patterns: Vec<_> = braces::expand(&written).ok()?.into_iter().map(Pattern).collect();
        patterns.iter().all(Pattern::names_something).then_some(Self { written, patterns })
    }

    /// Why `glob` would not match what its writer meant, and the mend.
    pub fn fault(glob: &str) -> Option<String> {
        match braces::expand(&glob.replace('\\', "/")) {
            Ok(patterns) => patterns.into_iter().find_map(|it| Pattern(it).fault()).map(String::from),
            Err(error) => Some(error.to_string()),
        }
    }

    pub fn covers(&self, path: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.covers(path))
    }

    /// Whether removing this folder takes named files with it.
    pub fn lies_in(&self, folder: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.lies_in(folder))
    }

    /// The last name that each alternative spells out.
    pub fn last_names(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().filter_map(|pattern| pattern.stem().rsplit('/').find(|name| !name.contains(['*', '?'])))
    }

    /// A call on a file that it covers has one of these.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.patterns.iter().map(|pattern| pattern.key().text())
    }
}

impl Pattern {
    fn names_something(&self) -> bool {
        !self.0.trim_matches(['/', '.']).is_empty()
    }

    fn fault(&self) -> Option<&'static str> {
        let has_class = ["*.[", "[0-9", "[a-z", "[A-Z"].iter().any(|class| self.0.contains(class));
        if !self.names_something() {
            Some("names no file; name a folder or a file, or leave it out to mean the whole project")
        } else if self.0.split('/').any(|part| part == "..") {
            Some("goes through `..`; write it from the project's root")
        } else if has_class {
            Some("has a class in brackets, but brackets stand for themselves; use ? or braces, as in *.{c,h}")
        } else if self.0.contains('|') || (self.0.contains(',') && self.0.contains('*')) {
            Some("is a list; give each glob by itself, or use braces, as in *.{ts,tsx}")
        } else {
            None
        }
    }

    /// The pattern without the decoration that only says "from the root" or "and its contents".
    fn stem(&self) -> &str {
        let stem = self.0.strip_suffix("/**").unwrap_or(&self.0).trim_end_matches('/');
        stem.strip_prefix("./").unwrap_or(stem)
    }

    fn covers(&self, path: &str) -> bool {
        let stem = self.stem();
        let under = |pattern: &str| matches(pattern, path) || matches(&format!("{pattern}/**"), path);
        if let Some(rest) = stem.strip_prefix("~/") {
            HOMES.iter().any(|home| under(&format!("{home}/{rest}")))
        } else if is_outside(path) {
            is_outside(stem) && under(stem)
        } else if self.0.trim_end_matches('/').contains('/') {
            under(stem.trim_start_matches('/'))
        } else {
            under(&format!("**/{stem}"))
        }
    }

    fn lies_in(&self, folder: &str) -> bool {
        let inside = self.stem().strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        inside && !is_outside(folder) && !folder.contains(['*', '?'])
    }

    fn key(&self) -> Key<'_> {
        let literal = |text: &&str| !text.is_empty() && *text != "~" && !text.contains(['*', '?']);
        let extension =
            self.stem().rsplit_once('.').map(|(_, end)| end).filter(|end| literal(end) && !end.contains('/'));
        self.stem().split('/').find(literal).map(Key::Name).or(extension.map(Key::Extension)).unwrap_or(Key::AnyFile)
    }
}

pub(super) fn is_outside(path: &str) -> bool {
    path.starts_with('/') || path.starts_with("~/") || path.get(1..3) == Some(":/")
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.written)
    }
}
