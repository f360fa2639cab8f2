//! Memories that the user gives to the team, and takes from it.

use anyhow::{Result, bail, ensure};
use sayonce_memory::record::content::{Content, Guard};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::store::Writer;
use sayonce_memory::store::shared::Acceptance;
use sayonce_text::words::{count, one_line};

use super::rules::{self, State};
use super::wrapper::{has_checkout, write};
use crate::context::app::App;
use crate::context::view;
use crate::features::team::section::Target;
use crate::features::team::{self, Folder, Shared, Written};
use crate::system::paths;

fn need_checkout(app: &App) -> Result<()> {
    ensure!(has_checkout(app), "this project's folder is not on this machine; run `sayonce ui` in a clone of it");
    Ok(())
}

/// The repository's shared files, of which some may be waiting.
pub fn offered(app: &App) -> Result<Folder> {
    if has_checkout(app) { Folder::read(app) } else { Ok(Folder::default()) }
}

pub struct Sharing {
    pub written: Vec<Written>,
    /// The instruction files whose section was brought up to date.
    pub sections: Vec<String>,
    /// Those that were not, since shared memories wait.
    pub stale_sections: Vec<String>,
}

/// Writes the memories' files, and the team's section in the file `to` and wherever it already is.
pub fn share(app: &App, ids: &[String], to: Option<&str>) -> Result<Sharing> {
    need_checkout(app)?;
    let mut targets = Target::marked(app)?;
    if let Some(path) = to {
        let named = Target::read(app, path)?;
        // The section reaches the agent without `trust`.
        ensure!(team::waiting(app)? == 0, "shared memories are waiting; run `sayonce trust` before writing them out");
        targets.push(named);
    }
    targets.sort_by(|a, b| a.name.cmp(&b.name));
    targets.dedup_by(|a, b| a.name == b.name);
    let written = write(app, || team::share(app, ids))?;
    let mut sharing = Sharing { written, sections: Vec::new(), stale_sections: Vec::new() };
    let folder = Folder::read(app)?;
    for target in targets {
        if !folder.problems.is_empty() || folder.waiting().next().is_some() {
            sharing.stale_sections.push(target.name);
        } else if target.write(app, &folder)? {
            sharing.sections.push(target.name);
        }
    }
    Ok(sharing)
}

/// The files whose checks [`enforce`] would arm, once they are accepted.
pub fn unarmed(folder: &Folder) -> Vec<&Shared> {
    let is_unarmed = |shared: &&Shared| {
        let offer = &shared.offer;
        match (offer.acceptance, offer.memory()) {
            (Acceptance::Declined, _) => false,
            (Acceptance::Accepted, Some(own)) => can_be_armed(&own) && own.effective_guard() == Guard::Off,
            _ => can_be_armed(&offer.content),
        }
    };
    folder.files.iter().filter(is_unarmed).collect()
}

fn can_be_armed(content: &Content) -> bool {
    content.effective_check().is_some() && content.guard != Some(Guard::Off)
}

/// Arms the checks of the accepted files with these versions. Returns each one's rule as it then stands.
pub fn enforce(app: &App, versions: &[Id]) -> Result<Vec<rules::Rule>> {
    let is_shown = |memory: &Memory| memory.shared.as_ref().is_some_and(|version| versions.contains(version));
    write(app, || {
        for rule in rules::list(app)?.into_iter().filter(|rule| is_shown(&rule.memory)) {
            if matches!(rule.state, State::NotConfirmed | State::Unverified) {
                app.store.edit(rule.memory, Writer::User, |content| content.confirm_check())?;
            }
        }
        anyhow::Ok(())
    })?;
    Ok(rules::list(app)?.into_iter().filter(|rule| is_shown(&rule.memory)).collect())
}

/// The version of the file that `name` stands for: its path, its name, or the start of its memory's id.
pub fn version_of(folder: &Folder, name: &str) -> Result<Id> {
    let is_named = |shared: &&Shared| {
        let is_by_id = !name.is_empty() && shared.offer.id.as_str().starts_with(name);
        is_by_id || paths::name(&shared.path) == paths::name(name)
    };
    match folder.files.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [shared] => Ok(shared.offer.version.clone()),
        [] => bail!("{name} is no shared memory; give its id or its file, as `sayonce trust --dry-run` shows"),
        _ => bail!("{name} is the start of several ids; give more of it"),
    }
}

/// Declines the files with these versions, and returns them.
pub fn decline(app: &App, versions: &[Id]) -> Result<Vec<Shared>> {
    need_checkout(app)?;
    write(app, || team::decline(app, versions))
}

/// Accepts the waiting files with these versions, and returns them. With `always`, later ones need no accepting.
pub fn trust(app: &App, versions: &[Id], always: bool) -> Result<Vec<Shared>> {
    need_checkout(app)?;
    let accepted = write(app, || team::accept(app, versions))?;
    if always {
        team::trust_for_good(app)?;
    }
    Ok(accepted)
}

/// What came of accepting some files and enforcing `rules`, and what the user is left to decide.
pub fn notes(app: &App, accepted: &[Shared], rules: &[rules::Rule]) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    let enforced = rules.iter().filter(|rule| rule.state == State::Enforced).count();
    if enforced > 0 {
        notes.push(format!("{} now enforced.", count(enforced, "rule is", "rules are")));
    }
    notes.extend(rules.iter().filter_map(|it| Some(format!("{} is not enforced: {}.", it.source(), it.why_not()?))));
    for shared in accepted {
        let Some(memory) = app.store.find(&shared.offer.id)? else { continue };
        let file = one_line(&shared.path);
        for own in app.store.contradicted_by(&memory)? {
            notes.push(format!(
                "{file} seems to contradict your {}; `sayonce review` settles that.",
                view::mention(&own)
            ));
        }
    }
    Ok(notes)
}
