//! Proves, for `doctor`, that each connected client can reach this store.
//!
//! Invariant: nothing is written, and a command from a project's files is run only if setup on this machine could
//! have written it. A cloned repository must not get its own command run by `doctor`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::command::Command;
use super::document::Document;
use super::entries::{Handler, Target, shared_file, targets};
use super::ledger::Ledger;
use super::outcome::refusal;
use super::{Site, VERSION, runtime, shell};
use crate::agents::client::{Client, Hooks};
use crate::agents::clients;
use crate::agents::machine::{Scope, absolute, on_path};
use crate::system::finding::{Finding, Health};
use crate::system::host::Process;
use crate::system::paths::{is_absolute, join};

const PROBE_TIMEOUT_MS: u32 = 15_000;

/// What was proved, or how bad the fault is and what to do.
type Diagnosis = Result<String, (Health, String)>;

impl Finding {
    fn new(name: String, diagnosis: Diagnosis) -> Self {
        let (health, detail) = match diagnosis {
            Ok(proof) => (Health::Ok, proof),
            Err(fault) => fault,
        };
        Self { name, health, detail }
    }
}

pub fn diagnose(site: &Site) -> Vec<Finding> {
    let ledger = Ledger::load(site);
    let mut findings = Vec::new();
    for client in clients::ALL {
        let paths = |scope| targets(site.machine(), client, scope).into_iter().map(|it| it.path).collect::<Vec<_>>();
        findings.extend(Examination { site, ledger: &ledger, client, scope: Scope::User }.findings());
        // In the home folder, a project's files are the user's.
        if paths(Scope::Project).first() != paths(Scope::User).first() {
            findings.extend(Examination { site, ledger: &ledger, client, scope: Scope::Project }.findings());
        }
    }
    if super::plugin::is_enabled(site.machine()) {
        findings.push(Finding::new("claude-code plugin".into(), Ok("enabled".into())));
    }
    if findings.is_empty() {
        let detail = "no client is connected; run `sayonce setup`";
        findings.push(Finding::new("clients".into(), Err((Health::Warning, detail.into()))));
    }
    let own = site.host.runtime();
    findings.insert(0, Finding::new("runtime".into(), Ok(format!("{}, {}", own.title(), shell::join(&own.command())))));
    findings
}

/// The clients whose settings start sayonce here. Nothing is run, so this does not prove that they work.
pub fn connected(site: &Site) -> Vec<&'static str> {
    let known = &Ledger::load(site).programs;
    let holds_ours = |target: Target| match target.load_if_ours(site.host, known) {
        Ok(Some(document)) => target.holds_ours(&document, known),
        _ => false,
    };
    let mut names = Vec::new();
    for client in clients::ALL {
        if [Scope::User, Scope::Project].into_iter().flat_map(|it| targets(site.machine(), client, it)).any(holds_ours)
        {
            names.push(client.name);
        }
    }
    names.extend(super::plugin::is_enabled(site.machine()).then_some("claude-code plugin"));
    names
}

/// One client in one scope.
struct Examination<'a> {
    site: &'a Site<'a>,
    ledger: &'a Ledger,
    client: &'static Client,
    scope: Scope,
}

impl Examination<'_> {
    fn findings(&self) -> Vec<Finding> {
        let known = &self.ledger.programs;
        let targets = targets(self.site.machine(), self.client, self.scope);
        let documents: Vec<_> = targets.iter().map(|target| target.load_if_ours(self.site.host, known)).collect();
        let is_connected = targets.iter().zip(&documents).any(|(target, document)| match document {
            Ok(document) => document.as_ref().is_some_and(|document| target.holds_ours(document, known)),
            Err(_) => true,
        });
        if !is_connected {
            return Vec::new();
        }
        let mut findings = Vec::new();
        for (target, document) in targets.iter().zip(&documents) {
            let mut report = |part: &str, diagnosis| {
                let scope = if self.scope == Scope::Project { " (project)" } else { "" };
                findings.push(Finding::new(format!("{} {part}{scope}", self.client.name), diagnosis));
            };
            let document = match document {
                Ok(document) => document.as_ref(),
                Err(error) => {
                    report("settings", Err((Health::Failed, error.to_string())));
                    continue;
                }
            };
            if let Some(line) = document.and_then(Document::line_refused_by_client) {
                report("settings", Err((Health::Failed, refusal(self.client.title, &target.path, line))));
            }
            if let Some(hooks) = target.hooks {
                report("hooks", self.check_hooks(target, hooks, document));
            }
            if target.server.is_some() {
                report("server", self.check_server(target, document));
            }
        }
        findings
    }

    /// A fault that running setup again mends.
    fn stale<T>(&self, health: Health, cause: String) -> Result<T, (Health, String)> {
        let scope = if self.scope == Scope::Project { " --scope project" } else { "" };
        Err((health, format!("{cause}; run `sayonce setup {}{scope}`", self.client.name)))
    }

    fn check_hooks(&self, target: &Target, hooks: &Hooks, document: Option<&Document>) -> Diagnosis {
        let handlers = document.map(|document| target.handlers(document, &self.ledger.programs)).unwrap_or_default();
        if handlers.is_empty() {
            return self.stale(Health::Failed, format!("{} has no sayonce hooks", target.path));
        }
        self.check_switch(hooks)?;
        let mut runtime = None;
        for (at, handler) in handlers.iter().enumerate() {
            if handlers[..at].iter().all(|earlier| earlier.line != handler.line) {
                runtime = self.probe(target, handler)?;
            }
        }
        let wanted = hooks.events.iter().map(|event| event.name);
        let missing: Vec<&str> = wanted.filter(|name| handlers.iter().all(|found| found.event != *name)).collect();
        if !missing.is_empty() {
            return self.stale(Health::Warning, format!("{} has no hook for {}", target.path, missing.join(", ")));
        }
        if hooks.needs_trust {
            self.check_trust(target, &handlers)?;
        }
        let runtime = runtime.map(|title| format!(", by {title}")).unwrap_or_default();
        Ok(format!("{} hooks in {} answer from this store{runtime}", handlers.len(), target.path))
    }

    /// The file of `client` in `scope` that passes `wanted`.
    fn file(&self, scope: Scope, wanted: fn(&Target) -> bool) -> Option<Target> {
        targets(self.site.machine(), self.client, scope).into_iter().find(wanted)
    }

    fn load(&self, target: &Target) -> Option<Document> {
        let bytes = target.read(self.site.host).ok()?;
        let (document, _) = target.parse(bytes.as_deref()).ok()?;
        Some(document)
    }

    fn check_switch(&self, hooks: &Hooks) -> Result<(), (Health, String)> {
        let Some((keys, off)) = hooks.off_switch else { return Ok(()) };
        let by_precedence = [
            self.file(Scope::Project, |target| target.hooks.is_some()),
            shared_file(self.site.machine(), self.client),
            self.file(Scope::User, |target| target.hooks.is_some()),
        ];
        for target in by_precedence.into_iter().flatten() {
            let Some(document) = self.load(&target) else { continue };
            let Some(value) = document.get(keys).and_then(Value::as_bool) else { continue };
            if value != off {
                break;
            }
            let cause = format!("{} is {off} in {}, so no hook runs; remove it", keys.join("."), target.path);
            return Err((Health::Failed, cause));
        }
        Ok(())
    }

    /// Codex keys its record of trust by file, event and position.
    fn check_trust(&self, target: &Target, handlers: &[Handler]) -> Result<(), (Health, String)> {
        let Some(file) = self.file(Scope::User, |target| target.server.is_some()) else { return Ok(()) };
        let Some(config) = self.load(&file) else { return Ok(()) };
        let path = &file.path;
        if config.get(&["features", "hooks"]) == Some(&Value::Bool(false)) {
            return Err((Health::Failed, format!("features.hooks is false in {path}, so no hook runs; remove it")));
        }
        let records = config.get(&["hooks", "state"]).and_then(Value::as_object);
        let mut idle = Vec::new();
        for handler in handlers {
            if !records.into_iter().flatten().any(|(key, record)| self.grants_trust(key, record, target, handler)) {
                idle.push(handler.event.as_str());
            }
        }
        if idle.is_empty() {
            return Ok(());
        }
        let title = self.client.title;
        let program = self.client.program;
        let cause = format!("{title} skips the hooks for {} until they are trusted", idle.join(", "));
        Err((Health::Warning, format!("{cause}; start `{program}` and approve them")))
    }

    fn grants_trust(&self, key: &str, record: &Value, target: &Target, handler: &Handler) -> bool {
        let parts: Vec<&str> = key.rsplitn(4, ':').collect();
        let [inner, outer, event, file] = parts[..] else { return false };
        handler.positions == [outer, inner]
            && event.replace('_', "").eq_ignore_ascii_case(&handler.event)
            && self.is_same_path(file, &target.path)
            && record["trusted_hash"].is_string()
            && record["enabled"] != false
    }

    /// Runs the hook, and gives the runtime that answered.
    fn probe(&self, target: &Target, handler: &Handler) -> Result<Option<String>, (Health, String)> {
        #[derive(Deserialize)]
        struct Answer {
            sayonce: String,
            home: String,
            runtime: Option<String>,
        }
        let host = self.site.host;
        let line = &handler.line;
        self.check_program(target, &handler.command, *line == handler.command.hook_line(self.client.name))?;
        let finished = host.run(&Process {
            command: shell::invocation(host.platform(), line),
            folder: Some(self.site.project_root.into()),
            // A client need not have been started from a shell that sets it.
            environment: vec![("SAYONCE_HOME".into(), None)],
            input: json!({ "hook_event_name": clients::PROBE_EVENT, "cwd": self.site.project_root }).to_string().into(),
            timeout_ms: PROBE_TIMEOUT_MS,
            is_group: false,
        });
        let finished = finished.or_else(|cause| self.stale(Health::Failed, format!("cannot run `{line}`: {cause}")))?;
        let (Some(0), Ok(answer)) = (finished.code, serde_json::from_slice::<Answer>(&finished.output)) else {
            let ending = finished.code.map_or("was killed".into(), |code| format!("exited with code {code}"));
            let errors = String::from_utf8_lossy(&finished.errors);
            let reason = errors.lines().find(|line| !line.trim().is_empty()).unwrap_or("no answer to a probe");
            return self.stale(Health::Failed, format!("`{line}` {ending}: {reason}"));
        };
        self.check_identity(target, &answer.sayonce, &answer.home)?;
        Ok(answer.runtime)
    }

    fn check_server(&self, target: &Target, document: Option<&Document>) -> Diagnosis {
        let path = &target.path;
        let Some((document, entry)) = document.and_then(|document| Some((document, target.server_entry(document)?)))
        else {
            return self.stale(Health::Failed, format!("{path} has no sayonce server"));
        };
        if entry["enabled"] == false || entry["disabled"] == true {
            return Err((Health::Warning, format!("the server is disabled in {path}; enable it there")));
        }
        let Some(command) = target.server_command(document) else {
            return self.stale(Health::Warning, format!("the server in {path} is not in the form that setup writes"));
        };
        self.check_program(target, &command, true)?;
        let Some(version) = runtime::version_of(self.site.host, &command.program) else {
            return self.stale(Health::Failed, format!("`{}` does not start sayonce", shell::join(&command.program)));
        };
        let home = command.home.unwrap_or_else(|| join(self.site.user_folder, ".sayonce"));
        self.check_identity(target, &version, &home)?;
        if let Some(name) = &self.site.key_variable
            && self.site.host.variable(name).is_some()
            && target.withholds(document, name)
        {
            let cause = format!("{} keeps {name} from the server, so its tools recall by keyword", self.client.title);
            return self.stale(Health::Warning, cause);
        }
        Ok(format!("{path} starts sayonce {version} on this store"))
    }

    /// Whether the program exists and is safe to run. `is_plain` says that it comes with no shell syntax.
    fn check_program(&self, target: &Target, command: &Command, is_plain: bool) -> Result<(), (Health, String)> {
        let host = self.site.host;
        let path = &target.path;
        if let Some(missing) = command.program.iter().find(|word| is_absolute(word) && host.metadata(word).is_none()) {
            return self.stale(Health::Failed, format!("{path} names {missing}, which does not exist"));
        }
        if self.scope == Scope::Project && !(is_plain && self.ledger.programs.contains(&command.program)) {
            return self.stale(Health::Warning, format!("not run: setup on this machine did not write it in {path}"));
        }
        match command.program.first() {
            Some(name) if !name.contains(['/', '\\', '.']) && on_path(host, name).is_empty() => {
                self.stale(Health::Failed, format!("{path} names {name}, which is not on the PATH"))
            }
            _ => Ok(()),
        }
    }

    fn check_identity(&self, target: &Target, version: &str, home: &str) -> Result<(), (Health, String)> {
        let path = &target.path;
        let own_home = self.site.store_home;
        if !self.is_same_path(home, own_home) {
            return self.stale(Health::Failed, format!("{path} uses the store in {home}, not this one in {own_home}"));
        }
        if version != VERSION {
            return self.stale(Health::Warning, format!("{path} starts sayonce {version}, and this is {VERSION}"));
        }
        Ok(())
    }

    fn is_same_path(&self, a: &str, b: &str) -> bool {
        let host = self.site.host;
        let resolve = |path| absolute(host, host.real_path(path).as_deref().unwrap_or(path));
        resolve(a).trim_end_matches('/') == resolve(b).trim_end_matches('/')
    }
}
