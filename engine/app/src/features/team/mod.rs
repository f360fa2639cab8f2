//! Memories that a team keeps in its repository, one file each.
//!
//! Invariant: what a file says enters the store only once the user has accepted that very version, or trusts the
//! repository for good.

mod file;
mod folder;
pub mod section;
mod share;

use anyhow::Result;
use sayonce_memory::record::content::Content;
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::time::Zone;
use sayonce_memory::store::shared::Acceptance;
use sayonce_text::words::{count, one_line};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::folder::{Folder, Problem, Shared, holds, read_without_store};
pub use self::share::{Written, share};
use crate::context::app::App;
use crate::context::config::{self, keys};
use crate::context::view;
use crate::system::finding::{Finding, Health};
use crate::system::home::Home;
use crate::system::host::{Durability, Entry};
use crate::system::json;

/// What was last seen, in any checkout of a project. It holds digests only, so a purge has nothing to erase here.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
struct Seen {
    listing: Option<Id>,
    /// What the user has been told of.
    told: Vec<Id>,
}

impl Seen {
    fn path(home: &Home, project: &Id) -> String {
        home.file(&format!("team/{project}"))
    }

    fn read(home: &Home, project: &Id) -> Self {
        let bytes = home.host.read(&Self::path(home, project)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn save(&self, home: &Home, project: &Id) -> Result<()> {
        Ok(home.host.publish(&Self::path(home, project), json::line(self).as_bytes(), Durability::Disposable)?)
    }
}

fn listing_digest(app: &App, entries: &[Entry]) -> Option<Id> {
    if entries.is_empty() {
        return None;
    }
    Some(Id::derived(&[&format!("{entries:?} {}", is_trusted(app))]))
}

impl Shared {
    /// `version` is what `accept` takes.
    pub fn to_json(&self) -> Value {
        let offer = &self.offer;
        let mut view = json!({ "id": offer.id, "file": self.path, "version": offer.version });
        view["change"] = if offer.acceptance == Acceptance::New { "new" } else { "changed" }.into();
        view["memory"] = view::content(&offer.content);
        if let Some(before) = offer.memory() {
            view["before"] = view::content(&before);
        }
        view
    }

    /// How a rule is guarded is each person's own choice.
    fn differs_from(&self, memory: &Memory) -> bool {
        let theirs = &self.offer.content;
        let own = Content { time: theirs.time, guard: theirs.guard, ..memory.content.clone() };
        file::write(Zone::UTC, &self.id, &own) != file::write(Zone::UTC, &self.id, theirs)
    }

    /// All that accepting it would store.
    pub fn text(&self, zone: &Zone) -> String {
        file::write(zone, &self.offer.id, &self.offer.content)
    }
}

pub fn is_trusted(app: &App) -> bool {
    app.config.flag(&keys::TEAM_TRUSTED)
}

pub fn trust_for_good(app: &App) -> Result<()> {
    config::set(&app.home, Some(&app.register().project.key), &keys::TEAM_TRUSTED, Some("true"))
}

/// Accepts the waiting files with these versions, and returns them. One that has changed since it was shown has
/// another version, and goes on waiting.
pub fn accept(app: &App, versions: &[Id]) -> Result<Vec<Shared>> {
    let folder = Folder::read(app)?;
    follow(app.register(), &folder, versions)?;
    Ok(folder.waiting().filter(|shared| versions.contains(&shared.offer.version)).cloned().collect())
}

/// Declines the files with these versions, and returns them.
pub fn decline(app: &App, versions: &[Id]) -> Result<Vec<Shared>> {
    let mut files = Folder::read(app)?.files;
    files.retain(|shared| versions.contains(&shared.offer.version) && shared.offer.acceptance != Acceptance::Declined);
    files.iter().try_for_each(|shared| app.store.decline(&shared.offer))?;
    Ok(files)
}

/// What to tell the user if `memory` no longer says what its file does, or replaces a memory that has one.
pub fn outdated_file(app: &App, memory: &Memory) -> Option<String> {
    if memory.shared.is_none() && memory.replaces.is_none() {
        return None;
    }
    let folder = Folder::read(app).ok()?;
    let file_of = |id: &Id| folder.files.iter().find(|shared| shared.offer.id == *id);
    let id = &memory.id;
    if let Some(own) = file_of(id) {
        let path = one_line(&own.path);
        return own
            .differs_from(memory)
            .then(|| format!("{path} is now out of date; `sayonce share {id}` rewrites it."));
    }
    let path = one_line(&file_of(memory.replaces.as_ref()?)?.path);
    Some(format!("{path} is now out of date; delete it, and share this one with `sayonce share {id}`."))
}

fn follow(app: &App, folder: &Folder, versions: &[Id]) -> Result<()> {
    if folder.is_unread {
        return Ok(());
    }
    let offers: Vec<_> = folder.files.iter().map(|shared| &shared.offer).collect();
    if is_trusted(app) && !offers.is_empty() {
        app.register();
    }
    Ok(app.store.follow(&offers, |offer| is_trusted(app) || versions.contains(&offer.version))?)
}

/// Follows the folder if it has changed since the last look, as after a pull or in another worktree. A failure is left for `doctor` and the
/// next session's start to report.
pub fn notice_changes(app: &App) {
    let attempt = || {
        let entries = folder::list(app)?;
        let seen = Seen::read(&app.home, &app.project.key);
        let listing = listing_digest(app, &entries);
        if listing == seen.listing {
            return Ok(());
        }
        follow(app, &Folder::of(app, &entries)?, &[])?;
        Seen { listing, ..seen }.save(&app.home, &app.project.key)
    };
    attempt().ok();
}

/// Records from another machine may have withdrawn a file that is here, so the next look must not be skipped.
pub fn look_again(home: &Home, project: &Id) -> Result<()> {
    let seen = Seen::read(home, project);
    if seen.listing.is_some() { Seen { listing: None, ..seen }.save(home, project) } else { Ok(()) }
}

/// Follows the folder, since another machine may have had other files. Returns what to tell the user, once.
pub fn at_session_start(app: &App) -> Result<Option<String>> {
    let entries = folder::list(app)?;
    let seen = Seen::read(&app.home, &app.project.key);
    let folder = Folder::of(app, &entries)?;
    follow(app, &folder, &[])?;
    let mut waiting: Vec<_> = folder.waiting().map(|it| it.offer.version.clone()).collect();
    if !waiting.is_empty() && is_trusted(app) {
        waiting.clear();
    }
    let problems = folder.problems.iter().map(|problem| Id::derived(&[&problem.file]));
    let mut now = Seen { listing: listing_digest(app, &entries), ..seen.clone() };
    now.told.extend(waiting.iter().cloned().chain(problems).filter(|news| !seen.told.contains(news)));
    if now != seen {
        now.save(&app.home, &app.project.key)?;
    }
    Ok((now.told != seen.told).then(|| match waiting.len() {
        0 => format!("sayonce: {}.", folder.problems[0]),
        number => format!("sayonce: {}.", waiting_sentence(number)),
    }))
}

/// How many shared memories the user has yet to accept.
pub fn waiting(app: &App) -> Result<usize> {
    Ok(Folder::read(app)?.waiting().count())
}

fn waiting_sentence(number: usize) -> String {
    let these = count(number, "shared memory is", "shared memories are");
    format!("{these} waiting in {}/, unused until you accept them with `sayonce trust`", folder::NAME)
}

pub fn findings(app: &App) -> Vec<Finding> {
    let finding = |health, detail| Finding { name: "team".into(), health, detail };
    let folder = match Folder::read(app) {
        Ok(folder) => folder,
        Err(error) => return vec![finding(Health::Failed, format!("{error:#}"))],
    };
    let summary = match (folder.files.len(), folder.waiting().count()) {
        (0, _) => None,
        (files, 0) => {
            Some(finding(Health::Ok, format!("{}; none waiting", count(files, "shared file", "shared files"))))
        }
        (_, waiting) => Some(finding(Health::Warning, waiting_sentence(waiting))),
    };
    summary.into_iter().chain(folder.problems.iter().map(|it| finding(Health::Warning, it.to_string()))).collect()
}

/// Where the repository may still hold memories that were purged.
pub fn purge_note(app: &App, memories: &[Memory]) -> Option<String> {
    let folder = Folder::read(app).unwrap_or_default();
    let holds =
        |shared: &&Shared| memories.iter().any(|it| it.id == shared.offer.id || it.text == shared.offer.content.text);
    let files: Vec<_> = folder.files.iter().filter(holds).map(|shared| shared.path.as_str()).collect();
    let elsewhere = "the repository's git history and your team's clones may still hold it";
    match files.is_empty() {
        true => memories.iter().any(|it| it.shared.is_some()).then(|| format!("It was shared, so {elsewhere}.")),
        false => Some(format!("It is still in {}; delete that yourself. Also, {elsewhere}.", files.join(", "))),
    }
}
