//! Ids made of the host's random bytes.

use super::Storage;
use crate::record::id::{Id, LENGTH};

impl Id {
    pub fn random(storage: &dyn Storage) -> Self {
        let mut bytes = [0; LENGTH];
        storage.random(&mut bytes);
        Self::spell(&bytes)
    }
}
