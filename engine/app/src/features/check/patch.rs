//! Reads unified diffs, as git and `diff -u` write them.

use anyhow::{Result, anyhow, ensure};
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use diffy::{Hunk, Line};
use sayonce_text::checks::{Edit, Fate, FileDiff};
use sayonce_text::decode::decode;

use crate::system::home;
use crate::system::host::Host;

pub const MAX_BYTES: usize = 256 * 1024 * 1024;
const GIT_HEADER: &str = "diff --git ";

/// From a file, or from standard input for `-`.
pub fn read(host: &dyn Host, path: &str) -> Result<Vec<FileDiff>> {
    let too_large = format!("the diff is past the limit of {MAX_BYTES} bytes; check it in parts");
    if path != "-" {
        let full = home::absolute(host, path)?;
        let found = host.metadata(&full).filter(|it| !it.is_folder);
        let found = found.ok_or_else(|| anyhow!("{path} is no file; name a diff, or commits with --range"))?;
        ensure!(found.size <= MAX_BYTES as u64, too_large);
        // A pipe has no size, and must not pass for an empty diff.
        let is_pipe = found.size == 0 && ["/dev/", "/proc/"].iter().any(|folder| full.starts_with(folder));
        ensure!(!is_pipe, "{path} is no plain file; to read from a pipe, give - as the path");
        return parse(&host.read(&full)?);
    }
    let mut bytes = Vec::new();
    for chunk in std::iter::repeat_with(|| host.read_input()).take_while(|chunk| !chunk.is_empty()) {
        bytes.extend(chunk);
        ensure!(bytes.len() <= MAX_BYTES, too_large);
    }
    parse(&bytes)
}

fn without_colours(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        plain += part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m').unwrap_or(part);
    }
    plain
}

pub fn parse(bytes: &[u8]) -> Result<Vec<FileDiff>> {
    let text = without_colours(&decode(bytes).text).replace("\r\n", "\n");
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let is_combined = text.lines().any(|line| line.starts_with("@@@ "));
    ensure!(!is_combined, "this is the combined diff of a merge; name the commit with --range");
    let header = text.lines().find_map(|line| line.strip_prefix(GIT_HEADER));
    let options = if header.is_some() { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
    let prefixes = match header {
        None => Prefixes::Unknown,
        Some(_) if text.lines().filter_map(|line| line.strip_prefix(GIT_HEADER)).any(names_one_path) => {
            Prefixes::Absent
        }
        Some(_) => Prefixes::Present,
    };
    let mut files = Vec::new();
    for patch in PatchSet::parse_bytes(text.as_bytes(), options) {
        let patch = patch.map_err(|error| anyhow!("the diff cannot be read: {error}; give what `git diff` prints"))?;
        files.extend(file_diffs(&patch, prefixes));
    }
    Ok(files)
}

/// Whether paths start with a folder such as `a/`, which is not the project's.
#[derive(Clone, Copy, PartialEq)]
enum Prefixes {
    Present,
    Absent,
    /// Only git says.
    Unknown,
}

fn names_one_path(pair: &str) -> bool {
    pair.split_at_checked(pair.len() / 2).is_some_and(|(old, new)| new.strip_prefix(' ') == Some(old))
}

fn below_top(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, rest)| rest)
}

/// A rename removes one file and makes another, to which it adds only what differs.
fn file_diffs(patch: &FilePatch<[u8]>, prefixes: Prefixes) -> Vec<FileDiff> {
    let text = |path: &[u8]| String::from_utf8_lossy(path).into_owned();
    let unprefixed = |path: &[u8]| {
        let path = text(path);
        let is_usual = prefixes == Prefixes::Unknown && ["a/", "b/", "./"].iter().any(|it| path.starts_with(it));
        if is_usual || prefixes == Prefixes::Present { below_top(&path).to_owned() } else { path }
    };
    let hunks = patch.patch().as_text().map_or(&[][..], |it| it.hunks());
    let written = |path, fate| FileDiff { path, fate, edits: hunks.iter().flat_map(edits).collect() };
    let deleted = |path| FileDiff { path, fate: Fate::Deleted, edits: Vec::new() };
    match patch.operation() {
        FileOperation::Create(path) => vec![written(unprefixed(path), Fate::Created)],
        FileOperation::Delete(path) => vec![deleted(unprefixed(path))],
        FileOperation::Rename { from, to } => vec![deleted(text(from)), written(text(to), Fate::Created)],
        FileOperation::Copy { to, .. } => vec![written(text(to), Fate::Created)],
        FileOperation::Modify { original, modified } => {
            let [old, new] = [text(original), text(modified)];
            let compares_folders = old != new && new.contains('/') && below_top(&old) == below_top(&new);
            let path = if compares_folders { below_top(&new).to_owned() } else { unprefixed(modified) };
            // `diff -N` shows a missing file as an empty one.
            match hunks {
                [only] if prefixes == Prefixes::Unknown && only.new_range().end() == 0 => vec![deleted(path)],
                [only] if prefixes == Prefixes::Unknown && only.old_range().end() == 0 => {
                    vec![written(path, Fate::Created)]
                }
                _ => vec![written(path, Fate::Modified)],
            }
        }
    }
}

/// The runs of changed lines in a hunk, so that the amount of context makes no difference.
fn edits(hunk: &Hunk<[u8]>) -> Vec<Edit> {
    let text = |line: &[u8]| String::from_utf8_lossy(line).trim_end_matches('\n').to_owned();
    let mut number = hunk.new_range().start();
    let mut edits = Vec::new();
    let mut edit = Edit::default();
    for line in hunk.lines() {
        match line {
            Line::Delete(line) => edit.removed.push(text(line)),
            Line::Insert(line) => edit.added.push((number, text(line))),
            Line::Context(_) => edits.push(std::mem::take(&mut edit)),
        }
        number += usize::from(!matches!(line, Line::Delete(_)));
    }
    edits.push(edit);
    edits.retain(|edit| !edit.added.is_empty() || !edit.removed.is_empty());
    edits
}
