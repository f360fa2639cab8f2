//! Finds the files that an import is about, and tells their format.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

use super::formats::MARKDOWN;
use super::{FORMATS, Format, database, fields};
use crate::context::app::App;
use crate::system::host::Host;
use crate::system::paths::{self, join};
use crate::system::{home, text_file};

pub const STANDARD_INPUT: &str = "-";
const SAMPLE_BYTES: u64 = 64 * 1024;
/// How many of a folder's files are tried for each format.
const SAMPLED_FILES: usize = 8;
const MAX_FOLDER_ENTRIES: usize = 500_000;
/// These hold other people's files.
const PASSED_OVER: &[&str] = &[".git", ".sayonce", "node_modules", "target", "vendor", ".venv", "venv"];

/// The start of a file.
pub struct Sample {
    /// In lower case.
    pub name: String,
    pub text: String,
    /// `None` unless it is a SQLite database.
    pub tables: Option<Vec<String>>,
}

impl Sample {
    pub fn of(host: &dyn Host, path: &str) -> Result<Self> {
        let file = host.open(path)?;
        let bytes = file.read(0, file.size().min(SAMPLE_BYTES) as usize)?;
        let is_database = bytes.starts_with(b"SQLite format 3\0");
        let tables = if is_database { Some(database::tables(host, path)?) } else { None };
        Ok(Self { name: paths::name(path).to_lowercase(), text: text_file::glimpse(&bytes), tables })
    }

    pub fn has_table(&self, name: &str) -> bool {
        self.tables.iter().flatten().any(|table| table == name)
    }

    /// Whether it is JSON, and has `key` at any depth and in any spelling.
    pub fn has_key(&self, key: &str) -> bool {
        let before_colons = self.text.split(':').filter_map(|part| part.trim_end().strip_suffix('"'));
        let mut keys = before_colons.filter_map(|part| Some(part.rsplit_once('"')?.1));
        let is_json = self.name.contains(".json") || self.text.trim_start().starts_with(['{', '[']);
        is_json && keys.any(|found| fields::is_same_name(found, key))
    }
}

/// Every file under `folder`, in order. A link that leads back is followed once.
fn walk(host: &dyn Host, folder: &str) -> Result<Vec<String>> {
    let mut files = Vec::new();
    let mut seen = BTreeSet::new();
    let mut waiting = vec![folder.to_owned()];
    while let Some(inner) = waiting.pop() {
        if !seen.insert(host.real_path(&inner)) {
            continue;
        }
        for entry in host.list(&inner)? {
            let path = join(&inner, &entry.name);
            match host.metadata(&path) {
                Some(found) if found.is_folder && !PASSED_OVER.contains(&entry.name.as_str()) => {
                    waiting.push(path);
                }
                Some(found) if !found.is_folder && found.size > 0 => files.push(path),
                _ => {}
            }
        }
        if files.len() + seen.len() > MAX_FOLDER_ENTRIES {
            bail!("{folder} has more than {MAX_FOLDER_ENTRIES} entries; name a folder inside it");
        }
    }
    files.sort();
    Ok(files)
}

/// The Markdown files under `folder`, if it is there.
pub fn markdown_in(host: &dyn Host, folder: &str) -> Result<Vec<String>> {
    if !host.metadata(folder).is_some_and(|it| it.is_folder) {
        return Ok(Vec::new());
    }
    let mut files = walk(host, folder)?;
    files.retain(|file| MARKDOWN.iter().any(|ending| file.to_lowercase().ends_with(ending)));
    Ok(files)
}

impl Format {
    fn picks(&self, path: &str) -> bool {
        let name = paths::name(path).to_lowercase();
        self.endings.iter().any(|ending| name.ends_with(ending))
    }

    /// Its files in the places where its tool keeps them.
    pub fn usual_files(&self, app: &App) -> Result<Vec<String>> {
        let mut files = Vec::new();
        for place in (self.usual_places)(app)? {
            match app.host().metadata(&place) {
                Some(found) if found.is_folder => {
                    files.extend(walk(app.host(), &place)?.into_iter().filter(|file| self.picks(file)));
                }
                Some(found) if found.size > 0 => files.push(place),
                _ => {}
            }
        }
        Ok(files)
    }
}

fn in_usual_places(app: &App, format: &Format) -> Result<Vec<String>> {
    let files = format.usual_files(app)?;
    let places = (format.usual_places)(app)?;
    let name = format.name;
    if places.is_empty() {
        bail!("{name} has no usual place; name the file: sayonce import PATH --from {name}");
    }
    if files.is_empty() {
        bail!("found nothing for {name} in {}; name the place: sayonce import PATH --from {name}", places.join(", "));
    }
    Ok(files)
}

fn in_folder(host: &dyn Host, folder: &str, format: Option<&'static Format>) -> Result<(&'static Format, Vec<String>)> {
    let mut files = walk(host, folder)?;
    let is_there = |format: &&Format| {
        let mut own = files.iter().filter(|file| format.picks(file)).take(SAMPLED_FILES);
        // The reader has the better words for a file that cannot be opened.
        own.any(|file| Sample::of(host, file).map_or(true, |sample| (format.recognises)(&sample)))
    };
    let format = (format.or_else(|| FORMATS.iter().find(is_there)))
        .with_context(|| format!("{folder} holds nothing in a known format; `sayonce import --help` lists them"))?;
    files.retain(|file| format.picks(file));
    if files.is_empty() {
        bail!("{folder} holds no file whose name ends in {}; name the file", format.endings.join(" or "));
    }
    Ok((format, files))
}

/// The format, and the files to read in it.
pub fn choose(
    app: &App,
    path: Option<&str>,
    format: Option<&'static Format>,
) -> Result<(&'static Format, Vec<String>)> {
    let host = app.host();
    let path = match (path, format) {
        (None, Some(format)) => return Ok((format, in_usual_places(app, format)?)),
        (None | Some(STANDARD_INPUT), _) => {
            let format = format.or(FORMATS.last()).context("no format is known")?;
            return Ok((format, vec![STANDARD_INPUT.to_owned()]));
        }
        (Some(path), _) => home::absolute(host, path)?,
    };
    let found = host.metadata(&path).with_context(|| format!("{path} does not exist"))?;
    let has_dots = path.split(['/', '\\']).any(|part| part == "." || part == "..");
    let path = if has_dots { host.real_path(&path).unwrap_or(path) } else { path };
    if found.is_folder {
        return in_folder(host, &path, format);
    }
    if found.size == 0 {
        bail!("{path} is empty; to read from a pipe, give - as the path");
    }
    let format = match format {
        Some(format) => format,
        None => {
            let sample = Sample::of(host, &path)?;
            (FORMATS.iter().find(|format| (format.recognises)(&sample)))
                .with_context(|| format!("{path} is in no known format; `sayonce import --help` lists them"))?
        }
    };
    Ok((format, vec![path]))
}
