//! Which of the files that a call touches are somebody's work.
//!
//! Invariant: scratch files, build output and what a program prints are no part of the project's story.

use sayonce_text::calls::{Action, Change, Effects, listed};

/// At the root these hold output, while deeper down they may be source: `src/build`.
const OUTPUT_AT_ROOT: &str = "build out target tmp temp coverage logs venv";
const OUTPUT_ANYWHERE: &str = ".git node_modules dist __pycache__ .venv .next .cache .pytest_cache .tmp .DS_Store";
const OUTPUT_EXTENSIONS: &str = "log tmp bak orig pyc o class";
/// Programs that write a file without the command spelling out its text.
const EDITORS: &str = "sed perl awk yq cp mv ln touch truncate vi vim nano apply_patch applypatch";

fn extension(path: &str) -> Option<&str> {
    Some(path.rsplit('/').next()?.trim_start_matches('.').rsplit_once('.')?.1)
}

pub fn has_extension(path: &str) -> bool {
    extension(path).is_some()
}

/// Text for people, which no program reads.
pub fn is_prose(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    extension(path).is_some_and(|it| listed("md rst adoc", it))
        || listed("README LICENSE CHANGELOG NOTES TODO", name.trim_end_matches(".txt"))
}

fn is_source(path: &str) -> bool {
    let is_elsewhere = path.starts_with(['/', '~', '$']) || path.starts_with("../") || path.contains([':', '*']);
    let is_output = path.split_once('/').is_some_and(|(first, _)| listed(OUTPUT_AT_ROOT, first))
        || path.split('/').any(|name| listed(OUTPUT_ANYWHERE, name))
        || extension(path).is_some_and(|it| listed(OUTPUT_EXTENSIONS, it));
    !is_elsewhere && !is_output
}

pub fn authored<'a>(action: &Action, effects: &'a Effects) -> impl Iterator<Item = &'a str> {
    let is_edit = !matches!(action, Action::Shell { .. })
        || effects.runs.iter().any(|run| listed(EDITORS, &run.call.program) || run.call.is("git", "mv"));
    effects.changes.iter().filter_map(move |change| match change {
        Change::Write { path, added, .. } if (is_edit || !added.is_empty()) && is_source(path) => Some(path.as_str()),
        _ => None,
    })
}

/// Without folders, as far as a name tells.
pub fn deleted(effects: &Effects) -> impl Iterator<Item = &str> {
    effects.changes.iter().filter_map(|change| match change {
        Change::Remove { path } if has_extension(path) && is_source(path) => Some(path.as_str()),
        _ => None,
    })
}
