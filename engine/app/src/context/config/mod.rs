//! The settings in `config.toml`. A table `[projects.KEY.…]` overrides them for one project.
//!
//! Invariant: settings come from the home and the environment alone, never from a repository.

pub mod keys;
mod value;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use sayonce_memory::record::id::Id;
use sayonce_memory::session::learn::Capture;
use sayonce_memory::store::history::Retention;
use sayonce_memory::store::inject::Budget;
use sayonce_search::VectorSearch;
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

pub use self::keys::Key;
pub use self::value::{parse_flag, spell};
use crate::system::home::Home;
use crate::system::host::{Durability, Host};
use crate::system::text_file::{self, Encoding};

const FILE: &str = "config.toml";
const MAX_FILE_BYTES: u64 = 1024 * 1024;
const PROJECTS: &str = "projects";

/// Where a setting got its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Default,
    User,
    Project,
    Environment,
}

#[derive(Default)]
pub struct Config {
    values: BTreeMap<&'static str, (Value, Source)>,
    /// Why the file could not be used. Defaults then hold, except that nothing is captured.
    pub fault: Option<String>,
    /// Names in the file that are no setting of this release.
    pub unknown: Vec<String>,
    /// One of those that may be meant to turn capture off. Nothing is captured while there is one.
    pub doubtful: Option<String>,
}

pub fn path(home: &Home) -> String {
    home.file(FILE)
}

/// A variable that is there to turn something off does so however it is spelled, unless it clearly says on.
pub fn switch(host: &dyn Host, name: &str) -> Option<bool> {
    host.variable(name).map(|text| parse_flag(&text) == Some(true))
}

fn read(home: &Home) -> Result<(DocumentMut, Encoding)> {
    let path = path(home);
    if home.host.metadata(&path).is_none() {
        return Ok(Default::default());
    }
    let (text, encoding) = text_file::read(&*home.host, &path, MAX_FILE_BYTES)?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let document = text.parse().map_err(|error: toml_edit::TomlError| {
        let line =
            error.span().map_or(0, |span| text[..text.floor_char_boundary(span.start)].matches('\n').count()) + 1;
        anyhow!("{path} is not valid TOML at line {line}: {}; mend that line", error.message().trim())
    })?;
    Ok((document, encoding))
}

/// The key under which `table` holds `name`, in any letter case.
fn spelling_in(table: &dyn TableLike, name: &str) -> String {
    let is_same = |key: &&str| key.replace('-', "_").eq_ignore_ascii_case(name);
    table.iter().map(|(key, _)| key).find(is_same).unwrap_or(name).to_owned()
}

/// Changes one setting in the file, keeping its comments. `None` goes back to the default.
pub fn set(home: &Home, project: Option<&Id>, key: &Key, text: Option<&str>) -> Result<()> {
    let value = text.map(|text| key.parse(text)).transpose()?;
    let (mut document, encoding) = read(home)?;
    let (table_name, name) = key.name.split_once('.').unwrap_or_default();
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for part in project.iter().flat_map(|key| [PROJECTS, key.as_str()]).chain([table_name]) {
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let item = table.entry(&spelling_in(table, part)).or_insert(Item::Table(implicit));
        table =
            item.as_table_like_mut().with_context(|| format!("{part} in {} is not a table; remove it", path(home)))?;
    }
    let name = spelling_in(table, name);
    match (value, table.get_mut(&name).and_then(Item::as_value_mut)) {
        (Some(mut value), Some(old)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        (Some(value), None) => drop(table.insert(&name, value.into())),
        (None, _) => drop(table.remove(&name)),
    }
    let target = home.host.real_path(&path(home)).unwrap_or_else(|| path(home));
    Ok(home.host.publish(&target, &encoding.encode(&document.to_string()), Durability::Durable)?)
}

impl Config {
    pub fn load(home: &Home, project: &Id) -> Self {
        let mut config = Self::default();
        if let Err(error) = read(home).and_then(|(document, _)| config.take_all(home, &document, project)) {
            config = Self { fault: Some(format!("{error:#}")), ..Self::default() };
        }
        if let Some(flag) = switch(&*home.host, "SAYONCE_CAPTURE") {
            config.values.insert(keys::CAPTURE.name, (flag.into(), Source::Environment));
        }
        config
    }

    fn take_all(&mut self, home: &Home, document: &Table, project: &Id) -> Result<()> {
        let projects = document.get(&spelling_in(document, PROJECTS)).and_then(Item::as_table_like);
        let own = projects.and_then(|all| all.get(&spelling_in(all, project.as_str()))?.as_table_like());
        (self.take("", document, Source::User))
            .and_then(|()| own.map_or(Ok(()), |own| self.take("", own, Source::Project)))
            .with_context(|| format!("{} has a wrong value", path(home)))
    }

    fn take(&mut self, prefix: &str, table: &dyn TableLike, source: Source) -> Result<()> {
        for (name, item) in table.iter().filter(|(name, _)| !(prefix.is_empty() && name.eq_ignore_ascii_case(PROJECTS)))
        {
            let name = format!("{prefix}{name}");
            match (Key::named(&name), item.as_value(), item.as_table_like()) {
                (Ok(key), Some(value), _) => drop(self.values.insert(key.name, (key.parse(&spell(value))?, source))),
                (_, _, Some(inner)) => self.take(&format!("{name}."), inner, source)?,
                (_, value, _) => {
                    let is_off =
                        value.is_some_and(|value| !value.is_integer() && parse_flag(&spell(value)) == Some(false));
                    if is_off || name.to_ascii_lowercase().starts_with("capture") {
                        self.doubtful = Some(name.clone());
                    }
                    self.unknown.push(name);
                }
            }
        }
        Ok(())
    }

    pub fn get(&self, key: &Key) -> (Value, Source) {
        let default = || (key.parse(key.default).expect("defaults are valid"), Source::Default);
        self.values.get(key.name).cloned().unwrap_or_else(default)
    }

    pub fn flag(&self, key: &Key) -> bool {
        self.get(key).0.as_bool().unwrap_or_default()
    }

    pub fn number(&self, key: &Key) -> usize {
        self.get(key).0.as_integer().unwrap_or_default() as usize
    }

    pub fn text(&self, key: &Key) -> String {
        spell(&self.get(key).0)
    }

    pub fn budget(&self) -> Budget {
        Budget {
            start_bytes: self.number(&keys::START_BYTES),
            prompt_bytes: self.number(&keys::PROMPT_BYTES),
            prompt_memories: self.number(&keys::PROMPT_MEMORIES),
        }
    }

    pub fn capture(&self) -> Capture {
        // The part of the file that cannot be read may be the part that turns capture off.
        if self.fault.is_some() || self.doubtful.is_some() || !self.flag(&keys::CAPTURE) {
            return Capture::NONE;
        }
        Capture {
            corrections: self.flag(&keys::CAPTURE_CORRECTIONS),
            episodes: self.flag(&keys::CAPTURE_EPISODES),
            fixes: self.flag(&keys::CAPTURE_FIXES),
            files: self.flag(&keys::CAPTURE_FILES),
            history: self.keeps_history(),
        }
    }

    /// Whoever turned episodes off before there was history does not want more kept, until they say so.
    fn keeps_history(&self) -> bool {
        match self.get(&keys::CAPTURE_HISTORY) {
            (_, Source::Default) => self.flag(&keys::CAPTURE_EPISODES),
            _ => self.flag(&keys::CAPTURE_HISTORY),
        }
    }

    /// `None` while the settings are broken, since they may ask for more than the defaults keep.
    pub fn retention(&self) -> Option<Retention> {
        if self.fault.is_some() {
            return None;
        }
        let days = Some(self.number(&keys::HISTORY_DAYS) as u32).filter(|&days| days > 0);
        Some(Retention { days, bytes: self.number(&keys::HISTORY_MEGABYTES) as u64 * 1_000_000 })
    }

    pub fn vector_search(&self) -> VectorSearch {
        match self.text(&keys::VECTOR_SEARCH).as_str() {
            "flat" => VectorSearch::Flat,
            "hnsw" => VectorSearch::Hnsw,
            _ => VectorSearch::Auto,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_a_valid_value() {
        for key in keys::ALL {
            assert_eq!(Config::default().text(key), key.default, "{}", key.name);
        }
    }
}
