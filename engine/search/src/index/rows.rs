//! What ranking knows about a document beyond its terms.
//!
//! Invariant: [`Row::order`] compares documents of different segments just as their numbers do within one.

use std::ops::Range;

use super::{Damage, Name, Traits, bytes::Reader};

pub(super) const FIXED_WIDTH: u64 = 35;
/// Only this much of an id takes part in breaking ties.
pub(super) const MAX_ID_BYTES: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub time: i64,
    pub position: u32,
    pub episode: Option<Name>,
    /// Compressed; zero for a document without terms.
    pub length: u8,
    pub traits: Traits,
    pub(super) payload: Range<u64>,
    pub(super) id: Vec<u8>,
}

impl Row {
    pub fn order(&self) -> (i64, u32, &[u8]) {
        (self.time, self.position, &self.id)
    }

    pub(super) fn write(&self, id_width: usize, out: &mut Vec<u8>) {
        out.extend(self.time.to_le_bytes());
        out.extend(self.position.to_le_bytes());
        out.extend(self.episode.map_or(0, |name| name.0).to_le_bytes());
        out.extend(self.payload.start.to_le_bytes());
        out.extend(((self.payload.end - self.payload.start) as u32).to_le_bytes());
        out.extend([self.length, self.traits.0, self.id.len() as u8]);
        out.extend(&self.id);
        out.resize(out.len() + id_width - self.id.len(), 0);
    }

    /// The id alone, which ends the row.
    pub(super) fn id_in(bytes: &[u8]) -> Result<&[u8], Damage> {
        let mut reader = Reader(bytes);
        let [.., id_len] = reader.array::<{ FIXED_WIDTH as usize }>()?;
        reader.bytes(id_len.into())
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Damage> {
        let mut reader = Reader(bytes);
        let time = reader.i64()?;
        let position = reader.u32()?;
        let episode = reader.u64()?;
        let start = reader.u64()?;
        let len = reader.u32()?;
        let [length, traits, id_len] = reader.array()?;
        Ok(Self {
            time,
            position,
            episode: (episode != 0).then_some(Name(episode)),
            length,
            traits: Traits(traits),
            payload: start..start.saturating_add(len.into()),
            id: reader.bytes(id_len.into())?.to_vec(),
        })
    }
}
