//! The files on the remote's branch: the logs, laid out as in a home.
//!
//! Invariant: a file changes only when one of its records goes, however the files were laid out. So homes that agree
//! push nothing, a push is as small as its news, and release 0.1.0 may lay the files out in its own way.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Result, ensure};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::line::{FORMAT, Record, Seal, Type};

use super::git::{BRANCH, Files};
use super::union::{Logs, Owner};
use crate::system::text_file;

const MARKER: &str = "sayonce-sync.txt";
const MARKER_TEXT: &str = "`sayonce sync` keeps memory logs on this branch. Keep the repository private.\n";
/// Git hosts refuse large files.
const FILE_BYTES: usize = 8 * 1024 * 1024;
/// Every commit lists all of a log's files, so this many of one size are merged.
const MERGED_AT_ONCE: usize = 16;
/// Files up to this are all of one size.
const SMALL_BYTES: usize = 2048;

fn owner_of(path: &str) -> Option<Owner> {
    let (owner, name) = path.split_once("/log/")?;
    let is_log = name.ends_with(".jsonl") && !name.contains(|c: char| c == '/' || c.is_control());
    if !is_log {
        return None;
    }
    owner.parse().ok()
}

pub fn is_ours(path: &str) -> bool {
    path == MARKER || owner_of(path).is_some()
}

/// A line that is not taken. It stays on the remote, in its file, for whoever can make sense of it.
pub struct Stray {
    path: String,
    line: Vec<u8>,
    cause: Cause,
}

enum Cause {
    Newer(u32),
    Altered(Id),
    Unreadable,
}

impl Stray {
    /// The id of the record that it is an altered copy of.
    pub fn copy_of(&self) -> Option<&Id> {
        if let Cause::Altered(id) = &self.cause { Some(id) } else { None }
    }

    /// Whether it may hold the words of one of the `purged` memories. A later release erases its own.
    pub fn names_any(&self, purged: &BTreeSet<Id>) -> bool {
        let line = String::from_utf8_lossy(&self.line);
        !matches!(self.cause, Cause::Newer(_)) && line.split('"').any(|word| purged.contains(word))
    }
}

/// One sentence for each, with the line at which `write` puts it.
pub fn describe(strays: &[Stray]) -> Vec<String> {
    let mut numbers: BTreeMap<&str, usize> = BTreeMap::new();
    let mut sentences = Vec::new();
    for Stray { path, cause, .. } in strays {
        let number = numbers.entry(path).or_default();
        *number += 1;
        let by_hand = "mend or delete that line in a clone, and push";
        let trouble = match cause {
            Cause::Newer(format) => format!("is of format {format}, from a newer sayonce; upgrade sayonce here"),
            Cause::Altered(_) => {
                format!("was changed after it was written; sync the machine that wrote it, or {by_hand}")
            }
            Cause::Unreadable => format!("is no record; {by_hand}"),
        };
        sentences.push(format!("line {number} of {path} on the remote's branch `{BRANCH}` {trouble}"));
    }
    sentences
}

fn lines_of(path: &str, bytes: &[u8]) -> Vec<Vec<u8>> {
    // Only UTF-16 is decoded as a whole, so that a stray byte costs no more than its own line.
    let is_wide = bytes.iter().take(4).any(|&byte| byte == 0);
    let decoded = is_wide.then(|| text_file::decode(path, bytes.to_vec()).ok()).flatten();
    let bytes = decoded.as_ref().map_or(bytes, |(text, _)| text.as_bytes());
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).map(<[u8]>::to_vec).collect()
}

fn parse(line: &[u8]) -> Result<Record, Cause> {
    let record = Record::parse(line);
    let format = record.as_ref().map(|it| it.format).or_else(|| Record::format_of(line));
    match (record, format) {
        (_, Some(newer)) if newer > FORMAT => Err(Cause::Newer(newer)),
        (Some(record), _) if record.seal() == Seal::Broken => Err(Cause::Altered(record.id)),
        (Some(record), _) => Ok(record),
        (None, _) => Err(Cause::Unreadable),
    }
}

pub fn read(files: &Files) -> Result<(Logs, Vec<Stray>)> {
    ensure!(
        files.contains_key(MARKER),
        "the remote has a branch `{BRANCH}` that sync did not make; rename that branch, or use another repository"
    );
    let mut logs = Logs::new();
    let mut strays = Vec::new();
    for (path, bytes) in files {
        let Some(owner) = owner_of(path) else { continue };
        let records = logs.entry(owner).or_default();
        for line in lines_of(path, bytes) {
            match parse(&line) {
                Ok(record) if record.kind == Type::Pack => {}
                Ok(record) => records.push(record),
                Err(cause) => strays.push(Stray { path: path.clone(), line, cause }),
            }
        }
    }
    Ok((logs, strays))
}

/// The files that hold `logs` and `strays`, and differ least from those `before`. Each log must be settled.
pub fn write(before: &Files, logs: &Logs, strays: &[Stray]) -> Files {
    let mut files = Files::from([(MARKER.to_owned(), MARKER_TEXT.into())]);
    for stray in strays {
        files.entry(stray.path.clone()).or_default().extend(stray.line.iter().chain(b"\n"));
    }
    for (owner, records) in logs {
        let mut unplaced: HashSet<_> = records.iter().map(|record| record.line().as_bytes()).collect();
        let mut own = Files::new();
        for (path, bytes) in before.iter().filter(|(path, _)| owner_of(path).as_ref() == Some(owner)) {
            let kept = lines_of(path, bytes).into_iter().filter(|line| unplaced.remove(line.as_slice()));
            let kept: Vec<u8> = kept.flat_map(|line| line.into_iter().chain([b'\n'])).collect();
            match files.get_mut(path) {
                Some(with_strays) => with_strays.extend(kept),
                None if kept.is_empty() => {}
                None => drop(own.insert(path.clone(), kept)),
            }
        }
        let news = records.iter().map(|record| record.line().as_bytes()).filter(|line| unplaced.contains(line));
        for bytes in in_files(news) {
            add(&mut own, owner, bytes);
        }
        files.extend(own);
    }
    files
}

fn in_files<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Vec<Vec<u8>> {
    let mut files: Vec<Vec<u8>> = Vec::new();
    for line in lines {
        let mut file = files.pop_if(|last| last.len() < FILE_BYTES).unwrap_or_default();
        file.extend(line.iter().chain(b"\n"));
        files.push(file);
    }
    files
}

fn size_class(bytes: &[u8]) -> u32 {
    (bytes.len() * MERGED_AT_ONCE / SMALL_BYTES).max(1).ilog(MERGED_AT_ONCE)
}

/// Adds a file to a log's, merged with those of its size if there are many.
fn add(own: &mut Files, owner: &Owner, mut bytes: Vec<u8>) {
    loop {
        let class = size_class(&bytes);
        let is_peer = |other: &[u8]| size_class(other) == class && other.len() <= FILE_BYTES / MERGED_AT_ONCE;
        if own.values().filter(|other| is_peer(other)).count() + 1 < MERGED_AT_ONCE {
            break;
        }
        bytes.extend(
            own.extract_if(.., |_, other| is_peer(other)).take(MERGED_AT_ONCE - 1).flat_map(|(_, other)| other),
        );
    }
    let name = Id::derived(&[&String::from_utf8_lossy(&bytes)]);
    own.entry(format!("{owner}/log/{name}.jsonl")).or_default().extend(bytes);
}
