//! Drops a shelf's oldest records. Only history does this, since a synced record would come back.

use std::collections::BTreeSet;

use super::batch::Batch;
use super::snapshot::Layout;
use super::{Effort, Shelf};
use crate::record::error::{Error, Result, StorageError};
use crate::record::line::{self, Record, Type};
use crate::record::time::Time;
use crate::storage::log;

impl Shelf {
    pub fn log_bytes(&self) -> Result<u64> {
        Ok(log::list(self.storage(), &self.log_folder())?.iter().map(|file| file.size).sum())
    }

    /// Whether the index has a memory from before `time`.
    pub fn has_indexed_before(&self, time: Time) -> Result<bool> {
        for tier in Layout::of(self, true)?.tiers {
            // What is not a memory has the time 0.
            if !tier.segment.between(Some(1), Some(time.0))?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Visits the log a file at a time, which bounds what is held in memory. One that is packed meanwhile is missed.
    fn for_each_file(&self, mut visit: impl FnMut(&String, Vec<Record>) -> Result<()>) -> Result<()> {
        for file in log::list(self.storage(), &self.log_folder())? {
            let mut batch = Batch::default();
            match batch.read(self.storage(), &format!("{}/{}", self.log_folder(), file.name), |_| true) {
                Err(StorageError::NotFound(_)) => continue,
                other => other?,
            }
            if let Some(format) = batch.newer_format {
                return Err(Error::NewerFormat(format));
            }
            self.set_aside(&batch.damaged)?;
            visit(&file.name, batch.subjects.into_values().flatten().collect())?;
        }
        Ok(())
    }

    /// The earliest time from which on the records fit in `max_bytes`.
    pub(crate) fn start_of_last(&self, max_bytes: u64) -> Result<Time> {
        // A record that is being packed is in two files, and counts once.
        let mut sizes = BTreeSet::new();
        self.for_each_file(|_, records| {
            sizes.extend(records.iter().map(|record| (record.at, record.id.clone(), record.line().len() as u64 + 1)));
            Ok(())
        })?;
        let mut total = 0;
        for (time, _, size) in sizes.into_iter().rev() {
            total += size;
            if total > max_bytes {
                return Ok(Time(time.0 + 1));
            }
        }
        Ok(Time::default())
    }

    /// Drops the revisions written before `time`. Markers stay, so that nothing forgotten or purged returns.
    pub(crate) fn drop_before(&self, time: Time) -> Result<()> {
        self.for_each_file(|name, mut records| {
            let before = records.len();
            records.retain(|record| record.kind != Type::Memory || record.at >= time);
            if records.len() == before {
                return Ok(());
            }
            if !records.is_empty() {
                log::publish(self.storage(), &self.log_folder(), &line::encode(&records))?;
            }
            log::remove(self.storage(), &self.log_folder(), &[name])
        })?;
        self.upkeep(Effort::Full)
    }
}
