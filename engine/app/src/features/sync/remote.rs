//! The repository that a home syncs with.
//!
//! Invariant: its address may hold credentials, so only git is given it whole.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::time::Time;
use sayonce_text::redact;
use sayonce_text::words::one_line;
use serde::{Deserialize, Serialize};

use crate::system::home::{self, Home};
use crate::system::host::{Durability, Host};
use crate::system::{json, paths};

const FILE: &str = "sync.json";
/// A shorter part of an address, such as the user `git`, is no secret and turns up in other words.
const MIN_SECRET_BYTES: usize = 4;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Remote(String);

/// What the last sync that succeeded left behind.
#[derive(Serialize, Deserialize)]
pub struct Last {
    pub remote: Remote,
    pub at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agreed: Option<Agreement>,
}

/// Both sides, when they last held the same. While neither has changed, a sync has nothing to do.
#[derive(Serialize, Deserialize)]
pub struct Agreement {
    pub commit: String,
    /// A digest of this home's logs, and of the settings that choose among them.
    pub home: Id,
    pub left_out: BTreeSet<String>,
}

impl Last {
    pub fn read(home: &Home) -> Result<Option<Self>> {
        let path = home.file(FILE);
        let read = |_| Ok::<_, anyhow::Error>(json::parse_leniently(&home.host.read(&path)?)?);
        let last = home.host.metadata(&path).map(read).transpose().ok();
        last.with_context(|| format!("{path} cannot be read; name the remote again with `sayonce sync REMOTE`"))
    }

    pub fn save(&self, home: &Home) -> Result<()> {
        Ok(home.host.publish(&home.file(FILE), json::line(self).as_bytes(), Durability::Durable)?)
    }
}

impl Remote {
    /// A folder is made absolute, so that it is the same from wherever `sync` runs next.
    pub fn parse(host: &dyn Host, text: &str) -> Result<Self> {
        let text = text.trim();
        ensure!(
            !text.is_empty() && !text.starts_with('-') && !text.contains(char::is_control),
            "that is no remote; give a git repository's address or folder"
        );
        let names_host = text.split('/').next().is_some_and(|start| start.contains(':')) && !paths::is_absolute(text);
        Ok(Self(if names_host { text.to_owned() } else { home::absolute(host, text)? }))
    }

    pub fn for_git(&self) -> &str {
        &self.0
    }

    /// The address without its credentials and query, and those two.
    fn split(&self) -> (String, [&str; 2]) {
        let (scheme, rest) = self.0.split_at(self.0.find("://").map_or(0, |at| at + "://".len()));
        let (credentials, rest) = match rest.rsplit_once('@') {
            Some((start, place)) if !paths::is_absolute(rest) && (!scheme.is_empty() || start.contains(':')) => {
                (start, place)
            }
            _ => ("", rest),
        };
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        (format!("{scheme}{place}"), [credentials, query])
    }

    /// What git said, safe to print.
    pub fn censor(&self, message: &str) -> String {
        let (shown, hidden) = self.split();
        let secrets = hidden.into_iter().flat_map(|it| it.split([':', '@', '/', '&', '=', '?', '#']));
        let secrets = secrets.filter(|secret| secret.len() >= MIN_SECRET_BYTES);
        let message = secrets.fold(message.replace(&self.0, &shown), |text, it| text.replace(it, "[redacted]"));
        redact::screen(&one_line(&message)).into_owned()
    }
}

impl std::fmt::Display for Remote {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&one_line(&self.split().0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_never_shown() {
        for (address, shown) in [
            ("https://me:hunter2@example.com/m.git", "https://example.com/m.git"),
            ("https://hunter2@example.com/m.git", "https://example.com/m.git"),
            ("https://me:a/b@hunter2@example.com/m.git", "https://example.com/m.git"),
            ("https://example.com/m.git?key=hunter2", "https://example.com/m.git"),
            ("me:hunter2@example.com:m.git", "example.com:m.git"),
        ] {
            let remote = Remote(address.into());
            assert_eq!(remote.to_string(), shown);
            assert!(!remote.censor(&format!("cannot reach {address} as hunter2")).contains("hunter2"), "{address}");
        }
        for plain in ["git@example.com:me/m.git", "/mnt/me@home/m.git", "C:/me@home/m.git"] {
            assert_eq!(Remote(plain.into()).to_string(), plain);
        }
    }
}
