//! Ids of memories, records, projects and files.
//!
//! Invariant: an id is twelve lower-case letters and digits, so it is safe in a path, a command and a prompt.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::error::Error;

const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
pub(crate) const LENGTH: usize = 12;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Id(String);

impl std::borrow::Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Id {
    /// The same parts give the same id on every machine and in every release.
    pub fn derived(parts: &[&str]) -> Self {
        let mut hash = Sha256::new();
        for part in parts {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        Self::spell(&hash.finalize()[..LENGTH])
    }

    pub(crate) fn spell(bytes: &[u8]) -> Self {
        Self(bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Id {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let is_id = text.len() == LENGTH && text.bytes().all(|b| b.is_ascii_digit() || b.is_ascii_lowercase());
        if is_id { Ok(Self(text)) } else { Err(Error::NotFound(text.chars().take(40).collect())) }
    }
}

impl FromStr for Id {
    type Err = Error;

    /// Accepts an id as it is copied from output, brackets and all.
    fn from_str(text: &str) -> Result<Self, Error> {
        bare(text).try_into()
    }
}

/// An id or the start of one, without what is copied along with it.
pub(crate) fn bare(typed: &str) -> String {
    typed.trim().trim_matches(['[', ']']).to_ascii_lowercase()
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_do_not_run_together() {
        assert_ne!(Id::derived(&["ab", "c"]), Id::derived(&["a", "bc"]));
    }

    #[test]
    fn a_path_is_no_id() {
        assert!("../../../etc".parse::<Id>().is_err());
        assert_eq!("[ABCDEFGH1234]".parse::<Id>().unwrap().as_str(), "abcdefgh1234");
    }
}
