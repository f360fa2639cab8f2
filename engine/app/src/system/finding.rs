//! What `doctor` has to say of one thing.

use sayonce_memory::record::id::Id;
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub name: String,
    pub health: Health,
    /// What was proved, or the cause and the mend.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    Warning,
    Failed,
}

pub fn newer_line(file: &str) -> String {
    format!(
        "{file} has a line from a newer sayonce, so this log is neither written to nor synced; upgrade sayonce, or \
         delete the line if no sayonce wrote it"
    )
}

pub fn altered_line(record: &Id) -> String {
    format!(
        "the line of record {record} was changed after it was written, so it is not synced; undo the change, or delete \
         its \"sum\" field if the change is meant"
    )
}
