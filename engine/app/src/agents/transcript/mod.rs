//! What is common to reading any client's transcripts.

pub mod conversation;
pub mod moment;

use anyhow::Result;
use memchr::memmem;
use sayonce_memory::record::time::Time;
use sayonce_memory::storage::log::for_each_line;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::moment::Moment;
use crate::agents::machine::Machine;
use crate::system::host::Host;
use crate::system::json;

/// Where one client keeps its past sessions, and how they are read.
pub struct Transcripts {
    /// What `import` calls them.
    pub title: &'static str,
    pub places: fn(Machine) -> Vec<String>,
    pub keeping: Keeping,
    pub reader: fn() -> Box<dyn Reader>,
}

pub enum Keeping {
    /// JSON Lines, with one session to a file.
    Files {
        recognises: fn(&Opening) -> bool,
        /// What `record` says of the whole file, if it is one that does.
        head: fn(&dyn Host, path: &str, record: &Value) -> Option<Head>,
    },
    /// SQLite. A session that stands in several of the schemas is read from the first.
    Database { name: &'static [&'static str], schemas: &'static [Schema] },
}

pub struct Schema {
    /// A database has this schema if it has this table.
    pub table: &'static str,
    /// Selects each session's `row`, `id`, `parent`, `folder`, `began` and `size`.
    pub sessions: &'static str,
    /// Selects, in order, the records of the session whose `row` stands for the `?`.
    pub records: &'static str,
}

/// The start of a file that may be a transcript.
pub struct Opening<'a> {
    pub text: &'a str,
    pub has_key: &'a dyn Fn(&str) -> bool,
}

/// Reads the records of one file, in order.
pub trait Reader {
    /// Adds what `record` tells to `moments`. Records and fields that it does not know tell nothing.
    fn read(&mut self, record: Value, moments: &mut Vec<Moment>);

    /// Adds what only the end of the file settles.
    fn end(&mut self, _moments: &mut Vec<Moment>) {}
}

pub struct Head {
    pub session: String,
    /// Where the client was started, or a mere name if it does not say.
    pub folder: String,
    /// It is a subagent's, so its prompts are no person's.
    pub is_delegated: bool,
}

/// The records from `offset` on that hold `mark`.
pub fn records_with(host: &dyn Host, path: &str, offset: u64, mark: &str) -> Result<Vec<Value>> {
    let finder = memmem::Finder::new(mark);
    let mut records = Vec::new();
    for_each_line(&*host.open(path)?, offset, |line| {
        if finder.find(line).is_some() {
            records.extend(json::parse_leniently::<Value>(line).ok());
        }
    })?;
    Ok(records)
}

/// How far a session's transcript has been read.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bookmark {
    pub offset: u64,
    /// A fork begins with a copy of its parent, whose records are older than this.
    pub since: Time,
}

impl Bookmark {
    pub fn is_worth_moving_to(&self, offset: u64) -> bool {
        // Reading this much again costs less than noting that it has been read.
        const REREAD_BYTES: u64 = 64 * 1024;
        offset < self.offset || offset - self.offset > REREAD_BYTES
    }
}
