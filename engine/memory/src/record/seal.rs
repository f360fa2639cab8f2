//! The checksum by which a line shows that it is still as it was written.
//!
//! Invariant: a sealed line sorts before the same record's unsealed one. A release that knows no checksums keeps the
//! line that sorts first, so it chooses as this one does.

use xxhash_rust::xxh64::xxh64;

const OPENING: &str = r#"{"v":1,"#;
const FIELD: &str = r#""sum":""#;
/// What a purge leaves of a showing's evidence. It sorts before any evidence, so that line is the one that stays.
pub(super) const NO_EVIDENCE: &str = r#""evidence":" ""#;

/// From the most trusted to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Seal {
    Intact,
    /// It has no checksum: release 0.1.0 wrote it, or a person.
    Absent,
    Broken,
}

fn sum(fields: &str) -> String {
    format!("{:08x}", xxh64(fields.as_bytes(), 0) as u32)
}

/// The checksum, and the fields after it, which it covers.
fn split(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix(OPENING)?.strip_prefix(FIELD)?.split_once("\",")
}

pub(super) fn of(line: &str) -> Seal {
    match split(line) {
        None => Seal::Absent,
        // Every release blanks evidence in place.
        Some((given, fields)) if given == sum(fields) || fields.contains(NO_EVIDENCE) => Seal::Intact,
        Some(_) => Seal::Broken,
    }
}

/// A line that another program has laid out stays as it is.
pub(super) fn add(line: &str) -> String {
    match line.strip_prefix(OPENING) {
        Some(fields) => format!("{OPENING}{FIELD}{}\",{fields}", sum(fields)),
        None => line.to_owned(),
    }
}

pub(super) fn remove(line: &str) -> String {
    split(line).map_or_else(|| line.to_owned(), |(_, fields)| format!("{OPENING}{fields}"))
}
