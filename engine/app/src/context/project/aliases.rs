//! What a project is known by. Aliases are records in its log, so they travel with it.

use anyhow::Result;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::line::{Header, Record, Subject, Type};
use sayonce_memory::record::time::Time;
use sayonce_memory::shelf::{Pace, Shelf};
use serde::{Deserialize, Serialize};

use crate::system::home::Home;
use crate::system::paths;

/// The body of an `alias` record.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Alias {
    Remote {
        value: String,
    },
    RootCommit {
        value: String,
    },
    Path {
        value: String,
        /// When the repository or folder there was made; 0 if unknown.
        birth: i64,
        /// The user split it off, so what it shares with other projects means nothing.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        apart: bool,
    },
    /// The key of a project that was merged into this one.
    Key {
        value: Id,
    },
}

/// A project in the store.
#[derive(Debug, Clone)]
pub struct Known {
    pub key: Id,
    /// Oldest first.
    pub aliases: Vec<(Time, Alias)>,
}

impl Known {
    pub fn from_records(key: Id, records: &[Record]) -> Self {
        let aliases = records.iter().filter(|it| it.kind == Type::Alias).filter_map(|it| Some((it.at, it.body()?)));
        Self { key, aliases: aliases.collect() }
    }

    pub fn read(home: &Home, key: &Id) -> Result<Self> {
        let records = home.project_shelf(key, Pace::Prompt).read(|snapshot| snapshot.records(&Subject::Shelf))?;
        Ok(Self::from_records(key.clone(), &records))
    }

    /// Every project that can be read.
    pub fn all(home: &Home) -> Vec<Self> {
        home.project_keys().unwrap_or_default().iter().flat_map(|key| Self::read(home, key)).collect()
    }

    pub fn each(&self) -> impl DoubleEndedIterator<Item = &Alias> {
        self.aliases.iter().map(|(_, alias)| alias)
    }

    pub fn has(&self, alias: &Alias) -> bool {
        self.each().any(|known| known == alias)
    }

    pub fn has_remote(&self) -> bool {
        self.each().any(|alias| matches!(alias, Alias::Remote { .. }))
    }

    pub fn has_root_commit(&self) -> bool {
        self.each().any(|alias| matches!(alias, Alias::RootCommit { .. }))
    }

    /// Where it has been seen, latest first.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.each().rev().filter_map(|alias| match alias {
            Alias::Path { value, .. } => Some(value.as_str()),
            _ => None,
        })
    }

    pub fn name(&self) -> &str {
        self.paths().next().map_or(self.key.as_str(), paths::name)
    }

    /// Whether these are one repository, by what holds on every machine. Templates share a root commit, so that counts
    /// only if no remotes tell them apart.
    pub fn is_same_repository(&self, other: &Self) -> bool {
        let has_key = |a: &Self, b: &Self| a.has(&Alias::Key { value: b.key.clone() });
        let is_shared = |alias: &Alias| match alias {
            Alias::Remote { .. } => other.has(alias),
            Alias::RootCommit { .. } => other.has(alias) && !(self.has_remote() && other.has_remote()),
            _ => false,
        };
        has_key(self, other) || has_key(other, self) || self.each().any(is_shared)
    }
}

pub fn write(shelf: &Shelf, aliases: impl IntoIterator<Item = Alias>) -> Result<()> {
    let record = |alias: Alias| {
        let id = Id::derived(&["alias", &serde_json::to_string(&alias).unwrap_or_default()]);
        Header::new(Type::Alias, id, None, Time(shelf.storage().now())).with(&alias)
    };
    Ok(shelf.write(&aliases.into_iter().map(record).collect::<Vec<_>>())?)
}
