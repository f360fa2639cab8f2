//! What setup remembers between runs, and its backups. Both are private files under the store's `setup` folder.
//!
//! Invariant: the ledger only refines an uninstall. Without it our entries still go, and at worst an empty file or
//! folder stays behind.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Site;
use super::command::Program;
use super::entries::Target;
use crate::system::host::Durability;
use crate::system::paths::{self, join};

const BACKUPS_PER_FILE: usize = 5;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// The programs that setup has registered on this machine.
    pub programs: BTreeSet<Program>,
    /// The folders that setup made.
    pub folders: BTreeSet<String>,
    /// The files that hold our entries, and what each section of them was before.
    files: BTreeMap<String, BTreeMap<String, Origin>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// Setup made the file.
    Absent,
    /// The path of a backup from before our entries were added.
    Backup(String),
    /// Our entries were there already.
    Unknown,
}

impl Ledger {
    pub fn load(site: &Site) -> Self {
        let bytes = site.host.read(&Self::path(site)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn save(&self, site: &Site) -> Result<()> {
        if *self != Self::load(site) {
            site.host.publish(&Self::path(site), &serde_json::to_vec_pretty(self)?, Durability::Durable)?;
        }
        Ok(())
    }

    fn path(site: &Site) -> String {
        join(site.store_home, "setup/ledger.json")
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn origin(&self, target: &Target) -> Option<&Origin> {
        self.files.get(&target.path)?.get(&target.section.join("/"))
    }

    pub fn record(&mut self, target: &Target, origin: Origin) {
        self.files.entry(target.path.clone()).or_default().insert(target.section.join("/"), origin);
    }

    pub fn forget(&mut self, target: &Target) {
        if let Some(sections) = self.files.get_mut(&target.path) {
            sections.remove(&target.section.join("/"));
        }
        self.files.retain(|_, sections| !sections.is_empty());
    }

    /// Saves `bytes` as the newest backup of `path`, drops the oldest that no uninstall needs, and says where it is.
    pub fn back_up(&self, site: &Site, client: &str, path: &str, bytes: &[u8]) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        path.hash(&mut hasher);
        let folder = join(site.store_home, &format!("setup/backups/{client}-{:08x}", hasher.finish() as u32));
        let mut earlier: Vec<(u64, String)> = (site.host.list(&folder)?.into_iter())
            .filter_map(|entry| Some((entry.name.split('-').next()?.parse().ok()?, join(&folder, &entry.name))))
            .collect();
        earlier.sort();
        let number = earlier.last().map_or(1, |(last, _)| last.saturating_add(1));
        let backup = join(&folder, &format!("{number}-{}", paths::name(path)));
        site.host.publish(&backup, bytes, Durability::Durable)?;
        for (_, old) in earlier.into_iter().rev().skip(BACKUPS_PER_FILE - 1) {
            let origin = Origin::Backup(old.clone());
            if !self.files.values().flat_map(BTreeMap::values).any(|needed| *needed == origin) {
                site.host.remove(&old)?;
            }
        }
        Ok(backup)
    }
}
