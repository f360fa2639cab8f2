//! The files on the remote's branch: the logs, laid out as in a home.
//!
//! Invariant: the same records give the same files, however a home has packed them. Homes that agree push nothing.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use sayonce_memory::log::record::{self, FORMAT, Record, Type};
use sayonce_memory::time::Zone;

use super::git::{BRANCH, Files};
use super::union::{Logs, Owner};
use crate::text_file;

const MARKER: &str = "sayonce-sync.txt";
const MARKER_TEXT: &str = "`sayonce sync` keeps memory logs on this branch. Keep the repository private.\n";
/// Git hosts refuse large files.
const FILE_BYTES: usize = 8 * 1024 * 1024;

fn owner_of(path: &str) -> Option<Owner> {
    let (owner, name) = path.split_once("/log/")?;
    let is_log = name.ends_with(".jsonl") && !name.contains(|c: char| c == '/' || c.is_control());
    owner.parse().ok().filter(|_| is_log)
}

pub fn is_ours(path: &str) -> bool {
    path == MARKER || owner_of(path).is_some()
}

/// The records in `files`. Nothing is taken from a branch with a line that is none, since the next push would drop it.
pub fn read(files: &Files) -> Result<Logs> {
    ensure!(
        files.contains_key(MARKER),
        "the remote has a branch `{BRANCH}` that sync did not make; rename that branch, or use another repository"
    );
    let mut logs = Logs::new();
    for (path, bytes) in files {
        let Some(owner) = owner_of(path) else { continue };
        let (name, records) = (format!("{path} on the remote's branch `{BRANCH}`"), logs.entry(owner).or_default());
        let (text, _) = text_file::decode(&name, bytes.clone())?;
        for (number, line) in (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()) {
            let record = Record::parse(line.as_bytes());
            let format = record.as_ref().map(|it| it.format).or_else(|| Record::format_of(line.as_bytes()));
            match (record, format) {
                (_, Some(newer)) if newer > FORMAT => {
                    bail!("the remote holds format {newer}, from a newer sayonce; upgrade sayonce here")
                }
                (Some(record), _) => records.extend((record.kind != Type::Pack).then_some(record)),
                (None, _) => {
                    bail!("line {number} of {name} is no record; mend or delete that line in a clone, and push")
                }
            }
        }
    }
    Ok(logs)
}

/// One file a month, so that old ones seldom change. Each log must be settled.
pub fn write(logs: &Logs) -> Files {
    let mut files = Files::from([(MARKER.to_owned(), MARKER_TEXT.into())]);
    for (owner, records) in logs {
        let mut months: BTreeMap<String, usize> = BTreeMap::new();
        for record in records {
            let date = record.at.date(Zone::UTC).to_string();
            let month = date.rsplit_once('-').map_or(date.as_str(), |(month, _)| month);
            let written = months.entry(month.to_owned()).or_default();
            let path = format!("{owner}/log/{month}.{}.jsonl", *written / FILE_BYTES + 1);
            *written += record.line().len();
            files.entry(path).or_default().extend(record::encode([record]));
        }
    }
    files
}
