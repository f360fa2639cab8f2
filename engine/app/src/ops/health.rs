//! The checks that `doctor` runs, and the mends that it can make itself.

use anyhow::Result;
use sayonce_memory::Scope;
use sayonce_memory::record::time::DAY;
use sayonce_memory::shelf::Shelf;
use sayonce_memory::shelf::audit::Audit;
use sayonce_text::words::count;
use serde::Serialize;

use crate::agents::setup;
use crate::context::app::App;
use crate::context::config;
use crate::context::project::{self, Known};
use crate::system::finding::{self, Finding, Health};
use crate::system::host::Durability;
use crate::system::{faults, home, paths};

const FAULTS_SHOWN: usize = 5;
const FAULT_DAYS: i64 = 7;
const FIX: &str = "run `sayonce doctor --fix`";

/// One line of `doctor`'s answer.
#[derive(Serialize)]
pub struct Item {
    #[serde(flatten)]
    pub finding: Finding,
    /// `doctor --fix` mends it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fixable: bool,
}

impl From<Finding> for Item {
    fn from(finding: Finding) -> Self {
        Self { finding, fixable: false }
    }
}

fn finding(name: &str, health: Health, detail: String) -> Item {
    Finding { name: name.to_owned(), health, detail }.into()
}

fn fixable(name: &str, health: Health, trouble: &str) -> Item {
    Item { fixable: true, ..finding(name, health, format!("{trouble}; {FIX}")) }
}

/// Every finding, after mending what can be mended if `fix` is set.
pub fn doctor(app: &App, fix: bool) -> Vec<Item> {
    let mended = if fix { mend(app) } else { Ok(()) };
    let mut findings = examine(app);
    if let Err(error) = mended {
        findings.push(finding("fix", Health::Failed, format!("{error:#}")));
    }
    findings
}

pub fn is_ok(items: &[Item]) -> bool {
    items.iter().all(|item| item.finding.health != Health::Failed)
}

pub fn to_json(items: &[Item]) -> serde_json::Value {
    serde_json::json!({ "ok": is_ok(items), "version": crate::system::VERSION, "checks": items })
}

fn examine(app: &App) -> Vec<Item> {
    let mut findings = vec![home_finding(app), config_finding(app)];
    match store_findings(app) {
        Ok(items) => findings.extend(items),
        Err(error) => findings.push(finding("projects", Health::Failed, format!("{error:#}"))),
    }
    findings.extend(remotes_finding(app));
    findings.extend(crate::features::sync::finding(app).into_iter().map(Item::from));
    findings.extend(crate::features::team::findings(app).into_iter().map(Item::from));
    findings.push(crate::features::model_health::finding(app).into());
    findings.extend(crate::features::summary::finding(app).into_iter().map(Item::from));
    findings.extend(fault_findings(app));
    match home::user_folder(app.host()) {
        Ok(user_folder) => {
            findings.extend(setup::diagnose(&app.site(&user_folder, &|_| None)).into_iter().map(Item::from))
        }
        Err(error) => findings.push(finding("clients", Health::Warning, format!("{error:#}"))),
    }
    findings
}

fn home_finding(app: &App) -> Item {
    let host = app.host();
    let path = &app.home.path;
    let probe = app.home.file("probe.tmp");
    if host.metadata(path).is_none() {
        return finding("store", Health::Ok, format!("{path} will be made by the first write"));
    }
    match host.publish(&probe, b"probe", Durability::Durable).and_then(|()| host.remove(&probe)) {
        Ok(()) => finding("store", Health::Ok, format!("{path} can be written")),
        Err(error) => {
            finding("store", Health::Failed, format!("{error}; check the folder's permissions and free space"))
        }
    }
}

fn config_finding(app: &App) -> Item {
    let (health, detail) = match (&app.config.fault, app.config.unknown.as_slice()) {
        (Some(fault), _) => (Health::Failed, format!("{fault}. Until then nothing is captured")),
        (None, []) if app.config.capture().is_on() => (Health::Ok, "valid".into()),
        (None, []) => (Health::Ok, "valid; capture is off".into()),
        (None, unknown) => {
            let path = config::path(&app.home);
            let unknown = unknown.join(", ");
            let effect = if app.config.doubtful.is_some() { ". Until they are mended nothing is captured" } else { "" };
            (
                Health::Warning,
                format!("{path} has unknown settings: {unknown}; `sayonce config` lists the known ones{effect}"),
            )
        }
    };
    finding("settings", health, detail)
}

/// Clones of a template stay one project if sayonce met them before their remotes were changed.
fn remotes_finding(app: &App) -> Option<Item> {
    let remotes = Vec::from_iter(app.project.remotes_in_use(&app.home));
    if remotes.len() < 2 {
        return None;
    }
    let mend = "if they are different projects, run `sayonce project split` in all but one";
    let detail = format!("checkouts of {} share one memory; {mend}", remotes.join(" and "));
    Some(finding("remotes", Health::Warning, detail))
}

fn store_findings(app: &App) -> Result<Vec<Item>> {
    let project = |folder: &str| {
        let known = paths::name(folder).parse().ok().and_then(|key| Known::read(&app.home, &key).ok());
        known.as_ref().map_or(paths::name(folder), Known::name).to_owned()
    };
    let mut findings = Vec::new();
    for shelf in app.home.shelves()? {
        let name = match shelf.scope {
            Scope::User => "user memory".to_owned(),
            Scope::Project => format!("project {}", project(&shelf.folder)),
        };
        findings.extend(shelf_findings(app, &shelf, name, ["memory", "memories"]));
    }
    for shelf in app.home.history_shelves()? {
        let name = format!("history of {}", project(shelf.folder.trim_end_matches("/history")));
        findings.extend(shelf_findings(app, &shelf, name, ["turn", "turns"]));
    }
    Ok(findings)
}

/// Other projects are mentioned only when something is wrong with them.
fn shelf_findings(app: &App, shelf: &Shelf, name: String, [one, many]: [&str; 2]) -> Vec<Item> {
    let audit = match shelf.audit() {
        Ok(audit) => audit,
        Err(error) => return vec![finding(&name, Health::Failed, error.to_string())],
    };
    let mut findings = troubles(&name, &audit);
    if findings.is_empty() && app.store.shelves_and_history().iter().any(|own| own.folder == shelf.folder) {
        let memories = count(audit.live, one, many);
        findings.push(finding(&name, Health::Ok, format!("{memories}; the index agrees with the log")));
    }
    findings
}

fn troubles(name: &str, audit: &Audit) -> Vec<Item> {
    let mut troubles = Vec::new();
    if let Some(file) = &audit.newer_file {
        troubles.push(finding(name, Health::Failed, finding::newer_line(file)));
    }
    if audit.is_index_damaged {
        troubles.push(fixable(name, Health::Failed, "the index is damaged"));
    }
    for (number, one, many, rest) in [
        (audit.mismatched, "memory differs", "memories differ", "between the log and the index"),
        (audit.damaged_lines, "line of the log is", "lines of the log are", "damaged"),
        (audit.unfinished_purges, "purged memory is", "purged memories are", "still in the log"),
    ] {
        if number > 0 {
            troubles.push(fixable(name, Health::Failed, &format!("{} {rest}", count(number, one, many))));
        }
    }
    if audit.is_index_behind {
        troubles.push(fixable(name, Health::Warning, "the index is behind, so hooks see only part of the memory"));
    }
    if let Some(id) = audit.unreadable.first() {
        let memories = count(audit.unreadable.len(), "memory", "memories");
        let detail =
            format!("{memories} in the log cannot be read, such as {id}; upgrade sayonce, or undo any edit by hand");
        troubles.push(finding(name, Health::Warning, detail));
    }
    if let Some(record) = audit.altered.first() {
        troubles.push(finding(name, Health::Warning, finding::altered_line(record)));
    }
    if !audit.set_aside.is_empty() {
        let detail = format!("damaged lines were set aside in {}; read them, then delete", audit.set_aside.join(", "));
        troubles.push(finding(name, Health::Warning, detail));
    }
    troubles
}

fn fault_findings(app: &App) -> Vec<Item> {
    let mut recent = faults::all(&app.home);
    recent.retain(|fault| (app.store.now().0 - fault.at.0).abs() < FAULT_DAYS * DAY);
    if recent.is_empty() {
        return vec![finding("faults", Health::Ok, format!("none in the last {FAULT_DAYS} days"))];
    }
    let describe = |fault: &faults::Fault| {
        let detail = format!("{} in {}: {}", fault.at.spelled_in(&app.store.zone), fault.during, fault.cause);
        Item { fixable: true, ..finding("fault", Health::Warning, detail) }
    };
    recent.iter().rev().take(FAULTS_SHOWN).map(describe).collect()
}

/// Rebuilds each index that is in trouble, which also sets damaged lines aside and finishes purges.
fn mend(app: &App) -> Result<()> {
    for shelf in app.home.shelves()?.into_iter().chain(app.home.history_shelves()?) {
        // What cannot be mended is reported by the checks that follow.
        let Ok(audit) = shelf.audit() else { continue };
        if troubles(&shelf.folder, &audit).iter().any(|trouble| trouble.fixable) && audit.newer_format.is_none() {
            shelf.mend()?;
        }
    }
    project::adopt_histories(&app.home)?;
    faults::clear(&app.home);
    Ok(())
}
