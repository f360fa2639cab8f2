//! Keeps the logs of one user's homes in a git repository.
//!
//! Invariant: git never merges. Each push is the union of the remote's records and this home's, made on top of the
//! remote's latest commit, so there is no conflict to settle and no record to lose.

pub mod automatic;
mod git;
mod groups;
mod remote;
mod tree;
pub mod union;

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use sayonce_memory::record::id::Id;
use sayonce_memory::record::line::{Record, Seal, Type};
use sayonce_memory::record::time::Time;
use sayonce_memory::record::vetting::vet;
use sayonce_memory::storage::log;

use self::git::{Git, Push};
use self::groups::Group;
use self::remote::{Agreement, Last, Remote};
use self::tree::Stray;
use self::union::{Arrivals, Logs, Owner};
use crate::context::app::App;
use crate::context::config::{Config, Source, keys};
use crate::system::VERSION;
use crate::system::finding::{self, Finding, Health};
use crate::system::home::Home;

const ATTEMPTS: u32 = 6;

#[derive(Default)]
pub struct Outcome {
    /// Without its credentials.
    pub remote: String,
    pub received: Arrivals,
    /// Memories that changed on the remote.
    pub sent: BTreeSet<Id>,
    /// The names of the projects that the settings leave out.
    pub left_out: BTreeSet<String>,
    /// Whether purged words were taken out of the remote's latest files.
    pub has_purged_remote: bool,
    /// The lines and logs that were not taken or sent, each with its mend. All else was synced.
    pub problems: BTreeSet<String>,
    agreed: Option<Agreement>,
}

/// Syncs with the remote that is `named`, which is then remembered, or else with the last one.
pub fn sync(app: &App, named: Option<&str>) -> Result<Outcome> {
    let home = &app.home;
    let remote = match named {
        Some(text) => Remote::parse(app.host(), text)?,
        None => Last::read(home)?.context("no remote is known yet; name a git repository: sayonce sync REMOTE")?.remote,
    };
    let mut outcome = Outcome { remote: remote.to_string(), ..Outcome::default() };
    let finish = |mut outcome: Outcome| {
        // A problem is reported by every sync until it is mended.
        let agreed = if outcome.problems.is_empty() { outcome.agreed.take() } else { None };
        Last { remote: remote.clone(), at: Time(app.host().now()), agreed }.save(home)?;
        automatic::note_success(home);
        Ok(outcome)
    };
    if let Some(agreed) = standing_agreement(app, &remote)? {
        return finish(Outcome { left_out: agreed.left_out.clone(), agreed: Some(agreed), ..outcome });
    }
    let mut cause = String::new();
    for attempt in 0..ATTEMPTS {
        // Machines that collided must not try again in step.
        let mut chance = [0];
        app.host().random(&mut chance);
        app.host().sleep(attempt * u32::from(chance[0]) / 2);
        match exchange(app, &remote, &mut outcome)? {
            Push::Rejected(words) => cause = words,
            Push::Done => return finish(outcome),
        }
    }
    bail!("{remote} rejected the push {ATTEMPTS} times: {cause}. Nothing is lost; sync again once it takes pushes")
}

/// The last sync's agreement, if neither side has changed since.
fn standing_agreement(app: &App, remote: &Remote) -> Result<Option<Agreement>> {
    let Ok(Some(Last { remote: last, agreed: Some(agreed), .. })) = Last::read(&app.home) else { return Ok(None) };
    let stands = last == *remote && agreed.home == digest(app)? && git::is_at(&app.home, remote, &agreed.commit);
    Ok(stands.then_some(agreed))
}

/// Log files never change, so their names tell whether there is news. Their times tell of one that was tampered with.
fn digest(app: &App) -> Result<Id> {
    let home = &app.home;
    let mut facts = vec![format!("{VERSION} {}", is_user_left_out(app)?)];
    let keys = home.project_keys()?;
    for key in &keys {
        facts.push(format!("{key} {:?}", choice_for(home, key)?));
    }
    for owner in keys.into_iter().map(Owner::Project).chain([Owner::User]) {
        let files = log::list(&*home.host, &owner.shelf(home).log_folder())?;
        facts.extend(files.iter().map(|file| format!("{owner} {} {} {}", file.name, file.size, file.modified)));
    }
    facts.sort();
    Ok(Id::derived(&[&facts.join("\n")]))
}

/// One log of this home, or of a project that is left out, and the remote's logs that belong to it.
struct Pair {
    here: Vec<Owner>,
    there: Vec<Owner>,
    is_left_out: bool,
}

fn settings(home: &Home, key: &Id) -> Result<Config> {
    let config = Config::load(home, key);
    if let Some(fault) = &config.fault {
        bail!("{fault}");
    }
    Ok(config)
}

/// Whether the project has a setting of its own, and whether it is left out.
fn choice_for(home: &Home, key: &Id) -> Result<(bool, bool)> {
    let config = settings(home, key)?;
    Ok((config.get(&keys::SYNC_PROJECT).1 == Source::Project, !config.flag(&keys::SYNC_PROJECT)))
}

/// A project stays left out under any key that it has had.
fn is_left_out(home: &Home, group: &Group) -> Result<bool> {
    let choices = group.keys().map(|key| choice_for(home, key)).collect::<Result<Vec<_>>>()?;
    // A project's own setting outweighs the general one, and among equals "off" wins.
    Ok(choices.into_iter().max().is_some_and(|(_, is_off)| is_off))
}

/// One project's settings can leave the user's memory out, but not let it in.
fn is_user_left_out(app: &App) -> Result<bool> {
    Ok(!app.config.flag(&keys::SYNC_USER) || !settings(&app.home, &Id::derived(&[]))?.flag(&keys::SYNC_USER))
}

/// Whether none of these logs is closed to this release. One that is, is noted.
fn are_open(home: &Home, owners: &[Owner], outcome: &mut Outcome) -> Result<bool> {
    for owner in owners {
        if let Some(file) = owner.shelf(home).newer_file()? {
            outcome.problems.insert(finding::newer_line(&file));
            return Ok(false);
        }
    }
    Ok(true)
}

fn pairs(app: &App, theirs: &Logs, outcome: &mut Outcome) -> Result<Vec<Pair>> {
    let owners = |keys: &BTreeSet<Id>| Vec::from_iter(keys.iter().cloned().map(Owner::Project));
    let mut pairs = Vec::new();
    for group in union::repositories(&app.home, theirs)? {
        if !are_open(&app.home, &owners(&group.here), outcome)? {
            continue;
        }
        let is_left_out = is_left_out(&app.home, &group)?;
        if is_left_out {
            outcome.left_out.insert(group.known.name().to_owned());
        }
        let here = if is_left_out { owners(&group.here) } else { vec![union::unite(app, &group)?] };
        pairs.push(Pair { here, there: owners(&group.there), is_left_out });
    }
    let is_left_out = is_user_left_out(app)?;
    if are_open(&app.home, &[Owner::User], outcome)? {
        pairs.push(Pair { here: vec![Owner::User], there: vec![Owner::User], is_left_out });
    }
    Ok(pairs)
}

impl Pair {
    fn own_records(&self, home: &Home) -> Result<Vec<Record>> {
        let logs = self.here.iter().map(|owner| owner.shelf(home).all_records());
        Ok(logs.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Those of the remote's records that may be joined with this home's.
    fn trusted(&self, home: &Home, theirs: Vec<Record>, outcome: &mut Outcome) -> Result<Vec<Record>> {
        let vetted = vet(&self.own_records(home)?, theirs);
        outcome.problems.extend(vetted.upheld.iter().map(upheld));
        outcome.problems.extend(vetted.disputed.iter().flat_map(|record| &record.memory).map(|id| {
            format!("memory {id} differs on the remote, though nobody edited it; `sayonce review` asks which holds")
        }));
        Ok(vetted.trusted)
    }

    fn receive(&self, app: &App, theirs: &[Record], outcome: &mut Outcome) -> Result<()> {
        if theirs.is_empty() {
            return Ok(());
        }
        for owner in &self.here {
            if self.is_left_out {
                union::obey_purges(app, owner, &owner.shelf(&app.home).all_records()?, theirs, &mut outcome.received)?;
                continue;
            }
            union::receive(app, owner, theirs, &mut outcome.received)?;
        }
        Ok(())
    }

    /// What the remote's log becomes. Of a project that is left out, it learns only what to erase.
    fn merged(&self, mut own: Vec<Record>, theirs: &[Record], outcome: &mut Outcome) -> Vec<Record> {
        if self.is_left_out {
            let held: BTreeSet<_> = theirs.iter().flat_map(|it| it.memory.iter().chain([&it.id])).collect();
            let erases = |it: &Record| it.kind == Type::Purge && it.memory.as_ref().is_some_and(|id| held.contains(id));
            own.retain(|record| erases(record) || held.contains(&record.id));
        }
        let altered = own.extract_if(.., |record| record.seal() == Seal::Broken);
        outcome.problems.extend(altered.map(|record| finding::altered_line(&record.id)));
        // A folder in which nothing was ever remembered is nobody else's business.
        if theirs.is_empty() && own.iter().all(|record| record.kind == Type::Alias) {
            own.clear();
        }
        union::distil(own.into_iter().chain(theirs.iter().cloned()))
    }
}

fn upheld(record: &Record) -> String {
    let subject = record.memory.as_ref().map_or_else(|| format!("record {}", record.id), |id| format!("memory {id}"));
    format!("a line of {subject} was altered on the remote; the intact one has replaced it, so find out who changed it")
}

/// Drops the strays that `logs` have an intact copy of, or have purged.
fn drop_needless(strays: &mut Vec<Stray>, logs: &Logs, outcome: &mut Outcome) {
    let altered: BTreeSet<_> = strays.iter().filter_map(Stray::copy_of).cloned().collect();
    let intact: Vec<_> = logs.values().flatten().filter(|record| altered.contains(&record.id)).collect();
    outcome.problems.extend(intact.iter().copied().map(upheld));
    let mended: BTreeSet<_> = intact.iter().map(|record| &record.id).collect();
    let purged = union::purged(logs.values().flatten());
    strays.retain(|stray| !stray.copy_of().is_some_and(|id| mended.contains(id)) && !stray.names_any(&purged));
}

fn exchange(app: &App, remote: &Remote, outcome: &mut Outcome) -> Result<Push> {
    let git = Git::fetch(&app.home, remote)?;
    let before = git.files(tree::is_ours)?;
    let (mut logs, mut strays) = before.as_ref().map(tree::read).transpose()?.unwrap_or_default();
    let mut received = Vec::new();
    for pair in pairs(app, &logs, outcome)? {
        let theirs: Vec<_> = pair.there.iter().filter_map(|owner| logs.remove(owner)).flatten().collect();
        let theirs = pair.trusted(&app.home, theirs, outcome)?;
        pair.receive(app, &theirs, outcome)?;
        received.push((pair, theirs));
    }
    // Before the logs are read, so that a write in between counts as news next time.
    let home = digest(app)?;
    let agree = |outcome: &mut Outcome| {
        outcome.agreed =
            Some(Agreement { commit: git.commit()?, home: home.clone(), left_out: outcome.left_out.clone() });
        Ok(Push::Done)
    };
    let mut sent = BTreeSet::new();
    let mut has_purged = false;
    let mut markers = Vec::new();
    for (pair, theirs) in &received {
        let own = pair.own_records(&app.home)?;
        markers.push(union::purged(&own));
        let merged = pair.merged(own, theirs, outcome);
        sent.extend(union::news(&merged, theirs));
        let purged = union::purged(&merged);
        has_purged |= theirs.iter().any(|it| it.kind == Type::Memory && it.memory.iter().any(|id| purged.contains(id)));
        logs.extend(pair.there.first().or(pair.here.first()).map(|owner| (owner.clone(), merged)));
    }
    drop_needless(&mut strays, &logs, outcome);
    let before = before.unwrap_or_default();
    let after = tree::write(&before, &logs, &strays);
    if before == after {
        outcome.problems.extend(tree::describe(&strays));
        return agree(outcome);
    }
    if let rejected @ Push::Rejected(_) = git.push(&before, &after)? {
        return Ok(rejected);
    }
    outcome.problems.extend(tree::describe(&strays));
    outcome.sent.extend(sent);
    outcome.has_purged_remote |= has_purged;
    for ((pair, _), markers) in received.iter().zip(markers) {
        if union::purged(&pair.own_records(&app.home)?) != markers {
            return Ok(Push::Rejected("memories kept being purged meanwhile".into()));
        }
    }
    agree(outcome)
}

/// Removes what a killed or running sync holds of the remote. Returns where else purged words may be.
pub fn after_purge(home: &Home) -> Vec<String> {
    let failure = git::remove_scratch(home, i64::MAX).err();
    let failure = failure.map(|error| format!("An unfinished sync may still hold it: {error:#}; delete that folder."));
    let remote = Last::read(home).ok().flatten().map(|last| {
        format!(
            "If it was synced, run `sayonce sync` here and then on your other machines. The git history of {} may \
             hold it even then.",
            last.remote
        )
    });
    failure.into_iter().chain(remote).collect()
}

pub fn finding(app: &App) -> Option<Finding> {
    let (health, detail) = match Last::read(&app.home).transpose()? {
        Ok(_) if let Some(cause) = automatic::failure(&app.home) => (Health::Warning, cause),
        Ok(Last { remote, at, .. }) => {
            (Health::Ok, format!("last synced with {remote} on {}", at.date(&app.store.zone)))
        }
        Err(error) => (Health::Warning, format!("{error:#}")),
    };
    Some(Finding { name: "sync".into(), health, detail })
}

/// Whether the user has named a remote.
pub fn is_in_use(home: &Home) -> bool {
    matches!(Last::read(home), Ok(Some(_)))
}
