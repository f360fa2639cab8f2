//! The repository's `.sayonce/` folder.
//!
//! Invariant: no link is followed, in reading or in writing.

use anyhow::{Context, Result, bail, ensure};
use sayonce_memory::record::content::Content;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::time::{Time, Zone};
use sayonce_memory::store::shared::Offer;
use sayonce_text::words::one_line;
use serde::Serialize;

use super::file;
use crate::context::app::App;
use crate::system::host::{Entry, Host};
use crate::system::paths::{is_within, join};
use crate::system::{home, text_file};

pub const NAME: &str = ".sayonce";
/// A session's start reads every file.
const MAX_FILES: usize = 1000;
const MAX_FOLDER_BYTES: u64 = 4 * 1024 * 1024;

/// A file that could be read.
#[derive(Debug, Clone)]
pub struct Shared {
    /// From the project's root.
    pub path: String,
    /// The id in the file, which its memory has too unless that is taken.
    pub id: Id,
    pub offer: Offer,
}

/// A file that could not.
#[derive(Debug, Clone, Serialize)]
pub struct Problem {
    pub file: String,
    pub cause: String,
}

impl Problem {
    pub fn new(file: &str, cause: impl std::fmt::Display) -> Self {
        Self { file: file.to_owned(), cause: format!("{cause:#}") }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&one_line(&format!("{} is ignored: {}", self.file, self.cause)))
    }
}

#[derive(Debug, Default)]
pub struct Folder {
    pub files: Vec<Shared>,
    pub problems: Vec<Problem>,
    /// It is past the limits, so nothing is known of its files.
    pub is_unread: bool,
}

fn path(app: &App) -> String {
    join(&app.project.checkout.root, NAME)
}

/// In the user's own folder, `.sayonce` is a store.
fn is_store(app: &App) -> bool {
    let host = app.host();
    let root = &app.project.checkout.root;
    let is_same = |a: &str, b: &str| a == b || host.real_path(a).is_some_and(|a| Some(a) == host.real_path(b));
    is_same(&path(app), &app.home.path) || home::user_folder(host).is_ok_and(|user| is_same(&user, root))
}

/// Where the folder is or would be, with no link on the way.
pub fn real_path(app: &App) -> Result<String> {
    ensure!(!is_store(app), "{} is a store of sayonce; share from inside a project", path(app));
    unlinked_path(app.host(), &app.project.checkout.root)
}

fn unlinked_path(host: &dyn Host, root: &str) -> Result<String> {
    let expected = join(&host.real_path(root).unwrap_or_else(|| root.to_owned()), NAME);
    let is_plain = host.real_path(&expected).is_none_or(|real| real == expected);
    ensure!(is_plain, "{NAME} is a link; make it a plain folder");
    Ok(expected)
}

/// The Markdown files and subfolders, by name. Without the folder this costs one system call.
pub fn list(app: &App) -> Result<Vec<Entry>> {
    if !app.host().metadata(&path(app)).is_some_and(|it| it.is_folder) || is_store(app) {
        return Ok(Vec::new());
    }
    entries_in(app.host(), &path(app))
}

fn entries_in(host: &dyn Host, folder: &str) -> Result<Vec<Entry>> {
    let mut entries = host.list(folder)?;
    entries.retain(|entry| {
        let name = entry.name.to_lowercase();
        let is_markdown = name.ends_with(".md") || name.ends_with(".markdown");
        !name.starts_with('.') && name != "readme.md" && (is_markdown || entry.is_folder)
    });
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// Whether a path from the project's root lies in the folder.
pub fn holds(path: &str) -> bool {
    is_within(path, NAME)
}

/// Each file of the checkout at `root`, with what it says or why it cannot be read. Nobody has accepted any of it.
pub fn read_without_store(host: &dyn Host, zone: &Zone, root: &str) -> Result<Vec<(String, Result<Content>)>> {
    let real = unlinked_path(host, root)?;
    let entries = entries_in(host, &real)?;
    within_limits(entries.iter().map(|entry| entry.size)).with_context(|| format!("{NAME} cannot be read"))?;
    let content = |entry: &Entry| {
        let (_, content) = file::read(zone, &entry.name, &text_of(host, &real, entry)?, Time(host.now()))?;
        Ok(content.screened()?)
    };
    Ok(entries.iter().map(|entry| (join(NAME, &entry.name), content(entry))).collect())
}

impl Folder {
    pub fn read(app: &App) -> Result<Self> {
        Self::of(app, &list(app)?)
    }

    pub(super) fn of(app: &App, entries: &[Entry]) -> Result<Self> {
        let mut folder = Self::default();
        if entries.is_empty() {
            return Ok(folder);
        }
        if let Err(error) = within_limits(entries.iter().map(|entry| entry.size)) {
            return Ok(Self { problems: vec![Problem::new(NAME, error)], is_unread: true, ..folder });
        }
        let real = match real_path(app) {
            Ok(real) => real,
            Err(error) => return Ok(Self { problems: vec![Problem::new(NAME, error)], ..folder }),
        };
        for entry in entries {
            let path = join(NAME, &entry.name);
            let offered = text_of(app.host(), &real, entry)
                .and_then(|text| file::read(&app.store.zone, &entry.name, &text, app.store.now()));
            match offered.map(|(id, content)| (app.store.offer(&id, content), id)) {
                Ok((Ok(offer), id)) => folder.add(Shared { path, id, offer }),
                Ok((Err(sayonce_memory::Error::Invalid(cause)), _)) => folder.problems.push(Problem::new(&path, cause)),
                Ok((Err(error), _)) => return Err(error.into()),
                Err(error) => folder.problems.push(Problem::new(&path, error)),
            }
        }
        Ok(folder)
    }

    /// Of two files with one id, as when one was copied for a start, the one that `share` named stays.
    fn add(&mut self, mut shared: Shared) {
        let Some(kept) = self.files.iter_mut().find(|it| it.offer.id == shared.offer.id) else {
            return self.files.push(shared);
        };
        if shared.path.ends_with(&format!("{}.md", shared.id)) {
            std::mem::swap(kept, &mut shared);
        }
        let cause = format!("it has the id of {}; remove its id line, or the file", kept.path);
        self.problems.push(Problem::new(&shared.path, cause));
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Shared> {
        self.files.iter().filter(|shared| shared.offer.is_waiting())
    }
}

pub fn within_limits(sizes: impl ExactSizeIterator<Item = u64>) -> Result<()> {
    let files = sizes.len();
    let bytes: u64 = sizes.sum();
    if files > MAX_FILES || bytes > MAX_FOLDER_BYTES {
        bail!("it has {files} files of {bytes} bytes; keep it to {MAX_FILES} files and {MAX_FOLDER_BYTES} bytes");
    }
    Ok(())
}

fn text_of(host: &dyn Host, folder: &str, entry: &Entry) -> Result<String> {
    let path = join(folder, &entry.name);
    ensure!(host.real_path(&path).as_ref() == Some(&path), "it is a link; put the file itself here");
    ensure!(!entry.is_folder, "it is a folder; move its files up into {NAME}");
    // A named pipe has this size too, and opening it would wait for ever.
    ensure!(entry.size > 0, "it is empty; write the memory in it");
    Ok(text_file::decode("it", host.read(&path)?)?.0)
}
