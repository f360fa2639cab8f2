//! Decides what goes into a packed log file and its segment. It writes nothing.

use std::collections::BTreeSet;

use sayonce_search::Document;

use super::batch::Batch;
use super::tiers::{self, Position, Tier};
use super::{RollUp, keys};
use crate::record::error::Result;
use crate::record::id::Id;
use crate::record::line::{self, Record, Subject, Type};
use crate::record::{fold, usage};

/// A tally takes a reading of all a memory's showings. Nearly every pack has a few of each rule, and leaves the sum to
/// the larger pack that will absorb it.
const WORTH_A_TALLY: usize = 20;

#[derive(Default)]
pub struct Pack {
    /// The records, as lines.
    pub log: Vec<u8>,
    pub documents: Vec<Document>,
    pub hides: Vec<Position>,
    /// Whether `log` holds other records than the batch did.
    pub differs: bool,
    purged: Vec<Id>,
    /// The memories of which it holds more than a purge marker.
    pub held: BTreeSet<Id>,
    /// The lowest of the kept tiers that still holds bytes of a purged memory, and so must be packed too.
    pub tainted_level: Option<usize>,
}

/// Tells which records add nothing to `all`, the records of their subject.
pub fn spent_among(all: &[Record]) -> impl Fn(&Record) -> bool + use<> {
    let is_old_revision = fold::spent_among(all);
    let is_tallied = usage::spent_among(all);
    move |record| is_old_revision(record) || is_tallied(record)
}

impl Pack {
    /// Packs `batch` to stand on the `kept` tiers.
    pub fn of(batch: Batch, kept: &[Tier], roll_up: &RollUp) -> Result<Self> {
        let mut pack = Self::default();
        // Memories sort before their usage, so `purged` is complete and sorted by the time usage is met.
        for (subject, mut own) in batch.subjects {
            let given = own.len();
            line::settle(&mut own);
            let is_memory = matches!(subject, Subject::Memory(_));
            let is_whole = is_memory || own.len() >= WORTH_A_TALLY;
            let below = if is_whole { tiers::find(kept, &subject, !is_memory)? } else { Vec::new() };
            if is_memory {
                pack.hides.extend(below.iter().map(|(position, _)| position));
            }
            let mut all = own.clone();
            all.extend(below.into_iter().flat_map(|(_, records)| records));
            line::settle(&mut all);

            let is_purged = match &subject {
                Subject::Memory(id) if fold::is_purged(&all) => {
                    pack.note_purge(id, kept)?;
                    true
                }
                Subject::Usage(id) => pack.purged.binary_search(id).is_ok() || is_purged_in(kept, id)?,
                _ => false,
            };
            if is_purged {
                own.retain(|record| record.kind == Type::Purge);
                all.retain(|record| record.kind == Type::Purge);
            } else {
                pack.held.extend(own.first().and_then(|record| record.memory.clone()));
                if is_whole && let Some(tally) = roll_up.tally(&all) {
                    pack.differs = true;
                    own.push(tally.clone());
                    all.push(tally);
                }
                let is_spent = spent_among(&all);
                own.retain(|record| !is_spent(record));
                all.retain(|record| !is_spent(record));
            }
            pack.differs |= own.len() != given;
            pack.log.extend(line::encode(&own));
            let indexed = if is_memory { &all } else { &own };
            if !indexed.is_empty() {
                let mut document = keys::document(&subject, indexed);
                document.payload.shrink_to_fit();
                pack.documents.push(document);
            }
        }
        Ok(pack)
    }

    fn note_purge(&mut self, id: &Id, kept: &[Tier]) -> Result<()> {
        self.purged.push(id.clone());
        for subject in [Subject::Memory(id.clone()), Subject::Usage(id.clone())] {
            for ((level, _), records) in tiers::find(kept, &subject, true)? {
                if records.iter().any(|record| record.kind != Type::Purge) {
                    self.tainted_level = Some(self.tainted_level.map_or(level, |lowest| lowest.min(level)));
                }
            }
        }
        Ok(())
    }
}

fn is_purged_in(tiers: &[Tier], id: &Id) -> Result<bool> {
    let found = tiers::find(tiers, &Subject::Memory(id.clone()), false)?;
    Ok(found.iter().any(|(_, records)| fold::is_purged(records)))
}
