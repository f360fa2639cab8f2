//! A note that some work is being done, or is to be left alone for a while. It only saves work, and expires by itself.
//!
//! Each claimant appends a line, and the first line that has not expired holds. So of many who start at once, one wins.

use super::{Durability, Storage};
use crate::record::id::Id;
use crate::record::time::HOUR;

/// A lease further ahead than this was written by a wrong clock.
const LONGEST_MS: i64 = HOUR;
/// The line of a claimant who lost must not outlast the winner's for long.
const CLAIM_MS: u32 = 5000;

pub struct Lease<'a> {
    storage: &'a dyn Storage,
    path: String,
}

impl<'a> Lease<'a> {
    pub fn new(storage: &'a dyn Storage, path: String) -> Self {
        Self { storage, path }
    }

    fn holder(&self) -> Option<Id> {
        let bytes = self.storage.read(&self.path).ok()?;
        let mut claims = bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<(i64, Id)>);
        let now = self.storage.now();
        claims.find(|(until, _)| (1..=LONGEST_MS).contains(&until.saturating_sub(now))).map(|(_, claimant)| claimant)
    }

    fn line(&self, milliseconds: u32, claimant: &Id) -> String {
        format!("\n[{},\"{claimant}\"]\n", self.storage.now() + i64::from(milliseconds))
    }

    pub fn is_held(&self) -> bool {
        self.holder().is_some()
    }

    /// Says whether this process now holds it.
    pub fn take(&self, milliseconds: u32) -> bool {
        let me = Id::random(self.storage);
        let claim = || self.storage.append(&self.path, self.line(CLAIM_MS.min(milliseconds), &me).as_bytes()).is_ok();
        let is_won = !self.is_held() && claim() && self.holder() == Some(me);
        is_won && (milliseconds <= CLAIM_MS || self.extend(milliseconds))
    }

    /// Holds it for so long from now, whoever had it, and says whether that could be written.
    pub fn extend(&self, milliseconds: u32) -> bool {
        let line = self.line(milliseconds, &Id::random(self.storage));
        self.storage.publish(&self.path, line.as_bytes(), Durability::Disposable).is_ok()
    }

    pub fn release(&self) {
        self.storage.remove(&self.path).ok();
    }
}
