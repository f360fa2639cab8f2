//! The records of some log files, grouped by subject.

use std::collections::BTreeMap;

use crate::record::error::StorageError;
use crate::record::line::{FORMAT, Record, Subject, Type};
use crate::storage::Storage;
use crate::storage::log::for_each_line;

#[derive(Default)]
pub struct Batch {
    pub subjects: BTreeMap<Subject, Vec<Record>>,
    /// Lines that are no record.
    pub damaged: Vec<Vec<u8>>,
    /// The highest format seen, if it is newer than this release's.
    pub newer_format: Option<u32>,
    /// The first file that has such a line.
    pub newer_file: Option<String>,
}

impl Batch {
    /// Adds the lines of one file that `wanted` accepts.
    pub fn read(
        &mut self,
        storage: &dyn Storage,
        path: &str,
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<(), StorageError> {
        for_each_line(&*storage.open(path)?, 0, |line| {
            if wanted(line) {
                self.add(line);
            }
        })?;
        if self.newer_format.is_some() {
            self.newer_file.get_or_insert_with(|| path.to_owned());
        }
        Ok(())
    }

    fn add(&mut self, line: &[u8]) {
        let record = Record::parse(line);
        let format = record.as_ref().map(|record| record.format).or_else(|| Record::format_of(line));
        match (record, format) {
            (_, Some(newer)) if newer > FORMAT => self.newer_format = self.newer_format.max(format),
            (Some(record), _) if record.kind == Type::Pack => {}
            // Most subjects have one record, and a vector's first growth makes room for four.
            (Some(record), _) => {
                self.subjects.entry(record.subject()).or_insert_with(|| Vec::with_capacity(1)).push(record)
            }
            (None, _) => self.damaged.push(line.to_vec()),
        }
    }
}
