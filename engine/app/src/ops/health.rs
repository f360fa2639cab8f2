//! The checks that `doctor` runs, and the mends that it can make itself.

use anyhow::Result;
use sayonce_memory::Scope;
use sayonce_memory::record::time::DAY;
use sayonce_memory::shelf::Shelf;
use sayonce_memory::shelf::audit::Audit;
use sayonce_text::words::count;

use crate::agents::setup;
use crate::context::app::App;
use crate::context::config;
use crate::context::project::Known;
use crate::system::finding::{self, Finding, Health};
use crate::system::host::Durability;
use crate::system::{faults, home, paths};

const FAULTS_SHOWN: usize = 5;
const FAULT_DAYS: i64 = 7;
const FIX: &str = "run `sayonce doctor --fix`";

fn finding(name: &str, health: Health, detail: String) -> Finding {
    Finding { name: name.to_owned(), health, detail }
}

/// Every finding, after mending what can be mended if `fix` is set.
pub fn check_up(app: &App, fix: bool) -> Vec<Finding> {
    let unmended = fix.then(|| mend(app).err()).flatten();
    let mut findings = examine(app);
    findings.extend(unmended.map(|error| finding("fix", Health::Failed, format!("{error:#}"))));
    findings
}

pub fn is_ok(findings: &[Finding]) -> bool {
    findings.iter().all(|finding| finding.health != Health::Failed)
}

pub fn to_json(findings: &[Finding]) -> serde_json::Value {
    serde_json::json!({ "ok": is_ok(findings), "version": crate::system::VERSION, "checks": findings })
}

fn examine(app: &App) -> Vec<Finding> {
    let mut findings = vec![home_finding(app), config_finding(app)];
    match app.home.shelves() {
        Ok(shelves) => findings.extend(shelves.iter().flat_map(|shelf| shelf_findings(app, shelf))),
        Err(error) => findings.push(finding("projects", Health::Failed, format!("{error:#}"))),
    }
    findings.extend(remotes_finding(app));
    findings.extend(crate::features::sync::finding(app));
    findings.extend(crate::features::team::findings(app));
    findings.push(crate::features::model_health::finding(app));
    findings.extend(crate::features::summary::finding(app));
    findings.extend(fault_findings(app));
    match home::user_folder(app.host()) {
        Ok(user_folder) => findings.extend(setup::diagnose(&app.site(&user_folder, &|_| None))),
        Err(error) => findings.push(finding("clients", Health::Warning, format!("{error:#}"))),
    }
    findings
}

fn home_finding(app: &App) -> Finding {
    let (host, path, probe) = (app.host(), &app.home.path, app.home.file("probe.tmp"));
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

fn config_finding(app: &App) -> Finding {
    let (health, detail) = match (&app.config.fault, app.config.unknown.as_slice()) {
        (Some(fault), _) => (Health::Failed, format!("{fault}. Until then nothing is captured")),
        (None, []) if app.config.capture().is_on() => (Health::Ok, "valid".into()),
        (None, []) => (Health::Ok, "valid; capture is off".into()),
        (None, unknown) => {
            let (path, unknown) = (config::path(&app.home), unknown.join(", "));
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
fn remotes_finding(app: &App) -> Option<Finding> {
    let remotes = Vec::from_iter(app.project.remotes_in_use(&app.home));
    let mend = "if they are different projects, run `sayonce project split` in all but one";
    let detail = || format!("checkouts of {} share one memory; {mend}", remotes.join(" and "));
    (remotes.len() > 1).then(|| finding("remotes", Health::Warning, detail()))
}

/// Other projects are mentioned only when something is wrong with them.
fn shelf_findings(app: &App, shelf: &Shelf) -> Vec<Finding> {
    let known = paths::name(&shelf.folder).parse().ok().and_then(|key| Known::read(&app.home, &key).ok());
    let name = match shelf.scope {
        Scope::User => "user memory".to_owned(),
        Scope::Project => format!("project {}", known.as_ref().map_or(paths::name(&shelf.folder), Known::name)),
    };
    let audit = match shelf.audit() {
        Ok(audit) => audit,
        Err(error) => return vec![finding(&name, Health::Failed, error.to_string())],
    };
    let mut findings: Vec<_> =
        troubles(&audit).into_iter().map(|(health, detail)| finding(&name, health, detail)).collect();
    if findings.is_empty() && app.store.shelves().iter().any(|own| own.folder == shelf.folder) {
        let memories = count(audit.live, "memory", "memories");
        findings.push(finding(&name, Health::Ok, format!("{memories}; the index agrees with the log")));
    }
    findings
}

fn troubles(audit: &Audit) -> Vec<(Health, String)> {
    let counted =
        |number, one, many, rest: &str| (number > 0).then(|| format!("{} {rest}; {FIX}", count(number, one, many)));
    let failures = [
        audit.newer_file.as_deref().map(finding::newer_line),
        audit.is_index_damaged.then(|| format!("the index is damaged; {FIX}")),
        counted(audit.mismatched, "memory differs", "memories differ", "between the log and the index"),
        counted(audit.damaged_lines, "line of the log is", "lines of the log are", "damaged"),
        counted(audit.unfinished_purges, "purged memory is", "purged memories are", "still in the log"),
    ];
    let warnings = [
        audit.is_index_behind.then(|| format!("the index is behind, so hooks see only part of the memory; {FIX}")),
        audit.unreadable.first().map(|id| {
            let memories = count(audit.unreadable.len(), "memory", "memories");
            format!("{memories} in the log cannot be read, such as {id}; upgrade sayonce, or undo any edit by hand")
        }),
        audit.altered.first().map(finding::altered_line),
        (!audit.set_aside.is_empty())
            .then(|| format!("damaged lines were set aside in {}; read them, then delete", audit.set_aside.join(", "))),
    ];
    let failures = failures.into_iter().flatten().map(|detail| (Health::Failed, detail));
    failures.chain(warnings.into_iter().flatten().map(|detail| (Health::Warning, detail))).collect()
}

fn fault_findings(app: &App) -> Vec<Finding> {
    let mut recent = faults::all(&app.home);
    recent.retain(|fault| (app.store.now().0 - fault.at.0).abs() < FAULT_DAYS * DAY);
    if recent.is_empty() {
        return vec![finding("faults", Health::Ok, format!("none in the last {FAULT_DAYS} days"))];
    }
    let describe = |it: &faults::Fault| {
        finding(
            "fault",
            Health::Warning,
            format!("{} in {}: {}", it.at.spelled_in(&app.store.zone), it.during, it.cause),
        )
    };
    recent.iter().rev().take(FAULTS_SHOWN).map(describe).collect()
}

/// Rebuilds each index that is in trouble, which also sets damaged lines aside and finishes purges.
fn mend(app: &App) -> Result<()> {
    for shelf in app.home.shelves()? {
        // What cannot be mended is reported by the checks that follow.
        let Ok(audit) = shelf.audit() else { continue };
        if troubles(&audit).iter().any(|(_, detail)| detail.ends_with(FIX)) && audit.newer_format.is_none() {
            shelf.mend()?;
        }
    }
    faults::clear(&app.home);
    Ok(())
}
