//! Setup on a pretend machine, for what the scenarios cannot reach: other platforms, and writes that fail.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::*;
use crate::system::host::*;

/// Folders exist only as the parents of files. A file whose path contains `locked` cannot be written.
struct Pretend {
    platform: Platform,
    runtime: Runtime,
    home: &'static str,
    variables: Vec<(&'static str, &'static str)>,
    links: Vec<(&'static str, &'static str)>,
    files: RefCell<BTreeMap<String, Vec<u8>>>,
    /// Files that another program writes, the last first, one whenever a backup is made.
    rival_writes: RefCell<Vec<(&'static str, String)>>,
}

impl Pretend {
    fn new(platform: Platform, home: &'static str, executable: &str) -> Self {
        let runtime = Runtime::Native { executable: executable.into() };
        Self {
            platform,
            runtime,
            home,
            variables: Vec::new(),
            links: Vec::new(),
            files: RefCell::default(),
            rival_writes: RefCell::default(),
        }
    }

    fn linux() -> Self {
        Self::new(Platform::Linux, "/h", "/bin/sayonce")
    }

    fn npx() -> Self {
        let runtime = Runtime::Node { node: "/bin/node".into(), script: "/npx/dist/main.js".into() };
        let machine = Self { runtime, variables: vec![("PATH", "/npx/.bin:/bin")], ..Self::linux() };
        machine.put("/npx/dist/main.js", "main");
        machine.put("/npx/dist/parts/engine.wasm", "engine");
        machine.put("/npx/.bin/sayonce", &format!("#!/usr/bin/env node\nsayonce {VERSION}"));
        machine
    }

    fn put(&self, path: &str, text: &str) {
        self.files.borrow_mut().insert(path.into(), text.into());
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.read(path).unwrap()).unwrap()
    }

    fn setup(&self, line: &str) -> Result<Outcome> {
        self.setup_asking(line, &|_| None)
    }

    fn setup_asking(&self, line: &str, confirm: &dyn Fn(&str) -> Option<bool>) -> Result<Outcome> {
        let (user_folder, project_root) = (self.home, "/project");
        run(
            &Site {
                host: self,
                user_folder,
                store_home: "/store",
                custom_home: false,
                project_root,
                key_variable: None,
                confirm,
            },
            &request(line),
        )
    }

    fn user_files(&self) -> BTreeMap<String, Vec<u8>> {
        self.files.borrow().clone().into_iter().filter(|(path, _)| !path.starts_with("/store/")).collect()
    }
}

fn request(line: &str) -> Request {
    let mut request = Request::default();
    for word in line.split_whitespace() {
        match word {
            "--uninstall" => request.uninstall = true,
            "--yes" => request.yes = true,
            "--scope=project" => request.scope = Some(Scope::Project),
            "--allow-tools" => request.allow_tools = Some(true),
            "--no-allow-tools" => request.allow_tools = Some(false),
            client => request.clients.push(client.into()),
        }
    }
    request
}

struct Bytes(Vec<u8>);

impl File for Bytes {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>, StorageError> {
        Ok(self.0[offset as usize..][..len].into())
    }
}

impl Storage for Pretend {
    fn list(&self, folder: &str) -> Result<Vec<Entry>, StorageError> {
        let entry = |path: &String| {
            let below = path.strip_prefix(folder)?.strip_prefix('/')?;
            Some(Entry { name: below.split('/').next()?.into(), size: 0, modified: 0, is_folder: below.contains('/') })
        };
        let mut entries: Vec<Entry> = self.files.borrow().keys().filter_map(entry).collect();
        entries.dedup();
        Ok(entries)
    }

    fn open(&self, path: &str) -> Result<Box<dyn File>, StorageError> {
        let bytes = self.files.borrow().get(path).cloned();
        Ok(Box::new(Bytes(bytes.ok_or_else(|| StorageError::NotFound(path.into()))?)))
    }

    fn publish(&self, path: &str, bytes: &[u8], _: Durability) -> Result<(), StorageError> {
        if path.contains("/backups/")
            && let Some((file, text)) = self.rival_writes.borrow_mut().pop()
        {
            self.put(file, &text);
        }
        self.write_file(path, bytes)
    }

    fn append(&self, _: &str, _: &[u8]) -> Result<(), StorageError> {
        unreachable!("setup never appends")
    }

    fn remove(&self, path: &str) -> Result<(), StorageError> {
        self.files.borrow_mut().remove(path);
        Ok(())
    }

    fn now(&self) -> i64 {
        0
    }

    fn random(&self, _: &mut [u8]) {}
}

impl Host for Pretend {
    fn platform(&self) -> Platform {
        self.platform
    }

    fn runtime(&self) -> Runtime {
        self.runtime.clone()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
    }

    fn working_folder(&self) -> Result<String, String> {
        Ok("/project".into())
    }

    fn metadata(&self, path: &str) -> Option<Metadata> {
        let is_folder = !self.list(path).ok()?.is_empty();
        (is_folder || self.open(path).is_ok()).then_some(Metadata { is_folder, size: 0, modified: 0, created: 0 })
    }

    fn real_path(&self, path: &str) -> Option<String> {
        Some(self.links.iter().find(|(link, _)| *link == path).map_or(path, |(_, target)| target).into())
    }

    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<(), StorageError> {
        if path.contains("locked") {
            return Err(StorageError::Failed { path: path.into(), cause: "permission denied".into() });
        }
        self.files.borrow_mut().insert(path.into(), bytes.into());
        Ok(())
    }

    /// A program prints the last line of its file.
    fn run(&self, process: &Process) -> Result<Finished, String> {
        let program = self.read(&process.command[0]).map_err(|error| error.to_string())?;
        let output = program.rsplit(|&byte| byte == b'\n').next().unwrap_or_default().into();
        Ok(Finished { code: Some(0), output, errors: Vec::new() })
    }

    fn is_terminal(&self, _: Stream) -> bool {
        unreachable!("setup asks through `confirm`")
    }

    fn write_output(&self, _: &str) -> Result<(), String> {
        unreachable!("setup returns what it has to say")
    }

    fn print(&self, _: Stream, _: &str) {
        unreachable!("setup returns what it has to say")
    }

    fn read_input(&self) -> Vec<u8> {
        unreachable!("setup asks through `confirm`")
    }

    fn read_key(&self) -> Option<char> {
        unreachable!("setup asks through `confirm`")
    }

    fn detach(&self, _: &Process) -> Result<(), String> {
        unreachable!("setup leaves nothing running")
    }

    fn fetch(&self, _: &HttpRequest) -> Result<HttpResponse, String> {
        unreachable!("setup uses no network")
    }

    fn query(&self, _: &str, _: &str) -> Result<Vec<Row>, String> {
        unreachable!("setup reads no database")
    }

    fn rename(&self, _: &str, _: &str) -> Result<(), String> {
        unreachable!("setup installs no model")
    }

    fn prepare_model(&self, _: &ModelFiles, _: &str) -> Result<(), String> {
        unreachable!("setup installs no model")
    }

    fn verify_model(&self, _: &str) -> Result<String, String> {
        unreachable!("setup installs no model")
    }

    fn embed(&self, _: &str, _: &[&str], _: u32) -> Result<Vec<Vec<f32>>, String> {
        unreachable!("setup installs no model")
    }

    fn sleep(&self, _: u32) {
        unreachable!("setup never waits")
    }

    fn exit_after(&self, _: u32) {
        unreachable!("setup has no time limit")
    }
}

#[test]
fn editors_are_found_where_each_platform_keeps_them() {
    #[track_caller]
    fn check(machine: Pretend, files: [&str; 2]) {
        machine.setup("vscode zed").unwrap();
        assert_eq!(Vec::from_iter(machine.user_files().into_keys()), files);
    }
    check(Pretend::linux(), ["/h/.config/Code/User/mcp.json", "/h/.config/zed/settings.json"]);
    check(
        Pretend::new(Platform::MacOs, "/h", "/bin/sayonce"),
        ["/h/.config/zed/settings.json", "/h/Library/Application Support/Code/User/mcp.json"],
    );
    check(
        Pretend { variables: vec![("APPDATA", r"D:\Roam")], ..Pretend::new(Platform::Windows, r"C:\h", r"C:\s.exe") },
        ["D:/Roam/Code/User/mcp.json", "D:/Roam/Zed/settings.json"],
    );
}

#[test]
fn a_windows_command_has_forward_slashes_and_no_leading_quote() {
    let machine = Pretend::new(Platform::Windows, r"C:\Users\O'Neil", r"\\?\C:\Program Files\$x\sayonce.exe");
    machine.setup("codex").unwrap();
    assert_eq!(
        machine.json("C:/Users/O'Neil/.codex/hooks.json")["hooks"]["Stop"][0]["hooks"][0]["command"],
        r#"C:/"Program Files"/'$'"x"/sayonce.exe hook --client codex"#
    );
}

#[test]
fn a_homebrew_install_is_registered_by_its_lasting_link() {
    let cellar = "/brew/Cellar/sayonce/0.1.0/bin/sayonce";
    let (variables, links) = (vec![("PATH", "/brew/bin")], vec![("/brew/bin/sayonce", cellar)]);
    let machine = Pretend { variables, links, ..Pretend::new(Platform::MacOs, "/h", cellar) };
    machine.put("/brew/bin/sayonce", "link");
    assert_eq!(server_of(&machine), json!(["/brew/bin/sayonce", "mcp"]));
}

fn server_of(machine: &Pretend) -> Value {
    machine.setup("opencode").unwrap();
    machine.json("/h/.config/opencode/opencode.json")["mcp"]["sayonce"]["command"].clone()
}

#[test]
fn npx_registers_a_copy_unless_a_native_twin_is_installed() {
    let machine = Pretend::npx();
    let copy = json!(["/bin/node", format!("/store/runtime/{VERSION}/main.js"), "mcp"]);
    assert_eq!(server_of(&machine), copy);
    assert_eq!(machine.read(&format!("/store/runtime/{VERSION}/parts/engine.wasm")).unwrap(), b"engine");

    machine.put("/bin/sayonce", "\x7fELF\nsayonce 0.0.1");
    assert_eq!(server_of(&machine), copy);
    machine.put("/bin/sayonce", &format!("\x7fELF\nsayonce {VERSION}"));
    assert_eq!(server_of(&machine), json!(["/bin/sayonce", "mcp"]));
}

#[test]
fn an_older_copy_goes_when_its_last_client_is_upgraded() {
    let machine = Pretend::npx();
    machine.setup("codex gemini").unwrap();
    let current = machine.user_files();
    let (new, old) = (format!("runtime/{VERSION}/"), "runtime/0.0.1/");
    let aged = |(path, bytes): (String, _)| (path.replace(&new, old), String::from_utf8(bytes).unwrap());
    for (path, text) in machine.files.take().into_iter().map(aged) {
        machine.put(&path, &text.replace(&new, old));
    }

    machine.setup("codex").unwrap();
    assert!(machine.metadata("/store/runtime/0.0.1").is_some());
    machine.setup("gemini").unwrap();
    assert!(machine.metadata("/store/runtime/0.0.1").is_none());
    assert_eq!(machine.user_files(), current);
}

#[test]
fn a_failed_write_puts_the_other_files_back() {
    let machine = Pretend { variables: vec![("CODEX_HOME", "/locked")], ..Pretend::linux() };
    machine.put("/h/.claude/settings.json", "{ }");
    let before = machine.user_files();
    let error = machine.setup("claude-code codex").unwrap_err().to_string();
    assert!(error.starts_with("cannot use /locked/hooks.json: permission denied; nothing was changed"), "{error}");
    assert_eq!(machine.user_files(), before);
}

#[test]
fn a_bare_setup_shows_its_plan_and_heeds_the_answers() {
    let machine = Pretend::linux();
    machine.put("/h/.claude/settings.json", "{}");
    let before = machine.user_files();
    let refuse = |question: &str| {
        assert!(question.starts_with("Claude Code: to connect\n  edit    /h/.claude/settings.json"), "{question}");
        Some(false)
    };
    assert!(machine.setup_asking("", &refuse).unwrap().connected().is_empty());
    assert_eq!(machine.user_files(), before);

    let accept_while_the_client_writes = |_: &str| {
        machine.put("/h/.claude.json", r#"{"numStartups": 2}"#);
        Some(true)
    };
    assert_eq!(machine.setup_asking("", &accept_while_the_client_writes).unwrap().connected(), ["claude-code"]);
    assert_eq!(machine.json("/h/.claude/settings.json")["permissions"], json!({ "allow": ["mcp__sayonce"] }));
    assert_eq!(machine.json("/h/.claude.json")["numStartups"], 2);
    machine.setup_asking("", &|question| panic!("asked with nothing to do: {question}")).unwrap();
}

#[test]
fn an_allow_rule_that_the_user_wrote_outlasts_every_uninstall() {
    let (machine, path) = (Pretend::linux(), "/h/.claude/settings.json");
    machine.put(path, r#"{"permissions":{"allow":["mcp__sayonce"]}}"#);
    machine.setup("claude-code").unwrap();
    let mut edited = machine.json(path);
    edited["model"] = "opus".into();
    machine.put(path, &edited.to_string());
    for _ in 0..2 {
        machine.setup("--uninstall").unwrap();
        assert_eq!(machine.json(path), json!({ "permissions": { "allow": ["mcp__sayonce"] }, "model": "opus" }));
    }
}

#[test]
fn backups_are_bounded_and_the_first_is_kept_for_uninstall() {
    let machine = Pretend::linux();
    machine.put("/h/.gemini/settings.json", r#"{"hooks": { }}"#);
    let before = machine.user_files();
    for line in ["gemini --allow-tools", "gemini --no-allow-tools"].repeat(10) {
        machine.setup(line).unwrap();
    }
    assert_eq!(machine.files.borrow().keys().filter(|path| path.contains("/backups/")).count(), 6);
    machine.setup("--uninstall").unwrap();
    assert_eq!(machine.user_files(), before);
}

#[test]
fn a_string_cut_inside_an_emoji_is_no_reason_to_refuse() {
    let machine = Pretend::linux();
    machine.put("/h/.claude.json", r#"{"history": ["cut \ud83d", "whole \ud83d\ude42", "\\ud83d"]}"#);
    let before = machine.user_files();
    assert_eq!(machine.setup("claude-code").unwrap().connected(), ["claude-code"]);
    machine.setup("--uninstall").unwrap();
    assert_eq!(machine.user_files(), before);
}

#[test]
fn the_plugin_stands_back_only_for_a_registration_that_runs() {
    let machine = Pretend::linux();
    let own = |root| {
        [
            plugin::has_own_hooks(Machine { host: &machine, user_folder: "/h", project_root: root }),
            has_own_server(&machine, "/h", root),
        ]
    };
    machine.setup("claude-code --scope=project").unwrap();
    assert_eq!(own("/project"), [false; 2], "the executable is missing");
    machine.put("/bin/sayonce", "");
    assert_eq!(own("/project"), [true; 2]);
    assert_eq!(own("/other"), [false; 2]);
    machine.put("/linked/.git", "gitdir: /project/.git/worktrees/linked\n");
    assert_eq!(own("/linked"), [false, true]);
}

#[test]
fn what_another_program_writes_meanwhile_is_kept() {
    for file in ["/h/.claude/settings.json", "/h/.claude.json"] {
        for writes in 1..=3 {
            let machine = Pretend::linux();
            machine.put(file, "{}");
            machine.rival_writes.replace((0..writes).map(|left| (file, json!({ "left": left }).to_string())).collect());
            let outcome = machine.setup("claude-code --yes");
            assert_eq!(machine.json(file)["left"], 0);
            if writes < 3 {
                outcome.unwrap();
                assert_eq!(machine.user_files().len(), 2);
                machine.setup("--uninstall --yes").unwrap();
            } else {
                assert!(outcome.unwrap_err().to_string().contains(&format!("another program changed {file}")));
            }
            assert_eq!(machine.user_files(), BTreeMap::from([(file.into(), br#"{"left":0}"#.to_vec())]));
        }
    }
}
